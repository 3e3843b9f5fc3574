#include "review/motion/stage.h"

#include "review/motion/names.h"
#include "runtime/base/sort.h"

enum {
    LEAST_TIMES = 32,
    BUDGET = 1000000,
    BUDGET_FOR_TRACK = 16,
    POSES_FOR_CLIP = 200000, /* In nodes, as is the next. */
    POSES_FOR_KEY = 64
};

void snw_box_add_node(snw_box *box, const snw_stage_node *node, const snw_affine *world) {
    for (uint32_t i = 0; i < node->box_count; i++) {
        const snw_affine cube = snw_affine_product(world, &node->boxes[i]);
        double low[3], high[3];
        for (int r = 0; r < 3; r++) {
            const double half = fabs(cube.rows[r][0]) + fabs(cube.rows[r][1]) + fabs(cube.rows[r][2]);
            low[r] = cube.rows[r][3] - half;
            high[r] = cube.rows[r][3] + half;
        }
        box->low = snw_vec3_min(box->low, SNW_VEC3(low));
        box->high = snw_vec3_max(box->high, SNW_VEC3(high));
    }
}

double snw_node_distance(const snw_stage_node *node, const snw_affine *a, const snw_affine *b) {
    const snw_affine difference = snw_affine_difference(a, b);
    double farthest = snw_vec3_length(snw_affine_column(&difference, 3));
    for (uint32_t i = 0; i < node->box_count; i++) {
        const snw_affine cube = snw_affine_product(&difference, &node->boxes[i]);
        farthest = snw_max(farthest, snw_farthest_corner(&cube, (snw_vec3){-1, -1, -1}, (snw_vec3){1, 1, 1}));
    }
    return farthest;
}

double snw_track_lever(const snw_stage *stage, const sinew_track *track) {
    if (track->path == SINEW_PATH_PROPERTY || !stage->nodes[track->node].shows) {
        return 0;
    }
    uint32_t count = 0;
    const double *levers = stage->levers.of_value + snw_track_values(stage->model, track, &count);
    double longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        longest = snw_max(longest, levers[i]);
    }
    return longest;
}

void snw_stage_sample(const snw_stage *stage, uint32_t node, sinew_path path, double seconds,
                      double value[4]) {
    const sinew_track *track = stage->nodes[node].tracks[path];
    if (track) {
        snw_track_sample(track, snw_track_type(stage->model, track), seconds, 0, track->width, value);
    } else {
        memcpy(value, snw_rest_value(stage->model, node, path), 4 * sizeof *value);
    }
}

static void sample_local(const snw_stage *stage, uint32_t index, double seconds) {
    snw_stage_node *node = &stage->nodes[index];
    double values[3][4];
    for (sinew_path path = 0; path <= SINEW_PATH_SCALE; path++) {
        snw_stage_sample(stage, index, path, seconds, values[path]);
    }
    node->local = snw_affine_from_trs(values[0], values[1], values[2]);
}

static void find_world(const snw_stage *stage, uint32_t index) {
    snw_stage_node *node = &stage->nodes[index];
    const uint32_t parent = stage->model->parents[index];
    node->world =
        parent == SINEW_NONE ? node->local : snw_affine_product(&stage->nodes[parent].world, &node->local);
}

static void start_node(const snw_stage *stage, uint32_t index) {
    snw_stage_node *node = &stage->nodes[index];
    const float *matrix = sinew_rig_node(stage->model->rig, index)->matrix;
    if (matrix && !node->tracks[0] && !node->tracks[1] && !node->tracks[2]) {
        node->local = snw_affine_from_columns(matrix);
    } else {
        sample_local(stage, index, 0);
    }
    find_world(stage, index);
}

void snw_stage_pose(snw_stage *stage, double seconds) {
    for (uint32_t i = 0; i < stage->listed_count; i++) {
        const uint32_t index = stage->listed[i];
        if (stage->nodes[index].is_animated) {
            sample_local(stage, index, seconds);
        }
        if (stage->nodes[index].moves) {
            find_world(stage, index);
        }
    }
}

void snw_stage_keep_pose(snw_stage *stage, double seconds, int slot) {
    snw_stage_pose(stage, seconds);
    for (uint32_t i = 0; i < stage->listed_count; i++) {
        stage->poses[slot][stage->listed[i]] = stage->nodes[stage->listed[i]].world;
    }
}

