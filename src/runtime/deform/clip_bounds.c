/* Bounds a mesh over a whole clip. For a span of time, each node gets its matrix in the middle and a limit on
 * how far it moves from that, carried down the hierarchy. A span is split while its box extends well past
 * the poses seen so far, so the work goes to the extremes of the motion. */
#include "runtime/base/error.h"
#include "runtime/base/values.h"
#include "runtime/clip/clip.h"
#include "runtime/deform/mesh.h"
#include "runtime/deform/track_range.h"
#include "runtime/math/affine.h"
#include "runtime/pose/skin.h"

#define SLACK 0.005   /* How far a span may extend past the poses, as a fraction of their longest side. */
#define ROUNDING 2e-6 /* Of one product of matrices in floats, as a fraction of the numbers summed. */

/* The search stops splitting after so many spans; the box then still holds, but is looser. */
enum {
    LEAST_SPANS = 8192,
    SPANS_PER_KEY = 4
};

/* A matrix with a bound on its error: `shift` at the origin, and `stretch` more for each unit away from it.
 */
typedef struct bounded_matrix {
    snw_affine matrix;
    double stretch, shift;
} bounded_matrix;

static const bounded_matrix identity = {.matrix = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};

typedef struct moving_node {
    const sinew_track *tracks[3]; /* By path; NULL at rest. */
    bounded_matrix world;
    bool is_needed;
} moving_node;

typedef struct moving_weight {
    const sinew_track *track;
    uint32_t component;
} moving_weight;

typedef struct search {
    const sinew_mesh *mesh;
    const sinew_skin *skin;
    uint32_t node;
    moving_node *nodes;
    moving_weight *weights;
    uint32_t weight_count;
    const sinew_track **tracks; /* Those that matter. */
    size_t track_count;
} search;

static double offset(const bounded_matrix *m) {
    return snw_vec3_length(snw_affine_column(&m->matrix, 3));
}

static bounded_matrix product(const bounded_matrix *a, const bounded_matrix *b) {
    const double a_scale = snw_affine_max_scale(&a->matrix);
    const double stretch = a->stretch + ROUNDING * a_scale;
    return (bounded_matrix){
        .matrix = snw_affine_product(&a->matrix, &b->matrix),
        .stretch = stretch * (snw_affine_max_scale(&b->matrix) + b->stretch) + a_scale * b->stretch,
        .shift = a->shift + ROUNDING * offset(a) + stretch * (offset(b) + b->shift) + a_scale * b->shift};
}

static snw_track_range part_during(const search *s, uint32_t node, sinew_path path, snw_time_span span) {
    const sinew_track *track = s->nodes[node].tracks[path];
    if (track) {
        return snw_track_range_during(track, 0, track->width, span);
    }
    snw_location location;
    float rest[4] = {0};
    snw_rig_locate(s->mesh->rig, path, node, 0, &location);
    snw_location_read(location, s->mesh->rig->rest, rest);
    return (snw_track_range){{rest[0], rest[1], rest[2], rest[3]}, 0};
}

static bounded_matrix local_during(const search *s, uint32_t node, snw_time_span span) {
    const snw_track_range translation = part_during(s, node, SINEW_PATH_TRANSLATION, span);
    const snw_track_range rotation = part_during(s, node, SINEW_PATH_ROTATION, span);
    const snw_track_range scale = part_during(s, node, SINEW_PATH_SCALE, span);
    bounded_matrix out = {.matrix = snw_affine_from_trs(translation.middle, rotation.middle, scale.middle),
                          .shift = translation.radius};
    out.stretch = scale.radius + rotation.radius * snw_affine_max_scale(&out.matrix);
    const float *shear = s->mesh->rig->layout[node].shear;
    if (shear) {
        const bounded_matrix after = {.matrix = snw_affine_from_rows(shear)};
        out = product(&out, &after);
    }
    return out;
}

static snw_morph_range morph_during(const search *s, snw_time_span span) {
    const sinew_rig *rig = s->mesh->rig;
    snw_morph_range range = {{0}, {0}};
    for (uint32_t t = 0; t < s->weight_count; t++) {
        const moving_weight *from = &s->weights[t];
        const snw_track_range weight =
            from->track ? snw_track_range_during(from->track, from->component, 1, span)
                        : (snw_track_range){{rig->rest[rig->layout[s->node].weights + t]}, 0};
        snw_morph_range_add(&range, &s->mesh->target_boxes[t], weight.middle[0] - weight.radius,
                            weight.middle[0] + weight.radius);
    }
    return range;
}

