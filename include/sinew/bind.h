/* Animating the host's own structs. Describe each struct once, attach objects to a binding by target id, and
 * a frame is then only stores. docs/properties.md has the rules of paths and types. */
#ifndef SINEW_BIND_H
#define SINEW_BIND_H

#include "sinew/bind_private.h"
#include "sinew/color.h"
#include "sinew/player.h"

SINEW_BEGIN_DECLS

typedef struct sinew_type sinew_type;
typedef struct sinew_binding sinew_binding;

typedef enum sinew_field_kind {
    SINEW_FIELD_FLOAT = 0,
    SINEW_FIELD_DOUBLE = 1,
    SINEW_FIELD_INT32 = 2,
    SINEW_FIELD_BOOL = 3,
    SINEW_FIELD_ROTATION = 4,
    SINEW_FIELD_COLOR = 5,
    SINEW_FIELD_SETTER = 6,
    SINEW_FIELD_STRUCT = 7,
    SINEW_FIELD_POINTER = 8,
    SINEW_FIELD_LIST = 9,
    SINEW_FIELD_HANDLE = 10
} sinew_field_kind;

/* From the address of a handle to the object that it stands for, or NULL. Never called in a frame. */
typedef void *(*sinew_resolver)(const void *handle, void *user);

/* Receives a value in each frame. It must not attach to or detach from the binding that calls it. */
typedef void (*sinew_setter)(void *object, const float *value, void *user);

/* Written with the macros below. */
typedef struct sinew_field {
    const char *name;
    sinew_field_kind kind;
    size_t offset, size;               /* In bytes. A setter's size is that of its floats. */
    const sinew_type *type;            /* Of the struct that it holds or leads to. */
    size_t length_offset, length_size; /* Of the integer that counts a list's items. */
    sinew_resolver resolve;
    sinew_setter set;
    sinew_value_type value_type;    /* Of a setter. */
    sinew_color_space space, mixed; /* Of a colour: the field's, and the pose's. */
} sinew_field;

/* Written with SINEW_TYPE. */
struct sinew_type {
    const char *name;
    size_t size;
    const sinew_field *fields;
    size_t field_count;
};

/* clang-format off */

