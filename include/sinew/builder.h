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
} sinew_builder_options;

/* What is animated. A property needs no node: the first with that path is then meant. */
typedef struct sinew_address {
    const char *node; /* The first node of this name; or NULL, and */
    uint64_t target;  /* the node with this target id. */
    const char *path; /* "translation", "rotation", "scale", "weights", "weights/2", or a property's path. */
} sinew_address;

typedef enum sinew_key_kind {
    SINEW_KEY_LINEAR = 0, /* For rotations, slerp. */
    SINEW_KEY_STEP = 1,
    SINEW_KEY_HERMITE = 2, /* `out` and the next key's `in` are changes per second. */
    SINEW_KEY_BEZIER = 3   /* They are the values of the two handles. */
} sinew_key_kind;

/* Each array holds as many floats as the target is wide. */
typedef struct sinew_key {
    float seconds;       /* Never falling. Equal neighbours make a jump, at which the last wins. */
    sinew_key_kind kind; /* How to interpolate to the next key. A boolean always steps. */
    const float *value;
    const float *in, *out;         /* NULL: level. */
    float in_seconds, out_seconds; /* How far a Bezier handle is from its key. 0: a third of the way. */
} sinew_key;

/* Makes an empty builder. `options` may be NULL. The other calls accept the NULL that a failure leaves.
 * Ownership: copies `options`; free with sinew_builder_destroy. Threads: any.
 * Errors: ARGUMENT for a tolerance that is negative or not finite. */
SINEW_API sinew_status sinew_builder_create(const sinew_rig *rig, const sinew_builder_options *options,
                                            sinew_builder **out, sinew_error *error);

/* Ends a builder; the clips that it made live on.
 * Ownership: frees it. Threads: none may be using it. Errors: none. */
SINEW_API void sinew_builder_destroy(sinew_builder *builder);

/* Makes one track from keys. Where two tracks drive the same value, the later wins.
 * Ownership: copies the keys. Threads: one at a time per builder. Errors: kept for sinew_builder_finish. */
SINEW_API void sinew_builder_add_keys(sinew_builder *builder, sinew_address address, const sinew_key *keys,
                                      uint32_t count);

/* Makes one track by fitting keys to the curve, from span[0] to span[1] seconds; for NULL, over its domain,
 * which must then end. A colour is converted to its property's `color_space`, and drives a target of three
 * numbers without its alpha.
 * Ownership: borrows; allocates. Threads: one at a time per builder. Errors: kept for
 * sinew_builder_finish. */
SINEW_API void sinew_builder_add_curve(sinew_builder *builder, sinew_address address,
                                       const sinew_curve *curve, const double *span);

/* Adds an event.
 * Ownership: copies it. Threads: one at a time per builder. Errors: kept for sinew_builder_finish. */
SINEW_API void sinew_builder_add_event(sinew_builder *builder, const sinew_event *event);

/* Makes a clip of all that was added so far. `fit_error`, which may be NULL, gets the largest error that
 * fitting measured: 0 if nothing was fitted.
 * Ownership: the clip needs the rig, and not the builder; free with sinew_clip_destroy. Threads: any. Errors:
 * the first addition's that failed: INVALID for an unknown address, faulty keys or a curve that does not suit
 * its target, LIMIT for a fit of over 2^20 keys. */
SINEW_API sinew_status sinew_builder_finish(const sinew_builder *builder, sinew_clip **out, double *fit_error,
                                            sinew_error *error);

SINEW_END_DECLS

#endif
