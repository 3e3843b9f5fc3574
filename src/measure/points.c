#include "measure/points.h"

#include "gltf/data.h"
#include "gltf/primitives.h"
#include "measure/space.h"

typedef struct box {
    bool filled;
    double low[3], high[3];
} box;

typedef struct bounds {
    bool done;
    box all;
    double longest; /* Of the vectors. */
} bounds;

typedef struct mesh_size {
    box all;
    box unweighted; /* Vertices whose joints cannot be read, which any joint may move. */
    box *joints;
    uint32_t joint_count;
    double *morph_moves; /* NULL until the mesh is measured. */
} mesh_size;

typedef struct builder {
    snw_document *document;
    bounds *accessors;
    mesh_size *meshes;
    box **skins;     /* For each, a box per joint in bind space. */
    snw_map skinned; /* The pairs of mesh and skin that are in those boxes. */
    snw_extent *extents;
} builder;

static void add_point(box *to, const double point[3]) {
    for (int c = 0; c < 3; c++) {
        to->low[c] = to->filled && to->low[c] < point[c] ? to->low[c] : point[c];
        to->high[c] = to->filled && to->high[c] > point[c] ? to->high[c] : point[c];
    }
    to->filled = true;
}

static void add_box(box *to, const box *other) {
    if (other->filled) {
        add_point(to, other->low);
        add_point(to, other->high);
    }
}

static uint32_t positions_of(const snw_document *document, const snw_attributes *attributes) {
    const uint32_t index = snw_find_attribute(attributes, "POSITION");
    return index != SINEW_NONE && document->accessors[index].shape == SNW_VEC3 ? index : SINEW_NONE;
}

/* NULL also where an extension holds the data. */
static const float *stored(snw_document *document, uint32_t index) {
    const snw_accessor *accessor = index == SINEW_NONE ? NULL : &document->accessors[index];
    if (!accessor || !snw_is_stored(accessor)) {
        return NULL;
    }
    const float *floats = snw_accessor_floats(document, index);
    return accessor->fault ? NULL : floats;
}

static void add_declared(box *to, const snw_accessor *accessor, snw_json bound) {
    const bool is_signed = accessor->component == SNW_I8 || accessor->component == SNW_I16;
    const int bits = 8 * (int)snw_component_size(accessor->component) - is_signed;
    const double unit = accessor->normalized && accessor->component != SNW_F32 ? ldexp(1, bits) - 1 : 1;
    double point[3];
    size_t c = 0;
    for (snw_json_cursor item = snw_json_items(bound); c < 3 && snw_json_next_item(&item);) {
        point[c++] = snw_json_number(item.value) / unit;
    }
    if (c == 3 && unit > 0) {
        add_point(to, point);
    }
}

static const bounds *bounds_of(const builder *build, uint32_t index) {
    bounds *found = &build->accessors[index];
    if (found->done) {
        return found;
    }
    found->done = true;
    const snw_accessor *accessor = &build->document->accessors[index];
    const float *floats = stored(build->document, index);
    for (size_t i = 0; floats && i < accessor->count; i++) {
        const double point[3] = {floats[3 * i], floats[3 * i + 1], floats[3 * i + 2]};
        add_point(&found->all, point);
        found->longest = fmax(found->longest, snw_length(point));
    }
    if (!floats) {
        add_declared(&found->all, accessor, accessor->min);
        add_declared(&found->all, accessor, accessor->max);
        double far[3];
        for (int c = 0; c < 3; c++) {
            far[c] = fmax(-found->all.low[c], found->all.high[c]);
        }
        found->longest = snw_length(far);
    }
    return found;
}

/* False if the set or the vertices cannot be read. */
static bool add_influences(snw_document *document, mesh_size *size, snw_influence_set set,
                           uint32_t position) {
    const uint64_t count = document->accessors[position].count;
    const float *data[2];
    for (int i = 0; i < 2; i++) {
        const uint32_t index = i ? set.weights : set.joints;
        data[i] = stored(document, index);
        if (!data[i] || document->accessors[index].count < count) {
            return false;
        }
    }
    const float *vertices = stored(document, position);
    for (size_t i = 0; vertices && i < 4 * count; i++) {
        const float joint = data[0][i];
        if (data[1][i] != 0 && joint >= 0 && joint < (double)size->joint_count) {
            const float *vertex = vertices + i / 4 * 3;
            add_point(&size->joints[(uint32_t)joint], (const double[]){vertex[0], vertex[1], vertex[2]});
        }
    }
    return vertices != NULL;
}

static void measure_primitive(const builder *build, const snw_mesh *mesh, mesh_size *size,
                              const snw_primitive *primitive) {
    snw_document *document = build->document;
    for (uint32_t i = 0; i < mesh->target_count && i < primitive->target_count; i++) {
        const uint32_t moves = positions_of(document, &primitive->targets[i]);
        if (moves != SINEW_NONE) {
            size->morph_moves[i] = fmax(size->morph_moves[i], bounds_of(build, moves)->longest);
        }
    }
    const uint32_t position = positions_of(document, &primitive->attributes);
    if (position == SINEW_NONE) {
        return;
    }
    const box *all = &bounds_of(build, position)->all;
    add_box(&size->all, all);
    bool weighted = size->joint_count && primitive->set_count;
    for (uint32_t i = 0; weighted && i < primitive->set_count; i++) {
        weighted = add_influences(document, size, primitive->sets[i], position);
    }
    if (!weighted) {
        add_box(&size->unweighted, all);
    }
}

