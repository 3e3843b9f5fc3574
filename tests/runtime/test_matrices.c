/* World matrices and palettes, for one character and for crowds. */
#include "runtime/random_model.h"
#include "runtime/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CROWD = 11,
    JOINTS = 9
};

static sinew_scratch make_scratch(const sinew_rig *rig) {
    return (sinew_scratch){make_memory(sinew_rig_scratch_size(rig), 1), sinew_rig_scratch_size(rig)};
}

/* The rest pose's world matrices, or its palette for the given joints. */
static void evaluate_rest(const sinew_node *nodes, size_t count, const sinew_skin_desc *joints,
                          float *matrices) {
    sinew_rig *rig = make_rig(nodes, count, NULL, 0);
    sinew_pose *pose = make_pose(rig);
    sinew_skin *skin = NULL;
    if (joints) {
        CHECK_OK(sinew_skin_create(rig, joints, &skin, &last_error));
    }
    const sinew_scratch scratch = make_scratch(rig);
    sinew_output output = {.poses = &pose, .skin = skin};
    (joints ? &output.palette : &output.world)->data = matrices;
    CHECK_OK(sinew_evaluate_poses(0, 1, &output, scratch, &last_error));
    free(scratch.memory);
    sinew_skin_destroy(skin);
    sinew_pose_destroy(pose);
    sinew_rig_destroy(rig);
}

static void a_palette_includes_ancestors_that_are_not_joints(void) {
    const sinew_node nodes[] = {{.parent = 1, .translation = FLOATS(0, 1, 0)},
                                {.parent = 2, .translation = FLOATS(2, 0, 0)},
                                {.parent = 3},
                                {.parent = SINEW_NONE, .rotation = FLOATS(0, 0, HALF_ROOT_F, HALF_ROOT_F)}};
    float palette[2][16];
    evaluate_rest(nodes, 4, &(sinew_skin_desc){.joints = (uint32_t[]){2, 0}, .joint_count = 2}, palette[0]);
    CHECK_FLOATS(palette[1], 1e-6, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, -1, 2, 0, 1);
}

