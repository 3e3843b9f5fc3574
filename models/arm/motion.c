/* The arm's clips. The cycle is planned as the wrist's yaw, reach and height, each easing from stop to stop;
 * the joints' angles follow from the triangle of the two links. The part goes to the outfeed stand and comes
 * back, so the cycle closes. */
#include "arm/arm.h"

#include "runtime/base/arena.h"

#define CYCLE_SECONDS 8.0
#define CYCLE_KEYS 81 /* One every 0.1 s, which puts a key on each stop. */

/* Heights of the wrist. */
#define HOLD (ARM_GRIPPER_LENGTH + ARM_CUP_LENGTH - ARM_CUP_STROKE)
#define INFEED (ARM_INFEED_HEIGHT + ARM_PART_HEIGHT + HOLD)
#define OUTFEED (ARM_OUTFEED_HEIGHT + ARM_PART_HEIGHT + HOLD)
#define TOUCH ARM_CUP_STROKE
#define CLEAR 0.47
#define HOME_REACH 0.36

#define LAMP_BUSY 1.0f, 0.42f, 0.0f
#define LAMP_FAULT 1.0f, 0.02f, 0.01f
#define LAMP_OFF 0.0f, 0.0f, 0.0f

typedef struct stop {
    double seconds;
    double value;
} stop;

static const stop yaws[] = {{0, 0},
                            {0.8, -ARM_STAND_YAW},
                            {1.9, -ARM_STAND_YAW},
                            {3.0, ARM_STAND_YAW},
                            {5.2, ARM_STAND_YAW},
                            {6.2, -ARM_STAND_YAW},
                            {7.3, -ARM_STAND_YAW},
                            {8, 0}};
static const stop reaches[] = {
    {0, HOME_REACH}, {0.8, ARM_STAND_REACH}, {7.3, ARM_STAND_REACH}, {8, HOME_REACH}};
static const stop heights[] = {
    {0, CLEAR},     {0.4, CLEAR},           {1.2, INFEED + TOUCH}, {1.4, INFEED},
    {1.6, INFEED},  {2.3, CLEAR},           {2.7, CLEAR},          {3.3, OUTFEED},
    {3.5, OUTFEED}, {3.7, OUTFEED + TOUCH}, {4.1, CLEAR},          {4.6, OUTFEED + TOUCH},
    {4.8, OUTFEED}, {5.0, OUTFEED},         {5.5, CLEAR},          {5.9, CLEAR},
    {6.6, INFEED},  {6.8, INFEED},          {7.0, INFEED + TOUCH}, {7.6, CLEAR},
    {8, CLEAR}};
static const stop presses[] = {{0, 0},   {1.2, 0}, {1.4, 1}, {3.5, 1}, {3.7, 0},
                               {4.6, 0}, {4.8, 1}, {6.8, 1}, {7.0, 0}, {8, 0}};

static double ease(const stop *stops, size_t count, double seconds) {
    size_t next = 1;
    while (next + 1 < count && stops[next].seconds < seconds) {
        next++;
    }
    const stop from = stops[next - 1], to = stops[next];
    const double u = fmin(1, fmax(0, (seconds - from.seconds) / (to.seconds - from.seconds)));
    return from.value + (to.value - from.value) * u * u * (3 - 2 * u);
}

#define EASE(stops, seconds) ease(stops, SNW_COUNT_OF(stops), seconds)

typedef enum joint {
    TURRET,
    SHOULDER,
    ELBOW,
    WRIST,
    JOINT_COUNT
} joint;

/* The elbow is up, and the wrist keeps the gripper pointing down. */
static double joint_angle(joint which, double seconds) {
    const double reach = EASE(reaches, seconds), rise = EASE(heights, seconds) - ARM_SHOULDER_HEIGHT;
    const double upper = ARM_UPPER_LENGTH, fore = ARM_FOREARM_LENGTH;
    const double elbow =
        -acos((reach * reach + rise * rise - upper * upper - fore * fore) / (2 * upper * fore));
    const double shoulder = atan2(rise, reach) - atan2(fore * sin(elbow), upper + fore * cos(elbow));
    const double angles[JOINT_COUNT] = {EASE(yaws, seconds), shoulder, elbow, -shoulder - elbow};
    return angles[which];
}

static void turn(joint which, double angle, double *rotation) {
    rotation[0] = 0;
    rotation[1] = which == TURRET ? sin(angle / 2) : 0;
    rotation[2] = which == TURRET ? 0 : sin(angle / 2);
    rotation[3] = cos(angle / 2);
}

static versors turned(joint which, double angle) {
    double q[4];
    turn(which, angle, q);
    return (versors){{(float)q[0], (float)q[1], (float)q[2], (float)q[3]}};
}

static void joint_rotation(const void *user, double seconds, double *value) {
    const joint which = *(const joint *)user;
    turn(which, joint_angle(which, seconds), value);
}

/* The latest time at which the cup held the part: it lies where it was left. */
static double last_held(double seconds) {
    return seconds < 4.8 ? fmin(fmax(seconds, 1.4), 3.5) : fmin(seconds, 6.8);
}

static void part_translation(const void *user, double seconds, double *value) {
    (void)user;
    const double held = last_held(seconds), yaw = EASE(yaws, held), reach = EASE(reaches, held);
    value[0] = reach * cos(yaw);
    value[1] = EASE(heights, held) - HOLD;
    value[2] = -reach * sin(yaw);
}

static void part_rotation(const void *user, double seconds, double *value) {
    (void)user;
    turn(TURRET, EASE(yaws, last_held(seconds)), value);
}

static uint32_t joint_node(const arm_nodes *nodes, joint which) {
    const uint32_t all[JOINT_COUNT] = {nodes->turret, nodes->shoulder, nodes->elbow, nodes->wrist};
    return all[which];
}

