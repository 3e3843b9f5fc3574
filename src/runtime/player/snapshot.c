/* Snapshots. All is little-endian:
 *
 *     the graph's fingerprint, 8 bytes; for each slot, 4 bytes that tell its clip
 *     the state, as its difference from a new player's
 *     a byte with the number of inertial transitions; for each, its time and the differences of its two
 * states a checksum, 4 bytes
 *
 * A difference is runs of 32-bit words: a byte that counts those that are the same, a byte that counts those
 * that follow, and those. */
#include "runtime/player/inertia.h"

enum {
    WORD = 4
};

typedef struct stream {
    unsigned char *to;
    const unsigned char *from;
    size_t at, size;
} stream;

static void put(stream *out, const void *bytes, size_t size) {
    if (out->at + size <= out->size) {
        memcpy(out->to + out->at, bytes, size);
    }
    out->at += size;
}

static bool take(stream *in, void *bytes, size_t size) {
    if (size > in->size - in->at) {
        return false;
    }
    memcpy(bytes, in->from + in->at, size);
    in->at += size;
    return true;
}

static void put_difference(stream *out, const unsigned char *state, const unsigned char *base, size_t size) {
    for (size_t at = 0; at < size;) {
        uint8_t counts[2] = {0};
        for (size_t differs = 0; differs < 2; differs++) {
            for (; at < size && counts[differs] < UINT8_MAX &&
                   (memcmp(state + at, base + at, WORD) != 0) == differs;
                 at += WORD) {
                counts[differs]++;
            }
        }
        put(out, counts, sizeof counts);
        put(out, state + at - (size_t)counts[1] * WORD, (size_t)counts[1] * WORD);
    }
}

static bool take_difference(stream *in, unsigned char *state, const unsigned char *base, size_t size) {
    memcpy(state, base, size);
    for (size_t at = 0; at < size;) {
        uint8_t counts[2];
        if (!take(in, counts, sizeof counts) || ((size_t)counts[0] + counts[1]) * WORD > size - at ||
            !take(in, state + at + (size_t)counts[0] * WORD, (size_t)counts[1] * WORD)) {
            return false;
        }
        at += ((size_t)counts[0] + counts[1]) * WORD;
    }
    return true;
}

static uint32_t checksum(const void *bytes, size_t size) {
    const uint64_t hash = snw_stable_hash(SNW_STABLE_HASH_START, bytes, size);
    return (uint32_t)(hash ^ hash >> 32);
}

static uint32_t slot_identity(const snw_motion_source *source) {
    if (!source || !source->clip) {
        return 0;
    }
    return checksum(source->clip->name, strlen(source->clip->name)) ^
           checksum(&source->duration, sizeof source->duration);
}

size_t sinew_graph_snapshot_size(const sinew_graph *graph) {
    const size_t difference = graph ? (size_t)graph->layout.state_size +
                                          2 * ((size_t)graph->layout.state_size / (UINT8_MAX * WORD) + 2)
                                    : 0;
    return graph ? 13 + (size_t)graph->slot_count * WORD + difference +
                       SNW_MOST_INERTIAS * (sizeof(snw_inertia_time) + 2 * difference)
                 : 0;
}

static bool has_host_easing(const sinew_graph *graph, unsigned char *state) {
    const snw_node_state *nodes = snw_nodes(&(snw_instance){.graph = graph, .memory = state});
    bool has = false;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        has |= nodes[i].easing == SNW_HOST_EASING;
    }
    return has;
}

sinew_status sinew_player_save(const sinew_player *player, void *snapshot, size_t capacity, size_t *size,
                               sinew_error *error) {
    SNW_REQUIRE(player, error);
    SNW_REQUIRE_ARRAY(snapshot, capacity, error);
    SNW_REQUIRE(size, error);
    snw_player_weigh(player);
    const snw_instance *instance = &player->instance;
    const sinew_graph *graph = instance->graph;
    const size_t state_size = graph->layout.state_size;
    stream out = {.to = snapshot, .size = capacity};
    put(&out, &graph->fingerprint, sizeof graph->fingerprint);
    for (uint32_t i = 0; i < graph->slot_count; i++) {
        put(&out, &(uint32_t){slot_identity(instance->slots[i])}, WORD);
    }
    put_difference(&out, instance->memory, graph->first_state, state_size);
    put(&out, &(uint8_t){(uint8_t)player->inertia_count}, 1);
    bool has_pointers = has_host_easing(graph, instance->memory);
    for (uint32_t i = 0; i < player->inertia_count; i++) {
        const snw_inertia_record *record = &player->inertia->records[i];
        put(&out, &record->time, sizeof record->time);
        put_difference(&out, record->after, instance->memory, state_size);
        put_difference(&out, record->before, record->after, state_size);
        has_pointers |= has_host_easing(graph, record->before) || has_host_easing(graph, record->after);
    }
    put(&out, &(uint32_t){out.at <= capacity ? checksum(snapshot, out.at) : 0}, WORD);
    *size = out.at;
    if (has_pointers) {
        return SNW_FAIL(
            error, SINEW_ERROR_UNSUPPORTED,
            "a fade with an easing function of the host's cannot be saved; one with sinew_easing_apply can");
    }
    return out.at <= capacity ? SINEW_OK
                              : SNW_FAIL(error, SINEW_ERROR_LIMIT,
                                         "the snapshot needs %llu bytes, and there is room for %llu",
                                         (unsigned long long)out.at, (unsigned long long)capacity);
}

