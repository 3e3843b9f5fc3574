#include "offline/measure/meshes.h"

#include "sinew/motion.h"

/* What a compressor's rounding can do: to a position and to a morph's offset, as fractions of the mesh's
 * longest side, and to a joint's weight. Positions commonly keep 11 bits or more, and weights 8. */
#define POSITION_ROUNDING 0.001
#define OFFSET_ROUNDING 0.002
#define WEIGHT_ROUNDING 0.05

enum {
    MOST_CANDIDATES = 1024 /* For one vertex, so that a heap of them in one place is not quadratic. */
};

/* How much of a vertex the other mesh has. Each includes those before it. */
typedef enum likeness {
    NOTHING,
    POSITION,
    MORPHS,
    WEIGHTS
} likeness;

enum {
    BY_VERTICES,
    BY_NAME
};

/* The two things that a mesh is known by. */
typedef struct snw_mesh_marks {
    uint64_t hashes[2];
    bool in_other[2]; /* The other model has as many meshes with that hash, or more. */
} mesh_marks;

typedef struct vertex {
    const sinew_primitive *primitive;
    uint32_t index;
    uint32_t cell, next; /* In the same cell, or SINEW_NONE. */
    snw_vec3 place;      /* In the mesh's box, from 0 to 1 on its longest side, as quantising rescales it. */
} vertex;

typedef struct cloud {
    const sinew_mesh_desc *mesh;
    const sinew_skin_desc *skin;
    const uint32_t *partners;
    double size;
    vertex *vertices;
    size_t count;
    snw_map cells; /* To the first vertex of each. */
} cloud;

static uint64_t hash_positions(const sinew_mesh_desc *mesh) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const sinew_primitive *primitive = &mesh->primitives[i];
        hash += primitive->vertex_count
                    ? snw_hash(primitive->positions, 3 * sizeof(float) * primitive->vertex_count)
                    : 0;
    }
    return hash;
}

/* Counting keeps one of two equal meshes, when it is remodelled, from being taken for the other. */
static void find_in_other(const snw_mesh_comparison *c, const uint32_t counts[2], int by) {
    snw_map groups = {0};
    uint32_t *sizes = SNW_NEW(c->arena, uint32_t, 2 * ((size_t)counts[0] + counts[1]));
    for (int pass = 0; pass < 4 && c->arena->status == SINEW_OK; pass++) {
        const int side = pass % 2;
        for (mesh_marks *mesh = c->marks[side]; mesh < c->marks[side] + counts[side]; mesh++) {
            const size_t group =
                snw_map_add(&groups, c->arena, &mesh->hashes[by], sizeof(uint64_t), (uint32_t)groups.count);
            if (group != SINEW_NONE) {
                sizes[2 * group + (size_t)side] += pass < 2;
                mesh->in_other[by] =
                    mesh->hashes[by] && sizes[2 * group + !side] >= sizes[2 * group + (size_t)side];
            }
        }
    }
}

snw_mesh_comparison snw_compare_meshes(const snw_model *const models[2], uint32_t *const partners[2],
                                       snw_arena *arena) {
    snw_mesh_comparison c = {.models = models, .partners = partners, .arena = arena};
    uint32_t counts[2];
    for (int side = 0; side < 2; side++) {
        counts[side] = sinew_asset_mesh_count(models[side]->asset);
        c.marks[side] = SNW_NEW(arena, mesh_marks, counts[side]);
        for (uint32_t i = 0; c.marks[side] && i < counts[side]; i++) {
            const sinew_mesh_desc *mesh = sinew_mesh_describe(sinew_asset_mesh(models[side]->asset, i));
            c.marks[side][i].hashes[BY_VERTICES] = hash_positions(mesh);
            c.marks[side][i].hashes[BY_NAME] = *mesh->name ? snw_hash(mesh->name, strlen(mesh->name)) : 0;
        }
    }
    if (c.marks[0] && c.marks[1]) {
        find_in_other(&c, counts, BY_VERTICES);
        find_in_other(&c, counts, BY_NAME);
    }
    return c;
}

/* A cell is twice the rounding wide, so the corners of a box that wide reach all of a vertex's neighbours. */
static uint32_t cell_of(snw_vec3 place) {
    const snw_vec3 at = snw_vec3_scale(place, 0.5 / POSITION_ROUNDING);
    return (uint32_t)(at.x + 1) << 20 | (uint32_t)(at.y + 1) << 10 | (uint32_t)(at.z + 1);
}

