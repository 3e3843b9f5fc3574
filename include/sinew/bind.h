/* Animating the host's own structs. Describe each struct once, attach objects to a binding by target id, and
 * a frame is then only stores. docs/properties.md has the rules of paths and types. */
#ifndef SINEW_BIND_H
#define SINEW_BIND_H

#include "sinew/color.h"
#include "sinew/player.h"

SINEW_BEGIN_DECLS

typedef struct sinew_type sinew_type;
typedef struct sinew_binding sinew_binding;

typedef enum sinew_field_kind { /* Append only. */
    SINEW_KIND_FLOAT = 0,
    SINEW_KIND_DOUBLE = 1,
    SINEW_KIND_INT32 = 2,
    SINEW_KIND_BOOL = 3,
    SINEW_KIND_ROTATION = 4,
    SINEW_KIND_COLOR = 5,
    SINEW_KIND_SETTER = 6,
    SINEW_KIND_STRUCT = 7,
    SINEW_KIND_POINTER = 8,
    SINEW_KIND_LIST = 9,
    SINEW_KIND_HANDLE = 10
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
    uint64_t reserved[2];
} sinew_field;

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
#define SINEW_FLOAT(S, member) SINEW_NUMBERS(S, member, SINEW_KIND_FLOAT, SINEW_IS_FLOAT)
#define SINEW_DOUBLE(S, member) SINEW_NUMBERS(S, member, SINEW_KIND_DOUBLE, SINEW_IS_DOUBLE)
#define SINEW_INT32(S, member) SINEW_NUMBERS(S, member, SINEW_KIND_INT32, SINEW_IS_INT32)
#define SINEW_BOOL(S, member) SINEW_NUMBERS(S, member, SINEW_KIND_BOOL, SINEW_IS_BOOL)

/* Four floats or four doubles: x, y, z, w. */
#define SINEW_ROTATION(S, member) \
    SINEW_NUMBERS(S, member, SINEW_KIND_ROTATION, SINEW_IS_FLOAT | SINEW_IS_DOUBLE)

/* Three floats in `space`, or four with alpha. Keys and poses hold the colour in the space `mixed`. */
#define SINEW_COLOR(S, member, space, mixed) \
    {#member, SINEW_KIND_COLOR, SINEW_OFFSET_IF(S, member, SINEW_IS_FLOAT), SINEW_SIZE_OF(S, member), \
     NULL, 0, 0, NULL, NULL, SINEW_VALUE_FLOAT, space, mixed, {0, 0}}

/* A struct of that sinew_type, or a pointer to one; or an array of either. */
#define SINEW_STRUCT(S, member, type) SINEW_MEMBER(S, member, SINEW_KIND_STRUCT, &(type), NULL)
#define SINEW_POINTER(S, member, type) SINEW_MEMBER(S, member, SINEW_KIND_POINTER, &(type), NULL)

/* Anything that `resolve` turns into a struct of that type. */
#define SINEW_HANDLE(S, member, type, resolve) SINEW_MEMBER(S, member, SINEW_KIND_HANDLE, &(type), resolve)

/* A pointer to as many structs, or floats, as the member `length` says: an integer of 32 or 64 bits. */
#define SINEW_LIST(S, member, length, type) SINEW_COUNTED(S, member, offsetof(S, member), length, &(type))
#define SINEW_FLOAT_LIST(S, member, length) \
    SINEW_COUNTED(S, member, SINEW_OFFSET_IF(S, member, SINEW_IS_FLOAT_POINTER), length, NULL)

/* No member: `set` is called with the struct and `width` floats. */
#define SINEW_SETTER(name, value_type, width, set) \
    {name, SINEW_KIND_SETTER, 0, (width) * sizeof(float), NULL, 0, 0, NULL, set, value_type, \
     SINEW_NO_SPACES, {0, 0}}

/* The parts of the macros above. */
#define SINEW_SIZE_OF(S, member) (sizeof(((S *)0)->member)) /* NOLINT(bugprone-sizeof-expression) */
#define SINEW_NO_SPACES SINEW_COLOR_LINEAR_RGB, SINEW_COLOR_LINEAR_RGB
#define SINEW_MEMBER(S, member, kind, type, resolve) \
    {#member, kind, offsetof(S, member), SINEW_SIZE_OF(S, member), type, 0, 0, resolve, NULL, \
     SINEW_VALUE_FLOAT, SINEW_NO_SPACES, {0, 0}}
#define SINEW_NUMBERS(S, member, kind, wanted) \
    {#member, kind, SINEW_OFFSET_IF(S, member, wanted), SINEW_SIZE_OF(S, member), NULL, 0, 0, NULL, NULL, \
     SINEW_VALUE_FLOAT, SINEW_NO_SPACES, {0, 0}}
#define SINEW_COUNTED(S, member, offset, length, type) \
    {#member, SINEW_KIND_LIST, offset, sizeof(void *), type, offsetof(S, length), \
     SINEW_SIZE_OF(S, length), NULL, NULL, SINEW_VALUE_FLOAT, SINEW_NO_SPACES, {0, 0}}

