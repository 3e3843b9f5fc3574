#include "offline/measure/points.h"

#include "io/gltf/read/data.h"
#include "io/gltf/read/primitives.h"
#include "runtime/math/affine.h"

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
    snw_arena *arena;
    const sinew_asset *asset;
    snw_document *document; /* NULL: the vertices are the asset's. */
    uint32_t mesh_count;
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
        found->longest = fmax(found->longest, snw_vec3_length(SNW_VEC3(point)));
    }
    if (!floats) {
        add_declared(&found->all, accessor, accessor->min);
        add_declared(&found->all, accessor, accessor->max);
        double far[3];
        for (int c = 0; c < 3; c++) {
            far[c] = fmax(-found->all.low[c], found->all.high[c]);
        }
        found->longest = snw_vec3_length(SNW_VEC3(far));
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

static void measure_document_mesh(const builder *build, uint32_t index) {
    const snw_mesh *mesh = &build->document->meshes[index];
    mesh_size *size = &build->meshes[index];
    size->morph_moves = SNW_NEW(build->arena, double, mesh->target_count);
    const snw_primitives primitives = snw_mesh_primitives(build->document, index);
    for (uint32_t i = 0; build->arena->status == SINEW_OK && i < primitives.count; i++) {
        measure_primitive(build, mesh, size, &primitives.items[i]);
    }
}

static void measure_vertices(mesh_size *size, const sinew_primitive *primitive, uint32_t target_count) {
    const size_t width = primitive->influence_count;
    for (size_t v = 0; v < primitive->vertex_count; v++) {
        const float *at = primitive->positions + 3 * v;
        const double point[3] = {at[0], at[1], at[2]};
        add_point(&size->all, point);
        if (!width) {
            add_point(&size->unweighted, point);
        }
        for (size_t i = v * width; i < (v + 1) * width; i++) {
            if (primitive->weights[i] > 0 && primitive->joints[i] < size->joint_count) {
                add_point(&size->joints[primitive->joints[i]], point);
            }
        }
    }
    for (uint32_t t = 0; primitive->targets && t < target_count; t++) {
        const sinew_morph_target *target = &primitive->targets[t];
        for (size_t i = 0; target->positions && i < target->count; i++) {
            const float *move = target->positions + 3 * i;
            size->morph_moves[t] =
                fmax(size->morph_moves[t], snw_vec3_length((snw_vec3){move[0], move[1], move[2]}));
        }
    }
}

static void measure_asset_mesh(const builder *build, uint32_t index) {
    const sinew_mesh_desc *mesh = sinew_mesh_describe(sinew_asset_mesh(build->asset, index));
    mesh_size *size = &build->meshes[index];
    size->morph_moves = SNW_NEW(build->arena, double, mesh->target_count);
    for (uint32_t i = 0; build->arena->status == SINEW_OK && i < mesh->primitive_count; i++) {
        measure_vertices(size, &mesh->primitives[i], mesh->target_count);
    }
}

static const sinew_skin_desc *skin_at(const builder *build, uint32_t index) {
    return sinew_skin_describe(sinew_asset_skin(build->asset, index));
}

static snw_affine inverse_bind(const sinew_skin_desc *skin, size_t joint) {
    return skin->inverse_binds ? snw_affine_from_columns(skin->inverse_binds + 16 * joint)
                               : SNW_AFFINE_IDENTITY;
}

static void add_corners(const builder *build, uint32_t node, const box *vertices, snw_affine to_node) {
    snw_corners *corners = vertices->filled ? SNW_NEW(build->arena, snw_corners, 1) : NULL;
    if (!corners) {
        return;
    }
    for (int i = 0; i < 8; i++) {
        double point[3];
        for (int c = 0; c < 3; c++) {
            point[c] = i >> c & 1 ? vertices->high[c] : vertices->low[c];
        }
        snw_vec3_store(snw_affine_point(&to_node, SNW_VEC3(point)), corners->points[i]);
    }
    corners->next = build->extents[node].corners;
    build->extents[node].corners = corners;
}

static void add_skinned(builder *build, uint32_t index, const sinew_attachment *node) {
    snw_arena *arena = build->arena;
    const sinew_skin_desc *skin = skin_at(build, node->skin);
    const mesh_size *size = &build->meshes[node->mesh];
    const snw_affine bind = inverse_bind(skin, 0);
    build->extents[index].carrier = skin->joints[0];
    build->extents[index].morph_scale = snw_affine_max_scale(&bind);
    box **boxes = &build->skins[node->skin];
    *boxes = *boxes ? *boxes : SNW_NEW(arena, box, skin->joint_count);
    const uint32_t pair[2] = {node->mesh, node->skin};
    const uint32_t *key = SNW_COPY(arena, uint32_t, pair, 2);
    if (*boxes && key && snw_map_add(&build->skinned, arena, key, sizeof pair, index) == index) {
        for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
            add_box(&(*boxes)[joint], &size->joints[joint]);
            add_box(&(*boxes)[joint], &size->unweighted);
        }
    }
}

