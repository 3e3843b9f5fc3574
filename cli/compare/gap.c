#include "compare/gap.h"

#include "io/text/escape.h"
#include "io/text/number.h"

#include <inttypes.h>

const cli_option cli_tolerance_option = {.name = "--tolerance",
                                         .value = "METRES",
                                         .help = "How far a point may move in the world (default: 0.0001)."};

void cli_add_name(snw_text *out, const char *name) {
    snw_text_add(out, " \"");
    snw_text_terminal(out, name);
    snw_text_char(out, '"');
}

void cli_add_named(snw_text *out, const char *kind, uint32_t index, const char *name) {
    snw_text_printf(out, "%s %" PRIu32, kind, index);
    if (name && *name) {
        cli_add_name(out, name);
    }
}

void cli_add_gap(snw_text *out, const sinew_gap *gap, bool with_animation) {
    if (gap->partial) {
        snw_text_printf(out, "at most %s, and at least ", snw_number_rounded(gap->bound, 4).text);
    }
    snw_text_add(out, snw_number_rounded(gap->distance, 4).text);
    if (gap->distance == 0) {
        return;
    }
    if (gap->animation == SINEW_NONE) {
        snw_text_add(out, " at rest, on ");
    } else {
        snw_text_printf(out, " at %s s, on ", snw_number_rounded(gap->seconds, 4).text);
    }
    if (gap->property) {
        snw_text_terminal(out, gap->property);
    } else {
        cli_add_named(out, "node", gap->node, gap->node_name);
    }
    if (with_animation && gap->animation != SINEW_NONE) {
        cli_add_named(out, " in animation", gap->animation, gap->animation_name);
    }
}
