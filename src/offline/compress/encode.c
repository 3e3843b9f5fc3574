/* Writes the quantised channels as the groups that docs/packs.md describes. */
#include "offline/compress/plan.h"
#include "runtime/base/sort.h"

enum {
    ROW = 8
};

/* The components of one group. */
typedef struct columns {
    const snw_shared_timeline *timeline;
    size_t count, rows;
    const int32_t *fields[SNW_MOST_COMPONENTS];
    snw_anchor_range ranges[SNW_MOST_COMPONENTS];
    uint8_t step_codes[SNW_MOST_COMPONENTS];
} columns;

/* Writes into zeros. With no `bytes`, it only measures. */
typedef struct bit_writer {
    unsigned char *bytes;
    uint64_t bit;
} bit_writer;

/* The highest bit goes first. */
static void write_bits(bit_writer *out, uint32_t value, unsigned width) {
    if (out->bytes && width) {
        const uint32_t word = value << (32 - width) >> out->bit % 8;
        for (size_t i = 0; i < 4; i++) {
            out->bytes[out->bit / 8 + i] |= (unsigned char)(word >> (24 - 8 * i));
        }
    }
    out->bit += width;
}

static void end_record(bit_writer *out) {
    out->bit = (out->bit + 7) / 8 * 8;
}

static void write_little_endian(bit_writer *out, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        write_bits(out, (uint8_t)(value >> 8 * i), 8);
    }
}

static void write_ranges(const columns *group, bit_writer *out) {
    for (size_t i = 0; i < group->rows * ROW; i++) {
        write_bits(out, group->step_codes[i], 8);
    }
    for (size_t i = 0; i < group->rows * ROW; i++) {
        write_bits(out, (uint32_t)group->ranges[i].quarters << 5 | group->ranges[i].width, 8);
    }
    for (size_t i = 0; i < group->rows * ROW; i++) {
        write_bits(out, (uint32_t)group->ranges[i].quarters >> 3, 8);
    }
}

static void write_anchor(const columns *group, size_t key, bit_writer *out) {
    for (size_t i = 0; i < group->count; i++) {
        write_bits(out, (uint32_t)(group->fields[i][key] - group->ranges[i].base), group->ranges[i].width);
    }
    end_record(out);
}

static void write_segment(const columns *group, size_t first, size_t end, bit_writer *out) {
    unsigned widths[SNW_MOST_COMPONENTS] = {0};
    size_t bits = 0;
    for (size_t i = 0; i < group->count; i++) {
        widths[i] = snw_residual_width(group->fields[i] + first + 1, end - first - 1);
        bits += widths[i];
    }
    write_little_endian(out, (bits + 7) / 8, sizeof(uint16_t));
    for (size_t row = 0; row < group->rows; row++) {
        for (size_t i = row * ROW; i < row * ROW + ROW / 2; i++) {
            write_bits(out, widths[i + ROW / 2] << 4 | widths[i], 8);
        }
    }
    for (size_t key = first + 1; key < end; key++) {
        for (size_t i = 0; i < group->count; i++) {
            write_bits(out, (uint32_t)group->fields[i][key], widths[i]);
        }
        end_record(out);
    }
}

/* Returns their size. */
static uint64_t write_keys(const columns *group, bit_writer *out) {
    const snw_shared_timeline *timeline = group->timeline;
    const size_t last = timeline->key_count - 1;
    size_t segments = 0;
    write_ranges(group, out);
    for (size_t key = 0; key < last; key += timeline->segment_length, segments++) {
        write_anchor(group, key, out);
    }
    write_anchor(group, last, out);
    const uint64_t anchors_end = out->bit / 8;
    if (timeline->segment_length > 1) {
        bit_writer table = *out;
        out->bit += 32 * (uint64_t)segments;
        for (size_t key = 0; key < last; key += timeline->segment_length) {
            write_little_endian(&table, out->bit / 8, sizeof(uint32_t));
            write_segment(group, key, snw_segment_end(timeline, key), out);
        }
    }
    return snw_padded_size(anchors_end, out->bit / 8);
}

/* Most clips have a key at every frame, and then need no times. */
static void find_grid(snw_key_group *group) {
    const float *times = group->times;
    const double rate = round((group->key_count - 1) / ((double)times[group->key_count - 1] - times[0]));
    const double first = round(times[0] * rate);
    if (!(rate >= 1 && rate <= SNW_MOST_FRAMES && first >= 0 &&
          first + group->key_count <= SNW_MOST_FRAMES)) {
        return;
    }
    for (uint32_t key = 0; key < group->key_count; key++) {
        if (times[key] != (float)(first + key) / (float)rate) {
            return;
        }
    }
    group->times = NULL;
    group->first_frame = (uint32_t)first;
    group->rate = (float)rate;
}

