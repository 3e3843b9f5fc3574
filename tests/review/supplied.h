/* A small file that each test changes, and its review. JSON here uses ' for ". */
#ifndef TESTS_REVIEW_SUPPLIED_H
#define TESTS_REVIEW_SUPPLIED_H

#include "harness/check.h"
#include "review/passes/review.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Scene 0 has node 0 "base" with its child 1 "arm", which has a mesh, and node 2 "helper"; node 3 "spare" is
 * in scene 1 "store". The clip "Pick" has one channel. */
typedef struct supplied {
    const char *path, *mode; /* NULL: translation, and none declared. */
    unsigned node;
    const float *times, *values;
    size_t times_count, values_count;
    const char *channels, *clips, *top; /* Each is appended to its list. */
    const char *profile;
    sinew_review_options options;
} supplied;

#define KEYS(field, ...) \
    .field = (const float[]){__VA_ARGS__}, .field##_count = sizeof((float[]){__VA_ARGS__}) / sizeof(float)
#define SLIDE KEYS(times, 0, 1), KEYS(values, 0, 0, 0, 3, 4, 0)
#define EASE                                  \
    .mode = "CUBICSPLINE", KEYS(times, 0, 1), \
    KEYS(values, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 10, 0, 0, 0, 0, 0)
#define REVIEW(...) review_of((supplied){__VA_ARGS__})

/* The last review lives until the next, or until forget_review. */
const sinew_review *review_of(supplied file);
sinew_status try_review(supplied file, sinew_review **out);
void forget_review(void);
sinew_status load_profile(const char *json, sinew_profile **out, sinew_error *error);

/* The first finding with that code, or NULL. */
const sinew_finding *finding_of(const sinew_review *review, const char *code);

/* Fails the test if there is no such finding or number. */
double measured(const sinew_review *review, const char *code, const char *name);
bool mentions(snw_strings sentences, const char *text);

#endif
