/* Edits, held to the source's own motion and to values worked out by hand. */
#include "measure/edited.h"
#include "runtime/math/quaternion.h"

#define NAMES(...) \
    { (const char *const[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *) }
#define SPAN(from, to) (&(const sinew_span){.start = (from), .end = (to)})
#define SLIDE TIMES(0, 2), VALUES(0, 0, 0, 4, 0, 0)

enum {
    MOST_KEYS = 40
};

static uint64_t seed = 1;

static double uniform(double low, double high) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(seed >> 11) * 0x1p-53;
}

/* Trials go through each path in each mode. Times are eighths of a second, and may start late or repeat. */
static snw_text random_model(int trial, size_t key_count, double roughness) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    static const char *const modes[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    static const size_t widths[] = {3, 4, 3, 1};
    const size_t width = widths[trial % 4];
    const size_t slots = trial % 3 == 2 ? 3 : 1;
    float times[MOST_KEYS];
    float values[MOST_KEYS * 12];
    double value[4] = {0.5, 0.5, 0.5, 0.5};
    for (size_t key = 0; key < key_count; key++) {
        const bool may_repeat = key > 1 && key + 1 < key_count && trial % 5 == 0;
        times[key] = (key ? times[key - 1] : 0) + floorf((float)uniform(key && !may_repeat, 4)) / 8;
        for (size_t c = 0; c < width; c++) {
            value[c] += uniform(-roughness, roughness);
        }
        if (width == 4) {
            snw_quat_normalise(value);
        }
        for (size_t i = 0; i < slots * width; i++) {
            values[key * slots * width + i] =
                (float)(i / width == slots / 2 ? value[i % width] : uniform(-roughness, roughness));
        }
    }
    return make_model((tiny_model){.path = paths[trial % 4],
                                   .mode = modes[trial % 3],
                                   .times = times,
                                   .time_count = key_count,
                                   .values = values,
                                   .value_count = key_count * slots * width});
}

/* Between the first tracks, in radians for a rotation. */
static double gap_at(const sinew_clip *a, double a_seconds, const sinew_clip *b, double b_seconds) {
    double values[2][4] = {{0}};
    CHECK_OK(sinew_clip_sample_track(a, 0, a_seconds, values[0], &last_error));
    CHECK_OK(sinew_clip_sample_track(b, 0, b_seconds, values[1], &last_error));
    return sinew_clip_track(a, 0)->path == SINEW_PATH_ROTATION
               ? snw_quat_angle_between(values[0], values[1])
               : snw_vec3_length(snw_vec3_sub(SNW_VEC3(values[0]), SNW_VEC3(values[1])));
}

static void a_trimmed_and_retimed_clip_plays_as_its_span_did(void) {
    for (int trial = 0; trial < 240; trial++) {
        const double start = floor(uniform(1, 8)) / 32;
        const double end = start + floor(uniform(1, 64)) / 32;
        const double speed = trial % 7 ? 1 : 4;
        edited result = edit_model(random_model(trial, 6, 0.6),
                                   (sinew_edit_options){.trim = SPAN(start, end), .speed = speed});
        const sinew_clip *before = clip_of(result.before, 0);
        const sinew_clip *after = clip_of(result.after, 0);
        const double length = fmin(end, sinew_clip_duration(before)) - start;
        CHECK_NEAR(sinew_clip_duration(after), length / speed, 0);
        CHECK_NEAR(sinew_clip_track(after, 0)->times[0], 0, 0);
        for (int i = 0; i <= 64; i++) {
            CHECK_RANGE(gap_at(before, start + length * i / 64, after, length * i / 64 / speed), 0, 3e-6);
        }
        CHECK_STRING(first_error(&result.file), "");
        free_edited(&result);
    }
}

