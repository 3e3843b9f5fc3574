#include "review/passes/rules.h"

#include "io/text/text.h"
#include "runtime/base/arena.h"
#include "runtime/base/nearest.h"

const snw_review_rule snw_review_rules[SNW_RULE_COUNT] = {
#define SNW_RULE(code, pass, severity, effect, explanation, fix) \
    {#code, SNW_PASS_##pass, SINEW_SEVERITY_##severity, explanation, fix},
#include "io/gltf/read/rule_table.h"
/* The same order in the ids and in both tables. */
#include "io/gltf/read/review_rules.h"
#undef SNW_RULE
};

const char *const snw_pass_names[] = {"file",   "times", "values", "interpolation",
                                      "target", "skin",  "motion", "receiver"};

const char *sinew_severity_name(sinew_severity severity) {
    static const char *const names[] = {"error", "warning", "info"};
    return (size_t)severity < SNW_COUNT_OF(names) ? names[severity] : NULL;
}

bool sinew_rule_at(uint32_t index, sinew_rule *out) {
    if (index < SNW_RULE_COUNT && out) {
        const snw_review_rule *rule = &snw_review_rules[index];
        *out = (sinew_rule){rule->code, snw_pass_names[rule->pass], rule->severity, rule->explanation,
                            rule->fix};
    }
    return index < SNW_RULE_COUNT;
}

sinew_status snw_find_rule(const char *code, snw_rule_id *out, sinew_error *error) {
    if (!code) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the code is NULL");
    }
    for (size_t i = 0; i < SNW_RULE_COUNT; i++) {
        if (snw_same_word(code, snw_review_rules[i].code)) {
            *out = (snw_rule_id)i;
            return SINEW_OK;
        }
    }
    snw_nearest nearest = {.wanted = code};
    for (size_t i = 0; i < SNW_RULE_COUNT; i++) {
        snw_nearest_offer(&nearest, snw_review_rules[i].code);
    }
    if (nearest.best) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "there is no code \"%s\"; did you mean %s?", code,
                        nearest.best);
    }
    return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "there is no code \"%s\"", code);
}

sinew_status sinew_rule_find(const char *code, sinew_rule *out, sinew_error *error) {
    snw_rule_id rule = 0;
    SNW_TRY(snw_find_rule(code, &rule, error));
    sinew_rule_at(rule, out);
    return SINEW_OK;
}
