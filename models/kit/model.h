/* A small kit for writing glTF models in code: nodes, materials, skins and channels. Shapes are in shapes.h,
 * and glb.h writes the file.
 *
 * A model is one block of fixed size whose fields are open, so that a variant can edit a finished model.
 * Running past a capacity is a mistake in our own program, and stops it with a message. Strings are borrowed.
 */
#ifndef KIT_MODEL_H
#define KIT_MODEL_H

#include "sinew/clip.h"

#include <cglm/struct.h>

enum {
    KIT_MAX_NODES = 128,
    KIT_MAX_MATERIALS = 32,
    KIT_MAX_SURFACES = 256,
    KIT_MAX_VERTICES = 65535, /* Indices have 16 bits. */
    KIT_MAX_INDICES = 262144,
    KIT_MAX_JOINTS = 64,
    KIT_MAX_ANIMATIONS = 16,
    KIT_MAX_CHANNELS = 256,
    KIT_MAX_KEY_FLOATS = 131072,
    KIT_MAX_WIDTH = 8
};

typedef struct kit_node {
    const char *name;
    uint32_t parent; /* SINEW_NONE for a root. */
    vec3s translation;
    versors rotation;
    bool skinned;      /* By the model's skin. glTF wants such a node to be a root, at the origin. */
    bool out_of_scene; /* For a root: leaves it out of the scene. */
} kit_node;

/* Colours are linear. */
typedef struct kit_material {
    const char *name;
    float colour[3];
    float metallic;
    float roughness;
    float emissive[3];
} kit_material;

typedef struct kit_vertex {
    vec3s position;
    vec3s normal;
    uint8_t joints[4]; /* Into the skin's list. */
    float weights[4];
} kit_vertex;

/* A run of triangles of one node and material: a primitive, or a morph target of the primitive before it. */
typedef struct kit_surface {
    uint32_t node;
    uint32_t material;
    const char *morph; /* The target's name; NULL for a primitive. */
    uint32_t first_vertex, vertex_count;
    uint32_t first_index, index_count; /* Indices count from first_vertex. */
} kit_surface;

/* What a channel drives: a path of a node, or for SINEW_PATH_PROPERTY a KHR_animation_pointer. */
typedef struct kit_target {
    uint32_t node;
    sinew_path path;
    uint32_t width; /* Floats in one value. */
    const char *pointer;
} kit_target;

typedef struct kit_channel {
    uint32_t animation;
    kit_target target;
    sinew_interpolation interpolation;
    uint32_t key_count;
    uint32_t value_count; /* In floats. */
    float *times;
    float *values;
} kit_channel;

typedef struct kit_model {
    const char *name;
    kit_node nodes[KIT_MAX_NODES];
    kit_material materials[KIT_MAX_MATERIALS];
    kit_surface surfaces[KIT_MAX_SURFACES];
    kit_vertex vertices[KIT_MAX_VERTICES];
    uint16_t indices[KIT_MAX_INDICES];
    const char *skin_name;
    uint32_t joints[KIT_MAX_JOINTS]; /* Nodes. The skin is bound in the rest pose. */
    const char *animations[KIT_MAX_ANIMATIONS];
    kit_channel channels[KIT_MAX_CHANNELS];
    float key_floats[KIT_MAX_KEY_FLOATS];
    uint32_t node_count, material_count, surface_count, vertex_count, index_count, joint_count;
    uint32_t animation_count, channel_count, key_float_count;
} kit_model;

#define KIT_XYZ(x, y, z) ((vec3s){{(float)(x), (float)(y), (float)(z)}})

/* Stops the program unless `holds`. */
void kit_require(bool holds, const char *what);

/* Free the model with free(). */
kit_model *kit_model_create(const char *name);

/* Each returns the index of what it added. A parent comes before its children. */
uint32_t kit_add_node(kit_model *model, const char *name, uint32_t parent, vec3s translation);
uint32_t kit_add_material(kit_model *model, kit_material material);
uint8_t kit_add_joint(kit_model *model, uint32_t node);

/* The node's world matrix in the rest pose. */
mat4s kit_rest_matrix(const kit_model *model, uint32_t node);

/* The channels that follow belong to this animation. */
void kit_begin_animation(kit_model *model, const char *name);

/* Copies the keys, which are laid out as in glTF. */
kit_channel *kit_add_channel(kit_model *model, kit_target target, sinew_interpolation interpolation,
                             uint32_t key_count, const float *times, const float *values);

/* Gives the target's value at a time. */
typedef void kit_motion(const void *user, double seconds, double *value);

/* A CUBICSPLINE channel through `motion`, with its slopes, at key_count even times from 0 to `seconds`. */
kit_channel *kit_trace_channel(kit_model *model, kit_target target, double seconds, uint32_t key_count,
                               kit_motion *motion, const void *user);

#endif