static void a_closed_loop_ends_as_it_starts(void) {
    for (int trial = 0; trial < 48; trial++) {
        edited result = edit_model(random_model(trial, 8, 0.01), (sinew_edit_options){.close_loop = true});
        const sinew_clip *before = clip_of(result.before, 0);
        const sinew_clip *after = clip_of(result.after, 0);
        const double length = sinew_clip_duration(before);
        CHECK_NEAR(sinew_clip_duration(after), length, 0);
        CHECK_RANGE(gap_at(before, 0, after, 0), 0, 1e-6);
        CHECK_RANGE(gap_at(before, 0, after, length), 0, 1e-6);
        for (int i = 0; i <= 64; i++) { /* No moment changes by more than the gap. */
            CHECK_RANGE(gap_at(before, length * i / 64, after, length * i / 64), 0,
                        gap_at(before, 0, before, length) * 1.05);
        }
        free_edited(&result);
    }
}

static void a_loop_keeps_its_travel(void) {
    edited result =
        edit_model(make_model((tiny_model){TIMES(0, 1, 2), VALUES(0, 0, 0, 5, 1, 0, 10, 0.02F, 0)}),
                   (sinew_edit_options){.close_loop = true});
    CHECK_FLOATS(sinew_clip_track(clip_of(result.after, 0), 0)->values, 1e-6, 0, 0, 0, 5, 0.99, 0, 10, 0, 0);
    CHECK_NEAR(result.account->changes[0].distance, 0.02, 1e-6);
    free_edited(&result);
}

static void a_node_beside_the_root_keeps_its_travel_too(void) {
    edited result = edit_model(
        make_model((tiny_model){.nodes = "{'mesh':0},{'mesh':0}",
                                .channels = ",{'sampler':0,'target':{'node':1,'path':'translation'}}",
                                SLIDE}),
        (sinew_edit_options){.close_loop = true});
    for (uint32_t i = 0; i < 2; i++) {
        CHECK_FLOATS(sinew_clip_track(clip_of(result.after, 0), i)->values, 0, 0, 0, 0, 4, 0, 0);
    }
    free_edited(&result);
}

static void reducing_keeps_within_the_tolerance(void) {
    for (int trial = 0; trial < 36; trial++) {
        edited result =
            edit_model(random_model(trial, MOST_KEYS, 0.002), (sinew_edit_options){.reduce = 0.02});
        const sinew_clip *before = clip_of(result.before, 0);
        const sinew_clip *after = clip_of(result.after, 0);
        const double levers[] = {1, 0, 2 / sqrt(3),
                                 3}; /* At least, on the mesh. A rotation is left to diff. */
        for (int i = 0; i <= 500; i++) {
            const double seconds = sinew_clip_duration(before) * i / 500;
            CHECK_RANGE(gap_at(before, seconds, after, seconds) * levers[trial % 4], 0, 0.02);
        }
        const sinew_source sources[] = {source_of(&result.input), source_of(&result.file)};
        sinew_diff *diff = NULL;
        CHECK_OK(sinew_diff_create_with_tolerance(&sources[0], &sources[1], 0.02, &diff, &last_error));
        CHECK(!diff->different);
        CHECK_RANGE(sinew_clip_track(after, 0)->key_count, 2, 0.5 * MOST_KEYS);
        sinew_diff_destroy(diff);
        free_edited(&result);
    }
    edited corner = edit_model(
        make_model((tiny_model){TIMES(0, 1, 2, 3, 4), VALUES(0, 0, 0, 1, 0, 0, 2, 0, 0, 2, 1, 0, 2, 2, 0)}),
        (sinew_edit_options){.reduce = 0.001});
    CHECK_EQUAL(sinew_clip_track(clip_of(corner.after, 0), 0)->key_count, 3);
    CHECK_FLOATS(sinew_clip_track(clip_of(corner.after, 0), 0)->times, 0, 0, 2, 4);
    free_edited(&corner);
}

