/* The compressor against dense sampling of what the runtime plays, on seeded rigs, and what it keeps exactly.
 */
#include "offline/compress/compress.h"
#include "sinew/compress.h"

#include "measure/fixture.h"
#include "runtime/math/affine.h"
#include "runtime/math/quaternion.h"

#include <float.h>
#include <stdlib.h>

enum {
    MOST_NODES = 100,
    VERTICES = 4,
    SAMPLES = 1200
};

static float draw(uint64_t *state, float low, float high) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (float)(*state >> 40) / (float)(1 << 24);
}

typedef struct recipe {
    uint64_t seed;
    uint32_t node_count, key_count;
    float speed;    /* About how many radians a joint turns from key to key. */
    bool is_scaled; /* The root shrinks all by 100, and other nodes stretch unevenly or mirror. */
    bool is_mixed;  /* Tracks have their own times and interpolations. */
    bool loops;
    const sinew_allocator *allocator;
} recipe;

/* Each component is a wave, which for a loop has whole periods. */
static void fill_track(recipe *r, sinew_track *track, float middle, float size, float *times, float *values) {
    const int mode = r->is_mixed ? (int)draw(&r->seed, 0, 5) : 0;
    track->interpolation = mode < 3 ? (sinew_interpolation)mode : SINEW_INTERPOLATION_LINEAR;
    track->key_count = mode == 2 || mode == 3 ? r->key_count / 3 : r->key_count;
    const size_t slots = mode == 2 ? 3 : 1;
    const size_t last = track->key_count - 1;
    for (size_t key = 0; key <= last; key++) {
        times[key] = mode == 2 || mode == 3 ? ((float)key + (mode == 3 ? draw(&r->seed, 0, 0.9F) : 0)) / 10
                                            : (float)key / 30;
    }
    for (size_t c = 0; c < track->width; c++) {
        const double phase = draw(&r->seed, 0, 6);
        double rate = r->speed * draw(&r->seed, 0.3F, 1);
        rate = r->loops ? ceil(rate * (double)last / 6.283185307179586) * 6.283185307179586 / (double)last
                        : rate;
        for (size_t key = 0; key <= last; key++) {
            const double angle = phase + rate * (double)(r->loops && key == last ? 0 : key);
            for (size_t slot = 0; slot < slots; slot++) {
                const bool is_w = track->width == 4 && c == 3 && r->speed < 1;
                values[(key * slots + slot) * track->width + c] =
                    (float)(slot == slots / 2 ? middle + (is_w ? 1 : size * sin(angle))
                                              : 10 * rate * size * cos(angle));
            }
        }
    }
    track->times = times;
    track->values = values;
}

static sinew_clip *make_clip(recipe *r, const sinew_rig *rig) {
    const size_t floats = (size_t)r->key_count * 5;
    float *keys = calloc(3 * MOST_NODES + 3, floats * sizeof *keys);
    sinew_track tracks[3 * MOST_NODES + 3];
    uint32_t count = 0;
    for (uint32_t i = 0; i < 3 * r->node_count + 3; i++) {
        const uint32_t extra = i - 3 * r->node_count;
        sinew_track track = {.path = (sinew_path)(i % 3), .node = i / 3, .width = i % 3 == 1 ? 4 : 3};
        if (extra < 3) {
            track = (sinew_track){.path = extra ? SINEW_PATH_PROPERTY : SINEW_PATH_WEIGHTS,
                                  .node = r->node_count - 1,
                                  .index = extra == 2,
                                  .width = extra == 2 ? 4 : 2};
        } else if (track.path != SINEW_PATH_ROTATION &&
                   (track.node % 7 != 2 || (i % 3 == 2 && !r->is_scaled))) {
            continue;
        }
        const bool is_scale = track.path == SINEW_PATH_SCALE;
        const float size = is_scale ? 0.3F : track.path == SINEW_PATH_TRANSLATION && r->is_scaled ? 10 : 0.4F;
        fill_track(r, &track, is_scale, size, keys + count * floats, keys + count * floats + r->key_count);
        tracks[count++] = track;
    }
    sinew_clip *clip = NULL;
    const sinew_clip_desc desc = {.name = "wave",
                                  .tracks = tracks,
                                  .track_count = count,
                                  .events = &(sinew_event){.seconds = 0.25F, .name = "step", .payload = 7},
                                  .event_count = 1};
    CHECK_OK(sinew_clip_create(rig, &desc, &clip, &last_error));
    free(keys);
    return clip;
}

