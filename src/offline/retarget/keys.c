/* Turns the retargeted motion into keys. It is posed at each of the source's keys, and between them until
 * straight lines follow it; then each track drops the keys that it does not need. */
#include "offline/fit/fit.h"
#include "offline/retarget/retarget.h"
#include "runtime/base/sort.h"
#include "runtime/base/values.h"
#include "runtime/math/track.h"

/* How far one track's error may move a joint, in leg lengths. */
#define TOLERANCE 1.5e-4
#define LONGEST_STEP (1.0 / 20)

enum {
    MOST_HALVINGS = 8,
    MOST_STEPS = 16 /* That a long gap between keys starts with. */
};

void snw_track_list_add(snw_track_list *list, sinew_track track, snw_arena *arena) {
    sinew_track *tracks = snw_arena_grow(arena, list->tracks, list->count, &list->capacity, sizeof track);
    if (tracks) {
        list->tracks = tracks;
        tracks[list->count++] = track;
    }
}

static bool jumps_at(const sinew_track *track, uint32_t key) {
    return key > 0 &&
           (track->interpolation == SINEW_INTERPOLATION_STEP || track->times[key] == track->times[key - 1]) &&
           memcmp(snw_track_value(track, key), snw_track_value(track, key - 1),
                  track->width * sizeof(float)) != 0;
}

size_t snw_list_key_times(const sinew_clip_desc *clip, const bool *nodes, snw_arena *arena, float **out) {
    size_t room = 2;
    float end = clip->duration;
    for (uint32_t i = 0; i < clip->track_count; i++) {
        room += 2 * (size_t)clip->tracks[i].key_count;
        end = fmaxf(end, clip->tracks[i].times[clip->tracks[i].key_count - 1]);
    }
    float *keys = snw_arena_uninitialised(arena, room, sizeof *keys);
    if (!keys) {
        return 0;
    }
    size_t count = 0;
    keys[count++] = 0;
    keys[count++] = end;
    const sinew_track *listed = NULL; /* Most tracks have the same times. */
    for (const sinew_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        if (track->path > SINEW_PATH_SCALE || !nodes[track->node]) {
            continue;
        }
        const bool is_listed = listed && listed->key_count == track->key_count &&
                               memcmp(listed->times, track->times, track->key_count * sizeof(float)) == 0;
        listed = !listed || track->key_count > 2 ? track : listed;
        for (uint32_t key = 0; key < track->key_count; key++) {
            if (!is_listed) {
                keys[count++] = fmaxf(0, track->times[key]);
            }
            if (jumps_at(track, key)) {
                keys[count++] = fmaxf(0, nextafterf(track->times[key], 0));
            }
        }
    }
    if (!snw_sort_times(keys, count, arena)) {
        return 0;
    }
    float *times = NULL;
    size_t kept = 0;
    size_t capacity = 0;
    for (size_t i = 0; i < count; i++) {
        const double start = keys[i - (i > 0)];
        const int steps = (int)fmin(MOST_STEPS, fmax(1, ceil((keys[i] - start) / LONGEST_STEP)));
        for (int step = 1; step <= steps; step++) {
            const float time = step == steps ? keys[i] : (float)(start + (keys[i] - start) * step / steps);
            if (!(times = snw_arena_grow(arena, times, kept, &capacity, sizeof *times))) {
                return 0;
            }
            times[kept] = time;
            kept += !kept || time > times[kept - 1];
        }
    }
    *out = times;
    return kept;
}

typedef struct channel {
    uint32_t node;
    sinew_path path;
    size_t width, offset; /* In a row. */
    double tolerance;
} channel;

/* A row is a time and then each channel's value. */
typedef struct recorder {
    snw_retarget_pose pose;
    const snw_footing *footing; /* Or NULL. */
    bool has_curves;
    channel *channels;
    size_t channel_count, row_size;
    float *rows;
    size_t row_count, row_capacity;
    float *pending; /* A stack of rows that are later than the newest. */
    snw_arena *arena;
} recorder;

