/* Rolling a whole character back, and getting the same bits on every platform. */
#include "runtime/biped.h"
#include "runtime/graph_fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROOM = 2048,
    ROLLBACK = 8
};

typedef struct snapshot {
    unsigned char bytes[ROOM];
    size_t size;
} snapshot;

static snapshot save(const sinew_player *player) {
    snapshot saved = {0};
    CHECK_OK(sinew_player_save(player, saved.bytes, ROOM, &saved.size, &last_error));
    CHECK(saved.size <= sinew_graph_snapshot_size(sinew_player_graph(player)));
    return saved;
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3U;
    }
    return hash;
}

/* Of the events, the root motion and the state. */
static uint64_t play_frame(sinew_player *player, uint64_t seed, uint32_t frame) {
    biped_steer(player, seed, frame);
    CHECK_OK(sinew_player_advance(player, 1.0 / 60, &last_error));
    const sinew_transform step = sinew_player_root_motion(player);
    uint64_t hash = hash_bytes(1, &step, sizeof step);
    for (sinew_fired_event fired = {0}; sinew_player_next_event(player, &fired);) {
        hash = hash_bytes(hash, fired.event->name, strlen(fired.event->name));
        hash = hash_bytes(hash_bytes(hash, &fired.weight, sizeof fired.weight), &fired.progress,
                          sizeof fired.progress);
    }
    const snapshot saved = save(player);
    return hash_bytes(hash, saved.bytes, saved.size);
}

static sinew_player *make_player(bool reproducible, const sinew_allocator *allocator) {
    sinew_rig *rig = biped_rig(reproducible, allocator);
    sinew_graph *graph = biped_graph(rig);
    sinew_player *player = NULL;
    CHECK_OK(sinew_player_create(graph, &player, &last_error));
    sinew_rig_destroy(rig); /* The player keeps both alive. */
    sinew_graph_destroy(graph);
    return player;
}

static void restoring_and_replaying_gives_the_same_bytes_events_and_pose(void) {
    sinew_player *player = make_player(false, NULL);
    sinew_player *other = make_player(false, NULL);
    size_t total = 0;
    for (uint32_t frame = 0; frame < 200 * ROLLBACK; frame += ROLLBACK) {
        const snapshot saved = save(player);
        total += saved.size;
        CHECK_OK(sinew_player_restore(other, saved.bytes, saved.size, &last_error));
        for (uint32_t i = 0; i < ROLLBACK; i++) { /* A wrong guess at the input. */
            play_frame(other, 2, frame + i);
        }
        biped_evaluate(other);
        CHECK_OK(sinew_player_restore(other, saved.bytes, saved.size, &last_error));
        biped_matrices want = {0};
        for (uint32_t i = 0; i < ROLLBACK; i++) {
            CHECK(play_frame(player, 1, frame + i) == play_frame(other, 1, frame + i));
            want = biped_evaluate(player);
        }
        const biped_matrices got = biped_evaluate(other);
        CHECK(same_bits(&got, &want, sizeof got));
    }
    CHECK_RANGE((double)total / 200, 100, 500);
    sinew_player_destroy(player);
    sinew_player_destroy(other);
}

/* The hashes say only that platforms agree: .ci/run compares those that each one prints. */
static void a_scripted_minute_has_one_hash(void) {
    static uint64_t first[3];
    uint64_t hashes[3] = {0};
    for (size_t reproducible = 0; reproducible < 2; reproducible++) {
        sinew_player *player = make_player(reproducible, NULL);
        for (uint32_t frame = 0; frame < 3600; frame++) {
            const uint64_t hash = play_frame(player, 3, frame);
            hashes[reproducible] = hash_bytes(hashes[reproducible], &hash, sizeof hash);
            if (reproducible) {
                const biped_matrices world = biped_evaluate(player);
                hashes[2] = hash_bytes(hashes[2], &world, sizeof world);
            }
        }
        sinew_player_destroy(player);
    }
    printf("scripted minute: %016llx %016llx\n", (unsigned long long)hashes[0],
           (unsigned long long)hashes[2]);
    if (!first[0]) {
        memcpy(first, hashes, sizeof first);
    }
    CHECK(hashes[0] == hashes[1] && same_bits(first, hashes, sizeof first));
}