static uint32_t joint_count(const builder *build, const sinew_attachment *node) {
    return node->skin == SINEW_NONE ? 0 : skin_at(build, node->skin)->joint_count;
}

static void add_node(builder *build, uint32_t index) {
    const sinew_attachment *node = sinew_asset_attachment(build->asset, index);
    snw_extent *extent = &build->extents[index];
    *extent = (snw_extent){.morph_scale = 1, .carrier = index, .aims = node->aims};
    if (node->mesh >= build->mesh_count) {
        return;
    }
    extent->morph_moves = build->meshes[node->mesh].morph_moves;
    if (joint_count(build, node)) {
        add_skinned(build, index, node);
    } else {
        add_corners(build, index, &build->meshes[node->mesh].all, SNW_AFFINE_IDENTITY);
    }
}

static void measure_meshes(const builder *build, uint32_t node_count) {
    for (uint32_t i = 0; i < node_count; i++) {
        const sinew_attachment *node = sinew_asset_attachment(build->asset, i);
        if (node->mesh < build->mesh_count &&
            build->meshes[node->mesh].joint_count < joint_count(build, node)) {
            build->meshes[node->mesh].joint_count = joint_count(build, node);
        }
    }
    for (uint32_t i = 0; build->arena->status == SINEW_OK && i < build->mesh_count; i++) {
        build->meshes[i].joints = SNW_NEW(build->arena, box, build->meshes[i].joint_count);
        (build->document ? measure_document_mesh : measure_asset_mesh)(build, i);
    }
}

const snw_extent *snw_extents(snw_arena *arena, const sinew_asset *asset, snw_document *document) {
    const uint32_t node_count = sinew_rig_node_count(sinew_asset_rig(asset));
    builder build = {.arena = arena, .asset = asset, .document = document};
    build.mesh_count = document ? document->counts[SNW_MESHES] : sinew_asset_mesh_count(asset);
    build.accessors = SNW_NEW(arena, bounds, document ? document->counts[SNW_ACCESSORS] : 0);
    build.meshes = SNW_NEW(arena, mesh_size, build.mesh_count);
    build.skins = SNW_NEW(arena, box *, sinew_asset_skin_count(asset));
    build.extents = SNW_NEW(arena, snw_extent, node_count);
    if (!build.extents) {
        return NULL;
    }
    measure_meshes(&build, node_count);
    for (uint32_t i = 0; arena->status == SINEW_OK && i < node_count; i++) {
        add_node(&build, i);
    }
    for (uint32_t i = 0; i < sinew_asset_skin_count(asset); i++) {
        const sinew_skin_desc *skin = skin_at(&build, i);
        for (uint32_t j = 0; build.skins[i] && j < skin->joint_count; j++) {
            add_corners(&build, skin->joints[j], &build.skins[i][j], inverse_bind(skin, j));
        }
    }
    return arena->status == SINEW_OK ? build.extents : NULL;
}
