/* The compressed codec, on keys that this file packs by itself as docs/packs.md says. */
#include "runtime/fixture.h"
#include "runtime/pack/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NODES = 40,
    KEYS = 23,
    MOST = SNW_MOST_COMPONENTS,
    HEADER = 32
};

typedef struct block {
    _Alignas(4) unsigned char bytes[32768];
    size_t bits;
} block;

static void put_bits(block *to, uint32_t value, uint32_t width) {
    for (; width-- > 0; to->bits++) {
        to->bytes[to->bits / 8] |= (unsigned char)((value >> width & 1) << (7 - to->bits % 8));
    }
}

static void put_bytes(block *to, const void *bytes, size_t size) {
    memcpy(to->bytes + to->bits / 8, bytes, size);
    to->bits += 8 * size;
}

static void end_byte(block *to) {
    to->bits = (to->bits + 7) / 8 * 8;
}

/* One group of random fields. Track n is the rotation of node n, and track NODES is the weights of node 0. */
typedef struct random_clip {
    size_t rotations, floats, length;
    double components[MOST][KEYS];
    double steps[MOST];
    float times[KEYS];
    block keys;
    snw_value_id ids[MOST];
    sinew_track tracks[NODES + 1];
    snw_key_group group;
    snw_compressed_desc desc;
} random_clip;

static size_t segment_end(const random_clip *clip, size_t first) {
    return first + clip->length < KEYS - 1 ? first + clip->length : KEYS - 1;
}

static void put_anchors(random_clip *clip, size_t count, generator *random) {
    const size_t padded = (count + 7) / 8 * 8;
    uint32_t widths[MOST];
    double bases[MOST];
    for (size_t i = 0; i < count; i++) {
        widths[i] = random_below(random, 25);
        const int quarters =
            widths[i] < 7 ? (int)random_below(random, 2048) - 1024 : (int)random_below(random, 5) - 4;
        const uint32_t code = 8 * (widths[i] < 7 ? 9 : 24 - widths[i]) + random_below(random, 8);
        clip->steps[i] = ldexp(1 + code % 8 / 8.0, (int)(code / 8) - 24);
        bases[i] = ldexp(quarters, (int)widths[i] - 2);
        clip->keys.bytes[i] = (unsigned char)code;
        clip->keys.bytes[padded + i] = (unsigned char)((uint32_t)quarters << 5 | widths[i]);
        clip->keys.bytes[2 * padded + i] = (unsigned char)((uint32_t)quarters >> 3);
    }
    clip->keys.bits = 24 * padded;
    for (size_t key = 0; key < KEYS; key = key == KEYS - 1 ? KEYS : segment_end(clip, key)) {
        for (size_t i = 0; i < count; i++) {
            const uint32_t field = random_below(random, 1U << widths[i]);
            put_bits(&clip->keys, field, widths[i]);
            clip->components[i][key] = (bases[i] + field) * clip->steps[i];
        }
        end_byte(&clip->keys);
    }
}

static void put_segment(random_clip *clip, size_t count, size_t first, generator *random) {
    const size_t end = segment_end(clip, first);
    uint32_t widths[MOST] = {0};
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits += widths[i] =
            first ? random_below(random, clip->steps[i] > 1e-3 ? 4 : 16) : 15 * (clip->steps[i] < 1e-3);
    }
    put_bytes(&clip->keys, &(uint16_t){(uint16_t)((bits + 7) / 8)}, 2);
    for (size_t i = 0; i < (count + 7) / 8 * 4; i++) {
        put_bits(&clip->keys, widths[i / 4 * 8 + i % 4 + 4] << 4 | widths[i / 4 * 8 + i % 4], 8);
    }
    for (size_t key = first + 1; key < end; key++) {
        for (size_t i = 0; i < count; i++) {
            const int residual = (int)random_below(random, 1U << widths[i]) - (1 << widths[i]) / 2;
            double *values = clip->components[i];
            put_bits(&clip->keys, (uint32_t)residual, widths[i]);
            values[key] = values[first] +
                          (values[end] - values[first]) * (double)(key - first) / (double)(end - first) +
                          residual * clip->steps[i];
        }
        end_byte(&clip->keys);
    }
}