static bool measure_mesh(const builder *build, uint32_t index) {
    snw_arena *arena = &build->document->arena;
    const snw_mesh *mesh = &build->document->meshes[index];
    mesh_size *size = &build->meshes[index];
    size->joints = SNW_NEW(arena, box, size->joint_count);
    size->morph_moves = SNW_NEW(arena, double, mesh->target_count);
    const snw_primitives primitives = snw_mesh_primitives(build->document, index);
    for (uint32_t i = 0; arena->status == SINEW_OK && i < primitives.count; i++) {
        measure_primitive(build, mesh, size, &primitives.items[i]);
    }
    return arena->status == SINEW_OK;
}

static snw_affine inverse_bind(const snw_document *document, const snw_skin *skin, size_t joint) {
    return skin->inverse_binds == SINEW_NONE
               ? SNW_IDENTITY
               : snw_affine_of_matrix(document->accessors[skin->inverse_binds].floats + 16 * joint);
}

static void add_corners(const builder *build, uint32_t node, const box *vertices, snw_affine to_node) {
    snw_corners *corners = vertices->filled ? SNW_NEW(&build->document->arena, snw_corners, 1) : NULL;
    if (!corners) {
        return;
    }
    for (int i = 0; i < 8; i++) {
        double point[3];
        for (int c = 0; c < 3; c++) {
            point[c] = i >> c & 1 ? vertices->high[c] : vertices->low[c];
        }
        snw_affine_apply(&to_node, point, corners->points[i]);
    }
    corners->next = build->extents[node].corners;
    build->extents[node].corners = corners;
}

static void add_skinned(builder *build, uint32_t index) {
    snw_arena *arena = &build->document->arena;
    const snw_node *node = &build->document->nodes[index];
    const snw_skin *skin = &build->document->skins[node->skin];
    const mesh_size *size = &build->meshes[node->mesh];
    const snw_affine bind = inverse_bind(build->document, skin, 0);
    build->extents[index].carrier = skin->joints.values[0];
    build->extents[index].morph_scale = snw_affine_stretch(&bind);
    box **boxes = &build->skins[node->skin];
    *boxes = *boxes ? *boxes : SNW_NEW(arena, box, skin->joints.count);
    const uint32_t pair[2] = {node->mesh, node->skin};
    const uint32_t *key = SNW_COPY(arena, uint32_t, pair, 2);
    if (*boxes && key && snw_map_add(&build->skinned, arena, key, sizeof pair, index) == index) {
        for (uint32_t joint = 0; joint < skin->joints.count; joint++) {
            add_box(&(*boxes)[joint], &size->joints[joint]);
            add_box(&(*boxes)[joint], &size->unweighted);
        }
    }
}

static uint32_t joint_count(const snw_document *document, const snw_node *node) {
    return node->skin == SINEW_NONE ? 0 : document->skins[node->skin].joints.count;
}

static void add_node(builder *build, uint32_t index) {
    const snw_node *node = &build->document->nodes[index];
    const bool has_light = snw_json_exists(snw_json_get(node->extensions, "KHR_lights_punctual"));
    snw_extent *extent = &build->extents[index];
    *extent =
        (snw_extent){.morph_scale = 1, .carrier = index, .aims = has_light || node->camera != SINEW_NONE};
    if (node->mesh == SINEW_NONE) {
        return;
    }
    extent->morph_moves = build->meshes[node->mesh].morph_moves;
    if (joint_count(build->document, node)) {
        add_skinned(build, index);
    } else {
        add_corners(build, index, &build->meshes[node->mesh].all, SNW_IDENTITY);
    }
}

const snw_extent *snw_document_extents(snw_document *document) {
    snw_arena *arena = &document->arena;
    const uint32_t *counts = document->counts;
    builder build = {.document = document};
    build.accessors = SNW_NEW(arena, bounds, counts[SNW_ACCESSORS]);
    build.meshes = SNW_NEW(arena, mesh_size, counts[SNW_MESHES]);
    build.skins = SNW_NEW(arena, box *, counts[SNW_SKINS]);
    build.extents = SNW_NEW(arena, snw_extent, counts[SNW_NODES]);
    if (!build.extents) {
        return NULL;
    }
    for (uint32_t i = 0; i < counts[SNW_NODES]; i++) {
        const snw_node *node = &document->nodes[i];
        if (node->mesh != SINEW_NONE && build.meshes[node->mesh].joint_count < joint_count(document, node)) {
            build.meshes[node->mesh].joint_count = joint_count(document, node);
        }
    }
    for (uint32_t i = 0; i < counts[SNW_MESHES]; i++) {
        if (!measure_mesh(&build, i)) {
            return NULL;
        }
    }
    for (uint32_t i = 0; i < counts[SNW_NODES]; i++) {
        add_node(&build, i);
    }
    for (uint32_t i = 0; i < counts[SNW_SKINS]; i++) {
        const snw_skin *skin = &document->skins[i];
        for (uint32_t j = 0; build.skins[i] && j < skin->joints.count; j++) {
            add_corners(&build, skin->joints.values[j], &build.skins[i][j], inverse_bind(document, skin, j));
        }
    }
    return arena->status == SINEW_OK ? build.extents : NULL;
}
