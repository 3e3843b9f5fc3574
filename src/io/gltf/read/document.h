/* A document is a glTF file as declared. Reading one checks everything that the JSON alone can show, tells a
 * sink of each fault, and carries on. Buffers are fetched and accessors decoded on first use
 * (io/gltf/read/data.h).
 *
 * An index is in range or SINEW_NONE. An object's `fault` is the first finding that makes it unusable, its
 * own or that of something it needs; its other fields then hold whatever could be read. */
#ifndef SNW_GLTF_READ_DOCUMENT_H
#define SNW_GLTF_READ_DOCUMENT_H

#include "io/gltf/read/rules.h"
#include "io/json/lookup.h"
#include "sinew/gltf.h"

typedef struct snw_bytes {
    const unsigned char *data;
    size_t size;
} snw_bytes;

typedef struct snw_floats { /* `values` is NULL if the file has none. */
    const float *values;
    uint32_t count;
} snw_floats;

typedef struct snw_indices {
    const uint32_t *values;
    uint32_t count;
} snw_indices;

typedef struct snw_buffer {
    const snw_finding *fault;
    snw_json uri;
    uint64_t length;
    snw_bytes bytes; /* Once fetched. */
    bool from_host;  /* To be handed back to sinew_files. */
} snw_buffer;

/* The bytes from `offset` in a buffer or a view. */
typedef struct snw_range {
    uint32_t source;
    uint64_t offset;
    uint64_t length;
} snw_range;

typedef enum snw_meshopt_mode {
    SNW_MESHOPT_ATTRIBUTES,
    SNW_MESHOPT_TRIANGLES,
    SNW_MESHOPT_INDICES
} snw_meshopt_mode;

typedef enum snw_meshopt_filter {
    SNW_FILTER_NONE,
    SNW_FILTER_OCTAHEDRAL,
    SNW_FILTER_QUATERNION,
    SNW_FILTER_EXPONENTIAL,
    SNW_FILTER_COLOR
} snw_meshopt_filter;

typedef struct snw_meshopt {
    const char *extension;
    snw_range range;
    uint64_t stride;
    uint64_t count;
    uint32_t mode;   /* snw_meshopt_mode */
    uint32_t filter; /* snw_meshopt_filter */
} snw_meshopt;

typedef struct snw_view {
    const snw_finding *fault;
    snw_range range;
    uint64_t stride; /* 0: none. */
    snw_json extensions;
    const snw_meshopt *meshopt;
    const unsigned char *data; /* Once fetched. */
} snw_view;

typedef enum snw_component {
    SNW_I8 = 5120,
    SNW_U8 = 5121,
    SNW_I16 = 5122,
    SNW_U16 = 5123,
    SNW_U32 = 5125,
    SNW_F32 = 5126
} snw_component;

typedef enum snw_shape {
    SNW_SCALAR,
    SNW_VEC2,
    SNW_VEC3,
    SNW_VEC4,
    SNW_MAT2,
    SNW_MAT3,
    SNW_MAT4
} snw_shape;

typedef struct snw_sparse {
    uint64_t count;
    uint64_t index_component;
    snw_range indices;
    snw_range values;
} snw_sparse;

/* The first element that breaks a rule, kept so that an accessor is searched once however many use it. */
typedef struct snw_search {
    bool done;
    uint32_t first; /* Or SINEW_NONE. */
} snw_search;

typedef struct snw_accessor {
    const snw_finding *fault;
    uint32_t view;
    uint32_t shape; /* snw_shape, or SINEW_NONE. */
    uint64_t component;
    uint64_t offset;
    uint64_t count;
    snw_json min;
    snw_json max;
    snw_json sparse_json;
    const snw_sparse *sparse;
    const float *floats; /* Once decoded. */
    bool normalized;
    bool decoded; /* It was tried. */
    snw_search not_rising;
    snw_search falling;
    snw_search negative;
    snw_search not_affine;
    snw_search not_unit[2]; /* As plain keys, and as CUBICSPLINE's. */
} snw_accessor;

typedef struct snw_mesh {
    const snw_finding *fault; /* Once it has been imported. */
    const char *name;
    snw_json primitives;
    struct snw_primitive *read; /* See io/gltf/read/primitives.h. */
    uint32_t read_count;
    snw_floats weights;
    uint32_t target_count;
} snw_mesh;

typedef struct snw_node {
    const snw_finding *fault;
    const char *name;
    snw_indices children;
    snw_floats translation;
    snw_floats rotation;
    snw_floats scale;
    snw_floats matrix;
    snw_floats weights;
    snw_json extensions;
    uint32_t mesh;
    uint32_t skin;
    uint32_t camera;
    uint32_t parent; /* The first node that lists it. */
    uint32_t depth;  /* As snw_find_depths gives it. */
    uint32_t target_count;
    bool hidden;
} snw_node;

typedef struct snw_scene {
    const char *name;
    snw_indices nodes;
} snw_scene;

typedef struct snw_skin {
    const snw_finding *fault;
    const char *name;
    snw_indices joints;
    uint32_t inverse_binds;
    uint32_t skeleton;
} snw_skin;

typedef struct snw_sampler {
    const snw_finding *fault;
    uint32_t input;
    uint32_t output;
    uint32_t declared; /* sinew_interpolation, or SINEW_NONE if it is absent or unknown. */
    sinew_interpolation interpolation;
} snw_sampler;