static void list_channels(recorder *record) {
    const snw_retargeter *retargeter = record->pose.retargeter;
    const snw_skeleton *target = &retargeter->target;
    const double distance = TOLERANCE * retargeter->size;
    record->row_size = 1;
    for (uint32_t node = 0; node < target->count; node++) {
        const snw_link *link = &retargeter->links[node];
        const snw_joint *joint = &target->joints[node];
        if (link->travels || link->carrier != SINEW_NONE) {
            const double scale = snw_affine_max_scale(&target->joints[joint->parent].rest.matrix);
            record->channels[record->channel_count++] =
                (channel){node, SINEW_PATH_TRANSLATION, 3, record->row_size, distance / scale};
            record->row_size += 3;
        }
        if (link->from != SINEW_NONE || link->carrier != SINEW_NONE) {
            const double lever = fmax(joint->reach, 0.1 * retargeter->size);
            record->channels[record->channel_count++] =
                (channel){node, SINEW_PATH_ROTATION, 4, record->row_size, distance / lever};
            record->row_size += 4;
        }
    }
}

static const double *value_of(const snw_trs *local, const channel *of) {
    return of->path == SINEW_PATH_ROTATION ? local->rotation : local->translation;
}

static void pose_row(recorder *record, float seconds, float *row) {
    snw_retarget_pose_at(&record->pose, seconds);
    if (record->footing) {
        snw_plant_feet(record->footing, &record->pose, seconds);
    }
    row[0] = seconds;
    for (const channel *at = record->channels; at < record->channels + record->channel_count; at++) {
        for (size_t c = 0; c < at->width; c++) {
            row[at->offset + c] = (float)snw_within_floats(value_of(&record->pose.locals[at->node], at)[c]);
        }
    }
}

static bool is_near(const channel *of, const float *value, const double *other) {
    return of->path == SINEW_PATH_ROTATION
               ? snw_quat_angle_between((double[]){value[0], value[1], value[2], value[3]}, other) <=
                     of->tolerance
               : snw_vec3_distance(SNW_VEC3(value), SNW_VEC3(other)) <= of->tolerance;
}

/* Poses the row after `end`, at a time between the two, and tells whether interpolation gives the same. */
static bool is_on_line(recorder *record, const float *start, float *end, float seconds) {
    float *probe = end + record->row_size;
    const double share = ((double)seconds - start[0]) / ((double)end[0] - start[0]);
    pose_row(record, seconds, probe);
    for (const channel *at = record->channels; at < record->channels + record->channel_count; at++) {
        const float *a = start + at->offset;
        const float *b = end + at->offset;
        double mixed[4] = {0};
        if (at->path == SINEW_PATH_ROTATION) {
            snw_quat_slerp((double[]){a[0], a[1], a[2], a[3]}, (double[]){b[0], b[1], b[2], b[3]},
                           snw_quat_direction(a, b), share, mixed);
        } else {
            snw_vec3_store(snw_vec3_lerp(SNW_VEC3(a), SNW_VEC3(b), share), mixed);
        }
        if (!is_near(at, probe + at->offset, mixed)) {
            return false;
        }
    }
    return true;
}

/* An eased curve crosses the line halfway, so it is tried at a quarter too. The last row posed is the middle.
 */
static bool needs_middle(recorder *record, const float *start, float *end) {
    const float middle = (float)(((double)start[0] + end[0]) / 2);
    if (!(middle > start[0] && middle < end[0])) {
        return false;
    }
    const bool bends =
        record->has_curves && !is_on_line(record, start, end, (float)(((double)start[0] + middle) / 2));
    return !is_on_line(record, start, end, middle) || bends;
}

