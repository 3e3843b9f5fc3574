/* The arm's nodes, materials and meshes. */
#include "arm/arm.h"

#include "kit/shapes.h"
#include "runtime/base/arena.h"

enum {
    LAMP,
    PAINT,
    CASTING,
    STEEL,
    TABLE,
    RUBBER,
    HOSE,
    BRASS,
    ANODISED
};

static const kit_material materials[] = {
    [LAMP] = {"Lamp", {0.08f, 0.08f, 0.08f}, 0, 0.25f, {ARM_LAMP_READY}},
    [PAINT] = {"Paint", {0.9f, 0.24f, 0.015f}, 0, 0.38f, {0}},
    [CASTING] = {"Casting", {0.03f, 0.035f, 0.045f}, 0.2f, 0.5f, {0}},
    [STEEL] = {"Steel", {0.62f, 0.64f, 0.67f}, 0.7f, 0.35f, {0}},
    [TABLE] = {"Table", {0.3f, 0.33f, 0.37f}, 0.1f, 0.7f, {0}},
    [RUBBER] = {"Rubber", {0.55f, 0.02f, 0.02f}, 0, 0.8f, {0}},
    [HOSE] = {"Hose", {0.015f, 0.018f, 0.022f}, 0, 0.45f, {0}},
    [BRASS] = {"Brass", {0.85f, 0.6f, 0.2f}, 0.7f, 0.35f, {0}},
    [ANODISED] = {"Anodised", {0.02f, 0.22f, 0.75f}, 0.4f, 0.35f, {0}},
};

static void add_bolt_circle(kit_model *model, vec3s centre, float radius, int count) {
    for (int i = 0; i < count; i++) {
        const float angle = 2 * GLM_PIf * ((float)i + 0.5f) / (float)count;
        const vec3s offset = KIT_XYZ(radius * cosf(angle), 0, radius * sinf(angle));
        kit_add_cylinder(model, glms_vec3_add(centre, offset), KIT_Y, 0.007f, 0.008f);
    }
}

static void add_stand(kit_model *model, uint32_t table, const char *name, double yaw, double height) {
    const vec3s top = KIT_XYZ(ARM_STAND_REACH * cos(yaw), height, -ARM_STAND_REACH * sin(yaw));
    const uint32_t stand = kit_add_node(model, name, table, top);
    model->nodes[stand].rotation = glms_quat((float)yaw, 0, 1, 0);
    kit_begin_surface(model, stand, CASTING);
    kit_add_box(model, KIT_XYZ(0, -0.008, 0), KIT_XYZ(0.12, 0.016, 0.12), KIT_Y, 0.014f);
    kit_add_cylinder(model, KIT_XYZ(0, 0.007 - height, 0), KIT_Y, 0.055f, 0.014f);
    kit_begin_surface(model, stand, STEEL);
    kit_add_cylinder(model, KIT_XYZ(0, -height / 2, 0), KIT_Y, 0.02f, (float)height - 0.01f);
}

static void add_lamp(kit_model *model, uint32_t table) {
    static const kit_outline_point glass[] = {{0.026f, 0},      {0.026f, 0.04f},  {0.024f, 0.05f},
                                              {0.018f, 0.059f}, {0.009f, 0.064f}, {0, 0.065f}};
    const uint32_t lamp = kit_add_node(model, "Lamp", table, KIT_XYZ(-0.13, 0.24, 0.35));
    kit_begin_surface(model, lamp, LAMP);
    kit_add_lathe(model, KIT_XYZ(0, 0, 0), KIT_Y, glass, SNW_COUNT_OF(glass));
    kit_begin_surface(model, lamp, CASTING);
    kit_add_cylinder(model, KIT_XYZ(0, -0.014, 0), KIT_Y, 0.029f, 0.028f);
    kit_add_cylinder(model, KIT_XYZ(0, -0.232, 0), KIT_Y, 0.034f, 0.016f);
    kit_begin_surface(model, lamp, STEEL);
    kit_add_cylinder(model, KIT_XYZ(0, -0.125, 0), KIT_Y, 0.008f, 0.21f);
}

static uint32_t add_base(kit_model *model, uint32_t table) {
    static const kit_outline_point foot[] = {{0.135f, 0},    {0.135f, 0.014f}, {0.13f, 0.019f},
                                             {0.1f, 0.019f}, {0.088f, 0.082f}, {0.08f, 0.09f},
                                             {0, 0.09f}};
    const uint32_t base = kit_add_node(model, "Base", table, KIT_XYZ(0, 0, 0));
    kit_begin_surface(model, base, CASTING);
    kit_add_lathe(model, KIT_XYZ(0, 0, 0), KIT_Y, foot, SNW_COUNT_OF(foot));
    kit_begin_surface(model, base, STEEL);
    add_bolt_circle(model, KIT_XYZ(0, 0.022, 0), 0.116f, 6);
    return base;
}

