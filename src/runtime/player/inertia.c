#include "runtime/player/inertia.h"

bool snw_inertia_reserve(sinew_player *player) {
    if (player->inertia) {
        return true;
    }
    const sinew_graph *graph = player->instance.graph;
    const size_t state = graph->layout.state_size;
    const size_t values = graph->rig->pose_size * sizeof(float);
    const size_t header = snw_round_up(sizeof(snw_inertia), sizeof(double));
    snw_inertia *inertia = player->inertia =
        snw_player_allocate(player, header + graph->layout.size + SNW_MOST_INERTIAS * 2 * (state + values));
    if (!inertia) {
        return false;
    }
    inertia->memory = memset((unsigned char *)inertia + header, 0, graph->layout.size);
    unsigned char *next = inertia->memory + graph->layout.size;
    for (size_t i = 0; i < SNW_MOST_INERTIAS; i++, next += 2 * (state + values)) {
        inertia->records[i] = (snw_inertia_record){.before = next,
                                                   .after = next + state,
                                                   .offset = (float *)(next + 2 * state),
                                                   .velocity = (float *)(next + 2 * state + values)};
    }
    return true;
}

bool snw_inertia_begin(sinew_player *player, uint32_t node, double seconds) {
    if (!player->inertia || player->inertia_count == SNW_MOST_INERTIAS) {
        return false;
    }
    snw_player_weigh(player);
    const snw_instance *instance = &player->instance;
    snw_inertia_record *record = &player->inertia->records[player->inertia_count];
    record->time =
        (snw_inertia_time){.seconds = (float)snw_min(snw_max(seconds, FLT_MIN), FLT_MAX), .node = node};
    record->is_measured = false;
    const snw_instance before = {
        .graph = instance->graph,
        .memory = memcpy(record->before, instance->memory, instance->graph->layout.state_size)};
    /* A clip that has only now reached its end was moving until now. */
    for (const snw_running_clock *running = snw_running(instance);
         running < snw_running(instance) + instance->running_count; running++) {
        snw_clock *clock = &snw_clocks(&before)[running->clock];
        clock->flags &= running->has_just_finished ? ~(uint32_t)SNW_FINISHED : UINT32_MAX;
        if (node != SINEW_NONE && clock->phase == 0 && clock->completions && running->rate > 0 &&
            !(clock->flags & SNW_FINISHED)) {
            clock->phase = running->length;
        }
    }
    return true;
}

void snw_inertia_commit(sinew_player *player) {
    snw_player_weigh(player);
    memcpy(player->inertia->records[player->inertia_count++].after, player->instance.memory,
           player->instance.graph->layout.state_size);
}

