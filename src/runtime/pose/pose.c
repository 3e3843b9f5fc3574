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

sinew_status sinew_pose_copy(sinew_pose *pose, const sinew_pose *source, sinew_error *error) {
    if (!pose || !source || pose->rig != source->rig) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the poses are NULL, or of different rigs");
    }
    memmove(snw_pose_values(pose), snw_pose_const_values(source), pose->rig->pose_size * sizeof(float));
    pose->constants = source->constants;
    pose->moving = source->moving;
    return SINEW_OK;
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
    if (!out) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the transform is NULL");
    }
    SNW_TRY(get(pose, SINEW_PATH_TRANSLATION, node, out->translation, error));
    SNW_TRY(get(pose, SINEW_PATH_ROTATION, node, out->rotation, error));
    return get(pose, SINEW_PATH_SCALE, node, out->scale, error);
}

sinew_status sinew_pose_set_transform(sinew_pose *pose, uint32_t node, const sinew_transform *transform,
                                      sinew_error *error) {
    if (!transform) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the transform is NULL");
    }
    /* Checked ahead, so that a refusal changes nothing. */
    SNW_TRY(check_finite(transform->rotation, 4, error));
    SNW_TRY(check_finite(transform->scale, 3, error));
    SNW_TRY(set(pose, SINEW_PATH_TRANSLATION, node, transform->translation, error));
    SNW_TRY(set(pose, SINEW_PATH_ROTATION, node, transform->rotation, error));
    return set(pose, SINEW_PATH_SCALE, node, transform->scale, error);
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
    if (!pose || !channel || !value ||
        !snw_rig_locate(pose->rig, channel->path, channel->node, channel->index, &location) ||
        location.width != channel->width) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "an argument is NULL, or the channel is not of the pose's rig");
    }
    snw_location_read(location, snw_pose_const_values(pose), value);
    return SINEW_OK;
}
