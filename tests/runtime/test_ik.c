/* IK, judged by the world matrices of the poses that it leaves. */
#include "runtime/fixture.h"

#include <math.h>
#include <stdlib.h>

enum {
    BASE,
    HIP,
    TWIST,
    KNEE,
    SHIN,
    ANKLE,
    NODES
};

typedef struct leg {
    sinew_rig *rig;
    sinew_pose *pose;
    float world[NODES][16];
} leg;

static void measure(leg *l) {
    const size_t size = sinew_rig_scratch_size(l->rig);
    void *memory = make_memory(size, 1);
    const sinew_output output = {.poses = &l->pose, .world = {.data = l->world[0]}};
    CHECK_OK(sinew_evaluate_poses(0, 1, &output, (sinew_scratch){memory, size}, &last_error));
    free(memory);
    for (size_t i = 0; i < (size_t)NODES * 16; i++) {
        CHECK(isfinite(l->world[i / 16][i % 16]));
    }
}

/* Straight down from the origin. */
static leg make_leg(float thigh, float shin) {
    const sinew_node nodes[] = {
        {.parent = SINEW_NONE}, {.parent = BASE},
        {.parent = HIP},        {.parent = TWIST, .translation = FLOATS(0, -thigh, 0)},
        {.parent = KNEE},       {.parent = SHIN, .translation = FLOATS(0, -shin, 0)}};
    leg l = {.rig = make_rig(nodes, NODES, NULL, 0)};
    l.pose = make_pose(l.rig);
    return l;
}

static void free_leg(leg *l) {
    sinew_pose_destroy(l->pose);
    sinew_rig_destroy(l->rig);
}

static const float *at(const leg *l, size_t node) {
    return l->world[node] + 12;
}

static void reach(leg *l, const float *target, const float *pole, float weight) {
    const sinew_reach goal = {
        .root = HIP, .middle = KNEE, .end = ANKLE, .target = {target[0], target[1], target[2]}, .pole = pole};
    CHECK_OK(sinew_pose_reach(l->pose, &goal, weight, &last_error));
    measure(l);
}

/* (a - origin) . (b - origin) */
static double product(const float *origin, const float *a, const float *b) {
    double sum = 0;
    for (size_t c = 0; c < 3; c++) {
        sum += ((double)a[c] - origin[c]) * ((double)b[c] - origin[c]);
    }
    return sum;
}

static double distance(const float *a, const float *b) {
    return sqrt(product(a, b, b));
}

/* `a` and `b` lie on one side of the line from `origin` to `along`, in one plane with it. */
static void check_same_side(const float *origin, const float *along, const float *a, const float *b) {
    const double line = product(origin, along, along);
    const double pa = product(origin, a, along);
    const double pb = product(origin, b, along);
    const double aa = product(origin, a, a) - pa * pa / line;
    const double bb = product(origin, b, b) - pb * pb / line;
    CHECK_NEAR(product(origin, a, b) - pa * pb / line, sqrt(fabs(aa * bb)), 2e-3);
}

static void scramble(leg *l, generator *random, uint32_t uneven_node) {
    for (uint32_t node = 0; node < NODES; node++) {
        sinew_transform local;
        const float size = random_between(random, 0.8F, 1.25F);
        random_rotation(random, local.rotation);
        for (size_t c = 0; c < 3; c++) {
            local.translation[c] = random_between(random, -1, 1);
            local.scale[c] = (node == uneven_node ? random_between(random, 0.6F, 1.6F) : size) *
                             (random_below(random, 4) ? 1.0F : -1.0F);
        }
        CHECK_OK(sinew_pose_set_transform(l->pose, node, &local, &last_error));
    }
    measure(l);
}

static void turn_at_random(leg *l, generator *random, uint32_t node) {
    sinew_transform local = transform_of(l->pose, node);
    random_rotation(random, local.rotation);
    CHECK_OK(sinew_pose_set_transform(l->pose, node, &local, &last_error));
    measure(l);
}

