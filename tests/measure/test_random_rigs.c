/* The distance and its bound against dense sampling and deforming, on seeded rigs with skins and morphs. */
#include "offline/measure/distance.h"

#include "measure/fixture.h"

enum {
    JOINTS = 6,
    NODES = JOINTS + 2, /* The last two show the mesh: with the skin, and without. */
    VERTICES = 6,
    TARGETS = 2,
    KEYS = 5,
    TRACKS = 3 * JOINTS + 2,
    SAMPLES = 1500
};

/* Two revisions draw the same numbers from `shared`, and differ by `noise` times those from `own`. */
typedef struct recipe {
    uint64_t shared, own;
    float noise;
    bool cubic;     /* Every track is. */
    bool rekeys;    /* Its key times and interpolations differ too. */
    bool rebinds;   /* Its skin does. */
    bool remorphs;  /* Its morph targets do. */
    bool reparents; /* Its hierarchy does. */
    bool bare;      /* It has no mesh. */
    bool rescales;  /* Its vertices are 4 times as large, which its inverse bind matrices undo. */
} recipe;

typedef struct revision {
    sinew_asset *asset;
    snw_text file;
} revision;

static float uniform(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (float)(*state >> 40) / (float)(1 << 23) - 1;
}

static uint32_t below(uint64_t *state, uint32_t bound) {
    return (uint32_t)((uniform(state) + 1) / 2 * (float)bound);
}

static void fill(recipe *r, float *values, size_t count, float middle, float spread, float noise) {
    for (size_t i = 0; i < count; i++) {
        values[i] = middle + spread * (uniform(&r->shared) + noise * uniform(&r->own));
    }
}

static void fill_track(recipe *r, sinew_track *track, float *times, float *values) {
    const uint32_t mode = below(&r->shared, 3);
    track->interpolation = r->cubic ? SINEW_INTERPOLATION_CUBICSPLINE : (sinew_interpolation)mode;
    if (r->rekeys && mode == SINEW_INTERPOLATION_STEP && below(&r->own, 4) == 0) {
        track->interpolation = SINEW_INTERPOLATION_LINEAR;
    }
    const size_t slots = track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1;
    for (size_t key = 0; key < KEYS; key++) {
        fill(r, &times[key], 1, 0.1F + 0.2F * (float)key, 0.05F, r->rekeys ? r->noise : 0);
        float *value = values + (key * slots + slots / 2) * track->width;
        fill(r, values + key * slots * track->width, slots * track->width, 0, 2, r->noise);
        const bool is_scale = track->path == SINEW_PATH_SCALE;
        fill(r, value, track->width, is_scale ? 1 : 0, is_scale ? 0.3F : 1, r->noise);
        if (track->path == SINEW_PATH_ROTATION) {
            snw_quat_unit(value, value);
        }
    }
    track->key_count = KEYS;
    track->times = times;
    track->values = values;
}

static sinew_clip *make_clip(recipe *r, const sinew_rig *rig) {
    static float times[TRACKS][KEYS], values[TRACKS][KEYS * 12];
    sinew_track tracks[TRACKS];
    for (uint32_t i = 0; i < TRACKS; i++) {
        tracks[i] =
            i < 3 * JOINTS
                ? (sinew_track){.path = (sinew_path)(i % 3), .node = i / 3, .width = i % 3 == 1 ? 4 : 3}
                : (sinew_track){.path = SINEW_PATH_WEIGHTS, .node = i - 2 * JOINTS, .width = TARGETS};
        fill_track(r, &tracks[i], times[i], values[i]);
    }
    sinew_clip *clip = NULL;
    CHECK_OK(sinew_clip_create(rig, &(sinew_clip_desc){.tracks = tracks, .track_count = TRACKS}, &clip,
                               &last_error));
    return clip;
}

static sinew_mesh *make_mesh(recipe *r, const sinew_rig *rig) {
    float positions[3 * VERTICES];
    float offsets[TARGETS][3 * VERTICES];
    float weights[2 * VERTICES];
    uint32_t joints[2 * VERTICES];
    fill(r, positions, COUNT_OF(positions), 0, r->rescales ? 2 : 0.5F, 0);
    fill(r, offsets[0], COUNT_OF(offsets[0]), 0, 3, r->remorphs ? r->noise : 0);
    fill(r, offsets[1], COUNT_OF(offsets[1]), 0, 1, r->remorphs ? r->noise : 0);
    fill(r, weights, COUNT_OF(weights), 1, 0.5F, r->rebinds ? r->noise : 0);
    for (size_t i = 0; i < COUNT_OF(joints); i++) {
        joints[i] = i % 2 ? (joints[i - 1] + 1) % JOINTS : below(&r->shared, JOINTS);
    }
    const sinew_morph_target targets[] = {
        {.positions = offsets[0]},
        {.vertices = (const uint32_t[]){1, 4}, .count = 2, .positions = offsets[1]}};
    const sinew_primitive primitive = {.vertex_count = VERTICES,
                                       .influence_count = 2,
                                       .positions = positions,
                                       .joints = joints,
                                       .weights = weights,
                                       .targets = targets,
                                       .topology = SINEW_POINTS};
    sinew_mesh *mesh = NULL;
    CHECK_OK(sinew_mesh_create(
        rig, &(sinew_mesh_desc){.primitives = &primitive, .primitive_count = 1, .target_count = TARGETS},
        &mesh, &last_error));
    return mesh;
}

