#include "runtime/clip/root_motion.h"

#include "runtime/base/values.h"
#include "runtime/clip/track.h"

#include <math.h>
#include <string.h>

#define FULL_TURN 6.283185307179586

typedef struct affine {
    double m[3][4];
} affine;

/* The node or one of its ancestors, and the clip's tracks for it. */
typedef struct link {
    uint32_t node;
    const sinew_track *tracks[3];
} link;

struct snw_root_path {
    const sinew_rig *rig;
    uint32_t axes;
    link *links; /* From the node up to the highest ancestor that the clip drives. */
    size_t link_count;
    affine above; /* Everything higher. */
    affine start; /* The node in the scene at time 0. */
    snw_rigid loop;
};

static const affine identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

static affine multiply(const affine *a, const affine *b) {
    affine product;
    for (int r = 0; r < 3; r++) {
        for (int c = 0; c < 4; c++) {
            product.m[r][c] = a->m[r][0] * b->m[0][c] + a->m[r][1] * b->m[1][c] + a->m[r][2] * b->m[2][c];
        }
        product.m[r][3] += a->m[r][3];
    }
    return product;
}

static snw_location read_part(const sinew_rig *rig, const link *at, sinew_path path, double seconds,
                              double *value) {
    snw_location place = {0};
    snw_rig_locate(rig, path, at->node, 0, &place);
    if (at->tracks[path]) {
        snw_track_sample(at->tracks[path], place.type, seconds, 0, place.width, value);
    }
    for (size_t c = 0; !at->tracks[path] && c < place.width; c++) {
        value[c] = rig->rest[place.offset + c * place.stride];
    }
    return place;
}

static affine local_matrix(const sinew_rig *rig, const link *at, double seconds) {
    double t[3] = {0};
    double q[4] = {0};
    double s[3] = {0};
    read_part(rig, at, SINEW_PATH_TRANSLATION, seconds, t);
    read_part(rig, at, SINEW_PATH_ROTATION, seconds, q);
    read_part(rig, at, SINEW_PATH_SCALE, seconds, s);
    affine local;
    for (int c = 0; c < 3; c++) {
        const int next = (c + 1) % 3;
        const int last = (c + 2) % 3;
        local.m[c][c] = (1 - 2 * (q[next] * q[next] + q[last] * q[last])) * s[c];
        local.m[next][c] = 2 * (q[c] * q[next] + q[3] * q[last]) * s[c];
        local.m[last][c] = 2 * (q[c] * q[last] - q[3] * q[next]) * s[c];
        local.m[c][3] = t[c];
    }
    const float *rows = rig->layout[at->node].shear;
    affine shear = identity;
    for (int i = 0; rows && i < 12; i++) {
        shear.m[i / 4][i % 4] = rows[i];
    }
    return rows ? multiply(&local, &shear) : local;
}

/* The node's matrix in the scene, and its parent's. */
static affine scene_matrix(const snw_root_path *path, double seconds, affine *parent) {
    affine matrix = path->above;
    for (size_t i = path->link_count; i-- > 0;) {
        const affine local = local_matrix(path->rig, &path->links[i], seconds);
        *parent = matrix;
        matrix = multiply(parent, &local);
    }
    return matrix;
}

static double axis_length(const affine *matrix, int c) {
    return sqrt(matrix->m[0][c] * matrix->m[0][c] + matrix->m[1][c] * matrix->m[1][c] +
                matrix->m[2][c] * matrix->m[2][c]);
}

/* The twist about Y of the rotation that takes the node's axes at the start to those in `now`. */
static double yaw_of(const snw_root_path *path, const affine *now) {
    const affine *start = &path->start;
    double sine = 0;
    double cosine = 0;
    for (int c = 0; c < 3 && (path->axes & SINEW_ROOT_YAW); c++) {
        const double lengths = axis_length(now, c) * axis_length(start, c);
        if (lengths > 0) {
            sine += (now->m[0][c] * start->m[2][c] - now->m[2][c] * start->m[0][c]) / lengths;
            cosine += (now->m[0][c] * start->m[0][c] + now->m[2][c] * start->m[2][c]) / lengths;
        }
    }
    return atan2(sine, cosine);
}

static void apply(const snw_rigid *move, const double point[3], double out[3]) {
    const double sine = sin(move->yaw);
    const double cosine = cos(move->yaw);
    out[0] = move->shift[0] + cosine * point[0] + sine * point[2];
    out[1] = move->shift[1] + point[1];
    out[2] = move->shift[2] - sine * point[0] + cosine * point[2];
}

/* `b` in the frame that `a` leaves. */
static snw_rigid compose(snw_rigid a, snw_rigid b) {
    snw_rigid both = {.yaw = remainder(a.yaw + b.yaw, FULL_TURN)};
    apply(&a, b.shift, both.shift);
    return both;
}

static snw_rigid invert(snw_rigid move) {
    return compose((snw_rigid){.yaw = -move.yaw},
                   (snw_rigid){.shift = {-move.shift[0], -move.shift[1], -move.shift[2]}});
}

static snw_rigid motion_of(const snw_root_path *path, const affine *now) {
    snw_rigid to_place = {.yaw = yaw_of(path, now)};
    snw_rigid from_start = {.yaw = 0};
    for (int c = 0; c < 3; c++) {
        to_place.shift[c] = path->axes & (unsigned)SINEW_ROOT_X << c ? now->m[c][3] : path->start.m[c][3];
        from_start.shift[c] = -path->start.m[c][3];
    }
    return compose(to_place, from_start);
}