static void list_node(snw_stage *stage, uint32_t node) {
    if (!stage->nodes[node].is_listed) {
        stage->nodes[node].is_listed = true;
        stage->listed[stage->listed_count++] = node;
    }
}

static void clear_clip(snw_stage *stage) {
    while (stage->listed_count) {
        snw_stage_node *node = &stage->nodes[stage->listed[--stage->listed_count]];
        node->world = node->rest_world;
        node->tracks[0] = node->tracks[1] = node->tracks[2] = NULL;
        node->is_listed = node->is_animated = node->moves = false;
        node->carried = 0;
    }
}

/* Returns how many nodes it put in `order`. */
static uint32_t read_tracks(snw_stage *stage) {
    uint32_t driven = 0, most_keys = 1;
    for (uint32_t i = 0; i < stage->clip->track_count; i++) {
        const sinew_track *track = &stage->clip->tracks[i];
        const bool moves = stage->track_moves[i] =
            snw_track_moves(track, snw_track_type(stage->model, track));
        stage->moves |= moves;
        stage->first = i ? snw_min(stage->first, track->times[0]) : track->times[0];
        stage->last = snw_max(stage->last, track->times[track->key_count - 1]);
        const double interval = track->key_count > most_keys ? snw_usual_interval(track) : NAN;
        if (interval > 0) {
            stage->key_interval = interval;
            most_keys = track->key_count;
        }
        if (track->path == SINEW_PATH_PROPERTY) {
            continue;
        }
        snw_stage_node *node = &stage->nodes[track->node];
        stage->size = snw_max(stage->size, node->tree_size);
        if (track->path <= SINEW_PATH_SCALE) {
            if (!node->tracks[0] && !node->tracks[1] && !node->tracks[2]) {
                stage->order[driven++] = snw_sort_key(stage->levers.extents[track->node].rank, track->node);
            }
            node->tracks[track->path] = track;
            node->is_animated |= moves;
        }
    }
    return driven;
}

bool snw_stage_set_clip(snw_stage *stage, const sinew_clip_desc *clip) {
    const snw_model *model = stage->model;
    clear_clip(stage);
    stage->clip = clip;
    stage->moves = false;
    stage->first = stage->last = stage->size = 0;
    stage->key_interval = NAN;
    stage->budget += (int64_t)clip->track_count * BUDGET_FOR_TRACK;
    stage->track_moves = SNW_NEW(stage->arena, bool, clip->track_count);
    if (!stage->track_moves || stage->budget < 0) {
        return false;
    }
    const uint32_t driven = read_tracks(stage);
    stage->size = stage->size > 0 ? stage->size : 1;
    snw_sort(stage->order, driven);
    for (uint32_t i = 0, done = 0; i < driven; i++) {
        for (list_node(stage, (uint32_t)stage->order[i]); done < stage->listed_count; done++) {
            const uint32_t index = stage->listed[done], parent = model->parents[index];
            snw_stage_node *node = &stage->nodes[index];
            node->moves = node->is_animated || (parent != SINEW_NONE && stage->nodes[parent].moves);
            start_node(stage, index);
            for (uint32_t child = model->first_child[index]; child != SINEW_NONE;
                 child = model->next_sibling[child]) {
                list_node(stage, child);
            }
        }
    }
    for (uint32_t i = stage->listed_count; i-- > 0;) {
        snw_stage_node *node = &stage->nodes[stage->listed[i]];
        const uint32_t parent = model->parents[stage->listed[i]];
        node->carried += node->moves && node->box_count;
        if (parent != SINEW_NONE && stage->nodes[parent].is_listed) {
            stage->nodes[parent].carried += node->carried;
        }
    }
    stage->budget -= stage->listed_count;
    return true;
}

static float time_of(uint64_t bits) {
    const uint32_t word = (uint32_t)bits;
    float time = 0;
    memcpy(&time, &word, sizeof time);
    return time;
}