static bool fill_cloud(cloud *c, snw_arena *arena) {
    const snw_vertex_box box = snw_box_around_mesh(c->mesh);
    const snw_vec3 sides = snw_vec3_sub(box.high, box.low);
    c->size = snw_max(sides.x, snw_max(sides.y, sides.z));
    c->size = c->size > 0 ? c->size : 1;
    for (uint32_t p = 0; p < c->mesh->primitive_count; p++) {
        c->count += c->mesh->primitives[p].vertex_count;
    }
    vertex *v = c->vertices = SNW_NEW(arena, vertex, c->count);
    for (uint32_t p = 0; v && p < c->mesh->primitive_count; p++) {
        const sinew_primitive *primitive = &c->mesh->primitives[p];
        for (uint32_t i = 0; i < primitive->vertex_count; i++, v++) {
            const snw_vec3 point = SNW_VEC3(primitive->positions + 3 * (size_t)i);
            const snw_vec3 place = snw_vec3_scale(snw_vec3_sub(point, box.low), 1 / c->size);
            const uint32_t own = (uint32_t)(v - c->vertices);
            *v = (vertex){primitive, i, cell_of(place), SINEW_NONE, place};
            const uint32_t first = snw_map_add(&c->cells, arena, &v->cell, sizeof v->cell, own);
            if (first < own) {
                v->next = c->vertices[first].next;
                c->vertices[first].next = own;
            }
        }
    }
    return c->vertices && arena->status == SINEW_OK;
}

static bool is_near(snw_vec3 a, snw_vec3 b, double margin) {
    return fabs(a.x - b.x) <= margin && fabs(a.y - b.y) <= margin && fabs(a.z - b.z) <= margin;
}

static double weight_on(const cloud *c, const vertex *v, uint32_t node) {
    const sinew_primitive *p = v->primitive;
    double sum = 0;
    for (size_t i = (size_t)v->index * p->influence_count; i < (v->index + (size_t)1) * p->influence_count;
         i++) {
        sum +=
            p->joints[i] < c->skin->joint_count && c->skin->joints[p->joints[i]] == node ? p->weights[i] : 0;
    }
    return sum;
}

static likeness compare_vertices(const cloud *own, const vertex *a, const cloud *other, const vertex *b,
                                 likeness wanted) {
    if (!is_near(a->place, b->place, POSITION_ROUNDING)) {
        return NOTHING;
    }
    for (uint32_t t = 0; wanted >= MORPHS && t < own->mesh->target_count; t++) {
        const snw_vec3 ours = snw_morph_offset(a->primitive, t, a->index);
        const snw_vec3 theirs = snw_morph_offset(b->primitive, t, b->index);
        /* Quantising rescales the offsets with the mesh, and remodelling need not. */
        if (!is_near(ours, snw_vec3_scale(theirs, own->size / other->size), OFFSET_ROUNDING * own->size) &&
            !is_near(ours, theirs, 0)) {
            return POSITION;
        }
    }
    const size_t width = wanted == WEIGHTS ? a->primitive->influence_count : 0;
    for (size_t i = a->index * width; i < (a->index + (size_t)1) * width; i++) {
        const uint32_t joint = a->primitive->joints[i];
        const uint32_t node = joint < own->skin->joint_count ? own->skin->joints[joint] : SINEW_NONE;
        if (node != SINEW_NONE && own->partners[node] != SINEW_NONE &&
            fabs(weight_on(own, a, node) - weight_on(other, b, own->partners[node])) > WEIGHT_ROUNDING) {
            return MORPHS;
        }
    }
    return wanted;
}

/* The most that any vertex of `other` has of this one, up to `wanted`. */
static likeness find_vertex(const cloud *own, size_t index, const cloud *other, likeness wanted) {
    const vertex *a = &own->vertices[index];
    likeness best =
        index < other->count ? compare_vertices(own, a, other, &other->vertices[index], wanted) : NOTHING;
    const snw_vec3 margin = {POSITION_ROUNDING, POSITION_ROUNDING, POSITION_ROUNDING};
    for (int corner = 0, tried = 0; best < wanted && corner < 8; corner++) {
        const uint32_t cell =
            cell_of(snw_box_corner(snw_vec3_sub(a->place, margin), snw_vec3_add(a->place, margin), corner));
        for (uint32_t i = snw_map_find(&other->cells, &cell, sizeof cell); best < wanted && i != SINEW_NONE;
             i = other->vertices[i].next) {
            const likeness found = ++tried > MOST_CANDIDATES
                                       ? wanted
                                       : compare_vertices(own, a, other, &other->vertices[i], wanted);
            best = found > best ? found : best;
        }
    }
    return best;
}

/* The least that a vertex of either mesh finds in the other, up to `wanted`. */
static likeness compare_clouds(cloud clouds[2], likeness wanted, snw_arena *arena) {
    snw_arena temporary = snw_arena_make_temporary(&arena->allocator);
    temporary.limit = arena->limit;
    const bool filled = fill_cloud(&clouds[0], &temporary) && fill_cloud(&clouds[1], &temporary);
    for (int side = 0; filled && side < 2; side++) {
        for (size_t i = 0; wanted != NOTHING && i < clouds[side].count; i++) {
            wanted = find_vertex(&clouds[side], i, &clouds[!side], wanted);
        }
    }
    arena->status = filled ? arena->status : temporary.status;
    snw_arena_free(&temporary);
    return wanted;
}