/* The parent tips its Z to the world's Y, as files from Blender do. */
static void in_place_keeps_height_and_sway(void) {
    static const char nodes[] =
        "{'mesh':0,'name':'hips'},{'children':[0],'rotation':[-0.70710678,0,0,0.70710678]}";
    edited walk = edit_model(
        make_model((tiny_model){.nodes = nodes, TIMES(0, 1, 2), VALUES(1, 0, 1, 1.1F, 3, 2, 1, 6, 3)}),
        (sinew_edit_options){.in_place = "hips"});
    CHECK_FLOATS(sinew_clip_track(clip_of(walk.after, 0), 0)->values, 1e-6, 1, 0, 1, 1.1, 0, 2, 1, 0, 3);
    CHECK_NEAR(walk.account->changes[0].distance, 6, 1e-6);
    free_edited(&walk);
    edited leap = edit_model(
        make_model((tiny_model){.nodes = nodes, TIMES(0, 1, 2), VALUES(1, 0, 1, 1, 0, 2, 1, 6, 1)}),
        (sinew_edit_options){.in_place = "0"});
    CHECK_FLOATS(sinew_clip_track(clip_of(leap.after, 0), 0)->values, 1e-6, 1, 0, 1, 1, 0, 2, 1, 0, 1);
    free_edited(&leap);
    check_edit_fails(make_model((tiny_model){.nodes = nodes, SLIDE}), (sinew_edit_options){.in_place = "1"},
                     SINEW_ERROR_ARGUMENT, "no chosen animation has a translation channel for node 1");
}

/* "a" moves node 1, and "b" node 0. */
static snw_text two_clips(const char *top) {
    return with_text(make_model((tiny_model){.nodes = "{'mesh':0},{}", .top = top, SLIDE}), "'animations':[{",
                     "'animations':[{'name':'a','samplers':[{'input':0,'output':1}],'channels':[{'sampler':0,"
                     "'target':{'node':1,'path':'translation'},'extras':'first'}]},{'name':'b',");
}

static void clips_are_dropped_renamed_and_merged(void) {
    edited kept = edit_model(two_clips(NULL), (sinew_edit_options){.keep = NAMES("b")});
    CHECK_EQUAL(sinew_asset_animation_count(kept.after), 1);
    CHECK_EQUAL(sinew_clip_track(clip_of(kept.after, 0), 0)->node, 0);
    free_edited(&kept);
    edited swapped = edit_model(
        two_clips(NULL), (sinew_edit_options){.renames = (const sinew_rename[]){{"a", "b"}, {"b", "a"}},
                                              .rename_count = 2,
                                              .animations = NAMES("a"),
                                              .speed = 2});
    CHECK_STRING(sinew_clip_name(clip_of(swapped.after, 0)), "b");
    CHECK_NEAR(sinew_clip_duration(clip_of(swapped.after, 0)), 1, 0);
    CHECK_NEAR(sinew_clip_duration(clip_of(swapped.after, 1)), 2, 0);
    free_edited(&swapped);
    edited merged = edit_model(with_text(two_clips(NULL), "'node':0,'path':'translation'}",
                                         "'node':0,'path':'translation'},'extras':'second'"),
                               (sinew_edit_options){.merge = "both"});
    CHECK_EQUAL(sinew_asset_animation_count(merged.after), 1);
    CHECK_EQUAL(sinew_clip_track_count(clip_of(merged.after, 0)), 2);
    CHECK(strstr(merged.file.bytes, "\"first\"") && strstr(merged.file.bytes, "\"second\""));
    free_edited(&merged);
}

