/* A mesh's primitives, which are read and checked on first use, as playing a clip does not need them. */
#ifndef SNW_GLTF_READ_PRIMITIVES_H
#define SNW_GLTF_READ_PRIMITIVES_H

#include "io/gltf/read/document.h"

typedef struct snw_attribute {
    const char *name;
    uint32_t accessor;
} snw_attribute;

typedef struct snw_attributes {
    snw_attribute *items; /* In the file's order, each name once. */
    uint32_t count;
    snw_map by_name;
} snw_attributes;

/* The accessors of JOINTS_n and WEIGHTS_n. */
typedef struct snw_influence_set {
    uint32_t joints;
    uint32_t weights;
} snw_influence_set;

typedef struct snw_primitive {
    const snw_finding *fault; /* Its own; see also its accessors'. */
    snw_attributes attributes;
    snw_attributes *targets;
    snw_influence_set *sets;
    uint32_t target_count;
    uint32_t set_count; /* 0 unless joints and weights pair up. */
    uint32_t indices;
    uint32_t material; /* Not checked against the file's materials. */
    uint64_t mode;
    uint64_t vertex_count;
    uint32_t draco_view;       /* SINEW_NONE unless it is compressed. */
    snw_json draco_attributes; /* From an attribute's name to its id in the compressed data. */
} snw_primitive;

typedef struct snw_primitives {
    snw_primitive *items;
    uint32_t count; /* Short of the file's if the arena failed. */
} snw_primitives;

snw_primitives snw_mesh_primitives(snw_document *document, uint32_t mesh);

/* The accessor of the attribute of that name, or SINEW_NONE. */
uint32_t snw_find_attribute(const snw_attributes *attributes, const char *name);

/* Checks every vertex's joints and weights. The document's arena must not have failed. */
void snw_check_influences(snw_document *document);

#endif
