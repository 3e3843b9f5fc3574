/* Levels of detail, and crowds whose characters do different work. */
#include "runtime/biped.h"
#include "runtime/graph_fixture.h"
#include "runtime/random_model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CROWD = 70,
    LEVELS = 3,
    CLIPS = 2,
    FLOATS_EACH = 16 * MOST_NODES
};

typedef struct scene {
    sinew_rig *rig;
    sinew_skin *skin;
    sinew_clip *clips[CLIPS];
    sinew_graph *graph;
    sinew_detail *levels[LEVELS];
    bool rests[LEVELS][MOST_NODES];
    sinew_scratch scratch;
    const sinew_detail *details[CROWD];
    uint32_t level_of[CROWD]; /* LEVELS: full detail. */
    sinew_clip_time times[CROWD];
    sinew_player *players[CROWD];
    sinew_pose *poses[CROWD], *spare, *rest;
    float roots[CROWD][16];
    float got[CROWD][FLOATS_EACH];
} scene;

/* Some joints share one inverse bind matrix, and one is listed twice. */
static void make_skin(scene *s, generator *random) {
    const uint32_t count = sinew_rig_node_count(s->rig);
    uint32_t joints[MOST_NODES];
    float binds[MOST_NODES][16];
    for (uint32_t j = 0; j < count; j++) {
        joints[j] = j % 7 == 6 ? joints[j - 3] : count - 1 - j;
        for (size_t i = 0; i < 16; i++) {
            binds[j][i] = j % 7 == 6 ? binds[j - 3][i] : random_between(random, -1, 1);
        }
    }
    const sinew_skin_desc desc = {"", joints, count, random_below(random, 4) ? binds[0] : NULL};
    CHECK_OK(sinew_skin_create(s->rig, &desc, &s->skin, &last_error));
}

static void make_level(scene *s, uint32_t level, generator *random) {
    uint32_t resting[MOST_NODES];
    sinew_detail_desc desc = {.skin = s->skin, .resting = resting};
    for (uint32_t node = 0; node < sinew_rig_node_count(s->rig); node++) {
        if (random_below(random, 8) < 1 + 2 * level) {
            resting[desc.resting_count++] = node;
        }
    }
    CHECK_OK(sinew_detail_create(s->rig, &desc, &s->levels[level], &last_error));
    uint32_t count = 0;
    for (uint32_t node = 0; node < sinew_rig_node_count(s->rig); node++) {
        for (uint32_t above = node; above != SINEW_NONE; above = sinew_rig_node(s->rig, above)->parent) {
            for (uint32_t i = 0; i < desc.resting_count; i++) {
                s->rests[level][node] |= resting[i] == above;
            }
        }
        if (s->rests[level][node]) {
            CHECK_EQUAL(sinew_detail_describe(s->levels[level])->resting[count++], node);
        }
    }
    CHECK_EQUAL(sinew_detail_describe(s->levels[level])->resting_count, count);
}

static scene *make_scene(generator *random) {
    scene *s = make_memory(1, sizeof *s);
    s->rig = random_rig(random, NULL);
    make_skin(s, random);
    for (uint32_t level = 0; level < LEVELS; level++) {
        make_level(s, level, random);
    }
    s->clips[0] = random_clip(random, s->rig);
    s->clips[1] = random_clip(random, s->rig);
    CHECK_OK(sinew_graph_create(
        s->rig,
        GRAPH_OF({"mix", OVER(BLEND, "a", "b")}, {"a", .clip = s->clips[0]}, {"b", .clip = s->clips[1]}),
        &s->graph, &last_error));
    s->scratch.size = sinew_graph_scratch_size(s->graph);
    s->scratch.memory = make_memory(s->scratch.size, 1);
    s->spare = make_pose(s->rig);
    s->rest = make_pose(s->rig);
    for (size_t i = 0; i < CROWD; i++) {
        s->level_of[i] = random_below(random, LEVELS + 1);
        s->details[i] = s->level_of[i] < LEVELS ? s->levels[s->level_of[i]] : NULL;
        s->times[i] = (sinew_clip_time){s->clips[random_below(random, CLIPS)], random_between(random, 0, 3)};
        s->poses[i] = make_pose(s->rig);
        CHECK_OK(sinew_player_create(s->graph, &s->players[i], &last_error));
        CHECK_OK(sinew_player_set_weight(s->players[i], 1, (float)random_below(random, 3), &last_error));
        CHECK_OK(sinew_player_advance(s->players[i], s->times[i].seconds, &last_error));
        memcpy(s->roots[i], FLOATS(0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, (float)i / CROWD, 0, 0, 1),
               sizeof s->roots[i]);
    }
    return s;
}

