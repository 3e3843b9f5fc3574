/* Lists what is measured. Each model's boxes go through both models' transforms, so a mesh that was only
 * remodelled is no change of motion. Where both have the same vertices but bind them differently, those are
 * measured one by one, and where they morph them differently, the boxes take in the difference. */
#include "offline/measure/comparison.h"

#include "runtime/base/map.h"

#include <float.h>

typedef struct probe_maker {
    snw_comparison *comparison;
    snw_arena *arena;
    const snw_model *models[2];
    snw_map joints[2];         /* From a skin and a node to the node's first place in that skin. */
    snw_map listed;            /* Boxes that have a probe. */
    bool *same_vertices;       /* For each node of the first model. */
    const double **morph_gaps; /* Likewise; as in a probe. */
    snw_map compared;          /* From two meshes to the first node that shows them. */
    snw_vertex_box *whole[2];  /* For each node, around all of its mesh. */
} probe_maker;

static uint32_t partner_of(const probe_maker *m, int side, uint32_t target) {
    return m->comparison->sides[side].targets[target].partner;
}

static void link_probe(const probe_maker *m, int side, uint32_t target) {
    snw_probe_link *link = SNW_NEW(m->arena, snw_probe_link, 1);
    if (link) {
        snw_target_state *state = &m->comparison->sides[side].targets[target];
        *link = (snw_probe_link){state->probes, (uint32_t)m->comparison->probe_count};
        state->probes = link;
    }
}

static void measure_influence(snw_influence *influence, const snw_probe *probe) {
    const snw_affine identity = SNW_AFFINE_IDENTITY;
    snw_affine sums[3] = {0};
    snw_add_influence(influence, (const snw_affine *[]){&identity, &identity}, sums);
    for (int i = 0; i < 12; i++) {
        sums[SNW_DIFFERENCE].rows[i / 4][i % 4] = sums[0].rows[i / 4][i % 4] - sums[1].rows[i / 4][i % 4];
    }
    for (int i = 0; i < 3; i++) {
        influence->reach[i] = snw_farthest_corner(&sums[i], probe->low, probe->high);
        influence->scale[i] = snw_affine_max_scale(&sums[i]);
    }
}

static void add_probe(const probe_maker *m, snw_probe probe, const snw_influence *influences) {
    snw_comparison *c = m->comparison;
    snw_influence *kept = SNW_COPY(m->arena, snw_influence, influences, probe.influence_count);
    snw_probe *probes = snw_arena_grow(m->arena, c->probes, c->probe_count, &c->probe_capacity, sizeof probe);
    if (!kept || !probes) {
        return;
    }
    for (snw_influence *influence = kept; influence < kept + probe.influence_count; influence++) {
        measure_influence(influence, &probe);
        const int side = influence->nodes[0] == SINEW_NONE;
        link_probe(m, side, influence->nodes[side]);
    }
    if (!probe.influence_count) {
        link_probe(m, 0, probe.target);
    }
    if (probe.morph_lengths) {
        link_probe(m, probe.side, probe.mesh_node);
    }
    probe.influences = kept;
    c->probes = probes;
    probes[c->probe_count++] = probe;
}

static void add_target(const probe_maker *m, uint32_t target, uint32_t partner) {
    if (target >= m->models[0]->node_count) {
        for (uint32_t i = 0; i < snw_value_count(m->models[0], target); i++) {
            add_probe(m, (snw_probe){.kind = SNW_PROBE_VALUE, .target = target, .value = i}, NULL);
        }
        return;
    }
    add_probe(m, (snw_probe){.target = target, .influence_count = 1},
              &(snw_influence){.nodes = {target, partner}, .weights = {1, 1}});
    add_probe(m, (snw_probe){.kind = SNW_PROBE_ANGLE, .target = target}, NULL);
    if (sinew_asset_attachment(m->models[0]->asset, target)->aims ||
        sinew_asset_attachment(m->models[1]->asset, partner)->aims) {
        add_probe(m, (snw_probe){.kind = SNW_PROBE_AIM, .target = target}, NULL);
    }
}

