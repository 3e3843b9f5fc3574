/* The figure's clips. A gait places each toe, and the legs are solved to reach it, so a planted foot moves
 * back at exactly the gait's speed. The left foot lands at phase 0, and the right at one half. */
#include "figure/figure.h"

enum {
    STEPS = 48 /* From key to key, in one clip. */
};

#define TURN (2 * GLM_PIf)

typedef struct posture {
    vec3s hips;
    versors rotations[FIGURE_JOINT_COUNT];
} posture;

/* Lengths are metres, and angles radians. */
typedef struct gait {
    float seconds, speed;
    float stance;      /* The share of the cycle for which a foot is down. */
    float landing;     /* How far ahead of the hips the ankle lands. */
    float lift, push;  /* The toe's height in the swing, and the foot's tilt as it leaves. */
    float height, bob; /* Of the hips. */
    float lowest;      /* The phase at which they are. */
    float lean, swing, elbow;
    bool plays_once; /* Its end is not its start. */
} gait;

static const gait walk = {.seconds = 0.9f,
                          .speed = 1.2f,
                          .stance = 0.58f,
                          .landing = 0.25f,
                          .lift = 0.06f,
                          .push = 0.85f,
                          .height = 0.72f,
                          .bob = 0.024f,
                          .lowest = 0,
                          .lean = 0.04f,
                          .swing = 0.45f,
                          .elbow = 0.35f};
static const gait run = {.seconds = 0.64f,
                         .speed = 3,
                         .stance = 0.32f,
                         .landing = 0.2f,
                         .lift = 0.2f,
                         .push = 1.1f,
                         .height = 0.7f,
                         .bob = 0.03f,
                         .lowest = 0.14f,
                         .lean = 0.2f,
                         .swing = 0.8f,
                         .elbow = 1.45f};

static versors turned(float pitch, float yaw, float roll) {
    return glms_quat_mul(glms_quat(yaw, 0, 1, 0),
                         glms_quat_mul(glms_quat(pitch, 1, 0, 0), glms_quat(roll, 0, 0, 1)));
}

/* Rises from 0 at `from` to 1 at `peak`, and is back at `to`. */
static float hump(float from, float peak, float to, float at) {
    return glm_smoothstep(from, peak, at) - glm_smoothstep(peak, to, at);
}

/* Puts the front of a sole at `toe`, whose x counts from its place at rest. `tilt` raises the heel. */
static void place_foot(posture *pose, int right, vec3s toe, float tilt) {
    const float x = right ? -FIGURE_HIP_SIDE : FIGURE_HIP_SIDE;
    const versors foot = turned(tilt, 0, 0), to_hips = glms_quat_conjugate(pose->rotations[FIGURE_HIPS]);
    const vec3s ankle =
        glms_vec3_add(KIT_XYZ(x + toe.x, toe.y, toe.z),
                      glms_quat_rotatev(foot, KIT_XYZ(0, FIGURE_ANKLE_HEIGHT, -FIGURE_TOE_REACH)));
    const vec3s reach =
        glms_vec3_sub(glms_quat_rotatev(to_hips, glms_vec3_sub(ankle, pose->hips)), KIT_XYZ(x, 0, 0));
    const float length = glms_vec3_norm(reach);
    kit_require(length < 2 * FIGURE_LEG_BONE, "feet that its legs can reach");
    const float bend = acosf(length / (2 * FIGURE_LEG_BONE));
    const versors line = turned(atan2f(-reach.z, -reach.y), 0, asinf(reach.x / length));

    versors *leg = pose->rotations + FIGURE_THIGH + right * FIGURE_TO_RIGHT;
    leg[0] = glms_quat_mul(line, turned(-bend, 0, 0));
    leg[1] = turned(2 * bend, 0, 0);
    leg[2] = glms_quat_mul(glms_quat_conjugate(glms_quat_mul(leg[0], leg[1])), glms_quat_mul(to_hips, foot));
}

static void hang_arm(posture *pose, int right, float back, float out, float elbow) {
    versors *arm = pose->rotations + FIGURE_ARM + right * FIGURE_TO_RIGHT;
    arm[0] = turned(back, 0, right ? -out : out);
    arm[1] = turned(-elbow, 0, 0);
}