/* The different times of the moving tracks' keys, with 0 and the end. Their bits sort as they do. */
static uint64_t *sort_key_times(const snw_stage *stage, snw_arena *arena, size_t *count, size_t *total) {
    const sinew_clip_desc *clip = stage->clip;
    for (uint32_t i = 0; i < clip->track_count; i++) {
        *total += stage->track_moves[i] ? clip->tracks[i].key_count : 0;
    }
    uint64_t *keys = snw_arena_uninitialised(arena, *total + 2, sizeof *keys);
    const sinew_track ends = {.key_count = 2, .times = (const float[]){0, (float)stage->last}};
    const sinew_track *longest = &ends;
    size_t gathered = 0;
    for (uint32_t i = 0; keys && i <= clip->track_count; i++) {
        const sinew_track *track = i ? &clip->tracks[i - 1] : &ends;
        /* Most tracks have some or all of another's times, and sorting is the cost here. */
        for (size_t key = 0, other = 0; (!i || stage->track_moves[i - 1]) && key < track->key_count; key++) {
            other = snw_key_at(longest->times, other, longest->key_count - 1, track->times[key]);
            if (!i || (track->times[key] > 0 && longest->times[other] != track->times[key])) {
                keys[gathered++] = snw_time_rank(track->times[key]);
            }
        }
        longest = i && stage->track_moves[i - 1] && track->key_count > longest->key_count ? track : longest;
    }
    snw_sort(keys, gathered);
    for (size_t i = 0; i < gathered; i++) {
        if (!i || keys[i] != keys[*count - 1]) {
            keys[(*count)++] = keys[i];
        }
    }
    return keys;
}

const double *snw_stage_times(const snw_stage *stage, snw_arena *arena, size_t *count) {
    size_t key_count = 0, total = 0;
    const uint64_t *keys = sort_key_times(stage, arena, &key_count, &total);
    const size_t most = LEAST_TIMES + (POSES_FOR_CLIP + POSES_FOR_KEY * total) / (stage->listed_count + 1);
    const size_t stride = key_count / most + 1;
    double *times = SNW_NEW(arena, double, key_count / stride + LEAST_TIMES + 3);
    *count = 1;
    for (size_t key = 0; times && key + 1 < key_count;) {
        key = key + stride < key_count ? key + stride : key_count - 1;
        const double from = times[*count - 1], to = time_of(keys[key]);
        const size_t parts = (size_t)(LEAST_TIMES * (to - from) / stage->last);
        for (size_t part = 1; part < parts; part++) {
            times[(*count)++] = from + (to - from) * (double)part / (double)parts;
        }
        times[(*count)++] = to;
    }
    return times;
}

static snw_affine cube_of(const snw_vertex_box *box) {
    const snw_vec3 centre = snw_vec3_scale(snw_vec3_add(box->low, box->high), 0.5);
    const snw_vec3 half = snw_vec3_sub(box->high, centre);
    const snw_affine cube = {{{half.x, 0, 0, centre.x}, {0, half.y, 0, centre.y}, {0, 0, half.z, centre.z}}};
    return box->bind ? snw_affine_product(box->bind, &cube) : cube;
}

snw_box snw_mesh_box(const snw_stage *stage, uint32_t node) {
    const snw_model *model = stage->model;
    snw_box bounds = SNW_EMPTY_BOX;
    for (size_t i = model->first_box[node]; i < model->first_box[node + 1]; i++) {
        const snw_affine cube = cube_of(&model->boxes[i]);
        snw_box_add_node(&bounds, &(snw_stage_node){.boxes = &cube, .box_count = 1},
                         &stage->nodes[model->boxes[i].node].world);
    }
    return bounds;
}

/* The boxes of one skin's meshes are merged, since a figure often has many. */
static void gather_boxes(const snw_stage *stage, snw_affine *cubes) {
    static const snw_affine origin = {{{0}}};
    const snw_model *model = stage->model;
    for (uint32_t i = 0; i < model->node_count; i++) {
        snw_stage_node *node = &stage->nodes[i];
        node->boxes = model->box_count ? cubes : &origin;
        node->box_count = !model->box_count;
        snw_vertex_box merged = {0};
        for (const snw_vertex_box *box = model->moved_boxes[i]; box; box = box->next_moved) {
            if (sinew_asset_attachment(model->asset, box->mesh_node)->out_of_scene) {
                continue;
            }
            if (!node->box_count || merged.bind != box->bind) {
                merged = *box;
                node->box_count++;
                cubes++;
            }
            snw_grow_box(&merged, box->low);
            snw_grow_box(&merged, box->high);
            cubes[-1] = cube_of(&merged);
        }
    }
}

