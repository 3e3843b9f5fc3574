/* Wraps curves in adaptors: checks the inputs, and works out the new domain and type. */
#include "offline/curve/curve.h"
#include "runtime/base/error.h"

#include <inttypes.h>
#include <math.h>

static sinew_status need_finite(double time, const char *what, sinew_error *error) {
    return isfinite(time) ? SINEW_OK : SNW_FAIL(error, SINEW_ERROR_INVALID, "%s is not finite", what);
}

static void add_section(sinew_curve *curve, snw_section section) {
    curve->form = SNW_CURVE_SECTIONS;
    curve->sections[curve->section_count++] = section;
    curve->info.end = section.end;
}

/* The inner curve at its own times. */
static void add_plain_section(sinew_curve *curve) {
    const double end = curve->inner->info.end;
    add_section(curve, (snw_section){.curve = curve->inner, .rate = 1, .end = end, .inner_end = end});
}

/* The inner curve from its end to its start. */
static void add_backward_section(sinew_curve *curve, double start, double end) {
    const sinew_curve_info *inner = &curve->inner->info;
    add_section(curve, (snw_section){curve->inner, start, inner->end, -1, end, inner->start, NULL});
}

static sinew_status stretch(sinew_curve *curve, double start, double end, sinew_error *error) {
    const sinew_curve_info *inner = &curve->inner->info;
    SNW_TRY(snw_curve_check_domain(start, end, error));
    SNW_TRY(need_finite(end - start, "the domain to stretch onto", error));
    const double rate = (inner->end - inner->start) / (end - start);
    if (!isnormal(rate)) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "%g s cannot be stretched to %g s",
                        inner->end - inner->start, end - start);
    }
    curve->info.start = start;
    add_section(curve, (snw_section){curve->inner, start, inner->start, rate, end, inner->end, NULL});
    return SINEW_OK;
}

static sinew_status repeat(sinew_curve *curve, double plays, sinew_error *error) {
    if (!(plays > 0)) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "%g plays make an empty domain", plays);
    }
    curve->form = SNW_CURVE_REPEAT;
    if (plays != 1) {
        curve->info.end = curve->info.start + plays * (curve->info.end - curve->info.start);
    }
    return SINEW_OK;
}

/* Finds what takes the second curve's first value to the first curve's last. */
static sinew_status join(sinew_curve *curve, sinew_error *error) {
    const sinew_curve_type type = curve->info.type;
    if (type.kind != SINEW_CURVE_NUMBERS && type.kind != SINEW_CURVE_ROTATION) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "only numbers and rotations can be continued; chain others");
    }
    double *offset = SNW_NEW(&curve->arena, double, 2 * (size_t)type.width);
    if (!offset) {
        return snw_arena_failure(&curve->arena, error);
    }
    double *last = offset + type.width;
    sinew_curve_sample_clamped(curve->inner, curve->inner->info.end, last);
    sinew_curve_sample_clamped(curve->other, curve->other->info.start, offset);
    if (type.kind == SINEW_CURVE_ROTATION) {
        snw_quat_store(snw_quat_product(SNW_QUAT(last), snw_quat_conjugate(SNW_QUAT(offset))), offset);
    } else {
        for (size_t c = 0; c < type.width; c++) {
            offset[c] = last[c] - offset[c];
        }
    }
    curve->sections[1].offset = offset;
    return SINEW_OK;
}

static sinew_status chain(sinew_curve *curve, bool joined, sinew_error *error) {
    const sinew_curve_info *first = &curve->inner->info, *second = &curve->other->info;
    const char *difference = first->type.kind != second->type.kind     ? "kind"
                             : first->type.width != second->type.width ? "width"
                             : first->type.space != second->type.space ? "colour space"
                                                                       : NULL;
    if (difference) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "chained curves need the same %s", difference);
    }
    SNW_TRY(need_finite(first->end, "the end of a chain's first curve", error));
    SNW_TRY(need_finite(second->start, "the start of a chain's second curve", error));
    add_plain_section(curve);
    add_section(curve, (snw_section){curve->other, first->end, second->start, 1,
                                     first->end + (second->end - second->start), second->end, NULL});
    return joined ? join(curve, error) : SINEW_OK;
}

static sinew_status retime(sinew_curve *curve, sinew_error *error) {
    const sinew_curve_info *time = &curve->other->info;
    if (time->type.kind != SINEW_CURVE_NUMBERS || time->type.width != 1) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "retiming needs a curve of single numbers");
    }
    curve->form = SNW_CURVE_RETIME;
    curve->info.start = time->start;
    curve->info.end = time->end;
    return SINEW_OK;
}

static sinew_status map(sinew_curve *curve, const sinew_adaptor *adaptor, sinew_error *error) {
    SNW_REQUIRE(adaptor->map, error);
    if (curve->info.type.width > SINEW_CURVE_MAX_MAP_WIDTH) {
        return SNW_FAIL(error, SINEW_ERROR_LIMIT, "a mapped curve's width is at most %d, not %" PRIu32,
                        SINEW_CURVE_MAX_MAP_WIDTH, curve->info.type.width);
    }
    curve->form = SNW_CURVE_MAP;
    curve->map = adaptor->map;
    curve->user = adaptor->user;
    curve->info.type = adaptor->type;
    curve->info.has_derivatives = false;
    return snw_curve_type_resolve(&curve->info.type, error);
}

static sinew_status zip(sinew_curve *curve, sinew_error *error) {
    const sinew_curve_info *other = &curve->other->info;
    curve->form = SNW_CURVE_ZIP;
    curve->info.start = fmax(curve->info.start, other->start);
    curve->info.end = fmin(curve->info.end, other->end);
    curve->info.type = (sinew_curve_type){.width = curve->info.type.width + other->type.width};
    return snw_curve_type_resolve(&curve->info.type, error);
}

