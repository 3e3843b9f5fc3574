/* Follows a path one segment at a time. Each failure names the segment. */
#include "runtime/bind/path.h"

#include "runtime/base/error.h"

#include <stdio.h>
#include <string.h>

/* How far a path has been followed: `count` items of a field, or the object at its start. */
typedef struct cursor {
    const char *path;
    const char *segment, *end; /* The segment that is being followed. */
    void *user;
    sinew_error *error;
    const sinew_field *field;
    sinew_field_kind kind; /* Never a list or a handle: those are followed at once. */
    unsigned char *address;
    size_t count, item_size;
    bool is_item; /* Of an array or a vector, so it takes no further index. */
} cursor;

#define REFUSE(at, format, ...)                                                                 \
    SNW_FAIL((at)->error, SINEW_ERROR_INVALID, "\"%s\" fails at \"%.*s\": " format, (at)->path, \
             (int)((at)->end - (at)->segment), (at)->segment, __VA_ARGS__)

static const char digits[] = "0123456789";

size_t snw_path_type_length(const char *path) {
    size_t length = 0;
    for (size_t depth = 0; path[length] && (depth || !strchr(".[#", path[length])); length++) {
        depth += path[length] == '<';
        depth -= depth && path[length] == '>';
    }
    return length;
}

/* SIZE_MAX unless the text is a number that could be an index. */
static size_t parse_index(const char *text, size_t length) {
    if (length == 0 || length > 9 || strspn(text, digits) < length) {
        return SIZE_MAX;
    }
    size_t index = 0;
    for (size_t i = 0; i < length; i++) {
        index = 10 * index + (size_t)(text[i] - '0');
    }
    return index;
}

static bool holds_structs(const cursor *at) {
    return at->kind == SINEW_FIELD_STRUCT || at->kind == SINEW_FIELD_POINTER;
}

/* 0 if the description cannot be right. */
static size_t item_size_of(const sinew_field *field) {
    const size_t size = field->size;
    const bool is_typed = field->type && field->type->name && field->type->size;
    switch (field->kind) {
    case SINEW_FIELD_FLOAT:
    case SINEW_FIELD_INT32:
        return 4;
    case SINEW_FIELD_DOUBLE:
        return sizeof(double);
    case SINEW_FIELD_BOOL:
        return sizeof(bool);
    case SINEW_FIELD_ROTATION:
        return size == 4 * sizeof(float) || size == 4 * sizeof(double) ? size / 4 : 0;
    case SINEW_FIELD_COLOR:
        return (size == 3 * sizeof(float) || size == 4 * sizeof(float)) &&
                       (unsigned)field->space <= SINEW_COLOR_OKLCH &&
                       (unsigned)field->mixed <= SINEW_COLOR_OKLCH
                   ? sizeof(float)
                   : 0;
    case SINEW_FIELD_SETTER:
        return field->set ? sizeof(float) : 0;
    case SINEW_FIELD_STRUCT:
        return is_typed ? field->type->size : 0;
    case SINEW_FIELD_POINTER:
        return is_typed ? sizeof(void *) : 0;
    case SINEW_FIELD_LIST:
        return (is_typed || !field->type) && (field->length_size == 4 || field->length_size == 8) ? size : 0;
    case SINEW_FIELD_HANDLE:
        return is_typed && field->resolve ? size : 0;
    default:
        return 0;
    }
}

/* Moves from a pointer, a list or a handle to what it leads to. */
static sinew_status follow(cursor *at) {
    const sinew_field *field = at->field;
    if (at->address) {
        if (at->kind == SINEW_FIELD_HANDLE) {
            at->address = field->resolve(at->address, at->user);
        } else {
            memcpy(&at->address, at->address, sizeof(void *));
        }
        if (!at->address) {
            return REFUSE(at, "\"%s\" %s", field->name,
                          at->kind == SINEW_FIELD_HANDLE ? "is a handle to nothing" : "is NULL");
        }
    }
    at->kind = field->type ? SINEW_FIELD_STRUCT : SINEW_FIELD_FLOAT;
    at->item_size = field->type ? field->type->size : sizeof(float);
    return SINEW_OK;
}

/* A negative length is none. */
static size_t list_length(const sinew_field *field, const unsigned char *owner) {
    int32_t narrow = 0;
    int64_t wide = 0;
    memcpy(field->length_size == 4 ? (void *)&narrow : (void *)&wide, owner + field->length_offset,
           field->length_size);
    return narrow + wide > 0 ? (size_t)(narrow + wide) : 0;
}

static sinew_status enter_field(cursor *at, const sinew_field *field) {
    const unsigned char *owner = at->address;
    at->item_size = item_size_of(field);
    if (!at->item_size || !field->size || field->size % at->item_size) {
        return REFUSE(at, "the description of \"%s\" does not fit a member of %zu bytes", field->name,
                      field->size);
    }
    at->field = field;
    at->kind = field->kind;
    at->count = field->size / at->item_size;
    at->is_item = false;
    at->address = owner ? at->address + field->offset : NULL;
    if (field->kind == SINEW_FIELD_LIST) {
        if (!owner) {
            return REFUSE(at, "the length of \"%s\" is not known without an object", field->name);
        }
        at->count = list_length(field, owner);
    }
    return field->kind == SINEW_FIELD_LIST || field->kind == SINEW_FIELD_HANDLE ? follow(at) : SINEW_OK;
}

