#include "runtime/base/nearest.h"

#include <stdbool.h>
#include <string.h>

enum {
    LONGEST = 96, /* Nobody types a longer name, and the bound keeps an offer's cost constant. */
    SHORTEST_PART = 3
};

static bool fold_case(const char *name, char folded[LONGEST + 1]) {
    for (size_t i = 0; i <= LONGEST; i++) {
        folded[i] = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] - 'A' + 'a' : name[i]);
        if (name[i] == '\0') {
            return true;
        }
    }
    return false;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t count_edits(const char *a, const char *b) {
    const size_t width = strlen(b);
    size_t rows[3][LONGEST + 1] = {{0}};
    for (size_t j = 0; j <= width; j++) {
        rows[0][j] = j;
    }
    size_t i = 1;
    for (; a[i - 1]; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= width; j++) {
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = smaller(row[j], rows[(i - 2) % 3][j - 2] + 1);
            }
        }
    }
    return rows[(i - 1) % 3][width];
}

void snw_nearest_offer(snw_nearest *nearest, const char *candidate) {
    char wanted[LONGEST + 1] = "";
    char offered[LONGEST + 1] = "";
    if (!candidate[0] || !fold_case(nearest->wanted, wanted) || !fold_case(candidate, offered)) {
        return;
    }
    const size_t length = strlen(wanted);
    const size_t distance = count_edits(wanted, offered);
    const bool close = distance <= length / 3 || (length >= SHORTEST_PART && strstr(offered, wanted));
    if (close && (!nearest->best || distance < nearest->distance)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}
