/* Finds channels of one animation that drive the same value, in time linear in their number. */
#include "io/gltf/read/parts.h"

/* The last channel seen to drive something. Animations count from 1, so that zeroed means none. */
typedef struct driver {
    uint32_t animation;
    uint32_t channel;
} driver;

enum {
    NODE_PATHS = SINEW_PATH_ONE_WEIGHT + 1
};

typedef struct drivers {
    driver *nodes; /* By node, then by path. */
    driver *properties;
} drivers;

static void report_overlap(snw_document *document, uint32_t index, uint32_t earlier, uint32_t later) {
    const snw_channel *channels = document->animations[index].channels;
    const char *pointer = channels[later].pointer ? channels[later].pointer : channels[earlier].pointer;
    const snw_json_path *where =
        SNW_AT(SNW_ITEM(SNW_ITEM(NULL, "animations", index), "channels", earlier), "target");
    if (pointer) {
        snw_report(document, SNW_POINTER_OVERLAP, where,
                   "channels %" PRIu32 " and %" PRIu32 " both drive \"%s\"", earlier, later, pointer);
    } else {
        snw_report(document, SNW_ANIMATION_DUPLICATE_TARGETS, where,
                   "channels %" PRIu32 " and %" PRIu32 " both drive the %s of node %" PRIu32, earlier, later,
                   channels[later].declared_path, channels[later].node);
    }
}

static uint32_t channel_in(driver last, uint32_t animation) {
    return last.animation == animation + 1 ? last.channel : SINEW_NONE;
}

static void check_animation(snw_document *document, const drivers *seen, uint32_t index) {
    const snw_animation *animation = &document->animations[index];
    snw_map single_weights = {0}; /* By pointer, which has only one spelling. */
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const snw_channel *channel = &animation->channels[i];
        if (!channel->has_target) {
            continue;
        }
        driver *last = channel->path == SINEW_PATH_PROPERTY
                           ? &seen->properties[channel->index]
                           : &seen->nodes[(size_t)channel->node * NODE_PATHS + channel->path];
        uint32_t earlier = channel_in(*last, index);
        if (channel->path == SINEW_PATH_ONE_WEIGHT) {
            earlier =
                snw_map_add(&single_weights, &document->arena, channel->pointer, strlen(channel->pointer), i);
            earlier =
                earlier == i ? channel_in(last[SINEW_PATH_WEIGHTS - SINEW_PATH_ONE_WEIGHT], index) : earlier;
        } else if (channel->path == SINEW_PATH_WEIGHTS && earlier == SINEW_NONE) {
            earlier = channel_in(last[SINEW_PATH_ONE_WEIGHT - SINEW_PATH_WEIGHTS], index);
        }
        if (earlier != SINEW_NONE) {
            report_overlap(document, index, earlier, i);
        }
        *last = (driver){index + 1, i};
    }
}

void snw_check_overlaps(snw_document *document) {
    drivers seen;
    seen.nodes = snw_arena_zeroed(&document->arena, document->counts[SNW_NODES], NODE_PATHS * sizeof(driver));
    seen.properties = SNW_NEW(&document->arena, driver, document->property_indices.count);
    for (uint32_t i = 0; seen.nodes && seen.properties && i < document->counts[SNW_ANIMATIONS]; i++) {
        check_animation(document, &seen, i);
    }
}
