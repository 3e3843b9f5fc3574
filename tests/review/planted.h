/* A sample model with one of its clips keyed afresh, for a test to plant a mistake in. */
#ifndef TESTS_REVIEW_PLANTED_H
#define TESTS_REVIEW_PLANTED_H

#include "kit/model.h"
#include "supplied.h"

typedef struct delivery {
    kit_model *model;
    double rate, scale;
    sinew_interpolation mode;
    uint32_t key_count; /* Of every channel. */
} delivery;

void seed_deliveries(uint64_t seed);
double random_from(double low, double high);
uint32_t random_index(uint32_t count);

/* The only clip is `clip` under a new name. The model is `scale` times its size. */
delivery deliver(kit_model *model, const char *clip, const char *name, double rate, sinew_interpolation mode,
                 double scale);

/* One of the samples' loops, at a random rate, size and interpolation. */
delivery random_delivery(const char *name);

uint32_t node_named(const kit_model *model, const char *name);
kit_channel *channel_of(const delivery *made, const char *node, sinew_path path);
float *key_value(const kit_channel *channel, uint32_t key);

/* Adds a clip with the first one's channels, in reverse order. */
void copy_clip(const delivery *made, const char *name);

/* Writes the model, frees it, and reviews the file. `profile` may be NULL, and uses ' for ". A `hidden` node
 * gets a scale of zero in place of its translation. The review lives until the next, or until
 * forget_delivery.
 */
const sinew_review *review_delivery(delivery made, const char *profile, const char *hidden);
void forget_delivery(void);

/* The file's one error or warning has this code, or there is none for NULL. Returns it. */
const sinew_finding *expect_only(const sinew_review *review, const char *code);

#endif
