/* The sentences on what a review checked, and on what it did not. */
#include "review/passes/passes.h"

enum {
    MOST_LISTED = 12
};

/* A list for a sentence, which names its first items and counts the rest. */
typedef struct listing {
    const char *text;
    uint32_t count;
} listing;

static void list_item(snw_reviewer *reviewer, listing *list, const char *item) {
    if (++list->count <= MOST_LISTED) {
        list->text =
            list->text ? snw_format(reviewer, "%s, %s", list->text, item) : snw_format(reviewer, "%s", item);
    }
}

static void state_list(snw_reviewer *reviewer, const char *before, listing list, const char *after) {
    if (list.count > MOST_LISTED) {
        list.text = snw_format(reviewer, "%s and %" PRIu32 " more", list.text, list.count - MOST_LISTED);
    }
    if (list.count) {
        snw_not_checked(reviewer, snw_format(reviewer, "%s%s%s", before, list.text, after));
    }
}

static void state_extensions(snw_reviewer *reviewer) {
    static const char *const understood[] = {"KHR_animation_pointer", "KHR_mesh_quantization",
                                             "EXT_meshopt_compression", "KHR_meshopt_compression"};
    listing others = {0};
    for (snw_json_cursor item = snw_json_items(snw_json_get(reviewer->document.json, "extensionsUsed"));
         snw_json_next_item(&item);) {
        const snw_json_string name = snw_json_text(item.value);
        bool listed = !name.size;
        for (size_t i = 0; i < SNW_COUNT_OF(understood); i++) {
            listed |= snw_json_equals(name, understood[i]);
        }
        if (snw_json_equals(name, "KHR_draco_mesh_compression")) {
            snw_not_checked(reviewer, "Whether the weights inside Draco-compressed meshes sum to 1.");
        } else if (!listed) {
            list_item(reviewer, &others, name.bytes);
        }
    }
    state_list(reviewer, "The content of these extensions: ", others, ".");
}

static void state_accessors(snw_reviewer *reviewer) {
    const snw_document *document = &reviewer->document;
    listing empty = {0};
    listing unread = {0};
    for (uint32_t i = 0; i < document->counts[SNW_ACCESSORS]; i++) {
        const snw_accessor *accessor = &document->accessors[i];
        if (accessor->fault ? !accessor->floats : !snw_is_stored(accessor)) {
            list_item(reviewer, accessor->fault ? &unread : &empty, snw_number_rounded(i, 17).text);
        }
    }
    state_list(reviewer, "The data of accessors that have neither a buffer view nor sparse entries (", empty,
               "): it reads as zeros unless an extension supplies it.");
    state_list(reviewer, "The data of accessors that cannot be read (", unread, ").");
}

static void state_channels(snw_reviewer *reviewer) {
    const sinew_review *review = reviewer->review;
    const uint32_t total = reviewer->channel_count;
    if (!total) {
        snw_not_checked(reviewer, "Any motion: the file declares no animation channel.");
        return;
    }
    snw_checked(reviewer, "The times, values, interpolation and target of every channel, as declared.");
    if (reviewer->in_scene) {
        snw_checked(reviewer, "Whether each animated node is in the reviewed scene.");
    } else if (review->scene == SINEW_NONE) {
        snw_not_checked(reviewer, "Whether the animated nodes are in a scene: the file has none.");
    }
    if (!review->mesh_count) {
        snw_not_checked(reviewer, "Whether the channels move a mesh: the file has none.");
    }
    const uint32_t evaluated = reviewer->evaluated_count;
    if (evaluated) {
        snw_checked(reviewer, "Motion, evaluated from the file in the space of each node's parent.");
    }
    uint32_t unsearched = reviewer->unevaluated_clips;
    for (uint32_t a = 0; a < review->animation_count; a++) {
        unsearched += !review->animations[a].playable;
    }
    if (unsearched < review->animation_count) {
        snw_checked(reviewer,
                    "Probable mistakes in the clips, judged in world space against the model's size.");
    }
    if (unsearched) {
        snw_not_checked(reviewer, snw_format(reviewer,
                                             "Probable mistakes in %" PRIu32
                                             " clip%s that sinew cannot play, or that would take too long.",
                                             unsearched, unsearched == 1 ? "" : "s"));
    }
    if (evaluated < total) {
        snw_not_checked(reviewer,
                        snw_format(reviewer,
                                   "The motion of %" PRIu32 " channel%s without usable keys or a target.",
                                   total - evaluated, total - evaluated == 1 ? "" : "s"));
    }
}

void snw_state_coverage(snw_reviewer *reviewer) {
    if (reviewer->document.arena.status == SINEW_ERROR_LIMIT) {
        snw_not_checked(reviewer, "Whatever the review had not reached when it ran into a limit.");
    } else if (!reviewer->described) {
        snw_checked(reviewer, "The container and the JSON, as far as they can be read.");
        snw_not_checked(reviewer, "The nodes, skins and animations: the file cannot be read that far.");
    } else {
        snw_checked(reviewer, "The container, the JSON, and the buffers, accessors, nodes and scenes.");
        if (reviewer->review->mesh_count || reviewer->review->skin_count) {
            snw_checked(reviewer, "Any skins, vertex weights and morph targets, against each other.");
        }
    }
    if (reviewer->described) {
        if (reviewer->review->mesh_count) {
            (reviewer->asset ? snw_checked : snw_not_checked)(
                reviewer, "Whether every mesh decodes and loads, with its indices and compressed data.");
        }
        state_channels(reviewer);
        state_accessors(reviewer);
        state_extensions(reviewer);
    }
}

void snw_state_exclusions(snw_reviewer *reviewer) {
    const char *ignored = NULL;
    for (size_t rule = 0; rule < SNW_RULE_COUNT; rule++) {
        if (reviewer->overrides[rule] == SNW_OFF) {
            ignored = ignored ? snw_format(reviewer, "%s, %s", ignored, snw_review_rules[rule].code)
                              : snw_review_rules[rule].code;
        }
    }
    if (ignored) {
        snw_not_checked(reviewer, snw_format(reviewer, "The codes that were turned off: %s.", ignored));
    }
    if (reviewer->options->animation_count) {
        snw_not_checked(reviewer, "The animations that were not asked for.");
    }
    if (!reviewer->profile_count) {
        snw_not_checked(reviewer, "Whether a receiving application plays the file: no profile was given.");
    } else if (!reviewer->described) {
        snw_not_checked(reviewer, "Whether the receiver plays the file.");
    } else {
        for (uint32_t p = 0; p < reviewer->profile_count; p++) {
            for (size_t i = 0; i < reviewer->profiles[p]->notes.count; i++) {
                snw_not_checked(reviewer, reviewer->profiles[p]->notes.items[i]);
            }
        }
        snw_not_checked(reviewer, "The receiver itself: it was not run, and only its profile was compared.");
    }
    snw_not_checked(reviewer, "Appearance: materials, textures, images and the shape of meshes.");
    snw_not_checked(reviewer,
                    "Anything physical: a real machine's speed, timing, reach, clearance, loads or safety.");
}