static bool nearly_equal(const snw_affine *a, const snw_affine *b) {
    const snw_affine identity = SNW_AFFINE_IDENTITY;
    a = a ? a : &identity;
    b = b ? b : &identity;
    const double size = snw_affine_max_scale(a) + snw_vec3_length(snw_affine_column(a, 3));
    for (int i = 0; a != b && i < 12; i++) {
        if (fabs(a->rows[i / 4][i % 4] - b->rows[i / 4][i % 4]) > SNW_EXPORT_ROUNDING * size) {
            return false;
        }
    }
    return true;
}

/* Adds one side's influences on a vertex to the list, each beside its partner's. Returns the new count. */
static uint32_t list_influences(const probe_maker *m, int side, uint32_t node,
                                const sinew_primitive *primitive, size_t vertex, snw_influence *list,
                                uint32_t count) {
    const sinew_skin_desc *skin = snw_node_skin(m->models[side], node);
    const double total = snw_skinned_weight(primitive, vertex, skin);
    const size_t width = total > 0 ? primitive->influence_count : 1;
    for (size_t i = vertex * width; i < (vertex + 1) * width; i++) {
        uint32_t mover = node;
        double weight = 1;
        const snw_affine *bind = NULL;
        if (total > 0) {
            if (primitive->weights[i] == 0 || primitive->joints[i] >= skin->joint_count) {
                continue;
            }
            mover = skin->joints[primitive->joints[i]];
            weight = primitive->weights[i] / total;
            bind = &m->models[side]->binds[sinew_asset_attachment(m->models[side]->asset, node)->skin]
                                          [primitive->joints[i]];
        }
        uint32_t at = 0;
        while (at < count && (list[at].nodes[side] != mover || list[at].weights[side] != 0)) {
            at++;
        }
        if (at == count) {
            list[count++] = (snw_influence){0};
            list[at].nodes[side] = mover;
            list[at].nodes[!side] = partner_of(m, side, mover);
        }
        list[at].weights[side] = weight;
        list[at].binds[side] = bind;
    }
    return count;
}

static void add_rebound_vertices(const probe_maker *m, const uint32_t nodes[2],
                                 const sinew_mesh_desc *const meshes[2], uint32_t index) {
    const sinew_primitive *primitives[2] = {&meshes[0]->primitives[index], &meshes[1]->primitives[index]};
    const uint32_t weight_count = snw_value_count(m->models[0], nodes[0]) - SINEW_PATH_WEIGHTS;
    snw_influence *list = SNW_NEW(
        m->arena, snw_influence, 2 + (size_t)primitives[0]->influence_count + primitives[1]->influence_count);
    for (uint32_t v = 0; m->arena->status == SINEW_OK && v < primitives[0]->vertex_count; v++) {
        uint32_t count = list_influences(m, 0, nodes[0], primitives[0], v, list, 0);
        count = list_influences(m, 1, nodes[1], primitives[1], v, list, count);
        bool same = true;
        for (uint32_t i = 0; same && i < count; i++) {
            same = fabs(list[i].weights[0] - list[i].weights[1]) <= FLT_EPSILON &&
                   nearly_equal(list[i].binds[0], list[i].binds[1]);
        }
        if (same) {
            continue;
        }
        double *lengths =
            weight_count ? SNW_NEW(m->arena, double, (size_t)weight_count + meshes[0]->target_count) : NULL;
        if (lengths) {
            snw_add_morph_lengths(primitives[0], v, meshes[0]->target_count, lengths);
        }
        const snw_vec3 point = SNW_VEC3(primitives[0]->positions + 3 * (size_t)v);
        add_probe(m,
                  (snw_probe){.target = nodes[0],
                              .influence_count = count,
                              .low = point,
                              .high = point,
                              .morph_lengths = lengths,
                              .morph_gaps = m->morph_gaps[nodes[0]],
                              .mesh_node = nodes[0]},
                  list);
    }
}