static random_clip *make_random_clip(uint64_t seed, size_t rotations, size_t floats, size_t length) {
    random_clip *clip = make_memory(1, sizeof *clip);
    generator random = {seed};
    const size_t count = 3 * rotations + floats;
    clip->rotations = rotations;
    clip->floats = floats;
    clip->length = length;
    put_anchors(clip, count, &random);
    const size_t anchors_end = clip->keys.bits / 8;
    clip->keys.bits += length > 1 ? 32 * ((KEYS - 2) / length + 1) : 0;
    for (size_t first = 0; length > 1 && first < KEYS - 1; first += length) {
        memcpy(clip->keys.bytes + anchors_end + 4 * (first / length),
               &(uint32_t){(uint32_t)(clip->keys.bits / 8)}, 4);
        put_segment(clip, count, first, &random);
    }
    for (uint32_t key = 0; key < KEYS; key++) {
        clip->times[key] = (float)(key + 3) / 30 + (seed % 3 ? 0 : random_between(&random, 0, 0.03F));
    }
    for (uint32_t i = 0; i < rotations + floats; i++) { /* With an odd seed, out of the pose's order. */
        clip->ids[i] = i < rotations ? (snw_value_id){i * (seed % 2 ? 7 : 1) % NODES, 0}
                                     : (snw_value_id){NODES, i - (uint32_t)rotations};
    }
    for (uint32_t i = 0; i <= NODES; i++) {
        clip->tracks[i] =
            (sinew_track){.path = i < NODES ? SINEW_PATH_ROTATION : SINEW_PATH_WEIGHTS, .node = i % NODES};
    }
    clip->group =
        (snw_key_group){.values = {(uint32_t)rotations, (uint32_t)floats, clip->ids},
                        .key_count = KEYS,
                        .times = seed % 3 ? NULL : clip->times,
                        .first_frame = seed % 3 ? 3 : 0,
                        .rate = 30,
                        .is_step = seed % 5 == 4,
                        .segment_length = (uint32_t)length,
                        .keys = clip->keys.bytes,
                        .size = (uint32_t)fmax((double)anchors_end + 64, (double)clip->keys.bits / 8 + 32)};
    clip->desc = (snw_compressed_desc){
        .clip = {.tracks = clip->tracks, .track_count = NODES + 1}, .groups = &clip->group, .group_count = 1};
    return clip;
}

static sinew_rig *make_flat_rig(sinew_simd simd, bool reproducible, uint32_t weight_count) {
    sinew_node nodes[NODES];
    for (size_t i = 0; i < NODES; i++) {
        nodes[i] = (sinew_node){.parent = SINEW_NONE,
                                .weight_count = i == 0   ? MOST
                                                : i == 1 ? weight_count
                                                         : 0};
    }
    sinew_rig *rig = NULL;
    const sinew_rig_desc desc = {
        .nodes = nodes, .node_count = NODES, .simd = simd, .reproducible = reproducible};
    CHECK_OK(sinew_rig_create(&desc, &rig, &last_error));
    return rig;
}

static void unproject(const random_clip *clip, size_t rotation, size_t key, double q[4]) {
    double square = 0;
    for (size_t c = 0; c < 3; c++) {
        q[c] = clip->components[c * clip->rotations + rotation][key];
        square += q[c] * q[c];
    }
    for (size_t c = 0; c < 4; c++) {
        q[c] = (c < 3 ? 2 * q[c] : 1 - square) / (1 + square);
    }
}