/* `curve` starts with the type and the domain of its inner curve. */
static sinew_status build_adaptor(sinew_curve *curve, const sinew_adaptor *adaptor, sinew_error *error) {
    const double start = curve->info.start, end = curve->info.end;
    switch (adaptor->kind) {
    case SINEW_ADAPT_REVERSE:
        add_backward_section(curve, start, end);
        return need_finite(end - start, "the domain to reverse", error);
    case SINEW_ADAPT_PING_PONG:
        add_plain_section(curve);
        add_backward_section(curve, end, end + (end - start));
        return need_finite(curve->info.end - start, "the domain to ping-pong", error);
    case SINEW_ADAPT_REPEAT:
        SNW_TRY(need_finite(end - start, "the domain to repeat", error));
        return repeat(curve, adaptor->plays, error);
    case SINEW_ADAPT_STRETCH:
        SNW_TRY(need_finite(end - start, "the domain to stretch", error));
        return stretch(curve, adaptor->start, adaptor->end, error);
    case SINEW_ADAPT_CHAIN:
    case SINEW_ADAPT_CONTINUE:
        return chain(curve, adaptor->kind == SINEW_ADAPT_CONTINUE, error);
    case SINEW_ADAPT_RETIME:
        return retime(curve, error);
    case SINEW_ADAPT_MAP:
        return map(curve, adaptor, error);
    default:
        return zip(curve, error);
    }
}

/* On success `*out` owns both inputs; on failure the caller still does. */
static sinew_status wrap(sinew_curve *inner, const sinew_adaptor *adaptor, sinew_curve **out,
                         sinew_error *error) {
    sinew_curve *other = adaptor->other;
    const uint32_t depth = 1 + (other && other->depth > inner->depth ? other->depth : inner->depth);
    if (depth > SINEW_CURVE_MAX_DEPTH) {
        return SNW_FAIL(error, SINEW_ERROR_LIMIT, "adaptors nest at most %d deep", SINEW_CURVE_MAX_DEPTH);
    }
    sinew_curve *curve = snw_arena_object(&inner->arena.allocator, sizeof *curve);
    if (!curve) {
        return SNW_OUT_OF_MEMORY(error);
    }
    curve->info = inner->info;
    curve->info.has_derivatives &= !other || other->info.has_derivatives;
    curve->depth = depth;
    curve->inner = inner;
    curve->other = other;
    sinew_status status = build_adaptor(curve, adaptor, error);
    if (status == SINEW_OK) {
        status = snw_curve_check_domain(curve->info.start, curve->info.end, error);
    }
    *out = snw_arena_finish(curve, status);
    return status;
}

/* The result is a source of its own, and does not need `curve`. */
static sinew_status resample(const sinew_curve *curve, const sinew_adaptor *adaptor, sinew_curve **out,
                             sinew_error *error) {
    const sinew_curve_info *info = &curve->info;
    if (!adaptor->times) {
        SNW_TRY(need_finite(info->end - info->start, "the domain to resample", error));
    }
    snw_arena scratch = snw_arena_make(&curve->arena.allocator);
    double *values = snw_arena_uninitialised(&scratch, adaptor->count, info->type.width * sizeof *values);
    for (size_t i = 0; values && i < adaptor->count; i++) {
        const double time =
            adaptor->times ? adaptor->times[i] : snw_even_time(info->start, info->end, i, adaptor->count - 1);
        sinew_curve_sample_clamped(curve, time, values + i * info->type.width);
    }
    const sinew_curve_desc desc = {.type = info->type,
                                   .values = values,
                                   .count = adaptor->count,
                                   .times = adaptor->times,
                                   .start = info->start,
                                   .end = info->end,
                                   .allocator = &curve->arena.allocator};
    const sinew_status status =
        values ? sinew_curve_create(&desc, out, error) : snw_arena_failure(&scratch, error);
    snw_arena_free(&scratch);
    return status;
}

static sinew_status check_inputs(const sinew_curve *curve, const sinew_adaptor *adaptor, sinew_error *error) {
    SNW_REQUIRE(adaptor, error);
    if ((uint32_t)adaptor->kind > SINEW_ADAPT_RESAMPLE) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the adaptor is of no known kind");
    }
    const bool takes_other = adaptor->kind == SINEW_ADAPT_CHAIN || adaptor->kind == SINEW_ADAPT_CONTINUE ||
                             adaptor->kind == SINEW_ADAPT_RETIME || adaptor->kind == SINEW_ADAPT_ZIP;
    if (!curve || (takes_other && !adaptor->other)) {
        const sinew_status earlier = error ? error->status : SINEW_OK;
        return earlier != SINEW_OK ? earlier
                                   : SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "a curve to adapt is missing");
    }
    if (adaptor->other && (!takes_other || adaptor->other == curve)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "%s",
                        takes_other ? "a curve cannot be its own other"
                                    : "this adaptor takes no other curve");
    }
    return SINEW_OK;
}

sinew_status sinew_curve_adapt(sinew_curve **curve, const sinew_adaptor *adaptor, sinew_error *error) {
    sinew_curve *inner = curve ? *curve : NULL, *adapted = NULL;
    sinew_status status = check_inputs(inner, adaptor, error);
    if (status == SINEW_OK) {
        status = adaptor->kind == SINEW_ADAPT_RESAMPLE ? resample(inner, adaptor, &adapted, error)
                                                       : wrap(inner, adaptor, &adapted, error);
    }
    if (!adapted || !adapted->inner) {
        sinew_curve_destroy(adaptor && adaptor->other != inner ? adaptor->other : NULL);
        sinew_curve_destroy(inner);
    }
    if (curve) {
        *curve = adapted;
    }
    return status;
}
