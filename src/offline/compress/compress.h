/* Compresses clips to a distance in the world. plan.h has the stages. */
#ifndef SNW_COMPRESS_COMPRESS_H
#define SNW_COMPRESS_COMPRESS_H

#include "offline/measure/model.h"
#include "sinew/compress.h"

/* What all of a model's clips need of it. Threads may share it. */
typedef struct snw_compression_model {
    snw_model model;
    double *rest_scales;  /* The most that each node lengthens a vector at rest, in the world. */
    uint32_t *pose_ranks; /* The order of the nodes in a pose. */
} snw_compression_model;

/* Fills in what follows the model. False if the arena failed. */
bool snw_compression_model_finish(snw_compression_model *shape, snw_arena *arena);

/* As sinew_clip_compress, with the tolerance filled in. The clip's rig has the model's nodes and properties.
 * `effort`, which may be NULL, gets the work that measuring took, in the units of its budget. */
sinew_status snw_compress(const snw_compression_model *shape, const sinew_allocator *allocator,
                          const sinew_clip *clip, sinew_compress_options options, sinew_clip **out,
                          sinew_gap *gap, uint64_t *effort, sinew_error *error);

#endif
