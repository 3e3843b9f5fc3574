#include "io/gltf/write/save_tree.h"

#include "io/json/lookup.h"

#include <stdarg.h>
#include <stdio.h>

static snw_branch *find(const snw_tree *tree, const char *pointer, size_t size) {
    const uint32_t index = snw_map_find(&tree->indices, pointer, size);
    return index == SINEW_NONE ? NULL : tree->branches[index];
}

static snw_branch *add(snw_tree *tree, snw_branch *parent, const char *token, size_t size) {
    char pointer[SNW_TREE_MAX_POINTER];
    snprintf(pointer, sizeof pointer, "%s/%.*s", parent->parent ? parent->pointer : "", (int)size, token);
    const char *kept = snw_arena_string(tree->arena, pointer);
    snw_branch *made = SNW_NEW(tree->arena, snw_branch, 1);
    const size_t index = tree->indices.count;
    snw_branch **branches = (snw_branch **)snw_arena_grow(tree->arena, (void *)tree->branches, index,
                                                          &tree->capacity, sizeof(snw_branch *));
    if (!made || !branches) {
        return NULL;
    }
    tree->branches = branches;
    branches[index] = made;
    *made = (snw_branch){.parent = parent, .pointer = kept};
    snw_map_add(&tree->indices, tree->arena, kept, strlen(kept), (uint32_t)index);
    *(parent->last ? &parent->last->next : &parent->first) = made;
    parent->last = made;
    parent->count++;
    return made;
}

static snw_branch *add_through(snw_tree *tree, snw_branch *parent, const char *token, size_t size) {
    const uint32_t index = snw_json_token_index(token, size);
    parent->is_array = index != SINEW_NONE;
    while (parent->is_array && parent->count < index) {
        char skipped[16];
        if (!add(tree, parent, skipped, (size_t)snprintf(skipped, sizeof skipped, "%u", parent->count))) {
            return NULL;
        }
    }
    return add(tree, parent, token, size);
}

void snw_tree_put(snw_tree *tree, const char *text, const char *format, ...) {
    char pointer[SNW_TREE_MAX_POINTER];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(pointer, sizeof pointer, format, arguments);
    va_end(arguments);
    snw_branch *at = &tree->root;
    for (const char *slash = pointer; at && *slash;) {
        const char *token = slash + 1;
        slash = token + strcspn(token, "/");
        snw_branch *known = find(tree, pointer, (size_t)(slash - pointer));
        at = known ? known : add_through(tree, at, token, (size_t)(slash - token));
    }
    if (at && text && !at->text) {
        at->text = snw_arena_string(tree->arena, text);
    }
}

const snw_branch *snw_tree_find(const snw_tree *tree, const char *format, ...) {
    char pointer[SNW_TREE_MAX_POINTER];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(pointer, sizeof pointer, format, arguments);
    va_end(arguments);
    return find(tree, pointer, strlen(pointer));
}

static void start_line(snw_text *out, bool wanted, size_t depth) {
    if (wanted) {
        snw_text_char(out, '\n');
        snw_text_repeat(out, ' ', 2 * depth);
    }
}

void snw_tree_write(const snw_tree *tree, size_t indented_levels, snw_text *out) {
    size_t depth = 0;
    for (const snw_branch *at = &tree->root; at; at = at->next) {
        for (;; at = at->first, depth++) {
            start_line(out, depth && depth <= indented_levels, depth);
            if (at->parent && !at->parent->is_array) {
                snw_text_printf(out, "\"%s\":", strrchr(at->pointer, '/') + 1);
            }
            if (!at->first) {
                break;
            }
            snw_text_char(out, at->is_array ? '[' : '{');
        }
        snw_text_add(out, at->text ? at->text : "{}");
        for (; !at->next && at->parent; depth--) {
            at = at->parent;
            start_line(out, depth <= indented_levels, depth - 1);
            snw_text_char(out, at->is_array ? ']' : '}');
        }
        snw_text_add(out, at->next ? "," : "");
    }
    start_line(out, indented_levels > 0, 0);
}
