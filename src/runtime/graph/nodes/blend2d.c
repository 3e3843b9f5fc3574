/* A blend2d stands its children at points of a plane. The corners of the Delaunay triangle around the
 * parameters share by barycentric weights. Outside all triangles, the nearest point of the hull stands for
 * the parameters. */
#include "runtime/base/values.h"
#include "runtime/graph/node_kind.h"
#include "runtime/math/scalar.h"

#include <math.h>

enum {
    MOST_POINTS = 64 /* Triangulating tries every three. */
};

typedef struct point {
    double x, y;
} point;

typedef struct plane {
    uint32_t parameters[2];
    uint32_t triangle_count, segment_count;
    point points[MOST_POINTS];
    uint8_t triangles[2 * MOST_POINTS][3]; /* Anticlockwise. */
    uint8_t segments[2 * MOST_POINTS][2];  /* Of the hull. */
} plane;

/* Twice the area; positive if anticlockwise. */
static double area(point a, point b, point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static double square_distance(point a, point b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* A triangle is Delaunay if, with the points lifted onto a paraboloid, none lies below its plane. Each is
 * lifted by a trace more, so that points on one circle, such as a square's corners, still give one
 * triangulation. */
static bool is_delaunay(const plane *all, size_t count, const size_t corners[3], double size) {
    const point *p = all->points;
    const point a = p[corners[0]], b = p[corners[1]], c = p[corners[2]];
    double heights[4];
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < 4; k++) {
            const size_t which = k < 3 ? corners[k] : i;
            heights[k] = square_distance(p[which], a) + size * 1e-10 * sqrt((double)which + 1.5);
        }
        const bool is_corner = i == corners[0] || i == corners[1] || i == corners[2];
        if (!is_corner && heights[3] * area(a, b, c) < heights[0] * area(p[i], b, c) +
                                                           heights[1] * area(a, p[i], c) +
                                                           heights[2] * area(a, b, p[i])) {
            return false;
        }
    }
    return true;
}

static void triangulate(plane *all, size_t count) {
    const point *p = all->points;
    double size = 0;
    for (size_t i = 1; i < count; i++) {
        size = fmax(size, square_distance(p[0], p[i]));
    }
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + 1; b < count; b++) {
            for (size_t c = a + 1; c < count && all->triangle_count < SNW_COUNT_OF(all->triangles); c++) {
                /* Points that are on one line but for a float's rounding make no triangle. */
                const bool has_area = area(p[a], p[b], p[c]) >
                                      1e-6 * fmax(square_distance(p[a], p[b]), square_distance(p[a], p[c]));
                if (has_area && is_delaunay(all, count, (const size_t[]){a, b, c}, size)) {
                    uint8_t *corners = all->triangles[all->triangle_count++];
                    corners[0] = (uint8_t)a;
                    corners[1] = (uint8_t)b;
                    corners[2] = (uint8_t)c;
                }
            }
        }
    }
}

/* The hull is the sides that only one triangle has. With no triangles, it joins each point to its neighbours.
 */
static void find_hull(plane *all, size_t count) {
    const point *p = all->points;
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + 1; b < count && all->segment_count < SNW_COUNT_OF(all->segments); b++) {
            size_t uses = 0;
            for (size_t t = 0; t < all->triangle_count; t++) {
                uses += memchr(all->triangles[t], (int)a, 3) && memchr(all->triangles[t], (int)b, 3);
            }
            bool are_neighbours = !all->triangle_count;
            for (size_t i = 0; i < count && are_neighbours; i++) {
                are_neighbours = fmax(square_distance(p[i], p[a]), square_distance(p[i], p[b])) >=
                                 square_distance(p[a], p[b]);
            }
            if (uses == 1 || are_neighbours) {
                all->segments[all->segment_count][0] = (uint8_t)a;
                all->segments[all->segment_count++][1] = (uint8_t)b;
            }
        }
    }
}

