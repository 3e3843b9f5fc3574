#include "io/gltf/write/tree.h"

#include "io/json/lookup.h"
#include "io/text/number.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

snw_branch *snw_tree_make(snw_arena *arena) {
    return SNW_COPY(arena, snw_branch, (&(snw_branch){.arena = arena, .type = SNW_JSON_OBJECT}), 1);
}

/* `key` is kept. */
static snw_branch *add(snw_branch *parent, const char *key) {
    snw_branch *made = snw_tree_make(parent->arena);
    snw_branch **children = (snw_branch **)snw_arena_grow(
        parent->arena, (void *)parent->children, parent->count, &parent->capacity, sizeof(snw_branch *));
    if (!made || !children) {
        return NULL;
    }
    made->parent = parent;
    made->key = key;
    parent->children = children;
    return children[parent->count++] = made;
}

snw_branch *snw_tree_add(snw_branch *object, const char *key) {
    return object ? add(object, snw_arena_string(object->arena, key)) : NULL;
}

/* Of repeated keys the last counts, so a change removes the others. */
static snw_branch *member(snw_branch *object, const char *key, bool makes) {
    snw_branch *found = NULL;
    for (size_t i = 0; object->type == SNW_JSON_OBJECT && i < object->count; i++) {
        snw_branch *child = object->children[i];
        if (child->type != SNW_JSON_ABSENT && strcmp(child->key, key) == 0) {
            if (found && makes) {
                found->type = SNW_JSON_ABSENT;
            }
            found = child;
        }
    }
    return found || !makes ? found : snw_tree_add(object, key);
}

static snw_branch *step(snw_branch *at, const char *token, bool makes) {
    const size_t index = strcmp(token, "-") == 0 ? (at->type == SNW_JSON_ARRAY ? at->count : 0)
                                                 : snw_json_token_index(token, strlen(token));
    const snw_json_type type = index == SINEW_NONE ? SNW_JSON_OBJECT : SNW_JSON_ARRAY;
    if (makes && at->type != type) {
        at->type = type;
        at->count = 0;
    }
    if (type == SNW_JSON_OBJECT) {
        return member(at, token, makes);
    }
    while (makes && at->count <= index && add(at, NULL)) {
    }
    return at->type == type && index < at->count ? at->children[index] : NULL;
}

static snw_branch *follow(snw_branch *at, bool makes, const char *format, va_list arguments) {
    char path[SNW_TREE_MAX_PATH];
    (void)vsnprintf(path, sizeof path, format, arguments);
    for (char *token = path; at && *token;) {
        char *end = token + strcspn(token, "/");
        const bool is_last = !*end;
        *end = 0;
        at = step(at, token, makes);
        token = end + !is_last;
    }
    return at;
}

snw_branch *snw_tree_at(snw_branch *from, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    from = follow(from, true, format, arguments);
    va_end(arguments);
    return from;
}

snw_branch *snw_tree_find(snw_branch *from, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    from = follow(from, false, format, arguments);
    va_end(arguments);
    return from;
}

static snw_branch *set(snw_branch *from, const char *path, snw_json_type type, const char *text) {
    snw_branch *branch = *path ? snw_tree_at(from, "%s", path) : from;
    if (branch) {
        branch->type = type;
        branch->count = 0;
        branch->text = snw_arena_string(branch->arena, text);
    }
    return branch;
}

snw_branch *snw_tree_array(snw_branch *from, const char *path) {
    return set(from, path, SNW_JSON_ARRAY, NULL);
}

void snw_tree_integer(snw_branch *from, const char *path, uint64_t value) {
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%" PRIu64, value);
    set(from, path, SNW_JSON_NUMBER, digits);
}

void snw_tree_double(snw_branch *from, const char *path, double value) {
    const snw_number number = snw_number_double(value);
    set(from, path, SNW_JSON_NUMBER, number.text);
}

void snw_tree_float(snw_branch *from, const char *path, float value) {
    const snw_number number = snw_number_float(value);
    set(from, path, SNW_JSON_NUMBER, number.text);
}