/* A transition takes the earlier ones of its node with it. */
void snw_inertia_advance(sinew_player *player, double seconds) {
    snw_inertia_record *records = player->inertia->records;
    bool has_ended[SNW_MOST_INERTIAS] = {0};
    for (uint32_t i = 0; i < player->inertia_count; i++) {
        records[i].time.age += seconds;
        for (uint32_t k = 0; k <= i && records[i].time.age >= records[i].time.seconds * (1 - FLT_EPSILON);
             k++) {
            has_ended[k] |= records[k].time.node == records[i].time.node;
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < player->inertia_count; i++) {
        if (!has_ended[i]) {
            const snw_inertia_record freed = records[kept];
            records[kept++] = records[i];
            records[i] = i < kept ? records[i] : freed;
        }
    }
    player->inertia_count = kept;
}

static void evaluate(snw_emitter *emitter, const snw_instance *instance, sinew_pose *pose) {
    snw_batch batch = {.graph = instance->graph, .count = 1, .instances = {instance}, .final_poses = {pose}};
    snw_run_program(emitter, &batch, instance->graph->inertia_node, NULL);
}

/* The pose of a state, and then that after `seconds` in which nothing starts or stops. */
static void evaluate_state(const sinew_player *player, snw_emitter *emitter, const unsigned char *state,
                           double seconds, sinew_pose *const poses[2]) {
    const sinew_graph *graph = player->instance.graph;
    snw_instance instance = {.graph = graph,
                             .memory = memcpy(player->inertia->memory, state, graph->layout.state_size),
                             .slots = player->instance.slots};
    memset(snw_root_samples(&instance), 0, graph->layout.weights[0] - graph->layout.root_samples);
    snw_instance_restructure(&instance);
    snw_instance_weigh(&instance);
    evaluate(emitter, &instance, poses[0]);
    for (const snw_running_clock *running = snw_running(&instance);
         running < snw_running(&instance) + instance.running_count; running++) {
        snw_clock *clock = &snw_clocks(&instance)[running->clock];
        if (!(clock->flags & (SNW_PAUSED | SNW_FINISHED)) && isfinite(running->rate)) {
            const double phase = clock->phase + snw_clock_travel(&instance, running, running->rate, seconds);
            clock->phase = snw_min(snw_max(phase, 0), running->length);
            clock->flags |= SNW_MOVED;
        }
    }
    if (instance.is_fading) {
        snw_fades_advance(&instance, seconds);
        snw_instance_weigh_fades(&instance);
    }
    evaluate(emitter, &instance, poses[1]);
}

static bool is_hue(const sinew_rig *rig, size_t offset) {
    return offset >= rig->hsl && offset < rig->booleans &&
           (offset - rig->hsl) / SNW_ROW % 4 == (offset < rig->oklch ? 0 : 2);
}

/* The offset that takes `to` to `from`. A rotation goes the short way; or with `like`, the way that that
 * does. */
static void subtract(const sinew_rig *rig, const float *from, const float *to, const float *like,
                     float *out) {
    for (size_t slot = 0; slot < rig->translations / 4; slot++) {
        const size_t at = snw_slot_offset((uint32_t)slot, 4);
        const snw_quat change =
            snw_quat_product(snw_rotation_at(from + at), snw_quat_conjugate(snw_rotation_at(to + at)));
        const bool is_near_half_turn = like && fabs(change.w) < 0.1;
        const double side = is_near_half_turn ? change.x * like[at] + change.y * like[at + SNW_ROW] +
                                                    change.z * like[at + 2 * SNW_ROW]
                                              : change.w;
        const double scale = 1 / (change.w + (side < 0 ? -1 : 1));
        out[at] = (float)(change.x * scale);
        out[at + SNW_ROW] = (float)(change.y * scale);
        out[at + 2 * SNW_ROW] = (float)(change.z * scale);
        out[at + 3 * SNW_ROW] = 0;
    }
    for (size_t i = rig->translations; i < rig->booleans; i++) {
        out[i] = from[i] - to[i];
    }
    for (size_t i = rig->hsl; i < rig->booleans; i++) {
        out[i] = is_hue(rig, i) ? remainderf(out[i], 360) : out[i];
    }
}

static void measure(const sinew_player *player, snw_emitter *emitter, snw_inertia_record *record) {
    const sinew_graph *graph = player->instance.graph;
    const sinew_rig *rig = graph->rig;
    sinew_pose *poses[4]; /* Programs for one character leave the other entries of a position free. */
    for (size_t i = 0; i < 4; i++) {
        poses[i] = snw_pose_init(rig, emitter->stacks + (i + 1) * snw_stack_entry_bytes(graph));
    }
    evaluate_state(player, emitter, record->before, -SNW_INSTANT, poses);
    evaluate_state(player, emitter, record->after, SNW_INSTANT, poses + 2);
    const float *before = snw_pose_values(poses[0]), *after = snw_pose_values(poses[2]);
    float *spare = snw_pose_values(poses[1]);
    subtract(rig, before, after, NULL, record->offset);
    subtract(rig, spare, after, record->offset, record->velocity);
    subtract(rig, before, snw_pose_values(poses[3]), record->offset, spare);
    poses[1]->constants = 0;
    for (size_t i = 0; i < rig->booleans; i++) {
        record->velocity[i] = (spare[i] - record->velocity[i]) * (float)(1 / SNW_INSTANT);
    }
    record->is_measured = true;
}

void snw_inertia_measure(const sinew_player *player, snw_emitter *emitter) {
    for (uint32_t i = 0; i < player->inertia_count; i++) {
        if (!player->inertia->records[i].is_measured) {
            measure(player, emitter, &player->inertia->records[i]);
        }
    }
}

/* From 1 to 0, level at both ends. */
static double decay(snw_inertia_time time) {
    const double done = time.age / time.seconds;
    return (1 - done) * (1 - done) * (1 + 2 * done);
}

static void add_rotations(float *restrict q, const float *restrict offset, const float *restrict velocity,
                          float of_offset, float of_velocity) {
    for (size_t i = 0; i < SNW_ROW; i++) {
        const float x = of_offset * offset[i] + of_velocity * velocity[i];
        const float y = of_offset * offset[i + SNW_ROW] + of_velocity * velocity[i + SNW_ROW];
        const float z = of_offset * offset[i + 2 * SNW_ROW] + of_velocity * velocity[i + 2 * SNW_ROW];
        const float square = x * x + y * y + z * z;
        const float scale = 2 / (1 + square);
        const float by[4] = {x * scale, y * scale, z * scale, scale - 1};
        const float was[4] = {q[i], q[i + SNW_ROW], q[i + 2 * SNW_ROW], q[i + 3 * SNW_ROW]};
        /* Their product, in floats so that the loop becomes SIMD. */
        q[i] = (by[3] * was[0] + by[0] * was[3]) + (by[1] * was[2] - by[2] * was[1]);
        q[i + SNW_ROW] = (by[3] * was[1] + by[1] * was[3]) + (by[2] * was[0] - by[0] * was[2]);
        q[i + 2 * SNW_ROW] = (by[3] * was[2] + by[2] * was[3]) + (by[0] * was[1] - by[1] * was[0]);
        q[i + 3 * SNW_ROW] = (by[3] * was[3] - by[0] * was[0]) - (by[1] * was[1] + by[2] * was[2]);
    }
}

static void add_row(float *restrict values, const float *restrict offset, const float *restrict velocity,
                    float of_offset, float of_velocity) {
    for (size_t i = 0; i < SNW_ROW; i++) {
        values[i] += of_offset * offset[i] + of_velocity * velocity[i];
    }
}

/* The offset follows the cubic that starts with its value and velocity, and ends at rest. */
static void add_offset(const sinew_player *player, uint32_t index, float *values) {
    const sinew_graph *graph = player->instance.graph;
    const snw_inertia_record *records = player->inertia->records;
    const snw_inertia_time time = records[index].time;
    double window = 1;
    for (uint32_t later = index + 1; later < player->inertia_count; later++) {
        window *= records[later].time.node == time.node ? decay(records[later].time) : 1;
    }
    const double left = 1 - time.age / time.seconds;
    const float of_offset = (float)(window * decay(time));
    const float of_velocity = (float)(window * time.age * left * left);
    const float *offset = records[index].offset;
    const float *velocity = records[index].velocity;
    for (snw_unit_kind kind = 0; kind < SNW_UNIT_BOOL; kind++) {
        for (size_t unit = graph->units.starts[kind]; unit < graph->units.starts[kind + 1]; unit++) {
            const size_t at = graph->units.offsets[unit];
            if (kind == SNW_UNIT_ROTATION) {
                add_rotations(values + at, offset + at, velocity + at, of_offset, of_velocity);
            }
            for (size_t i = at; kind != SNW_UNIT_ROTATION && i < at + snw_unit_rows(kind) * SNW_ROW;
                 i += SNW_ROW) {
                add_row(values + i, offset + i, velocity + i, of_offset, of_velocity);
            }
        }
    }
}

void snw_inertia_apply(const snw_operation *operation, const snw_batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        const sinew_player *player =
            (const sinew_player *)((const char *)batch->instances[i] - offsetof(sinew_player, instance));
        sinew_pose *pose = snw_pose_at(batch, i, operation->output);
        for (uint32_t index = player->inertia_count; index-- > 0;) {
            add_offset(player, index, snw_pose_values(pose));
        }
        pose->constants = pose->constants == batch->graph->constants ? pose->constants : 0;
    }
}
