/* A rig and its clips on their way to a file. Failures of memory stick, in the arena and the texts. */
#ifndef SNW_GLTF_WRITE_SAVE_H
#define SNW_GLTF_WRITE_SAVE_H

#include "io/gltf/read/document.h"
#include "io/gltf/write/save_tree.h"
#include "io/text/emit.h"

typedef struct snw_saver {
    snw_arena arena;
    const sinew_rig *rig;
    const sinew_asset *asset; /* Or NULL. */
    sinew_pose *rest;
    snw_tree tree;
    snw_text scratch;
    snw_emitter json; /* Into `scratch`. */
    snw_text binary;
    uint32_t accessor_count;
    uint32_t view_count;
    snw_map timelines;     /* From key times to their accessor. */
    snw_map extensions;    /* Those in use. */
    const char **pointers; /* One for each of the rig's properties. */
} snw_saver;

/* Empties `scratch`, and gives the emitter that fills it again. */
snw_emitter *snw_save_start(snw_saver *saver);

/* Puts what `scratch` holds in the tree. */
#define SNW_SAVE_PUT(saver, ...) snw_tree_put(&(saver)->tree, snw_text_string(&(saver)->scratch), __VA_ARGS__)

enum {
    SNW_VERTEX_BUFFER = 34962,
    SNW_INDEX_BUFFER = 34963
};

/* Makes a view of `binary` from `offset` on. `target` is one of the above, or 0. */
uint32_t snw_save_view(snw_saver *saver, size_t offset, uint32_t target);

/* Stores `count` elements of `width` (1 to 4) floats, or bytes, and gives the accessor. With `bounded` the
 * first element is the least and the last the greatest. */
uint32_t snw_save_accessor(snw_saver *saver, const float *values, size_t count, size_t width,
                           snw_component component, bool bounded);

/* `name` is kept. */
void snw_save_use_extension(snw_saver *saver, const char *name, size_t size);

/* These need `asset`. The first comes before the nodes; the second is false for a node without a mesh. */
sinew_status snw_save_meshes(snw_saver *saver, sinew_error *error);
bool snw_save_attachment(snw_saver *saver, uint32_t node);

/* In this order, after the nodes. */
void snw_save_properties(snw_saver *saver);
sinew_status snw_save_clip(snw_saver *saver, const sinew_clip *clip, uint32_t index, sinew_error *error);

#endif
