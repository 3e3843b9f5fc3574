/* A name is cut into words at punctuation, digits and capitals. Words that mean nothing here, such as
 * prefixes and numbers, are passed over. */
#include "offline/retarget/names.h"

#include "runtime/base/arena.h"

#include <string.h>

enum {
    MOST_LETTERS = 160
};

/* The first row with one of the name's words wins. Two words in a row count as one too: "up leg". */
static const struct {
    snw_part part;
    bool needs_side;
    const char *words;
} vocabulary[] = {
    {SNW_PART_HELPER, false,
     "ik fk pole ctrl control mch org vis tweak twist roll aim sec helper share end leaf nub tip socket "},
    {SNW_PART_TOES, true, "toe toes toebase ball "},
    {SNW_PART_THUMB, true, "thumb "},
    {SNW_PART_PALM, true, "palm metacarpal "},
    {SNW_PART_INDEX, true, "index "},
    {SNW_PART_MIDDLE, true, "middle mid "},
    {SNW_PART_RING, true, "ring "},
    {SNW_PART_LITTLE, true, "little lit pinky pinkie "},
    {SNW_PART_LOWER_ARM, true, "forearm lowerarm armlower elbow "},
    {SNW_PART_UPPER_ARM, true, "upperarm uparm armupper "},
    {SNW_PART_LOWER_LEG, true, "lowerleg leglower calf shin knee "},
    {SNW_PART_UPPER_LEG, true, "upperleg upleg legupper thigh "},
    {SNW_PART_HAND, true, "hand wrist "},
    {SNW_PART_FOOT, true, "foot ankle "},
    {SNW_PART_SHOULDER, true, "shoulder clavicle collar "},
    {SNW_PART_ARM, true, "arm "},
    {SNW_PART_LEG, true, "leg "},
    {SNW_PART_EYE, true, "eye "},
    {SNW_PART_JAW, false, "jaw "},
    {SNW_PART_HEAD, false, "head "},
    {SNW_PART_NECK, false, "neck "},
    {SNW_PART_HIPS, false, "hips hip pelvis "},
    {SNW_PART_SPINE, false, "spine chest torso waist abdomen "},
    {SNW_PART_ROOT, false, "root "},
};

typedef enum letter_kind {
    PUNCTUATION,
    DIGIT,
    SMALL,
    CAPITAL
} letter_kind;

static letter_kind kind_of(char letter) {
    if (letter >= '0' && letter <= '9') {
        return DIGIT;
    }
    if (letter >= 'a' && letter <= 'z') {
        return SMALL;
    }
    return letter >= 'A' && letter <= 'Z' ? CAPITAL : PUNCTUATION;
}

/* The letters in small case, run together, with the place where each word starts. */
typedef struct words {
    char letters[MOST_LETTERS + 1];
    size_t starts[MOST_LETTERS + 1];
    size_t count;
} words;

static bool starts_word(letter_kind before, letter_kind now, letter_kind after) {
    if (before == CAPITAL && now != DIGIT) {
        return now == CAPITAL && after == SMALL;
    }
    return now != before;
}

static bool last_word_is(const words *name, size_t length, const char *word) {
    return name->count && length - name->starts[name->count - 1] == strlen(word) &&
           memcmp(name->letters + name->starts[name->count - 1], word, strlen(word)) == 0;
}

static void cut(const char *text, words *name) {
    size_t length = 0;
    for (letter_kind before = PUNCTUATION; *text && length < MOST_LETTERS; before = kind_of(*text++)) {
        const letter_kind now = kind_of(*text);
        if (*text == ':' || *text == '|') { /* What came before is a namespace. */
            length = name->count = 0;
        } else if (now != PUNCTUATION) {
            if (starts_word(before, now, kind_of(text[1])) || last_word_is(name, length, "left") ||
                last_word_is(name, length, "right")) {
                name->starts[name->count++] = length;
            }
            name->letters[length++] = (char)(now == CAPITAL ? *text - 'A' + 'a' : *text);
        }
    }
    name->letters[length] = 0;
    name->starts[name->count] = length;
}

/* What follows the first of the listed words that the name has, or NULL. */
static const char *find(const words *name, const char *list) {
    for (size_t size = 0; *list; list += size + 1) {
        size = strcspn(list, " ");
        for (size_t i = 0; i < name->count; i++) {
            const size_t end = name->starts[i] + size;
            const bool is_whole =
                name->starts[i + 1] == end || (i + 2 <= name->count && name->starts[i + 2] == end);
            if (is_whole && memcmp(name->letters + name->starts[i], list, size) == 0) {
                return name->letters + end;
            }
        }
    }
    return NULL;
}

snw_name_meaning snw_read_joint_name(const char *name) {
    words parts = {0};
    cut(name, &parts);
    const bool left = find(&parts, "left l ");
    const bool right = find(&parts, "right r ");
    const uint32_t side = left == right ? SNW_NO_SIDE : (uint32_t)right;
    for (size_t i = 0; i < SNW_COUNT_OF(vocabulary); i++) {
        if ((side != SNW_NO_SIDE || !vocabulary[i].needs_side) && find(&parts, vocabulary[i].words)) {
            return (snw_name_meaning){vocabulary[i].part, side};
        }
    }
    /* 3ds Max numbers the fingers from the thumb: Finger0, Finger01, Finger02, Finger1. */
    const char *number = find(&parts, "finger ");
    const bool is_finger = number && *number >= '0' && *number <= '4';
    return (snw_name_meaning){is_finger ? (snw_part)(SNW_PART_THUMB + *number - '0') : SNW_PART_UNKNOWN,
                              side};
}
