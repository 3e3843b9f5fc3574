/* Runs a review: reads the document, hands its findings on, and calls each pass. */
#include "review/passes/passes.h"
#include "review/validate/check.h"
#include "runtime/base/error.h"

#include <nettle/sha2.h>
#include <stdio.h>

/* A file that is too large to read has no hash, so that its refusal is quick. */
static void identify(sinew_review *review, snw_bytes input) {
    if (!input.data) {
        return;
    }
    review->size = input.size;
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, input.size, input.data);
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(&hash, sizeof digest, digest);
    for (size_t i = 0; i < sizeof digest; i++) {
        snprintf(review->sha256 + 2 * i, 3, "%02x", digest[i]);
    }
}

static sinew_status read_options(snw_reviewer *reviewer, const sinew_review_options *options,
                                 sinew_error *error) {
    for (uint32_t i = 0; i < options->animation_count; i++) {
        SNW_REQUIRE(options->animations && options->animations[i], error);
    }
    for (uint32_t i = 0; i < options->profile_count; i++) {
        SNW_REQUIRE(options->profiles && options->profiles[i], error);
    }
    for (uint32_t i = 0; i < options->ignored_count; i++) {
        snw_rule_id rule = 0;
        SNW_TRY(snw_find_rule(options->ignored ? options->ignored[i] : NULL, &rule, error));
        reviewer->overrides[rule] = SNW_OFF;
    }
    return SINEW_OK;
}

/* Of several profiles, the last that sets the scene or a severity decides. */
static void read_profiles(snw_reviewer *reviewer, const sinew_review_options *options) {
    sinew_review *review = reviewer->review;
    const size_t count = (size_t)options->profile_count + (options->profile != NULL);
    const sinew_profile **profiles = SNW_NEW(&reviewer->scratch, const sinew_profile *, count);
    uint8_t overrides[SNW_RULE_COUNT] = {0};
    for (size_t i = 0; profiles && i < count; i++) {
        const sinew_profile *profile = profiles[reviewer->profile_count++] = !options->profile
                                                                                 ? options->profiles[i]
                                                                             : i ? options->profiles[i - 1]
                                                                                 : options->profile;
        for (size_t rule = 0; rule < SNW_RULE_COUNT; rule++) {
            overrides[rule] = profile->overrides[rule] ? profile->overrides[rule] : overrides[rule];
        }
        reviewer->scene = profile->scene ? profile->scene : reviewer->scene;
        review->profile_name =
            snw_format(reviewer, "%s%s%s", i ? review->profile_name : "", i ? ", " : "", profile->name);
        if (profile->source) {
            const char *before = review->profile_source;
            review->profile_source =
                snw_format(reviewer, "%s%s%s", before ? before : "", before ? "; " : "", profile->source);
        }
    }
    for (size_t rule = 0; rule < SNW_RULE_COUNT; rule++) {
        reviewer->overrides[rule] = reviewer->overrides[rule] ? reviewer->overrides[rule] : overrides[rule];
    }
    reviewer->profiles = profiles;
    reviewer->scene = options->scene ? options->scene : reviewer->scene;
}

typedef void (*pass)(snw_reviewer *);

/* The first loads the file, so the others can use the asset if there is one. */
static const pass file_passes[] = {snw_review_loading,
                                   snw_find_weighted_joints,
                                   snw_review_targets,
                                   snw_review_motion,
                                   snw_choose_animations,
                                   snw_review_mistakes,
                                   snw_sum_up_clips,
                                   snw_review_clip_names,
                                   snw_find_missing_channels,
                                   snw_write_profile,
                                   NULL};
static const pass receiver_passes[] = {snw_review_receiver_model, snw_review_receiver_channels,
                                       snw_review_receiver_limits, snw_review_receiver_clips, NULL};

static void run_passes(snw_reviewer *reviewer, const pass *passes) {
    for (; *passes && reviewer->described && reviewer->scratch.status == SINEW_OK; passes++) {
        (*passes)(reviewer);
    }
}

static void name_profile(snw_reviewer *reviewer, const snw_strings *sentences, size_t first) {
    for (size_t i = first; i < sentences->count; i++) {
        sentences->items[i] =
            snw_format(reviewer, "For %s: %s", reviewer->profile->name, sentences->items[i]);
    }
}

/* With several profiles, each finding and sentence says whose it is. */
static void check_receiver(snw_reviewer *reviewer, const sinew_profile *profile) {
    sinew_review *review = reviewer->review;
    const size_t findings = review->finding_count, checked = review->checked.count,
                 not_checked = review->not_checked.count;
    reviewer->profile = profile;
    run_passes(reviewer, receiver_passes);
    if (reviewer->profile_count == 1) {
        return;
    }
    const char *name = snw_format(reviewer, "%s", profile->name);
    for (size_t i = findings; i < review->finding_count; i++) {
        sinew_finding *finding = &review->findings[i].shown;
        finding->profile = name;
        finding->message = snw_format(reviewer, "for %s, %s", name, finding->message);
    }
    name_profile(reviewer, &review->checked, checked);
    name_profile(reviewer, &review->not_checked, not_checked);
}

