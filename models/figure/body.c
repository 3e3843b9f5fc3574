/* The figure's skeleton, materials and meshes. At rest it stands straight, and no joint is turned. */
#include "figure/figure.h"

#include "kit/shapes.h"
#include "runtime/base/arena.h"

enum {
    SKIN,
    JACKET,
    TROUSERS,
    SHOES,
    WOOL,
    FEATURES
};

static const kit_material materials[] = {
    [SKIN] = {"Skin", {0.8f, 0.47f, 0.3f}, 0, 0.7f, {0}},
    [JACKET] = {"Jacket", {0.9f, 0.24f, 0.015f}, 0, 0.8f, {0}},
    [TROUSERS] = {"Trousers", {0.04f, 0.09f, 0.25f}, 0, 0.9f, {0}},
    [SHOES] = {"Shoes", {0.85f, 0.82f, 0.75f}, 0, 0.6f, {0}},
    [WOOL] = {"Wool", {0.02f, 0.4f, 0.42f}, 0, 1, {0}},
    [FEATURES] = {"Features", {0.025f, 0.012f, 0.01f}, 0, 0.8f, {0}},
};

#define SHOULDER_SIDE 0.215f
#define HEAD_RADIUS 0.2f

/* A ring at (x, y, z), with its two radii and then its joints. */
#define RING(x, y, z, radius_x, radius_z, from, to, share) \
    { KIT_XYZ(x, y, z), (float)(radius_x), (float)(radius_z), (uint8_t)(from), (uint8_t)(to), (float)(share) }

static void add_joint(kit_model *model, const char *name, uint32_t parent, vec3s translation) {
    kit_add_joint(model, kit_add_node(model, name, parent, translation));
}

static void add_skeleton(kit_model *model) {
    static const char *const names[2][FIGURE_TO_RIGHT] = {
        {"LeftArm", "LeftForearm", "LeftHand", "LeftThigh", "LeftShin", "LeftFoot"},
        {"RightArm", "RightForearm", "RightHand", "RightThigh", "RightShin", "RightFoot"}};
    model->skin_name = "Figure";
    add_joint(model, "Root", SINEW_NONE, KIT_XYZ(0, 0, 0));
    add_joint(model, "Hips", FIGURE_ROOT, KIT_XYZ(0, FIGURE_HIP_HEIGHT, 0));
    add_joint(model, "Spine", FIGURE_HIPS, KIT_XYZ(0, 0.12, 0));
    add_joint(model, "Chest", FIGURE_SPINE, KIT_XYZ(0, 0.16, 0));
    add_joint(model, "Head", FIGURE_CHEST, KIT_XYZ(0, 0.21, 0));
    for (uint32_t right = 0; right < 2; right++) {
        const float side = right ? -1 : 1;
        const uint32_t limb = right * FIGURE_TO_RIGHT;
        add_joint(model, names[right][0], FIGURE_CHEST, KIT_XYZ(side * SHOULDER_SIDE, 0.11, 0));
        add_joint(model, names[right][1], limb + FIGURE_ARM, KIT_XYZ(0, -0.22, 0));
        add_joint(model, names[right][2], limb + FIGURE_FOREARM, KIT_XYZ(0, -0.19, 0));
        add_joint(model, names[right][3], FIGURE_HIPS, KIT_XYZ(side * FIGURE_HIP_SIDE, 0, 0));
        add_joint(model, names[right][4], limb + FIGURE_THIGH, KIT_XYZ(0, -FIGURE_LEG_BONE, 0));
        add_joint(model, names[right][5], limb + FIGURE_SHIN, KIT_XYZ(0, -FIGURE_LEG_BONE, 0));
    }
}