static void free_scene(scene *s) {
    for (size_t i = 0; i < CROWD; i++) {
        sinew_pose_destroy(s->poses[i]);
        sinew_player_destroy(s->players[i]);
    }
    sinew_graph_destroy(s->graph);
    sinew_skin_destroy(s->skin);
    sinew_rig_destroy(s->rig);
    for (size_t level = 0; level < LEVELS; level++) {
        sinew_detail_destroy(s->levels[level]);
    }
    sinew_clip_destroy(s->clips[0]);
    sinew_clip_destroy(s->clips[1]);
    sinew_pose_destroy(s->spare);
    sinew_pose_destroy(s->rest);
    free(s->scratch.memory);
    free(s);
}

static void evaluate(const scene *s, bool by_players, size_t first, size_t count,
                     const sinew_output *output) {
    memset(s->scratch.memory, 0xFF, s->scratch.size);
    CHECK_OK(by_players ? sinew_evaluate_players(s->players, first, count, output, s->scratch, &last_error)
                        : sinew_evaluate_clips(s->times, first, count, output, s->scratch, &last_error));
}

/* Against full detail, on a pose whose resting nodes were put back by hand. */
static void check_character(scene *s, bool by_players, size_t i, sinew_output output) {
    sinew_pose *spares[CROWD] = {0};
    spares[i] = s->spare;
    evaluate(s, by_players, i, 1, &(sinew_output){.poses = spares});
    for (uint32_t node = 0; node < sinew_rig_node_count(s->rig); node++) {
        const bool rests = s->level_of[i] < LEVELS && s->rests[s->level_of[i]][node];
        const sinew_transform want = transform_of(rests ? s->rest : s->spare, node);
        const sinew_transform got = transform_of(s->poses[i], node);
        CHECK(!output.poses || same_bits(&got, &want, sizeof got));
        CHECK_OK(sinew_pose_set_transform(s->spare, node, &want, &last_error));
    }
    float want[FLOATS_EACH] = {0};
    (output.world.data ? &output.world : &output.palette)->data = want;
    output.poses = &s->spare;
    output.roots = s->roots[i];
    output.details = NULL;
    CHECK_OK(sinew_evaluate_poses(0, 1, &output, s->scratch, &last_error));
    float size = 1;
    for (size_t k = 0; k < FLOATS_EACH; k++) {
        size = fmaxf(size, fabsf(want[k]));
    }
    for (size_t k = 0; k < FLOATS_EACH; k++) {
        CHECK_NEAR(s->got[i][k], want[k], 2e-5 * size);
    }
}

static void resting_nodes_follow_their_parents_at_rest(void) {
    generator random = {20};
    for (unsigned round = 0; round < 16; round++) {
        scene *s = make_scene(&random);
        const bool by_players = round & 1;
        sinew_output output = {.poses = round % 5 ? NULL : s->poses,
                               .roots = s->roots[0],
                               .skin = s->skin,
                               .details = s->details};
        *(round & 2 ? &output.world : &output.palette) = (sinew_matrices){
            s->got[0], round & 4 ? SINEW_MATRIX_3X4_ROWS : SINEW_MATRIX_4X4_COLUMNS, 0, sizeof s->got[0]};
        evaluate(s, by_players, 0, CROWD, &output);
        for (size_t i = 0; i < CROWD; i++) {
            float in_crowd[FLOATS_EACH];
            memcpy(in_crowd, s->got[i], sizeof in_crowd);
            check_character(s, by_players, i, output);
            evaluate(s, by_players, i, 1, &output);
            CHECK(same_bits(in_crowd, s->got[i], sizeof in_crowd));
        }
        free_scene(s);
    }
}