static sinew_skin *make_skin(recipe *r, const sinew_rig *rig) {
    float binds[JOINTS][16];
    uint32_t joints[JOINTS];
    for (uint32_t j = 0; j < JOINTS; j++) {
        fill(r, binds[j], 16, 0, j % 2 ? 3 : 0.5F, r->rebinds ? r->noise : 0);
        for (int i = 0; r->rescales && i < 12; i++) {
            binds[j][i] /= 4;
        }
        binds[j][3] = binds[j][7] = binds[j][11] = 0;
        binds[j][15] = 1;
        joints[j] = r->rebinds && r->noise > 0.1F && j < 2 ? 1 - j : j;
    }
    sinew_skin *skin = NULL;
    CHECK_OK(sinew_skin_create(
        rig, &(sinew_skin_desc){.joints = joints, .joint_count = JOINTS, .inverse_binds = binds[0]}, &skin,
        &last_error));
    return skin;
}

static revision make_revision(recipe r) {
    static const char *const names[NODES] = {"a", "b", "c", "d", "e", "f", "skinned", "rigid"};
    sinew_node nodes[NODES];
    sinew_attachment attachments[NODES];
    for (uint32_t i = 0; i < NODES; i++) {
        const uint32_t parent = i < 2 ? i - 1 : i - 1 - below(&r.shared, 2);
        nodes[i] = (sinew_node){.name = names[i],
                                .parent = r.reparents && i == 4 ? 0 : parent,
                                .weight_count = i < JOINTS ? 0 : TARGETS};
        attachments[i] = (sinew_attachment){.mesh = i < JOINTS || r.bare ? SINEW_NONE : 0,
                                            .skin = i == JOINTS && !r.bare ? 0 : SINEW_NONE};
    }
    sinew_rig *rig = NULL;
    CHECK_OK(sinew_rig_create(&(sinew_rig_desc){.nodes = nodes, .node_count = NODES}, &rig, &last_error));
    sinew_mesh *mesh = make_mesh(&r, rig);
    sinew_skin *skin = make_skin(&r, rig);
    const sinew_animation animation = {.name = "", .clip = make_clip(&r, rig)};
    const sinew_asset_desc desc = {.rig = rig,
                                   .animations = &animation,
                                   .animation_count = 1,
                                   .skins = &skin,
                                   .skin_count = 1,
                                   .attachments = attachments,
                                   .meshes = &mesh,
                                   .mesh_count = 1};
    revision made = {.file = snw_text_make(NULL)};
    CHECK_OK(sinew_asset_create(&desc, &made.asset, &last_error));
    const sinew_save_desc save = {
        .rig = rig, .clips = (const sinew_clip *[]){animation.clip}, .clip_count = 1, .asset = made.asset};
    CHECK_OK(sinew_gltf_save(&save, writer_into(&made.file), &last_error));
    return made;
}

static void discard(revision *made) {
    sinew_asset_destroy(made->asset);
    snw_text_free(&made->file);
}

/* Every node's origin, and then the vertices of the two meshes if it shows them. */
static void place_points(const sinew_asset *asset, const sinew_detail *detail, double seconds,
                         float points[NODES + 2 * VERTICES][3]) {
    static char memory[1 << 16];
    const sinew_scratch scratch = {memory, sizeof memory};
    float world[NODES][16];
    float palette[JOINTS][16];
    sinew_pose *pose = NULL;
    CHECK_OK(sinew_pose_create(sinew_asset_rig(asset), &pose, &last_error));
    const sinew_output output = {.poses = &pose,
                                 .world = {.data = world[0]},
                                 .skin = sinew_asset_skin(asset, 0),
                                 .palette = {.data = palette[0]},
                                 .details = &detail};
    CHECK_OK(sinew_evaluate_clips(&(sinew_clip_time){sinew_asset_animation(asset, 0)->clip, seconds}, 0, 1,
                                  &output, scratch, &last_error));
    for (uint32_t node = 0; node < NODES; node++) {
        memcpy(points[node], &world[node][12], sizeof points[node]);
        if (sinew_asset_attachment(asset, node)->mesh != SINEW_NONE) {
            float weights[TARGETS];
            CHECK_OK(sinew_pose_get_weights(pose, node, weights, &last_error));
            const sinew_deformation deformation = {.weights = weights,
                                                   .world = world[node],
                                                   .palette = node == JOINTS ? palette[0] : NULL,
                                                   .joint_count = node == JOINTS ? JOINTS : 0};
            const sinew_vertices out = {.positions = {.data = points[NODES + (node - JOINTS) * VERTICES]}};
            CHECK_OK(
                sinew_mesh_deform(sinew_asset_mesh(asset, 0), 0, &deformation, &out, scratch, &last_error));
        }
    }
    sinew_pose_destroy(pose);
}

