/* Words in the names of clips and nodes. */
#include "review/motion/names.h"

#include <string.h>

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool starts_with(const char *text, const char *lower) {
    for (; *lower; text++, lower++) {
        if (*text != *lower && *text != *lower - 'a' + 'A') {
            return false;
        }
    }
    return true;
}

/* Whether one of the words, which end in NULL, is a word of the name; or with `anywhere`, is in it. */
static bool has_any(const char *name, const char *const *words, bool anywhere) {
    for (const char *at = name; at && *at; at++) {
        const bool starts_word = at == name || (!is_upper(at[-1]) && (!is_lower(at[-1]) || is_upper(*at)));
        for (size_t i = 0; (anywhere || starts_word) && words[i]; i++) {
            if (starts_with(at, words[i]) && (anywhere || !is_lower(at[strlen(words[i])]))) {
                return true;
            }
        }
    }
    return false;
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

bool snw_names_hips(const char *name) {
    return has_any(name, WORDS("hips", "pelvis"), false);
}

bool snw_names_loop(const char *name) {
    return has_any(name, WORDS("loop", "cycle"), true) &&
           !has_any(name,
                    WORDS("bicycle", "tricycle", "unicycle", "motorcycle", "recycle", "sloop", "bloop",
                          "noloop", "nonloop", "no_loop", "non_loop", "non-loop", "start", "end", "enter",
                          "exit", "intro", "outro"),
                    false);
}

bool snw_names_pose(const char *name) {
    return has_any(name, WORDS("pose"), true) || has_any(name,
                                                         WORDS("rest", "bind", "static", "still", "off",
                                                               "reference", "reset", "neutral", "default"),
                                                         false);
}
