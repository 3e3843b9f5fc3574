/* Compresses clips to a distance in the world, as sinew/motion.h defines it, which holds at every time. The
 * runtime library plays the results and packs them like any clip. Link with sinew-gltf. */
#ifndef SINEW_COMPRESS_H
#define SINEW_COMPRESS_H

#include "sinew/motion.h"

SINEW_BEGIN_DECLS

/* The shape of one model, which gives an error its size. It is immutable. */
typedef struct sinew_compressor sinew_compressor;

/* The points that count are those of the asset's nodes and meshes. `source` may be NULL. Otherwise it is the
 * asset's file, and its meshes count instead, as in a diff: give it if the asset was loaded without them, or
 * if one has a fault, since the file still declares its bounds. Ownership: keeps `asset` alive, and takes its
 * allocator; free with sinew_compressor_destroy. Threads: any. Errors: those of loading; ARGUMENT for a
 * source that is not the asset's. */
SINEW_API sinew_status sinew_compressor_create(const sinew_asset *asset, const sinew_source *source,
                                               sinew_compressor **out, sinew_error *error);

/* Ends a compressor. Ownership: gives it up. Threads: any. Errors: none. */
SINEW_API void sinew_compressor_destroy(sinew_compressor *compressor);

typedef struct sinew_compress_options {
    double tolerance; /* 0: SINEW_DEFAULT_TOLERANCE. */
    /* May be NULL. Called on the calling thread, with an estimate that rises to 1. */
    void (*progress)(void *user, double fraction);
    void *user;
} sinew_compress_options;

/* Makes a clip of the compressor's rig into a smaller one that is within the tolerance of it. If there is
 * none,
 * `*out` is `clip` itself. `gap` gets the distance between the two, without names or an angle. `options` and
 * `gap` may be NULL. The same input gives the same clip.
 * Ownership: unpacks `clip` as sinew_clip_describe does; free `*out` with sinew_clip_destroy in either case.
 * Threads: any, if the allocator allows it. Errors: ARGUMENT for a clip of another rig, or a tolerance that
 * is negative or not finite. */
SINEW_API sinew_status sinew_clip_compress(const sinew_compressor *compressor, const sinew_clip *clip,
                                           const sinew_compress_options *options, sinew_clip **out,
                                           sinew_gap *gap, sinew_error *error);

SINEW_END_DECLS

#endif