static const float corners[VERTICES][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};
static const float offsets[VERTICES][3] = {{0, 0, 0.5F}, {0, 0, 0.5F}, {0, 0, 0.5F}, {0, 0, 0.5F}};

/* A chain with a few branches. Its last node has a square, which both of its morph targets lift. */
static sinew_asset *make_asset(recipe r) {
    sinew_node nodes[MOST_NODES];
    sinew_attachment attachments[MOST_NODES];
    float numbers[MOST_NODES][6];
    for (uint32_t i = 0; i < r.node_count; i++) {
        for (size_t c = 0; c < 3; c++) {
            numbers[i][c] = draw(&r.seed, -0.1F, 0.1F) * (r.is_scaled && i ? 100.0F : 1);
            numbers[i][3 + c] = !r.is_scaled ? 1
                                : !i         ? 0.01F
                                : i % 5      ? 1
                                             : draw(&r.seed, 0.6F, 1.6F) * (c ? 1.0F : -1);
        }
        const bool is_last = i + 1 == r.node_count;
        nodes[i] = (sinew_node){.parent = i % 9 == 8 ? i - 3 : i - 1,
                                .translation = numbers[i],
                                .scale = numbers[i] + 3,
                                .weight_count = is_last ? 2 : 0};
        attachments[i] = (sinew_attachment){.mesh = is_last ? 0 : SINEW_NONE, .skin = SINEW_NONE};
    }
    const sinew_property properties[] = {
        {.path = "/a", .node = SINEW_NONE, .width = 2},
        {.path = "/b", .node = SINEW_NONE, .type = SINEW_VALUE_ROTATION, .width = 4}};
    sinew_rig *rig = NULL;
    const sinew_rig_desc rig_desc = {.nodes = nodes,
                                     .node_count = r.node_count,
                                     .properties = properties,
                                     .property_count = 2,
                                     .allocator = r.allocator};
    CHECK_OK(sinew_rig_create(&rig_desc, &rig, &last_error));
    const sinew_morph_target targets[] = {{.positions = offsets[0]}, {.positions = offsets[0]}};
    const sinew_primitive primitive = {
        .vertex_count = VERTICES, .positions = corners[0], .targets = targets, .topology = SINEW_POINTS};
    sinew_mesh *mesh = NULL;
    CHECK_OK(sinew_mesh_create(
        rig, &(sinew_mesh_desc){.primitives = &primitive, .primitive_count = 1, .target_count = 2}, &mesh,
        &last_error));
    const sinew_asset_desc desc = {.rig = rig,
                                   .animations = &(sinew_animation){.clip = make_clip(&r, rig)},
                                   .animation_count = 1,
                                   .attachments = attachments,
                                   .meshes = &mesh,
                                   .mesh_count = 1};
    sinew_asset *asset = NULL;
    CHECK_OK(sinew_asset_create(&desc, &asset, &last_error));
    return asset;
}

static const sinew_clip *clip_of(const sinew_asset *asset) {
    return sinew_asset_animation(asset, 0)->clip;
}

static sinew_clip *compress(const sinew_asset *asset, const sinew_clip *clip, double tolerance,
                            sinew_gap *gap) {
    sinew_compressor *compressor = NULL;
    sinew_clip *result = NULL;
    CHECK_OK(sinew_compressor_create(asset, NULL, &compressor, &last_error));
    CHECK_OK(sinew_clip_compress(compressor, clip, &(sinew_compress_options){.tolerance = tolerance}, &result,
                                 gap, &last_error));
    sinew_compressor_destroy(compressor);
    return result;
}