static void add_jacket(kit_model *model) {
    const kit_ring trunk[] = {RING(0, 0.78, 0, 0, 0, FIGURE_HIPS, 0, 0),
                              RING(0, 0.78, 0, 0.19, 0.14, FIGURE_HIPS, 0, 0),
                              RING(0, 0.88, 0, 0.18, 0.14, FIGURE_HIPS, FIGURE_SPINE, 0.6),
                              RING(0, 1.02, 0, 0.18, 0.14, FIGURE_SPINE, FIGURE_CHEST, 0.5),
                              RING(0, 1.14, 0, 0.2, 0.125, FIGURE_CHEST, 0, 0),
                              RING(0, 1.205, 0, 0.16, 0.09, FIGURE_CHEST, 0, 0),
                              RING(0, 1.23, 0, 0, 0, FIGURE_CHEST, 0, 0)};
    kit_add_limb(model, trunk, SNW_COUNT_OF(trunk));
    for (int right = 0; right < 2; right++) {
        const float x = right ? -SHOULDER_SIDE : SHOULDER_SIDE;
        const int arm = FIGURE_ARM + right * FIGURE_TO_RIGHT, forearm = arm + 1;
        const kit_ring sleeve[] = {RING(x, 0.75, 0, 0, 0, forearm, 0, 0),
                                   RING(x, 0.75, 0, 0.052, 0.052, forearm, 0, 0),
                                   RING(x, 0.87, 0, 0.054, 0.054, forearm, 0, 0),
                                   RING(x, 0.93, 0, 0.056, 0.06, forearm, arm, 0.5),
                                   RING(x, 0.99, 0, 0.058, 0.058, arm, 0, 0),
                                   RING(x, 1.14, 0, 0.064, 0.066, arm, 0, 0),
                                   RING(0.95f * x, 1.19, 0, 0.05, 0.052, arm, FIGURE_CHEST, 0.2),
                                   RING(0.9f * x, 1.208, 0, 0, 0, arm, FIGURE_CHEST, 0.3)};
        kit_add_limb(model, sleeve, SNW_COUNT_OF(sleeve));
    }
}

static void add_trousers(kit_model *model) {
    kit_add_ball(model, KIT_XYZ(0, 0.77, 0), KIT_XYZ(0.17, 0.11, 0.12), FIGURE_HIPS);
    for (int right = 0; right < 2; right++) {
        const float x = right ? -FIGURE_HIP_SIDE : FIGURE_HIP_SIDE;
        const int thigh = FIGURE_THIGH + right * FIGURE_TO_RIGHT, shin = thigh + 1, foot = thigh + 2;
        const kit_ring leg[] = {RING(x, 0.08, 0, 0.048, 0.048, shin, foot, 0.7),
                                RING(x, 0.15, 0, 0.058, 0.06, shin, 0, 0),
                                RING(x, 0.35, 0, 0.066, 0.068, shin, 0, 0),
                                RING(x, 0.42, 0, 0.068, 0.076, shin, thigh, 0.5),
                                RING(x, 0.49, 0, 0.073, 0.076, thigh, 0, 0),
                                RING(x, 0.68, 0, 0.085, 0.092, thigh, 0, 0),
                                RING(x, 0.81, 0, 0.08, 0.09, thigh, FIGURE_HIPS, 0.7)};
        kit_add_limb(model, leg, SNW_COUNT_OF(leg));
    }
}

static void add_shoes(kit_model *model) {
    for (int right = 0; right < 2; right++) {
        const float x = right ? -FIGURE_HIP_SIDE : FIGURE_HIP_SIDE, half = 0.115f;
        const float z = FIGURE_TOE_REACH - half;
        const int foot = FIGURE_FOOT + right * FIGURE_TO_RIGHT;
        const kit_ring shoe[] = {RING(x, 0, z, 0, 0, foot, 0, 0),
                                 RING(x, 0, z, 0.066, half, foot, 0, 0),
                                 RING(x, 0.04, z, 0.07, half, foot, 0, 0),
                                 RING(x, 0.075, 0.03, 0.064, 0.096, foot, 0, 0),
                                 RING(x, 0.115, 0, 0.056, 0.06, foot, 0, 0),
                                 RING(x, 0.12, 0, 0, 0, foot, 0, 0)};
        kit_add_limb(model, shoe, SNW_COUNT_OF(shoe));
    }
}

static void add_head_and_hands(kit_model *model) {
    const kit_ring head[] = {RING(0, 1.24, 0, 0, 0, FIGURE_HEAD, 0, 0),
                             RING(0, 1.26, 0, 0.11, 0.11, FIGURE_HEAD, 0, 0),
                             RING(0, 1.31, 0, 0.18, 0.178, FIGURE_HEAD, 0, 0),
                             RING(0, 1.38, 0, HEAD_RADIUS, 0.19, FIGURE_HEAD, 0, 0),
                             RING(0, 1.46, 0, HEAD_RADIUS, 0.19, FIGURE_HEAD, 0, 0),
                             RING(0, 1.54, 0, 0.18, 0.175, FIGURE_HEAD, 0, 0)};
    kit_add_limb(model, head, SNW_COUNT_OF(head));
    kit_add_ball(model, KIT_XYZ(0, 1.395, 0.19), KIT_XYZ(0.026, 0.02, 0.026), FIGURE_HEAD);
    for (int right = 0; right < 2; right++) {
        kit_add_ball(model, KIT_XYZ(right ? -SHOULDER_SIDE : SHOULDER_SIDE, 0.7, 0.005),
                     KIT_XYZ(0.045, 0.068, 0.056), (uint8_t)(FIGURE_HAND + right * FIGURE_TO_RIGHT));
    }
}