static sinew_status compile(sinew_graph *graph, snw_node *node, sinew_graph_node *desc, sinew_error *error) {
    const size_t count = desc->child_count;
    if (!desc->parameter || !*desc->parameter || !desc->parameter_y || !*desc->parameter_y) {
        return SNW_NODE_FAULT(error, desc, "parameters", "a blend2d needs two parameters");
    }
    if (count > MOST_POINTS) {
        return SNW_NODE_FAULT(error, desc, "children", "a blend2d has at most %d children", MOST_POINTS);
    }
    if (!desc->positions || snw_first_non_finite(desc->positions, 2 * count) < 2 * count) {
        return SNW_NODE_FAULT(error, desc, "positions", "it needs two finite numbers for each child");
    }
    plane *all = SNW_NEW(&graph->arena, plane, 1);
    desc->positions = SNW_COPY(&graph->arena, float, desc->positions, 2 * count);
    if (!all || !desc->positions) {
        return snw_arena_failure(&graph->arena, error);
    }
    for (size_t i = 0; i < count; i++) {
        all->points[i] = (point){desc->positions[2 * i], desc->positions[2 * i + 1]};
        for (size_t k = 0; k < i; k++) {
            if (square_distance(all->points[k], all->points[i]) == 0) {
                return SNW_NODE_FAULT(error, desc, "positions", "\"%s\" and \"%s\" are both at (%g, %g)",
                                      desc->children[k], desc->children[i], all->points[i].x,
                                      all->points[i].y);
            }
        }
    }
    triangulate(all, count);
    find_hull(all, count);
    node->data = all;
    SNW_TRY(snw_find_number(graph, desc, "parameters", &desc->parameter, true, &all->parameters[0], error));
    return snw_find_number(graph, desc, "parameters", &desc->parameter_y, true, &all->parameters[1], error);
}

/* Up to three children, and their shares. */
typedef struct mixture {
    uint8_t children[3];
    double shares[3];
} mixture;

static mixture locate(const plane *all, point at) {
    const point *p = all->points;
    for (size_t t = 0; t < all->triangle_count; t++) {
        const uint8_t *k = all->triangles[t];
        const double a = area(at, p[k[1]], p[k[2]]), b = area(p[k[0]], at, p[k[2]]),
                     c = area(p[k[0]], p[k[1]], at);
        const double whole = area(p[k[0]], p[k[1]], p[k[2]]);
        const double least = -1e-12 * whole;
        if (a >= least && b >= least && c >= least) {
            return (mixture){{k[0], k[1], k[2]}, {a / whole, b / whole, c / whole}};
        }
    }
    mixture nearest = {.shares = {1}};
    point best = p[0];
    for (size_t s = 0; s < all->segment_count; s++) {
        const uint8_t *k = all->segments[s];
        const point a = p[k[0]], b = p[k[1]];
        const double along = snw_min(
            snw_max(((at.x - a.x) * (b.x - a.x) + (at.y - a.y) * (b.y - a.y)) / square_distance(a, b), 0), 1);
        const point foot = {a.x + along * (b.x - a.x), a.y + along * (b.y - a.y)};
        /* The difference of the two square distances, in a form that holds far from the hull. */
        if ((foot.x - best.x) * (foot.x + best.x - 2 * at.x) +
                (foot.y - best.y) * (foot.y + best.y - 2 * at.y) <
            0) {
            best = foot;
            nearest = (mixture){{k[0], k[1]}, {1 - along, along}};
        }
    }
    return nearest;
}

static void weigh_children(const snw_instance *instance, const snw_node *node, snw_edge_range edges,
                           float *weights) {
    (void)edges;
    weights += node->first_edge;
    const plane *all = node->data;
    const float *parameters = snw_parameters(instance);
    const mixture found =
        locate(all, (point){parameters[all->parameters[0]], parameters[all->parameters[1]]});
    float kept[3];
    for (size_t k = 0; k < 3; k++) {
        kept[k] = found.shares[k] > 1e-9 ? weights[found.children[k]] * (float)found.shares[k] : 0;
    }
    memset(weights, 0, node->child_count * sizeof *weights);
    for (size_t k = 0; k < 3; k++) {
        weights[found.children[k]] += kept[k];
    }
}

const snw_node_kind snw_blend2d_kind = {.name = "blend2d",
                                        .combiner = &snw_blend_combiner,
                                        .may_sync = true,
                                        .has_positions = true,
                                        .compile = compile,
                                        .weigh_children = weigh_children};