typedef struct reading {
    snw_vec3
        points[MOST_NODES + VERTICES + 2]; /* The origins, the vertices, and each number of property 0. */
    double rotation[4];                    /* Property 1. */
} reading;

static sinew_pose *pose_at(const sinew_clip *clip, double seconds) {
    sinew_pose *pose = NULL;
    CHECK_OK(sinew_pose_create(sinew_clip_rig(clip), &pose, &last_error));
    CHECK_OK(sinew_clip_sample(clip, seconds, pose, &last_error));
    return pose;
}

static sinew_transform transform_at(const sinew_clip *clip, uint32_t node, double seconds) {
    sinew_pose *pose = pose_at(clip, seconds);
    sinew_transform transform;
    CHECK_OK(sinew_pose_get_transform(pose, node, &transform, &last_error));
    sinew_pose_destroy(pose);
    return transform;
}

static void read_points(const sinew_clip *clip, double seconds, reading *out) {
    const sinew_rig *rig = sinew_clip_rig(clip);
    const uint32_t count = sinew_rig_node_count(rig);
    sinew_pose *pose = pose_at(clip, seconds);
    snw_affine worlds[MOST_NODES] = {0};
    *out = (reading){0};
    for (uint32_t node = 0; node < count; node++) {
        sinew_transform t;
        CHECK_OK(sinew_pose_get_transform(pose, node, &t, &last_error));
        const snw_affine local =
            snw_affine_from_trs(DOUBLES(t.translation[0], t.translation[1], t.translation[2]),
                                DOUBLES(t.rotation[0], t.rotation[1], t.rotation[2], t.rotation[3]),
                                DOUBLES(t.scale[0], t.scale[1], t.scale[2]));
        worlds[node] = node ? snw_affine_product(&worlds[sinew_rig_node(rig, node)->parent], &local) : local;
        out->points[node] = snw_affine_column(&worlds[node], 3);
    }
    float numbers[4];
    CHECK_OK(sinew_pose_get_weights(pose, count - 1, numbers, &last_error));
    for (size_t v = 0; v < VERTICES; v++) {
        const snw_vec3 vertex = {corners[v][0], corners[v][1], 0.5 * numbers[0] + 0.5 * numbers[1]};
        out->points[MOST_NODES + v] = snw_affine_point(&worlds[count - 1], vertex);
    }
    CHECK_OK(sinew_pose_get_property(pose, 0, numbers, &last_error));
    out->points[MOST_NODES + VERTICES].x = numbers[0];
    out->points[MOST_NODES + VERTICES + 1].x = numbers[1];
    CHECK_OK(sinew_pose_get_property(pose, 1, numbers, &last_error));
    memcpy(out->rotation, DOUBLES(numbers[0], numbers[1], numbers[2], numbers[3]), sizeof out->rotation);
    sinew_pose_destroy(pose);
}

static double distance_at(const sinew_clip *first, const sinew_clip *second, double seconds) {
    reading both[2];
    read_points(first, seconds, &both[0]);
    read_points(second, seconds, &both[1]);
    double farthest = snw_quat_angle_between(both[0].rotation, both[1].rotation);
    for (size_t i = 0; i < COUNT_OF(both[0].points); i++) {
        farthest = fmax(farthest, snw_vec3_length(snw_vec3_sub(both[0].points[i], both[1].points[i])));
    }
    return farthest;
}

