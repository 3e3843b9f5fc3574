/* Slerp between rotations that are stored as stereographic projections, with a lane for each pair. */
#ifndef SNW_CLIP_COMPRESSED_PROJECTED_LANES_H
#define SNW_CLIP_COMPRESSED_PROJECTED_LANES_H

#include "runtime/math/slerp_lanes.h"

/* The quaternion of p is (s p, s - 1), where s = 2 / (1 + p.p) is its scale. */
typedef struct projected {
    lanes x, y, z;
} projected;

SNW_INLINE lanes scale_of(projected p) {
    return lanes_div(lanes_splat(2),
                     lanes_fma(p.x, p.x, lanes_fma(p.y, p.y, lanes_fma(p.z, p.z, lanes_splat(1)))));
}

SNW_INLINE lanes4 unproject(projected p, lanes scale) {
    return (lanes4){lanes_mul(p.x, scale), lanes_mul(p.y, scale), lanes_mul(p.z, scale),
                    lanes_sub(scale, lanes_splat(1))};
}

/* What slerp needs of two projected keys. */
typedef struct arc {
    lanes scales[2];
    lanes distance; /* 1 less the dot product of the quaternions. */
} arc;

SNW_INLINE arc measure_arc(projected from, projected to) {
    const projected apart = {lanes_sub(from.x, to.x), lanes_sub(from.y, to.y), lanes_sub(from.z, to.z)};
    const lanes square =
        lanes_fma(apart.x, apart.x, lanes_fma(apart.y, apart.y, lanes_mul(apart.z, apart.z)));
    const lanes scales[2] = {scale_of(from), scale_of(to)};
    return (arc){{scales[0], scales[1]},
                 lanes_mul(lanes_mul(lanes_mul(square, lanes_splat(0.5F)), scales[0]), scales[1])};
}

/* slerp_short, with the scales folded into the weights. */
SNW_INLINE lanes4 slerp_projected(projected from, projected to, const arc *between, lanes4 from_terms,
                                  lanes4 to_terms) {
    const lanes weights[2] = {lanes_cubic(from_terms, between->distance),
                              lanes_cubic(to_terms, between->distance)};
    const lanes a = lanes_mul(weights[0], between->scales[0]);
    const lanes b = lanes_mul(weights[1], between->scales[1]);
    return (lanes4){lanes_fma(to.x, b, lanes_mul(from.x, a)), lanes_fma(to.y, b, lanes_mul(from.y, a)),
                    lanes_fma(to.z, b, lanes_mul(from.z, a)),
                    lanes_add(lanes_sub(a, weights[0]), lanes_sub(b, weights[1]))};
}

/* For any two keys. */
SNW_INLINE lanes4 slerp_projected_wide(projected from, projected to, lanes u) {
    return slerp_wide(unproject(from, scale_of(from)), unproject(to, scale_of(to)), u);
}

#endif
