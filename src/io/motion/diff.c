/* Opens two files, and compares them. */
#include "offline/measure/diff.h"

#include "io/motion/source.h"
#include "runtime/base/error.h"

typedef struct owned_diff {
    snw_arena arena;
    sinew_diff diff;
} owned_diff;

/* With two inputs, a refusal must say whose it is. */
static sinew_status open_side(const sinew_source *source, const char *which, snw_loaded *loaded,
                              snw_model *model, sinew_error *error) {
    sinew_error cause = {0};
    const sinew_status status = snw_source_open(source, true, loaded, model, &cause);
    if (status != SINEW_OK) {
        snw_error_set(error, status, "%s: %s", source && source->path ? source->path : which, cause.message);
        snw_error_point(error, "%s", cause.pointer);
    }
    return status;
}

static sinew_status run(const sinew_source *first, const sinew_source *second, double tolerance,
                        snw_loaded loaded[2], sinew_diff **out, sinew_error *error) {
    snw_model models[2];
    SNW_TRY(open_side(first, "the first model", &loaded[0], &models[0], error));
    SNW_TRY(open_side(second, "the second model", &loaded[1], &models[1], error));
    owned_diff *owned = snw_arena_object(loaded[0].options.allocator, sizeof *owned);
    if (!owned) {
        return SNW_OUT_OF_MEMORY(error);
    }
    owned->arena.limit = loaded[0].document.arena.limit;
    const sinew_status status = snw_diff_models((const snw_model *[]){&models[0], &models[1]}, tolerance,
                                                &owned->arena, &owned->diff, error);
    *out = snw_arena_finish(owned, status) ? &owned->diff : NULL;
    return status;
}

sinew_status sinew_diff_create_with_tolerance(const sinew_source *first, const sinew_source *second,
                                              double tolerance, sinew_diff **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    if (!isfinite(tolerance) || tolerance <= 0) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the tolerance must be finite and above 0");
    }
    snw_loaded loaded[2] = {0};
    const sinew_status status = run(first, second, tolerance, loaded, out, error);
    snw_loaded_free(&loaded[0]);
    snw_loaded_free(&loaded[1]);
    return status;
}

sinew_status sinew_diff_create(const sinew_source *first, const sinew_source *second, sinew_diff **out,
                               sinew_error *error) {
    return sinew_diff_create_with_tolerance(first, second, SINEW_DEFAULT_TOLERANCE, out, error);
}

void sinew_diff_destroy(sinew_diff *diff) {
    if (diff) {
        snw_arena_free((snw_arena *)((char *)diff - offsetof(owned_diff, diff)));
    }
}