void snw_tree_floats(snw_branch *from, const char *path, const float *values, size_t count) {
    snw_branch *array = snw_tree_array(from, path);
    for (size_t i = 0; i < count; i++) {
        snw_tree_float(array, "-", values[i]);
    }
}

void snw_tree_bool(snw_branch *from, const char *path, bool value) {
    set(from, path, SNW_JSON_BOOL, value ? "true" : "false");
}

void snw_tree_string(snw_branch *from, const char *path, const char *value) {
    set(from, path, SNW_JSON_STRING, value);
}

void snw_tree_remove(snw_branch *from, const char *path) {
    if (snw_tree_find(from, "%s", path)) {
        set(from, path, SNW_JSON_ABSENT, NULL);
    }
}

static void copy_scalar(snw_branch *to, snw_json value) {
    const snw_json_node *node = value.node;
    char digits[sizeof(snw_number) + 2];
    if (node->type == SNW_JSON_STRING) {
        to->text = snw_json_name(to->arena, snw_json_text(value));
    } else if (node->type != SNW_JSON_NUMBER) {
        to->text = node->type == SNW_JSON_NULL ? "null" : snw_json_is_true(value) ? "true" : "false";
    } else if (node->form == SNW_JSON_UNSIGNED) {
        snw_tree_integer(to, "", node->as.whole);
    } else if (node->form == SNW_JSON_NEGATIVE) {
        (void)snprintf(digits, sizeof digits, "%" PRId64, node->as.negative);
        set(to, "", SNW_JSON_NUMBER, digits);
    } else { /* Some readers tell 1.0 from 1. */
        const snw_number number = snw_number_double(node->as.real);
        (void)snprintf(digits, sizeof digits, "%s%s", number.text, strpbrk(number.text, ".e") ? "" : ".0");
        set(to, "", SNW_JSON_NUMBER, digits);
    }
}

/* Values come in the text's order, and a container is whole once it has as many children as its capacity. */
snw_branch *snw_tree_copy(snw_branch *from, const char *path, snw_json value) {
    snw_branch *top = set(from, path, SNW_JSON_OBJECT, NULL);
    snw_branch *at = top;
    for (snw_json next = {0}; at && snw_json_exists(next = snw_json_next_value(value, next));) {
        if (next.node != value.node) {
            while (at->count == at->capacity) {
                at = at->parent;
            }
            const snw_json_string key = {(const char *)next.node + next.node->key_distance,
                                         next.node->key_size};
            at = add(at, at->type == SNW_JSON_OBJECT ? snw_json_name(at->arena, key) : NULL);
        }
        if (at) {
            at->type = snw_json_type_of(next);
            at->capacity = snw_json_count(next);
            at->children = at->capacity ? SNW_NEW(at->arena, snw_branch *, at->capacity) : NULL;
        }
        if (at && at->type < SNW_JSON_ARRAY) {
            copy_scalar(at, next);
        }
    }
    return top && top->arena->status == SINEW_OK ? top : NULL;
}

bool snw_tree_emit(const snw_branch *root, snw_emitter *json) {
    size_t next[SNW_EMIT_MAX_DEPTH] = {0}; /* The child to write, at each depth. */
    snw_emit_object(json, NULL);
    for (const snw_branch *at = root; json->depth;) {
        if (next[json->depth - 1] == at->count) {
            snw_emit_end(json);
            at = json->depth ? at->parent : root;
            continue;
        }
        const snw_branch *child = at->children[next[json->depth - 1]++];
        if (child->type >= SNW_JSON_ARRAY) {
            if (json->depth == SNW_EMIT_MAX_DEPTH) {
                return false;
            }
            next[json->depth] = 0;
            (child->type == SNW_JSON_ARRAY ? snw_emit_array : snw_emit_object)(json, child->key);
            at = child;
        } else if (child->type != SNW_JSON_ABSENT) {
            (child->type == SNW_JSON_STRING ? snw_emit_string : snw_emit_token)(json, child->key,
                                                                                child->text);
        }
    }
    return true;
}
