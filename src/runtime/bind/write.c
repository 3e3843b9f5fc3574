/* A frame's stores. They go through memcpy, as a host's fields may be packed, or of any vector type. */
#include "runtime/bind/binding.h"

#include "runtime/base/error.h"
#include "runtime/player/player.h"
#include "runtime/pose/pose.h"

#include <math.h>
#include <string.h>

#ifdef __GNUC__
#define UNROLLED _Pragma("GCC unroll 4")
#else
#define UNROLLED
#endif

enum {
    STORES_IN_A_PASS = 768
};

static inline snw_stores part_of(const snw_stores *stores, uint32_t part, uint32_t parts) {
    const uint32_t size = stores->count / parts;
    const uint32_t first = part * size;
    return (snw_stores){stores->to + first, stores->from + first, NULL,
                        part + 1 < parts ? size : stores->count - first};
}

/* Each of these takes its list by value: the compiler then knows that no store changes it. */
static inline void store_floats(snw_stores stores, const float *values, size_t width) {
    UNROLLED
    for (size_t i = 0; i < stores.count; i++) {
        memcpy(stores.to[i], values + stores.from[i], width * sizeof(float));
    }
}

static inline void store_rows(snw_stores stores, const float *values, size_t width) {
    UNROLLED
    for (size_t i = 0; i < stores.count; i++) {
        const float *from = values + stores.from[i];
        const float value[4] = {from[0], from[SNW_ROW], from[2 * SNW_ROW],
                                width == 4 ? from[3 * SNW_ROW] : 0};
        memcpy(stores.to[i], value, width * sizeof(float));
    }
}

static void store_bools(snw_stores stores, const float *values) {
    UNROLLED
    for (size_t i = 0; i < stores.count; i++) {
        *(bool *)stores.to[i] = values[stores.from[i]] != 0;
    }
}

static void store_doubles(snw_stores stores, const float *values) {
    UNROLLED
    for (size_t i = 0; i < stores.count; i++) {
        const double value = values[stores.from[i]];
        memcpy(stores.to[i], &value, sizeof value);
    }
}

static void store_other(const snw_slot *slot, const float *values, void *user) {
    const snw_leaf *leaf = &slot->leaf;
    const size_t width = slot->location.width;
    const float *value = values + slot->location.offset;
    unsigned char *to = leaf->address;
    float gathered[4];
    if (slot->location.stride != 1) {
        snw_location_read(slot->location, values, gathered);
        value = gathered;
    }
    switch (leaf->kind) {
    case SINEW_FIELD_DOUBLE:
        for (size_t c = 0; c < width; c++) {
            const double wide = value[c];
            memcpy(to + c * sizeof wide, &wide, sizeof wide);
        }
        break;
    case SINEW_FIELD_INT32:
        for (size_t c = 0; c < width; c++) {
            const int32_t whole = (int32_t)fmin(fmax(roundf(value[c]), INT32_MIN), INT32_MAX);
            memcpy(to + c * sizeof whole, &whole, sizeof whole);
        }
        break;
    case SINEW_FIELD_COLOR:
        snw_convert_color(value, width, leaf->mixed, leaf->space, to);
        break;
    case SINEW_FIELD_SETTER:
        leaf->set(to, value, user);
        break;
    default:
        memcpy(to, value, width * sizeof(float));
    }
}

static void store_others(const sinew_binding *binding, const snw_stores *stores, const float *values) {
    for (size_t i = 0; i < stores->count; i++) {
        store_other(&binding->slots[stores->slots[i]], values, binding->user);
    }
}

sinew_status sinew_binding_write(sinew_binding *binding, const sinew_pose *pose, sinew_error *error) {
    SNW_REQUIRE(binding, error);
    SNW_REQUIRE(pose, error);
    if (pose->rig != binding->rig) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the pose is of another rig than the binding");
    }
    const float *values = snw_pose_const_values(pose);
    const snw_stores *stores = binding->stores;
    /* The lists are in much the same order of objects. Taking a part of each at a time finds an object still
     * in the cache for its next field. */
    const uint32_t passes = binding->slot_count / STORES_IN_A_PASS + 1;
    for (uint32_t pass = 0; pass < passes; pass++) {
        store_floats(part_of(&stores[SNW_SHAPE_FLOAT4], pass, passes), values, 4);
        store_floats(part_of(&stores[SNW_SHAPE_FLOAT3], pass, passes), values, 3);
        store_floats(part_of(&stores[SNW_SHAPE_FLOAT2], pass, passes), values, 2);
        store_floats(part_of(&stores[SNW_SHAPE_FLOAT1], pass, passes), values, 1);
        store_rows(part_of(&stores[SNW_SHAPE_ROWS4], pass, passes), values, 4);
        store_rows(part_of(&stores[SNW_SHAPE_ROWS3], pass, passes), values, 3);
        store_bools(part_of(&stores[SNW_SHAPE_BOOL], pass, passes), values);
        store_doubles(part_of(&stores[SNW_SHAPE_DOUBLE1], pass, passes), values);
    }
    store_others(binding, &stores[SNW_SHAPE_OTHER], values);
    store_floats(stores[SNW_SHAPE_FLOAT_ITEM], values, 1);
    store_others(binding, &stores[SNW_SHAPE_OTHER_ITEM], values);
    return SINEW_OK;
}

sinew_status sinew_binding_update(sinew_binding *binding, sinew_player *player, double seconds,
                                  sinew_error *error) {
    SNW_REQUIRE(binding, error);
    SNW_REQUIRE(player, error);
    if (player->instance.graph != binding->graph) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the binding was not made from the player's graph");
    }
    const sinew_output output = {.poses = &binding->pose};
    SNW_TRY(sinew_update_players(&player, 0, 1, seconds, &output, binding->scratch, error));
    return sinew_binding_write(binding, binding->pose, error);
}