/* The meshes have the same vertices. NULL if their targets are the same too. */
static const double *find_morph_gaps(const probe_maker *m, uint32_t node,
                                     const sinew_mesh_desc *const meshes[2]) {
    const snw_vertex_box *whole = &m->whole[0][node];
    const double margin = SNW_EXPORT_ROUNDING * snw_vec3_length(snw_vec3_sub(whole->high, whole->low));
    double *gaps =
        SNW_NEW(m->arena, double, (size_t)meshes[0]->target_count + snw_value_count(m->models[0], node));
    bool differ = false;
    for (uint32_t t = 0; gaps && t < meshes[0]->target_count && t < meshes[1]->target_count; t++) {
        for (uint32_t p = 0; p < meshes[0]->primitive_count; p++) {
            for (uint32_t v = 0; v < meshes[0]->primitives[p].vertex_count; v++) {
                const double gap =
                    snw_vec3_length(snw_vec3_sub(snw_morph_offset(&meshes[0]->primitives[p], t, v),
                                                 snw_morph_offset(&meshes[1]->primitives[p], t, v)));
                gaps[t] = gap > margin ? snw_max(gaps[t], gap) : gaps[t];
            }
        }
        differ = differ || gaps[t] > 0;
    }
    return differ ? gaps : NULL;
}

static void compare_meshes(probe_maker *m, uint32_t node, uint32_t partner) {
    const uint32_t nodes[2] = {node, partner};
    const sinew_mesh_desc *meshes[2] = {snw_node_mesh(m->models[0], node),
                                        snw_node_mesh(m->models[1], partner)};
    const void *key =
        meshes[0] && meshes[1] ? snw_arena_copy(m->arena, (const void *)meshes, 1, sizeof meshes) : NULL;
    const uint32_t first = key ? snw_map_add(&m->compared, m->arena, key, sizeof meshes, node) : SINEW_NONE;
    if (first == node) {
        m->same_vertices[node] = snw_have_same_vertices(meshes[0], meshes[1]);
        m->morph_gaps[node] = m->same_vertices[node] ? find_morph_gaps(m, node, meshes) : NULL;
    } else if (first != SINEW_NONE) {
        m->same_vertices[node] = m->same_vertices[first];
        m->morph_gaps[node] = m->morph_gaps[first];
    }
    const bool skinned = snw_node_skin(m->models[0], node) || snw_node_skin(m->models[1], partner);
    for (uint32_t p = 0; key && skinned && m->same_vertices[node] && p < meshes[0]->primitive_count; p++) {
        add_rebound_vertices(m, nodes, meshes, p);
    }
}

/* Whether a bind matrix changed only to undo a change in all the vertices, as when they are quantised. */
static bool follows_vertices(const snw_affine *const binds[2], const snw_vertex_box *own,
                             const snw_vertex_box *other) {
    double moved[2] = {0, 0}; /* The other mesh's corners from ours: under our matrix, and under its own. */
    for (int i = 0; i < 16; i++) {
        const snw_vec3 ours = snw_affine_point(binds[0], snw_box_corner(own->low, own->high, i % 8));
        const snw_vec3 theirs =
            snw_affine_point(binds[i / 8], snw_box_corner(other->low, other->high, i % 8));
        moved[i / 8] = snw_max(moved[i / 8], snw_vec3_length(snw_vec3_sub(ours, theirs)));
    }
    return moved[1] < moved[0] / 16;
}

/* The matrix that binds a box on the other side. It is the box's own where single vertices show the change.
 */
static const snw_affine *other_bind(const probe_maker *m, int side, const snw_vertex_box *box) {
    const uint32_t mesh_node = partner_of(m, side, box->mesh_node);
    if (!box->bind || mesh_node == SINEW_NONE) {
        return box->bind;
    }
    const uint32_t key[2] = {sinew_asset_attachment(m->models[!side]->asset, mesh_node)->skin,
                             partner_of(m, side, box->node)};
    const uint32_t joint = snw_map_find(&m->joints[!side], key, sizeof key);
    if (joint == SINEW_NONE) {
        return box->bind;
    }
    const sinew_skin_desc *skin = snw_node_skin(m->models[!side], mesh_node);
    const bool in_place =
        box->joint < skin->joint_count && skin->joints[box->joint] == key[1]; /* A skin may repeat a node. */
    const snw_affine *binds[2] = {box->bind, &m->models[!side]->binds[key[0]][in_place ? box->joint : joint]};
    if (m->same_vertices[side ? mesh_node : box->mesh_node]) {
        return binds[nearly_equal(binds[0], binds[1])];
    }
    return binds[!snw_node_mesh(m->models[!side], mesh_node) ||
                 !follows_vertices(binds, &m->whole[side][box->mesh_node], &m->whole[!side][mesh_node])];
}

