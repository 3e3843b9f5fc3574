/* Writes a model as a GLB file. */
#ifndef KIT_GLB_H
#define KIT_GLB_H

#include "kit/model.h"

sinew_status kit_write_glb(const kit_model *model, const char *path, sinew_error *error);

#endif