static void reaches_what_the_limb_can(void) {
    generator random = {5};
    leg l = make_leg(1, 1);
    for (uint32_t round = 0; round < 600; round++) {
        const uint32_t uneven = (const uint32_t[]){SINEW_NONE, BASE, KNEE}[round % 3];
        scramble(&l, &random, uneven);
        const leg goal = l;
        turn_at_random(&l, &random, HIP);
        turn_at_random(&l, &random, KNEE);
        const float pole[3] = {random_between(&random, -3, 3), random_between(&random, -3, 3), 3};
        reach(&l, at(&goal, ANKLE), pole, 1);
        CHECK_NEAR(distance(at(&l, ANKLE), at(&goal, ANKLE)), 0, 2e-5);
        check_same_side(at(&l, HIP), at(&l, ANKLE), at(&l, KNEE), pole);
        if (uneven != BASE) {
            CHECK_NEAR(distance(at(&l, HIP), at(&l, KNEE)), distance(at(&goal, HIP), at(&goal, KNEE)), 2e-5);
            CHECK_NEAR(distance(at(&l, KNEE), at(&l, ANKLE)), distance(at(&goal, KNEE), at(&goal, ANKLE)),
                       2e-5);
        }
    }
    free_leg(&l);
}

static void bends_a_straight_leg(void) {
    leg l = make_leg(3, 4);
    reach(&l, FLOATS(0, -5, 0), FLOATS(0, 0, 9), 1);
    CHECK_FLOATS(at(&l, KNEE), 1e-5, 0, -1.8, 2.4);
    CHECK_FLOATS(l.world[HIP], 1e-5, 1, 0, 0);        /* No roll. */
    reach(&l, FLOATS(0, -5, 0), FLOATS(0, -9, 0), 1); /* A pole on the line keeps the bend. */
    CHECK_FLOATS(at(&l, KNEE), 1e-5, 0, -1.8, 2.4);
    reach(&l, FLOATS(100, 0, 0), NULL, 1);
    CHECK_FLOATS(at(&l, ANKLE), 1e-5, 7, 0, 0);
    reach(&l, FLOATS(0, 0, 0.5F), NULL, 1);
    CHECK_FLOATS(at(&l, ANKLE), 1e-5, 0, 0, 1);
    reach(&l, FLOATS(0, 5, 0), FLOATS(1, 0, 0), 1); /* From folded. */
    CHECK_FLOATS(at(&l, KNEE), 1e-5, 2.4, 1.8, 0);

    sinew_pose_reset(l.pose);
    reach(&l, FLOATS(9, 0, 0), FLOATS(1, 2, 3), 0);
    CHECK_FLOATS(at(&l, ANKLE), 0, 0, -7, 0);
    reach(&l, FLOATS(9, 0, 0), NULL, 0.5F);
    CHECK_FLOATS(at(&l, ANKLE), 1e-5, 7 * HALF_ROOT, -7 * HALF_ROOT, 0);

    sinew_transform hip = {.rotation = {0, 0, 0, 1},
                           .scale = {1, 1, 2}}; /* The shin stretches as it bends. */
    CHECK_OK(sinew_pose_set_transform(l.pose, HIP, &hip, &last_error));
    reach(&l, FLOATS(3, -4, 0), FLOATS(0, 0, 9), 1);
    CHECK_FLOATS(at(&l, ANKLE), 1e-5, 3, -4, 0);
    free_leg(&l);
}

/* From straight to folded is half a turn, which rounding must not send the other way round. */
static void half_way_to_folded_the_knee_leads(void) {
    generator random = {3};
    leg l = make_leg(4, 3);
    for (int round = 0; round < 100; round++) {
        sinew_transform hip = {.scale = {1, 1, 1}};
        random_rotation(&random, hip.rotation);
        sinew_pose_reset(l.pose);
        CHECK_OK(sinew_pose_set_transform(l.pose, HIP, &hip, &last_error));
        measure(&l);
        const leg before = l;
        const float *up = before.world[HIP] + 4, *front = before.world[HIP] + 8;
        reach(&l, FLOATS(-up[0] / 2, -up[1] / 2, -up[2] / 2), front, 0.5F);
        for (size_t c = 0; c < 3; c++) {
            CHECK_NEAR(at(&l, ANKLE)[c], -4 * up[c] - 3 * front[c], 1e-4);
        }
    }
    free_leg(&l);
}

