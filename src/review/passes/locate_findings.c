/* Finds the line and column that each finding's pointer names in a .gltf. The parser has accepted the text,
 * so this only steps over values. Each container on the way to a finding is scanned once. */
#include "review/passes/passes.h"

typedef struct cursor {
    const char *at, *end;
    uint32_t line, column;
} cursor;

/* A pointer, or the start of one. A parent comes before its children. */
typedef struct prefix {
    const char *text;
    size_t size;
    uint32_t parent;
    bool has_children;
    cursor start, end; /* `start.at` is NULL if the file has no such value. */
} prefix;

typedef struct prefixes {
    snw_map by_text;
    prefix *items;
    size_t capacity;
} prefixes;

static void step(cursor *text) {
    text->line += *text->at == '\n';
    text->column = *text->at == '\n' ? 1 : text->column + ((*text->at & 0xC0) != 0x80);
    text->at++;
}

/* False at the end of a container. */
static bool find_value(cursor *text) {
    while (text->at < text->end && strchr(",: \t\r\n", *text->at)) {
        step(text);
    }
    return text->at < text->end && *text->at != ']' && *text->at != '}';
}

static void skip_value(cursor *text) {
    bool in_string = false, escaped = false;
    for (int depth = 0; text->at < text->end; step(text)) {
        const char c = *text->at;
        if (in_string) {
            in_string = escaped || c != '"';
            escaped = !escaped && c == '\\';
        } else if (!depth && strchr(",:]} \t\r\n", c)) {
            return;
        } else {
            in_string = c == '"';
            depth += (c == '[' || c == '{') - (c == ']' || c == '}');
        }
    }
}

static void scan_children(const prefixes *all, const prefix *parent, snw_text *pointer) {
    cursor text = parent->start;
    const char kind = *text.at;
    step(&text);
    for (size_t index = 0; (kind == '{' || kind == '[') && find_value(&text); index++) {
        snw_text_clear(pointer);
        snw_text_bytes(pointer, parent->text, parent->size);
        if (kind == '{') {
            const char *key = text.at + 1;
            skip_value(&text);
            snw_text_printf(pointer, "/%.*s", (int)(text.at - 1 - key), key);
            find_value(&text);
        } else {
            snw_text_printf(pointer, "/%zu", index);
        }
        const cursor start = text;
        skip_value(&text);
        const uint32_t found = snw_map_find(&all->by_text, snw_text_string(pointer), pointer->size);
        if (found != SINEW_NONE && &all->items[found] > parent) {
            all->items[found].start = start;
            all->items[found].end = text;
        }
    }
}

/* Adds the pointer and all that it starts with. Gives its index, or SINEW_NONE if the arena failed. */
static uint32_t add_pointer(prefixes *all, snw_arena *arena, const char *pointer) {
    for (uint32_t parent = SINEW_NONE, size = 0;; size += 1 + (uint32_t)strcspn(pointer + size + 1, "/")) {
        const uint32_t next = (uint32_t)all->by_text.count;
        all->items = snw_arena_grow(arena, all->items, next, &all->capacity, sizeof(prefix));
        const uint32_t index =
            all->items ? snw_map_add(&all->by_text, arena, pointer, size, next) : SINEW_NONE;
        if (index == next && all->items) {
            all->items[index] = (prefix){.text = pointer, .size = size, .parent = parent};
        }
        if (index == SINEW_NONE || !all->items || !pointer[size]) {
            return index;
        }
        all->items[index].has_children = true;
        parent = index;
    }
}

void snw_locate_findings(snw_reviewer *reviewer) {
    sinew_review *review = reviewer->review;
    const snw_bytes input = reviewer->document.input;
    if (!reviewer->described) {
        return;
    }
    if (reviewer->document.is_glb) {
        memcpy(&review->json_chunk_size, input.data + 12, sizeof review->json_chunk_size);
        return;
    }
    uint32_t *indices = SNW_NEW(&reviewer->scratch, uint32_t, review->finding_count);
    prefixes all = {0};
    for (size_t i = 0; indices && i < review->finding_count && reviewer->scratch.status == SINEW_OK; i++) {
        indices[i] = add_pointer(&all, &reviewer->scratch, review->findings[i].shown.pointer);
    }
    if (!all.items || reviewer->scratch.status != SINEW_OK) {
        return;
    }
    /* A byte order mark takes no column, and a finding on the whole file is at its opening brace. */
    const char *bytes = (const char *)input.data;
    cursor text = {bytes + (input.data[0] == 0xEF ? 3 : 0), bytes + input.size, 1, 1};
    find_value(&text);
    all.items->start = text;
    step(&text);
    all.items->end = text;
    snw_text pointer = snw_text_make(&reviewer->scratch.allocator);
    for (const prefix *item = all.items; item < all.items + all.by_text.count; item++) {
        if (item->has_children && item->start.at) {
            scan_children(&all, item, &pointer);
        }
    }
    reviewer->scratch.status = pointer.status;
    snw_text_free(&pointer);
    for (size_t i = 0; i < review->finding_count; i++) {
        const prefix *item = &all.items[indices[i]];
        while (!item->start.at) {
            item = &all.items[item->parent];
        }
        review->findings[i].span =
            (snw_text_span){item->start.line, item->start.column, item->end.line, item->end.column};
    }
}
