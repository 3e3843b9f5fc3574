/* The patterns of a profile. Not fnmatch: clip names often hold brackets and backslashes. */
#include "review/passes/profile.h"

bool snw_pattern_matches(const char *pattern, const char *text, char separator) {
    const char *after_star = NULL, *star_end = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if (*pattern == '?' || *pattern == *text) {
            do {
                text++;
            } while (*pattern == '?' && (*text & 0xC0) == 0x80);
            pattern++;
        } else if (after_star && *star_end != separator) {
            pattern = after_star;
            text = ++star_end;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}
