/* Fails each allocation in turn, from a review to a diff. The harness reports what is not released. */
#include "measure/fixture.h"
#include "sinew/edit.h"

typedef struct trial {
    size_t calls, fail_at;
    sinew_allocator allocator;
    sinew_load_options load;
    sinew_source source;
} trial;

static void *allocate(void *user, size_t size) {
    trial *run = user;
    return ++run->calls == run->fail_at ? NULL : test_malloc(size);
}

static void release(void *user, void *memory) {
    (void)user;
    test_free(memory);
}

static bool discard(void *user, const char *bytes, size_t size) {
    (void)user, (void)bytes, (void)size;
    return true;
}

static bool refuse(void *user, const char *bytes, size_t size) {
    return !discard(user, bytes, size);
}

static void fail_each(sinew_status (*work)(const trial *), const char *path) {
    trial run = {.source.path = path};
    run.allocator = (sinew_allocator){allocate, release, &run};
    run.load.allocator = &run.allocator;
    run.source.load = &run.load;
    CHECK_EQUAL(work(&run), SINEW_OK);
    const size_t needed = run.calls;
    CHECK(needed > 0);
    for (run.fail_at = 1; run.fail_at <= needed; run.fail_at++) {
        run.calls = 0;
        CHECK_EQUAL(work(&run), SINEW_ERROR_OUT_OF_MEMORY);
    }
}

static sinew_status review_and_report(const trial *run) {
    sinew_profile *profile = NULL;
    sinew_review *review = NULL;
    sinew_status status = sinew_profile_load_file(MODELS "cell.json", &run->load, &profile, NULL);
    if (status == SINEW_OK) {
        const sinew_review_options options = {.load = &run->load, .profile = profile, .keep_motion = true};
        status = sinew_review_load_file(run->source.path, &options, &review, NULL);
    }
    const sinew_review *reviews[] = {review, review};
    for (sinew_report_format format = 0; status == SINEW_OK && format <= SINEW_REPORT_SARIF; format++) {
        status = sinew_report_write(reviews, 2, &(sinew_report_options){.format = format},
                                    (sinew_writer){discard, NULL}, NULL);
    }
    static const char *const pages[] = {"1.html", "2.html"};
    for (size_t count = 1; status == SINEW_OK && count <= 2; count++) {
        const sinew_report_options html = {.format = SINEW_REPORT_HTML, .pages = count > 1 ? pages : NULL};
        status = sinew_report_write(reviews, count, &html, (sinew_writer){discard, NULL}, NULL);
    }
    sinew_review_destroy(review);
    sinew_profile_destroy(profile);
    return status;
}

static sinew_status extend_a_profile(const trial *run) {
    static const char json[] = "{\"extends\":\"bevy\",\"name\":\"cell\",\"scene\":0,\"nodes\":[1,\"arm\"],"
                               "\"animations\":{\"Pick\":{\"loop\":true}},\"notes\":[\"None.\"]}";
    sinew_profile *profile = NULL;
    const sinew_status status = sinew_profile_load(json, sizeof json - 1, &run->load, &profile, NULL);
    sinew_profile_destroy(profile);
    return status;
}

static sinew_status bake_with(const trial *run, sinew_bake_options options) {
    sinew_bake *bake = NULL;
    const sinew_status status =
        sinew_bake_create(&run->source, &options, (sinew_writer){discard, NULL}, &bake, NULL);
    sinew_bake_destroy(bake);
    return status;
}

static sinew_status bake_to_a_tolerance(const trial *run) {
    return bake_with(run, (sinew_bake_options){.tolerance = 0.01});
}

static sinew_status bake_at_a_rate(const trial *run) {
    return bake_with(run, (sinew_bake_options){.fps = 2, .json = true});
}

static sinew_status edit_in_every_way(const trial *run) {
    const sinew_edit_options options = {.add = &run->source,
                                        .add_count = 1,
                                        .animations = {&(const char *){"0"}, 1},
                                        .merge = "all",
                                        .splits = (const sinew_span[]){{"a", 0, 0.3}, {"b", 0.3, 9}},
                                        .split_count = 2,
                                        .speed = 2,
                                        .close_loop = true,
                                        .reduce = 0.01};
    sinew_edit *edit = NULL;
    const sinew_status status =
        sinew_edit_create(&run->source, &options, (sinew_writer){discard, NULL}, &edit, NULL);
    sinew_edit_destroy(edit);
    return status;
}

static sinew_status fix(const trial *run) {
    const sinew_fix_options options = {.codes = &(const char *){"LOOP_PROBABLY_OPEN"}, .code_count = 1};
    sinew_edit *edit = NULL;
    const sinew_status status =
        sinew_edit_fix(&run->source, &options, (sinew_writer){discard, NULL}, &edit, NULL);
    sinew_edit_destroy(edit);
    return status;
}

static sinew_status compare(const trial *run) {
    sinew_diff *diff = NULL;
    const sinew_source other = {.path = DATA "modes.gltf", .load = &run->load};
    const sinew_status status = sinew_diff_create(&run->source, &other, &diff, NULL);
    sinew_diff_destroy(diff);
    return status;
}

static void in_a_review_and_its_reports(void) {
    fail_each(review_and_report, MODELS "arm-faulty.glb");
    fail_each(review_and_report, DATA "two-joints.gltf");
    fail_each(review_and_report, DATA "slide-graph.json"); /* It is no model. */
    fail_each(extend_a_profile, NULL);
}

static void in_a_bake_and_a_diff(void) {
    static const char *const paths[] = {DATA "ease-meshopt.gltf", DATA "two-joints.gltf",
                                        DATA "pointers.gltf"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        fail_each(bake_to_a_tolerance, paths[i]);
        fail_each(bake_at_a_rate, paths[i]);
        fail_each(compare, paths[i]);
    }
}

static void in_an_edit_and_a_fix(void) {
    fail_each(edit_in_every_way, DATA "ease-meshopt.gltf");
    fail_each(edit_in_every_way, DATA "pointers.gltf");
    fail_each(fix, DATA "two-joints.gltf");
    fail_each(fix, DATA "review/repeated-time.gltf");
    fail_each(fix, DATA "review/pointer-overlaps-channel.gltf");
}

static void a_failing_writer_is_an_error(void) {
    const sinew_writer full = {refuse, NULL};
    sinew_source source = {.path = DATA "ease-meshopt.gltf"};
    sinew_review *review = NULL;
    sinew_bake *bake = NULL;
    CHECK_EQUAL(sinew_review_load_file(source.path, NULL, &review, NULL), SINEW_OK);
    const sinew_review *reviews[] = {review};
    for (sinew_report_format format = 0; format <= SINEW_REPORT_HTML; format++) {
        CHECK_EQUAL(sinew_report_write(reviews, 1, &(sinew_report_options){.format = format}, full, NULL),
                    SINEW_ERROR_IO);
    }
    sinew_review_destroy(review);
    CHECK_EQUAL(sinew_bake_create(&source, NULL, full, &bake, NULL), SINEW_ERROR_IO);
    CHECK(!bake);
    sinew_edit *edit = NULL;
    CHECK_EQUAL(sinew_edit_create(&source, NULL, full, &edit, NULL), SINEW_ERROR_IO);
    CHECK(!edit);
}

int main(void) {
    const test_case tests[] = {TEST(in_a_review_and_its_reports), TEST(a_failing_writer_is_an_error),
                               TEST(in_a_bake_and_a_diff), TEST(in_an_edit_and_a_fix)};
    return run_tests_once(tests, COUNT_OF(tests));
}