static void events_go_with_their_span(void) {
    edited result =
        edit_model(with_text(make_model((tiny_model){SLIDE}), "'animations':[{",
                             "'animations':[{'extras':{'by':'me','sinew':{'duration':3,'events':[{'seconds':"
                             "0.5,'name':'left'},"
                             "{'seconds':2.5,'name':'right'}]}},"),
                   (sinew_edit_options){.splits = (const sinew_span[]){{"in", 0, 1}, {"out", 1, INFINITY}},
                                        .split_count = 2,
                                        .speed = 2});
    const sinew_clip *out = clip_of(result.after, 1);
    CHECK_STRING(sinew_clip_name(out), "out");
    CHECK_NEAR(sinew_clip_duration(out), 1, 0);
    CHECK_NEAR(sample_at(out, 0.25, 0), 3, 0);
    CHECK_EQUAL(sinew_clip_event_count(out), 1);
    CHECK_NEAR(sinew_clip_event(out, 0)->seconds, 0.75, 0);
    CHECK_STRING(sinew_clip_event(clip_of(result.after, 0), 0)->name, "left");
    CHECK(strstr(result.file.bytes, "\"by\": \"me\""));
    free_edited(&result);
}

static void an_added_clip_finds_its_nodes_by_name(void) {
    snw_text other = with_text(make_model((tiny_model){.nodes = "{'name':'lid'}", SLIDE}), "'animations':[{",
                               "'animations':[{'name':'a',");
    const sinew_source source = source_of(&other);
    const sinew_edit_options options = {.add = &source, .add_count = 1};
    edited result =
        edit_model(with_text(two_clips(NULL), "{'mesh':0},{}",
                             "{'mesh':0},{},{'name':'lid','matrix':[2,0,0,0,0,2,0,0,0,0,2,0,0,0,0,1]}"),
                   options);
    const sinew_clip *added = clip_of(result.after, 2);
    CHECK_STRING(sinew_clip_name(added), "a_2");
    CHECK_EQUAL(sinew_clip_track(added, 0)->node, 2);
    CHECK_NEAR(sample_at(added, 1, 0), 2, 0);
    CHECK(!strstr(result.file.bytes, "matrix") && strstr(result.file.bytes, "\"scale\": [2, 2, 2]"));
    free_edited(&result);
    check_edit_fails(two_clips(NULL), options, SINEW_ERROR_INVALID,
                     "cannot add from memory: nothing in the rig matches");
    snw_text_free(&other);
}

static void an_unknown_extension_is_kept_or_refuses(void) {
    static const char by_index[] = ",'extensions':{'ACME_states':{'idle':1}}";
    const sinew_edit_options drop = {.drop = NAMES("a")};
    const sinew_edit_options rename = {.renames = &(const sinew_rename){"a", "c"}, .rename_count = 1};
    check_edit_fails(two_clips(by_index), drop, SINEW_ERROR_UNSUPPORTED,
                     "ACME_states may refer to animation 1 by its index");
    check_edit_fails(two_clips(",'extensions':{'ACME_states':['a']}"), rename, SINEW_ERROR_UNSUPPORTED,
                     "by its name");
    check_edit_fails(two_clips(",'extensions':{'ACME_states':'/animations/1'}"), drop,
                     SINEW_ERROR_UNSUPPORTED, "points into");
    check_edit_fails(with_text(two_clips(NULL), "'name':'b',", "'extensions':{'ACME_cues':[0.5]},"),
                     (sinew_edit_options){.speed = 2}, SINEW_ERROR_UNSUPPORTED,
                     "animation 1 has the unknown extension ACME_cues");
    edited result = edit_model(two_clips(by_index), rename);
    CHECK(strstr(result.file.bytes, "\"idle\": 1"));
    free_edited(&result);
}

/* Accessor 2 has the mesh's vertices, and 3 its morph target. */
static void an_accessor_that_extras_may_name_keeps_its_index(void) {
    edited result = edit_model(make_model((tiny_model){.top = ",'extras':{'hull':2}", SLIDE}),
                               (sinew_edit_options){.drop = NAMES("0")});
    CHECK(strstr(result.file.bytes, "\"attributes\": {\"POSITION\": 2}, \"targets\": [{\"POSITION\": 0}]"));
    const sinew_primitive *primitive = sinew_mesh_describe(sinew_asset_mesh(result.after, 0))->primitives;
    CHECK_FLOATS(primitive->positions, 0, 0, 0, 0, 2, 0, 0);
    CHECK_FLOATS(primitive->targets->positions, 0, 0, 3, 0);
    free_edited(&result);
}

