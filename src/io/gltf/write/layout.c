/* Decides where a document's bytes go when it is written again. Plain buffers are joined into one, and what
 * only retired accessors used is cut out of it, in multiples of ALIGNMENT so that every view stays aligned.
 */
#include "io/gltf/read/data.h"
#include "io/gltf/write/storage.h"
#include "runtime/base/sort.h"

typedef struct cut {
    uint64_t start, end; /* In the joined buffers. */
    uint64_t removed;    /* By the cuts before it. */
} cut;

typedef struct layout {
    snw_rewrite *rewrite;
    const snw_document *document;
    uint64_t *bases;   /* Where each buffer starts in the joined ones, or APART. */
    uint32_t *indices; /* Of each buffer in the result. */
    uint64_t *edges;   /* Where ranges start and end: an offset in words, above two bits of kind. */
    size_t edge_count;
    cut *cuts;
    size_t cut_count;
} layout;

#define APART UINT64_MAX

enum {
    ALIGNMENT =
        16, /* An extension may keep wider numbers than glTF does: EXT_structural_metadata has FLOAT64. */
    EDGE_END = 1,
    EDGE_LIVE = 2
};

/* Returns the index, or SINEW_NONE if the value is none. */
static uint32_t pin(const snw_rewrite *rewrite, snw_collection list, snw_json value) {
    const double index = snw_json_type_of(value) == SNW_JSON_NUMBER ? snw_json_number(value) : -1;
    if (index >= 0 && index < rewrite->document->counts[list] && index == (uint32_t)index) {
        rewrite->pins[list][(uint32_t)index]++;
        return (uint32_t)index;
    }
    return SINEW_NONE;
}

static void fix_index(const snw_rewrite *rewrite, snw_collection list, snw_json value) {
    const uint32_t index = pin(rewrite, list, value);
    if (index != SINEW_NONE) {
        rewrite->fixed[list][index] = true;
    }
}

/* Any whole number in what we do not understand may be an index, and a "buffer" may come with offsets.
 * `known` is a part to leave out. */
static void pin_unknown(snw_rewrite *rewrite, snw_json unknown, snw_json known) {
    for (snw_json at = {0}; snw_json_exists(at = snw_json_next_value(unknown, at));) {
        if (snw_json_exists(known) && at.node >= known.node && at.node < snw_json_after(known)) {
            continue;
        }
        fix_index(rewrite, SNW_VIEWS, at);
        fix_index(rewrite, SNW_ACCESSORS, at);
        rewrite->frozen = rewrite->frozen || snw_json_equals(snw_json_text(at), "buffer") ||
                          snw_json_exists(snw_json_get(at, "buffer"));
    }
}

static bool names_no_data(const char *extension) {
    static const char *const prefixes[] = {"KHR_materials_", "KHR_texture_",          "EXT_texture_",
                                           "KHR_lights_",    "KHR_animation_pointer", "KHR_node_",
                                           "KHR_meshopt_",   "EXT_meshopt_"};
    for (size_t i = 0; i < SNW_COUNT_OF(prefixes); i++) {
        if (strncmp(extension, prefixes[i], strlen(prefixes[i])) == 0) {
            return true;
        }
    }
    return false;
}

static void pin_attributes(const snw_rewrite *rewrite, snw_json attributes) {
    for (snw_json_cursor member = snw_json_members(attributes); snw_json_next_member(&member);) {
        pin(rewrite, SNW_ACCESSORS, member.value);
    }
}

void snw_rewrite_find_pins(snw_rewrite *rewrite) {
    const snw_document *document = rewrite->document;
    for (snw_json object = {0}; snw_json_exists(object = snw_json_next_object(document->json, object));) {
        const snw_json extras = snw_json_get(object, "extras");
        pin_unknown(rewrite, extras, snw_json_get(extras, "sinew"));
        for (snw_json_cursor e = snw_json_members(snw_json_get(object, "extensions"));
             snw_json_next_member(&e);) {
            pin_unknown(rewrite, names_no_data(e.key.bytes) ? (snw_json){0} : e.value, (snw_json){0});
        }
        pin(rewrite, SNW_ACCESSORS, snw_json_get(object, "indices"));
        pin(rewrite, SNW_ACCESSORS, snw_json_get(object, "inverseBindMatrices"));
        pin_attributes(rewrite, snw_json_get(object, "attributes"));
        for (snw_json_cursor target = snw_json_items(snw_json_get(object, "targets"));
             snw_json_next_item(&target);) {
            pin_attributes(rewrite, target.value);
        }
        if (!snw_json_exists(snw_json_get(object, "count"))) { /* An image or sparse data, not an accessor. */
            pin(rewrite, SNW_VIEWS, snw_json_get(object, "bufferView"));
        }
    }
    for (uint32_t i = 0; i < document->counts[SNW_VIEWS]; i++) {
        const snw_view *view = &document->views[i];
        const snw_range range = view->range;
        rewrite->frozen = rewrite->frozen || range.source == SINEW_NONE || (view->fault && !view->meshopt) ||
                          (view->meshopt && view->meshopt->range.source == SINEW_NONE);
        rewrite->indivisible[i] = view->stride || snw_json_exists(view->extensions);
    }
    for (uint32_t i = 0; i < document->counts[SNW_ACCESSORS]; i++) {
        const snw_accessor *accessor = &document->accessors[i];
        if (accessor->view != SINEW_NONE && (accessor->fault || !snw_has_format(accessor))) {
            rewrite->indivisible[accessor->view] = true;
        }
    }
}

