/* Makes a rig whose properties take their types and rest values from a host's fields. */
#include "runtime/bind/binding.h"

#include "runtime/base/error.h"
#include "runtime/base/values.h"

#include <string.h>

static float read_number(const snw_leaf *leaf, size_t index) {
    const unsigned char *from = leaf->address;
    union {
        float single;
        double wide;
        int32_t whole;
    } number;
    switch (leaf->kind) {
    case SINEW_FIELD_BOOL:
        return from[index] != 0;
    case SINEW_FIELD_DOUBLE:
        memcpy(&number, from + index * sizeof(double), sizeof(double));
        return (float)number.wide; /* What overflows is infinite, and the rig refuses it. */
    default:
        memcpy(&number, from + index * sizeof(float), sizeof(float));
        return leaf->kind == SINEW_FIELD_INT32 ? (float)number.whole : number.single;
    }
}

static sinew_status describe(const sinew_host_property *hosted, snw_arena *arena, sinew_property *out,
                             sinew_error *error) {
    SNW_REQUIRE(hosted->path, error);
    SNW_REQUIRE(hosted->type, error);
    SNW_REQUIRE(hosted->type->name, error);
    snw_leaf leaf;
    SNW_TRY(snw_path_resolve(hosted->path, hosted->type, (void *)hosted->object, hosted->user, &leaf, error));
    if (!leaf.width || leaf.width > UINT32_MAX || (leaf.type == SINEW_VALUE_BOOL && leaf.width > 1)) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "\"%s\" is an array of %zu, which is not one value",
                        hosted->path, leaf.width);
    }
    *out =
        (sinew_property){.path = hosted->path,
                         .node = hosted->node,
                         .type = leaf.type,
                         .width = (uint32_t)leaf.width,
                         .color_space = leaf.kind == SINEW_FIELD_COLOR ? leaf.mixed : SINEW_COLOR_LINEAR_RGB};
    if (!leaf.address || leaf.kind == SINEW_FIELD_SETTER) {
        return SINEW_OK;
    }
    float *rest = SNW_NEW(arena, float, leaf.width);
    if (!rest) {
        return snw_arena_failure(arena, error);
    }
    for (size_t i = 0; i < leaf.width; i++) {
        rest[i] = read_number(&leaf, i);
    }
    if (snw_first_non_finite(rest, leaf.width) < leaf.width) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the value of \"%s\" is not a finite float",
                        hosted->path);
    }
    if (leaf.kind == SINEW_FIELD_COLOR) {
        snw_convert_color(rest, leaf.width, leaf.space, leaf.mixed, rest);
    }
    out->rest = rest;
    return SINEW_OK;
}

static sinew_status add_properties(sinew_rig_desc *desc, const sinew_host_property *hosted, uint32_t count,
                                   snw_arena *arena, sinew_error *error) {
    sinew_property *properties = SNW_NEW(arena, sinew_property, desc->property_count + count);
    if (!properties) {
        return snw_arena_failure(arena, error);
    }
    if (desc->property_count) {
        memcpy(properties, desc->properties, desc->property_count * sizeof *properties);
    }
    desc->properties = properties;
    for (uint32_t i = 0; i < count; i++) {
        sinew_property *property = &properties[desc->property_count++];
        SNW_TRY(describe(&hosted[i], arena, property, error));
        property->node = desc->node_count ? property->node : SINEW_NONE;
    }
    return SINEW_OK;
}

sinew_status sinew_rig_create_hosted(const sinew_rig_desc *desc, const sinew_host_property *hosted,
                                     uint32_t count, sinew_rig **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    sinew_rig_desc whole = desc ? *desc : (sinew_rig_desc){0};
    const char *fault = count && !hosted                            ? "`hosted` is NULL"
                        : whole.property_count && !whole.properties ? "`desc->properties` is NULL"
                        : count > UINT32_MAX - whole.property_count ? "there are too many properties"
                                                                    : NULL;
    if (fault) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "%s", fault);
    }
    snw_arena arena = snw_arena_make(whole.allocator);
    sinew_status status = add_properties(&whole, hosted, count, &arena, error);
    if (status == SINEW_OK) {
        status = sinew_rig_create(&whole, out, error);
    }
    snw_arena_free(&arena);
    return status;
}
