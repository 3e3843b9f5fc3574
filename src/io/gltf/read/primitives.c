#include "io/gltf/read/primitives.h"

#include "io/gltf/read/data.h"
#include "io/gltf/read/fields.h"

#include <stdio.h>

enum {
    TRIANGLES = 4
};

static const snw_attribute *find(const snw_attributes *attributes, const char *name) {
    const uint32_t at = snw_map_find(&attributes->by_name, name, strlen(name));
    return at == SINEW_NONE ? NULL : &attributes->items[at];
}

uint32_t snw_find_attribute(const snw_attributes *attributes, const char *name) {
    const snw_attribute *found = find(attributes, name);
    return found ? found->accessor : SINEW_NONE;
}

static void read_attributes(snw_document *document, const snw_json_path *where, snw_json json,
                            snw_attributes *out) {
    snw_json *values = SNW_NEW(&document->arena, snw_json, snw_json_count(json));
    out->items = SNW_NEW(&document->arena, snw_attribute, snw_json_count(json));
    if (!values || !out->items) {
        return;
    }
    /* Of repeated keys the last wins, so none is judged until all are seen. */
    for (snw_json_cursor member = snw_json_members(json); snw_json_next_member(&member);) {
        const uint32_t at =
            snw_map_add(&out->by_name, &document->arena, member.key.bytes, member.key.size, out->count);
        if (at == SINEW_NONE) {
            break;
        }
        out->count += at == out->count;
        out->items[at].name = member.key.bytes;
        values[at] = member.value;
    }
    for (uint32_t i = 0; i < out->count; i++) {
        out->items[i].accessor =
            snw_read_reference(document, SNW_AT(where, out->items[i].name), values[i], SNW_ACCESSORS);
    }
}

/* 0 if it is unknown. */
static uint64_t element_count(const snw_document *document, uint32_t accessor) {
    return accessor == SINEW_NONE ? 0 : document->accessors[accessor].count;
}

static void count_vertices(snw_document *document, const snw_json_path *where, snw_primitive *primitive) {
    const char *first = "";
    for (uint32_t i = 0; i < primitive->attributes.count; i++) {
        const snw_attribute *attribute = &primitive->attributes.items[i];
        const uint64_t count = element_count(document, attribute->accessor);
        if (!primitive->vertex_count) {
            primitive->vertex_count = count;
            first = attribute->name;
        } else if (count && count != primitive->vertex_count) {
            snw_report(document, SNW_MESH_PRIMITIVE_UNEQUAL_ACCESSOR_COUNT, SNW_AT(where, attribute->name),
                       "%s has %" PRIu64 " elements, but %s has %" PRIu64, attribute->name, count, first,
                       primitive->vertex_count);
        }
    }
}

/* The accessor of one half of a set, or SINEW_NONE if it is missing or of the wrong format. */
static uint32_t read_influence(snw_document *document, const snw_json_path *where,
                               const snw_attribute *attribute, bool is_weights) {
    if (attribute->accessor == SINEW_NONE || !snw_has_format(&document->accessors[attribute->accessor])) {
        return SINEW_NONE;
    }
    const snw_accessor *accessor = &document->accessors[attribute->accessor];
    const bool is_small = accessor->component == SNW_U8 || accessor->component == SNW_U16;
    if (accessor->shape == SNW_VEC4 &&
        (is_small ? accessor->normalized == is_weights : is_weights && accessor->component == SNW_F32)) {
        return attribute->accessor;
    }
    snw_report(document, SNW_MESH_PRIMITIVE_ATTRIBUTES_ACCESSOR_INVALID_FORMAT,
               SNW_AT(where, attribute->name),
               "%s is %s%s %s, but must be VEC4 of %sunsigned bytes or shorts", attribute->name,
               accessor->normalized ? "normalized " : "", snw_component_name(accessor->component),
               snw_shape_names[accessor->shape], is_weights ? "floats, or of normalized " : "");
    return SINEW_NONE;
}

static void read_sets(snw_document *document, const snw_json_path *where, snw_primitive *primitive) {
    primitive->sets = SNW_NEW(&document->arena, snw_influence_set, primitive->attributes.count);
    uint32_t counts[2] = {0};
    for (int is_weights = 0; primitive->sets && is_weights < 2; is_weights++) {
        for (;; counts[is_weights]++) {
            char name[sizeof "WEIGHTS_4294967295"];
            (void)snprintf(name, sizeof name, "%s_%" PRIu32, is_weights ? "WEIGHTS" : "JOINTS",
                           counts[is_weights]);
            const snw_attribute *attribute = find(&primitive->attributes, name);
            if (!attribute) {
                break;
            }
            snw_influence_set *set = &primitive->sets[counts[is_weights]];
            *(is_weights ? &set->weights : &set->joints) =
                read_influence(document, where, attribute, is_weights);
        }
    }
    if (counts[0] == counts[1]) {
        primitive->set_count = counts[0];
    } else {
        snw_report(document, SNW_MESH_PRIMITIVE_JOINTS_WEIGHTS_MISMATCH, where,
                   "the sets of JOINTS number %" PRIu32 ", and those of WEIGHTS %" PRIu32, counts[0],
                   counts[1]);
    }
}