void snw_rewrite_pin_keys(const snw_rewrite *rewrite, const snw_sampler *sampler) {
    if (sampler->input != SINEW_NONE) {
        rewrite->pins[SNW_ACCESSORS][sampler->input]++;
    }
    if (sampler->output != SINEW_NONE) {
        rewrite->pins[SNW_ACCESSORS][sampler->output]++;
    }
}

static void join_buffers(const layout *l) {
    snw_draft *draft = &l->rewrite->draft;
    uint64_t size = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < l->document->counts[SNW_BUFFERS]; i++) {
        snw_branch *json = snw_tree_at(draft->root, "buffers/%u", i);
        const snw_buffer *buffer = &l->document->buffers[i];
        const bool has_data = snw_buffer_has_data(l->document, i);
        const bool is_plain = has_data && !snw_tree_find(json, "extensions");
        const bool joins = !l->rewrite->frozen && !snw_tree_find(json, "extras");
        l->bases[i] = is_plain && (!draft->buffer_json || joins) ? size : APART;
        if (l->bases[i] == APART) {
            l->indices[i] = count++;
            if (has_data) {
                snw_draft_embed(json, SNW_BUFFER_TYPE,
                                (snw_bytes){buffer->bytes.data, (size_t)buffer->length});
            }
            continue;
        }
        if (draft->buffer_json) {
            snw_tree_remove(json, "");
        } else {
            draft->buffer_json = json;
            draft->buffer = count++;
        }
        l->indices[i] = draft->buffer;
        size += snw_round_up((size_t)buffer->length, ALIGNMENT);
    }
    draft->buffer = draft->buffer_json ? draft->buffer : count;
}

/* A live range grows to whole words, and a dead one shrinks to them. */
static void add_range(layout *l, snw_range range, bool live) {
    const uint64_t base = l->bases[range.source];
    const uint64_t start = (base + range.offset + (live ? 0 : 3)) / 4;
    const uint64_t end = (base + range.offset + range.length + (live ? 3 : 0)) / 4;
    if (base != APART && start < end) {
        l->edges[l->edge_count++] = start << 2 | (live ? EDGE_LIVE : 0);
        l->edges[l->edge_count++] = end << 2 | (live ? EDGE_LIVE : 0) | EDGE_END;
    }
}

/* Whether its view may lose some bytes and keep others. */
static bool is_in_divisible_view(const snw_rewrite *rewrite, const snw_accessor *accessor) {
    return accessor->view != SINEW_NONE && !rewrite->pins[SNW_VIEWS][accessor->view] &&
           !rewrite->indivisible[accessor->view];
}

/* `has_live` and `has_retired` tell which kinds of accessor each view has. */
static void list_edges(layout *l, bool *has_live, bool *has_retired) {
    const snw_document *document = l->document;
    for (uint32_t i = 0; i < document->counts[SNW_ACCESSORS]; i++) {
        const snw_accessor *accessor = &document->accessors[i];
        if (is_in_divisible_view(l->rewrite, accessor)) {
            const snw_range view = document->views[accessor->view].range;
            const uint64_t size = accessor->count * snw_element_size(accessor);
            add_range(l, (snw_range){view.source, view.offset + accessor->offset, size},
                      !l->rewrite->retired[i]);
        }
        if (accessor->view != SINEW_NONE && !l->rewrite->pins[SNW_VIEWS][accessor->view]) {
            has_retired[accessor->view] |= l->rewrite->retired[i];
            has_live[accessor->view] |= !l->rewrite->retired[i];
        }
    }
    for (uint32_t i = 0; i < document->counts[SNW_VIEWS]; i++) {
        l->rewrite->emptied[i] = has_retired[i] && !has_live[i];
        if (!has_retired[i] || l->rewrite->indivisible[i] || l->rewrite->emptied[i]) {
            add_range(l, document->views[i].range, !l->rewrite->emptied[i]);
        }
        if (document->views[i].meshopt) {
            add_range(l, document->views[i].meshopt->range, !l->rewrite->emptied[i]);
        }
    }
    snw_sort(l->edges, l->edge_count);
}