static bool record_up_to(recorder *record, float seconds) {
    const size_t size = record->row_size;
    int halvings[MOST_HALVINGS + 1] = {0};
    pose_row(record, seconds, record->pending);
    for (size_t count = 1; count > 0;) {
        float *end = record->pending + (count - 1) * size;
        const float *start = record->row_count ? record->rows + (record->row_count - 1) * size : end;
        if (halvings[count - 1] < MOST_HALVINGS && needs_middle(record, start, end)) {
            halvings[count] = ++halvings[count - 1];
            count++;
            continue;
        }
        record->rows = snw_arena_grow(record->arena, record->rows, record->row_count, &record->row_capacity,
                                      size * sizeof(float));
        if (!record->rows) {
            return false;
        }
        memcpy(record->rows + record->row_count++ * size, end, size * sizeof(float));
        count--;
    }
    return true;
}

/* A value that stays at rest needs no track, and one that stays elsewhere needs one key. The first track is
 * kept whole all the same, since glTF takes a clip's length from its keys. */
static void add_track(const recorder *record, const channel *of, const float *times, float *values,
                      snw_track_list *list) {
    const bool is_rotation = of->path == SINEW_PATH_ROTATION;
    const double *rest = value_of(&record->pose.retargeter->target.joints[of->node].local, of);
    double first[4] = {0};
    bool rests = true;
    bool is_constant = true;
    for (size_t row = 0; row < record->row_count; row++) {
        const float *value = record->rows + row * record->row_size + of->offset;
        float *key = values + row * of->width;
        const float sign = is_rotation && row ? snw_quat_direction(key - 4, value) : 1;
        for (size_t c = 0; c < of->width; c++) {
            key[c] = sign * value[c];
            first[c] = values[c];
        }
        rests = rests && is_near(of, key, rest);
        is_constant = is_constant && is_near(of, key, first);
    }
    const bool is_last_chance = !list->count && of == record->channels + record->channel_count - 1;
    if (rests && !is_last_chance) {
        return;
    }
    const sinew_track dense = {.path = of->path,
                               .node = of->node,
                               .key_count = is_constant && list->count ? 1 : (uint32_t)record->row_count,
                               .width = (uint32_t)of->width,
                               .times = times,
                               .values = values};
    const snw_fit_goal goal = {.kind = is_rotation ? SNW_KIND_ROTATION : SNW_KIND_TRANSLATION,
                               .tolerance = of->tolerance};
    sinew_track reduced = {0};
    snw_reduce(&dense, &goal, record->arena, &reduced);
    snw_track_list_add(list, reduced, record->arena);
}

void snw_retarget_transforms(const snw_retargeter *retargeter, const sinew_clip_desc *clip, bool plant_feet,
                             snw_track_list *list, snw_arena *arena) {
    float *times = NULL;
    const size_t count = snw_list_key_times(clip, retargeter->is_used, arena, &times);
    snw_footing footing;
    recorder record = {.footing = plant_feet ? &footing : NULL,
                       .channels = SNW_NEW(arena, channel, 2 * (size_t)retargeter->target.count),
                       .arena = arena};
    if (!count || !record.channels || !snw_retarget_pose_init(&record.pose, retargeter, clip, arena) ||
        (plant_feet && !snw_find_footing(&footing, &record.pose, times, count, arena))) {
        return;
    }
    list_channels(&record);
    for (uint32_t i = 0; i < clip->track_count; i++) {
        record.has_curves |= clip->tracks[i].interpolation == SINEW_INTERPOLATION_CUBICSPLINE;
    }
    record.pending = SNW_NEW(arena, float, (MOST_HALVINGS + 1) * record.row_size);
    for (size_t i = 0; i < count; i++) {
        if (!record.pending || !record_up_to(&record, times[i])) {
            return;
        }
    }
    times = SNW_NEW(arena, float, record.row_count);
    float *values = SNW_NEW(arena, float, 4 * record.row_count);
    if (!times || !values) {
        return;
    }
    for (size_t row = 0; row < record.row_count; row++) {
        times[row] = record.rows[row * record.row_size];
    }
    for (size_t i = 0; i < record.channel_count; i++) {
        add_track(&record, &record.channels[i], times, values, list);
    }
}
