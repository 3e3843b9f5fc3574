/* Every verb, in the order of the help. VERB(name) stands for the `cli_name_verb` in name.c. */
#ifndef CLI_VERBS_H
#define CLI_VERBS_H

#include "shell/command.h"

#define CLI_VERBS(VERB) \
    VERB(inspect)       \
    VERB(sample)        \
    VERB(play)          \
    VERB(deform)        \
    VERB(graph)         \
    VERB(review)        \
    VERB(profile)       \
    VERB(explain)       \
    VERB(fix)           \
    VERB(edit)          \
    VERB(retarget)      \
    VERB(bake)          \
    VERB(diff)          \
    VERB(pack)          \
    VERB(bench)

#define CLI_DECLARE_VERB(name) extern const cli_verb cli_##name##_verb;
CLI_VERBS(CLI_DECLARE_VERB)

extern const cli_verb *const cli_verbs[]; /* Ends in NULL. */

#endif