static void find_cuts(layout *l) {
    int64_t open[2] = {0, 0}; /* Dead ranges, and live ones. */
    cut next = {0};
    bool was_dead = false;
    for (size_t i = 0; i < l->edge_count; i++) {
        const uint64_t at = l->edges[i] >> 2 << 2;
        open[(l->edges[i] & EDGE_LIVE) != 0] += l->edges[i] & EDGE_END ? -1 : 1;
        if (i + 1 < l->edge_count && l->edges[i + 1] >> 2 << 2 == at) {
            continue;
        }
        const bool is_dead = open[0] && !open[1];
        if (was_dead && !is_dead && at - next.start >= ALIGNMENT) {
            next.end = at - (at - next.start) % ALIGNMENT;
            l->cuts[l->cut_count++] = next;
            next.removed += next.end - next.start;
        }
        next.start = was_dead ? next.start : at;
        was_dead = is_dead;
    }
}

/* Where a buffer's byte is in the result. */
static uint64_t moved(const layout *l, uint32_t buffer, uint64_t offset) {
    if (l->bases[buffer] == APART) {
        return offset;
    }
    const uint64_t at = l->bases[buffer] + offset;
    size_t low = 0;
    for (size_t high = l->cut_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (l->cuts[middle].start < at) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const cut *last = low ? &l->cuts[low - 1] : &(const cut){0};
    return at - last->removed - ((at < last->end ? at : last->end) - last->start);
}

static void change(snw_branch *object, const char *key, uint64_t before, uint64_t after) {
    if (before != after) {
        snw_tree_integer(object, key, after);
    }
}

static void move_range(const layout *l, snw_branch *object, snw_range range) {
    const uint64_t start = moved(l, range.source, range.offset);
    change(object, "buffer", range.source, l->indices[range.source]);
    change(object, "byteOffset", range.offset, start);
    change(object, "byteLength", range.length, moved(l, range.source, range.offset + range.length) - start);
}

static void move_references(const layout *l) {
    const snw_document *document = l->document;
    snw_rewrite *rewrite = l->rewrite;
    for (uint32_t i = 0; i < document->counts[SNW_VIEWS]; i++) {
        const snw_view *view = &document->views[i];
        snw_branch *json = snw_tree_at(rewrite->draft.root, "bufferViews/%u", i);
        move_range(l, json, view->range);
        if (view->meshopt) {
            move_range(l, snw_tree_at(json, "extensions/%s", view->meshopt->extension), view->meshopt->range);
        }
    }
    for (uint32_t i = 0; i < document->counts[SNW_ACCESSORS]; i++) {
        const snw_accessor *accessor = &document->accessors[i];
        if (!rewrite->retired[i] && is_in_divisible_view(rewrite, accessor)) {
            const snw_range view = document->views[accessor->view].range;
            change(snw_tree_at(rewrite->draft.root, "accessors/%u", i), "byteOffset", accessor->offset,
                   moved(l, view.source, view.offset + accessor->offset) -
                       moved(l, view.source, view.offset));
        }
    }
}

static void copy_bytes(const layout *l) {
    snw_text *binary = &l->rewrite->draft.binary;
    for (uint32_t i = 0; i < l->document->counts[SNW_BUFFERS]; i++) {
        if (l->bases[i] != APART) {
            snw_text_repeat(binary, 0, snw_round_up(binary->size, ALIGNMENT) - binary->size);
            snw_text_bytes(binary, l->document->buffers[i].bytes.data,
                           (size_t)l->document->buffers[i].length);
        }
    }
    const size_t size = binary->size;
    for (size_t i = 0; binary->status == SINEW_OK && i < l->cut_count; i++) {
        const cut *at = &l->cuts[i];
        const uint64_t next = i + 1 < l->cut_count ? at[1].start : size + 1; /* With the text's NUL. */
        memmove(binary->bytes + at->start - at->removed, binary->bytes + at->end, (size_t)(next - at->end));
        binary->size -= (size_t)(at->end - at->start);
    }
}

bool snw_rewrite_layout(snw_rewrite *rewrite) {
    snw_arena *arena = &rewrite->document->arena;
    const uint32_t *counts = rewrite->document->counts;
    const size_t most_edges = 2 * (counts[SNW_ACCESSORS] + 2 * (size_t)counts[SNW_VIEWS]);
    layout l = {.rewrite = rewrite, .document = rewrite->document};
    l.bases = SNW_NEW(arena, uint64_t, counts[SNW_BUFFERS]);
    l.indices = SNW_NEW(arena, uint32_t, counts[SNW_BUFFERS]);
    l.edges = SNW_NEW(arena, uint64_t, most_edges);
    l.cuts = SNW_NEW(arena, cut, most_edges);
    bool *has_live = SNW_NEW(arena, bool, counts[SNW_VIEWS]);
    bool *has_retired = SNW_NEW(arena, bool, counts[SNW_VIEWS]);
    if (!has_retired) {
        return false;
    }
    join_buffers(&l);
    if (!rewrite->frozen) {
        list_edges(&l, has_live, has_retired);
        find_cuts(&l);
        move_references(&l);
    }
    copy_bytes(&l);
    if (rewrite->draft.buffer_json && !rewrite->draft.binary.size) { /* A buffer may not be empty. */
        snw_text_repeat(&rewrite->draft.binary, 0, 4);
    }
    return true;
}
