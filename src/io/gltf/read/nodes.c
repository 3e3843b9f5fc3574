/* Reads meshes' morph targets, nodes, scenes and skins, and checks that the nodes form trees. */
#include "io/gltf/read/data.h"
#include "io/gltf/read/parts.h"
#include "io/gltf/read/unit.h"
#include "io/text/number.h"
#include "runtime/base/values.h"

void snw_read_mesh(snw_document *document, uint32_t index, snw_json json) {
    static const snw_field fields[] = {
        SNW_NAME(snw_mesh), SNW_FIELD(snw_mesh, primitives, "primitives", JSON, SNW_JSON_ARRAY, SNW_REQUIRED),
        SNW_FIELD(snw_mesh, weights, "weights", FLOATS, 0, SNW_OPTIONAL)};
    snw_mesh *mesh = &document->meshes[index];
    const snw_json_path *where = SNW_HARMLESS(SNW_ITEM(NULL, "meshes", index));
    SNW_READ(document, where, json, fields, mesh);
    uint32_t primitive = 0;
    uint32_t first_count = 0;
    for (snw_json_cursor item = snw_json_items(mesh->primitives); snw_json_next_item(&item); primitive++) {
        const snw_json_path *at = SNW_ITEM(where, "primitives", primitive);
        const snw_json targets = snw_read_member(document, at, item.value, "targets", SNW_JSON_ARRAY);
        const uint32_t count = (uint32_t)snw_json_count(targets);
        first_count = primitive ? first_count : count;
        if (count != first_count) {
            snw_report(document, SNW_MESH_PRIMITIVES_UNEQUAL_TARGETS_COUNT,
                       count ? SNW_AT(at, "targets") : at,
                       "the primitive has %" PRIu32 " morph targets, but the first has %" PRIu32, count,
                       first_count);
        }
        mesh->target_count = count > mesh->target_count ? count : mesh->target_count;
    }
    if (mesh->weights.values && mesh->weights.count != mesh->target_count) {
        snw_report(document, SNW_MESH_INVALID_WEIGHTS_COUNT, SNW_AT(where, "weights"),
                   "the mesh has %" PRIu32 " weights for %" PRIu32 " morph targets", mesh->weights.count,
                   mesh->target_count);
    }
}

void snw_read_node(snw_document *document, uint32_t index, snw_json json) {
    static const snw_field fields[] = {
        SNW_NAME(snw_node),
        SNW_FIELD(snw_node, children, "children", REFERENCES, SNW_NODES, SNW_OPTIONAL),
        SNW_FIELD(snw_node, translation, "translation", FLOATS, 3, SNW_OPTIONAL),
        SNW_FIELD(snw_node, rotation, "rotation", FLOATS, 4, SNW_OPTIONAL),
        SNW_FIELD(snw_node, scale, "scale", FLOATS, 3, SNW_OPTIONAL),
        SNW_FIELD(snw_node, matrix, "matrix", FLOATS, 16, SNW_OPTIONAL),
        SNW_FIELD(snw_node, weights, "weights", FLOATS, 0, SNW_OPTIONAL),
        SNW_FIELD(snw_node, mesh, "mesh", REFERENCE, SNW_MESHES, SNW_OPTIONAL),
        SNW_FIELD(snw_node, skin, "skin", REFERENCE, SNW_SKINS, SNW_OPTIONAL),
        SNW_FIELD(snw_node, camera, "camera", REFERENCE, SNW_CAMERAS, SNW_LENIENT),
        SNW_FIELD(snw_node, extensions, "extensions", JSON, SNW_JSON_OBJECT, SNW_LENIENT)};
    snw_node *node = &document->nodes[index];
    const snw_json_path *where = SNW_OBJECT(NULL, "nodes", index, node);
    SNW_READ(document, where, json, fields, node);
    node->parent = SINEW_NONE;
    node->target_count = node->mesh == SINEW_NONE ? 0 : document->meshes[node->mesh].target_count;

    const char *visibility = "KHR_node_visibility";
    const snw_json visible =
        snw_read_member(document, SNW_HARMLESS(SNW_AT(SNW_AT(where, "extensions"), visibility)),
                        snw_json_get(node->extensions, visibility), "visible", SNW_JSON_BOOL);
    node->hidden = snw_json_exists(visible) && !snw_json_is_true(visible);

    if (node->matrix.values && (node->translation.values || node->rotation.values || node->scale.values)) {
        snw_report(document, SNW_NODE_MATRIX_TRS, SNW_AT(where, "matrix"),
                   "the node has both a matrix and a translation, rotation or scale");
    }
    if (node->rotation.values && !snw_is_unit(node->rotation.values)) {
        snw_report(document, SNW_ROTATION_NON_UNIT, SNW_AT(where, "rotation"),
                   "the rotation has length %s, not 1",
                   snw_number_rounded(sqrt(snw_squared_length(node->rotation.values)), 6).text);
    }
    if (node->mesh != SINEW_NONE && node->weights.values && node->weights.count != node->target_count) {
        snw_report(document, SNW_NODE_WEIGHTS_INVALID, SNW_AT(where, "weights"),
                   "the node has %" PRIu32 " weights for %" PRIu32 " morph targets", node->weights.count,
                   node->target_count);
    }
}

