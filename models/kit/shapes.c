/* Every shape is a stack of rings, each joined to the one before. A lathe's ring is a circle; a box's is the
 * same circle with its quarters moved apart. */
#include "kit/shapes.h"

#include "runtime/base/arena.h"

enum {
    QUARTER_STEPS = 6,
    SWEEP_RING = 4 * (QUARTER_STEPS + 1),
    LIMB_RING = 10,
    BALL_RINGS = 7,
    TUBE_RING = 12,
    TUBE_STEPS = 16 /* Rings from one point to the next. */
};

static void begin(kit_model *model, uint32_t node, uint32_t material, const char *morph) {
    kit_require(model->surface_count < KIT_MAX_SURFACES, "room for more surfaces");
    model->surfaces[model->surface_count++] = (kit_surface){.node = node,
                                                            .material = material,
                                                            .morph = morph,
                                                            .first_vertex = model->vertex_count,
                                                            .first_index = model->index_count};
}

static kit_surface *last_surface(kit_model *model) {
    kit_require(model->surface_count > 0, "a surface before its shapes");
    return &model->surfaces[model->surface_count - 1];
}

void kit_begin_surface(kit_model *model, uint32_t node, uint32_t material) {
    begin(model, node, material, NULL);
}

void kit_begin_morph(kit_model *model, const char *name) {
    const kit_surface *base = last_surface(model);
    begin(model, base->node, base->material, name);
}

static void add_vertex(kit_model *model, kit_vertex vertex) {
    kit_require(model->vertex_count < KIT_MAX_VERTICES, "room for more vertices");
    model->vertices[model->vertex_count++] = vertex;
    last_surface(model)->vertex_count++;
}

/* Leaves out a triangle with no area, as where a ring shrinks to a point. */
static void add_triangle(kit_model *model, const uint32_t corners[3]) {
    for (int i = 0; i < 3; i++) {
        const vec3s from = model->vertices[corners[i]].position;
        if (glms_vec3_distance(from, model->vertices[corners[(i + 1) % 3]].position) < 1e-6f) {
            return;
        }
    }
    kit_require(model->index_count + 3 <= KIT_MAX_INDICES, "room for more triangles");
    kit_surface *surface = last_surface(model);
    for (int i = 0; i < 3; i++) {
        model->indices[model->index_count++] = (uint16_t)(corners[i] - surface->first_vertex);
    }
    surface->index_count += 3;
}

/* Joins the last two rings, which run anticlockwise about the way from the first to the second. */
static void join_rings(kit_model *model, uint32_t size) {
    const uint32_t upper = model->vertex_count - size, lower = upper - size;
    for (uint32_t i = 0; i < size; i++) {
        const uint32_t next = (i + 1) % size;
        add_triangle(model, (uint32_t[]){lower + i, lower + next, upper + next});
        add_triangle(model, (uint32_t[]){lower + i, upper + next, upper + i});
    }
}

/* From two coordinates across an axis and one along it. */
static vec3s about(kit_axis axis, float u, float v, float along) {
    vec3s result;
    result.raw[axis] = along;
    result.raw[(axis + 1) % 3] = u;
    result.raw[(axis + 2) % 3] = v;
    return result;
}

typedef struct sweep {
    vec3s origin;
    kit_axis axis;
    vec2s spread; /* How far each quarter of the circle is moved out. */
} sweep;

static void add_ring(kit_model *model, const sweep *shape, kit_outline_point point, vec2s normal) {
    const vec2s spread = point.radius > 0 ? shape->spread : glms_vec2_zero();
    for (int quarter = 0; quarter < 4; quarter++) {
        const float u = quarter == 0 || quarter == 3 ? spread.x : -spread.x;
        const float v = quarter < 2 ? spread.y : -spread.y;
        for (int step = 0; step <= QUARTER_STEPS; step++) {
            const float angle = GLM_PI_2f * ((float)quarter + (float)step / QUARTER_STEPS);
            const float c = cosf(angle), s = sinf(angle);
            const vec3s offset = about(shape->axis, u + point.radius * c, v + point.radius * s, point.height);
            add_vertex(model,
                       (kit_vertex){.position = glms_vec3_add(shape->origin, offset),
                                    .normal = about(shape->axis, normal.x * c, normal.x * s, normal.y)});
        }
    }
}

static vec2s edge_normal(const kit_outline_point *edge) {
    return glms_vec2_normalize((vec2s){{edge[1].height - edge[0].height, edge[0].radius - edge[1].radius}});
}

/* Neighbouring edges share a normal where they bend by less than 40 degrees. */
static vec2s corner_normal(vec2s own, vec2s neighbour) {
    return glms_vec2_dot(own, neighbour) > 0.766f ? glms_vec2_normalize(glms_vec2_add(own, neighbour)) : own;
}

static void add_sweep(kit_model *model, const sweep *shape, const kit_outline_point *outline,
                      uint32_t count) {
    for (uint32_t i = 0; i + 1 < count; i++) {
        const vec2s own = edge_normal(outline + i);
        const vec2s before = i > 0 ? edge_normal(outline + i - 1) : own;
        const vec2s after = i + 2 < count ? edge_normal(outline + i + 1) : own;
        add_ring(model, shape, outline[i], corner_normal(own, before));
        add_ring(model, shape, outline[i + 1], corner_normal(own, after));
        join_rings(model, SWEEP_RING);
    }
}

void kit_add_lathe(kit_model *model, vec3s origin, kit_axis axis, const kit_outline_point *outline,
                   uint32_t count) {
    add_sweep(model, &(sweep){.origin = origin, .axis = axis}, outline, count);
}

