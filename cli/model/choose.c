#include "model/choose.h"

#include "io/text/number.h"
#include "runtime/base/nearest.h"

#include <string.h>

const cli_option cli_animation_option = {
    .name = "--animation",
    .alias = "-a",
    .value = "A",
    .help = "The animation, by name or index (default: the first; for deform, none)."};
const cli_option cli_all_animations_option = {
    .name = "--all-animations",
    .help = "Play all animations together, each at full effect. Where two drive one value, the later wins."};

/* The things of one kind in a file. */
typedef struct named_list {
    const char *kind;
    const void *owner;
    uint32_t count;
    const char *(*name)(const void *owner, uint32_t index);
} named_list;

static sinew_status find(cli_call *call, named_list list, const char *word, uint32_t *out) {
    uint32_t matches = 0;
    for (uint32_t i = list.count; *word && i-- > 0;) {
        if (strcmp(list.name(list.owner, i), word) == 0) {
            *out = i;
            matches++;
        }
    }
    if (matches > 1) {
        cli_note(call, "%u %ss are named \"%s\"; using the first, %s %u", matches, list.kind, word, list.kind,
                 *out);
    }
    if (matches > 0) {
        return SINEW_OK;
    }
    uint64_t index = 0;
    const bool is_index = snw_parse_unsigned(word, strlen(word), &index);
    if (is_index && index < list.count) {
        *out = (uint32_t)index;
        return SINEW_OK;
    }
    snw_nearest nearest = {.wanted = word};
    snw_text hint = snw_text_make(NULL);
    snw_text_add(&hint, "the file has ");
    snw_text_count(&hint, list.count, list.kind);
    const uint32_t most_listed = 8;
    for (uint32_t i = 0; i < list.count; i++) {
        snw_nearest_offer(&nearest, list.name(list.owner, i));
        if (list.count <= most_listed) {
            snw_text_printf(&hint, "%s %u \"%s\"", i ? "," : ":", i, list.name(list.owner, i));
        }
    }
    snw_text_add(&hint, list.count > most_listed ? ", which `sinew inspect` lists" : "");
    cli_unknown(call, list.kind, word, is_index ? NULL : nearest.best, snw_text_string(&hint));
    snw_text_free(&hint);
    return SINEW_ERROR_ARGUMENT;
}

static const char *animation_name(const void *asset, uint32_t index) {
    return sinew_asset_animation(asset, index)->name;
}

static const char *node_name(const void *rig, uint32_t index) {
    return cli_node_name(rig, index);
}

const char *cli_node_name(const sinew_rig *rig, uint32_t node) {
    return node == SINEW_NONE ? NULL : sinew_rig_node(rig, node)->name;
}

sinew_status cli_find_animation(cli_call *call, const sinew_asset *asset, const char *word, uint32_t *out) {
    const named_list list = {"animation", asset, sinew_asset_animation_count(asset), animation_name};
    return find(call, list, word, out);
}

sinew_status cli_find_node(cli_call *call, const sinew_rig *rig, const char *word, uint32_t *out) {
    return find(call, (named_list){"node", rig, sinew_rig_node_count(rig), node_name}, word, out);
}

sinew_status cli_default_animation(cli_call *call, const sinew_asset *asset, const char *word,
                                   uint32_t *out) {
    if (word) {
        return cli_find_animation(call, asset, word, out);
    }
    const uint32_t count = sinew_asset_animation_count(asset);
    if (count > 1) {
        cli_note(call, "using the first of %u animations, \"%s\"; --animation chooses another", count,
                 animation_name(asset, 0));
    }
    *out = count > 0 ? 0 : SINEW_NONE;
    return SINEW_OK;
}

