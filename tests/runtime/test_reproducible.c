/* Which SIMD paths give the same bits: all of them for a reproducible rig, and AVX2 and AVX-512 always. */
#include "runtime/random_model.h"

#include <stdlib.h>
#include <string.h>

enum {
    CROWD = 43, /* Two vectors of sixteen, a batch of eight, and a few alone. */
    JOINTS = 5
};

typedef struct results {
    float world[CROWD][MOST_NODES][16];
    float palette[CROWD][JOINTS][12];
    float values[CROWD][4 * MOST_NODES + 4][MOST_WIDTH];
} results;

static sinew_skin *random_skin(generator *random, const sinew_rig *rig) {
    uint32_t joints[JOINTS];
    float binds[JOINTS][16] = {{0}};
    for (size_t i = 0; i < JOINTS; i++) {
        joints[i] = random_below(random, sinew_rig_node_count(rig));
        for (size_t k = 0; k < 16; k++) {
            binds[i][k] = k % 4 == 3 ? (float)(k == 15) : random_between(random, -1, 1);
        }
    }
    const sinew_skin_desc desc = {.joints = joints, .joint_count = JOINTS, .inverse_binds = binds[0]};
    sinew_skin *skin = NULL;
    CHECK_OK(sinew_skin_create(rig, &desc, &skin, &last_error));
    return skin;
}

/* Evaluates the seed's crowd in ranges of `range` characters. */
static void evaluate(uint64_t seed, sinew_rig_desc options, size_t range, results *out) {
    generator random = {seed};
    sinew_rig *rig = random_rig_with(&random, options);
    sinew_clip *clip = random_clip(&random, rig);
    sinew_skin *skin = random_skin(&random, rig);
    sinew_clip_time characters[CROWD];
    sinew_pose *poses[CROWD];
    for (size_t i = 0; i < CROWD; i++) {
        const double seconds = random_between(&random, -0.2F, 3) / 1.1;
        characters[i] = (sinew_clip_time){clip, i % 7 ? seconds : (double)i / 35};
        poses[i] = make_pose(rig);
    }
    memset(out, 0, sizeof *out);
    const sinew_output output = {
        .poses = poses,
        .world = {.data = out->world[0][0], .character_stride = sizeof out->world[0]},
        .skin = skin,
        .palette = {.data = out->palette[0][0], .layout = SINEW_MATRIX_3X4_ROWS}};
    const sinew_scratch scratch = {make_memory(sinew_rig_scratch_size(rig), 1), sinew_rig_scratch_size(rig)};
    for (size_t first = 0; first < CROWD; first += range) {
        CHECK_OK(sinew_evaluate_clips(characters, first, first + range < CROWD ? range : CROWD - first,
                                      &output, scratch, &last_error));
    }
    for (size_t i = 0; i < CROWD; i++) {
        for (uint32_t track = 0; track < sinew_clip_track_count(clip); track++) {
            read_target(poses[i], sinew_clip_track(clip, track), out->values[i][track]);
        }
        sinew_pose_destroy(poses[i]);
    }
    free(scratch.memory);
    sinew_skin_destroy(skin);
    sinew_clip_destroy(clip);
    sinew_rig_destroy(rig);
}

static void compare(sinew_rig_desc first, sinew_rig_desc second) {
    results *both = make_memory(2, sizeof *both);
    for (uint64_t seed = 1; seed <= 80; seed++) {
        evaluate(seed, first, CROWD, &both[0]);
        evaluate(seed, second, seed % 2 ? CROWD : 1 + seed / 2 % 25, &both[1]);
        if (!same_bits(&both[0], &both[1], sizeof *both)) {
            FAIL("seed %d gives other bits", (int)seed);
        }
    }
    free(both);
}

static void a_reproducible_rig_gives_the_bits_of_the_scalar_path(void) {
    compare((sinew_rig_desc){.simd = SINEW_SIMD_SCALAR, .reproducible = true},
            (sinew_rig_desc){.simd = test_path, .reproducible = true});
}

static void any_cut_of_a_crowd_gives_the_same_bits_and_avx512_those_of_avx2(void) {
    compare((sinew_rig_desc){.simd = test_path == SINEW_SIMD_AVX512 ? SINEW_SIMD_AVX2 : test_path},
            (sinew_rig_desc){.simd = test_path});
}

int main(void) {
    const test_case tests[] = {
        TEST(a_reproducible_rig_gives_the_bits_of_the_scalar_path),
        TEST(any_cut_of_a_crowd_gives_the_same_bits_and_avx512_those_of_avx2),
    };
    return run_tests(tests, COUNT_OF(tests));
}
