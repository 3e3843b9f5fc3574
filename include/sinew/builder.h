/* Makes a clip from timed keys, curves and events, with targets named as people name them. The result is an
 * ordinary clip. Failure sticks: after one addition fails the rest do nothing, and sinew_builder_finish
 * reports it. So a builder needs one check, at its end. */
#ifndef SINEW_BUILDER_H
#define SINEW_BUILDER_H

#include "sinew/clip.h"
#include "sinew/curve.h"

SINEW_BEGIN_DECLS

typedef struct sinew_builder sinew_builder;

typedef struct sinew_builder_options {
    const char *name;
    float duration;  /* The least, as in sinew_clip_desc. */
    float tolerance; /* For what must be fitted: in each number, or in radians for a rotation. 0: 0.0001. */
    uint64_t reserved[4];
} sinew_builder_options;

/* What is animated. A property needs no node: the first with that path is then meant. */
typedef struct sinew_address {
    const char *node; /* The first node of this name; or NULL, and */
    uint64_t target;  /* the node with this target id. */
    const char *path; /* "translation", "rotation", "scale", "weights", "weights/2", or a property's path. */
} sinew_address;

typedef enum sinew_key_kind { /* Append only. */
    SINEW_KEY_LINEAR = 0,     /* For rotations, slerp. */
    SINEW_KEY_STEP = 1,
    SINEW_KEY_HERMITE = 2, /* `out` and the next key's `in` are changes per second. */
    SINEW_KEY_BEZIER = 3   /* They are the values of the two handles. */
} sinew_key_kind;

/* Each array holds as many floats as the target is wide. */
typedef struct sinew_key {
    float seconds;       /* Never falling. Equal neighbours make a jump, at which the last wins. */
    sinew_key_kind kind; /* The way from this key to the next. A boolean always steps. */
    const float *value;
    const float *in, *out;         /* NULL: level. */
    float in_seconds, out_seconds; /* How far a Bezier handle is from its key. 0: a third of the way. */
    uint64_t reserved[1];
} sinew_key;

/* `options` may be NULL. The other calls accept the NULL that a failure leaves. */
SINEW_API sinew_status sinew_builder_create(const sinew_rig *rig, const sinew_builder_options *options,
                                            sinew_builder **out, sinew_error *error);
SINEW_API void sinew_builder_destroy(sinew_builder *builder);

/* Each of these two makes one track; where two drive the same value, the later wins. */
SINEW_API void sinew_builder_add_keys(sinew_builder *builder, sinew_address address, const sinew_key *keys,
                                      uint32_t count);

/* Fits keys to the curve from span[0] to span[1] seconds; for NULL, over its domain, which must then end.
 * A colour drives a target of three numbers without its alpha. The curve is not kept. */
SINEW_API void sinew_builder_add_curve(sinew_builder *builder, sinew_address address,
                                       const sinew_curve *curve, const double *span);

SINEW_API void sinew_builder_add_event(sinew_builder *builder, const sinew_event *event);

/* Makes a clip of all that was added so far, or gives the first failure. `fit_error`, which may be NULL, gets
 * the largest error that fitting measured: 0 if nothing was fitted. */
SINEW_API sinew_status sinew_builder_finish(const sinew_builder *builder, sinew_clip **out, double *fit_error,
                                            sinew_error *error);

SINEW_END_DECLS

#endif
