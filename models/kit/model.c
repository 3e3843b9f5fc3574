/* Adds nodes, materials, joints and channels to a model. */
#include "kit/model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void kit_require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "the model needs %s\n", what);
        abort();
    }
}

kit_model *kit_model_create(const char *name) {
    kit_model *model = calloc(1, sizeof *model);
    kit_require(model != NULL, "more memory");
    model->name = name;
    return model;
}

uint32_t kit_add_node(kit_model *model, const char *name, uint32_t parent, vec3s translation) {
    kit_require(model->node_count < KIT_MAX_NODES, "room for more nodes");
    kit_require(parent == SINEW_NONE || parent < model->node_count, "each parent before its children");
    model->nodes[model->node_count] = (kit_node){
        .name = name, .parent = parent, .translation = translation, .rotation = glms_quat_identity()};
    return model->node_count++;
}

uint32_t kit_add_material(kit_model *model, kit_material material) {
    kit_require(model->material_count < KIT_MAX_MATERIALS, "room for more materials");
    model->materials[model->material_count] = material;
    return model->material_count++;
}

uint8_t kit_add_joint(kit_model *model, uint32_t node) {
    kit_require(model->joint_count < KIT_MAX_JOINTS, "room for more joints");
    model->joints[model->joint_count] = node;
    return (uint8_t)model->joint_count++;
}

mat4s kit_rest_matrix(const kit_model *model, uint32_t node) {
    mat4s world = glms_mat4_identity();
    for (; node != SINEW_NONE; node = model->nodes[node].parent) {
        mat4s local = glms_quat_mat4(model->nodes[node].rotation);
        local.col[3] = glms_vec4(model->nodes[node].translation, 1);
        world = glms_mat4_mul(local, world);
    }
    return world;
}

void kit_begin_animation(kit_model *model, const char *name) {
    kit_require(model->animation_count < KIT_MAX_ANIMATIONS, "room for more animations");
    model->animations[model->animation_count++] = name;
}

static kit_channel *reserve_channel(kit_model *model, kit_target target, sinew_interpolation interpolation,
                                    uint32_t key_count) {
    const uint32_t per_key = target.width * (interpolation == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1);
    kit_require(model->animation_count > 0, "an animation before its channels");
    kit_require(model->channel_count < KIT_MAX_CHANNELS, "room for more channels");
    kit_require(target.width <= KIT_MAX_WIDTH, "room for wider values");
    kit_require(key_count <= (KIT_MAX_KEY_FLOATS - model->key_float_count) / (1 + per_key),
                "room for more keys");
    float *times = model->key_floats + model->key_float_count;
    model->key_float_count += key_count * (1 + per_key);
    kit_channel *channel = &model->channels[model->channel_count++];
    *channel = (kit_channel){model->animation_count - 1, target, interpolation,    key_count,
                             key_count * per_key,        times,  times + key_count};
    return channel;
}

kit_channel *kit_add_channel(kit_model *model, kit_target target, sinew_interpolation interpolation,
                             uint32_t key_count, const float *times, const float *values) {
    kit_channel *channel = reserve_channel(model, target, interpolation, key_count);
    memcpy(channel->times, times, key_count * sizeof *times);
    memcpy(channel->values, values, channel->value_count * sizeof *values);
    return channel;
}

kit_channel *kit_trace_channel(kit_model *model, kit_target target, double seconds, uint32_t key_count,
                               kit_motion *motion, const void *user) {
    const double nudge = 1e-7;
    kit_require(key_count >= 2, "two keys for a spline");
    kit_channel *channel = reserve_channel(model, target, SINEW_INTERPOLATION_CUBICSPLINE, key_count);
    for (uint32_t key = 0; key < key_count; key++) {
        const double time = seconds * key / (key_count - 1);
        double before[KIT_MAX_WIDTH], now[KIT_MAX_WIDTH], after[KIT_MAX_WIDTH];
        motion(user, time - nudge, before);
        motion(user, time, now);
        motion(user, time + nudge, after);
        channel->times[key] = (float)time;
        float *out = channel->values + 3 * target.width * key;
        for (uint32_t i = 0; i < target.width; i++) {
            /* A slope this small is the difference's own error, where the motion stands still. */
            const double slope = (after[i] - before[i]) / (2 * nudge);
            out[i] = out[2 * target.width + i] = fabs(slope) < 1e-4 ? 0 : (float)slope;
            out[target.width + i] = (float)now[i];
        }
    }
    return channel;
}
