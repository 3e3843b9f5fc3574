/* Edits a glTF's animations, and repairs what the review finds. Link as for sinew/review.h.
 *
 * Each call writes the model as one file that stands alone, with all that it does not touch as it was. The
 * writer gets nothing until the result is whole and has loaded again. docs/baking.md has the details. */
#ifndef SINEW_EDIT_H
#define SINEW_EDIT_H

#include "sinew/motion.h"
#include "sinew/retarget.h"
#include "sinew/review.h"

SINEW_BEGIN_DECLS

typedef struct sinew_change {
    const char *code;    /* Of the finding that it repairs, or NULL. */
    const char *message; /* A sentence. It holds the file's names as they are. */
    double distance;     /* The farthest that it moves a point in the world; NaN if that was not measured. */
} sinew_change;

/* The errors or warnings of one code that a review of the result still gives. */
typedef struct sinew_remaining {
    const char *code;
    sinew_severity severity;
    uint32_t count;
    bool has_repair; /* Some findings of the code have one. */
    bool needs_code; /* A fix that names the code would repair it. */
} sinew_remaining;

/* What an edit or a fix did. */
typedef struct sinew_edit {
    const sinew_change *changes; /* In the order in which they were made. */
    uint32_t change_count;
    const sinew_remaining *remaining; /* After a fix only. */
    uint32_t remaining_count;
} sinew_edit;

/* Animations, each by name or by index. A name wins. Those that are added count after the file's own. */
typedef struct sinew_animation_list {
    const char *const *names;
    uint32_t count;
} sinew_animation_list;

typedef struct sinew_span {
    const char *name;  /* Of the clip that a split makes. */
    double start, end; /* In seconds. An end past the clip's, such as INFINITY, is the clip's. */
} sinew_span;

/* Start from {0}. The changes are made in this order. */
typedef struct sinew_edit_options {
    const sinew_source *add; /* Files whose animations to add. Nodes pair as in sinew_rig_match. */
    uint32_t add_count;
    sinew_animation_list keep; /* Empty: all. */
    sinew_animation_list drop;
    const sinew_rename *renames;
    uint32_t rename_count;
    sinew_animation_list animations; /* The rest applies to these. Empty: all. */
    const char *merge;               /* The name of one clip that takes their place. */
    const sinew_span *trim;
    const sinew_span *splits; /* Clips that take the place of the one that is chosen. Not with `trim`. */
    uint32_t split_count;
    double speed;         /* 2 plays twice as fast. 0: 1. */
    const char *in_place; /* The node, by name or index, whose travel over the ground is taken out. */
    bool close_loop;
    double reduce; /* If not 0, drops keys as long as no point moves farther than this. */
    bool json;     /* Writes .gltf, and not .glb. */
} sinew_edit_options;

/* Writes the model with its animations edited. `options` may be NULL.
 * Ownership: borrows; free `*out` with sinew_edit_destroy. Threads: any. Errors: those of loading; ARGUMENT
 * for an option that does not fit the file; UNSUPPORTED where an unknown extension could be broken; IO if the
 * writer fails. */
SINEW_API sinew_status sinew_edit_create(const sinew_source *source, const sinew_edit_options *options,
                                         sinew_writer writer, sinew_edit **out, sinew_error *error);

typedef struct sinew_fix_options {
    const char *const *codes; /* The probable mistakes to repair too, in any case of letters. */
    uint32_t code_count;
    double fps; /* For times that are frame numbers. */
    bool json;  /* Writes .gltf, and not .glb. */
} sinew_fix_options;

/* Writes the model with every repair that leaves its playback as it is, and with those that `codes` names.
 * `options` may be NULL.
 * Ownership: as sinew_edit_create. Threads: any. Errors: those too; ARGUMENT for an unknown code,
 * or for frame numbers without `fps`. */
SINEW_API sinew_status sinew_edit_fix(const sinew_source *source, const sinew_fix_options *options,
                                      sinew_writer writer, sinew_edit **out, sinew_error *error);

typedef struct sinew_edit_retarget_options {
    sinew_animation_list animations; /* Of the source. Empty: all. */
    const char *map;                 /* These three are as in sinew_asset_retarget_options. */
    size_t map_size;
    bool plant_feet;
    bool json; /* Writes .gltf, and not .glb. */
} sinew_edit_retarget_options;

/* Writes `target` with the animations of `source` after its own, retargeted as by sinew_asset_retarget. The
 * changes list the joints that are left unpaired. `options` may be NULL.
 * Ownership: as sinew_edit_create. Threads: any. Errors: those too, and those of sinew_asset_retarget. */
SINEW_API sinew_status sinew_edit_retarget(const sinew_source *source, const sinew_source *target,
                                           const sinew_edit_retarget_options *options, sinew_writer writer,
                                           sinew_edit **out, sinew_error *error);

/* Frees the account of an edit or a fix.
 * Ownership: takes `edit`, which may be NULL. Threads: no other may be using it. Errors: none. */
SINEW_API void sinew_edit_destroy(sinew_edit *edit);

SINEW_END_DECLS

#endif