static void stays_finite(void) {
    for (unsigned bones = 0; bones < 4; bones++) {
        leg l = make_leg((float)(bones & 1), (float)(bones >> 1));
        reach(&l, FLOATS(0, 0, 0), FLOATS(0, 0, 0), 1);
        reach(&l, FLOATS(3e38F, 0, 0), FLOATS(0, 3e38F, 0), 1);
        CHECK_FLOATS(at(&l, ANKLE), 1e-5, (bones & 1) + (bones >> 1), 0, 0);
        for (uint32_t node = NODES; node-- > 0;) {
            CHECK_OK(sinew_pose_set_transform(l.pose, node, &(sinew_transform){0}, &last_error));
            CHECK_OK(sinew_pose_aim(l.pose, &(sinew_aim){.node = KNEE, .up = {0, 1, 0}}, 1, &last_error));
            reach(&l, FLOATS(1, 1, 0), NULL, 1);
        }
        free_leg(&l);
    }
}

static void aims(void) {
    generator random = {9};
    leg l = make_leg(1, 1);
    for (uint32_t round = 0; round < 300; round++) {
        scramble(&l, &random, round % 4);
        const sinew_aim aim = {
            .node = KNEE, .target = {9, random_between(&random, -9, 9), 2}, .up = {0, 1, 0}};
        CHECK_OK(sinew_pose_aim(l.pose, &aim, 1, &last_error));
        measure(&l);
        const float *m = l.world[KNEE];
        const float *zero = FLOATS(0, 0, 0);
        for (size_t c = 0; c < 3; c++) {
            CHECK_NEAR(m[8 + c] / distance(zero, m + 8),
                       (aim.target[c] - m[12 + c]) / distance(m + 12, aim.target), 1e-5);
        }
        check_same_side(zero, m + 8, m + 4, aim.up);
    }
    sinew_pose_reset(l.pose);
    const sinew_aim aim = {.node = HIP, .target = {0, 5, 0}, .forward_axis = {1, 0, 0}};
    CHECK_OK(sinew_pose_aim(l.pose, &aim, 0.5F, &last_error));
    const sinew_transform hip = transform_of(l.pose, HIP);
    CHECK_ROTATION(hip.rotation, 1e-6, 0, 0, sin(PI / 8), cos(PI / 8));
    free_leg(&l);
}

static void refuses_wrong_calls(void) {
    leg l = make_leg(1, 1);
    CHECK_FAILS(
        sinew_pose_reach(l.pose, &(sinew_reach){.root = KNEE, .middle = HIP, .end = ANKLE}, 1, &last_error),
        SINEW_ERROR_ARGUMENT, "is not below");
    CHECK_FAILS(sinew_pose_reach(l.pose, &(sinew_reach){.end = NODES}, 1, &last_error), SINEW_ERROR_ARGUMENT,
                "no node 6");
    CHECK_FAILS(sinew_pose_aim(l.pose, &(sinew_aim){.target = {NAN}}, 1, &last_error), SINEW_ERROR_ARGUMENT,
                "target");
    CHECK_FAILS(sinew_pose_aim(l.pose, &(sinew_aim){0}, NAN, &last_error), SINEW_ERROR_ARGUMENT, "weight");
    free_leg(&l);
}

int main(void) {
    static const test_case tests[] = {TEST(reaches_what_the_limb_can),
                                      TEST(bends_a_straight_leg),
                                      TEST(half_way_to_folded_the_knee_leads),
                                      TEST(stays_finite),
                                      TEST(aims),
                                      TEST(refuses_wrong_calls)};
    return run_tests(tests, COUNT_OF(tests));
}