static double diff_of_packs(const sinew_asset *asset, const sinew_clip *compressed, double tolerance) {
    snw_text packs[2] = {snw_text_make(NULL), snw_text_make(NULL)};
    const sinew_pack_contents contents = {.replacements =
                                              &(sinew_clip_replacement){clip_of(asset), compressed},
                                          .replacement_count = 1,
                                          .skip_meshes = true};
    CHECK_OK(sinew_pack_save(asset, NULL, writer_into(&packs[0]), &last_error));
    CHECK_OK(sinew_pack_save(asset, &contents, writer_into(&packs[1]), &last_error));
    const sinew_source sources[] = {source_of(&packs[0]), source_of(&packs[1])};
    sinew_diff *diff = NULL;
    CHECK_OK(sinew_diff_create_with_tolerance(&sources[0], &sources[1], tolerance, &diff, &last_error));
    CHECK(!diff->different && diff->gap.bound <= tolerance);
    const double distance = diff->gap.distance;
    sinew_diff_destroy(diff);
    snw_text_free(&packs[0]);
    snw_text_free(&packs[1]);
    return distance;
}

static void random_rigs_stay_within_the_tolerance_at_every_time(void) {
    const double rounding = 5e-6; /* Of the two samplers, along a chain. */
    for (uint64_t seed = 0; seed < 16; seed++) {
        const bool is_mixed = seed % 4 == 3;
        const double tolerance = is_mixed ? 0.01 : seed % 3 ? 0.001 : 0.0001;
        sinew_asset *asset = make_asset((recipe){.seed = seed,
                                                 .node_count = is_mixed    ? 10
                                                               : seed == 1 ? 80
                                                                           : 30,
                                                 .key_count = 40,
                                                 .speed = seed % 4 == 2 ? 2.5F : 0.2F,
                                                 .is_scaled = seed / 4 % 2,
                                                 .is_mixed = is_mixed});
        sinew_gap gap;
        sinew_clip *clip = compress(asset, clip_of(asset), tolerance, &gap);
        CHECK(sinew_clip_is_compressed(clip) && sinew_clip_bytes(clip) < sinew_clip_bytes(clip_of(asset)));
        CHECK_NEAR(diff_of_packs(asset, clip, tolerance), gap.distance, tolerance / 500);
        double farthest = distance_at(clip_of(asset), clip, gap.seconds);
        for (int i = 0; i <= SAMPLES; i++) {
            farthest = fmax(farthest, distance_at(clip_of(asset), clip, 1.35 * i / SAMPLES));
        }
        /* The measure adds the morphs' errors up as if they pointed the same way as the rest. */
        CHECK_RANGE(farthest, 0.7 * gap.distance, gap.bound + rounding);
        CHECK_RANGE(gap.bound, 0.3 * tolerance, tolerance);
        sinew_clip_destroy(clip);
        sinew_asset_destroy(asset);
    }
}

static void a_loop_still_closes_and_the_clip_keeps_its_events(void) {
    sinew_asset *asset =
        make_asset((recipe){.node_count = 20, .key_count = 38, .speed = 0.3F, .loops = true});
    sinew_clip *clip = compress(asset, clip_of(asset), 0.01, NULL);
    reading ends[2];
    read_points(clip, 0, &ends[0]);
    read_points(clip, sinew_clip_duration(clip), &ends[1]);
    CHECK(sinew_clip_is_compressed(clip) && same_bits(&ends[0], &ends[1], sizeof ends[0]));
    CHECK_NEAR(sinew_clip_duration(clip), 37 / 30.0F, 0);
    CHECK_STRING(sinew_clip_name(clip), "wave");
    CHECK_STRING(sinew_clip_event(clip, 0)->name, "step");
    CHECK_EQUAL(sinew_clip_event(clip, 0)->payload, 7);
    CHECK_EQUAL(sinew_clip_track_count(clip), sinew_clip_track_count(clip_of(asset)));
    sinew_clip_destroy(clip);
    sinew_asset_destroy(asset);
}

