/* A loaded glTF whose list of clips is open to change, and is then written again. */
#ifndef SNW_REPAIR_EDITOR_H
#define SNW_REPAIR_EDITOR_H

#include "io/gltf/write/animations.h"
#include "offline/edit/clip.h"
#include "offline/measure/distance.h"
#include "review/repair/account.h"

typedef struct snw_edited {
    uint32_t source;                 /* The document's animation, or SINEW_NONE. */
    const char *name;                /* Never NULL. */
    const char *label;               /* What messages call it. */
    snw_json extras;                 /* Of one that was added. */
    const char *fault;               /* Why it cannot be played, or NULL. */
    sinew_clip_desc clip;            /* Its source's tracks come first, in their order. */
    const sinew_clip_desc *original; /* The source's clip, or one with no tracks. */
    snw_new_channel *channels;       /* For each track. */
    bool *dropped_channels;          /* For each of the source's. */
    bool chosen, dropped, has_new_name;
} snw_edited;

/* What happened to one of the document's animations, which decides what its extensions can survive. */
typedef enum snw_fate {
    SNW_FATE_SAME_TIMING,
    SNW_FATE_RENUMBERED, /* It lost channels. */
    SNW_FATE_RETIMED,
    SNW_FATE_MERGED /* Into another. */
} snw_fate;

typedef struct snw_editor {
    snw_loaded loaded;
    snw_model model;
    snw_arena *arena; /* The document's. */
    snw_comparison *comparison;
    snw_edited *clips;
    size_t clip_count, clip_capacity;
    snw_fate *fates;
    struct snw_added_file *added;
    snw_account *account;
    bool glb;
    sinew_error *error;
} snw_editor;

/* The editor starts zeroed but for `account`, `glb` and `error`, and stays where it is. Closing it, whatever
 * the outcome, makes it so again. */
sinew_status snw_editor_open(snw_editor *editor, const sinew_source *source);
void snw_editor_close(snw_editor *editor);

/* SINEW_OK, or why the arena failed. */
static inline sinew_status snw_editor_status(const snw_editor *editor) {
    return snw_document_status(&editor->loaded.document, editor->error);
}

static inline sinew_status snw_editor_failure(const snw_editor *editor) {
    return snw_document_failure(&editor->loaded.document, editor->error);
}

/* A copy of the clip at the end of the list, which may move. NULL if the arena failed. */
snw_edited *snw_editor_append(snw_editor *editor, snw_edited clip);

/* `"Walk"`, or `animation 2` for a `kind` that has no name. */
const char *snw_editor_label(snw_editor *editor, const char *kind, uint32_t index, const char *name);

void snw_editor_set_fate(snw_editor *editor, const snw_edited *clip, snw_fate fate);

/* The distance between two clips, or a bound on it where finding it would take long. */
sinew_status snw_measure_change(snw_comparison *comparison, const sinew_clip_desc *before,
                                const sinew_clip_desc *after, double *distance, sinew_error *error);

/* How far the clip now is from `before`. */
sinew_status snw_editor_measure(snw_editor *editor, const sinew_clip_desc *before, const snw_edited *clip,
                                double *distance);

/* How the clip travels, for closing its loop. */
sinew_status snw_editor_travel(snw_editor *editor, const snw_edited *clip, snw_loop_travel *out);

/* Writes the clips that are not dropped into an empty `file`. A track that changed is made valid first. */
sinew_status snw_editor_write(snw_editor *editor, snw_text *file);

sinew_writer snw_writer_into(snw_text *file);

/* extensions.c: fails if an extension that sinew does not know could be broken by the list's changes. */
sinew_status snw_editor_check_extensions(snw_editor *editor);

/* add.c: appends another file's clips. They borrow from it until the editor is closed. */
sinew_status snw_editor_add(snw_editor *editor, const sinew_source *source);
void snw_editor_release_added(snw_editor *editor);

/* Appends a clip of the file's rig that came from another file's animation, `json`. A name that is `taken`
 * gets a suffix. NULL if the arena failed. */
snw_edited *snw_editor_append_foreign(snw_editor *editor, snw_map *taken, const sinew_clip_desc *clip,
                                      snw_json json);

/* merge.c: makes one clip of those that are chosen. */
sinew_status snw_editor_merge(snw_editor *editor, const char *name);

#endif