static void classify_nodes(const snw_stage *stage) {
    const snw_model *model = stage->model;
    for (uint32_t i = 0; i < sinew_asset_skin_count(model->asset); i++) {
        const sinew_skin_desc *skin = sinew_skin_describe(sinew_asset_skin(model->asset, i));
        for (uint32_t j = 0; j < skin->joint_count; j++) {
            stage->nodes[skin->joints[j]].is_joint = true;
        }
    }
    for (uint32_t i = model->node_count; i-- > 0;) {
        const uint32_t index = model->order[i];
        const sinew_attachment *attachment = sinew_asset_attachment(model->asset, index);
        snw_stage_node *node = &stage->nodes[index];
        node->shows |= node->box_count || attachment->aims;
        node->is_figure |= node->is_joint || snw_names_hips(sinew_rig_node(model->rig, index)->name);
        if (model->parents[index] != SINEW_NONE) {
            stage->nodes[model->parents[index]].shows |= node->shows;
            stage->nodes[model->parents[index]].is_figure |= node->is_figure;
        }
    }
}

/* Sizes and levers are those of the rest pose, but a node that is scaled to zero there gets a scale of 1:
 * a clip may show it. `tracks` and `scales` have room for each node. */
static void measure_rest(snw_stage *stage, sinew_track *tracks, float *scales, snw_box *boxes) {
    static const float zero = 0;
    const snw_model *model = stage->model;
    sinew_clip_desc shown = {.tracks = tracks};
    for (uint32_t i = 0; i < model->node_count; i++) {
        const uint32_t index = model->order[i];
        const double *rest = snw_rest_value(model, index, SINEW_PATH_SCALE);
        const bool is_hidden = snw_scale_hides(SNW_VEC3(rest));
        float *scale = scales + 3 * (size_t)i;
        for (int c = 0; c < 3; c++) {
            scale[c] = is_hidden ? 1 : (float)rest[c];
        }
        tracks[shown.track_count] = (sinew_track){.path = SINEW_PATH_SCALE,
                                                  .node = index,
                                                  .key_count = 1,
                                                  .width = 3,
                                                  .times = &zero,
                                                  .values = scale};
        stage->nodes[index].tracks[SINEW_PATH_SCALE] = is_hidden ? &tracks[shown.track_count] : NULL;
        shown.track_count += is_hidden || model->parents[index] == SINEW_NONE;
        start_node(stage, index);
        boxes[index] = SNW_EMPTY_BOX;
    }
    snw_levers_find(&stage->levers, &shown);
    for (uint32_t i = model->node_count; i-- > 0;) {
        const uint32_t index = model->order[i], parent = model->parents[index];
        snw_box_add_node(&boxes[index], &stage->nodes[index], &stage->nodes[index].world);
        if (parent != SINEW_NONE) {
            boxes[parent].low = snw_vec3_min(boxes[parent].low, boxes[index].low);
            boxes[parent].high = snw_vec3_max(boxes[parent].high, boxes[index].high);
        }
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        const uint32_t index = model->order[i], parent = model->parents[index];
        snw_stage_node *node = &stage->nodes[index];
        const snw_vec3 sides = snw_vec3_sub(boxes[index].high, boxes[index].low);
        node->tree_size = parent == SINEW_NONE ? fmax(0, fmax(sides.x, fmax(sides.y, sides.z)))
                                               : stage->nodes[parent].tree_size;
        node->tracks[SINEW_PATH_SCALE] = NULL;
        start_node(stage, index);
        node->rest_world = node->world;
        snw_box_add_node(&stage->rest_box, node, &node->world);
    }
}

bool snw_stage_init(snw_stage *stage, const snw_model *model, snw_arena *arena) {
    const size_t count = model->node_count;
    *stage = (snw_stage){
        .model = model, .arena = arena, .rest_box = SNW_EMPTY_BOX, .budget = BUDGET + (int64_t)count};
    stage->nodes = SNW_NEW(arena, snw_stage_node, count);
    stage->listed = SNW_NEW(arena, uint32_t, count);
    stage->order = SNW_NEW(arena, uint64_t, count);
    for (size_t i = 0; i < SNW_COUNT_OF(stage->poses); i++) {
        stage->poses[i] = snw_arena_uninitialised(arena, count, sizeof(snw_affine));
    }
    sinew_track *tracks = SNW_NEW(arena, sinew_track, count);
    float *scales = SNW_NEW(arena, float, 3 * count);
    snw_box *boxes = SNW_NEW(arena, snw_box, count);
    snw_affine *cubes = SNW_NEW(arena, snw_affine, model->box_count);
    if (!cubes || !snw_levers_init(&stage->levers, model, arena)) {
        return false;
    }
    gather_boxes(stage, cubes);
    classify_nodes(stage);
    measure_rest(stage, tracks, scales, boxes);
    return true;
}