/* `joint` is SINEW_NONE for vertices that follow the node. */
static void include_moved(sinew_box *out, const search *s, const sinew_box *box, const snw_morph_range *morph,
                          uint32_t joint) {
    if (box->min[0] > box->max[0]) {
        return;
    }
    bounded_matrix cube = identity; /* Takes the cube from -1 to 1 to the box. */
    for (int c = 0; c < 3; c++) {
        const double low = box->min[c] + morph->low[c];
        const double high = box->max[c] + morph->high[c];
        cube.matrix.rows[c][c] = (high - low) / 2;
        cube.matrix.rows[c][3] = (high + low) / 2;
    }
    uint32_t node = s->node;
    if (s->skin && joint != SINEW_NONE) {
        node = s->skin->desc.joints[joint];
        if (s->skin->desc.inverse_binds) {
            const bounded_matrix bind = {
                .matrix = snw_affine_from_columns(s->skin->desc.inverse_binds + 16 * (size_t)joint)};
            cube = product(&bind, &cube);
        }
    }
    cube = product(node == SINEW_NONE ? &identity : &s->nodes[node].world, &cube);
    for (int r = 0; r < 3; r++) {
        const double *row = cube.matrix.rows[r];
        const double extent =
            fabs(row[0]) + fabs(row[1]) + fabs(row[2]) + sqrt(3) * cube.stretch + cube.shift;
        /* Written so that a NaN from overflow opens the box on both sides. */
        out->min[r] = fminf(out->min[r], -(float)snw_within_floats(extent - row[3]));
        out->max[r] = fmaxf(out->max[r], (float)snw_within_floats(extent + row[3]));
    }
}

static sinew_box include_span(sinew_box box, const search *s, snw_time_span span) {
    const sinew_rig *rig = s->mesh->rig;
    for (uint32_t i = 0; i < rig->node_count; i++) {
        const uint32_t node = rig->parents_first[i];
        const uint32_t parent = rig->nodes[node].parent;
        if (s->nodes[node].is_needed) {
            const bounded_matrix local = local_during(s, node, span);
            s->nodes[node].world = parent == SINEW_NONE ? local : product(&s->nodes[parent].world, &local);
        }
    }
    const snw_morph_range morph = morph_during(s, span);
    for (uint32_t joint = 0; joint < s->mesh->joint_count; joint++) {
        include_moved(&box, s, &s->mesh->joint_boxes[joint], &morph, joint);
    }
    include_moved(&box, s, &s->mesh->unweighted, &morph, SINEW_NONE);
    return box;
}

static bool is_close(const sinew_box *box, const sinew_box *poses) {
    double side = 0;
    double beyond = 0;
    for (int c = 0; c < 3; c++) {
        side = fmax(side, (double)poses->max[c] - poses->min[c]);
        beyond = fmax(beyond, fmax((double)box->max[c] - poses->max[c], (double)poses->min[c] - box->min[c]));
    }
    return beyond <= SLACK * side;
}

/* At a key if there is one, as no span with a jump inside it gets any tighter. */
static double split_time(const search *s, snw_time_span span) {
    double split = (span.start + span.end) / 2;
    size_t most = 0;
    for (size_t i = 0; i < s->track_count; i++) {
        double median = 0;
        const size_t inside = snw_track_keys_inside(s->tracks[i], span, &median);
        split = inside > most ? median : split;
        most = inside > most ? inside : most;
    }
    return split;
}

static void mark_needed(search *s, uint32_t node) {
    for (; node != SINEW_NONE && !s->nodes[node].is_needed; node = s->mesh->rig->nodes[node].parent) {
        s->nodes[node].is_needed = true;
    }
}

static void add_track(search *s, const sinew_track *track) {
    if (track->path <= SINEW_PATH_SCALE && s->nodes[track->node].is_needed) {
        s->nodes[track->node].tracks[track->path] = track;
        s->tracks[s->track_count++] = track;
    } else if ((track->path == SINEW_PATH_WEIGHTS || track->path == SINEW_PATH_ONE_WEIGHT) &&
               track->node == s->node) {
        const uint32_t first = track->path == SINEW_PATH_ONE_WEIGHT ? track->index : 0;
        for (uint32_t c = 0; c < track->width && first + c < s->weight_count; c++) {
            s->weights[first + c] = (moving_weight){track, c};
        }
        s->tracks[s->track_count++] = track;
    }
}

