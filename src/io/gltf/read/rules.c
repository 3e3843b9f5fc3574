#include "io/gltf/read/rules.h"

const snw_rule snw_rules[SNW_RULE_COUNT] = {
#define SNW_RULE(code, pass, severity, effect, explanation, fix) {#code, SNW_EFFECT_##effect},
#include "io/gltf/read/rule_table.h"
#undef SNW_RULE
};