static void adopt_children(snw_document *document, uint32_t index) {
    snw_node *node = &document->nodes[index];
    for (uint32_t i = 0; i < node->children.count; i++) {
        const uint32_t child = node->children.values[i];
        if (child == SINEW_NONE) {
            continue;
        }
        const snw_json_path *where = SNW_ITEM(SNW_OBJECT(NULL, "nodes", index, node), "children", i);
        const uint32_t parent = document->nodes[child].parent;
        if (parent == SINEW_NONE) {
            document->nodes[child].parent = index;
        } else if (parent == index) {
            snw_report(document, SNW_DUPLICATE_ELEMENTS, where, "node %" PRIu32 " is listed twice", child);
        } else {
            snw_report(document, SNW_NODE_PARENT_OVERRIDE, where,
                       "node %" PRIu32 " is a child of both node %" PRIu32 " and node %" PRIu32, child,
                       parent, index);
        }
    }
}

void snw_link_nodes(snw_document *document) {
    const uint32_t count = document->counts[SNW_NODES];
    uint32_t *parents = SNW_NEW(&document->arena, uint32_t, count);
    uint32_t *depths = SNW_NEW(&document->arena, uint32_t, count);
    if (!parents || !depths) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        adopt_children(document, i);
    }
    for (uint32_t i = 0; i < count; i++) {
        parents[i] = document->nodes[i].parent;
    }
    snw_find_depths(parents, count, depths);
    for (uint32_t i = 0; i < count; i++) {
        document->nodes[i].depth = depths[i];
        if (depths[i] == SNW_ON_LOOP) {
            snw_report(document, SNW_NODE_LOOP, SNW_OBJECT(NULL, "nodes", i, &document->nodes[i]),
                       "node %" PRIu32 " is its own ancestor: the nodes form a loop", i);
        }
    }
}

void snw_read_scene(snw_document *document, uint32_t index, snw_json json) {
    static const snw_field fields[] = {
        SNW_NAME(snw_scene), SNW_FIELD(snw_scene, nodes, "nodes", REFERENCES, SNW_NODES, SNW_OPTIONAL)};
    snw_scene *scene = &document->scenes[index];
    const snw_json_path *where = SNW_ITEM(SNW_HARMLESS(NULL), "scenes", index);
    SNW_READ(document, where, json, fields, scene);
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        const uint32_t node = scene->nodes.values[i];
        if (node != SINEW_NONE && document->nodes[node].parent != SINEW_NONE) {
            snw_report(document, SNW_SCENE_NON_ROOT_NODE, SNW_ITEM(where, "nodes", i),
                       "the scene lists node %" PRIu32 ", which has a parent", node);
        }
    }
}

const bool *snw_scene_members(snw_document *document, uint32_t scene) {
    uint32_t *queue = SNW_NEW(&document->arena, uint32_t, document->counts[SNW_NODES]);
    bool *reached = SNW_NEW(&document->arena, bool, document->counts[SNW_NODES]);
    if (!queue || !reached) {
        return NULL;
    }
    snw_indices list = document->scenes[scene].nodes;
    for (uint32_t done = 0, queued = 0;; list = document->nodes[queue[done++]].children) {
        for (uint32_t i = 0; i < list.count; i++) {
            const uint32_t node = list.values[i];
            if (node != SINEW_NONE && !reached[node]) {
                reached[node] = true;
                queue[queued++] = node;
            }
        }
        if (done == queued) {
            return reached;
        }
    }
}

static void check_inverse_binds(snw_document *document, const snw_json_path *where, const snw_skin *skin) {
    const snw_accessor *accessor = &document->accessors[skin->inverse_binds];
    if (snw_has_format(accessor) && (accessor->shape != SNW_MAT4 || accessor->component != SNW_F32)) {
        snw_report(document, SNW_SKIN_IBM_INVALID_FORMAT, where,
                   "the inverse bind matrices are %s %s, but must be float MAT4",
                   snw_component_name(accessor->component), snw_shape_names[accessor->shape]);
    }
    if (accessor->count && accessor->count < skin->joints.count) {
        snw_report(document, SNW_INVALID_IBM_ACCESSOR_COUNT, where,
                   "there are %" PRIu64 " inverse bind matrices for %" PRIu32 " joints", accessor->count,
                   skin->joints.count);
    }
    if (accessor->view != SINEW_NONE && document->views[accessor->view].stride) {
        snw_report(document, SNW_SKIN_IBM_ACCESSOR_WITH_BYTESTRIDE, where,
                   "the view of the inverse bind matrices has a byteStride");
    }
}

void snw_read_skin(snw_document *document, uint32_t index, snw_json json) {
    static const snw_field fields[] = {
        SNW_NAME(snw_skin), SNW_FIELD(snw_skin, joints, "joints", REFERENCES, SNW_NODES, SNW_REQUIRED),
        SNW_FIELD(snw_skin, inverse_binds, "inverseBindMatrices", REFERENCE, SNW_ACCESSORS, SNW_OPTIONAL),
        SNW_FIELD(snw_skin, skeleton, "skeleton", REFERENCE, SNW_NODES, SNW_LENIENT)};
    snw_skin *skin = &document->skins[index];
    const snw_json_path *where = SNW_OBJECT(NULL, "skins", index, skin);
    SNW_READ(document, where, json, fields, skin);
    if (skin->joints.values && !skin->joints.count) {
        snw_report(document, SNW_EMPTY_ENTITY, SNW_AT(where, "joints"), "the skin has no joints");
    }
    if (skin->inverse_binds != SINEW_NONE) {
        check_inverse_binds(document, SNW_AT(where, "inverseBindMatrices"), skin);
    }
}
