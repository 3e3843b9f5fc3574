/* From clips or poses to matrices, for one character or a crowd of one rig.
 *
 * Each call handles the characters first .. first + count - 1, and indexes its input and all of the output by
 * those numbers. Calls on ranges that do not overlap may run on different threads, each with its own scratch
 * memory. Results are the same to the bit however a crowd is cut into ranges. Nothing here allocates. */
#ifndef SINEW_EVALUATE_H
#define SINEW_EVALUATE_H

#include "sinew/clip.h"
#include "sinew/detail.h"

SINEW_BEGIN_DECLS

typedef enum sinew_matrix_layout {
    SINEW_MATRIX_4X4_COLUMNS = 0, /* 16 floats, as in glTF and OpenGL. */
    SINEW_MATRIX_3X4_ROWS = 1     /* 12 floats: three rows, each ending in its translation. The faster. */
} sinew_matrix_layout;

/* The caller's memory for matrices. Strides are in bytes, and multiples of 4. */
typedef struct sinew_matrices {
    float *data; /* NULL: not wanted. */
    sinew_matrix_layout layout;
    size_t stride;           /* From one matrix to the next. 0: no gap. */
    size_t character_stride; /* From one character's first matrix to the next's. 0: no gap. */
} sinew_matrices;

/* What to compute, and where it goes. Only the nodes that a wanted result depends on are visited. */
typedef struct sinew_output {
    sinew_pose *const *poses; /* One per character, to receive its local pose. NULL: not wanted. */
    const float *roots;       /* 16 per character, column-major: its place in the world. NULL: the origin. */
    sinew_matrices world;     /* One per node of the rig. */
    const sinew_skin *skin;   /* Needed for `palette`. */
    sinew_matrices palette;   /* One per joint of `skin`. */
    /* One per character: its level of detail, or NULL for full detail. NULL: all have full detail. */
    const sinew_detail *const *details;
    uint64_t frame; /* Add 1 for each frame, for the levels' intervals. At 0, every character is evaluated. */
} sinew_output;

/* Working memory, of any alignment. Nothing is kept in it between calls. */
typedef struct sinew_scratch {
    void *memory;
    size_t size;
} sinew_scratch;

/* One character: the clip that it plays, and its time in that clip. */
typedef struct sinew_clip_time {
    const sinew_clip *clip;
    double seconds;
} sinew_clip_time;

/* The bytes of scratch memory that the two calls below need, for any number of characters.
 * Ownership: borrows. Threads: any. Errors: none. */
SINEW_API size_t sinew_rig_scratch_size(const sinew_rig *rig);

/* Samples each character's clip as sinew_clip_sample does, and goes on to the matrices.
 * Ownership: borrows. Threads: one at a time per character and per scratch. Errors: ARGUMENT, with nothing
 * written, for a NaN time, objects of different rigs, a level of detail for another skin, strides at which
 * matrices overlap, or too little scratch memory. */
SINEW_API sinew_status sinew_evaluate_clips(const sinew_clip_time *characters, size_t first, size_t count,
                                            const sinew_output *output, sinew_scratch scratch,
                                            sinew_error *error);

/* Computes the matrices of the poses that `output->poses` already holds, as after the host's own edits. The
 * poses are only read.
 * Ownership: borrows. Threads: one at a time per character and per scratch. Errors: as
 * sinew_evaluate_clips. */
SINEW_API sinew_status sinew_evaluate_poses(size_t first, size_t count, const sinew_output *output,
                                            sinew_scratch scratch, sinew_error *error);

SINEW_END_DECLS

#endif