static void check_pose(const random_clip *clip, const sinew_clip *made, const sinew_pose *pose,
                       double seconds) {
    size_t key = 0;
    while (key + 2 < KEYS && clip->times[key + 1] <= seconds) {
        key++;
    }
    double u =
        fmin(1, fmax(0, (seconds - clip->times[key]) / ((double)clip->times[key + 1] - clip->times[key])));
    u = clip->group.is_step ? floor(u) : u;
    double unpacked[MOST];
    for (size_t i = 0; i < clip->rotations; i++) {
        double a[4];
        double b[4];
        unproject(clip, i, key, a);
        unproject(clip, i, key + 1, b);
        const double dot = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
        const double angle = fmax(acos(fmin(1, fabs(dot))), 1e-9);
        for (size_t c = 0; c < 4; c++) {
            a[c] = (a[c] * sin((1 - u) * angle) + copysign(1, dot) * b[c] * sin(u * angle)) / sin(angle);
        }
        const sinew_transform got = transform_of(pose, clip->ids[i].track);
        check_rotation(__FILE__, __LINE__, got.rotation, a, 1e-5);
        CHECK_OK(sinew_clip_sample_track(made, clip->ids[i].track, seconds, unpacked, &last_error));
        check_rotation(__FILE__, __LINE__, got.rotation, unpacked, 1e-5);
    }
    float weights[MOST];
    CHECK_OK(sinew_pose_get_weights(pose, 0, weights, &last_error));
    CHECK_OK(sinew_clip_sample_track(made, NODES, seconds, unpacked, &last_error));
    for (size_t i = 0; i < MOST; i++) {
        const double *values = clip->components[i < clip->floats ? 3 * clip->rotations + i : 0];
        CHECK_NEAR(weights[i], i < clip->floats ? values[key] + u * (values[key + 1] - values[key]) : 0,
                   1e-5);
        CHECK_NEAR(weights[i], unpacked[i], 1e-5);
    }
}

enum {
    CROWD = 19 /* Two batches, and three that go one by one. */
};

static void sample_crowd(const random_clip *clip, const sinew_clip *made, sinew_pose *poses[CROWD],
                         sinew_clip_time characters[CROWD]) {
    static char scratch[5 << 20];
    generator random = {clip->group.size};
    for (size_t i = 0; i < CROWD; i++) {
        poses[i] = make_pose(sinew_clip_rig(made));
        const double seconds = i % 3 ? random_between(&random, 0, 0.9F) : clip->times[(i * 5 + 22) % KEYS];
        characters[i] = (sinew_clip_time){made, i == 4 ? INFINITY : i == 5 ? -1e300 : seconds};
    }
    CHECK_OK(sinew_evaluate_clips(characters, 0, CROWD, &(sinew_output){.poses = poses},
                                  (sinew_scratch){scratch, sizeof scratch}, &last_error));
}

static const size_t shapes[][3] = {{1, 0, 1},    {0, 1, 2},    {3, 2, 4},   {8, 0, 7},  {19, 2, 8},
                                   {16, 16, 16}, {40, 72, 11}, {0, 192, 3}, {13, 5, 5}, {24, 9, 1}};

static void fields_decode_as_the_format_says(void) {
    for (uint64_t seed = 0; seed < 3 * COUNT_OF(shapes); seed++) {
        const size_t *shape = shapes[seed / 3];
        random_clip *clip = make_random_clip(seed, shape[0], shape[1], shape[2]);
        sinew_rig *rig = make_flat_rig(test_path, false, seed % 7 ? 0 : 70000); /* Past 16-bit offsets. */
        sinew_clip *made = NULL;
        CHECK_OK(sinew_private_create_compressed(rig, &clip->desc, &made, &last_error));
        CHECK_NEAR(sinew_clip_duration(made), clip->times[KEYS - 1], 0);
        sinew_pose *poses[CROWD];
        sinew_clip_time characters[CROWD];
        sample_crowd(clip, made, poses, characters);
        for (size_t i = 0; i < CROWD; i++) {
            check_pose(clip, made, poses[i], characters[i].seconds);
            sinew_pose_destroy(poses[i]);
        }
        sinew_clip_destroy(made);
        sinew_rig_destroy(rig);
        free(clip);
    }
}

