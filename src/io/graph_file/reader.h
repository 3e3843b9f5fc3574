/* Reading a graph's JSON into a description. sinew_graph_create then checks what the nodes mean together. */
#ifndef SNW_GRAPH_FILE_READER_H
#define SNW_GRAPH_FILE_READER_H

#include "io/json/settings.h"
#include "runtime/base/error.h"
#include "runtime/base/map.h"
#include "sinew/graph_file.h"

/* A value, and the way to it. Reading an absent one succeeds, and leaves the result alone. */
typedef struct snw_field {
    snw_json value;
    const struct snw_field *parent;
    const char *key; /* NULL in an array. */
    size_t index;
} snw_field;

/* Another file that clips come from. */
typedef struct snw_graph_source {
    const char *name;
    const char *first_user; /* A graph node. */
    sinew_asset *asset;
    uint32_t *unbound; /* Tracks, for each of its nodes and then for no node. */
} snw_graph_source;

typedef struct snw_graph_reader {
    snw_arena arena;
    const sinew_asset *asset;
    const sinew_rig *rig;
    const char *folder;
    sinew_load_options options;
    sinew_error *error; /* Never NULL. */
    const char *node;   /* The graph node being read, or NULL. */
    snw_graph_source *sources;
    uint32_t source_count;
    snw_map sources_by_path, sources_by_rig;
    sinew_clip **retargeted; /* From the other files' humanoids. */
    uint32_t retargeted_count;
} snw_graph_reader;

/* fields.c */

/* In the order of their enums or bits; each ends in NULL. */
extern const char *const snw_graph_references[], *const snw_graph_axes[];

/* One more than an index here has `sync` in bit 0, and `unsynced` in bit 1. */
extern const char *const snw_graph_syncs[];

snw_field snw_field_member(const snw_field *object, const char *key);

/* Sets the error's JSON pointer. */
void snw_field_point(sinew_error *error, const snw_field *field);

/* Adds the place, and the graph node's name, to the failure in `in->error`. */
void snw_field_blame(const snw_graph_reader *in, const snw_field *field);
#define SNW_FIELD_FAULT(in, field, ...)                                                        \
    (snw_error_set((in)->error, SINEW_ERROR_INVALID, __VA_ARGS__), snw_field_blame(in, field), \
     SINEW_ERROR_INVALID)

sinew_status snw_field_type(const snw_graph_reader *in, const snw_field *field, snw_json_type type);

/* An object with no key but `keys`, each once, of which it needs the first `required`. */
sinew_status snw_field_object(const snw_graph_reader *in, const snw_field *field, const char *const *keys,
                              size_t required);

/* Every item or member of a container of `type`. */
sinew_status snw_field_list(snw_graph_reader *in, const snw_field *field, snw_json_type type, snw_field **out,
                            uint32_t *count);

sinew_status snw_field_text(snw_graph_reader *in, const snw_field *field, const char **out);
sinew_status snw_field_bool(const snw_graph_reader *in, const snw_field *field, bool *out);
sinew_status snw_field_float(const snw_graph_reader *in, const snw_field *field, float *out);
sinew_status snw_field_choice(const snw_graph_reader *in, const snw_field *field, const char *const *choices,
                              uint32_t *out);

/* Each takes a name, or an index as a number or as text. */
sinew_status snw_field_animation(snw_graph_reader *in, const snw_field *field, const sinew_asset *asset,
                                 uint32_t *out);
sinew_status snw_field_node(snw_graph_reader *in, const snw_field *field, uint32_t *out);
sinew_status snw_field_key_node(snw_graph_reader *in, const snw_field *field, uint32_t *out);

/* machine.c */

sinew_status snw_graph_read_parameters(snw_graph_reader *in, const snw_field *document,
                                       sinew_graph_desc *desc);
sinew_status snw_graph_read_transitions(snw_graph_reader *in, const snw_field *object,
                                        sinew_graph_node *node);

/* nodes.c */

sinew_status snw_graph_read_node(snw_graph_reader *in, const snw_field *field, sinew_graph_node *node);

/* sources.c */

/* The asset of a `file`, which is loaded once. `in->sources` has room for it. */
sinew_status snw_graph_open_source(snw_graph_reader *in, const snw_field *field, const char *name,
                                   const sinew_asset **out);
sinew_status snw_graph_read_retarget(snw_graph_reader *in, const snw_field *field,
                                     sinew_retarget_options *bind);

/* After that: if the field asks for it, gives each node that has a `file` a clip of the model's own rig. */
sinew_status snw_graph_retarget_humanoids(snw_graph_reader *in, const snw_field *field,
                                          sinew_graph_desc *desc);

/* Warns of the tracks that stayed unbound. */
sinew_status snw_graph_report_unbound(snw_graph_reader *in);

#endif