static snw_rigid motion_at(const snw_root_path *path, double seconds) {
    affine parent;
    const affine now = scene_matrix(path, seconds, &parent);
    return motion_of(path, &now);
}

bool snw_root_is_carried(const snw_root_path *path) {
    return path->link_count > 1;
}

snw_rigid snw_root_step(const snw_root_path *path, double from, double loops, double to) {
    snw_rigid step = invert(motion_at(path, from));
    snw_rigid power = loops < 0 ? invert(path->loop) : path->loop;
    for (uint64_t left = (uint64_t)fmin(fabs(loops), 0x1p63); left; left >>= 1) {
        step = left & 1 ? compose(step, power) : step;
        power = compose(power, power);
    }
    return compose(step, motion_at(path, to));
}

/* Solves matrix * out = vector on the 3x3 part by Cramer's rule, and returns the determinant. */
static double solve(const affine *matrix, const double vector[3], double out[3]) {
    const double(*m)[4] = matrix->m;
    double determinant = 0;
    for (int c = 0; c < 3; c++) {
        out[c] = 0;
        for (int r = 0; r < 3; r++) {
            const double cofactor = m[(r + 1) % 3][(c + 1) % 3] * m[(r + 2) % 3][(c + 2) % 3] -
                                    m[(r + 1) % 3][(c + 2) % 3] * m[(r + 2) % 3][(c + 1) % 3];
            out[c] += cofactor * vector[r];
            determinant += c == 0 ? cofactor * m[r][0] : 0;
        }
    }
    for (int c = 0; determinant != 0 && c < 3; c++) {
        out[c] /= determinant;
    }
    return determinant;
}

void snw_root_remove(const snw_root_path *path, double seconds, float *values) {
    affine parent = identity;
    const affine now = scene_matrix(path, seconds, &parent);
    const snw_rigid undo = invert(motion_of(path, &now));
    double t[3] = {0};
    double q[4] = {0};
    const snw_location translation = read_part(path->rig, path->links, SINEW_PATH_TRANSLATION, seconds, t);
    const snw_location rotation = read_part(path->rig, path->links, SINEW_PATH_ROTATION, seconds, q);
    double place[3];
    double up[3];
    apply(&undo, (double[]){now.m[0][3], now.m[1][3], now.m[2][3]}, place);
    const double determinant = solve(&parent, (double[]){0, 1, 0}, up);
    double turn[4] = {0, 0, 0, 1};
    if (isnormal(determinant)) { /* Under a flat parent nothing can be moved back. */
        solve(&parent,
              (double[]){place[0] - parent.m[0][3], place[1] - parent.m[1][3], place[2] - parent.m[2][3]}, t);
        /* In a mirrored parent the turn goes the other way. */
        const double sine =
            sin(undo.yaw / 2) / copysign(sqrt(up[0] * up[0] + up[1] * up[1] + up[2] * up[2]), determinant);
        memcpy(turn, (double[]){up[0] * sine, up[1] * sine, up[2] * sine, cos(undo.yaw / 2)}, sizeof turn);
    }
    float shifted[3];
    float turned[4] = {[3] = (float)(turn[3] * q[3] - turn[0] * q[0] - turn[1] * q[1] - turn[2] * q[2])};
    for (int c = 0; c < 3; c++) {
        const int next = (c + 1) % 3;
        const int last = (c + 2) % 3;
        shifted[c] = (float)snw_within_floats(t[c]);
        turned[c] = (float)(turn[3] * q[c] + q[3] * turn[c] + turn[next] * q[last] - turn[last] * q[next]);
    }
    snw_location_write(translation, values, shifted);
    snw_location_write(rotation, values, turned);
}

static size_t list_links(const sinew_clip *clip, uint32_t node, snw_root_path *path, snw_arena *arena) {
    size_t count = 0;
    for (uint32_t at = node; at != SINEW_NONE; at = clip->rig->nodes[at].parent) {
        count++;
    }
    path->links = SNW_NEW(arena, link, count);
    snw_map link_of = {0};
    for (uint32_t i = 0; path->links && i < count; i++, node = clip->rig->nodes[node].parent) {
        path->links[i].node = node;
        snw_map_add(&link_of, arena, &path->links[i].node, sizeof node, i);
    }
    sinew_clip_desc source = {0};
    snw_clip_unpack(clip, arena, &source, NULL);
    for (const sinew_track *track = source.tracks; track < source.tracks + source.track_count; track++) {
        const uint32_t at =
            track->path <= SINEW_PATH_SCALE ? snw_map_find(&link_of, &track->node, sizeof node) : SINEW_NONE;
        if (path->links && at != SINEW_NONE) {
            path->links[at].tracks[track->path] = track;
            path->link_count = at < path->link_count ? path->link_count : at + 1;
        }
    }
    return count;
}

const snw_root_path *snw_root_path_plan(const sinew_clip *clip, sinew_root_motion motion, snw_arena *arena) {
    snw_root_path path = {.rig = clip->rig, .above = identity};
    path.axes = motion.axes ? motion.axes : SINEW_ROOT_X | SINEW_ROOT_Z | SINEW_ROOT_YAW;
    const size_t count = list_links(clip, motion.node, &path, arena);
    if (!path.link_count) {
        return NULL;
    }
    for (size_t i = count; i-- > path.link_count;) {
        const affine local = local_matrix(clip->rig, &path.links[i], 0);
        path.above = multiply(&path.above, &local);
    }
    affine parent;
    path.start = scene_matrix(&path, 0, &parent);
    path.loop = motion_at(&path, clip->duration);
    return SNW_COPY(arena, snw_root_path, &path, 1);
}