static void a_snapshot_that_is_damaged_or_of_another_graph_changes_nothing(void) {
    sinew_player *player = make_player(false, NULL);
    const snapshot start = save(player);
    for (uint32_t frame = 0; frame < 100; frame++) {
        play_frame(player, 4, frame);
    }
    const snapshot before = save(player);
    for (size_t i = 0; i < before.size; i++) {
        snapshot damaged = before;
        damaged.bytes[i] ^= (unsigned char)(1U << i % 8);
        CHECK_FAILS(sinew_player_restore(player, damaged.bytes, damaged.size, &last_error),
                    SINEW_ERROR_INVALID, "damaged");
        CHECK_FAILS(sinew_player_restore(player, before.bytes, i, &last_error), SINEW_ERROR_INVALID,
                    "damaged");
    }
    const snapshot after = save(player);
    CHECK(same_bits(&before, &after, sizeof before));
    size_t size = 0;
    CHECK_FAILS(sinew_player_save(player, (char[8]){0}, 8, &size, &last_error), SINEW_ERROR_LIMIT,
                "room for 8");
    CHECK_EQUAL(size, before.size);
    sinew_graph *graph = NULL;
    CHECK_OK(sinew_graph_create(sinew_graph_rig(sinew_player_graph(player)),
                                GRAPH_OF({"wave", .type = SINEW_GRAPH_SLOT}), &graph, &last_error));
    CHECK_OK(sinew_player_retarget(player, graph, &last_error));
    CHECK_FAILS(sinew_player_restore(player, start.bytes, start.size, &last_error), SINEW_ERROR_INVALID,
                "another graph");
    sinew_graph_destroy(graph);
    sinew_player_destroy(player);
}

static void a_crowd_in_mixed_states_matches_its_members_and_allocates_nothing(void) {
    enum {
        CROWD = 21
    };
    counter counts = {0};
    const sinew_allocator allocator = counting_allocator(&counts);
    sinew_player *players[CROWD] = {make_player(false, &allocator)};
    const sinew_graph *graph = sinew_player_graph(players[0]);
    for (size_t i = 1; i < CROWD; i++) {
        CHECK_OK(sinew_player_create(graph, &players[i], &last_error));
    }
    biped_matrices world[CROWD];
    const sinew_scratch scratch = {make_memory(sinew_graph_scratch_size(graph), 1),
                                   sinew_graph_scratch_size(graph)};
    const size_t calls = counts.calls;
    for (uint32_t frame = 0; frame < 150; frame++) {
        for (size_t i = 0; i < CROWD; i++) {
            biped_steer(players[i], i, frame);
        }
        CHECK_OK(sinew_update_players(players, 0, CROWD, 1.0 / 30,
                                      &(sinew_output){.world.data = world[0].of[0]}, scratch, &last_error));
        const biped_matrices alone = biped_evaluate(players[frame % CROWD]);
        CHECK(same_bits(&alone, &world[frame % CROWD], sizeof alone));
    }
    CHECK_EQUAL(counts.calls, calls);
    for (size_t i = 0; i < CROWD; i++) {
        sinew_player_destroy(players[i]);
    }
    free(scratch.memory);
    CHECK_EQUAL(counts.live, 0);
}

int main(void) {
    const test_case tests[] = {TEST(restoring_and_replaying_gives_the_same_bytes_events_and_pose),
                               TEST(a_scripted_minute_has_one_hash),
                               TEST(a_snapshot_that_is_damaged_or_of_another_graph_changes_nothing),
                               TEST(a_crowd_in_mixed_states_matches_its_members_and_allocates_nothing)};
    return run_tests(tests, COUNT_OF(tests));
}