static void add_box(probe_maker *m, int side, const snw_vertex_box *box) {
    snw_influence influence = {.weights = {1, 1}};
    influence.nodes[side] = box->node;
    influence.nodes[!side] = partner_of(m, side, box->node);
    if (influence.nodes[!side] == SINEW_NONE) {
        return;
    }
    influence.binds[side] = box->bind;
    influence.binds[!side] = other_bind(m, side, box);
    /* Two revisions have most of their boxes in common, and so have the nodes that show one skinned mesh. */
    struct {
        snw_vec3 low, high;
        snw_affine binds[2];
        uint64_t node;
    } *key = snw_arena_zeroed(m->arena, 1, sizeof *key);
    if (key && !box->morph_lengths) {
        key->low = box->low;
        key->high = box->high;
        key->node = influence.nodes[0];
        for (int i = 0; box->bind && i < 2; i++) {
            key->binds[i] = *influence.binds[i];
        }
        const uint32_t index = (uint32_t)m->comparison->probe_count;
        if (snw_map_add(&m->listed, m->arena, key, sizeof *key, index) != index) {
            return;
        }
    }
    /* The gaps are the whole mesh's, so they would point at any joint alike. */
    const double *gaps = side ? NULL : m->morph_gaps[box->mesh_node];
    add_probe(m,
              (snw_probe){.target = gaps ? box->mesh_node : influence.nodes[0],
                          .influence_count = 1,
                          .low = box->low,
                          .high = box->high,
                          .morph_lengths = box->morph_lengths,
                          .morph_gaps = gaps,
                          .mesh_node = box->mesh_node,
                          .side = side},
              &influence);
}

static void index_side(probe_maker *m, int side) {
    const snw_model *model = m->models[side];
    for (uint32_t i = 0; i < sinew_asset_skin_count(model->asset); i++) {
        const sinew_skin_desc *skin = sinew_skin_describe(sinew_asset_skin(model->asset, i));
        uint32_t *key = SNW_NEW(m->arena, uint32_t, 2 * (size_t)skin->joint_count);
        for (uint32_t j = 0; key && j < skin->joint_count; j++, key += 2) {
            key[0] = i;
            key[1] = skin->joints[j];
            snw_map_add(&m->joints[side], m->arena, key, 2 * sizeof *key, j);
        }
    }
    m->whole[side] = SNW_NEW(m->arena, snw_vertex_box, model->node_count);
    for (size_t i = 0; m->whole[side] && i < model->box_count; i++) {
        const snw_vertex_box *box = &model->boxes[i];
        snw_vertex_box *whole = &m->whole[side][box->mesh_node];
        *whole = i && box[-1].mesh_node == box->mesh_node ? *whole : *box;
        snw_grow_box(whole, box->low);
        snw_grow_box(whole, box->high);
    }
}

void snw_add_probes(snw_comparison *c) {
    probe_maker m = {.comparison = c, .arena = c->arena, .models = {c->sides[0].model, c->sides[1].model}};
    const bool is_one_model = m.models[0] == m.models[1];
    index_side(&m, 0);
    index_side(&m, 1);
    m.same_vertices = SNW_NEW(m.arena, bool, m.models[0]->node_count);
    m.morph_gaps = SNW_NEW(m.arena, const double *, m.models[0]->node_count);
    for (uint32_t target = 0; m.morph_gaps && target < m.models[0]->target_count; target++) {
        const uint32_t partner = partner_of(&m, 0, target);
        if (partner != SINEW_NONE) {
            add_target(&m, target, partner);
        }
        if (partner != SINEW_NONE && target < m.models[0]->node_count && !is_one_model) {
            compare_meshes(&m, target, partner);
        }
    }
    for (int side = 0; side < 2 - is_one_model; side++) {
        for (size_t i = 0; m.arena->status == SINEW_OK && i < m.models[side]->box_count; i++) {
            add_box(&m, side, &m.models[side]->boxes[i]);
        }
    }
}
