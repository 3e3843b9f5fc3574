/* The receiver pass for the file as a whole: the profile's limits, and the clips that it needs. */
#include "io/json/settings.h"
#include "review/passes/curve.h"
#include "runtime/base/nearest.h"

#define SEAM_DEGREES 0.1

static const char *const limited[SNW_LIMIT_COUNT] = {"joints", "influences on a vertex", "morph targets",
                                                     "skins"};

/* `index` is that of a skin or a mesh, or SINEW_NONE for the file. */
static void check_limit(snw_reviewer *reviewer, snw_limit limit, uint32_t index, const char *name,
                        uint32_t count) {
    const snw_bound bound = reviewer->profile->limits[limit];
    if (!bound.known || count <= bound.most) {
        return;
    }
    const bool is_skin = limit == SNW_MAX_JOINTS;
    const snw_label owner =
        index == SINEW_NONE ? (snw_label){"the file"} : snw_label_of(is_skin ? "skin" : "mesh", index, name);
    const char *pointer = index == SINEW_NONE
                              ? "/skins"
                              : snw_format(reviewer, "/%s/%" PRIu32, is_skin ? "skins" : "meshes", index);
    const char *text = snw_format(reviewer, "%s has %" PRIu32 " %s, and the receiver takes %" PRIu32,
                                  owner.text, count, limited[limit], bound.most);
    SNW_MEASURED(reviewer, snw_add_finding(reviewer, SNW_RECEIVER_LIMIT_EXCEEDED, pointer, text),
                 {"count", count}, {"limit", bound.most});
}

static void check_limits(snw_reviewer *reviewer) {
    const snw_document *document = &reviewer->document;
    const uint32_t skins = document->counts[SNW_SKINS];
    bool applies[SNW_LIMIT_COUNT] = {[SNW_MAX_JOINTS] = skins > 0, [SNW_MAX_SKINS] = skins > 1};
    bool unread = false;
    check_limit(reviewer, SNW_MAX_SKINS, SINEW_NONE, NULL, skins);
    for (uint32_t i = 0; i < skins; i++) {
        check_limit(reviewer, SNW_MAX_JOINTS, i, document->skins[i].name, document->skins[i].joints.count);
    }
    for (uint32_t i = 0; i < document->counts[SNW_MESHES]; i++) {
        const snw_mesh *mesh = &document->meshes[i];
        const uint32_t influences = reviewer->influences[i] == SINEW_NONE ? 0 : reviewer->influences[i];
        unread |= reviewer->influences[i] == SINEW_NONE;
        applies[SNW_MAX_INFLUENCES] |= influences > 0;
        applies[SNW_MAX_MORPH_TARGETS] |= mesh->target_count > 0;
        check_limit(reviewer, SNW_MAX_INFLUENCES, i, mesh->name, influences);
        check_limit(reviewer, SNW_MAX_MORPH_TARGETS, i, mesh->name, mesh->target_count);
    }
    for (size_t limit = 0; limit < SNW_LIMIT_COUNT; limit++) {
        if (applies[limit] && reviewer->profile->limits[limit].known) {
            snw_checked(reviewer,
                        snw_format(reviewer, "The number of %s, against the profile.", limited[limit]));
        } else if (applies[limit]) {
            snw_not_checked(reviewer,
                            snw_format(reviewer, "How many %s the receiver takes: the profile does not say.",
                                       limited[limit]));
        }
    }
    if (unread) {
        snw_not_checked(reviewer, "The number of influences in meshes whose weights cannot be read.");
    }
}

static void check_loop(snw_reviewer *reviewer, uint32_t index) {
    const snw_animation_facts *animation = &reviewer->review->animations[index];
    for (uint32_t c = 0; c < animation->channel_count; c++) {
        const double seam = animation->channels[c].motion.seam;
        snw_curve curve;
        if (isnan(seam) || !snw_curve_of(&reviewer->document, index, c, &curve)) {
            continue;
        }
        if (seam >
            (curve.is_rotation ? SEAM_DEGREES : fmax(1e-4, 1e-5 * snw_curve_size_of(&curve).magnitude))) {
            const char *text =
                snw_format(reviewer, "the clip must loop, but %s ends %s%s from where it starts",
                           snw_target_label(reviewer, &reviewer->document.animations[index].channels[c]).text,
                           SNW_FIGURE(seam), curve.is_rotation ? " degrees" : "");
            SNW_MEASURED(reviewer,
                         snw_add_channel_finding(reviewer, SNW_LOOP_SEAM, index, c, "/sampler", text),
                         {"gap", seam});
        }
    }
}