static bool prepare(search *s, const sinew_clip *clip, snw_arena *arena) {
    const uint32_t weights = s->node == SINEW_NONE ? 0 : clip->rig->nodes[s->node].weight_count;
    s->weight_count = weights < s->mesh->desc.target_count ? weights : s->mesh->desc.target_count;
    s->nodes = SNW_NEW(arena, moving_node, clip->rig->node_count);
    s->weights = SNW_NEW(arena, moving_weight, s->weight_count);
    s->tracks = SNW_NEW(arena, const sinew_track *, clip->track_count);
    sinew_clip_desc source;
    if (!s->nodes || !s->weights || !s->tracks || snw_clip_unpack(clip, arena, &source, NULL) != SINEW_OK) {
        return false;
    }
    mark_needed(s, s->node);
    for (uint32_t i = 0; s->skin && i < s->mesh->joint_count; i++) {
        mark_needed(s, s->skin->desc.joints[i]);
    }
    for (uint32_t i = 0; i < clip->track_count; i++) {
        add_track(s, &source.tracks[i]);
    }
    return true;
}

/* Breadth first, so that the extremes are roughly known before any span is cut fine. */
static bool sweep(const search *s, snw_arena *arena, sinew_box *out) {
    snw_time_span whole = {0, 0};
    size_t keys = 0;
    for (size_t i = 0; i < s->track_count; i++) {
        const sinew_track *track = s->tracks[i];
        whole.start = fmin(whole.start, track->times[0]);
        whole.end = fmax(whole.end, track->times[track->key_count - 1]);
        keys = track->key_count > keys ? track->key_count : keys;
    }
    const size_t capacity = LEAST_SPANS + SPANS_PER_KEY * keys;
    snw_time_span *spans = snw_arena_uninitialised(arena, capacity, sizeof *spans);
    if (!spans) {
        return false;
    }
    sinew_box poses = include_span(SNW_EMPTY_BOX, s, (snw_time_span){-FLT_MAX, -FLT_MAX});
    poses = include_span(poses, s, (snw_time_span){whole.end, whole.end});
    *out = poses;
    spans[0] = whole;
    for (size_t next = 0, count = 1; next < count; next++) {
        const snw_time_span span = spans[next];
        const sinew_box box = include_span(SNW_EMPTY_BOX, s, span);
        const double split =
            count + 2 > capacity || is_close(&box, &poses) ? span.start : split_time(s, span);
        if (span.start < split && split < span.end) {
            poses = include_span(poses, s, (snw_time_span){split, split});
            spans[count++] = (snw_time_span){span.start, split};
            spans[count++] = (snw_time_span){split, span.end};
        } else if (box.min[0] <= box.max[0]) {
            snw_box_include(out, box.min);
            snw_box_include(out, box.max);
        }
    }
    return true;
}

sinew_status sinew_mesh_clip_bounds(const sinew_mesh *mesh, uint32_t node, const sinew_skin *skin,
                                    const sinew_clip *clip, sinew_box *out, sinew_error *error) {
    SNW_TRY(snw_mesh_check_available(mesh, error));
    SNW_REQUIRE(clip, error);
    SNW_REQUIRE(out, error);
    if (clip->rig != mesh->rig || (skin && skin->rig != mesh->rig)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the %s is of another rig than the mesh",
                        clip->rig != mesh->rig ? "clip" : "skin");
    }
    SNW_TRY(skin ? snw_mesh_check_joint_count(mesh, skin->desc.joint_count, error) : SINEW_OK);
    if (node != SINEW_NONE && node >= mesh->rig->node_count) {
        return snw_fail_index(error, "rig", "node", node);
    }
    snw_arena arena = snw_arena_make(&mesh->arena.allocator);
    search s = {.mesh = mesh, .skin = skin, .node = node};
    const sinew_status status =
        prepare(&s, clip, &arena) && sweep(&s, &arena, out) ? SINEW_OK : snw_arena_failure(&arena, error);
    snw_arena_free(&arena);
    return status;
}