static void a_jump_stays_at_its_time_and_a_later_track_wins(void) {
    sinew_asset *asset = make_asset((recipe){.node_count = 4, .key_count = 9, .speed = 0.1F});
    const float *values = FLOATS(0, 0, 0, 1, 0, 0, 5, 0, 0, 5, 0, 0);
    const sinew_track tracks[] = {
        {.node = 0, .key_count = 2, .times = FLOATS(0, 1), .values = FLOATS(9, 9, 9, 0, 0, 0)},
        {.node = 0, .key_count = 4, .times = FLOATS(0, 0.37F, 0.37F, 1), .values = values},
        {.node = 1,
         .interpolation = SINEW_INTERPOLATION_STEP,
         .key_count = 4,
         .times = FLOATS(0, 0.2F, 0.61F, 0.8F),
         .values = values}};
    sinew_clip *exact = NULL;
    CHECK_OK(sinew_clip_create(sinew_asset_rig(asset), &(sinew_clip_desc){.tracks = tracks, .track_count = 3},
                               &exact, &last_error));
    sinew_clip *clip = compress(asset, exact, 0.001, NULL);
    CHECK(sinew_clip_is_compressed(clip));
    CHECK_FLOATS(transform_at(clip, 0, nextafterf(0.37F, 0)).translation, 0.001, 1, 0, 0);
    CHECK_FLOATS(transform_at(clip, 0, 0.37F).translation, 0.001, 5, 0, 0);
    CHECK_FLOATS(transform_at(clip, 1, nextafterf(0.61F, 0)).translation, 0.001, 1, 0, 0);
    CHECK_FLOATS(transform_at(clip, 1, 0.61F).translation, 0.001, 5, 0, 0);
    CHECK_NEAR(transform_at(clip, 1, 0.9).translation[0], transform_at(clip, 1, 0.7).translation[0], 0);
    sinew_clip_destroy(clip);
    sinew_clip_destroy(exact);
    sinew_asset_destroy(asset);
}

/* Node 7 has no children and no mesh, so no distance sees it turn. */
static void a_bare_node_keeps_its_rotation(void) {
    sinew_asset *asset = make_asset((recipe){.node_count = 10, .key_count = 30, .speed = 0.3F});
    sinew_clip *clip = compress(asset, clip_of(asset), 0.001, NULL);
    for (int key = 0; key < 30; key++) {
        const sinew_transform want = transform_at(clip_of(asset), 7, key / 30.0);
        CHECK_ROTATION(transform_at(clip, 7, key / 30.0).rotation, 0.01, want.rotation[0], want.rotation[1],
                       want.rotation[2], want.rotation[3]);
    }
    sinew_clip_destroy(clip);
    sinew_asset_destroy(asset);
}

static void a_tolerance_out_of_reach_leaves_the_clip_exact(void) {
    sinew_asset *asset = make_asset((recipe){.node_count = 10, .key_count = 30, .speed = 0.3F});
    sinew_asset *other = make_asset((recipe){.node_count = 3, .key_count = 9});
    sinew_gap gap;
    sinew_clip *clip = compress(asset, clip_of(asset), 1e-12, &gap);
    CHECK(clip == clip_of(asset) && !sinew_clip_is_compressed(clip) && gap.bound == 0);
    sinew_clip_destroy(clip);
    sinew_compressor *compressor = NULL;
    CHECK_OK(sinew_compressor_create(asset, NULL, &compressor, &last_error));
    CHECK_FAILS(sinew_clip_compress(compressor, clip_of(other), NULL, &clip, NULL, &last_error),
                SINEW_ERROR_ARGUMENT, "different rigs");
    CHECK_FAILS(sinew_clip_compress(compressor, clip_of(asset), &(sinew_compress_options){.tolerance = NAN},
                                    &clip, NULL, &last_error),
                SINEW_ERROR_ARGUMENT, "tolerance");
    sinew_compressor_destroy(compressor);
    sinew_asset_destroy(other);
    sinew_asset_destroy(asset);
}

