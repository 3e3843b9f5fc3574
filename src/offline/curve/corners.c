/* Walks down a curve with the range of times in question; each corner is carried back up through the
 * adaptors above it. */
#include "offline/curve/corners.h"

#include "offline/curve/curve.h"
#include "runtime/math/easing.h"

#include <math.h>

#define RETIME_PIECES 256

typedef struct window {
    double from, to;
    snw_corner_visitor visit;
    void *user;
    size_t pieces; /* For a retiming's search. One within another gets fewer, or the work would be
                      exponential. */
} window;

static bool visit_range(const sinew_curve *curve, window range);

static bool report(const window *range, double seconds) {
    return seconds < range->from || seconds > range->to || range->visit(range->user, seconds);
}

static bool visit_segments(const sinew_curve *curve, const window *range) {
    const double *times = curve->times;
    for (size_t key = snw_curve_find_segment(curve, range->from);
         key < curve->segment_count && times[key] <= range->to; key++) {
        if (!report(range, times[key])) {
            return false;
        }
        const double length = times[key + 1] - times[key];
        /* Steps may be countless, so those before the range are skipped rather than walked. */
        const double passed = length > 0 ? fmax(0, (range->from - times[key]) / length) : 1;
        const double skipped =
            curve->easing.kind == SINEW_EASING_STEPS ? passed * curve->easing.steps - 1 : 0;
        for (uint32_t corner = (uint32_t)fmax(0, skipped);; corner++) {
            const double fraction = snw_easing_corner(&curve->easing, corner),
                         time = times[key] + fraction * length;
            if (fraction >= 1 || time > range->to || length == 0) {
                break;
            }
            if (!report(range, time)) {
                return false;
            }
        }
    }
    return report(range, curve->info.end);
}

/* A section, or a piece of a retiming, through which an inner curve's corners are mapped to the outer curve's
 * times. */
typedef struct parent_map {
    window outer;
    const snw_section *section;
    const sinew_curve *clock;
} parent_map;

static bool report_from_section(void *user, double inner_time) {
    const parent_map *parent = user;
    const double time =
        parent->section->origin + (inner_time - parent->section->inner_origin) / parent->section->rate;
    return report(&parent->outer, fmax(parent->outer.from, fmin(time, parent->outer.to)));
}

static bool visit_section(const snw_section *section, double start, const window *range) {
    parent_map parent = {.outer = *range, .section = section};
    parent.outer.from = fmax(range->from, start);
    parent.outer.to = fmin(range->to, section->end);
    if (parent.outer.from > parent.outer.to) {
        return true;
    }
    const double first = snw_section_time(section, parent.outer.from),
                 last = snw_section_time(section, parent.outer.to);
    return visit_range(section->curve, (window){fmin(first, last), fmax(first, last), report_from_section,
                                                &parent, range->pieces}) &&
           report(range, section->end);
}

static bool visit_plays(const sinew_curve *curve, const window *range) {
    const sinew_curve_info *play = &curve->inner->info;
    const double length = play->end - play->start;
    /* Beyond 2^53 plays, a double no longer tells one from the next. */
    const double first = fmin(floor((range->from - play->start) / length), 0x1p53);
    for (uint64_t index = (uint64_t)first; index < UINT64_C(1) << 53; index++) {
        const double start = play->start + (double)index * length,
                     end = play->start + (double)(index + 1) * length;
        if (start > range->to) {
            break;
        }
        const snw_section section = {curve->inner, start, play->start, 1, end, play->end, NULL};
        if (!report(range, start) || !visit_section(&section, start, range)) {
            return false;
        }
    }
    return true;
}

static double read_clock(const sinew_curve *clock, double seconds) {
    double time = 0;
    sinew_curve_sample_clamped(clock, seconds, &time);
    return time;
}

/* Bisects for the moment at which the clock passes `inner_time`. */
static bool report_from_retiming(void *user, double inner_time) {
    const parent_map *parent = user;
    double early = parent->outer.from, late = parent->outer.to;
    const double first = read_clock(parent->clock, early);
    for (int round = 0; round < 64; round++) {
        const double middle = early + (late - early) / 2, time = read_clock(parent->clock, middle);
        const bool before = first < inner_time ? time < inner_time : first > inner_time && time > inner_time;
        *(before ? &early : &late) = middle;
    }
    return report(&parent->outer, first == inner_time ? early : late);
}

static bool visit_retimed(const sinew_curve *curve, const window *range) {
    const sinew_curve_info *inner = &curve->inner->info;
    parent_map parent = {.outer = *range, .clock = curve->other};
    for (size_t piece = 0; piece < range->pieces; piece++) {
        parent.outer.from = snw_even_time(range->from, range->to, piece, range->pieces);
        parent.outer.to = snw_even_time(range->from, range->to, piece + 1, range->pieces);
        const double first = read_clock(parent.clock, parent.outer.from),
                     last = read_clock(parent.clock, parent.outer.to);
        const window passed = {fmin(first, last), fmax(first, last), report_from_retiming, &parent, 1};
        if (!isfinite(last - first) || first == last) {
            continue;
        }
        /* Clamping makes a corner of each end of the inner domain. */
        if (!report(&passed, inner->start) || !report(&passed, inner->end) ||
            !visit_range(curve->inner, passed)) {
            return false;
        }
    }
    return true;
}

static bool visit_range(const sinew_curve *curve, window range) {
    range.from = fmax(range.from, curve->info.start);
    range.to = fmin(range.to, curve->info.end);
    if (range.from > range.to) {
        return true;
    }
    switch (curve->form) {
    case SNW_CURVE_KEYS:
    case SNW_CURVE_CUBIC:
        return visit_segments(curve, &range);
    case SNW_CURVE_SECTIONS:
        return visit_section(&curve->sections[0], curve->info.start, &range) &&
               (curve->section_count == 1 ||
                visit_section(&curve->sections[1], curve->sections[0].end, &range));
    case SNW_CURVE_REPEAT:
        return visit_plays(curve, &range);
    case SNW_CURVE_RETIME:
        return visit_range(curve->other, range) && visit_retimed(curve, &range);
    default:
        return (!curve->inner || visit_range(curve->inner, range)) &&
               (!curve->other || visit_range(curve->other, range));
    }
}

bool snw_curve_visit_corners(const sinew_curve *curve, double from, double to, snw_corner_visitor visit,
                             void *user) {
    return visit_range(curve, (window){from, to, visit, user, RETIME_PIECES});
}