static sinew_status run(snw_reviewer *reviewer, const char *path, snw_bytes input,
                        const sinew_review_options *options, sinew_error *error) {
    sinew_review *review = reviewer->review;
    snw_document *document = &reviewer->document;
    review->path = snw_arena_string(&review->arena, path ? path : options->name ? options->name : "(memory)");
    review->scene = SINEW_NONE;
    read_profiles(reviewer, options);
    SNW_TRY(snw_arena_status(&review->arena, error));
    sinew_error cause;
    const sinew_status status = path ? snw_document_read_file(document, path, &cause)
                                     : snw_document_read(document, input.data, input.size, &cause);
    if (status != SINEW_OK && status != SINEW_ERROR_LIMIT) {
        return SNW_FAIL(error, status, "%s", cause.message);
    }
    identify(review, path ? document->input : input);
    if (status == SINEW_OK) {
        snw_check_all(document);
    }
    if (status == SINEW_OK && document->animations) {
        snw_describe_file(reviewer);
    }
    review->was_read = reviewer->described;

    run_passes(reviewer, file_passes);
    snw_state_coverage(reviewer);
    for (uint32_t i = 0; i < reviewer->profile_count; i++) {
        check_receiver(reviewer, reviewer->profiles[i]);
    }
    snw_state_exclusions(reviewer);
    const sinew_status held = snw_document_status(document, &cause);
    if (held == SINEW_ERROR_OUT_OF_MEMORY) {
        return SNW_OUT_OF_MEMORY(error);
    }
    if (held != SINEW_OK || status != SINEW_OK) {
        snw_add_finding(reviewer, SNW_FILE_TOO_LARGE, snw_format(reviewer, "%s", cause.pointer),
                        snw_format(reviewer, "%s", cause.message));
    }
    SNW_TRY(snw_arena_status(&review->arena, error));
    snw_link_findings(reviewer);
    snw_condense_findings(reviewer);
    snw_advise(reviewer);
    snw_locate_findings(reviewer);
    SNW_TRY(snw_arena_status(&review->arena, error));
    return snw_arena_status(&reviewer->scratch, error);
}

/* From `path` if there is one, and otherwise from `input`. */
static sinew_status load(const char *path, snw_bytes input, const sinew_review_options *given,
                         sinew_review **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    if (!path && !input.data) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the path or the data is NULL");
    }
    const sinew_review_options options = given ? *given : (sinew_review_options){0};
    sinew_load_options loading = options.load ? *options.load : (sinew_load_options){0};
    loading.skip_meshes = false;
    loading.skip_images |= !options.keep_motion;
    SNW_TRY(snw_check_load_options(&loading, error));
    snw_reviewer reviewer = {
        .scratch = snw_arena_make(loading.allocator), .loading = loading, .options = &options};
    SNW_TRY(read_options(&reviewer, &options, error));
    reviewer.review = snw_arena_object(loading.allocator, sizeof *reviewer.review);
    if (!reviewer.review) {
        return SNW_OUT_OF_MEMORY(error);
    }
    snw_document_init(&reviewer.document, &loading, (snw_sink){snw_take_finding, &reviewer});
    reviewer.review->floats = reviewer.review->pack = snw_text_make(loading.allocator);
    reviewer.review->no_pack = "The review was made without `keep_motion`.";
    sinew_status status = run(&reviewer, path, input, &options, error);
    if (status == SINEW_OK && options.keep_motion) {
        status = snw_store_page_data(&reviewer, error);
    }
    sinew_asset_destroy(reviewer.asset);
    snw_document_free(&reviewer.document);
    snw_arena_free(&reviewer.scratch);
    if (status == SINEW_OK) {
        *out = reviewer.review;
    } else {
        sinew_review_destroy(reviewer.review);
    }
    return status;
}

sinew_status sinew_review_load(const void *data, size_t size, const sinew_review_options *options,
                               sinew_review **out, sinew_error *error) {
    return load(NULL, (snw_bytes){size ? data : "", size}, options, out, error);
}

sinew_status sinew_review_load_file(const char *path, const sinew_review_options *options, sinew_review **out,
                                    sinew_error *error) {
    return load(path, (snw_bytes){0}, options, out, error);
}

void sinew_review_destroy(sinew_review *review) {
    if (review) {
        snw_text_free(&review->floats);
        snw_text_free(&review->pack);
        snw_arena_free(&review->arena);
    }
}

uint32_t sinew_review_finding_count(const sinew_review *review, sinew_severity severity) {
    uint32_t low = 0;
    for (uint32_t high = review ? (uint32_t)review->finding_count : 0; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (review->findings[middle].shown.severity <= severity) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const sinew_finding *sinew_review_finding(const sinew_review *review, uint32_t index) {
    return review && index < review->finding_count ? &review->findings[index].shown : NULL;
}

bool sinew_review_fails(const sinew_review *review, sinew_severity severity) {
    for (uint32_t i = sinew_review_finding_count(review, severity); i-- > 0;) {
        if (!review->findings[i].shown.known) {
            return true;
        }
    }
    return false;
}