void arm_set_rest_pose(kit_model *model, const arm_nodes *nodes) {
    for (joint which = TURRET; which < JOINT_COUNT; which++) {
        model->nodes[joint_node(nodes, which)].rotation = turned(which, joint_angle(which, 0));
    }
    double at[3];
    part_translation(NULL, 0, at);
    model->nodes[nodes->part].translation = KIT_XYZ(at[0], at[1], at[2]);
    model->nodes[nodes->part].rotation = turned(TURRET, -ARM_STAND_YAW);
}

static kit_target rotation_of(uint32_t node) {
    return (kit_target){node, SINEW_PATH_ROTATION, 4, NULL};
}

static kit_target translation_of(uint32_t node) {
    return (kit_target){node, SINEW_PATH_TRANSLATION, 3, NULL};
}

static const kit_target lamp = {SINEW_NONE, SINEW_PATH_PROPERTY, 3, ARM_LAMP_POINTER};

static void add_cup(kit_model *model, uint32_t cup) {
    float times[SNW_COUNT_OF(presses)], keys[SNW_COUNT_OF(presses)][3] = {{0}};
    for (size_t i = 0; i < SNW_COUNT_OF(presses); i++) {
        times[i] = (float)presses[i].seconds;
        keys[i][1] = (float)presses[i].value; /* With level tangents, a spline is the ease above. */
    }
    kit_add_channel(model, (kit_target){cup, SINEW_PATH_WEIGHTS, 1, NULL}, SINEW_INTERPOLATION_CUBICSPLINE,
                    SNW_COUNT_OF(times), times, (const float *)keys);
}

/* The fingers close once the cup is pressed, and open before it lets go. */
static void add_fingers(kit_model *model, const arm_nodes *nodes) {
    static const float times[] = {0, 1.4f, 1.6f, 3.3f, 3.5f, 4.8f, 5, 6.6f, 6.8f, 8};
    for (int finger = 0; finger < 2; finger++) {
        vec3s keys[SNW_COUNT_OF(times)];
        for (size_t i = 0; i < SNW_COUNT_OF(times); i++) {
            const double gap = i % 4 < 2 ? ARM_FINGER_OPEN : ARM_FINGER_CLOSED;
            keys[i] = KIT_XYZ(0, 0, finger ? gap : -gap);
        }
        kit_add_channel(model, translation_of(nodes->fingers[finger]), SINEW_INTERPOLATION_LINEAR,
                        SNW_COUNT_OF(times), times, (const float *)keys);
    }
}

static void add_pick(kit_model *model, const arm_nodes *nodes) {
    static const float lamp_times[] = {0, 1.4f, 3.5f, 4.8f, 6.8f, 8};
    static const float lamp_colours[] = {ARM_LAMP_READY, LAMP_BUSY,      ARM_LAMP_READY,
                                         LAMP_BUSY,      ARM_LAMP_READY, ARM_LAMP_READY};
    kit_begin_animation(model, "Pick");
    for (joint which = TURRET; which < JOINT_COUNT; which++) {
        kit_trace_channel(model, rotation_of(joint_node(nodes, which)), CYCLE_SECONDS, CYCLE_KEYS,
                          joint_rotation, &which);
    }
    add_fingers(model, nodes);
    add_cup(model, nodes->cup);
    kit_trace_channel(model, translation_of(nodes->part), CYCLE_SECONDS, CYCLE_KEYS, part_translation, NULL);
    kit_trace_channel(model, rotation_of(nodes->part), CYCLE_SECONDS, CYCLE_KEYS, part_rotation, NULL);
    kit_add_channel(model, lamp, SINEW_INTERPOLATION_STEP, SNW_COUNT_OF(lamp_times), lamp_times,
                    lamp_colours);
}

/* At a steady speed, to each side of the rest pose and back. */
static void add_jog(kit_model *model, const arm_nodes *nodes) {
    static const float times[] = {0, 1, 3, 4};
    static const double swings[JOINT_COUNT] = {0.9, 0.15, 0.1, -0.25};
    kit_begin_animation(model, "Jog");
    for (joint which = TURRET; which < JOINT_COUNT; which++) {
        const double rest = joint_angle(which, 0);
        const versors keys[] = {turned(which, rest), turned(which, rest + swings[which]),
                                turned(which, rest - swings[which]), turned(which, rest)};
        kit_add_channel(model, rotation_of(joint_node(nodes, which)), SINEW_INTERPOLATION_LINEAR,
                        SNW_COUNT_OF(times), times, (const float *)keys);
    }
}

/* The turret at each station in turn, while the lamp blinks. */
static void add_stations(kit_model *model, const arm_nodes *nodes) {
    static const float times[] = {0, 0.5f, 1, 1.5f, 2};
    static const float colours[] = {LAMP_OFF, LAMP_FAULT, LAMP_OFF, LAMP_FAULT, ARM_LAMP_READY};
    const versors home = turned(TURRET, 0);
    const versors keys[] = {home, turned(TURRET, -ARM_STAND_YAW), home, turned(TURRET, ARM_STAND_YAW), home};
    kit_begin_animation(model, "Stations");
    kit_add_channel(model, rotation_of(nodes->turret), SINEW_INTERPOLATION_STEP, SNW_COUNT_OF(times), times,
                    (const float *)keys);
    kit_add_channel(model, lamp, SINEW_INTERPOLATION_STEP, SNW_COUNT_OF(times), times, colours);
}

void arm_add_animations(kit_model *model, const arm_nodes *nodes) {
    add_pick(model, nodes);
    add_jog(model, nodes);
    add_stations(model, nodes);
}
