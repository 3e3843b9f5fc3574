/* The rules that a document is checked against, and the findings that checks give to a sink. */
#ifndef SNW_GLTF_READ_RULES_H
#define SNW_GLTF_READ_RULES_H

#include "sinew/core.h"

typedef enum snw_rule_id {
#define SNW_RULE(code, ...) SNW_##code,
#include "io/gltf/read/rule_table.h"
#undef SNW_RULE
    SNW_RULE_COUNT
} snw_rule_id;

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

typedef enum snw_severity {
    SNW_SEVERITY_INFO,
    SNW_SEVERITY_WARNING,
    SNW_SEVERITY_ERROR
} snw_severity;

/* What a fault does to loading, from the mildest to the worst. */
typedef enum snw_effect {
    SNW_EFFECT_NONE,
    SNW_EFFECT_WARN,
    SNW_EFFECT_SPOIL, /* Its object is unusable, and so is what needs that: a clip is then unavailable, and a
                         node or a skin refuses the file. */
    SNW_EFFECT_REFUSE,
    SNW_EFFECT_REFUSE_IO, /* These two differ from the plain refusal in their status alone. */
    SNW_EFFECT_REFUSE_UNSUPPORTED
} snw_effect;

typedef struct snw_rule {
    const char *code;
    snw_pass pass;
    snw_severity severity;
    snw_effect effect; /* At worst: a form of the fault that has one clear meaning only warns. */
    const char *explanation;
    const char *fix;
} snw_rule;

extern const snw_rule snw_rules[SNW_RULE_COUNT];

typedef struct snw_finding {
    snw_rule_id rule;
    snw_effect effect;
    const char *pointer;
    const char *message;
} snw_finding;

/* The finding lives until `report` returns. */
typedef struct snw_sink {
    void (*report)(void *user, const snw_finding *finding);
    void *user;
} snw_sink;

#endif