/* Everything that is used as an index, or could bring a NaN into a pose. */
static bool is_valid(const snw_instance *own, unsigned char *state) {
    const sinew_graph *graph = own->graph;
    const snw_instance instance = {.graph = graph, .memory = state, .slots = own->slots};
    bool valid = true;
    for (uint32_t i = 0; i < graph->desc.parameter_count; i++) {
        valid &= isfinite(snw_parameters(&instance)[i]) != 0;
    }
    for (uint32_t i = 0; i < graph->clock_count; i++) {
        const snw_clock *clock = &snw_clocks(&instance)[i];
        const bool is_slot =
            graph->leaves[graph->clocks[i].first_leaf].slot != SINEW_NONE && state != own->memory;
        valid &= clock->phase >= 0 && clock->phase <= (is_slot ? FLT_MAX : snw_clock_length(&instance, i)) &&
                 clock->elapsed >= 0;
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const snw_node *node = &graph->nodes[i];
        const snw_node_state *fade = &snw_nodes(&instance)[i];
        valid &= snw_fade_is_valid(fade) && (node->clock != SINEW_NONE || !(fade->flags & SNW_ONE_SHOT));
        valid &= !node->kind->is_valid || node->kind->is_valid(node, snw_kind_state(&instance, node));
    }
    return valid;
}

/* The player's spare memory gets the state, and then each transition's two. */
static bool take_states(const sinew_player *player, stream *in, snw_inertia_time *times, uint8_t *count) {
    const size_t size = player->instance.graph->layout.state_size;
    const snw_instance current = {
        .graph = player->instance.graph, .memory = player->spare, .slots = player->instance.slots};
    bool is_sound = take_difference(in, player->spare, current.graph->first_state, size) &&
                    is_valid(&current, player->spare) && take(in, count, 1) && *count <= SNW_MOST_INERTIAS;
    for (size_t i = 0; is_sound && i < *count; i++) {
        unsigned char *before = player->spare + (2 * i + 1) * size;
        is_sound = take(in, &times[i], sizeof *times) && times[i].age >= 0 &&
                   times[i].age < times[i].seconds && times[i].seconds <= FLT_MAX &&
                   take_difference(in, before + size, player->spare, size) &&
                   take_difference(in, before, before + size, size) && is_valid(&current, before) &&
                   is_valid(&current, before + size);
    }
    return is_sound && in->at == in->size;
}

static sinew_status check_header(const snw_instance *instance, stream *in, sinew_error *error) {
    const sinew_graph *graph = instance->graph;
    uint32_t sum = 0;
    uint64_t fingerprint = 0;
    if (in->size < WORD ||
        (memcpy(&sum, in->from + in->size - WORD, WORD), sum != checksum(in->from, in->size - WORD))) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the snapshot is damaged: its checksum does not match");
    }
    in->size -= WORD;
    if (!take(in, &fingerprint, sizeof fingerprint) || fingerprint != graph->fingerprint) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the snapshot is of another graph");
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        uint32_t identity = 0;
        if (graph->nodes[i].kind->is_slot &&
            (!take(in, &identity, WORD) ||
             identity != slot_identity(instance->slots[graph->leaves[graph->nodes[i].leaf].slot]))) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID,
                            "the slot \"%s\" held another clip when the snapshot was taken",
                            graph->desc.nodes[i].name);
        }
    }
    return SINEW_OK;
}

sinew_status sinew_player_restore(sinew_player *player, const void *snapshot, size_t size,
                                  sinew_error *error) {
    SNW_REQUIRE(player, error);
    SNW_REQUIRE_ARRAY(snapshot, size, error);
    const size_t state_size = player->instance.graph->layout.state_size;
    stream in = {.from = snapshot, .size = size};
    SNW_TRY(check_header(&player->instance, &in, error));
    player->spare =
        player->spare ? player->spare : snw_player_allocate(player, (1 + 2 * SNW_MOST_INERTIAS) * state_size);
    if (!player->spare) {
        return SNW_OUT_OF_MEMORY(error);
    }
    snw_inertia_time times[SNW_MOST_INERTIAS];
    uint8_t count = 0;
    if (!take_states(player, &in, times, &count)) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID,
                        "the snapshot is damaged: it holds a state that no player can have");
    }
    if (count && !snw_inertia_reserve(player)) {
        return SNW_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        snw_inertia_record *record = &player->inertia->records[i];
        const unsigned char *states = player->spare + (2 * i + 1) * state_size;
        /* Rolling back a few frames mostly finds the same transition, whose offset is known. */
        record->is_measured &=
            i < player->inertia_count && memcmp(record->before, states, 2 * state_size) == 0;
        record->time = times[i];
        memcpy(record->before, states, 2 * state_size);
    }
    player->inertia_count = count;
    memcpy(player->instance.memory, player->spare, state_size);
    player->root_step = SNW_RIGID_IDENTITY;
    snw_events_clear(&player->events);
    snw_player_restructure(player);
    return SINEW_OK;
}
