/* The geometry that IK needs. It is in doubles because the bend of a nearly straight limb goes as the square
 * root of a difference of lengths, which floats would turn into jitter. */
#ifndef SNW_POSE_IK_SPACE_H
#define SNW_POSE_IK_SPACE_H

#include <math.h>

typedef struct vector {
    double x, y, z;
} vector;

typedef struct turn { /* A unit quaternion. */
    vector axis;
    double w;
} turn;

typedef struct frame { /* An affine map, by columns. */
    vector x, y, z, origin;
} frame;

#define NO_TURN ((turn){{0, 0, 0}, 1})

static inline vector vector_of(const float v[3]) {
    return (vector){v[0], v[1], v[2]};
}

static inline vector plus(vector a, vector b) {
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vector times(vector a, double factor) {
    return (vector){a.x * factor, a.y * factor, a.z * factor};
}

static inline vector minus(vector a, vector b) {
    return plus(a, times(b, -1));
}

static inline double dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length(vector a) {
    return sqrt(dot(a, a));
}

static inline int is_zero(vector a) {
    return dot(a, a) == 0;
}

/* Zero for a vector with no direction, or one that is not finite. */
static inline vector unit(vector a) {
    const double size = length(a);
    return size > 0 && isfinite(size) ? times(a, 1 / size) : (vector){0, 0, 0};
}

/* The direction of `a` away from the unit `line`; zero if it lies on it, as nearly as floats can say. */
static inline vector away_from(vector line, vector a) {
    const vector rest = minus(unit(a), times(line, dot(unit(a), line)));
    return length(rest) > 1e-6 ? unit(rest) : (vector){0, 0, 0};
}

static inline vector any_away_from(vector line) {
    return away_from(line, fabs(line.z) < 0.9 ? (vector){0, 0, 1} : (vector){0, 1, 0});
}

static inline vector turned(turn q, vector a) {
    const vector twice = times(cross(q.axis, a), 2);
    return plus(plus(a, times(twice, q.w)), cross(q.axis, twice));
}

static inline turn after(turn second, turn first) {
    return (turn){
        plus(plus(times(first.axis, second.w), times(second.axis, first.w)), cross(second.axis, first.axis)),
        second.w * first.w - dot(second.axis, first.axis)};
}

static inline turn turn_about(vector unit_axis, double angle) {
    return (turn){times(unit_axis, sin(angle / 2)), cos(angle / 2)};
}

static inline vector frame_direction(const frame *f, vector a) {
    return plus(plus(times(f->x, a.x), times(f->y, a.y)), times(f->z, a.z));
}

static inline vector frame_point(const frame *f, vector a) {
    return plus(frame_direction(f, a), f->origin);
}

static inline frame frame_within(const frame *outer, const frame *inner) {
    return (frame){frame_direction(outer, inner->x), frame_direction(outer, inner->y),
                   frame_direction(outer, inner->z), frame_point(outer, inner->origin)};
}

/* What the frame maps to the direction `a`. Zero if the frame is flat. */
static inline vector frame_undo(const frame *f, vector a) {
    const vector yz = cross(f->y, f->z);
    const double volume = dot(f->x, yz);
    const vector scaled = {dot(a, yz), dot(a, cross(f->z, f->x)), dot(a, cross(f->x, f->y))};
    const vector undone = times(scaled, volume == 0 ? 0 : 1 / volume);
    return isfinite(length(undone)) ? undone : (vector){0, 0, 0};
}

#endif