/* A vertex as far out as a float goes: no span of time is short enough to bound its error. */
static void measuring_a_tiny_clip_takes_little_work(void) {
    const sinew_node node = {.name = "part"};
    const sinew_track turn = {SINEW_PATH_ROTATION, .key_count = 2, .times = FLOATS(0, 1),
                              .values = FLOATS(0, 0, 0, 1, 0, 0, -0.7071F, 0.7071F)};
    const sinew_primitive triangle = {.vertex_count = 3,
                                      .positions = FLOATS(0, 0, FLT_MAX, 1, 0, 0, 0, 0, 1)};
    sinew_rig *rig = NULL;
    sinew_mesh *mesh = NULL;
    sinew_animation animation = {0};
    sinew_asset *asset = NULL;
    CHECK_OK(sinew_rig_create(&(sinew_rig_desc){.nodes = &node, .node_count = 1}, &rig, &last_error));
    CHECK_OK(sinew_clip_create(rig, &(sinew_clip_desc){"Turn", &turn, .track_count = 1}, &animation.clip,
                               &last_error));
    CHECK_OK(sinew_mesh_create(rig, &(sinew_mesh_desc){.primitives = &triangle, .primitive_count = 1}, &mesh,
                               &last_error));
    CHECK_OK(sinew_asset_create(&(sinew_asset_desc){.rig = rig,
                                                    .animations = &animation,
                                                    .animation_count = 1,
                                                    .meshes = &mesh,
                                                    .mesh_count = 1,
                                                    .attachments = &(sinew_attachment){.skin = SINEW_NONE}},
                                &asset, &last_error));
    snw_arena arena = snw_arena_make(NULL);
    snw_compression_model shape = {0};
    CHECK_OK(snw_model_init(&shape.model, &arena, asset, NULL, &last_error));
    CHECK(snw_compression_model_finish(&shape, &arena));
    sinew_clip *result = NULL;
    uint64_t effort = 0;
    CHECK_OK(snw_compress(&shape, NULL, clip_of(asset), (sinew_compress_options){.tolerance = 0.001}, &result,
                          NULL, &effort, &last_error));
    CHECK(result == clip_of(asset));
    CHECK_RANGE(effort, 1e4, 2e6); /* It did search. With a diff's budget, one attempt takes 3e7. */
    sinew_clip_destroy(result);
    snw_arena_free(&arena);
    sinew_asset_destroy(asset);
}

typedef struct meter {
    size_t calls, fail_at, bytes;
} meter;

static void *allocate(void *user, size_t size) {
    meter *counts = user;
    counts->bytes += size;
    return ++counts->calls == counts->fail_at ? NULL : test_malloc(size);
}

static void release(void *user, void *memory) {
    (void)user;
    test_free(memory);
}

static void memory_grows_in_line_with_length(void) {
    size_t bytes[2];
    for (size_t i = 0; i < 2; i++) {
        meter counts = {0};
        sinew_asset *asset =
            make_asset((recipe){.node_count = 12,
                                .key_count = i ? 4000 : 500,
                                .speed = 0.1F,
                                .allocator = &(sinew_allocator){allocate, release, &counts}});
        counts.bytes = 0;
        sinew_clip *clip = compress(asset, clip_of(asset), 0.001, NULL);
        bytes[i] = counts.bytes;
        CHECK(sinew_clip_bytes(clip) < sinew_clip_bytes(clip_of(asset)) / 3);
        sinew_clip_destroy(clip);
        sinew_asset_destroy(asset);
    }
    CHECK_RANGE(bytes[1], bytes[0], 9 * bytes[0]);
}

static void each_allocation_may_fail(void) {
    sinew_status status = SINEW_ERROR_OUT_OF_MEMORY;
    for (size_t failing = 1; status != SINEW_OK; failing++) {
        meter counts = {0};
        sinew_asset *asset =
            make_asset((recipe){.seed = 3,
                                .node_count = 4,
                                .key_count = 12,
                                .speed = 0.1F,
                                .is_mixed = true,
                                .allocator = &(sinew_allocator){allocate, release, &counts}});
        counts.fail_at = counts.calls + failing;
        sinew_compressor *compressor = NULL;
        sinew_clip *clip = NULL;
        status = sinew_compressor_create(asset, NULL, &compressor, NULL);
        if (status == SINEW_OK) {
            status = sinew_clip_compress(compressor, clip_of(asset),
                                         &(sinew_compress_options){.tolerance = 0.01}, &clip, NULL, NULL);
        }
        CHECK_EQUAL(status, counts.calls < counts.fail_at ? SINEW_OK : SINEW_ERROR_OUT_OF_MEMORY);
        CHECK(sinew_clip_is_compressed(clip) == (status == SINEW_OK));
        sinew_clip_destroy(clip);
        sinew_compressor_destroy(compressor);
        sinew_asset_destroy(asset);
    }
}

