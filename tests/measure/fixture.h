/* Models of one channel, made in memory. JSON here uses ' for ". */
#ifndef TESTS_MEASURE_FIXTURE_H
#define TESTS_MEASURE_FIXTURE_H

#include "harness/check.h"
#include "io/text/text.h"
#include "sinew/motion.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The keys drive node 0. Mesh 0 spans (0, 0, 0) to (2, 0, 0), and its morph target moves a vertex by 3. */
typedef struct tiny_model {
    const char *nodes;    /* NULL: one node with the mesh. */
    const char *path;     /* NULL: translation. */
    const char *mode;     /* NULL: LINEAR. */
    const char *channels; /* More of them, each after a comma. */
    const char *top;      /* More members, each after a comma. */
    const float *times, *values;
    size_t time_count, value_count;
} tiny_model;

#define COUNTED(...) (sizeof((float[]){__VA_ARGS__}) / sizeof(float))
#define TIMES(...) .times = (const float[]){__VA_ARGS__}, .time_count = COUNTED(__VA_ARGS__)
#define VALUES(...) .values = (const float[]){__VA_ARGS__}, .value_count = COUNTED(__VA_ARGS__)

snw_text make_model(tiny_model parts);
sinew_source source_of(const snw_text *file);
sinew_writer writer_into(snw_text *file);

#endif
