/* Finds a clip with an earlier one's motion, whatever the order of their tracks, the signs of their
 * quaternions, their needless keys, or their tracks that stay at rest. */
#include "review/motion/detectors.h"
#include "runtime/base/sort.h"
#include "runtime/base/values.h"

enum {
    MOST_COMPARED = 1024, /* Of the latest clips that move the same targets. */
    MOST_COMPARED_IN_FULL = 16,
    BATCH = 4
};

typedef struct snw_seen_clip {
    const sinew_clip_desc *clip;
    uint64_t *tracks; /* Those that leave rest, sorted by what they drive. */
    uint32_t track_count;
    uint32_t earlier, latest; /* With the same targets. The first of them keeps `latest`. */
    double last, signature;
} seen_clip;

/* Up to BATCH components from `first`, as a track of that width has them. */
static sinew_track sample_batch(const sinew_track *track, sinew_value_type type, double seconds,
                                uint32_t first, float out[BATCH]) {
    sinew_track batch = *track;
    batch.width = track->width - first < BATCH ? track->width - first : BATCH;
    double value[BATCH] = {0};
    snw_track_sample(track, type, seconds, first, batch.width, value);
    for (size_t c = 0; c < BATCH; c++) {
        out[c] = (float)snw_within_floats(value[c]);
    }
    return batch;
}

/* At the first track's keys, and a third of the way from each to the next. */
static bool follows(const sinew_track *track, const sinew_track *other, sinew_value_type type) {
    for (size_t i = 0; i + 1 < 2 * (size_t)track->key_count; i++) {
        const double seconds = track->times[i / 2] + (i % 2 ? snw_key_interval(track, i / 2) / 3 : 0);
        for (uint32_t first = 0; first < track->width; first += BATCH) {
            float a[BATCH], b[BATCH];
            const sinew_track batch = sample_batch(track, type, seconds, first, a);
            sample_batch(other, type, seconds, first, b);
            if (snw_values_differ(&batch, type, a, b)) {
                return false;
            }
        }
    }
    return true;
}

static bool have_same_motion(const snw_model *model, const seen_clip *a, const seen_clip *b) {
    for (uint32_t i = 0; i < a->track_count; i++) {
        const sinew_track *one = &a->clip->tracks[(uint32_t)a->tracks[i]];
        const sinew_track *other = &b->clip->tracks[(uint32_t)b->tracks[i]];
        const sinew_value_type type = snw_track_type(model, one);
        if (one->width != other->width || !follows(one, other, type) || !follows(other, one, type)) {
            return false;
        }
    }
    return true;
}

/* Fills in the clip's entry, and returns the values that it drives. NULL if the arena failed. */
static const uint32_t *describe(const snw_stage *stage, seen_clip *seen) {
    const sinew_clip_desc *clip = stage->clip;
    *seen = (seen_clip){clip, SNW_NEW(stage->arena, uint64_t, clip->track_count), .last = stage->last};
    uint32_t *targets = SNW_NEW(stage->arena, uint32_t, clip->track_count);
    for (uint32_t i = 0; targets && i < clip->track_count; i++) {
        const sinew_track *track = &clip->tracks[i];
        if (stage->track_moves[i] || !snw_track_starts_at_rest(stage->model, track)) {
            uint32_t count = 0;
            seen->tracks[seen->track_count++] =
                snw_sort_key(snw_track_values(stage->model, track, &count), i);
            float value[BATCH];
            sample_batch(track, snw_track_type(stage->model, track), 0.382 * stage->last, 0, value);
            seen->signature += fabsf(value[0]) + 0.7 * fabsf(value[1]) + 0.4 * fabsf(value[2]);
        }
    }
    snw_sort(seen->tracks, seen->track_count);
    for (uint32_t i = 0; targets && i < seen->track_count; i++) {
        targets[i] = (uint32_t)(seen->tracks[i] >> 32);
    }
    return targets;
}

bool snw_detect_duplicate(const snw_stage *stage, snw_seen_clips *seen, snw_mistake *mistake) {
    if (!seen->items) {
        seen->items = SNW_NEW(stage->arena, seen_clip, sinew_asset_animation_count(stage->model->asset));
    }
    seen_clip *own = seen->items ? &seen->items[mistake->animation] : NULL;
    const uint32_t *targets = own ? describe(stage, own) : NULL;
    const uint32_t first = targets ? snw_map_add(&seen->by_targets, stage->arena, targets,
                                                 own->track_count * sizeof *targets, mistake->animation)
                                   : SINEW_NONE;
    if (first == SINEW_NONE) {
        return false;
    }
    own->earlier = first == mistake->animation ? SINEW_NONE : seen->items[first].latest;
    for (uint32_t at = own->earlier, compared = 0, in_full = 0;
         at != SINEW_NONE && compared < MOST_COMPARED && in_full < MOST_COMPARED_IN_FULL;
         at = seen->items[at].earlier, compared++) {
        const seen_clip *other = &seen->items[at];
        if (fabs(other->last - own->last) > 1e-4 || other->clip->event_count != own->clip->event_count ||
            fabs(other->signature - own->signature) > 1e-4 * (own->track_count + own->signature)) {
            continue;
        }
        in_full++;
        if (have_same_motion(stage->model, own, other)) {
            mistake->rule = SNW_CLIP_DUPLICATED;
            mistake->duplicate.original = at;
            return true;
        }
    }
    seen->items[first].latest = mistake->animation;
    return false;
}
