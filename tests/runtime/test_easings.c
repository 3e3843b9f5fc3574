/* Each easing against its published formula, and easings by name. */
#include "runtime/player_stage.h"

#include <math.h>

static sinew_easing named(const char *text) {
    sinew_easing easing = {0};
    CHECK_OK(sinew_easing_parse(text, &easing, &last_error));
    return easing;
}

static double eased(const char *text, double t) {
    const sinew_easing easing = named(text);
    return sinew_easing_apply(t, &easing);
}

static double bounce(double t) {
    return t < 4.0 / 11   ? 121 * t * t / 16
           : t < 8.0 / 11 ? 363 * t * t / 40 - 9.9 * t + 3.4
           : t < 0.9      ? 4356 * t * t / 361 - 35442 * t / 1805 + 16061.0 / 1805
                          : 10.8 * t * t - 20.52 * t + 10.72;
}

static double formula(size_t family, double t, bool half) {
    const double pi = acos(-1), c = half ? 2.5949095 : 1.70158;
    const double wave = half ? sin((10 * t - 11.125) * 2 * pi / 4.5) : sin((10 * t - 10.75) * 2 * pi / 3);
    return DOUBLES(pow(t, 2), pow(t, 3), pow(t, 4), pow(t, 5), 1.5 * t * t - 0.5 * pow(t, 3),
                   2.5 * pow(t, 3) - 1.875 * pow(t, 4) + 0.375 * pow(t, 5), 1 - cos(pi * t / 2),
                   1 - sqrt(1 - t * t), (pow(2, 10 * t) - 1) / 1023, -pow(2, 10 * t - 10) * wave,
                   (c + 1) * pow(t, 3) - c * t * t, 1 - bounce(1 - t))[family];
}

static void each_follows_its_formula(void) {
    static const char *const names[][3] = {
#define FORMS(name, both) {name "_in", name "_out", name both}
        FORMS("quadratic", "_in_out"), FORMS("cubic", "_in_out"),    FORMS("quartic", "_in_out"),
        FORMS("quintic", "_in_out"),   FORMS("smooth_step", ""),     FORMS("smoother_step", ""),
        FORMS("sine", "_in_out"),      FORMS("circular", "_in_out"), FORMS("exponential", "_in_out"),
        FORMS("elastic", "_in_out"),   FORMS("back", "_in_out"),     FORMS("bounce", "_in_out")};
    for (int step = 1; step < 200; step++) {
        const double t = step / 200.0;
        for (size_t f = 0; f < COUNT_OF(names); f++) {
            CHECK_NEAR(eased(names[f][0], t), formula(f, t, false), 1e-13);
            CHECK_NEAR(eased(names[f][1], t), 1 - formula(f, 1 - t, false), 1e-13);
            CHECK_NEAR(eased(names[f][2], t),
                       t < 0.5 ? formula(f, 2 * t, true) / 2 : 1 - formula(f, 2 - 2 * t, true) / 2, 1e-13);
        }
        CHECK(eased("linear", t) == t);
        CHECK_NEAR(eased("elastic(7.5)", t), 1 - pow(1 - t, 2) * (2 * sin(7.5 * t) / 7.5 + cos(7.5 * t)),
                   1e-14);
        CHECK_NEAR(eased("elastic(0)", t), 3 * t * t - 2 * pow(t, 3), 1e-14);
        /* With both handles at x = 0, x is the cube of the parameter. */
        CHECK_NEAR(eased("cubic_bezier(0, -1, 0, 2)", pow(t, 3)), -3 * t + 12 * t * t - 8 * pow(t, 3), 1e-13);
    }
}

/* The curves are from the npm package bezier-easing 3.2.0, and the steps from the Web Animations API of
 * Chromium 156.0.8078.159. The first four are CSS's ease, ease-in, ease-out and ease-in-out. */