static void check_delta(snw_document *document, const snw_json_path *where, const snw_primitive *primitive,
                        const snw_attribute *delta) {
    const snw_attribute *base = find(&primitive->attributes, delta->name);
    if (!base) {
        snw_report(document, SNW_MESH_PRIMITIVE_MORPH_TARGET_NO_BASE_ACCESSOR, where,
                   "the morph target changes %s, which the primitive lacks", delta->name);
        return;
    }
    const uint64_t count = element_count(document, delta->accessor);
    const uint64_t wanted = element_count(document, base->accessor);
    if (count && wanted && count != wanted) {
        snw_report(document, SNW_MESH_PRIMITIVE_MORPH_TARGET_INVALID_ATTRIBUTE_COUNT, where,
                   "the morph target has %" PRIu64 " elements of %s, but the primitive has %" PRIu64, count,
                   delta->name, wanted);
    }
}

static void read_targets(snw_document *document, const snw_json_path *where, snw_json json,
                         snw_primitive *primitive) {
    primitive->targets = SNW_NEW(&document->arena, snw_attributes, snw_json_count(json));
    for (snw_json_cursor item = snw_json_items(json); primitive->targets && snw_json_next_item(&item);) {
        const snw_json_path *at = SNW_ITEM(where, "targets", primitive->target_count);
        snw_attributes *target = &primitive->targets[primitive->target_count++];
        snw_expect(document, at, item.value, SNW_JSON_OBJECT);
        read_attributes(document, at, item.value, target);
        for (uint32_t i = 0; i < target->count; i++) {
            check_delta(document, SNW_AT(at, target->items[i].name), primitive, &target->items[i]);
        }
    }
}

static void read_primitive(snw_document *document, const snw_json_path *mesh, uint32_t index, snw_json json,
                           snw_primitive *out) {
    typedef struct declared {
        snw_primitive primitive;
        snw_json attributes;
        snw_json extensions;
    } declared;
    static const snw_field fields[] = {
        SNW_FIELD(declared, attributes, "attributes", JSON, SNW_JSON_OBJECT, SNW_REQUIRED),
        SNW_FIELD(declared, primitive.indices, "indices", REFERENCE, SNW_ACCESSORS, SNW_OPTIONAL),
        SNW_FIELD(declared, primitive.material, "material", INDEX, 0, SNW_LENIENT),
        SNW_FIELD(declared, primitive.mode, "mode", SIZE, 0, SNW_LENIENT),
        SNW_FIELD(declared, extensions, "extensions", JSON, SNW_JSON_OBJECT, SNW_LENIENT)};
    static const snw_field draco_fields[] = {
        SNW_FIELD(snw_primitive, draco_view, "bufferView", REFERENCE, SNW_VIEWS, SNW_REQUIRED),
        SNW_FIELD(snw_primitive, draco_attributes, "attributes", JSON, SNW_JSON_OBJECT, SNW_REQUIRED)};
    const char *draco = "KHR_draco_mesh_compression";
    declared read = {.primitive.mode = TRIANGLES};
    snw_primitive *primitive = &read.primitive;
    const snw_json_path *where = SNW_OBJECT(mesh, "primitives", index, primitive);
    const snw_json_path *attributes = SNW_AT(where, "attributes");
    SNW_READ(document, where, json, fields, &read);
    SNW_READ(document, SNW_AT(SNW_AT(where, "extensions"), draco), snw_json_get(read.extensions, draco),
             draco_fields, primitive);
    read_attributes(document, attributes, read.attributes, &primitive->attributes);
    count_vertices(document, attributes, primitive);
    read_sets(document, attributes, primitive);
    read_targets(document, where, snw_json_get(json, "targets"), primitive);
    *out = *primitive;
}

snw_primitives snw_mesh_primitives(snw_document *document, uint32_t mesh) {
    snw_mesh *owner = &document->meshes[mesh];
    if (!owner->read) {
        owner->read = SNW_NEW(&document->arena, snw_primitive, snw_json_count(owner->primitives));
        snw_json_cursor item = snw_json_items(owner->primitives);
        for (; owner->read && snw_json_next_item(&item); owner->read_count++) {
            read_primitive(document, SNW_ITEM(NULL, "meshes", mesh), owner->read_count, item.value,
                           &owner->read[owner->read_count]);
        }
    }
    return (snw_primitives){owner->read, owner->read_count};
}