/* At even steps, at `also_at`, and just before a jump there; less what a float's rounding can add. */
static double distance_at_detail(const sinew_asset *first, const sinew_asset *second,
                                 const sinew_detail *detail, double also_at) {
    double farthest = 0;
    for (int sample = -2; sample <= SAMPLES; sample++) {
        const double seconds = sample < 0 ? also_at + 1e-7 * (sample + 1) : (double)sample / SAMPLES;
        float points[2][NODES + 2 * VERTICES][3] = {0};
        place_points(first, NULL, seconds, points[0]);
        place_points(second, detail, seconds, points[1]);
        for (size_t i = 0; i < COUNT_OF(points[0]); i++) {
            const snw_vec3 point = SNW_VEC3(points[0][i]);
            farthest = fmax(farthest, snw_vec3_length(snw_vec3_sub(point, SNW_VEC3(points[1][i]))) -
                                          4e-6 * (1 + snw_vec3_length(point)));
        }
    }
    return farthest;
}

static double sampled_distance(const sinew_asset *first, const sinew_asset *second, double also_at) {
    return distance_at_detail(first, second, NULL, also_at);
}

static void make_pair(uint64_t seed, bool bare, revision pair[2]) {
    static const float noises[] = {0.3F, 0.01F, 0.001F};
    pair[0] = make_revision((recipe){.shared = seed, .bare = bare});
    pair[1] = make_revision((recipe){seed, ~seed, noises[seed % 3], false, seed % 4 == 1, seed % 2 == 0,
                                     seed % 5 < 2, seed % 11 == 0, bare, false});
}

static void the_distance_is_never_less_than_a_vertex_s(void) {
    for (uint64_t seed = 1; seed <= 36; seed++) {
        revision pair[2];
        make_pair(seed, false, pair);
        const sinew_source sources[2] = {source_of(&pair[0].file), source_of(&pair[1].file)};
        sinew_diff *diff = NULL;
        CHECK_OK(sinew_diff_create(&sources[0], &sources[1], &diff, &last_error));
        const double sampled = sampled_distance(pair[0].asset, pair[1].asset, diff->gap.seconds);
        CHECK(!diff->gap.partial);
        CHECK_RANGE(diff->gap.distance, sampled, 8 * sampled);
        CHECK_RANGE(diff->gap.bound, diff->gap.distance, 1.001 * diff->gap.distance);
        sinew_diff_destroy(diff);
        discard(&pair[0]);
        discard(&pair[1]);
    }
}

/* A loose tolerance is decided on long spans, where a bound that leaves a term out would fall short. */
static void every_verdict_has_a_true_bound(void) {
    for (uint64_t seed = 101; seed <= 136; seed++) {
        revision pair[2];
        make_pair(seed, true, pair);
        snw_arena arena = snw_arena_make(NULL);
        snw_model models[2];
        sinew_clip_desc clips[2];
        for (int side = 0; side < 2; side++) {
            CHECK_OK(snw_model_init(&models[side], &arena, pair[side].asset, NULL, &last_error));
            const sinew_clip_desc *source;
            CHECK_OK(
                sinew_clip_describe(sinew_asset_animation(pair[side].asset, 0)->clip, &source, &last_error));
            clips[side] = *source;
        }
        snw_comparison *comparison = NULL;
        CHECK_OK(snw_comparison_create(&models[0], &models[1], NULL, &arena, &comparison, &last_error));
        sinew_gap exact;
        CHECK_OK(snw_measure(comparison, &clips[0], &clips[1], &(snw_measure_options){.tolerance = 1e-4},
                             &exact, &last_error));
        const double sampled = sampled_distance(pair[0].asset, pair[1].asset, exact.seconds);
        CHECK_RANGE(exact.distance, sampled, 1.02 * sampled + 1e-4);
        for (int i = 0; i < 16; i++) {
            const snw_measure_options options = {.tolerance = exact.bound * (1 + ldexp(1e-3, i)),
                                                 .only_verdict = true};
            sinew_gap gap;
            CHECK_OK(snw_measure(comparison, &clips[0], &clips[1], &options, &gap, &last_error));
            CHECK_RANGE(gap.bound, exact.distance * (1 - 1e-9), options.tolerance);
        }
        bool within = true;
        CHECK_OK(
            snw_is_within(comparison, &clips[0], &clips[1], 0.999 * exact.distance, &within, &last_error));
        CHECK(!within);
        snw_arena_free(&arena);
        discard(&pair[0]);
        discard(&pair[1]);
    }
}

