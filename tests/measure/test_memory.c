/* Fails each allocation in turn, from a review to a diff. cmocka reports what is not released. */
#include "measure/fixture.h"
#include "sinew/review.h"

typedef struct trial {
    size_t calls, fail_at;
    sinew_allocator allocator;
    sinew_load_options load;
    sinew_source source;
} trial;

static const char arm[] = MODELS "arm-faulty.glb";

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

static void fail_each(sinew_status (*work)(const trial *), sinew_source source) {
    trial run = {.source = source};
    run.allocator = (sinew_allocator){allocate, release, &run};
    run.load.allocator = &run.allocator;
    run.source.options = &run.load;
    assert_int_equal(work(&run), SINEW_OK);
    const size_t needed = run.calls;
    assert_true(needed > 0);
    for (run.fail_at = 1; run.fail_at <= needed; run.fail_at++) {
        run.calls = 0;
        assert_int_equal(work(&run), SINEW_ERROR_OUT_OF_MEMORY);
    }
}

static sinew_status review_and_report(const trial *run) {
    sinew_profile *profile = NULL;
    sinew_review *review = NULL;
    sinew_status status = sinew_profile_load_file(MODELS "cell.json", &run->allocator, &profile, NULL);
    if (status == SINEW_OK) {
        const sinew_review_options options = {.load = &run->load, .profile = profile};
        status = sinew_review_load_file(run->source.path, &options, &review, NULL);
    }
    const sinew_review *reviews[] = {review, review};
    for (sinew_report_format format = 0; status == SINEW_OK && format <= SINEW_REPORT_SARIF; format++) {
        status = sinew_report_write(reviews, 2, &(sinew_report_options){.format = format},
                                    (sinew_writer){discard, NULL}, NULL);
    }
    sinew_review_destroy(review);
    sinew_profile_destroy(profile);
    return status;
}

static sinew_status bake_with(const trial *run, sinew_bake_options options) {
    sinew_bake *bake = NULL;
    const sinew_status status =
        sinew_bake_create(&run->source, &options, &(sinew_writer){discard, NULL}, &bake, NULL);
    sinew_bake_destroy(bake);
    return status;
}

static sinew_status bake_to_a_tolerance(const trial *run) {
    return bake_with(run, (sinew_bake_options){.tolerance = 0.01});
}

static sinew_status bake_at_a_rate(const trial *run) {
    return bake_with(run, (sinew_bake_options){.fps = 2, .json = true});
}

static sinew_status compare(const trial *run) {
    sinew_diff *diff = NULL;
    const sinew_status status = sinew_diff_create(&run->source, &run->source, &diff, NULL);
    sinew_diff_destroy(diff);
    return status;
}

static void on_the_arm(void **state) {
    (void)state;
    fail_each(review_and_report, (sinew_source){.path = arm});
    fail_each(bake_at_a_rate, (sinew_source){.path = arm});
    fail_each(compare, (sinew_source){.path = arm});
}

static void while_fitting_keys(void **state) {
    (void)state;
    snw_text file =
        make_model((model){.path = "weights", .mode = "CUBICSPLINE", TIMES(0, 1), VALUES(0, 0, 0, 0, 1, 0)});
    fail_each(bake_to_a_tolerance, source_of(&file));
    snw_text_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(on_the_arm), cmocka_unit_test(while_fitting_keys)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