typedef struct snw_channel {
    const snw_finding *fault; /* Its own; see also its sampler's and the accessors'. */
    const char *declared_path;
    const char *pointer; /* NULL for an ordinary channel. */
    uint32_t sampler;
    bool has_target; /* Without one it is skipped, and the next four mean nothing. */
    sinew_path path;
    uint32_t node;
    uint32_t index; /* Of the one weight, or into the document's properties. */
    uint32_t width; /* Floats in one value. */
} snw_channel;

typedef struct snw_animation {
    const snw_finding *fault; /* Its own; see also its channels'. */
    const char *name;
    snw_sampler *samplers;
    snw_channel *channels;
    uint32_t sampler_count;
    uint32_t channel_count;
    bool keys_checked;
} snw_animation;

/* What a pointer names, other than a node's transform or weights. */
typedef struct snw_property {
    const char *pointer;
    const struct snw_family *family; /* NULL if it belongs to none. */
    snw_json value;                  /* Where the file writes it out. */
    uint32_t node;
    uint32_t width; /* 0 until a usable channel shows it, for a property of no family. */
    bool resolved;
} snw_property;

typedef enum snw_collection {
    SNW_BUFFERS,
    SNW_VIEWS,
    SNW_ACCESSORS,
    SNW_MESHES,
    SNW_CAMERAS,
    SNW_NODES,
    SNW_SCENES,
    SNW_SKINS,
    SNW_ANIMATIONS,
    SNW_COLLECTION_COUNT
} snw_collection;

typedef struct snw_document {
    snw_arena arena;        /* Its limit is decoded_bytes. Once it has failed, the document is incomplete. */
    sinew_limits limits;    /* With the defaults filled in. */
    sinew_error stopped_by; /* The limit that failed the arena, if that was not its own. */
    uint64_t key_count;     /* Declared by the channels read so far. */
    bool influences_checked;
    snw_sink sink;
    bool drops_warnings; /* The sink does, so data need not be searched for them. */
    sinew_load_options options;
    uint64_t input_bytes;     /* Of the file and its large buffers. */
    snw_map counted_files;    /* The paths of those buffers. */
    const char *folder;       /* NULL for a document from memory. */
    const snw_finding *fault; /* In the container or at the top level. */
    snw_bytes input;          /* The whole file. */
    snw_bytes binary;         /* A GLB's chunk. */
    bool is_glb;
    snw_json_lookup lookup;
    snw_json json;
    snw_json lists[SNW_COLLECTION_COUNT];
    uint32_t counts[SNW_COLLECTION_COUNT];
    snw_buffer *buffers;
    snw_view *views;
    snw_accessor *accessors;
    snw_mesh *meshes;
    snw_node *nodes;
    snw_scene *scenes;
    snw_skin *skins;
    snw_animation *animations;
    uint32_t scene;
    snw_property *properties;
    size_t property_capacity;
    snw_map property_indices; /* By pointer; its count is that of the properties. */
} snw_document;

/* SINEW_ERROR_ARGUMENT for options that no document can be made from. */
sinew_status snw_check_load_options(const sinew_load_options *options, sinew_error *error);

/* An empty document, which must then stay where it is. It borrows what `options` points to. */
void snw_document_init(snw_document *document, const sinew_load_options *options, snw_sink sink);
void snw_document_free(snw_document *document);

/* These fail only when the file cannot be opened, is past a limit, or memory runs out: a damaged file gives
 * findings. `data` is borrowed for the document's life. */
sinew_status snw_document_read(snw_document *document, const void *data, size_t size, sinew_error *error);
sinew_status snw_document_read_file(snw_document *document, const char *path, sinew_error *error);

/* SINEW_OK, or why the arena failed. Unlike snw_arena_status, it names the right limit. */
sinew_status snw_document_status(const snw_document *document, sinew_error *error);

/* The same after something has failed; inline, so that static analysis sees it is never OK. */
static inline sinew_status snw_document_failure(const snw_document *document, sinew_error *error) {
    return snw_document_status(document, error) == SINEW_ERROR_LIMIT ? SINEW_ERROR_LIMIT
                                                                     : SINEW_ERROR_OUT_OF_MEMORY;
}

static inline uint64_t snw_room(const snw_arena *arena) {
    return arena->limit - arena->held;
}

/* Counts memory that is held elsewhere against the limit of an arena, which must have one. False, and the
 * arena fails, if it does not fit. */
static inline bool snw_reserve(snw_arena *arena, uint64_t count, uint64_t item_size) {
    /* Most amounts are small, and need no division. */
    const bool fits = (count | item_size) >> 32 ? !item_size || count <= snw_room(arena) / item_size
                                                : count * item_size <= snw_room(arena);
    if (arena->status == SINEW_OK && !fits) {
        arena->status = SINEW_ERROR_LIMIT;
    }
    if (arena->status != SINEW_OK) {
        return false;
    }
    arena->held += count * item_size;
    return true;
}

static inline bool snw_document_reserve(snw_document *document, uint64_t count, uint64_t item_size) {
    return snw_reserve(&document->arena, count, item_size);
}

/* Which nodes a scene reaches, one flag each. NULL if the arena failed. */
const bool *snw_scene_members(snw_document *document, uint32_t scene);

#endif