/* Defines `variable`, a static sinew_type with the fields that follow. Paths call it by the struct's name. */
#define SINEW_TYPE(variable, S, ...) SINEW_NAMED_TYPE(variable, #S, S, __VA_ARGS__)
#define SINEW_NAMED_TYPE(variable, name, S, ...) \
    static const sinew_field variable##_fields[] = {__VA_ARGS__}; \
    static const sinew_type variable = \
        {name, sizeof(S), variable##_fields, sizeof variable##_fields / sizeof(sinew_field)}

/* One value, or any number side by side: an array, or a vector's struct. A member of another type of
 * number does not compile, but the members of a struct cannot be seen. */
#define SINEW_FLOAT(S, member) SNW_NUMBERS(S, member, SINEW_FIELD_FLOAT, SNW_IS_FLOAT)
#define SINEW_DOUBLE(S, member) SNW_NUMBERS(S, member, SINEW_FIELD_DOUBLE, SNW_IS_DOUBLE)
#define SINEW_INT32(S, member) SNW_NUMBERS(S, member, SINEW_FIELD_INT32, SNW_IS_INT32)
#define SINEW_BOOL(S, member) SNW_NUMBERS(S, member, SINEW_FIELD_BOOL, SNW_IS_BOOL)

/* Four floats or four doubles: x, y, z, w. */
#define SINEW_ROTATION(S, member) \
    SNW_NUMBERS(S, member, SINEW_FIELD_ROTATION, SNW_IS_FLOAT | SNW_IS_DOUBLE)

/* Three floats in `space`, or four with alpha. Keys and poses hold the colour in the space `mixed`. */
#define SINEW_COLOR(S, member, space, mixed) \
    {#member, SINEW_FIELD_COLOR, SNW_OFFSET_IF(S, member, SNW_IS_FLOAT), SNW_SIZE_OF(S, member), \
     NULL, 0, 0, NULL, NULL, SINEW_VALUE_FLOAT, space, mixed}

/* A struct of that sinew_type, or a pointer to one; or an array of either. */
#define SINEW_STRUCT(S, member, type) SNW_MEMBER(S, member, SINEW_FIELD_STRUCT, &(type), NULL)
#define SINEW_POINTER(S, member, type) SNW_MEMBER(S, member, SINEW_FIELD_POINTER, &(type), NULL)

/* Anything that `resolve` turns into a struct of that type. */
#define SINEW_HANDLE(S, member, type, resolve) SNW_MEMBER(S, member, SINEW_FIELD_HANDLE, &(type), resolve)

/* A pointer to as many structs, or floats, as the member `length` says: an integer of 32 or 64 bits. */
#define SINEW_LIST(S, member, length, type) SNW_COUNTED(S, member, offsetof(S, member), length, &(type))
#define SINEW_FLOAT_LIST(S, member, length) \
    SNW_COUNTED(S, member, SNW_OFFSET_IF(S, member, SNW_IS_FLOAT_POINTER), length, NULL)

/* No member: `set` is called with the struct and `width` floats. */
#define SINEW_SETTER(name, value_type, width, set) \
    {name, SINEW_FIELD_SETTER, 0, (width) * sizeof(float), NULL, 0, 0, NULL, set, value_type, \
     SNW_NO_SPACES}

/* clang-format on */

/* A field that is to be a property of a rig. */
typedef struct sinew_host_property {
    const char *path; /* "Lamp.bulbs[2].color" */
    const sinew_type *type;
    const void *object; /* Its field is the rest value. NULL: zeros, or no rotation. */
    uint32_t node;      /* As in sinew_property. Not read if the rig has no nodes. */
    void *user;         /* For resolvers. */
} sinew_host_property;

/* As sinew_rig_create, with a property for each of `hosted` after those of `desc`, which may be NULL. Each
 * takes its type, width, colour space and rest value from its field.
 * Ownership: copies both, and keeps no object; free with sinew_rig_destroy. Threads: any. Errors: as
 * sinew_rig_create; paths fail as in sinew_binding_attach. */
SINEW_API sinew_status sinew_rig_create_hosted(const sinew_rig_desc *desc, const sinew_host_property *hosted,
                                               uint32_t count, sinew_rig **out, sinew_error *error);

/* Sends the channels of one name to a host's path. Without a route, a node's channels go to
 * "Transform.translation", "Transform.rotation", "Transform.scale" and "MorphWeights.weights", a glTF pointer
 * goes nowhere, and any other property goes to its own path. */
typedef struct sinew_route {
    const char *from; /* As sinew_channel names it. A `*` stands for any index in a glTF pointer. */
    const char *to;   /* NULL: nowhere. */
} sinew_route;

/* Give one of the first three: what is written is what the graph or the clip drives, or all of the rig. */
typedef struct sinew_binding_desc {
    const sinew_graph *graph;
    const sinew_clip *clip;
    const sinew_rig *rig;
    const sinew_route *routes; /* The first that matches is taken. */
    uint32_t route_count;
    void *user; /* For resolvers and setters. */
} sinew_binding_desc;

/* Makes a binding, which joins one character's channels to objects, and starts with none attached.
 * Ownership: copies `desc`; free with sinew_binding_destroy.
 * Threads: any. Errors: ARGUMENT unless one of the graph, the clip and the rig is given. */
SINEW_API sinew_status sinew_binding_create(const sinew_binding_desc *desc, sinew_binding **out,
                                            sinew_error *error);

/* Ends a binding, and leaves its objects alone.
 * Ownership: frees it. Threads: none may be using it. Errors: none. */
SINEW_API void sinew_binding_destroy(sinew_binding *binding);

/* Binds the target's paths that start with the type's name to `object`, in place of any earlier one. There
 * may be none. Pointers, lists and handles are followed now. The time taken depends on those paths alone.
 * Ownership: `type`, `object` and what they lead to must not move until they are detached or attached again.
 * Threads: one at a time per binding. Errors: INVALID names the segment at fault, and leaves the target with
 * no object of that type. */
SINEW_API sinew_status sinew_binding_attach(sinew_binding *binding, uint64_t target, const sinew_type *type,
                                            void *object, sinew_error *error);

/* Forgets the target's object of that type, or for NULL all of its objects.
 * Ownership: gives those objects up. Threads: one at a time per binding. Errors: none. */
SINEW_API void sinew_binding_detach(sinew_binding *binding, uint64_t target, const sinew_type *type);

/* Where one channel goes. */
typedef struct sinew_link {
    const sinew_channel *channel;
    uint64_t target;  /* The channel's; for a glTF pointer of no node, sinew_target_id(0, "/materials/3", 0)
                         of the pointer as far as its first index. */
    const char *path; /* The host's, or NULL if it goes nowhere. */
    bool bound;
} sinew_link;

/* The number of links: one for each channel. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API uint32_t sinew_binding_link_count(const sinew_binding *binding);

/* Where one channel goes, and whether an object receives it.
 * Ownership: the binding's. Threads: any. Errors: NULL past the last. */
SINEW_API const sinew_link *sinew_binding_link(const sinew_binding *binding, uint32_t link);

/* Stores every bound value.
 * Ownership: borrows. Threads: one at a time per binding and per object. Errors: ARGUMENT for a pose of
 * another rig. */
SINEW_API sinew_status sinew_binding_write(sinew_binding *binding, const sinew_pose *pose,
                                           sinew_error *error);

/* Advances the player by `seconds`, evaluates it and writes the result.
 * Ownership: borrows. Threads: one at a time per binding, per player and per object. Errors: ARGUMENT unless
 * the binding was made from the player's graph, and `seconds` is finite. */
SINEW_API sinew_status sinew_binding_update(sinew_binding *binding, sinew_player *player, double seconds,
                                            sinew_error *error);

SINEW_END_DECLS

#endif
