/* Compresses a clip by an estimate of its error, and then measures the clip that the runtime has made of it.
 * Only that measurement, which bounds the distance at every time, lets a result out. */
#include "offline/compress/compress.h"

#include "offline/compress/plan.h"
#include "offline/measure/distance.h"
#include "runtime/base/error.h"
#include "runtime/base/object.h"
#include "runtime/base/sort.h"

enum {
    MOST_ATTEMPTS = 6,
    MOST_COMPONENTS_PER_BYTE = 4 /* Of the exact clip. More would hardly fit in as many bytes. */
};

bool snw_compression_model_finish(snw_compression_model *shape, snw_arena *arena) {
    const snw_model *model = &shape->model;
    uint64_t *order = SNW_NEW(arena, uint64_t, model->node_count);
    shape->rest_scales = SNW_NEW(arena, double, model->node_count);
    shape->pose_ranks = SNW_NEW(arena, uint32_t, model->node_count);
    if (!order || !shape->rest_scales || !shape->pose_ranks) {
        return false;
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        const uint32_t node = model->order[i];
        const double *scale = model->rest[model->first_value[node] + SINEW_PATH_SCALE].constant;
        shape->rest_scales[node] =
            fmax(fabs(scale[0]), fmax(fabs(scale[1]), fabs(scale[2]))) *
            (model->parents[node] == SINEW_NONE ? 1 : shape->rest_scales[model->parents[node]]);
        order[i] = snw_sort_key(~sinew_rig_node(model->rig, node)->activity, node);
    }
    snw_sort(order, model->node_count);
    for (uint32_t i = 0; i < model->node_count; i++) {
        shape->pose_ranks[(uint32_t)order[i]] = i;
    }
    return true;
}

typedef struct job {
    const snw_compression_model *shape;
    const sinew_clip *clip;
    sinew_compress_options options;
    const sinew_clip_desc *source;
    snw_levers levers;
    snw_comparison *comparison;
    double progress;
    sinew_clip *result;
    sinew_gap gap;
    uint64_t effort;
    sinew_error *error;
} job;

/* A second attempt does not take the progress back. */
static void report_progress(void *user, double fraction) {
    job *work = user;
    work->progress = snw_max(work->progress, fraction);
    if (work->options.progress) {
        work->options.progress(work->options.user, work->progress);
    }
}

/* Measures a clip of its own, since unpacking one doubles its memory for good. */
static sinew_status measure(job *work, const snw_compressed_desc *desc) {
    sinew_clip *trial = NULL;
    const sinew_clip_desc *decoded = NULL;
    SNW_TRY(sinew_private_create_compressed(sinew_clip_rig(work->clip), desc, &trial, work->error));
    sinew_status status = sinew_clip_describe(trial, &decoded, work->error);
    if (status == SINEW_OK) {
        const snw_measure_options options = {.tolerance = work->options.tolerance, .may_give_up = true};
        status = snw_measure(work->comparison, work->source, decoded, &options, &work->gap, work->error);
        work->effort += snw_last_measure_work(work->comparison);
    }
    sinew_clip_destroy(trial);
    return status;
}

/* Sets the result if aiming at `tolerance` gives a smaller clip, and then its gap. */
static sinew_status attempt(job *work, double tolerance, snw_arena *arena) {
    snw_plan plan = {.arena = arena,
                     .model = &work->shape->model,
                     .levers = &work->levers,
                     .shape = work->shape,
                     .clip = work->source,
                     .progress = report_progress,
                     .user = work,
                     .tolerance = tolerance,
                     .most_components = MOST_COMPONENTS_PER_BYTE * (uint64_t)sinew_clip_bytes(work->clip)};
    snw_compressed_desc desc;
    if (!snw_plan_channels(&plan) || !snw_plan_timelines(&plan) || !snw_plan_joints(&plan) ||
        !snw_plan_samples(&plan) || !snw_plan_steps(&plan) || !snw_plan_encode(&plan, &desc)) {
        return snw_arena_status(arena, work->error);
    }
    SNW_TRY(sinew_private_create_compressed(sinew_clip_rig(work->clip), &desc, &work->result, work->error));
    if (sinew_clip_bytes(work->result) < sinew_clip_bytes(work->clip)) {
        return measure(work, &desc);
    }
    sinew_clip_destroy(work->result);
    work->result = NULL;
    return SINEW_OK;
}

static sinew_status search(job *work, snw_arena *arena) {
    const snw_model *model = &work->shape->model;
    SNW_TRY(sinew_clip_describe(work->clip, &work->source, work->error));
    SNW_TRY(snw_comparison_create(model, model, NULL, arena, &work->comparison, work->error));
    if (!snw_levers_init(&work->levers, model, arena)) {
        return snw_arena_failure(arena, work->error);
    }
    snw_levers_find(&work->levers, work->source);
    double aim = work->options.tolerance;
    for (int i = 0; i < MOST_ATTEMPTS; i++) {
        snw_arena scratch = snw_arena_make_temporary(&arena->allocator);
        const sinew_status status = attempt(work, aim, &scratch);
        snw_arena_free(&scratch);
        if (status == SINEW_OK && (!work->result || work->gap.bound <= work->options.tolerance)) {
            return SINEW_OK;
        }
        sinew_clip_destroy(work->result);
        work->result = NULL;
        SNW_TRY(status);
        aim *= pow(0.95, 1 << i) * snw_max(work->options.tolerance / work->gap.bound, 0.25);
    }
    return SINEW_OK;
}

sinew_status snw_compress(const snw_compression_model *shape, const sinew_allocator *allocator,
                          const sinew_clip *clip, sinew_compress_options options, sinew_clip **out,
                          sinew_gap *gap, uint64_t *effort, sinew_error *error) {
    job work = {.shape = shape, .clip = clip, .options = options, .error = error};
    snw_arena arena = snw_arena_make_temporary(allocator);
    const sinew_status status = search(&work, &arena);
    snw_arena_free(&arena);
    SNW_TRY(status);
    if (!work.result) {
        snw_object_retain(clip);
    }
    *out = work.result ? work.result : (sinew_clip *)clip;
    if (gap) {
        *gap = work.result ? work.gap : SNW_NO_GAP;
    }
    if (effort) {
        *effort = work.effort;
    }
    report_progress(&work, 1);
    return SINEW_OK;
}
