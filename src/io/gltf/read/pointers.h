/* What the pointers of KHR_animation_pointer can name. */
#ifndef SNW_GLTF_READ_POINTERS_H
#define SNW_GLTF_READ_POINTERS_H

#include "io/gltf/read/report.h"

/* The properties that one pattern matches. */
typedef struct snw_family {
    const char *pattern; /* "#" stands for an index, and "*" for any one token. */
    uint32_t width;
    bool has_default; /* Without one, the property exists only where the file writes it out. */
    float rest[4];
    sinew_value_type type;
} snw_family;

/* NULL if the pointer belongs to none. */
const snw_family *snw_find_family(const char *pointer);

/* "translation", "rotation", "scale" or "weights" as a sinew_path; otherwise SINEW_NONE. */
uint32_t snw_node_path(const char *name);

/* Gives a channel the target that its pointer names. `where` is that of the pointer. */
void snw_resolve_pointer(snw_document *document, const snw_json_path *where, snw_channel *channel);

sinew_value_type snw_property_type(const snw_property *property);

/* Writes `width` floats: the file's value, or else the specification's default, or else zeros. */
void snw_property_rest(const snw_property *property, float *rest);

#endif
