/* What the review knows of each rule: its pass, its severity and its texts. */
#ifndef SNW_PASSES_RULES_H
#define SNW_PASSES_RULES_H

#include "io/gltf/read/rules.h"
#include "sinew/review.h"

typedef enum snw_pass {
    SNW_PASS_FILE,
    SNW_PASS_TIMES,
    SNW_PASS_VALUES,
    SNW_PASS_INTERPOLATION,
    SNW_PASS_TARGET,
    SNW_PASS_SKIN,
    SNW_PASS_MOTION,
    SNW_PASS_RECEIVER
} snw_pass;

extern const char *const snw_pass_names[];

typedef struct snw_review_rule {
    const char *code;
    snw_pass pass;
    sinew_severity severity;
    const char *explanation, *fix;
} snw_review_rule;

extern const snw_review_rule snw_review_rules[SNW_RULE_COUNT];

/* SINEW_ERROR_ARGUMENT, with the nearest code, if there is no such rule. */
sinew_status snw_find_rule(const char *code, snw_rule_id *out, sinew_error *error);

#endif