static sinew_status enter_item(cursor *at, size_t index) {
    const sinew_field *field = at->field;
    if (at->is_item) {
        return REFUSE(at, "%s", "what comes before it is not an array");
    }
    if (index >= at->count) {
        return REFUSE(at, "the index is out of range: \"%s\" has %zu", field->name, at->count);
    }
    const bool is_converted = at->kind == SINEW_FIELD_COLOR && field->space != field->mixed && index < 3;
    if (is_converted || at->kind == SINEW_FIELD_ROTATION || at->kind == SINEW_FIELD_SETTER) {
        return REFUSE(at, "\"%s\" can only be written whole", field->name);
    }
    at->kind = at->kind == SINEW_FIELD_COLOR ? SINEW_FIELD_FLOAT : at->kind;
    at->address = at->address ? at->address + index * at->item_size : NULL;
    at->count = 1;
    at->is_item = true;
    return SINEW_OK;
}

static sinew_status enter_component(cursor *at, const char *name, size_t length) {
    const char *letters = at->kind == SINEW_FIELD_COLOR ? "rgba" : "xyzw";
    const char *letter = length == 1 ? strchr(letters, *name) : NULL;
    const size_t index = letter ? (size_t)(letter - letters) : parse_index(name, length);
    if (index != SIZE_MAX && at->count > 1) {
        return enter_item(at, index);
    }
    return at->count == 1 ? REFUSE(at, "%s", "a single value has no fields")
                          : REFUSE(at, "\"%s\" has only the components %.*s", at->field->name,
                                   (int)(at->count < 4 ? 3 * at->count - 2 : 10),
                                   *letters == 'r' ? "r, g, b, a" : "x, y, z, w");
}

/* By name, or else by position. */
static const sinew_field *find_field(const sinew_type *type, const char *name, size_t length) {
    for (size_t i = 0; i < type->field_count; i++) {
        if (strncmp(type->fields[i].name, name, length) == 0 && !type->fields[i].name[length]) {
            return &type->fields[i];
        }
    }
    const size_t position = parse_index(name, length);
    return position < type->field_count ? &type->fields[position] : NULL;
}

static sinew_status refuse_with_fields(const cursor *at, const char *fault) {
    const sinew_type *type = at->field->type;
    char names[sizeof at->error->message] = "none";
    for (size_t i = 0, used = 0; i < type->field_count && used < sizeof names; i++) {
        used +=
            (size_t)snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", type->fields[i].name);
    }
    return REFUSE(at, "%s; the fields of %s are: %s", fault, type->name, names);
}

static sinew_status enter_struct(cursor *at) {
    if (at->count != 1 || (at->field->kind == SINEW_FIELD_LIST && !at->is_item)) {
        return REFUSE(at, "\"%s\" is an array of %zu, and needs an index", at->field->name, at->count);
    }
    return at->kind == SINEW_FIELD_POINTER ? follow(at) : SINEW_OK;
}

static sinew_status enter_member(cursor *at, const char *name, size_t length) {
    SNW_TRY(enter_struct(at));
    const sinew_type *type = at->field->type;
    const sinew_field *field = find_field(type, name, length);
    /* A wrapper around one pointer or handle has the fields of what that leads to. */
    if (!field && type->field_count == 1 &&
        (type->fields->kind == SINEW_FIELD_POINTER || type->fields->kind == SINEW_FIELD_HANDLE)) {
        SNW_TRY(enter_field(at, type->fields));
        SNW_TRY(enter_struct(at));
        field = find_field(type->fields->type, name, length);
    }
    return field ? enter_field(at, field) : refuse_with_fields(at, "there is no such field");
}

static sinew_status take_segment(cursor *at) {
    const char *name = at->end + 1;
    const size_t length = strcspn(name, ".[]#");
    at->segment = at->end;
    at->end = name + length;
    if (*at->segment == '.' || *at->segment == '#') {
        return holds_structs(at) ? enter_member(at, name, length) : enter_component(at, name, length);
    }
    const bool is_closed = *at->end == ']';
    at->end += is_closed;
    if (*at->segment != '[' || !is_closed || !length || strspn(name, digits) != length) {
        return REFUSE(at, "%s", "a segment is .name, #position or [index]");
    }
    return enter_item(at, parse_index(name, length));
}

static snw_leaf leaf_at(const cursor *at) {
    const sinew_field *field = at->field;
    snw_leaf leaf = {at->address,  at->kind,     field->value_type, at->count,
                     field->space, field->mixed, field->set,        at->is_item};
    if (at->kind == SINEW_FIELD_ROTATION) {
        leaf.kind = at->item_size == sizeof(float) ? SINEW_FIELD_FLOAT : SINEW_FIELD_DOUBLE;
        leaf.type = SINEW_VALUE_ROTATION;
    } else if (at->kind == SINEW_FIELD_BOOL) {
        leaf.type = SINEW_VALUE_BOOL;
    }
    return leaf;
}

sinew_status snw_path_resolve(const char *path, const sinew_type *type, void *object, void *user,
                              snw_leaf *out, sinew_error *error) {
    const size_t length = snw_path_type_length(path);
    const sinew_field whole = {.name = type->name, .kind = SINEW_FIELD_STRUCT, .type = type};
    cursor at = {path, path, path + length, user, error, &whole, whole.kind, object, 1, type->size, true};
    if (strncmp(path, type->name, length) != 0 || type->name[length]) {
        return REFUSE(&at, "the object's type is %s", type->name);
    }
    while (*at.end) {
        SNW_TRY(take_segment(&at));
    }
    if (holds_structs(&at)) {
        return refuse_with_fields(&at, "it ends at a struct, not at a value");
    }
    *out = leaf_at(&at);
    return SINEW_OK;
}