static void report_absent(snw_reviewer *reviewer, const snw_clip_need *need, bool suggests) {
    if (!need->required) {
        snw_not_checked(
            reviewer,
            snw_format(reviewer, "The clip \"%s\", which the profile names and the file lacks.", need->name));
        return;
    }
    snw_nearest nearest = {.wanted = need->name};
    for (uint32_t a = 0; suggests && a < reviewer->review->animation_count; a++) {
        snw_nearest_offer(&nearest, reviewer->review->animations[a].name);
    }
    const char *hint =
        nearest.best && *nearest.best ? snw_format(reviewer, "; the nearest is \"%s\"", nearest.best) : "";
    snw_add_finding(reviewer, SNW_ANIMATION_MISSING, "/animations",
                    snw_format(reviewer, "the file has no clip \"%s\"%s%s", need->name, hint,
                               snw_accent_hint(need->name)));
}

static void check_clips(snw_reviewer *reviewer) {
    enum {
        MOST_SUGGESTIONS = 16
    }; /* Each visits every clip. */
    const sinew_profile *profile = reviewer->profile;
    const sinew_review *review = reviewer->review;
    bool *found = SNW_NEW(&reviewer->scratch, bool, profile->clip_count);
    bool *loops = SNW_NEW(&reviewer->scratch, bool, review->animation_count);
    if (!found || !loops || !profile->clip_count) {
        return;
    }
    snw_map needs = {0};
    for (uint32_t i = 0; i < profile->clip_count; i++) {
        snw_map_add(&needs, &reviewer->scratch, profile->clips[i].name, strlen(profile->clips[i].name), i);
    }
    for (uint32_t a = 0; a < review->animation_count; a++) {
        const uint32_t need =
            snw_map_find(&needs, review->animations[a].name, strlen(review->animations[a].name));
        if (need != SINEW_NONE) {
            found[need] = true;
            loops[a] = profile->clips[need].loop;
        }
    }
    for (size_t i = 0, absent = 0; i < profile->clip_count; i++) {
        const uint32_t index =
            found[i] ? SINEW_NONE : snw_parse_index(profile->clips[i].name, review->animation_count);
        if (index != SINEW_NONE) {
            loops[index] |= profile->clips[i].loop;
        } else if (!found[i]) {
            report_absent(reviewer, &profile->clips[i], absent++ < MOST_SUGGESTIONS);
        }
    }
    for (uint32_t a = 0; a < review->animation_count; a++) {
        if (loops[a]) {
            check_loop(reviewer, a);
        }
    }
    snw_checked(reviewer, "Whether the profile's required clips are there, and its loops end on the values "
                          "that they start with.");
}

static void check_extensions(snw_reviewer *reviewer) {
    const snw_sentences *lacked = &reviewer->profile->lacked_extensions;
    snw_json_cursor item = snw_json_items(snw_json_get(reviewer->document.json, "extensionsRequired"));
    uint32_t index = 0;
    for (; snw_json_next_item(&item); index++) {
        size_t i = 0;
        while (i < lacked->count && !snw_json_equals(snw_json_text(item.value), lacked->items[i])) {
            i++;
        }
        if (i < lacked->count) {
            snw_add_finding(reviewer, SNW_RECEIVER_LACKS_EXTENSION,
                            snw_format(reviewer, "/extensionsRequired/%" PRIu32, index),
                            snw_format(reviewer, "the file requires %s, which the receiver does not read",
                                       lacked->items[i]));
        }
    }
    if (index) {
        snw_not_checked(reviewer, "Whether the receiver reads the required extensions, but for any that the "
                                  "profile says it lacks.");
    }
}

void snw_review_needs(snw_reviewer *reviewer) {
    check_extensions(reviewer);
    check_limits(reviewer);
    check_clips(reviewer);
    for (size_t i = 0; i < reviewer->profile->notes.count; i++) {
        snw_not_checked(reviewer, reviewer->profile->notes.items[i]);
    }
}