static void a_wrong_call_names_its_cause(void) {
    const struct {
        sinew_edit_options options;
        const char *words;
    } calls[] = {{{.keep = NAMES("B")}, "there is no animation \"B\"; did you mean \"b\"?"},
                 {{.drop = NAMES("2")}, "there is no animation 2"},
                 {{.keep = NAMES("a"), .drop = NAMES("0")}, "\"a\" is to be dropped, and to be kept"},
                 {{.renames = &(const sinew_rename){"a", "b"}, .rename_count = 1},
                  "two animations would be named \"b\""},
                 {{.trim = SPAN(2, 3)}, "\"a\" is 2 s long"},
                 {{.trim = SPAN(1, 1)}, "from 1 to 1"},
                 {{.trim = SPAN(NAN, 1)}, "from nan"},
                 {{.splits = &(const sinew_span){"c", 0, 1}, .split_count = 1}, "needs one animation, but 2"},
                 {{.speed = 1e-300}, "do not fit"},
                 {{.speed = -1}, "not negative"},
                 {{.drop = NAMES("a", "b"), .close_loop = true}, "no animation to change"}};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        check_edit_fails(two_clips(NULL), calls[i].options, SINEW_ERROR_ARGUMENT, calls[i].words);
    }
    check_edit_fails(with_text(two_clips(NULL), "'node':1", "'node':0"), (sinew_edit_options){.merge = "c"},
                     SINEW_ERROR_ARGUMENT, "both drive the translation of node 0");
    check_edit_fails(with_text(two_clips(NULL), "'name':'b'", "'name':'a'"),
                     (sinew_edit_options){.drop = NAMES("a")}, SINEW_ERROR_ARGUMENT, "give an index");
}

static void an_unknown_chunk_survives(void) {
    static const char glb[] =
        "glTF\2\0\0\0\x3C\0\0\0\x1C\0\0\0JSON{\"asset\":{\"version\":\"2.0\"}} \4\0\0\0ACMEdata";
    const sinew_source source = {.data = glb, .size = sizeof glb - 1};
    snw_text file = snw_text_make(NULL);
    sinew_edit *account = NULL;
    CHECK_FAILS(sinew_edit_create(&source, &(sinew_edit_options){.json = true}, writer_into(&file), &account,
                                  &last_error),
                SINEW_ERROR_UNSUPPORTED, "chunk");
    CHECK_OK(sinew_edit_create(&source, NULL, writer_into(&file), &account, &last_error));
    CHECK(same_bits(file.bytes + file.size - 12, "\4\0\0\0ACMEdata", 12));
    CHECK_STRING(first_error(&file), "");
    sinew_edit_destroy(account);
    snw_text_free(&file);
}

int main(void) {
    const test_case tests[] = {TEST(a_trimmed_and_retimed_clip_plays_as_its_span_did),
                               TEST(a_closed_loop_ends_as_it_starts),
                               TEST(a_loop_keeps_its_travel),
                               TEST(a_node_beside_the_root_keeps_its_travel_too),
                               TEST(reducing_keeps_within_the_tolerance),
                               TEST(in_place_keeps_height_and_sway),
                               TEST(clips_are_dropped_renamed_and_merged),
                               TEST(events_go_with_their_span),
                               TEST(an_added_clip_finds_its_nodes_by_name),
                               TEST(an_unknown_extension_is_kept_or_refuses),
                               TEST(an_accessor_that_extras_may_name_keeps_its_index),
                               TEST(a_wrong_call_names_its_cause),
                               TEST(an_unknown_chunk_survives)};
    return run_tests_once(tests, COUNT_OF(tests));
}