static void step(const gait *style, float phase, int right, posture *pose) {
    const float length = style->speed * style->seconds, front = style->landing + FIGURE_TOE_REACH;
    const float swung = fmaxf(0, (phase - style->stance) / (1 - style->stance));
    /* Over the ground, the toe waits and then eases one stride ahead. */
    const float ahead = front + length * (glm_smooth(swung) - phase);
    const float height = style->lift * sinf(GLM_PIf * swung);
    place_foot(pose, right, KIT_XYZ(0, height, ahead),
               style->push * hump(0.45f * style->stance, style->stance + 0.07f, 0.95f, phase));
    const float back = cosf(TURN * phase);
    hang_arm(pose, right, style->swing * back + 0.1f * style->elbow, 0.14f, style->elbow - 0.2f * back);
}

static void stride(const gait *style, float phase, posture *pose) {
    const float twist = 0.25f * style->swing * cosf(TURN * phase), sway = sinf(TURN * phase);
    const float dip = cosf(2 * TURN * (phase - style->lowest));
    pose->hips = KIT_XYZ(0.014f * sway, style->height - style->bob * dip, 0);
    pose->rotations[FIGURE_HIPS] = turned(0, -0.6f * twist, 0.025f * sway);
    pose->rotations[FIGURE_SPINE] = turned(style->lean + 0.015f * dip, 0.7f * twist, -0.035f * sway);
    pose->rotations[FIGURE_CHEST] = turned(0, 0.8f * twist, 0);
    pose->rotations[FIGURE_HEAD] = turned(-0.7f * style->lean, -0.8f * twist, 0);
    step(style, phase, 0, pose);
    step(style, fmodf(phase + 0.5f, 1), 1, pose);
}

/* The stride in reverse, from the moment at which the left foot leaves the ground. */
static void stride_back(const gait *style, float phase, posture *pose) {
    stride(style, fmodf(1 + style->stance - phase, 1), pose);
}

/* Steps to the left, or with a negative speed to the right. The feet are set wide, so that they never cross.
 */
static void sidestep(const gait *style, float phase, posture *pose) {
    const float length = style->speed * style->seconds, dip = cosf(2 * TURN * phase);
    pose->hips = KIT_XYZ(0, style->height - style->bob * dip, 0);
    pose->rotations[FIGURE_HIPS] = turned(0, 0, 0.03f * sinf(TURN * phase));
    pose->rotations[FIGURE_SPINE] = turned(style->lean, 0, -0.07f * style->speed);
    pose->rotations[FIGURE_CHEST] = turned(0, 0.1f * style->speed, -0.03f * sinf(TURN * phase));
    pose->rotations[FIGURE_HEAD] = turned(-style->lean, 0, 0.05f * style->speed);
    for (int right = 0; right < 2; right++) {
        const float own = fmodf(phase + 0.5f * (float)right, 1);
        const float swung = fmaxf(0, (own - style->stance) / (1 - style->stance));
        const float across =
            (right ? -0.125f : 0.125f) + length * (style->stance / 2 + glm_smooth(swung) - own);
        const float raised = sinf(GLM_PIf * swung);
        place_foot(pose, right, KIT_XYZ(across, style->lift * raised, FIGURE_TOE_REACH),
                   style->push * raised);
        hang_arm(pose, right, 0.1f, 0.3f + 0.05f * dip, style->elbow);
    }
}

/* The jump's clips leave the flight itself to the host. `tuck` goes from 0, standing, to 1 in the air. */
static void fly(float tuck, float flutter, posture *pose) {
    pose->rotations[FIGURE_SPINE] = turned(0.12f * tuck, 0, 0);
    pose->rotations[FIGURE_HEAD] = turned(0.05f * tuck, 0, 0);
    for (int right = 0; right < 2; right++) {
        const float side = right ? -1 : 1;
        const vec3s toe = KIT_XYZ(0.03f * side * tuck, (0.12f + 0.04f * side) * tuck,
                                  FIGURE_TOE_REACH + side * (0.12f * tuck + 0.03f * flutter) - 0.04f * tuck);
        place_foot(pose, right, toe, 0.5f * tuck);
        hang_arm(pose, right, -0.3f * tuck, 0.13f + 0.9f * tuck + 0.1f * flutter, 0.2f + 0.5f * tuck);
    }
}

