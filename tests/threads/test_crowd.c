/* A crowd gives the same bits on one thread and on two. */
#include "runtime/player_crowd.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    COUNT = 1024,
    CUT = 509,
    FRAMES = 8
};

typedef struct range {
    crowd *all;
    size_t first, count;
    sinew_status status;
} range;

static void *play(void *user) {
    range *part = user;
    const size_t size = sinew_graph_scratch_size(part->all->graph);
    const sinew_scratch scratch = {make_memory(size, 1), size};
    for (int frame = 0; frame < FRAMES && part->status == SINEW_OK; frame++) {
        part->status = sinew_update_players(part->all->players, part->first, part->count, 0.07,
                                            &part->all->output, scratch, NULL);
    }
    free(scratch.memory);
    return NULL;
}

static void two_threads_give_the_same_bits(void) {
    crowd one = make_crowd(COUNT, NULL);
    crowd two = make_crowd(COUNT, NULL);
    range ranges[] = {
        {&one, 0, COUNT, SINEW_OK}, {&two, 0, CUT, SINEW_OK}, {&two, CUT, COUNT - CUT, SINEW_OK}};
    play(&ranges[0]);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, play, &ranges[1]) == 0);
    play(&ranges[2]);
    CHECK(pthread_join(thread, NULL) == 0);
    CHECK(ranges[0].status == SINEW_OK && ranges[1].status == SINEW_OK && ranges[2].status == SINEW_OK);
    const size_t floats = 16 * (size_t)sinew_rig_node_count(one.rig);
    CHECK(same_bits(one.output.world.data, two.output.world.data, COUNT * floats * sizeof(float)));
    CHECK(!same_bits(one.output.world.data, one.output.world.data + floats, floats * sizeof(float)));
    for (size_t i = 0; i < COUNT; i++) {
        const sinew_transform steps[] = {sinew_player_root_motion(one.players[i]),
                                         sinew_player_root_motion(two.players[i])};
        CHECK(same_bits(&steps[0], &steps[1], sizeof *steps));
    }
    free_crowd(&one);
    free_crowd(&two);
}

int main(void) {
    const test_case tests[] = {TEST(two_threads_give_the_same_bits)};
    return run_tests(tests, COUNT_OF(tests));
}