/* A name that only one side has is an exporter's choice. */
static bool have_same_target_names(const sinew_mesh_desc *a, const sinew_mesh_desc *b) {
    for (uint32_t t = 0; a->target_names && b->target_names && t < a->target_count; t++) {
        if (*a->target_names[t] && *b->target_names[t] &&
            strcmp(a->target_names[t], b->target_names[t]) != 0) {
            return false;
        }
    }
    return true;
}

static uint32_t count_corners(const sinew_primitive *primitive) {
    return primitive->indices ? primitive->index_count : primitive->vertex_count;
}

/* Compressors join primitives of one material, and drop a few triangles that have no area. */
static bool lost_a_primitive(const sinew_mesh_desc *from, const sinew_mesh_desc *to, bool keeps_vertices) {
    int64_t lost = 0;
    int64_t smallest = INT64_MAX;
    for (uint32_t i = 0; i < from->primitive_count; i++) {
        const int64_t corners = count_corners(&from->primitives[i]);
        lost += corners;
        smallest = corners && corners < smallest ? corners : smallest;
    }
    for (uint32_t i = 0; i < to->primitive_count; i++) {
        lost -= count_corners(&to->primitives[i]);
    }
    return from->primitive_count > to->primitive_count && (keeps_vertices ? lost >= smallest : lost != 0);
}

static bool is_another(const mesh_marks *const marks[2], int by) {
    return marks[0]->hashes[by] != marks[1]->hashes[by] && (marks[0]->in_other[by] || marks[1]->in_other[by]);
}

static uint32_t find_change(const snw_mesh_comparison *c, const uint32_t nodes[2]) {
    cloud clouds[2];
    const mesh_marks *marks[2];
    const bool same_count =
        snw_value_count(c->models[0], nodes[0]) == snw_value_count(c->models[1], nodes[1]);
    for (int side = 0; side < 2; side++) {
        const snw_model *model = c->models[side];
        clouds[side] = (cloud){.mesh = snw_node_mesh(model, nodes[side]),
                               .skin = snw_node_skin(model, nodes[side]),
                               .partners = c->partners[side]};
        if (!clouds[side].mesh || clouds[side].mesh->fault) { /* The rig still counts its targets. */
            return same_count ? SNW_NO_MESH_CHANGE : SINEW_NODE_MORPHS_CHANGED;
        }
        marks[side] = &c->marks[side][sinew_asset_attachment(model->asset, nodes[side])->mesh];
    }
    if (is_another(marks, BY_VERTICES)) {
        return SINEW_NODE_MESH_REPLACED;
    }
    const sinew_mesh_desc *a = clouds[0].mesh;
    const sinew_mesh_desc *b = clouds[1].mesh;
    const bool same_targets = a->target_count == b->target_count && have_same_target_names(a, b);
    /* On the same vertices, the distance counts the weights. */
    const bool weighs = clouds[0].skin && clouds[1].skin && !snw_have_same_vertices(a, b);
    const likeness wanted = !same_targets ? POSITION : weighs ? WEIGHTS : MORPHS;
    const bool matters =
        weighs || a->target_count || a->primitive_count != b->primitive_count || is_another(marks, BY_NAME);
    const likeness found = matters ? compare_clouds(clouds, wanted, c->arena) : wanted;
    if (is_another(marks, BY_NAME) && found == NOTHING) {
        return SINEW_NODE_MESH_REPLACED;
    }
    if (lost_a_primitive(a, b, found != NOTHING) || lost_a_primitive(b, a, found != NOTHING)) {
        return a->primitive_count > b->primitive_count ? SINEW_NODE_PRIMITIVE_REMOVED
                                                       : SINEW_NODE_PRIMITIVE_ADDED;
    }
    if (!same_targets || found == POSITION) {
        return SINEW_NODE_MORPHS_CHANGED;
    }
    return weighs && found == MORPHS ? SINEW_NODE_SKIN_WEIGHTS_CHANGED : SNW_NO_MESH_CHANGE;
}

uint32_t snw_mesh_change(snw_mesh_comparison *c, const uint32_t nodes[2]) {
    const sinew_attachment *a = sinew_asset_attachment(c->models[0]->asset, nodes[0]);
    const sinew_attachment *b = sinew_asset_attachment(c->models[1]->asset, nodes[1]);
    const uint32_t *key = SNW_COPY(c->arena, uint32_t, ((uint32_t[]){a->mesh, b->mesh, a->skin, b->skin}), 4);
    if (!key) {
        return SNW_NO_MESH_CHANGE;
    }
    uint32_t change = snw_map_find(&c->changes, key, 4 * sizeof *key);
    if (change != SINEW_NONE) {
        return change == SINEW_NODE_MESH_REPLACED ? change : SNW_NO_MESH_CHANGE;
    }
    change = find_change(c, nodes);
    snw_map_add(&c->changes, c->arena, key, 4 * sizeof *key, change);
    return change;
}