static void jump(const gait *style, float phase, posture *pose) {
    pose->hips = KIT_XYZ(0, style->height - style->bob * (1 - glm_smoothstep(0, 0.3f, phase)), 0);
    fly(glm_smoothstep(0.15f, 1, phase), 0, pose);
}

static void fall(const gait *style, float phase, posture *pose) {
    pose->hips = KIT_XYZ(0, style->height, 0);
    fly(1, sinf(TURN * phase), pose);
}

static void land(const gait *style, float phase, posture *pose) {
    const float crouch = hump(0, 0.25f, 1, phase);
    pose->hips = KIT_XYZ(0, style->height - style->bob * crouch, -0.07f * crouch);
    pose->rotations[FIGURE_SPINE] = turned(0.45f * crouch, 0, 0);
    pose->rotations[FIGURE_HEAD] = turned(-0.25f * crouch, 0, 0);
    for (int right = 0; right < 2; right++) {
        place_foot(pose, right, KIT_XYZ(0, 0, FIGURE_TOE_REACH), 0);
        hang_arm(pose, right, -0.6f * crouch, 0.13f + 0.35f * crouch, 0.2f + 0.6f * crouch);
    }
}

static void idle(const gait *style, float phase, posture *pose) {
    (void)style;
    const float sway = sinf(TURN * phase), breath = sinf(2 * TURN * phase);
    pose->hips = KIT_XYZ(0.022f * sway, 0.746f + 0.004f * breath, 0);
    pose->rotations[FIGURE_HIPS] = turned(0, 0.04f * sway, 0.02f * sway);
    pose->rotations[FIGURE_SPINE] = turned(0.015f * breath, 0, -0.03f * sway);
    pose->rotations[FIGURE_CHEST] = turned(-0.03f * breath, 0.05f * sway, 0);
    pose->rotations[FIGURE_HEAD] = turned(0.02f * breath, 0.3f * sway, 0);
    for (int right = 0; right < 2; right++) {
        place_foot(pose, right, KIT_XYZ(0, 0, FIGURE_TOE_REACH), 0);
        hang_arm(pose, right, 0.04f, 0.13f + 0.02f * breath, 0.2f + 0.04f * breath);
    }
}

/* Stands as the idle does, so that the clip is whole; a mask picks the arm out of it. */
static void wave(const gait *style, float phase, posture *pose) {
    idle(style, phase, pose);
    const float raised = glm_smoothstep(0, 0.22f, phase) - glm_smoothstep(0.78f, 1, phase);
    const float flap = sinf(4 * TURN * phase);
    versors *arm = pose->rotations + FIGURE_ARM + FIGURE_TO_RIGHT;
    arm[0] = turned(0.04f, 0.3f * raised, -0.13f - 1.6f * raised);
    arm[1] = turned(-0.2f, 0, -raised * (0.8f + 0.45f * flap));
    arm[2] = turned(0, 1.2f * raised, -0.2f * raised * flap);
    pose->rotations[FIGURE_HEAD] = turned(-0.08f * raised, 0, -0.12f * raised);
}

/* A channel with even keys, unless it would stay at `rest`. */
static void add_keys(kit_model *model, kit_target target, float seconds, const float *values,
                     const float *rest) {
    float times[STEPS + 1];
    bool moves = false;
    for (uint32_t key = 0; key <= STEPS; key++) {
        times[key] = seconds * ((float)key / STEPS);
        for (uint32_t i = 0; i < target.width; i++) {
            moves = moves || values[key * target.width + i] != rest[i];
        }
    }
    if (moves) {
        kit_add_channel(model, target, SINEW_INTERPOLATION_LINEAR, STEPS + 1, times, values);
    }
}

