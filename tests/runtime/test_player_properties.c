/* Seeded properties of a player, and what it asks of memory. */
#include "runtime/player_crowd.h"
#include "runtime/player_stage.h"

#include <stdlib.h>

/* Folds each clip's events, in order, into one number. */
static void note_events(uint64_t notes[5]) {
    double progress = 0;
    for (sinew_fired_event fired = {0}; sinew_player_next_event(stage.player, &fired);) {
        CHECK(fired.progress >= progress && fired.progress <= 1);
        progress = fired.progress;
        notes[fired.node] = notes[fired.node] * 31 + fired.event->payload;
    }
}

static void any_cutting_gives_the_same_events(void) {
    generator random = {4};
    for (int round = 0; round < 300; round++) {
        stage_open(NULL);
        sinew_event events[3][5];
        float speeds[3];
        sinew_graph_node clips[3];
        for (size_t i = 0; i < 3; i++) {
            const uint32_t tenths = 1 + random_below(&random, 12);
            for (size_t k = 0; k < 5; k++) {
                events[i][k] = (sinew_event){
                    .seconds = (float)random_below(&random, tenths + 1) / 10, .name = "", .payload = k + 1};
            }
            speeds[i] = (float)(1 + random_below(&random, 3)) * (round & 1 ? -1.0F : 1.0F);
            clips[i] = (sinew_graph_node){.name = &"abc"[i],
                                          .clip = stage_slide(BODY, (float)tenths / 10, 0, 1),
                                          .speed = &speeds[i],
                                          .repeat = i ? 0 : random_below(&random, 4),
                                          .events = events[i],
                                          .event_count = 5};
        }
        PLAY({.name = "all", .type = SINEW_GRAPH_BLEND, CHILDREN("abc", "pair")},
             {.name = "pair", .type = SINEW_GRAPH_BLEND, .sync = true, CHILDREN("bc", "c")}, clips[0],
             clips[1], clips[2]);
        uint64_t cut[5] = {0};
        uint64_t whole[5] = {0};
        double span = 0;
        for (int i = 0; i <= 20; i++) { /* Most cuts fall on events; the span's end does not. */
            const double step = i == 20     ? 0.0123
                                : round & 2 ? random_between(&random, 0, 0.7F)
                                            : 0.1 * random_below(&random, 8);
            DO(advance, step);
            note_events(cut);
            span += step;
        }
        DO(command, 0, SINEW_REPLAY);
        DO(advance, span);
        note_events(whole);
        CHECK(same_bits(cut, whole, sizeof cut) && whole[2] && whole[3] && !whole[4]);
    }
}

static double smooth(double progress, const void *user) {
    (void)user;
    return progress * progress * (3 - 2 * progress);
}

static void an_interrupted_fade_never_jumps(void) {
    generator random = {5};
    for (int round = 0; round < 40; round++) {
        stage_open(NULL);
        const float *weight = FLOATS(round & 1 ? 0.3F : 1);
        PLAY({.name = "all", .type = SINEW_GRAPH_LAYER, CHILDREN("state", "d")},
             {.name = "state", .type = SINEW_GRAPH_BLEND, CHILDREN("a", "pair")},
             {.name = "pair", .type = SINEW_GRAPH_BLEND, .weight = weight, CHILDREN("b", "c")},
             {.name = "a", .clip = stage_slide(BODY, 1, 1, 1), .weight = weight},
             {.name = "b", .clip = stage_slide(BODY, 1, 0.5F, 0.5F), .stopped = round & 2},
             {.name = "c",
              .clip = stage_slide(ARM, 0.7F, 0.2F, 0.2F),
              .weight = FLOATS(0),
              .stopped = round & 2},
             {.name = "d", .clip = stage_slide(BODY, 0.5F, 0.8F, 0.8F), .stopped = true});
        double x = stage_x(ARM);
        for (int call = 0; call < 30; call++) {
            const sinew_fade fade = {.seconds = random_between(&random, 0.3F, 1),
                                     .ease = call & 1 ? smooth : NULL};
            const uint32_t from = random_below(&random, 9);
            const uint32_t to = random_below(&random, 8);
            if (call % 4 == 3) {
                DO(one_shot, 3 + to % 4, fade, 0.3);
            } else {
                DO(fade,
                   from < 7              ? from
                   : from == 7 && to < 7 ? SINEW_SIBLINGS
                                         : SINEW_NOTHING,
                   to < 7 ? to : SINEW_NOTHING, fade);
            }
            CHECK_NEAR(stage_x(ARM), x, 1e-5);
            for (uint32_t steps = random_below(&random, 200); steps > 0; steps--) {
                DO(advance, 0.002);
                const double before = x;
                x = stage_x(ARM);
                CHECK_NEAR(x, before,
                           0.05); /* Four levels, each at most 1.5 / 0.115 a second, and 0.8 apart. */
            }
        }
    }
}

static void a_player_is_small_and_a_frame_allocates_nothing(void) {
    counter counts = {0};
    const sinew_allocator allocator = counting_allocator(&counts);
    crowd all = make_crowd(16, &allocator);
    const counter before = counts;
    sinew_player *player = NULL;
    CHECK_OK(sinew_player_create(all.graph, &player, &last_error));
    CHECK(counts.calls == before.calls + 1 && counts.bytes - before.bytes < 2560);
    const size_t size = sinew_graph_scratch_size(all.graph);
    const sinew_scratch scratch = {make_memory(size, 1), size};
    for (int frame = 0; frame < 40; frame++) {
        CHECK_OK(sinew_player_fade(player, SINEW_SIBLINGS, frame & 1 ? 3 : 4, (sinew_fade){.seconds = 1},
                                   &last_error));
        CHECK_OK(sinew_update_players(all.players, 0, all.count, 0.1, &all.output, scratch, &last_error));
    }
    CHECK(counts.calls == before.calls + 1);
    sinew_player_destroy(player);
    counts.fail_at = counts.calls + 1;
    CHECK_FAILS(sinew_player_create(all.graph, &player, &last_error), SINEW_ERROR_OUT_OF_MEMORY, NULL);
    free(scratch.memory);
    free_crowd(&all);
    CHECK(!player && counts.live == 0);
}

int main(void) {
    const test_case tests[] = {TEST(any_cutting_gives_the_same_events), TEST(an_interrupted_fade_never_jumps),
                               TEST(a_player_is_small_and_a_frame_allocates_nothing)};
    const int result = run_tests(tests, COUNT_OF(tests));
    stage_close();
    return result;
}
