/* Easings by name, and the ranges of their parameters. */
#include "runtime/base/arena.h"
#include "runtime/base/decimal.h"
#include "runtime/base/nearest.h"
#include "runtime/math/easing.h"

#include <math.h>
#include <string.h>

#define FAMILY(name) name "_in", name "_out", name "_in_out"

/* clang-format off */
static const char kind_names[][20] = {
    "linear",
    FAMILY("quadratic"), FAMILY("cubic"), FAMILY("quartic"), FAMILY("quintic"),
    "smooth_step_in", "smooth_step_out", "smooth_step",
    "smoother_step_in", "smoother_step_out", "smoother_step",
    FAMILY("sine"), FAMILY("circular"), FAMILY("exponential"), FAMILY("elastic"), FAMILY("back"), FAMILY("bounce"),
    "steps", "elastic", "cubic_bezier",
};
/* clang-format on */
_Static_assert(SNW_COUNT_OF(kind_names) == SINEW_EASING_CUBIC_BEZIER + 1, "each kind has a name");

static const char jump_names[][6] = {"end", "start", "none", "both"};

const char *sinew_easing_name(sinew_easing_kind kind) {
    return (size_t)kind < SNW_COUNT_OF(kind_names) ? kind_names[kind] : NULL;
}

sinew_status snw_easing_check(const sinew_easing *easing, sinew_error *error) {
    const char *rule = NULL;
    if (!sinew_easing_name(easing->kind)) {
        rule = "the easing is of no known kind";
    } else if (easing->kind == SINEW_EASING_STEPS) {
        if ((size_t)easing->jump >= SNW_COUNT_OF(jump_names)) {
            rule = "steps jump at the start, the end, none or both";
        } else if (easing->steps < (easing->jump == SINEW_JUMP_NONE ? 2U : 1U)) {
            rule = "steps needs at least 1 step, or 2 with the jump \"none\"";
        }
    } else if (easing->kind == SINEW_EASING_ELASTIC && !isfinite(easing->omega)) {
        rule = "elastic needs a finite omega";
    } else if (easing->kind == SINEW_EASING_CUBIC_BEZIER &&
               !(easing->x1 >= 0 && easing->x1 <= 1 && easing->x2 >= 0 && easing->x2 <= 1 &&
                 isfinite(easing->y1) && isfinite(easing->y2))) {
        rule = "cubic_bezier needs x1 and x2 within 0 .. 1, and finite y1 and y2";
    }
    return rule ? SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "%s", rule) : SINEW_OK;
}

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t");
}

/* Each `take` moves `*text` past what it wants, if that comes next. */
static bool take_word(const char **text, const char *word) {
    const char *at = skip_spaces(*text);
    for (; *word; word++, at++) {
        if ((*at == '-' ? '_' : *at) != *word) {
            return false;
        }
    }
    *text = at;
    return true;
}

static bool take_number(const char **text, double *number) {
    *text = skip_spaces(*text);
    return snw_read_decimal(text, number);
}

static bool take_steps(const char **text, sinew_easing *easing) {
    double steps = 0;
    if (!take_number(text, &steps) || !(steps >= 0 && steps <= UINT32_MAX) || steps != floor(steps)) {
        return false;
    }
    easing->steps = (uint32_t)steps;
    if (!take_word(text, ",")) {
        return true;
    }
    take_word(text, "jump_"); /* As CSS writes it. */
    for (size_t jump = 0; jump < SNW_COUNT_OF(jump_names); jump++) {
        if (take_word(text, jump_names[jump])) {
            easing->jump = (sinew_jump)jump;
            return true;
        }
    }
    return false;
}

/* Sets the defaults, and reads any "(...)" over them. NULL, or the form that was expected. */
static const char *read_parameters(const char *text, sinew_easing *easing) {
    const bool bare = !take_word(&text, "(");
    const char *form = "its name alone";
    bool read = false;
    if (easing->kind == SINEW_EASING_STEPS) {
        form = "steps(COUNT) or steps(COUNT, start|end|none|both)";
        easing->steps = 4;
        read = !bare && take_steps(&text, easing);
    } else if (easing->kind == SINEW_EASING_ELASTIC) {
        form = "elastic(OMEGA)";
        easing->omega = 20;
        read = !bare && take_number(&text, &easing->omega);
    } else if (easing->kind == SINEW_EASING_CUBIC_BEZIER) {
        form = "cubic_bezier(X1, Y1, X2, Y2)";
        *easing = (sinew_easing){.kind = easing->kind, .x1 = 0.25, .y1 = 0.1, .x2 = 0.25, .y2 = 1};
        read = !bare && take_number(&text, &easing->x1) && take_word(&text, ",") &&
               take_number(&text, &easing->y1) && take_word(&text, ",") && take_number(&text, &easing->x2) &&
               take_word(&text, ",") && take_number(&text, &easing->y2);
    }
    return (bare || (read && take_word(&text, ")"))) && !*skip_spaces(text) ? NULL : form;
}

sinew_status sinew_easing_parse(const char *text, sinew_easing *out, sinew_error *error) {
    SNW_REQUIRE(text, error);
    SNW_REQUIRE(out, error);
    char name[64] = {0};
    const size_t length = strcspn(text, "(");
    memcpy(name, text, length < sizeof name ? length : sizeof name - 1);
    snw_nearest nearest = {.wanted = length < sizeof name ? name : text};
    for (size_t kind = 0; kind < SNW_COUNT_OF(kind_names); kind++) {
        const char *rest = text;
        if (take_word(&rest, kind_names[kind]) && skip_spaces(rest) == text + length) {
            sinew_easing easing = {.kind = (sinew_easing_kind)kind};
            const char *form = read_parameters(rest, &easing);
            if (form) {
                return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the easing \"%s\" is written as %s", text,
                                form);
            }
            SNW_TRY(snw_easing_check(&easing, error));
            *out = easing;
            return SINEW_OK;
        }
        snw_nearest_offer(&nearest, kind_names[kind]);
    }
    return snw_fail_unknown(error, SINEW_ERROR_ARGUMENT, "easing", &nearest);
}