static void a_reproducible_rig_gives_the_bits_of_the_scalar_path(void) {
    for (uint64_t seed = 0; seed < COUNT_OF(shapes); seed++) {
        random_clip *clip = make_random_clip(seed, shapes[seed][0], shapes[seed][1], shapes[seed][2]);
        sinew_pose *poses[2][CROWD];
        for (size_t side = 0; side < 2; side++) {
            sinew_rig *rig = make_flat_rig(side ? test_path : SINEW_SIMD_SCALAR, true, 0);
            sinew_clip *made = NULL;
            CHECK_OK(sinew_private_create_compressed(rig, &clip->desc, &made, &last_error));
            sample_crowd(clip, made, poses[side], (sinew_clip_time[CROWD]){{0}});
            sinew_clip_destroy(made);
            sinew_rig_destroy(rig);
        }
        for (size_t i = 0; i < CROWD; i++) {
            float weights[2][MOST];
            for (uint32_t node = 0; node < NODES; node++) {
                const sinew_transform both[] = {transform_of(poses[0][i], node),
                                                transform_of(poses[1][i], node)};
                CHECK(same_bits(&both[0], &both[1], sizeof both[0]));
            }
            for (size_t side = 0; side < 2; side++) {
                CHECK_OK(sinew_pose_get_weights(poses[side][i], 0, weights[side], &last_error));
                sinew_pose_destroy(poses[side][i]);
            }
            CHECK(same_bits(weights[0], weights[1], sizeof weights[0]));
        }
        free(clip);
    }
}

static bool append(void *user, const char *bytes, size_t size) {
    put_bytes(user, bytes, size);
    return true;
}

static void seal(unsigned char *bytes, size_t size) {
    const uint64_t fields[2] = {size, snw_checksum(bytes + HEADER, size - HEADER)};
    memcpy(bytes + 16, fields, sizeof fields);
}

/* Every later version must read these bytes. Node 0 holds y = 2, and has x = 1, 2.5 and 3 at 0, 0.5 and 1 s.
 */
/* clang-format off */
static const unsigned char stored_section[] = {
    'A', 'N', 'I', 'Z', 1, 0, 0, 0, 1, 0, 0, 0, 144, 0, 0, 0, 0, 0, 0, 0,
    2, 0, 0, 0, 'a', 0, 0, 0, 2, 0, 0, 0, 'b', 0, 0, 0, /* The names. */
    0, 0, 0x80, 0x3F, 0, 0, 0, 0,                         /* The duration, and no events. */
    1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 0x40,              /* The target, the constant, one group, and 2.0. */
    0, 1, 0, 0, 0, 2, 3, 90, 0, 0, 0, 0, 0, 0, 0, 0x40, /* The group, at two keys a second. */
    184, 0, 0, 0, 0, 0, 0, 0, 0x23, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, /* Steps of 0.5, from 2 steps. */
    0x00, 0x80, 30, 0, 0, 0, 1, 0, 2, 0, 0, 0, 0x40, /* The anchors 0 and 4, and the residual 1. */
    [163] = 0};
/* clang-format on */

static block *make_stored_pack(void) {
    block *pack = make_memory(1, sizeof *pack);
    sinew_asset *asset = NULL;
    sinew_rig *rig = make_rig(&(sinew_node){.parent = SINEW_NONE}, 1, NULL, 0);
    CHECK_OK(sinew_asset_create(&(sinew_asset_desc){.rig = rig}, &asset, &last_error));
    CHECK_OK(sinew_pack_save(asset, NULL, (sinew_writer){append, pack}, &last_error));
    sinew_asset_destroy(asset);
    put_bytes(pack, stored_section, sizeof stored_section);
    seal(pack->bytes, pack->bits / 8);
    return pack;
}

static sinew_transform first_node_at(const sinew_asset *asset, double seconds) {
    sinew_pose *pose = make_pose(sinew_asset_rig(asset));
    CHECK_OK(sinew_clip_sample(sinew_asset_animation(asset, 0)->clip, seconds, pose, &last_error));
    const sinew_transform transform = transform_of(pose, 0);
    sinew_pose_destroy(pose);
    return transform;
}

