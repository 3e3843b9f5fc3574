/* A skinned model with no file: a chain of joints, a tube that is weighted to them, and the skin between. */
#include "viewer/viewer.h"

#include <math.h>
#include <string.h>

enum {
    JOINTS = 6, /* Each is 1 above the last. */
    RINGS = 41,
    SIDES = 24,
    VERTICES = RINGS * SIDES
};

static sinew_rig *make_rig(void) {
    static const float one_up[3] = {0, 1, 0};
    sinew_node nodes[JOINTS] = {{.parent = SINEW_NONE}};
    for (uint32_t joint = 1; joint < JOINTS; joint++) {
        nodes[joint] = (sinew_node){.parent = joint - 1, .translation = one_up};
    }
    sinew_rig *rig = NULL;
    CHECK(sinew_rig_create(&(sinew_rig_desc){.nodes = nodes, .node_count = JOINTS}, &rig, &viewer_error));
    return rig;
}

/* An inverse bind matrix takes a vertex from the mesh's space to its joint's: here, down by its height. */
static sinew_skin *make_skin(const sinew_rig *rig) {
    uint32_t joints[JOINTS];
    float inverse_binds[JOINTS][16] = {{0}};
    for (uint32_t joint = 0; joint < JOINTS; joint++) {
        float *matrix = inverse_binds[joint];
        matrix[0] = matrix[5] = matrix[10] = matrix[15] = 1;
        matrix[13] = -(float)joint;
        joints[joint] = joint;
    }
    const sinew_skin_desc desc = {.joints = joints, .joint_count = JOINTS, .inverse_binds = inverse_binds[0]};
    sinew_skin *skin = NULL;
    CHECK(sinew_skin_create(rig, &desc, &skin, &viewer_error));
    return skin;
}

static sinew_mesh *make_mesh(const sinew_rig *rig) {
    static float positions[VERTICES][3], normals[VERTICES][3], colors[VERTICES][4], weights[VERTICES][2];
    static uint32_t joints[VERTICES][2], indices[(VERTICES - SIDES) * 6];
    for (uint32_t v = 0; v < VERTICES; v++) {
        const uint32_t ring = v / SIDES;
        const float along = (float)ring / (RINGS - 1);
        const float angle = 6.2831853F * (float)(v % SIDES) / SIDES;
        const float radius = 0.45F * sqrtf(1 - along);
        const float height = along * (JOINTS - 1);
        normals[v][0] = sinf(angle);
        normals[v][2] = cosf(angle);
        positions[v][0] = radius * normals[v][0];
        positions[v][1] = height;
        positions[v][2] = radius * normals[v][2];

        /* A vertex shares itself between the joints below and above it. */
        const uint32_t below = height < JOINTS - 1 ? (uint32_t)height : JOINTS - 2;
        joints[v][0] = below;
        joints[v][1] = below + 1;
        weights[v][1] = height - (float)below;
        weights[v][0] = 1 - weights[v][1];

        /* The colour shows the weights: orange for odd joints, and blue for even ones. */
        const float odd = weights[v][below % 2 ? 0 : 1];
        colors[v][0] = 0.05F + 0.85F * odd;
        colors[v][1] = 0.35F;
        colors[v][2] = 0.75F - 0.7F * odd;
        colors[v][3] = 1;
    }
    for (uint32_t v = 0; v < VERTICES - SIDES; v++) {
        const uint32_t next = v - v % SIDES + (v + 1) % SIDES;
        const uint32_t quad[6] = {v, next, next + SIDES, v, next + SIDES, v + SIDES};
        memcpy(&indices[6 * v], quad, sizeof quad);
    }
    const sinew_primitive tube = {.vertex_count = VERTICES,
                                  .positions = positions[0],
                                  .normals = normals[0],
                                  .colors = colors[0],
                                  .influence_count = 2,
                                  .joints = joints[0],
                                  .weights = weights[0],
                                  .indices = indices,
                                  .index_count = sizeof indices / sizeof *indices};
    sinew_mesh *mesh = NULL;
    CHECK(sinew_mesh_create(rig, &(sinew_mesh_desc){.primitives = &tube, .primitive_count = 1}, &mesh,
                            &viewer_error));
    return mesh;
}

/* The asset takes over the rig, the skin and the mesh. Its first node shows the mesh. */
static sinew_asset *make_asset(void) {
    sinew_rig *rig = make_rig();
    sinew_skin *skin = make_skin(rig);
    sinew_mesh *mesh = make_mesh(rig);
    sinew_attachment attachments[JOINTS] = {{.mesh = 0, .skin = 0}};
    for (uint32_t joint = 1; joint < JOINTS; joint++) {
        attachments[joint] = (sinew_attachment){.mesh = SINEW_NONE, .skin = SINEW_NONE};
    }
    const sinew_asset_desc desc = {.rig = rig,
                                   .skins = &skin,
                                   .skin_count = 1,
                                   .meshes = &mesh,
                                   .mesh_count = 1,
                                   .attachments = attachments};
    sinew_asset *asset = NULL;
    CHECK(sinew_asset_create(&desc, &asset, &viewer_error));
    return asset;
}

int main(int argc, char **argv) {
    viewer *view = viewer_open(argc, argv, &(viewer_desc){.title = "A mesh and its skin, made in code"});
    viewer_look_at(view, (sinew_box){{-2, 0, -1}, {2, JOINTS - 1, 1}});
    viewer_orbit(view, 0.2F, 0.2F);
    const float left[16] = {[0] = 1, [5] = 1, [10] = 1, [12] = -1.5F, [15] = 1};
    const float right[16] = {[0] = 1, [5] = 1, [10] = 1, [12] = 1.5F, [15] = 1};
    sinew_asset *asset = make_asset();
    sinew_pose *pose = NULL;
    CHECK(sinew_pose_create(sinew_asset_rig(asset), &pose, &viewer_error));

    while (viewer_frame(view)) {
        /* No clip is needed: each joint turns about Z, a little later than the one below. */
        for (uint32_t joint = 1; joint < JOINTS; joint++) {
            const float angle = 0.5F * (float)sin(2 * viewer_time(view) - 0.9 * joint);
            sinew_transform transform;
            CHECK(sinew_pose_get_transform(pose, joint, &transform, &viewer_error));
            transform.rotation[2] = sinf(angle / 2);
            transform.rotation[3] = cosf(angle / 2);
            CHECK(sinew_pose_set_transform(pose, joint, &transform, &viewer_error));
        }
        viewer_draw_pose(view, asset, pose, right);
        viewer_draw_skeleton(view, asset, pose, left);
    }
    sinew_pose_destroy(pose);
    sinew_asset_destroy(asset);
    viewer_close(view);
    return 0;
}