static uint32_t add_turret(kit_model *model, uint32_t base) {
    const uint32_t turret = kit_add_node(model, "Turret", base, KIT_XYZ(0, ARM_TURRET_HEIGHT, 0));
    kit_begin_surface(model, turret, PAINT);
    kit_add_cylinder(model, KIT_XYZ(0, 0.022, 0), KIT_Y, 0.092f, 0.04f);
    for (int side = -1; side <= 1; side += 2) {
        kit_add_box(model, KIT_XYZ(0, 0.097, side * 0.052), KIT_XYZ(0.116, 0.182, 0.026), KIT_Z, 0.058f);
    }
    kit_begin_surface(model, turret, CASTING);
    kit_add_box(model, KIT_XYZ(-0.095, 0.035, 0), KIT_XYZ(0.07, 0.05, 0.07), KIT_Y, 0.012f);
    return turret;
}

/* A joint about Z, with the motor on its axis and the link that it swings. */
static uint32_t add_link(kit_model *model, const char *name, uint32_t parent, vec3s at, float length,
                         float radius, float motor_length) {
    const uint32_t joint = kit_add_node(model, name, parent, at);
    kit_begin_surface(model, joint, PAINT);
    kit_add_box(model, KIT_XYZ(length / 2, 0, 0), KIT_XYZ(length + 2 * radius, 2 * radius, 1.6f * radius),
                KIT_Z, radius);
    kit_begin_surface(model, joint, CASTING);
    kit_add_cylinder(model, KIT_XYZ(0, 0, 0), KIT_Z, 0.04f, motor_length);
    kit_add_box(model, KIT_XYZ(length / 2, 0, 0), KIT_XYZ(length / 2, 0.6f * radius, 1.6f * radius + 0.004f),
                KIT_Z, 0.3f * radius);
    kit_begin_surface(model, joint, STEEL);
    kit_add_cylinder(model, KIT_XYZ(0, 0, 0), KIT_Z, 0.022f, motor_length + 0.01f);
    return joint;
}

/* Bellows over a lip, hanging from the origin. */
static void add_cup_shape(kit_model *model, float length, float flare) {
    const kit_outline_point outline[] = {{0, -0.85f * length},
                                         {0.024f + flare, -length},
                                         {0.026f + flare, -0.95f * length},
                                         {0.012f, -0.7f * length},
                                         {0.02f + flare / 2, -0.55f * length},
                                         {0.011f, -0.4f * length},
                                         {0.019f + flare / 2, -0.25f * length},
                                         {0.01f, -0.1f * length},
                                         {0.01f, 0}};
    kit_add_lathe(model, KIT_XYZ(0, 0, 0), KIT_Y, outline, SNW_COUNT_OF(outline));
}

static void add_hand(kit_model *model, arm_nodes *nodes) {
    nodes->wrist = kit_add_node(model, "Wrist", nodes->elbow, KIT_XYZ(ARM_FOREARM_LENGTH, 0, 0));
    kit_begin_surface(model, nodes->wrist, CASTING);
    for (int side = -1; side <= 1; side += 2) {
        kit_add_box(model, KIT_XYZ(0, -0.022, side * 0.034), KIT_XYZ(0.056, 0.1, 0.014), KIT_Z, 0.028f);
    }
    kit_begin_surface(model, nodes->wrist, STEEL);
    kit_add_cylinder(model, KIT_XYZ(0, 0, 0), KIT_Z, 0.016f, 0.09f);

    const double drop = 0.075;
    const uint32_t gripper = kit_add_node(model, "Gripper", nodes->wrist, KIT_XYZ(0, -drop, 0));
    kit_begin_surface(model, gripper, PAINT);
    kit_add_box(model, KIT_XYZ(0, 0.004, 0), KIT_XYZ(0.07, 0.032, 0.136), KIT_Y, 0.012f);
    kit_begin_surface(model, gripper, BRASS);
    kit_add_cylinder(model, KIT_XYZ(0, -0.022, 0), KIT_Y, 0.012f, 0.028f);

    for (int i = 0; i < 2; i++) {
        nodes->fingers[i] = kit_add_node(model, i ? "FingerRight" : "FingerLeft", gripper,
                                         KIT_XYZ(0, 0, i ? ARM_FINGER_OPEN : -ARM_FINGER_OPEN));
        kit_begin_surface(model, nodes->fingers[i], STEEL);
        kit_add_box(model, KIT_XYZ(0, -0.05, 0), KIT_XYZ(0.028, 0.1, ARM_FINGER_THICKNESS), KIT_Z, 0.008f);
    }

    nodes->cup = kit_add_node(model, "SuctionCup", gripper, KIT_XYZ(0, drop - ARM_GRIPPER_LENGTH, 0));
    kit_begin_surface(model, nodes->cup, RUBBER);
    add_cup_shape(model, (float)ARM_CUP_LENGTH, 0);
    kit_begin_morph(model, "Pressed");
    add_cup_shape(model, (float)(ARM_CUP_LENGTH - ARM_CUP_STROKE), 0.004f);
}