void kit_add_box(kit_model *model, vec3s centre, vec3s size, kit_axis axis, float radius) {
    const float half = size.raw[axis] / 2;
    const float bevel = fminf(0.004f, fminf(radius, half) / 3);
    const kit_outline_point outline[] = {{0, -half},
                                         {radius - bevel, -half},
                                         {radius, bevel - half},
                                         {radius, half - bevel},
                                         {radius - bevel, half},
                                         {0, half}};
    const vec2s spread = {{size.raw[(axis + 1) % 3] / 2 - radius, size.raw[(axis + 2) % 3] / 2 - radius}};
    add_sweep(model, &(sweep){centre, axis, spread}, outline, SNW_COUNT_OF(outline));
}

void kit_add_cylinder(kit_model *model, vec3s centre, kit_axis axis, float radius, float length) {
    kit_add_box(model, centre, about(axis, 2 * radius, 2 * radius, length), axis, radius);
}

/* A Catmull-Rom curve, at `share` of the way from point `span` to the next. */
static vec3s along_tube(const kit_tube_point *points, uint32_t count, uint32_t span, float share) {
    const vec3s before = points[span > 0 ? span - 1 : 0].position;
    const vec3s from = points[span].position, to = points[span + 1].position;
    const vec3s after = points[span + 2 < count ? span + 2 : span + 1].position;
    vec3s result;
    for (int i = 0; i < 3; i++) {
        result.raw[i] = glm_hermite(share, from.raw[i], (to.raw[i] - before.raw[i]) / 2,
                                    (after.raw[i] - from.raw[i]) / 2, to.raw[i]);
    }
    return result;
}

/* glTF wants no joint named twice, and joint 0 wherever the weight is 0. */
static kit_vertex weighted(uint8_t from, uint8_t to, float share) {
    if (from == to || share <= 0 || share >= 1) {
        return (kit_vertex){.joints = {share < 1 ? from : to}, .weights = {1}};
    }
    return (kit_vertex){.joints = {from, to}, .weights = {1 - share, share}};
}

void kit_add_tube(kit_model *model, const kit_tube_point *points, uint32_t count, float radius, float rib) {
    kit_require(count >= 2, "two points for a tube");
    vec3s side =
        KIT_XYZ(0.36, 0.48, 0.8); /* Along no axis. Each ring inherits it, so the tube never twists. */
    for (uint32_t ring = 0; ring <= (count - 1) * TUBE_STEPS; ring++) {
        const uint32_t span = ring > 0 ? (ring - 1) / TUBE_STEPS : 0;
        const float share = (float)(ring - span * TUBE_STEPS) / TUBE_STEPS;
        const vec3s centre = along_tube(points, count, span, share);
        const vec3s ahead = glms_vec3_sub(along_tube(points, count, span, share + 0.01f),
                                          along_tube(points, count, span, share - 0.01f));
        const vec3s up = glms_vec3_normalize(glms_vec3_cross(ahead, side));
        side = glms_vec3_normalize(glms_vec3_cross(up, ahead));
        kit_vertex vertex = weighted(points[span].joint, points[span + 1].joint, glm_smooth(share));
        for (int i = 0; i < TUBE_RING; i++) {
            const float angle = 2 * GLM_PIf * (float)i / TUBE_RING;
            vertex.normal =
                glms_vec3_add(glms_vec3_scale(side, cosf(angle)), glms_vec3_scale(up, sinf(angle)));
            vertex.position =
                glms_vec3_add(centre, glms_vec3_scale(vertex.normal, radius + (ring % 2 ? rib : 0)));
            add_vertex(model, vertex);
        }
        if (ring > 0) {
            join_rings(model, TUBE_RING);
        }
    }
}

static vec3s on_ring(const kit_ring *ring, float angle) {
    return glms_vec3_add(ring->centre,
                         KIT_XYZ(ring->radius_x * sinf(angle), 0, ring->radius_z * cosf(angle)));
}

void kit_add_limb(kit_model *model, const kit_ring *rings, uint32_t count) {
    for (uint32_t at = 0; at < count; at++) {
        const kit_ring *ring = &rings[at];
        const kit_ring *below = at > 0 ? ring - 1 : ring, *above = at + 1 < count ? ring + 1 : ring;
        kit_vertex vertex = weighted(ring->from, ring->to, ring->share);
        for (int i = 0; i < LIMB_RING; i++) {
            const float angle = 2 * GLM_PIf * (float)i / LIMB_RING;
            const vec3s around = KIT_XYZ(ring->radius_x * cosf(angle), 0, -ring->radius_z * sinf(angle));
            const vec3s along = glms_vec3_sub(on_ring(above, angle), on_ring(below, angle));
            vertex.position = on_ring(ring, angle);
            vertex.normal = ring->radius_x > 0 ? glms_vec3_normalize(glms_vec3_cross(around, along))
                                               : KIT_XYZ(0, at > 0 ? 1 : -1, 0);
            add_vertex(model, vertex);
        }
        if (at > 0) {
            join_rings(model, LIMB_RING);
        }
    }
}

void kit_add_ball(kit_model *model, vec3s centre, vec3s radii, uint8_t joint) {
    kit_ring rings[BALL_RINGS];
    for (int i = 0; i < BALL_RINGS; i++) {
        const float angle = GLM_PIf * (float)i / (BALL_RINGS - 1);
        const float girth = i > 0 && i < BALL_RINGS - 1 ? sinf(angle) : 0;
        rings[i] = (kit_ring){.centre = KIT_XYZ(centre.x, centre.y - radii.y * cosf(angle), centre.z),
                              .radius_x = radii.x * girth,
                              .radius_z = radii.z * girth,
                              .from = joint};
    }
    kit_add_limb(model, rings, BALL_RINGS);
}
