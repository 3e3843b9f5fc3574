/* Plots every easing on one SVG sheet, or with --csv prints their values. Both go to standard output. */
#include <sinew/sinew.h>

#include <stdio.h>
#include <string.h>

enum {
    COLUMNS = 6,
    CARD = 180,
    PITCH = 192,
    MARGIN = 36,
    HEADING = 96,
    POINTS = 400,
    FAMILY_PLOTS = 36 /* Kinds 1 to 36: in, out and in-out of twelve families. */
};

/* These follow the families. */
static const char *const others[] = {
    "linear",
    "elastic(20)",
    "cubic_bezier(.25,.1,.25,1)",
    "cubic_bezier(.3,-.6,.7,1.6)",
    "steps(4, end)",
    "steps(4, start)",
    "steps(4, none)",
    "steps(4, both)",
    "steps(12, end)",
    "elastic(8)",
    "elastic(50)",
    "cubic_bezier(0,1,1,0)",
};

static bool parse(const char *name, sinew_easing *easing) {
    sinew_error error = {0};
    if (sinew_easing_parse(name, easing, &error) != SINEW_OK) {
        fprintf(stderr, "easing_functions: %s\n", error.message);
        return false;
    }
    return true;
}

static bool print_table(void) {
    puts("name,t,value");
    for (sinew_easing_kind kind = SINEW_EASING_LINEAR; sinew_easing_name(kind); kind++) {
        sinew_easing easing;
        if (!parse(sinew_easing_name(kind), &easing)) {
            return false;
        }
        for (int step = 0; step <= 20; step++) {
            printf("%s,%.2f,%.15g\n", sinew_easing_name(kind), step / 20.0,
                   sinew_easing_apply(step / 20.0, &easing));
        }
    }
    return true;
}

/* Oklch gives every hue the same lightness. */
static unsigned ink(double hue) {
    double color[4] = {0.58, 0.15, hue, 1};
    sinew_color_convert(color, SINEW_COLOR_OKLCH, SINEW_COLOR_SRGB, color);
    unsigned packed = 0;
    for (int c = 0; c < 3; c++) {
        packed = packed << 8 | (color[c] > 0 ? (unsigned)(255 * color[c]) : 0);
    }
    return packed;
}

static void print_plot(int index, const char *name, const sinew_easing *easing) {
    const int family = index / 3;
    const int unit = easing->kind == SINEW_EASING_ELASTIC ? 60 : 88; /* A spring swings up to nearly 2. */
    printf("<g transform='translate(%d %d)'>\n"
           "<rect width='%d' height='%d' rx='10' fill='#fff' stroke='#e2e5ea'/>\n"
           "<rect x='20' y='%d' width='140' height='%d' fill='#f3f5f8'/>\n"
           "<path d='M90 38v88M20 %dh140' stroke='#fff'/>\n"
           "<text x='90' y='171' text-anchor='middle' font-size='12'>%s</text>\n"
           "<polyline fill='none' stroke='#%06x' stroke-width='2.2' stroke-linejoin='round' "
           "stroke-linecap='round' points='",
           MARGIN + index % COLUMNS * PITCH, HEADING + index / COLUMNS * PITCH, CARD, CARD, 126 - unit, unit,
           126 - unit / 2, name, ink(index < FAMILY_PLOTS ? 260 + 30.0 * family : 275));
    for (int point = 0; point <= POINTS; point++) {
        const double t = (double)point / POINTS;
        printf("%.1f,%.2f ", 20 + 140 * t, 126 - unit * sinew_easing_apply(t, easing));
    }
    puts("'/>\n</g>");
}

static bool print_sheet(void) {
    const int count = FAMILY_PLOTS + (int)(sizeof others / sizeof *others);
    const int width = 2 * MARGIN + (COLUMNS - 1) * PITCH + CARD;
    const int height = HEADING + (count - 1) / COLUMNS * PITCH + CARD + MARGIN;
    printf("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
           "font-family='sans-serif' fill='#222933'>\n<title>Easings</title>\n"
           "<rect width='100%%' height='100%%' fill='#f7f8fa'/>\n"
           "<text x='%d' y='52' font-size='28' font-weight='bold'>Easings</text>\n"
           "<text x='%d' y='76' font-size='14' fill='#5b6573'>Time runs to the right and the value upwards. "
           "Each shaded box spans 0 to 1.</text>\n",
           width, height, width, height, MARGIN, MARGIN);
    for (int index = 0; index < count; index++) {
        const char *name = index < FAMILY_PLOTS ? sinew_easing_name((sinew_easing_kind)(index + 1))
                                                : others[index - FAMILY_PLOTS];
        sinew_easing easing;
        if (!parse(name, &easing)) {
            return false;
        }
        print_plot(index, name, &easing);
    }
    puts("</svg>");
    return true;
}

int main(int argc, char **argv) {
    const bool csv = argc == 2 && strcmp(argv[1], "--csv") == 0;
    if (argc > 1 && !csv) {
        const bool asked = strcmp(argv[1], "--help") == 0;
        fputs("usage: easing_functions > easings.svg\n       easing_functions --csv\n",
              asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    const bool printed = csv ? print_table() : print_sheet();
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("easing_functions");
        return 1;
    }
    return printed ? 0 : 1;
}