static void add_fitting(kit_model *model, const char *name, uint32_t parent, vec3s at) {
    kit_begin_surface(model, kit_add_node(model, name, parent, at), BRASS);
    kit_add_cylinder(model, KIT_XYZ(0, 0, 0), KIT_Y, 0.014f, 0.026f);
}

/* The vacuum hose runs over the back of both links. Its skin is bound to the arm's own joints. */
static void add_hose(kit_model *model, const arm_nodes *nodes) {
    const uint8_t turret = kit_add_joint(model, nodes->turret), upper = kit_add_joint(model, nodes->shoulder);
    const uint8_t fore = kit_add_joint(model, nodes->elbow), wrist = kit_add_joint(model, nodes->wrist);
    model->skin_name = "Hose";
    const vec3s inlet = KIT_XYZ(-0.108, 0.07, 0), outlet = KIT_XYZ(0.046, -0.064, 0);
    add_fitting(model, "HoseInlet", nodes->turret, inlet);
    add_fitting(model, "HoseOutlet", nodes->wrist, outlet);

    /* Each point is given in the space of its joint. */
    kit_tube_point path[] = {{inlet, turret},
                             {KIT_XYZ(-0.106, 0.15, 0), turret},
                             {KIT_XYZ(0.13, 0.066, 0), upper},
                             {KIT_XYZ(0.26, 0.063, 0), upper},
                             {KIT_XYZ(0.39, 0.066, 0), upper},
                             {KIT_XYZ(-0.02, 0.07, 0), fore},
                             {KIT_XYZ(0.11, 0.051, 0), fore},
                             {KIT_XYZ(0.22, 0.053, 0), fore},
                             {KIT_XYZ(0.054, 0.01, 0), wrist},
                             {outlet, wrist}};
    const size_t clamps[] = {3, 6};
    for (size_t i = 0; i < SNW_COUNT_OF(clamps); i++) {
        const kit_tube_point *point = &path[clamps[i]];
        kit_begin_surface(model, model->joints[point->joint], STEEL);
        kit_add_box(model, KIT_XYZ(point->position.x, point->position.y - 0.008, 0),
                    KIT_XYZ(0.016, 0.046, 0.03), KIT_X, 0.015f);
    }
    for (size_t i = 0; i < SNW_COUNT_OF(path); i++) {
        const mat4s joint = kit_rest_matrix(model, model->joints[path[i].joint]);
        path[i].position = glms_mat4_mulv3(joint, path[i].position, 1);
    }
    const uint32_t hose = kit_add_node(model, "Hose", SINEW_NONE, KIT_XYZ(0, 0, 0));
    model->nodes[hose].skinned = true;
    kit_begin_surface(model, hose, HOSE);
    kit_add_tube(model, path, SNW_COUNT_OF(path), 0.009f, 0.002f);
}

/* The part's origin is the middle of its top, where the cup takes it. */
static uint32_t add_part(kit_model *model, uint32_t table) {
    const uint32_t part = kit_add_node(model, "Part", table, KIT_XYZ(0, 0, 0));
    kit_begin_surface(model, part, ANODISED);
    kit_add_box(model, KIT_XYZ(0, -ARM_PART_HEIGHT / 2, 0),
                KIT_XYZ(ARM_PART_WIDTH, ARM_PART_HEIGHT, ARM_PART_WIDTH), KIT_Y, 0.01f);
    return part;
}

kit_model *arm_create(void) {
    kit_model *model = kit_model_create("Fixture");
    for (size_t i = 0; i < SNW_COUNT_OF(materials); i++) {
        kit_add_material(model, materials[i]);
    }
    const uint32_t table = kit_add_node(model, "Table", SINEW_NONE, KIT_XYZ(0, 0.03, 0));
    kit_begin_surface(model, table, TABLE);
    kit_add_box(model, KIT_XYZ(0.14, -0.015, 0), KIT_XYZ(0.7, 0.03, 0.86), KIT_Y, 0.04f);

    arm_nodes nodes = {.turret = add_turret(model, add_base(model, table))};
    nodes.shoulder =
        add_link(model, "Shoulder", nodes.turret, KIT_XYZ(0, ARM_SHOULDER_HEIGHT - ARM_TURRET_HEIGHT, 0),
                 (float)ARM_UPPER_LENGTH, 0.046f, 0.16f);
    nodes.elbow = add_link(model, "Elbow", nodes.shoulder, KIT_XYZ(ARM_UPPER_LENGTH, 0, 0),
                           (float)ARM_FOREARM_LENGTH, 0.033f, 0.11f);
    add_hand(model, &nodes);
    nodes.part = add_part(model, table);
    add_stand(model, table, "InfeedStand", -ARM_STAND_YAW, ARM_INFEED_HEIGHT);
    add_stand(model, table, "OutfeedStand", ARM_STAND_YAW, ARM_OUTFEED_HEIGHT);
    add_lamp(model, table);
    arm_set_rest_pose(model, &nodes);
    add_hose(model, &nodes);
    arm_add_animations(model, &nodes);
    return model;
}
