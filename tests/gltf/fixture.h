/* A small valid model that each test changes, and what loading it gave. JSON here uses ' for ". */
#ifndef TESTS_GLTF_FIXTURE_H
#define TESTS_GLTF_FIXTURE_H

#include "harness/check.h"
#include "sinew/gltf.h"

#include <stdio.h>
#include <string.h>

/* Animation 0 moves node 1 from 0 to (2, 4, 6) in a second; animation 1 has its own accessors and holds
 * still. Each string is appended to the members of its object, where the last of repeated keys wins. */
typedef struct model {
    const char *top, *node, *view, *input, *output, *sampler, *target;
    const float *times; /* 2 */
    const void *values; /* 64 bytes at most. */
    size_t values_size;
} model;

typedef struct file {
    unsigned char bytes[4096];
    size_t size;
} file;

typedef struct loaded {
    sinew_status status;
    sinew_error error;
    sinew_asset *asset;
    char warnings[4096]; /* "CODE pointer\n" for each. */
} loaded;

file make_text(const char *json);
file make_glb(model changes);
void write_file(const char *path, const void *bytes, size_t size);
loaded load_bytes(const file *input, sinew_load_options options);
loaded load_path(const char *path, sinew_load_options options);
loaded load_model(model changes);

/* Each of these destroys the asset. `expected` is the first track of animation 0 at `seconds`. */
void check_plays(loaded result, const char *warning, double seconds, const double *expected);
void check_refused(loaded result, sinew_status status, const char *pointer, const char *cause);

#define VALUES(type, ...) .values = (const type[]){__VA_ARGS__}, .values_size = sizeof((type[]){__VA_ARGS__})
#define NUMBERS(...) ((const double[]){__VA_ARGS__})
#define DEFAULTS ((sinew_load_options){0})
#define POINTER(text) ",'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'" text "'}}"

#endif
