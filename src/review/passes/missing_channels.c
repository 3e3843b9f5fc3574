/* Finds channels that one clip leaves away from rest and a sibling lacks. Clips are siblings if they drive a
 * common node, directly or through other clips; a file with a clip for each separate object has none. */
#include "io/gltf/read/pointers.h"
#include "review/passes/curve.h"

typedef struct slot_use {
    uint32_t clips;
    uint32_t last_clip; /* Counted from 1. */
    bool reported;
} slot_use;

static uint32_t group_of(uint32_t *links, uint32_t clip) {
    while (links[clip] != clip) {
        clip = links[clip] = links[links[clip]];
    }
    return clip;
}

/* False where the rest value is not plain to see. */
static bool ends_away_from_rest(snw_document *document, uint32_t animation, uint32_t index) {
    static const float defaults[3][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    const snw_channel *channel = &document->animations[animation].channels[index];
    snw_curve curve;
    if (!snw_curve_of(document, animation, index, &curve)) {
        return false;
    }
    const float *last = snw_curve_key(&curve, curve.keys - 1);
    float written[4] = {0};
    snw_floats rest = {written, 4};
    size_t skipped = 0;
    if (channel->path == SINEW_PATH_PROPERTY) {
        if (document->properties[channel->index].width > 4) {
            return false;
        }
        snw_property_rest(&document->properties[channel->index], written);
    } else if (channel->path <= SINEW_PATH_SCALE) {
        const snw_node *node = &document->nodes[channel->node];
        const snw_floats given[] = {node->translation, node->rotation, node->scale};
        if (node->matrix.values) {
            return false;
        }
        rest.values = given[channel->path].values ? given[channel->path].values : defaults[channel->path];
    } else {
        const snw_node *node = &document->nodes[channel->node];
        rest = node->weights.values ? node->weights : document->meshes[node->mesh].weights;
        skipped = channel->path == SINEW_PATH_ONE_WEIGHT ? channel->index : 0;
    }
    if (curve.is_rotation) {
        return snw_curve_gap(&curve, last, rest.values) > 1;
    }
    for (size_t c = 0; c < curve.width; c++) {
        const double value = rest.values && skipped + c < rest.count ? rest.values[skipped + c] : 0;
        if (fabs(last[c] - value) > 1e-3 + 0.01 * fabs(value)) {
            return true;
        }
    }
    return false;
}

static void compare_clip(snw_reviewer *reviewer, uint32_t index, slot_use *uses, uint32_t group_size) {
    snw_document *document = &reviewer->document;
    const snw_animation *animation = &document->animations[index];
    uint32_t first = 0;
    uint32_t count = 0;
    for (uint32_t c = 0; c < animation->channel_count; c++) {
        const snw_channel *channel = &animation->channels[c];
        slot_use *use = channel->has_target ? &uses[snw_slot(document, channel)] : NULL;
        if (use && use->clips < group_size && !use->reported &&
            reviewer->review->animations[index].channels[c].target.has_effect != SNW_NO &&
            ends_away_from_rest(document, index, c)) {
            use->reported = true;
            first = count++ ? first : c;
        }
    }
    if (!count) {
        return;
    }
    const uint32_t lacking = group_size - uses[snw_slot(document, &animation->channels[first])].clips;
    const char *more =
        count > 1
            ? snw_format(reviewer, "; the like holds for %" PRIu32 " more of this clip's channels", count - 1)
            : "";
    const char *text = snw_format(reviewer,
                                  "this clip leaves %s away from rest, and %" PRIu32
                                  " of its siblings %s no channel for it%s",
                                  snw_target_label(reviewer, &animation->channels[first]).text, lacking,
                                  lacking == 1 ? "has" : "have", more);
    SNW_MEASURED(
        reviewer,
        snw_add_channel_finding(reviewer, SNW_CHANNEL_MISSING_FROM_CLIP, index, first, "/target", text),
        {"channels", count}, {"clips", lacking});
}

void snw_find_missing_channels(snw_reviewer *reviewer) {
    const snw_document *document = &reviewer->document;
    const uint32_t clips = document->counts[SNW_ANIMATIONS];
    slot_use *uses = SNW_NEW(&reviewer->scratch, slot_use, snw_slot_count(document));
    uint32_t *last_on_node = SNW_NEW(&reviewer->scratch, uint32_t, document->counts[SNW_NODES]);
    uint32_t *links = SNW_NEW(&reviewer->scratch, uint32_t, clips);
    uint32_t *sizes = SNW_NEW(&reviewer->scratch, uint32_t, clips);
    if (!uses || !last_on_node || !links || !sizes) {
        return;
    }
    for (uint32_t a = 0; a < clips; a++) {
        links[a] = a;
        for (uint32_t c = 0; c < document->animations[a].channel_count; c++) {
            const snw_channel *channel = &document->animations[a].channels[c];
            if (!channel->has_target) {
                continue;
            }
            slot_use *use = &uses[snw_slot(document, channel)];
            const uint32_t earlier =
                channel->node == SINEW_NONE ? use->last_clip : last_on_node[channel->node];
            if (earlier) {
                links[group_of(links, earlier - 1)] = a;
            }
            use->clips += use->last_clip != a + 1;
            use->last_clip = a + 1;
            if (channel->node != SINEW_NONE) {
                last_on_node[channel->node] = a + 1;
            }
        }
    }
    for (uint32_t a = 0; a < clips; a++) {
        sizes[group_of(links, a)]++;
    }
    for (uint32_t a = 0; a < clips; a++) {
        compare_clip(reviewer, a, uses, sizes[group_of(links, a)]);
    }
}