static void a_stored_section_opens_in_place_or_as_a_copy(void) {
    for (int in_place = 0; in_place < 2; in_place++) {
        block *pack = make_stored_pack();
        block *again = make_memory(1, sizeof *again);
        sinew_asset *asset = NULL;
        const sinew_pack_options options = {.simd = test_path, .in_place = in_place};
        CHECK_OK(sinew_pack_load(pack->bytes, pack->bits / 8, &options, &asset, &last_error));
        CHECK(sinew_clip_is_compressed(sinew_asset_animation(asset, 0)->clip));
        CHECK_FLOATS(first_node_at(asset, 0.25).translation, 0, 1.75, 2, 0);
        CHECK_FLOATS(first_node_at(asset, 1).translation, 0, 3, 2, 0);
        CHECK_OK(sinew_pack_save(asset, NULL, (sinew_writer){append, again}, &last_error));
        CHECK(same_bits(pack, again, sizeof *pack));
        pack->bytes[pack->bits / 8 - sizeof stored_section + 97] = 0xA0; /* The last anchor becomes 5. */
        CHECK_NEAR(first_node_at(asset, 1).translation[0], in_place ? 3.5 : 3, 0);
        sinew_asset_destroy(asset);
        CHECK_FAILS(sinew_pack_load(pack->bytes + 1, 64, &(sinew_pack_options){.in_place = true}, &asset,
                                    &last_error),
                    SINEW_ERROR_ARGUMENT, "multiple of 4");
        free(again);
        free(pack);
    }
}

/* Under a sanitizer, this also shows that nothing is read outside the pack. */
static void a_damaged_section_is_refused_or_plays(void) {
    block *pack = make_stored_pack();
    const size_t size = pack->bits / 8;
    unsigned char *copy = make_memory(size, 1);
    size_t refused = 0;
    for (size_t bit = 8 * (size - sizeof stored_section); bit < 8 * size; bit++) {
        memcpy(copy, pack->bytes, size);
        copy[bit / 8] ^= (unsigned char)(1 << bit % 8);
        seal(copy, size);
        sinew_asset *asset = NULL;
        const sinew_pack_options options = {.simd = test_path, .in_place = true};
        if (sinew_pack_load(copy, size, &options, &asset, &last_error) != SINEW_OK) {
            CHECK(last_error.status == SINEW_ERROR_INVALID || last_error.status == SINEW_ERROR_UNSUPPORTED);
            refused++;
            continue;
        }
        CHECK(isfinite(first_node_at(asset, 0.75).translation[0]));
        CHECK(sinew_clip_track(sinew_asset_animation(asset, 0)->clip, 0));
        sinew_asset_destroy(asset);
    }
    CHECK_RANGE(refused, 300, 8 * sizeof stored_section - 300);
    free(copy);
    free(pack);
}

static void each_rule_of_a_description_is_checked(void) {
    static const char *const faults[] = {"size that their widths",
                                         "too many bits",
                                         "listed twice",
                                         "not one that its track",
                                         "not one that its track",
                                         "lacks a track",
                                         "rate",
                                         "too few keys",
                                         "length of a segment",
                                         "unit length",
                                         "size that their widths"};
    sinew_rig *rig = make_flat_rig(test_path, false, 0);
    for (size_t fault = 0; fault < COUNT_OF(faults); fault++) {
        random_clip *clip = make_random_clip(2, 3, 2, 4);
        clip->group.size -= fault == 0;
        clip->keys.bytes[16] |= fault == 1 ? 31 : 0;
        clip->ids[1].track = fault == 2 ? 0 : 1;
        clip->ids[4].component = fault == 3 ? MOST : 1;
        clip->tracks[5].node = fault == 4 ? 0 : fault == 5 ? NODES : 5; /* At 0, it overrides track 0. */
        clip->group.rate = fault == 6 ? NAN : 30;
        clip->group.key_count = fault == 7 ? 1 : fault == 10 ? 100000 : KEYS;
        clip->group.segment_length = fault == 8 ? 0 : 4;
        clip->desc.constant_values = (snw_value_list){1, 0, &(snw_value_id){9, 0}};
        clip->desc.constants = FLOATS(0, 0, fault == 9, 1);
        sinew_clip *made = NULL;
        CHECK_FAILS(sinew_private_create_compressed(rig, &clip->desc, &made, &last_error),
                    SINEW_ERROR_INVALID, faults[fault]);
        free(clip);
    }
    sinew_rig_destroy(rig);
}

int main(void) {
    const test_case tests[] = {
        TEST(fields_decode_as_the_format_says), TEST(a_reproducible_rig_gives_the_bits_of_the_scalar_path),
        TEST(a_stored_section_opens_in_place_or_as_a_copy), TEST(a_damaged_section_is_refused_or_plays),
        TEST(each_rule_of_a_description_is_checked)};
    return run_tests(tests, COUNT_OF(tests));
}