static void css_easings_agree_with_other_packages(void) {
    static const double times[] = {0.1, 0.25, 0.55, 0.9};
    static const struct {
        const char *name;
        double values[COUNT_OF(times)];
    } cases[] = {
        {"cubic-bezier(0.25, 0.1, 0.25, 1)",
         {0.0947963057160433, 0.408510591355396, 0.847751888951664, 0.994316477484557}},
        {"cubic-bezier(0.42, 0, 1, 1)",
         {0.0170266096515629, 0.0934646507188248, 0.370676064173047, 0.839427845762467}},
        {"cubic-bezier(0, 0, 0.58, 1)",
         {0.160572154237534, 0.37813813082511, 0.736654924626018, 0.982973390348437}},
        {"cubic-bezier(0.42, 0, 0.58, 1)",
         {0.0197224535483112, 0.12916193104732, 0.585660291016241, 0.980277546451689}},
        {"cubic-bezier(0.68, -0.6, 0.32, 1.6)",
         {-0.0728231807972216, -0.0977077421230599, 0.734070704067585, 1.07282318079722}},
        {"cubic-bezier(1, 0, 0, 1)",
         {0.00376167495808317, 0.0297246055119252, 0.823119162520958, 0.996238325041917}},
        {"steps(5, jump-start)", {0.2, 0.4, 0.6, 1}},
        {"steps(5, jump-end)", {0, 0.2, 0.4, 0.8}},
        {"steps(5, jump-none)", {0, 0.25, 0.5, 1}},
        {"steps(5, jump-both)", {0.16666666666666666, 0.3333333333333333, 0.5, 0.8333333333333334}},

    };
    for (size_t t = 0; t < COUNT_OF(times); t++) {
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            CHECK_NEAR(eased(cases[i].name, times[t]), cases[i].values[t], 1e-13);
        }
        CHECK_NEAR(eased("cubic_bezier", times[t]), cases[0].values[t], 1e-13);
        CHECK_NEAR(eased("cubic-bezier(0.25,0.1,.25,1)", times[t]), cases[0].values[t], 1e-13);
    }
}

static void the_ends_are_exact(void) {
    sinew_easing_kind kind = SINEW_EASING_LINEAR;
    for (const char *name; (name = sinew_easing_name(kind)); kind++) {
        CHECK(named(name).kind == kind && eased(name, 0) == 0 && eased(name, 1) == 1);
        CHECK(eased(name, -1) == 0 && eased(name, NAN) == 0 && eased(name, INFINITY) == 1);
    }
    CHECK(kind == 40);
}

static void steps_jump_as_in_css(void) {
    for (int step = 0; step < 8; step++) {
        const double t = step / 8.0, done = floor(step / 2.0);
        CHECK(eased("steps(4)", t) == done / 4 && eased("steps(4, start)", t) == (done + 1) / 4);
        CHECK(eased("steps(4,none)", t) == done / 3 && eased("steps(4, jump-both)", t) == (done + 1) / 5);
    }
}

static void a_bad_name_is_explained(void) {
    static const char *const cases[][2] = {{"cubic_ni", "did you mean \"cubic_in\""},
                                           {"", "no easing"},
                                           {"steps(0)", "at least 1"},
                                           {"steps(1, none)", "or 2"},
                                           {"steps(2.5)", "steps(COUNT)"},
                                           {"steps(2", "steps(COUNT)"},
                                           {"linear(1)", "name alone"},
                                           {"elastic(1)x", "OMEGA"},
                                           {"cubic_bezier(2,0,0,1)", "within 0 .. 1"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sinew_easing easing;
        CHECK_FAILS(sinew_easing_parse(cases[i][0], &easing, &last_error), SINEW_ERROR_ARGUMENT, cases[i][1]);
    }
}

static void each_drives_a_fade(void) {
    for (sinew_easing_kind kind = SINEW_EASING_LINEAR; sinew_easing_name(kind); kind++) {
        const sinew_easing easing = named(sinew_easing_name(kind));
        stage_open(NULL);
        PLAY({.name = "all", .type = SINEW_GRAPH_BLEND, CHILDREN("a", "b")},
             {.name = "a", .clip = stage_slide(BODY, 4, 10, 10)},
             {.name = "b", .clip = stage_slide(BODY, 4, 20, 20), .stopped = true});
        DO(fade, 1, 2, (sinew_fade){.seconds = 1, .ease = sinew_easing_apply, .user = &easing});
        for (int step = 1; step <= 8; step++) {
            stage_steps(1, 0.125);
            CHECK_NEAR(stage_x(BODY), 10 + 10 * fmax(0, fmin(1, sinew_easing_apply(step / 8.0, &easing))),
                       1e-4);
        }
    }
    stage_close();
}

int main(void) {
    const test_case tests[] = {
        TEST(each_follows_its_formula), TEST(css_easings_agree_with_other_packages),
        TEST(the_ends_are_exact),       TEST(steps_jump_as_in_css),
        TEST(a_bad_name_is_explained),  TEST(each_drives_a_fade),
    };
    return run_tests(tests, COUNT_OF(tests));
}
