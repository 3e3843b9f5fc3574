/* One sampled moment of a clip, and how `sample` writes it. */
#ifndef CLI_FRAME_H
#define CLI_FRAME_H

#include "io/text/emit.h"
#include "sinew/clip.h"

/* An animated value that has no field of its own under a node. */
typedef struct cli_pointer {
    const char *path;
    const sinew_track *track;
    uint32_t node; /* Or SINEW_NONE. */
} cli_pointer;

typedef struct cli_frame {
    const sinew_rig *rig;
    const uint32_t *nodes; /* Those to list. */
    size_t node_count;
    const cli_pointer *pointers;
    size_t pointer_count;
    bool in_degrees; /* Rotations are given as Euler angles too. */
    double seconds;
    sinew_pose *pose;
    float *world;  /* 16 for each node of the rig. */
    float *values; /* Room for any node's weights, or any property. */
} cli_frame;

void cli_frame_json(snw_emitter *json, const cli_frame *frame);

/* Its "nodes" alone. */
void cli_frame_nodes_json(snw_emitter *json, const cli_frame *frame);

typedef struct cli_csv_columns {
    uint32_t weights;
    uint32_t values;
} cli_csv_columns;

cli_csv_columns cli_frame_csv_header(snw_text *out, const cli_frame *frame);
void cli_frame_csv(snw_text *out, const cli_frame *frame, cli_csv_columns columns);

#endif
