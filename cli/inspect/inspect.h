/* What the two formats of `inspect` share. */
#ifndef CLI_INSPECT_H
#define CLI_INSPECT_H

#include "model/choose.h"
#include "sinew/motion.h"
#include "sinew/pack.h"
#include "sinew/retarget.h"

typedef struct cli_inspection {
    cli_call *call;
    const sinew_asset *asset;
    const sinew_rig *rig;
    uint32_t first_animation; /* The animations to show. */
    uint32_t end_animation;
    bool all_channels;   /* However many they are. */
    uint32_t first_root; /* These three link the hierarchy, and each list ends in SINEW_NONE. */
    uint32_t *first_child;
    uint32_t *next_sibling;
    const sinew_humanoid *humanoid;  /* Or NULL. */
    const sinew_detail_desc *detail; /* With --detail; or NULL. */
    sinew_pose *rest;
    float *values; /* Room for any node's weights, or any property. */
} cli_inspection;

typedef struct cli_clip_summary {
    float first; /* The span of its keys. */
    float last;
    uint64_t keys;
    bool modes[SINEW_INTERPOLATION_CUBICSPLINE + 1];
} cli_clip_summary;

typedef struct cli_mesh_summary {
    uint64_t vertices;
    uint32_t influences; /* The most on one vertex. */
} cli_mesh_summary;

cli_mesh_summary cli_summarise_mesh(const sinew_mesh_desc *mesh);
cli_clip_summary cli_summarise_clip(const sinew_clip *clip);
const char *cli_interpolation_name(sinew_interpolation interpolation);

void cli_inspect_text(const cli_inspection *file, snw_text *out);
void cli_inspect_json(const cli_inspection *file, snw_text *out);

#endif