static void matrix_nodes_come_back_whole(void) {
    const float matrices[][16] = {
        {0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 5, 6, 7, 1}, /* Turned and scaled. */
        {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, /* Mirrored. */
        {1, 0, 0, 0, 1, 1, 0, 0, 2, 3, -1, 0, 1, 0, 0, 1}, /* Sheared. */
        {0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 1},  /* Flat. */
        {1, 1, 0, 0, 2, 2, 0, 0, 3, 3, 0, 0, 0, 0, 0, 1},  /* All on one line. */
        {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 1},
    };
    for (size_t i = 0; i < COUNT_OF(matrices); i++) {
        float world[16];
        evaluate_rest(&(sinew_node){.parent = SINEW_NONE, .matrix = matrices[i]}, 1, NULL, world);
        check_floats(__FILE__, __LINE__, world, matrix_from_floats(matrices[i]).m, 16, 2e-6);
    }
}

static void zero_and_negative_scales_stay_as_authored(void) {
    const sinew_node nodes[] = {{.parent = SINEW_NONE, .scale = FLOATS(1, -1, 1)},
                                {.parent = 0, .scale = FLOATS(0, 0, 0), .translation = FLOATS(0, 2, 0)},
                                {.parent = 1, .scale = FLOATS(0, 0, 0), .translation = FLOATS(5, 5, 5)}};
    float world[3][16];
    evaluate_rest(nodes, 3, NULL, world[0]);
    CHECK_FLOATS(world[0], 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
    CHECK_FLOATS(world[2], 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -2, 0, 1);
}

static void a_chain_of_100000_nodes_needs_no_recursion(void) {
    enum {
        COUNT = 100000
    };
    sinew_node *nodes = make_memory(COUNT, sizeof *nodes);
    float *world = make_memory(COUNT, 16 * sizeof(float));
    const float step[3] = {1, 0, 0};
    for (uint32_t i = 0; i < COUNT; i++) {
        nodes[i] = (sinew_node){.parent = i + 1 < COUNT ? i + 1 : SINEW_NONE, .translation = step};
    }
    evaluate_rest(nodes, COUNT, NULL, world);
    CHECK_NEAR(world[12], COUNT, 0);
    free(world);
    free(nodes);
}

typedef struct crowd {
    sinew_rig *rig;
    sinew_clip *clips[2];
    sinew_skin *skin;
    sinew_scratch scratch;
    sinew_clip_time characters[CROWD];
    sinew_pose *poses[CROWD];
    float roots[CROWD][16];
    float world[CROWD][MOST_NODES][16];
    float palette[CROWD][JOINTS][16];
    float rows[2][CROWD][JOINTS][13]; /* A gap after each matrix. */
} crowd;

static void random_affine(generator *random, float m[16]) {
    for (int i = 0; i < 16; i++) {
        m[i] = i % 4 == 3 ? (float)(i == 15) : random_between(random, -1, 1);
    }
}

static crowd *make_crowd(uint64_t seed, const sinew_allocator *allocator) {
    generator random = {seed};
    crowd *all = make_memory(1, sizeof *all);
    all->rig = random_rig(&random, allocator);
    all->clips[0] = random_clip(&random, all->rig);
    all->clips[1] = random_clip(&random, all->rig);
    uint32_t joints[JOINTS]; /* Some are listed twice. */
    float binds[JOINTS][16];
    for (size_t j = 0; j < JOINTS; j++) {
        joints[j] = random_below(&random, sinew_rig_node_count(all->rig));
        random_affine(&random, binds[j]);
    }
    const sinew_skin_desc desc = {.joints = joints, .joint_count = JOINTS, .inverse_binds = binds[0]};
    CHECK_OK(sinew_skin_create(all->rig, &desc, &all->skin, &last_error));
    for (size_t i = 0; i < CROWD; i++) {
        all->characters[i].clip = all->clips[random_below(&random, 2)];
        all->characters[i].seconds = random_between(&random, 0, 2);
        all->poses[i] = make_pose(all->rig);
        random_affine(&random, all->roots[i]);
    }
    all->scratch = make_scratch(all->rig);
    return all;
}

static void destroy_crowd(crowd *all) {
    for (size_t i = 0; i < CROWD; i++) {
        sinew_pose_destroy(all->poses[i]);
    }
    sinew_skin_destroy(all->skin);
    sinew_clip_destroy(all->clips[0]);
    sinew_clip_destroy(all->clips[1]);
    sinew_rig_destroy(all->rig);
    free(all->scratch.memory);
    free(all);
}

static void evaluate_everything(crowd *all) {
    const sinew_output output = {
        .poses = all->poses,
        .roots = all->roots[0],
        .world = {.data = all->world[0][0], .character_stride = sizeof all->world[0]},
        .skin = all->skin,
        .palette = {.data = all->palette[0][0]}};
    CHECK_OK(sinew_evaluate_clips(all->characters, 0, CROWD, &output, all->scratch, &last_error));
}

static double largest_of(matrix m) {
    double largest = 0;
    for (int i = 0; i < 16; i++) {
        largest = fmax(largest, fabs(m.m[i]));
    }
    return largest;
}

/* Checks one product, of a left side that is itself checked. */
static void check_product(const float got[16], const float left[16], matrix right) {
    const matrix wide = matrix_from_floats(left);
    check_floats(__FILE__, __LINE__, got, matrix_multiply(wide, right).m, 16,
                 5e-6 * largest_of(wide) * largest_of(right));
}

static void random_crowds_match_double_precision(void) {
    for (uint64_t seed = 1; seed <= 60; seed++) {
        crowd *all = make_crowd(seed, NULL);
        evaluate_everything(all);
        const sinew_skin_desc *skin = sinew_skin_describe(all->skin);
        for (size_t i = 0; i < CROWD; i++) {
            for (uint32_t node = 0; node < sinew_rig_node_count(all->rig); node++) {
                const uint32_t parent = sinew_rig_node(all->rig, node)->parent;
                const sinew_transform local = transform_of(all->poses[i], node);
                check_product(all->world[i][node],
                              parent == SINEW_NONE ? all->roots[i] : all->world[i][parent],
                              matrix_compose(&local));
            }
            for (size_t j = 0; j < JOINTS; j++) {
                check_product(all->palette[i][j], all->world[i][skin->joints[j]],
                              matrix_from_floats(skin->inverse_binds + 16 * j));
            }
        }
        destroy_crowd(all);
    }
}

static void any_cut_of_a_crowd_gives_the_same_bits(void) {
    for (uint64_t seed = 1; seed <= 40; seed++) {
        crowd *all = make_crowd(seed, NULL);
        evaluate_everything(all);
        sinew_output output = {.roots = all->roots[0],
                               .skin = all->skin,
                               .palette = {all->rows[0][0][0], SINEW_MATRIX_3X4_ROWS, 13 * sizeof(float), 0}};
        const size_t size = 1 + seed % 5;
        for (size_t first = 0; first < CROWD; first += size) {
            memset(all->scratch.memory, 0xFF, all->scratch.size);
            CHECK_OK(sinew_evaluate_clips(all->characters, first, first + size < CROWD ? size : CROWD - first,
                                          &output, all->scratch, &last_error));
        }
        output.poses = all->poses;
        output.palette.data = all->rows[1][0][0];
        CHECK_OK(sinew_evaluate_poses(0, CROWD, &output, all->scratch, &last_error));
        CHECK(same_bits(all->rows[0], all->rows[1], sizeof all->rows[0]));
        for (size_t m = 0; m < (size_t)CROWD * JOINTS; m++) {
            const float *rows = all->rows[0][m / JOINTS][m % JOINTS];
            for (size_t i = 0; i < 12; i++) {
                CHECK(same_bits(&rows[i], &all->palette[m / JOINTS][m % JOINTS][i % 4 * 4 + i / 4],
                                sizeof(float)));
            }
            CHECK(rows[12] == 0);
        }
        destroy_crowd(all);
    }
}

static void a_joint_listed_many_times_needs_no_more_scratch(void) {
    enum {
        MANY = 500,
        SPARE = 64 * MANY
    };
    static const uint32_t joints[MANY] = {0};
    static float palette[MANY][16];
    static const unsigned char untouched[SPARE] = {0};
    sinew_rig *rig =
        make_rig(&(sinew_node){.parent = SINEW_NONE, .translation = FLOATS(1, 2, 3)}, 1, NULL, 0);
    sinew_skin *skin = NULL;
    CHECK_OK(sinew_skin_create(rig, &(sinew_skin_desc){.joints = joints, .joint_count = MANY}, &skin,
                               &last_error));
    sinew_pose *pose = make_pose(rig);
    const size_t size = sinew_rig_scratch_size(rig);
    unsigned char *memory = make_memory(size + SPARE, 1);
    const sinew_output output = {.poses = &pose, .skin = skin, .palette = {.data = palette[0]}};
    CHECK_OK(sinew_evaluate_poses(0, 1, &output, (sinew_scratch){memory, size}, &last_error));
    CHECK(same_bits(memory + size, untouched, SPARE));
    for (size_t i = 0; i < MANY; i++) {
        CHECK_FLOATS(palette[i] + 12, 0, 1, 2, 3, 1);
    }
    free(memory);
    sinew_pose_destroy(pose);
    sinew_skin_destroy(skin);
    sinew_rig_destroy(rig);
}

static void characters_may_be_interleaved(void) {
    crowd *all = make_crowd(5, NULL);
    evaluate_everything(all);
    float(*by_joint)[CROWD][16] = make_memory(JOINTS, sizeof *by_joint);
    const sinew_output output = {
        .roots = all->roots[0],
        .skin = all->skin,
        .palette = {.data = by_joint[0][0], .stride = sizeof *by_joint, .character_stride = 64}};
    CHECK_OK(sinew_evaluate_clips(all->characters, 0, CROWD, &output, all->scratch, &last_error));
    for (size_t m = 0; m < (size_t)CROWD * JOINTS; m++) {
        CHECK(same_bits(by_joint[m % JOINTS][m / JOINTS], all->palette[m / JOINTS][m % JOINTS], 64));
    }
    free(by_joint);
    destroy_crowd(all);
}

static void a_frame_allocates_nothing(void) {
    counter counts = {0};
    const sinew_allocator allocator = counting_allocator(&counts);
    crowd *all = make_crowd(7, &allocator);
    const size_t before = counts.calls;
    CHECK(before > 0);
    evaluate_everything(all);
    CHECK_OK(sinew_clip_sample(all->clips[1], 0.5, all->poses[0], &last_error));
    CHECK(counts.calls == before);
    destroy_crowd(all);
    CHECK(counts.live == 0);
}

static void a_wrong_call_writes_nothing(void) {
    crowd *all = make_crowd(3, NULL);
    crowd *other = make_crowd(4, NULL);
    sinew_output output = {.skin = other->skin, .palette = {.data = all->palette[0][0]}};
#define REFUSED(scratch, words)                                                                 \
    CHECK_FAILS(sinew_evaluate_clips(all->characters, 0, CROWD, &output, scratch, &last_error), \
                SINEW_ERROR_ARGUMENT, words)
    REFUSED(all->scratch, "a skin of the characters' rig");
    output.skin = all->skin;
    REFUSED(((sinew_scratch){all->scratch.memory, all->scratch.size - 1}), "scratch memory");
    output.palette.stride = 48;
    REFUSED(all->scratch, "at least 64 bytes");
    output.palette.stride = 0;
    output.palette.character_stride = 64 * JOINTS - 4;
    REFUSED(all->scratch, "characters overwrite each other");
    output.palette.character_stride = 64;
    output.palette.stride = 64 * CROWD - 4;
    REFUSED(all->scratch, "characters overwrite each other");
    output.palette.character_stride = output.palette.stride = 0;
    output.poses = other->poses;
    REFUSED(all->scratch, "pose of character 0");
    all->characters[9].seconds = NAN;
    REFUSED(all->scratch, "character 9 is NaN");
    all->characters[8].clip = other->clips[0];
    REFUSED(all->scratch, "clip of character 8");
    CHECK(same_bits(all->palette, other->palette, sizeof all->palette));
    destroy_crowd(other);
    destroy_crowd(all);
}

int main(void) {
    const test_case tests[] = {
        TEST(a_palette_includes_ancestors_that_are_not_joints),
        TEST(matrix_nodes_come_back_whole),
        TEST(zero_and_negative_scales_stay_as_authored),
        TEST(a_chain_of_100000_nodes_needs_no_recursion),
        TEST(random_crowds_match_double_precision),
        TEST(any_cut_of_a_crowd_gives_the_same_bits),
        TEST(characters_may_be_interleaved),
        TEST(a_joint_listed_many_times_needs_no_more_scratch),
        TEST(a_frame_allocates_nothing),
        TEST(a_wrong_call_writes_nothing),
    };
    return run_tests(tests, COUNT_OF(tests));
}