/* Where the rest pose is the bind pose, a resting joint's matrix is that of the joint above it. */
static void a_resting_chest_moves_with_the_pelvis(void) {
    sinew_rig *rig = biped_rig(false, NULL);
    sinew_graph *graph = biped_graph(rig);
    const sinew_scratch scratch = {make_memory(sinew_graph_scratch_size(graph), 1),
                                   sinew_graph_scratch_size(graph)};
    sinew_pose *rest = make_pose(rig);
    biped_matrices world;
    CHECK_OK(sinew_evaluate_poses(0, 1, &(sinew_output){.poses = &rest, .world.data = world.of[0]}, scratch,
                                  &last_error));
    const uint32_t joints[] = {HEAD, PELVIS, CHEST};
    float binds[3][16] = {0};
    for (size_t i = 0; i < COUNT_OF(joints) * 9; i++) { /* They are rigid, so the inverse is a transpose. */
        const float *m = world.of[joints[i / 9]];
        binds[i / 9][i % 3 * 4 + i / 3 % 3] = m[i / 3 % 3 * 4 + i % 3];
        binds[i / 9][12 + i / 3 % 3] -= m[i / 3 % 3 * 4 + i % 3] * m[12 + i % 3];
    }
    sinew_skin *skin = NULL;
    sinew_detail *level = NULL;
    CHECK_OK(sinew_skin_create(rig, &(sinew_skin_desc){"", joints, 3, binds[0]}, &skin, &last_error));
    CHECK_OK(sinew_detail_create(rig, &(sinew_detail_desc){skin, joints + 2, 1, 0}, &level, &last_error));
    sinew_player *players[16];
    const sinew_detail *details[16];
    for (size_t i = 0; i < 16; i++) {
        CHECK_OK(sinew_player_create(graph, &players[i], &last_error));
        details[i] = i ? level : NULL;
    }
    float got[16][3][16];
    const sinew_output output = {.skin = skin, .palette.data = got[0][0], .details = details};
    CHECK_OK(sinew_update_players(players, 0, 16, 0.3, &output, scratch, &last_error));
    CHECK(!same_bits(got[0][0], got[0][1], sizeof got[0][0]));
    for (size_t i = 16; i-- > 0;) {
        for (size_t k = 0; i && k < COUNT_OF(joints) * 16; k++) {
            CHECK_NEAR(got[i][k / 16][k % 16], got[0][1][k % 16], 1e-6);
        }
        sinew_player_destroy(players[i]);
    }
    free(scratch.memory);
    sinew_detail_destroy(level);
    sinew_skin_destroy(skin);
    sinew_pose_destroy(rest);
    sinew_graph_destroy(graph);
    sinew_rig_destroy(rig);
}

static void check_same_course(const sinew_player *a, const sinew_player *b) {
    unsigned char snapshots[2][4096];
    size_t sizes[2];
    CHECK_OK(sinew_player_save(a, snapshots[0], sizeof snapshots[0], &sizes[0], &last_error));
    CHECK_OK(sinew_player_save(b, snapshots[1], sizeof snapshots[1], &sizes[1], &last_error));
    CHECK(sizes[0] == sizes[1] && same_bits(snapshots[0], snapshots[1], sizes[0]));
    const sinew_transform steps[] = {sinew_player_root_motion(a), sinew_player_root_motion(b)};
    CHECK(same_bits(steps, steps + 1, sizeof *steps));
    sinew_fired_event fired[2] = {0};
    while (sinew_player_next_event(a, fired)) {
        CHECK(sinew_player_next_event(b, fired + 1));
        CHECK(fired[0].event == fired[1].event && fired[0].weight == fired[1].weight &&
              fired[0].progress == fired[1].progress);
    }
    CHECK(!sinew_player_next_event(b, fired + 1));
}

/* Each twin is advanced and evaluated alone, and is restored before every frame, so that it remembers
 * nothing. */
static void a_character_that_skips_frames_keeps_its_course(void) {
    enum {
        COUNT = 24,
        INTERVAL = 3
    };
    sinew_rig *rig = biped_rig(false, NULL);
    sinew_graph *graph = biped_graph(rig);
    sinew_detail *level = NULL;
    CHECK_OK(sinew_detail_create(rig, &(sinew_detail_desc){.interval = INTERVAL}, &level, &last_error));
    const sinew_scratch scratch = {make_memory(sinew_graph_scratch_size(graph), 1),
                                   sinew_graph_scratch_size(graph)};
    sinew_player *players[COUNT], *twins[COUNT];
    const sinew_detail *details[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        CHECK_OK(sinew_player_create(graph, &players[i], &last_error));
        CHECK_OK(sinew_player_create(graph, &twins[i], &last_error));
        details[i] = i % 4 ? NULL : level;
    }
    static biped_matrices got[COUNT], want[COUNT];
    for (uint32_t frame = 0; frame < 200; frame++) {
        for (size_t i = 0; i < COUNT; i++) {
            unsigned char snapshot[4096];
            size_t size = 0;
            CHECK_OK(sinew_player_save(twins[i], snapshot, sizeof snapshot, &size, &last_error));
            CHECK_OK(sinew_player_restore(twins[i], snapshot, size, &last_error));
            biped_steer(players[i], i, frame);
            biped_steer(twins[i], i, frame);
            CHECK_OK(sinew_player_advance(twins[i], 1.0 / 60, &last_error));
            want[i] =
                !details[i] || !frame || (frame + i) % INTERVAL == 0 ? biped_evaluate(twins[i]) : want[i];
        }
        const sinew_output output = {.world.data = got[0].of[0], .details = details, .frame = frame};
        CHECK_OK(sinew_update_players(players, 0, 3, 1.0 / 60, &output, scratch, &last_error));
        CHECK_OK(sinew_update_players(players, 3, COUNT - 3, 1.0 / 60, &output, scratch, &last_error));
        CHECK(same_bits(got, want, sizeof got));
        for (size_t i = 0; i < COUNT; i++) {
            check_same_course(players[i], twins[i]);
        }
    }
    for (size_t i = 0; i < COUNT; i++) {
        sinew_player_destroy(players[i]);
        sinew_player_destroy(twins[i]);
    }
    free(scratch.memory);
    sinew_detail_destroy(level);
    sinew_graph_destroy(graph);
    sinew_rig_destroy(rig);
}