static void bind_matrices_that_follow_the_vertices_are_no_change(void) {
    revision pair[2] = {make_revision((recipe){.shared = 7}),
                        make_revision((recipe){.shared = 7, .rescales = true})};
    const sinew_source sources[2] = {source_of(&pair[0].file), source_of(&pair[1].file)};
    sinew_diff *diff = NULL;
    CHECK_OK(sinew_diff_create(&sources[0], &sources[1], &diff, &last_error));
    CHECK(diff->gap.bound == 0 && !diff->different);
    sinew_diff_destroy(diff);
    discard(&pair[0]);
    discard(&pair[1]);
}

static void no_baked_vertex_is_past_the_tolerance(void) {
    for (uint64_t seed = 201; seed <= 206; seed++) {
        revision pair[2] = {make_revision((recipe){.shared = seed, .cubic = seed % 2}),
                            {.file = snw_text_make(NULL)}};
        const sinew_source source = source_of(&pair[0].file);
        const sinew_bake_options options = {.tolerance = seed % 3 ? 0.002 : 0.1};
        sinew_bake *bake = NULL;
        CHECK_OK(sinew_bake_create(&source, &options, writer_into(&pair[1].file), &bake, &last_error));
        CHECK_OK(sinew_gltf_load(pair[1].file.bytes, pair[1].file.size, NULL, &pair[1].asset, &last_error));
        CHECK_RANGE(bake->gap.bound, sampled_distance(pair[0].asset, pair[1].asset, bake->gap.seconds),
                    options.tolerance);
        sinew_bake_destroy(bake);
        discard(&pair[0]);
        discard(&pair[1]);
    }
}

static void no_vertex_is_past_a_level_of_detail_s_tolerance(void) {
    unsigned counts_seen = 0;
    for (uint64_t seed = 301; seed <= 312; seed++) {
        revision made = make_revision((recipe){.shared = seed, .bare = seed % 3 == 0});
        const sinew_detail_options options = {.tolerance = seed % 3 ? 8.0 * (double)(seed % 4 + 1) : 2};
        sinew_detail *detail = NULL;
        CHECK_OK(sinew_detail_propose(made.asset, &options, &detail, &last_error));
        CHECK_RANGE(distance_at_detail(made.asset, made.asset, detail, 0), 0, options.tolerance);
        counts_seen |= 1U << sinew_detail_describe(detail)->resting_count;
        sinew_detail_destroy(detail);
        discard(&made);
    }
    CHECK((counts_seen & (counts_seen - 1)) != 0); /* The tolerances made a difference. */
}

/* Half a turn takes the mesh's far end, 2 from the node, 4 away. */
static void a_node_rests_once_the_tolerance_covers_its_motion(void) {
    snw_text file = make_model((tiny_model){.path = "rotation", TIMES(0, 1), VALUES(0, 0, 0, 1, 0, 0, 1, 0)});
    sinew_asset *asset = NULL;
    CHECK_OK(sinew_gltf_load(file.bytes, file.size, NULL, &asset, &last_error));
    sinew_detail *detail = NULL;
    for (uint32_t rests = 0; rests < 2; rests++) {
        CHECK_OK(sinew_detail_propose(
            asset, &(sinew_detail_options){.tolerance = rests ? 4.01 : 3.99, .interval = 3}, &detail,
            &last_error));
        CHECK_EQUAL(sinew_detail_describe(detail)->resting_count, rests);
        CHECK_EQUAL(sinew_detail_describe(detail)->interval, 3);
        sinew_detail_destroy(detail);
    }
    CHECK_FAILS(sinew_detail_propose(asset, &(sinew_detail_options){0}, &detail, &last_error),
                SINEW_ERROR_ARGUMENT, "tolerance");
    sinew_asset_destroy(asset);
    snw_text_free(&file);
}

int main(void) {
    const test_case tests[] = {TEST(no_vertex_is_past_a_level_of_detail_s_tolerance),
                               TEST(a_node_rests_once_the_tolerance_covers_its_motion),
                               TEST(bind_matrices_that_follow_the_vertices_are_no_change),
                               TEST(the_distance_is_never_less_than_a_vertex_s),
                               TEST(every_verdict_has_a_true_bound),
                               TEST(no_baked_vertex_is_past_the_tolerance)};
    return run_tests_once(tests, COUNT_OF(tests));
}