static sinew_asset *make_pair(const char *first, const char *second, float rest_y) {
    const sinew_node nodes[] = {{.name = first, .parent = SINEW_NONE, .translation = FLOATS(0, rest_y, 0)},
                                {.name = second, .parent = SINEW_NONE, .translation = FLOATS(0, rest_y, 0)}};
    sinew_asset_desc desc = {0};
    sinew_asset *asset = NULL;
    CHECK_OK(sinew_rig_create(&(sinew_rig_desc){.nodes = nodes, .node_count = 2}, &desc.rig, &last_error));
    CHECK_OK(sinew_asset_create(&desc, &asset, &last_error));
    return asset;
}

/* Node a moves along x, and holds y at the first rig's rest value, which the clip therefore does not store.
 * For the rig that lacks a, b grows too, as something must move there. */
static void another_rig_gets_the_same_keys(void) {
    sinew_asset *assets[] = {make_pair("a", "b", 2), make_pair("c", "a", 7), make_pair("b", "c", 7)};
    const sinew_track tracks[] = {
        {.node = 1, .key_count = 1, .times = FLOATS(0), .values = FLOATS(3, 2, 0)},
        {.node = 0, .key_count = 2, .times = FLOATS(0, 1), .values = FLOATS(0, 2, 0, 4, 2, 0)},
        {SINEW_PATH_SCALE, 1, .key_count = 2, .times = FLOATS(0, 1), .values = FLOATS(1, 1, 1, 2, 2, 2)}};
    sinew_clip *clips[4] = {NULL};
    for (uint32_t i = 1; i < 3; i++) {
        sinew_clip_destroy(clips[0]);
        sinew_clip_destroy(clips[3]);
        CHECK_OK(sinew_clip_create(sinew_asset_rig(assets[0]),
                                   &(sinew_clip_desc){.tracks = tracks, .track_count = 1 + i}, &clips[3],
                                   &last_error));
        clips[0] = compress(assets[0], clips[3], 0.001, NULL);
        CHECK(sinew_clip_is_compressed(clips[0]));
        CHECK_OK(sinew_clip_retarget(clips[0], sinew_asset_rig(assets[i]), NULL, &clips[i], &last_error));
    }
    CHECK(sinew_clip_is_compressed(clips[1]) && !sinew_clip_is_compressed(clips[2]));
    CHECK_FLOATS(transform_at(clips[1], 1, 0.5).translation, 0.001, 2, 2, 0);
    CHECK_FLOATS(transform_at(clips[1], 0, 0.5).translation, 0, 0, 7, 0);
    CHECK_FLOATS(transform_at(clips[2], 0, 0.5).translation, 0, 3, 2, 0);
    for (size_t i = 0; i < 4; i++) {
        sinew_clip_destroy(clips[i]);
        sinew_asset_destroy(i < 3 ? assets[i] : NULL);
    }
}

int main(void) {
    const test_case tests[] = {TEST(random_rigs_stay_within_the_tolerance_at_every_time),
                               TEST(a_loop_still_closes_and_the_clip_keeps_its_events),
                               TEST(a_jump_stays_at_its_time_and_a_later_track_wins),
                               TEST(a_bare_node_keeps_its_rotation),
                               TEST(a_tolerance_out_of_reach_leaves_the_clip_exact),
                               TEST(measuring_a_tiny_clip_takes_little_work),
                               TEST(memory_grows_in_line_with_length),
                               TEST(each_allocation_may_fail),
                               TEST(another_rig_gets_the_same_keys)};
    return run_tests_once(tests, COUNT_OF(tests));
}