static void add_hat_scarf_and_pack(kit_model *model) {
    const kit_ring hat[] = {RING(0, 1.5, 0, 0.18, 0.17, FIGURE_HEAD, 0, 0),
                            RING(0, 1.505, 0, 0.212, 0.204, FIGURE_HEAD, 0, 0),
                            RING(0, 1.56, 0, 0.206, 0.2, FIGURE_HEAD, 0, 0),
                            RING(0, 1.565, 0, 0.186, 0.18, FIGURE_HEAD, 0, 0),
                            RING(0, 1.63, -0.01, 0.14, 0.14, FIGURE_HEAD, 0, 0),
                            RING(0, 1.67, -0.02, 0.07, 0.07, FIGURE_HEAD, 0, 0),
                            RING(0, 1.68, -0.02, 0, 0, FIGURE_HEAD, 0, 0)};
    kit_add_limb(model, hat, SNW_COUNT_OF(hat));
    kit_add_ball(model, KIT_XYZ(0, 1.705, -0.025), KIT_XYZ(0.045, 0.045, 0.045), FIGURE_HEAD);
    kit_add_ball(model, KIT_XYZ(0, 1.225, 0), KIT_XYZ(0.13, 0.05, 0.125), FIGURE_CHEST);
    kit_add_ball(model, KIT_XYZ(0, 1.03, -0.16), KIT_XYZ(0.15, 0.18, 0.11), FIGURE_CHEST);
}

/* Lays a flat ball on the front of the head, with its ends raised by `curl`. */
static void add_feature(kit_model *model, float x, float y, float width, float height, float curl) {
    const uint32_t first = model->vertex_count;
    kit_add_ball(model, KIT_XYZ(x, y, 0), KIT_XYZ(width, height, 0.012), FIGURE_HEAD);
    for (uint32_t i = first; i < model->vertex_count; i++) {
        vec3s *point = &model->vertices[i].position;
        const float across = (point->x - x) / width;
        point->y += curl * across * across;
        point->z += 0.191f - 0.24f * fabsf(point->x) - 0.12f * fmaxf(0, 1.38f - point->y);
    }
}

/* `morph` is the target to show in full, or FIGURE_MORPH_COUNT for none. */
static void add_face(kit_model *model, int morph) {
    const bool smile = morph == FIGURE_SMILE, blink = morph == FIGURE_BLINK, gasp = morph == FIGURE_SURPRISE;
    for (int side = -1; side <= 1; side += 2) {
        add_feature(model, 0.072f * (float)side, blink ? 1.428f : 1.44f, blink || gasp ? 0.026f : 0.02f,
                    blink  ? 0.004f
                    : gasp ? 0.04f
                           : 0.03f,
                    blink ? 0.006f : 0);
    }
    add_feature(model, 0, 1.335f,
                smile  ? 0.068f
                : gasp ? 0.026f
                       : 0.04f,
                smile  ? 0.016f
                : gasp ? 0.028f
                       : 0.006f,
                smile  ? 0.03f
                : gasp ? 0
                       : 0.007f);
}

static uint32_t add_skinned_node(kit_model *model, const char *name) {
    const uint32_t node = kit_add_node(model, name, SINEW_NONE, KIT_XYZ(0, 0, 0));
    model->nodes[node].skinned = true;
    return node;
}

kit_model *figure_create(void) {
    static const char *const morphs[] = {
        [FIGURE_SMILE] = "Smile", [FIGURE_BLINK] = "Blink", [FIGURE_SURPRISE] = "Surprise"};
    static void (*const parts[])(kit_model *) = {[SKIN] = add_head_and_hands,
                                                 [JACKET] = add_jacket,
                                                 [TROUSERS] = add_trousers,
                                                 [SHOES] = add_shoes,
                                                 [WOOL] = add_hat_scarf_and_pack};
    kit_model *model = kit_model_create("Figure");
    for (size_t i = 0; i < SNW_COUNT_OF(materials); i++) {
        kit_add_material(model, materials[i]);
    }
    add_skeleton(model);

    kit_begin_surface(model, add_skinned_node(model, "Face"), FEATURES);
    add_face(model, FIGURE_MORPH_COUNT);
    for (int morph = 0; morph < FIGURE_MORPH_COUNT; morph++) {
        kit_begin_morph(model, morphs[morph]);
        add_face(model, morph);
    }
    const uint32_t body = add_skinned_node(model, "Body");
    for (uint32_t material = 0; material < SNW_COUNT_OF(parts); material++) {
        kit_begin_surface(model, body, material);
        parts[material](model);
    }
    figure_add_animations(model);
    return model;
}