static void add_clip(kit_model *model, const char *name, const gait *style, float root_speed,
                     void (*move)(const gait *, float, posture *)) {
    vec3s hips[STEPS + 1];
    versors rotations[FIGURE_JOINT_COUNT][STEPS + 1];
    for (int key = 0; key <= STEPS; key++) {
        posture pose = {.hips = model->nodes[FIGURE_HIPS].translation};
        glms_quat_identity_array(pose.rotations, FIGURE_JOINT_COUNT);
        move(style, (float)(style->plays_once ? key : key % STEPS) / STEPS, &pose);
        hips[key] = pose.hips;
        for (int joint = 0; joint < FIGURE_JOINT_COUNT; joint++) {
            rotations[joint][key] = glms_quat_normalize(pose.rotations[joint]);
        }
    }
    kit_begin_animation(model, name);
    /* Keyed even in place, or a receiver would leave the root where a travelling clip put it. */
    kit_add_channel(model, (kit_target){FIGURE_ROOT, SINEW_PATH_TRANSLATION, 3, NULL},
                    SINEW_INTERPOLATION_LINEAR, 2, (float[]){0, style->seconds},
                    (float[]){0, 0, 0, 0, 0, root_speed * style->seconds});
    add_keys(model, (kit_target){FIGURE_HIPS, SINEW_PATH_TRANSLATION, 3, NULL}, style->seconds,
             (const float *)hips, model->nodes[FIGURE_HIPS].translation.raw);
    for (uint32_t joint = 0; joint < FIGURE_JOINT_COUNT; joint++) {
        add_keys(model, (kit_target){joint, SINEW_PATH_ROTATION, 4, NULL}, style->seconds,
                 (const float *)rotations[joint], model->nodes[joint].rotation.raw);
    }
}

static void add_expressions(kit_model *model) {
    float weights[STEPS + 1][FIGURE_MORPH_COUNT];
    for (int key = 0; key <= STEPS; key++) {
        const float at = (float)key;
        weights[key][FIGURE_SMILE] = glm_smoothstep(0, 6, at) - glm_smoothstep(19, 24, at);
        weights[key][FIGURE_BLINK] = hump(13, 15, 17, at) + hump(26, 27, 29, at);
        weights[key][FIGURE_SURPRISE] = glm_smoothstep(31, 34, at) - glm_smoothstep(41, 47, at);
    }
    kit_begin_animation(model, "Expressions");
    add_keys(model, (kit_target){FIGURE_FACE, SINEW_PATH_WEIGHTS, FIGURE_MORPH_COUNT, NULL}, 4,
             (const float *)weights, weights[0]);
}

void figure_add_animations(kit_model *model) {
    add_clip(model, "Idle", &(gait){.seconds = 4}, 0, idle);
    add_clip(model, "Walk", &walk, 0, stride);
    add_clip(model, "Run", &run, 0, stride);
    add_clip(model, "Wave", &(gait){.seconds = 2}, 0, wave);
    add_clip(model, "WalkTravel", &walk, walk.speed, stride);
    add_clip(model, "RunTravel", &run, run.speed, stride);
    add_expressions(model);
    add_clip(model, "WalkBack", &walk, 0, stride_back);
    gait strafe = {.seconds = 0.64f,
                   .speed = 0.8f,
                   .stance = 0.5f,
                   .lift = 0.05f,
                   .push = 0.25f,
                   .height = 0.68f,
                   .bob = 0.01f,
                   .lean = 0.1f,
                   .elbow = 0.9f};
    add_clip(model, "StrafeLeft", &strafe, 0, sidestep);
    strafe.speed = -strafe.speed;
    add_clip(model, "StrafeRight", &strafe, 0, sidestep);
    add_clip(model, "Jump", &(gait){.seconds = 0.35f, .height = 0.746f, .bob = 0.12f, .plays_once = true}, 0,
             jump);
    add_clip(model, "Fall", &(gait){.seconds = 0.8f, .height = 0.746f}, 0, fall);
    add_clip(model, "Land", &(gait){.seconds = 0.6f, .height = 0.746f, .bob = 0.2f}, 0, land);
}