/* Takes as many of the channels as a group holds. The rotations come first among them. */
static bool encode_group(const snw_plan *plan, const uint64_t *order, size_t count, snw_key_group *out) {
    columns group = {.timeline = plan->channels[(uint32_t)order[0]].timeline};
    snw_value_id ids[SNW_MOST_COMPONENTS];
    size_t rotations = 0;
    size_t used = 0;
    for (; used < count; used++) {
        const snw_channel *channel = &plan->channels[(uint32_t)order[used]];
        if (group.count + snw_channel_components(channel) > SNW_MOST_COMPONENTS) {
            break;
        }
        group.count += snw_channel_components(channel);
        rotations += channel->kind == SNW_KIND_ROTATION;
        ids[used] = channel->id;
    }
    group.rows = (group.count + ROW - 1) / ROW;
    for (size_t i = 0; i < used; i++) {
        const snw_channel *channel = &plan->channels[(uint32_t)order[i]];
        for (size_t c = 0; c < snw_channel_components(channel); c++) {
            const size_t column = i < rotations ? c * rotations + i : 2 * rotations + i;
            group.fields[column] = channel->fields + c * group.timeline->key_count;
            group.ranges[column] = snw_find_anchor_range(group.fields[column], group.timeline);
            group.step_codes[column] = channel->step_code;
        }
    }
    const uint64_t size = write_keys(&group, &(bit_writer){0});
    bit_writer writer = {size <= UINT32_MAX ? SNW_NEW(plan->arena, unsigned char, (size_t)size) : NULL, 0};
    write_keys(&group, &writer);
    *out = (snw_key_group){.values = {(uint32_t)rotations, (uint32_t)(used - rotations),
                                      SNW_COPY(plan->arena, snw_value_id, ids, used)},
                           .key_count = group.timeline->key_count,
                           .times = group.timeline->times,
                           .is_step = group.timeline->is_step,
                           .segment_length = group.timeline->segment_length,
                           .keys = writer.bytes,
                           .size = (uint32_t)size};
    find_grid(out);
    return out->keys && out->values.ids;
}

/* Rotations go in the order of a pose, so that the sampler can store eight at once. Returns the count. */
static size_t order_channels(const snw_plan *plan, const snw_shared_timeline *timeline, uint64_t *order) {
    size_t count = 0;
    for (const snw_channel *channel = timeline->channels; channel; channel = channel->next) {
        const bool is_node = channel->track->path == SINEW_PATH_ROTATION;
        const uint32_t rank = is_node ? plan->shape->pose_ranks[channel->track->node]
                              : channel->kind == SNW_KIND_ROTATION ? UINT32_MAX - 1
                                                                   : UINT32_MAX;
        order[count++] = snw_sort_key(rank, (uint32_t)(channel - plan->channels));
    }
    snw_sort(order, count);
    return count;
}

static bool list_constants(const snw_plan *plan, snw_compressed_desc *out) {
    snw_value_id *ids = SNW_NEW(plan->arena, snw_value_id, plan->channel_count);
    float *numbers = snw_arena_zeroed(plan->arena, plan->channel_count, 4 * sizeof(float));
    out->constant_values.ids = ids;
    out->constants = numbers;
    for (size_t pass = 0; ids && numbers && pass < 2; pass++) {
        const size_t width = pass ? 1 : 4;
        for (const snw_channel *channel = plan->channels; channel < plan->channels + plan->channel_count;
             channel++) {
            if (!channel->moves && !channel->is_at_rest && snw_channel_width(channel) == width) {
                *ids++ = channel->id;
                memcpy(numbers, channel->constant, width * sizeof *numbers);
                numbers += width;
                ++*(pass ? &out->constant_values.float_count : &out->constant_values.rotation_count);
            }
        }
    }
    return ids && numbers;
}

bool snw_plan_encode(const snw_plan *plan, snw_compressed_desc *out) {
    uint64_t *order = SNW_NEW(plan->arena, uint64_t, plan->channel_count);
    snw_key_group *groups = SNW_NEW(plan->arena, snw_key_group, plan->channel_count);
    *out = (snw_compressed_desc){.clip = *plan->clip, .groups = groups};
    if (!order || !groups || !list_constants(plan, out)) {
        return false;
    }
    for (size_t i = 0; i < plan->timeline_count; i++) {
        const size_t count = order_channels(plan, plan->timelines[i], order);
        for (size_t done = 0; done < count;) {
            snw_key_group *group = &groups[out->group_count++];
            if (!encode_group(plan, order + done, count - done, group)) {
                return false;
            }
            done += (size_t)group->values.rotation_count + group->values.float_count;
        }
    }
    return true;
}
