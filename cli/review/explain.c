/* sinew explain: the rule table, for one code or all. Its Markdown is docs/findings.md. */
#include "io/text/table.h"
#include "review/review.h"
#include "shell/verbs.h"

#include <string.h>

enum {
    FORMAT_TEXT,
    FORMAT_MARKDOWN
};

static const char *const passes[] = {"file",   "times", "values", "interpolation",
                                     "target", "skin",  "motion", "receiver"};

const char *cli_code_choice(size_t index) {
    sinew_rule rule;
    return sinew_rule_at((uint32_t)index, &rule) ? rule.code : NULL;
}

static void list_as_text(snw_text *out) {
    snw_table table = snw_table_make("lll");
    snw_table_heading(&table, "Pass|Severity|Code");
    sinew_rule rule;
    for (size_t pass = 0; pass < SNW_COUNT_OF(passes); pass++) {
        for (uint32_t i = 0; sinew_rule_at(i, &rule); i++) {
            if (strcmp(rule.pass, passes[pass]) == 0) {
                SNW_TABLE_CELL(&table, "%s", rule.pass);
                SNW_TABLE_CELL(&table, "%s", sinew_severity_name(rule.severity));
                SNW_TABLE_CELL(&table, "%s", rule.code);
            }
        }
    }
    snw_table_print(&table, out);
    snw_text_add(out, "\n`sinew explain CODE` says what one means, and how to mend it.\nBuilt-in profiles:");
    for (uint32_t i = 0; sinew_profile_builtin_name(i); i++) {
        snw_text_printf(out, "%s %s", i ? "," : "", sinew_profile_builtin_name(i));
    }
    snw_text_char(out, '\n');
}

static void list_as_markdown(snw_text *out) {
    snw_text_add(
        out, "# Findings\n\nEvery code that [`sinew review`](reviewing.md) gives, by pass. A fault that the "
             "Khronos validator knows has its code.\nA profile can change a severity. "
             "`sinew explain -o docs/findings.md` writes this page from the rule table.\n");
    sinew_rule rule;
    for (size_t pass = 0; pass < SNW_COUNT_OF(passes); pass++) {
        snw_text_printf(out, "\n## The %s pass\n\n| Code | Severity | Meaning | Fix |\n|---|---|---|---|\n",
                        passes[pass]);
        for (uint32_t i = 0; sinew_rule_at(i, &rule); i++) {
            if (strcmp(rule.pass, passes[pass]) == 0) {
                snw_text_printf(out, "| `%s` | %s | %s | %s |\n", rule.code,
                                sinew_severity_name(rule.severity), rule.explanation, rule.fix);
            }
        }
    }
}

static sinew_status run(cli_call *call) {
    sinew_rule rule = {0};
    if (call->operand_count) {
        SNW_TRY(sinew_rule_find(call->operands[0], &rule, &call->error));
    }
    snw_text *out = NULL;
    SNW_TRY(cli_open_output(call, &out));
    if (rule.code) {
        snw_text_printf(out, "%s%s: %s, in the %s pass\n\n%s\n\nFix: %s\n",
                        call->format == FORMAT_MARKDOWN ? "# " : "", rule.code,
                        sinew_severity_name(rule.severity), rule.pass, rule.explanation, rule.fix);
    } else {
        (call->format == FORMAT_MARKDOWN ? list_as_markdown : list_as_text)(out);
    }
    return SINEW_OK;
}

const cli_verb cli_explain_verb = {
    .name = "explain",
    .summary = "Say what a finding's code means, and how to mend it",
    .operands = "[CODE]",
    .most_operands = 1,
    .choice = cli_code_choice,
    .description =
        "Explains one code of `sinew review`, in any case. Without a code, it lists all of them and "
        "the built-in profiles.",
    .example = "sinew explain TARGET_NOT_IN_SCENE",
    .options = (const cli_option *const[]){NULL},
    .formats = (const cli_format[]){{"text", ".txt"}, {"markdown", ".md"}, {0}},
    .run = run,
};