static sinew_status merge_animations(cli_call *call, const sinew_asset *asset, cli_played *played) {
    const uint32_t animations = sinew_asset_animation_count(asset);
    uint32_t unavailable = 0;
    size_t count = 0;
    for (uint32_t a = 0; a < animations; a++) {
        const sinew_clip *clip = sinew_asset_animation(asset, a)->clip;
        count += clip ? sinew_clip_track_count(clip) : 0;
        unavailable += !clip;
    }
    if (animations == 0) {
        cli_note(call, "the file has no animation, so this is its rest pose");
    } else if (unavailable == animations) {
        return sinew_asset_clip(asset, 0, &played->clip, &call->error);
    } else if (unavailable > 0) {
        cli_note(call, "leaving out the unavailable animations: %u of %u", unavailable, animations);
    }
    sinew_track *tracks = count < SINEW_NONE ? SNW_NEW(&call->arena, sinew_track, count) : NULL;
    if (!tracks) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    SNW_TRY(cli_unpack_tracks(call, asset));
    sinew_clip_desc desc = {.tracks = tracks};
    for (uint32_t a = 0; a < animations; a++) {
        const sinew_clip *clip = sinew_asset_animation(asset, a)->clip;
        for (uint32_t t = 0; clip && t < sinew_clip_track_count(clip); t++) {
            tracks[desc.track_count++] = *sinew_clip_track(clip, t);
        }
    }
    SNW_TRY(sinew_clip_create(sinew_asset_rig(asset), &desc, &played->made, &call->error));
    played->clip = played->made;
    return SINEW_OK;
}

sinew_status cli_choose_clip(cli_call *call, const sinew_asset *asset, cli_played *played) {
    *played = (cli_played){.animation = SINEW_NONE};
    SNW_TRY(cli_exclude(call, &cli_animation_option, &cli_all_animations_option));
    if (!cli_value(call, &cli_all_animations_option)) {
        SNW_TRY(
            cli_default_animation(call, asset, cli_value(call, &cli_animation_option), &played->animation));
    }
    if (played->animation == SINEW_NONE) {
        return merge_animations(call, asset, played);
    }
    return sinew_asset_clip(asset, played->animation, &played->clip, &call->error);
}

const char *cli_path_name(sinew_path path) {
    static const char *const names[] = {"translation", "rotation", "scale", "weights", "pointer", "pointer"};
    return names[path];
}

cli_node_pointer cli_point_to_node(uint32_t node, sinew_path path, uint32_t weight) {
    cli_node_pointer pointer;
    if (path == SINEW_PATH_ONE_WEIGHT) {
        snprintf(pointer.text, sizeof pointer.text, "/nodes/%u/weights/%u", node, weight);
    } else {
        snprintf(pointer.text, sizeof pointer.text, "/nodes/%u/%s", node, cli_path_name(path));
    }
    return pointer;
}

const char *cli_track_pointer(cli_call *call, const sinew_rig *rig, const sinew_track *track) {
    if (track->path == SINEW_PATH_PROPERTY) {
        return sinew_rig_property(rig, track->index)->path;
    }
    return snw_arena_string(&call->arena, cli_point_to_node(track->node, track->path, track->index).text);
}

uint32_t cli_track_node(const sinew_rig *rig, const sinew_track *track) {
    return track->path == SINEW_PATH_PROPERTY ? sinew_rig_property(rig, track->index)->node : track->node;
}

float *cli_value_room(cli_call *call, const sinew_rig *rig) {
    uint32_t widest = 0;
    for (uint32_t n = 0; n < sinew_rig_node_count(rig); n++) {
        const uint32_t width = sinew_rig_node(rig, n)->weight_count;
        widest = width > widest ? width : widest;
    }
    for (uint32_t p = 0; p < sinew_rig_property_count(rig); p++) {
        const uint32_t width = sinew_rig_property(rig, p)->width;
        widest = width > widest ? width : widest;
    }
    return SNW_NEW(&call->arena, float, widest);
}

void cli_note_missing_vertices(const cli_call *call, const sinew_asset *asset) {
    for (uint32_t node = 0; node < sinew_rig_node_count(sinew_asset_rig(asset)); node++) {
        const uint32_t index = sinew_asset_attachment(asset, node)->mesh;
        if (index != SINEW_NONE && !sinew_asset_mesh(asset, index)) {
            cli_note(call, "the pack has no meshes, so the tolerance holds only for the nodes' origins");
            return;
        }
    }
}

sinew_status cli_unpack_tracks(cli_call *call, const sinew_asset *asset) {
    for (uint32_t i = 0; i < sinew_asset_animation_count(asset); i++) {
        const sinew_clip *clip = sinew_asset_animation(asset, i)->clip;
        const sinew_clip_desc *unpacked;
        SNW_TRY(clip ? sinew_clip_describe(clip, &unpacked, &call->error) : SINEW_OK);
    }
    return SINEW_OK;
}

uint64_t cli_clip_bytes(const sinew_asset *asset) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < sinew_asset_animation_count(asset); i++) {
        bytes += sinew_clip_bytes(sinew_asset_animation(asset, i)->clip);
    }
    return bytes;
}
