/* The three kinds of repair, which fix.c runs in turn. */
#ifndef SNW_REPAIR_REPAIRS_H
#define SNW_REPAIR_REPAIRS_H

#include "io/gltf/write/storage.h"
#include "review/repair/editor.h"
#include "review/repair/table.h"

/* A finding that has a default repair. */
typedef struct snw_fault {
    const snw_repair *repair;
    const char *pointer;
    uint32_t at[SNW_MOST_PATTERN_INDICES]; /* The indices in its pointer. */
    bool is_repaired;
} snw_fault;

typedef struct snw_faults {
    snw_fault *items;
    size_t count;
} snw_faults;

/* channels.c: repairs the editor's clips. */
void snw_repair_channels(snw_editor *editor, snw_faults faults);

/* document.c: writes the editor's document into an empty `file`, with the repairs that are not of channels.
 */
sinew_status snw_repair_document(snw_editor *editor, snw_faults faults, snw_text *file);

/* mistakes.c: repairs one kind of probable mistake in the editor's clips. `fps` may be 0. */
sinew_status snw_repair_mistakes(snw_editor *editor, const snw_repair *repair, double fps, bool *changed);

/* An accessor that is stored once the old bytes are laid out. */
typedef struct snw_new_accessor {
    const void *bytes;
    uint64_t count;
    snw_component component;
    snw_shape shape;
    uint32_t target;
    uint32_t index; /* SINEW_NONE until then. */
} snw_new_accessor;

typedef struct snw_document_repair {
    snw_rewrite rewrite;
    struct snw_replacement *replacements;
    snw_new_accessor **inverse_binds; /* For each accessor, what replaces it. */
    uint32_t *joint_counts;           /* For each mesh, of the largest skin that it is used with. */
    struct snw_influences *influences;
    size_t influence_capacity;
    snw_map influence_indices; /* By a primitive's accessors and its number of joints. */
} snw_document_repair;

/* document.c: makes a reference to the accessor `old` name the new one. Doing it twice is harmless. */
void snw_replace_accessor(snw_document_repair *repair, snw_branch *reference, uint32_t old,
                          snw_new_accessor *made);

/* skins.c. Each returns whether it repaired the fault. */
bool snw_repair_inverse_binds(snw_document_repair *repair, uint32_t skin);
bool snw_repair_influences(snw_document_repair *repair, const snw_fault *fault);

#endif