/* SINEW_OFFSET_IF is offsetof, for a member that may be what is `wanted`. A struct may be any numbers. */
enum {
    SINEW_IS_FLOAT = 1, SINEW_IS_DOUBLE = 2, SINEW_IS_INT32 = 4, SINEW_IS_BOOL = 8, SINEW_IS_STRUCT = 15,
    SINEW_IS_FLOAT_POINTER = 16
};
#define SINEW_KNOWN_TYPES(X) \
    X(float, SINEW_IS_FLOAT) X(double, SINEW_IS_DOUBLE) X(long double, 0) X(bool, SINEW_IS_BOOL) \
    X(char, SINEW_IS_BOOL) X(signed char, SINEW_IS_BOOL) X(unsigned char, SINEW_IS_BOOL) \
    X(short, 0) X(unsigned short, 0) X(int, SINEW_IS_INT32) X(unsigned, SINEW_IS_INT32) \
    X(long, sizeof(long) == 4 ? SINEW_IS_INT32 : 0) X(unsigned long, sizeof(long) == 4 ? SINEW_IS_INT32 : 0) \
    X(long long, 0) X(unsigned long long, 0) X(float *, SINEW_IS_FLOAT_POINTER) X(double *, 0)
#define SINEW_WRONG_TYPE "the member is not of the type that its macro describes"

/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression) */
#ifdef __cplusplus
extern "C++" {
template <class T> struct sinew_type_is { static const int value = SINEW_IS_STRUCT; };
template <class T, size_t N> struct sinew_type_is<T[N]> : sinew_type_is<T> {};
#define SINEW_TYPE_IS(T, is) template <> struct sinew_type_is<T> { static const int value = is; };
SINEW_KNOWN_TYPES(SINEW_TYPE_IS)
template <class T, int wanted> struct sinew_type_check {
    static_assert((sinew_type_is<T>::value & wanted) != 0, SINEW_WRONG_TYPE);
};
}
#define SINEW_OFFSET_IF(S, member, wanted) \
    (offsetof(S, member) + 0 * sizeof(sinew_type_check<decltype(((S *)0)->member), (wanted)>))
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define SINEW_TYPE_IS(T, is) T *: is, T (*)[]: is,
#define SINEW_OFFSET_IF(S, member, wanted) \
    (offsetof(S, member) + 0 * sizeof(struct { \
        _Static_assert(_Generic(&((S *)0)->member, SINEW_KNOWN_TYPES(SINEW_TYPE_IS) default: SINEW_IS_STRUCT) & \
                       (wanted), #S "." #member ": " SINEW_WRONG_TYPE); \
        char unused; \
    }))
#else
#define SINEW_OFFSET_IF(S, member, wanted) offsetof(S, member)
#endif
/* NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression) */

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
 * takes its type, width and rest value from its field. Paths fail as in sinew_binding_attach. */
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
    uint64_t reserved[4];
} sinew_binding_desc;

/* A binding joins one character's channels to objects, and starts with none attached. Only its creation
 * allocates. Destroy it before its graph and its rig. */
SINEW_API sinew_status sinew_binding_create(const sinew_binding_desc *desc, sinew_binding **out,
                                            sinew_error *error);
SINEW_API void sinew_binding_destroy(sinew_binding *binding);

/* Binds the target's paths that start with the type's name to `object`, in place of any earlier one. There
 * may be none. The time taken depends on those paths alone. Pointers, lists and handles are followed now:
 * `type`, `object` and what they lead to must stay in place until they are detached or attached again.
 * SINEW_ERROR_INVALID names the segment at fault, and leaves the target with no object of that type. */
SINEW_API sinew_status sinew_binding_attach(sinew_binding *binding, uint64_t target, const sinew_type *type,
                                            void *object, sinew_error *error);

/* Forgets the target's object of that type, or for NULL all of its objects. */
SINEW_API void sinew_binding_detach(sinew_binding *binding, uint64_t target, const sinew_type *type);

/* Where one channel goes. */
typedef struct sinew_link {
    sinew_channel channel;
    uint64_t target;  /* The channel's; for a glTF pointer of no node, sinew_target_id(0, "/materials/3", 0)
                         of the pointer as far as its first index. */
    const char *path; /* The host's, or NULL if it goes nowhere. */
    bool bound;
} sinew_link;

/* One for each channel; NULL past the last. */
SINEW_API const sinew_link *sinew_binding_link(const sinew_binding *binding, uint32_t link);

/* Stores every bound value. The only failure is SINEW_ERROR_ARGUMENT, for a pose of another rig. */
SINEW_API sinew_status sinew_binding_write(sinew_binding *binding, const sinew_pose *pose,
                                           sinew_error *error);

/* Advances the player by `seconds`, evaluates it and writes the result. SINEW_ERROR_ARGUMENT unless the
 * binding was made from the player's graph, and `seconds` is finite. */
SINEW_API sinew_status sinew_binding_update(sinew_binding *binding, sinew_player *player, double seconds,
                                            sinew_error *error);

SINEW_END_DECLS

#endif
