#include "io/gltf/write/json.h"

#include "io/text/number.h"

#include <inttypes.h>
#include <stdio.h>

/* The edits of one value form a ring, so that the last leads to the first. */
typedef struct snw_edit {
    struct snw_edit *next;
    const char *key;
    const char *text; /* With no key either, the value itself is dropped. */
} edit;

typedef struct level {
    snw_json container;
    snw_json_cursor cursor;
    bool has_members;
} level;

typedef struct printer {
    const snw_editor *editor;
    snw_text *out;
    size_t indented_levels;
    level *levels;
    size_t depth;
    size_t capacity;
} printer;

bool snw_editor_init(snw_editor *editor, snw_arena *arena, snw_json root) {
    *editor = (snw_editor){arena, root, SNW_NEW(arena, edit *, (size_t)(snw_json_after(root) - root.node))};
    return editor->edits != NULL;
}

static edit **last_edit(const snw_editor *editor, snw_json value) {
    return &editor->edits[value.node - editor->root.node];
}

static const edit *next_edit(const snw_editor *editor, snw_json value, const edit *previous) {
    const edit *last = *last_edit(editor, value);
    if (previous == last) {
        return NULL;
    }
    return previous ? previous->next : last->next;
}

void snw_edit(snw_editor *editor, snw_json container, const char *key, const char *text) {
    edit *made = snw_json_exists(container) ? SNW_NEW(editor->arena, edit, 1) : NULL;
    if (made) {
        edit **last = last_edit(editor, container);
        *made =
            (edit){*last ? (*last)->next : made, key, text ? snw_arena_string(editor->arena, text) : NULL};
        if (*last) {
            (*last)->next = made;
        }
        *last = made;
    }
}

void snw_edit_number(snw_editor *editor, snw_json object, const char *key, uint64_t number) {
    char text[24];
    snprintf(text, sizeof text, "%" PRIu64, number);
    snw_edit(editor, object, key, text);
}

void snw_edit_drop(snw_editor *editor, snw_json item) {
    snw_edit(editor, item, NULL, NULL);
}

/* A parsed string is valid UTF-8, and may hold a NUL. */
static void print_string(snw_text *out, snw_json_string string) {
    size_t done = 0;
    snw_text_char(out, '"');
    for (size_t i = 0; i < string.size; i++) {
        const unsigned char c = (unsigned char)string.bytes[i];
        if (c < ' ' || c == '"' || c == '\\') {
            snw_text_bytes(out, string.bytes + done, i - done);
            snw_text_printf(out, c < ' ' ? "\\u%04x" : "\\%c", c);
            done = i + 1;
        }
    }
    snw_text_bytes(out, string.bytes + done, string.size - done);
    snw_text_char(out, '"');
}

static void print_scalar(snw_text *out, snw_json value) {
    const snw_json_node *node = value.node;
    if (node->type == SNW_JSON_STRING) {
        print_string(out, snw_json_text(value));
    } else if (node->form == SNW_JSON_NEGATIVE) {
        snw_text_printf(out, "%" PRId64, node->as.negative);
    } else if (node->form == SNW_JSON_UNSIGNED) {
        snw_text_printf(out, "%" PRIu64, node->as.whole);
    } else if (node->type == SNW_JSON_NUMBER) {
        const snw_number number = snw_number_double(node->as.real);
        snw_text_printf(out, "%s%s", number.text, strpbrk(number.text, ".e") ? "" : ".0");
    } else if (node->type == SNW_JSON_NULL) {
        snw_text_add(out, "null");
    } else {
        snw_text_add(out, snw_json_is_true(value) ? "true" : "false");
    }
}

static void start_line(const printer *p, size_t indent) {
    if (p->depth <= p->indented_levels) {
        snw_text_char(p->out, '\n');
        snw_text_repeat(p->out, ' ', 2 * indent);
    }
}

static void start_member(const printer *p, level *at, snw_json_string key) {
    snw_text_add(p->out, at->has_members ? "," : "");
    at->has_members = true;
    start_line(p, p->depth);
    if (snw_json_type_of(at->container) == SNW_JSON_OBJECT) {
        print_string(p->out, key);
        snw_text_add(p->out, p->depth <= p->indented_levels ? ": " : ":");
    }
}

static void start_value(printer *p, snw_json value) {
    const snw_json_type type = snw_json_type_of(value);
    if (type != SNW_JSON_OBJECT && type != SNW_JSON_ARRAY) {
        print_scalar(p->out, value);
        return;
    }
    p->levels = snw_arena_grow(p->editor->arena, p->levels, p->depth, &p->capacity, sizeof *p->levels);
    if (p->levels) {
        p->levels[p->depth++] = (level){value, snw_json_enter(value, type), false};
        snw_text_char(p->out, type == SNW_JSON_OBJECT ? '{' : '[');
    }
}

static void print_member(printer *p, level *at) {
    const bool in_object = snw_json_type_of(at->container) == SNW_JSON_OBJECT;
    for (const edit *e = NULL; in_object && (e = next_edit(p->editor, at->container, e));) {
        if (e->key && snw_json_equals(at->cursor.key, e->key)) {
            if (e->text) {
                start_member(p, at, at->cursor.key);
                snw_text_add(p->out, e->text);
            }
            return;
        }
    }
    const edit *last = *last_edit(p->editor, at->cursor.value);
    if (!last || last->key || last->text) {
        start_member(p, at, at->cursor.key);
        start_value(p, at->cursor.value);
    }
}

static void finish_container(printer *p, level *at) {
    const bool is_object = snw_json_type_of(at->container) == SNW_JSON_OBJECT;
    for (const edit *e = NULL; (e = next_edit(p->editor, at->container, e));) {
        if (e->text &&
            (e->key ? is_object && !snw_json_exists(snw_json_get(at->container, e->key)) : !is_object)) {
            start_member(p, at, (snw_json_string){e->key ? e->key : "", e->key ? strlen(e->key) : 0});
            snw_text_add(p->out, e->text);
        }
    }
    if (at->has_members) {
        start_line(p, p->depth - 1);
    }
    snw_text_char(p->out, is_object ? '}' : ']');
    p->depth--;
}

void snw_write_json(const snw_editor *editor, snw_json value, size_t indented_levels, snw_text *out) {
    printer p = {.editor = editor, .out = out, .indented_levels = indented_levels};
    start_value(&p, value);
    while (p.levels && p.depth) {
        level *at = &p.levels[p.depth - 1];
        if (snw_json_type_of(at->container) == SNW_JSON_OBJECT ? snw_json_next_member(&at->cursor)
                                                               : snw_json_next_item(&at->cursor)) {
            print_member(&p, at);
        } else {
            finish_container(&p, at);
        }
    }
    snw_text_add(out, indented_levels ? "\n" : "");
}
