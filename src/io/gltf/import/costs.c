/* What the runtime's objects will take at most, reserved before any of them is made. A small file can ask for
 * a great deal, since any number of tracks may share an accessor, and of skins a chain of ancestors. */
#include "io/gltf/import/import.h"

#include "io/gltf/read/data.h"

enum {
    OBJECT_BYTES = 4096, /* Of a clip or a skin with nothing in it. */
    NODE_BYTES = 512,
    JOINT_BYTES = 256,    /* Its two matrices, and its step of the hierarchy pass. */
    ANCESTOR_BYTES = 384, /* A step of that pass, and what planning it takes. */
    TRACK_BYTES = 512,
    LANE_BYTES = 128, /* For each float of a track's value. */
    TIME_BYTES = 12,  /* The time, and two buckets to find it by. */
    FLOAT_BYTES =
        12 /* The float itself, and the bytes that restore it if it is altered, with their growth. */
};

void snw_reserve_for_rig(snw_document *document) {
    for (uint32_t i = 0; i < document->counts[SNW_NODES]; i++) {
        snw_document_reserve(document, 1, NODE_BYTES + sizeof(float[3]) * document->nodes[i].target_count);
    }
}

void snw_reserve_for_skins(snw_document *document) {
    const uint32_t count = document->counts[SNW_SKINS];
    /* For each node, the last skin that needed it, counting from 1. */
    uint32_t *needed_by = SNW_NEW(&document->arena, uint32_t, count ? document->counts[SNW_NODES] : 0);
    for (uint32_t i = 0; needed_by && i < count && document->arena.status == SINEW_OK; i++) {
        const snw_indices joints = document->skins[i].joints;
        uint64_t ancestors = 0;
        for (uint32_t j = 0; j < joints.count; j++) {
            for (uint32_t node = joints.values[j]; node != SINEW_NONE && needed_by[node] != i + 1;
                 node = document->nodes[node].parent) {
                needed_by[node] = i + 1;
                ancestors++;
            }
        }
        snw_document_reserve(
            document, 1, OBJECT_BYTES + (uint64_t)joints.count * JOINT_BYTES + ancestors * ANCESTOR_BYTES);
    }
}

void snw_reserve_for_clip(snw_document *document, const snw_animation *animation) {
    snw_document_reserve(document, 1, OBJECT_BYTES);
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const snw_channel *channel = &animation->channels[i];
        if (!channel->has_target) {
            continue;
        }
        const snw_sampler *sampler = &animation->samplers[channel->sampler];
        const snw_accessor *output = &document->accessors[sampler->output];
        const uint64_t keys = document->accessors[sampler->input].count;
        const uint64_t bytes = TRACK_BYTES + (uint64_t)channel->width * LANE_BYTES + keys * TIME_BYTES +
                               output->count * snw_shape_width(output->shape) * FLOAT_BYTES;
        snw_document_reserve(document, 1, keys < SINEW_NONE ? bytes : UINT64_MAX);
    }
}
