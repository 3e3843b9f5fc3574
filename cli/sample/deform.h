/* One primitive in world space, and how `deform` writes it as OBJ. */
#ifndef CLI_DEFORM_H
#define CLI_DEFORM_H

#include "shell/command.h"

typedef struct cli_shape {
    uint32_t node;
    const char *name;
    uint32_t mesh;
    uint32_t index; /* In the mesh. */
    bool visible;
    const sinew_primitive *primitive;
    const sinew_deformation *deformation; /* Its matrices are 4x4. */
    const float *positions;
    const float *normals; /* NULL if it has none. */
} cli_shape;

/* OBJ numbers its vertices and its normals through the whole file. */
typedef struct cli_obj {
    snw_text *out;
    uint64_t positions;
    uint64_t normals;
} cli_obj;

void cli_obj_add(cli_obj *obj, const cli_shape *shape);

#endif