/* More characters than are ordered at once, and more clips than the ordering has buckets for. */
static void each_character_of_a_large_mixed_crowd_gets_its_own_result(void) {
    enum {
        COUNT = 2500,
        KINDS = 300
    };
    sinew_rig *rig = make_rig(&(sinew_node){.parent = SINEW_NONE}, 1, NULL, 0);
    sinew_clip *clips[KINDS];
    for (size_t k = 0; k < KINDS; k++) {
        const sinew_track track = {
            .key_count = 2, .times = FLOATS(0, 4096), .values = FLOATS((float)k, 0, 0, (float)k, 4096, 0)};
        clips[k] = make_clip(rig, &track, 1);
    }
    static sinew_clip_time times[COUNT];
    static float world[COUNT][16];
    for (size_t i = 0; i < COUNT; i++) {
        times[i] = (sinew_clip_time){clips[i * 7 % KINDS], (double)i};
    }
    const sinew_scratch scratch = {make_memory(sinew_rig_scratch_size(rig), 1), sinew_rig_scratch_size(rig)};
    CHECK_OK(sinew_evaluate_clips(times, 1, COUNT - 1, &(sinew_output){.world.data = world[0]}, scratch,
                                  &last_error));
    for (size_t i = 1; i < COUNT; i++) {
        CHECK_FLOATS(world[i] + 12, 0, (double)(i * 7 % KINDS), (double)i, 0, 1);
    }
    free(scratch.memory);
    for (size_t k = 0; k < KINDS; k++) {
        sinew_clip_destroy(clips[k]);
    }
    sinew_rig_destroy(rig);
}

static void a_level_for_another_rig_or_skin_is_refused(void) {
    generator random = {3};
    scene *s = make_scene(&random);
    sinew_rig *other = biped_rig(false, NULL);
    sinew_detail *levels[2] = {0};
    CHECK_FAILS(sinew_detail_create(other, &(sinew_detail_desc){.skin = s->skin}, levels, &last_error),
                SINEW_ERROR_INVALID, "the skin is of another rig");
    CHECK_FAILS(sinew_detail_create(other, &(sinew_detail_desc){NULL, &(uint32_t){BIPED_NODES}, 1, 0}, levels,
                                    &last_error),
                SINEW_ERROR_INVALID, "is node 10, and the rig has 10 nodes");
    CHECK_OK(sinew_detail_create(other, &(sinew_detail_desc){0}, levels, &last_error));
    CHECK_OK(sinew_detail_create(s->rig, &(sinew_detail_desc){0}, levels + 1, &last_error));
    const sinew_output output = {.skin = s->skin, .palette.data = s->got[0], .details = s->details};
    for (size_t i = 0; i < 2; i++) {
        s->details[9] = levels[i];
        CHECK_FAILS(sinew_evaluate_clips(s->times, 0, CROWD, &output, s->scratch, &last_error),
                    SINEW_ERROR_ARGUMENT,
                    i ? "character 9 was not made with this skin" : "character 9 is of another rig");
        CHECK(s->got[0][0] == 0);
        sinew_detail_destroy(levels[i]);
    }
    sinew_rig_destroy(other);
    free_scene(s);
}

int main(void) {
    const test_case tests[] = {TEST(resting_nodes_follow_their_parents_at_rest),
                               TEST(a_resting_chest_moves_with_the_pelvis),
                               TEST(a_character_that_skips_frames_keeps_its_course),
                               TEST(each_character_of_a_large_mixed_crowd_gets_its_own_result),
                               TEST(a_level_for_another_rig_or_skin_is_refused)};
    return run_tests(tests, COUNT_OF(tests));
}
