#include "shell/verbs.h"

#define ADDRESS_OF(name) &cli_##name##_verb,
const cli_verb *const cli_verbs[] = {CLI_VERBS(ADDRESS_OF) NULL};
