#include "runtime/pose/pose.h"

#include "runtime/base/error.h"
#include "runtime/base/object.h"
#include "runtime/base/values.h"

#include <string.h>

sinew_status sinew_pose_create(const sinew_rig *rig, sinew_pose **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    if (!rig) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the rig is NULL");
    }
    const sinew_allocator *allocator = &rig->arena.allocator;
    void *memory = allocator->allocate(allocator->user, snw_pose_bytes(rig) + SNW_CACHE_LINE);
    if (!memory) {
        return SNW_OUT_OF_MEMORY(error);
    }
    *out = snw_pose_init(rig, snw_align(memory, SNW_CACHE_LINE));
    (*out)->allocation = memory;
    snw_object_retain(rig);
    sinew_pose_reset(*out);
    return SINEW_OK;
}

void sinew_pose_destroy(sinew_pose *pose) {
    if (pose) {
        const sinew_rig *rig = pose->rig;
        rig->arena.allocator.release(rig->arena.allocator.user, pose->allocation);
        snw_object_release(rig);
    }
}

void sinew_pose_reset(sinew_pose *pose) {
    if (pose) {
        memcpy(snw_pose_values(pose), pose->rig->rest, pose->rig->pose_size * sizeof(float));
        pose->constants = 0;
    }
}

sinew_transform snw_transform_read(const sinew_rig *rig, const float *values, uint32_t node) {
    const snw_transform_offsets at = snw_offsets_of(rig, rig->layout[node].slot);
    const float *translation = values + at.translation;
    const float *rotation = values + at.rotation;
    const float *scale = values + at.scale;
    return (sinew_transform){{translation[0], translation[SNW_ROW], translation[2 * SNW_ROW]},
                             {rotation[0], rotation[SNW_ROW], rotation[2 * SNW_ROW], rotation[3 * SNW_ROW]},
                             {scale[0], scale[SNW_ROW], scale[2 * SNW_ROW]}};
}

void snw_transform_write(sinew_pose *pose, uint32_t node, const sinew_transform *transform) {
    const float *parts[] = {transform->translation, transform->rotation, transform->scale};
    for (sinew_path path = SINEW_PATH_TRANSLATION; path <= SINEW_PATH_SCALE; path++) {
        snw_location location;
        snw_rig_locate(pose->rig, path, node, 0, &location);
        snw_location_write(location, snw_pose_values(pose), parts[path]);
    }
    pose->constants = 0;
}

snw_affine snw_node_matrix(const sinew_rig *rig, uint32_t node, const double translation[3],
                           const double rotation[4], const double scale[3]) {
    const snw_affine parts = snw_affine_from_trs(translation, rotation, scale);
    if (!rig->layout[node].shear) {
        return parts;
    }
    const snw_affine shear = snw_affine_from_rows(rig->layout[node].shear);
    return snw_affine_product(&parts, &shear);
}

snw_affine snw_local_matrix(const sinew_rig *rig, const float *values, uint32_t node) {
    const sinew_transform local = snw_transform_read(rig, values, node);
    double translation[3];
    double rotation[4];
    double scale[3];
    snw_vec3_store(SNW_VEC3(local.translation), translation);
    snw_quat_store(SNW_QUAT(local.rotation), rotation);
    snw_vec3_store(SNW_VEC3(local.scale), scale);
    return snw_node_matrix(rig, node, translation, rotation, scale);
}

/* `index` is a property's for SINEW_PATH_PROPERTY, and otherwise a node's. */
static sinew_status find(const sinew_pose *pose, sinew_path path, uint32_t index, const void *value,
                         snw_location *location, sinew_error *error) {
    if (!pose) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the pose is NULL");
    }
    if (!snw_rig_locate(pose->rig, path, index, index, location)) {
        return snw_fail_index(error, "rig", path == SINEW_PATH_PROPERTY ? "property" : "node", index);
    }
    return value || !location->width ? SINEW_OK : SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the value is NULL");
}

static sinew_status get(const sinew_pose *pose, sinew_path path, uint32_t index, float *value,
                        sinew_error *error) {
    snw_location location;
    SNW_TRY(find(pose, path, index, value, &location, error));
    snw_location_read(location, snw_pose_const_values(pose), value);
    return SINEW_OK;
}

static sinew_status check_finite(const float *value, size_t width, sinew_error *error) {
    return snw_first_non_finite(value, width) == width
               ? SINEW_OK
               : SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the value is not finite");
}

static sinew_status set(sinew_pose *pose, sinew_path path, uint32_t index, const float *value,
                        sinew_error *error) {
    snw_location location;
    SNW_TRY(find(pose, path, index, value, &location, error));
    SNW_TRY(check_finite(value, location.width, error));
    snw_location_write(location, snw_pose_values(pose), value);
    pose->constants = 0;
    return SINEW_OK;
}

sinew_status sinew_pose_get_transform(const sinew_pose *pose, uint32_t node, sinew_transform *out,
                                      sinew_error *error) {
    snw_location location;
    SNW_TRY(find(pose, SINEW_PATH_ROTATION, node, out, &location, error));
    *out = snw_transform_read(pose->rig, snw_pose_const_values(pose), node);
    return SINEW_OK;
}

sinew_status sinew_pose_set_transform(sinew_pose *pose, uint32_t node, const sinew_transform *transform,
                                      sinew_error *error) {
    snw_location location;
    SNW_TRY(find(pose, SINEW_PATH_ROTATION, node, transform, &location, error));
    SNW_TRY(check_finite((const float *)transform, sizeof *transform / sizeof(float), error));
    snw_transform_write(pose, node, transform);
    return SINEW_OK;
}

sinew_status sinew_pose_get_weights(const sinew_pose *pose, uint32_t node, float *weights,
                                    sinew_error *error) {
    return get(pose, SINEW_PATH_WEIGHTS, node, weights, error);
}

sinew_status sinew_pose_set_weights(sinew_pose *pose, uint32_t node, const float *weights,
                                    sinew_error *error) {
    return set(pose, SINEW_PATH_WEIGHTS, node, weights, error);
}

sinew_status sinew_pose_get_property(const sinew_pose *pose, uint32_t property, float *value,
                                     sinew_error *error) {
    return get(pose, SINEW_PATH_PROPERTY, property, value, error);
}

sinew_status sinew_pose_set_property(sinew_pose *pose, uint32_t property, const float *value,
                                     sinew_error *error) {
    return set(pose, SINEW_PATH_PROPERTY, property, value, error);
}

sinew_status sinew_pose_get_channel(const sinew_pose *pose, const sinew_channel *channel, float *value,
                                    sinew_error *error) {
    snw_location location;
    SNW_REQUIRE(pose, error);
    SNW_REQUIRE(channel, error);
    SNW_REQUIRE(value, error);
    if (!snw_rig_locate(pose->rig, channel->path, channel->node, channel->index, &location) ||
        location.width != channel->width) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the channel is not of the pose's rig");
    }
    snw_location_read(location, snw_pose_const_values(pose), value);
    return SINEW_OK;
}
