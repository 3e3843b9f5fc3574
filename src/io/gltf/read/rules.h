/* The ids of the rules, what each does to loading, and the findings that checks give to a sink. */
#ifndef SNW_GLTF_READ_RULES_H
#define SNW_GLTF_READ_RULES_H

#include "sinew/core.h"

typedef enum snw_rule_id {
#define SNW_RULE(code, ...) SNW_##code,
#include "io/gltf/read/rule_table.h"
/* The same order in the ids and in both tables. */
#include "io/gltf/read/review_rules.h"
#undef SNW_RULE
    SNW_RULE_COUNT
} snw_rule_id;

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

/* All that the loader knows of a rule. The texts are in the review library: see review/passes/rules.h. */
typedef struct snw_rule {
    const char *code;
    snw_effect effect; /* At worst: a form of the fault that has one clear meaning only warns. */
} snw_rule;

/* Zeroed for the rules in review_rules.h. */
extern const snw_rule snw_rules[SNW_RULE_COUNT];

typedef struct snw_finding {
    snw_rule_id rule;
    snw_effect effect;
    const char *pointer;
    const char *message;
    bool is_harmless; /* Its path says so. */
    bool is_echo;     /* It passes on a fault that was reported at its source. */
} snw_finding;

/* The finding lives until `report` returns. */
typedef struct snw_sink {
    void (*report)(void *user, const snw_finding *finding);
    void *user;
} snw_sink;

#endif
