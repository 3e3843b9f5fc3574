/* Takes the accessors and views that nothing uses any more out of their lists. The rest keep their order, but
 * for those whose index is fixed. A gap before one of those stays as a stub if nothing is left to fill it. */
#include "io/gltf/write/storage.h"
#include "io/text/number.h"

typedef struct numbering {
    uint32_t *indices; /* The new one of each. */
    uint32_t count;
} numbering;

static void put_stub(snw_rewrite *rewrite, snw_collection list, uint32_t index) {
    if (list == SNW_ACCESSORS) {
        snw_draft_accessor(&rewrite->draft, &index, SINEW_NONE, SNW_F32, SNW_SCALAR, 1);
    } else {
        snw_draft_view(&rewrite->draft, index, &(float){0}, sizeof(float), 0);
    }
}

static numbering close_gaps(snw_rewrite *rewrite, snw_collection list, const char *key, const bool *is_gone) {
    snw_arena *arena = rewrite->draft.arena;
    snw_branch *json = snw_tree_find(rewrite->draft.root, "%s", key);
    const uint32_t old_count = rewrite->document->counts[list];
    const bool *fixed = rewrite->fixed[list];
    const uint32_t count = snw_tree_count(json);
    uint32_t *indices = SNW_NEW(arena, uint32_t, count);
    snw_branch **items = (snw_branch **)snw_arena_zeroed(arena, count, sizeof(snw_branch *));
    if (!count || !indices || !items) {
        return (numbering){0};
    }
    uint32_t next = 0;
    uint32_t end = 0;
    for (uint32_t i = 0; i < count; i++) {
        while (next < old_count && fixed[next]) {
            next++;
        }
        indices[i] = i < old_count && fixed[i] ? i : i < old_count && is_gone[i] ? SINEW_NONE : next++;
        if (indices[i] != SINEW_NONE) {
            items[indices[i]] = json->children[i];
            end = indices[i] < end ? end : indices[i] + 1;
        }
    }
    json->children = items;
    json->count = json->capacity = end;
    json->type = end ? SNW_JSON_ARRAY : SNW_JSON_ABSENT;
    for (uint32_t i = 0; i < end; i++) {
        if (!items[i] && (items[i] = snw_tree_make(arena))) {
            items[i]->parent = json;
            put_stub(rewrite, list, i);
        }
    }
    return (numbering){indices, count};
}

static void renumber(numbering numbers, snw_branch *reference) {
    double old = 0;
    if (reference && reference->type == SNW_JSON_NUMBER && reference->text &&
        snw_parse_double(reference->text, strlen(reference->text), &old) && old >= 0 && old < numbers.count &&
        old == (uint32_t)old && numbers.indices[(uint32_t)old] != old) {
        snw_tree_integer(reference, "", numbers.indices[(uint32_t)old]);
    }
}

/* Renumbers each value at a path in which "*" is every item or member. `path` ends in NULL. */
static void renumber_at(numbering numbers, snw_branch *root, const char *const *path) {
    enum {
        MOST_STEPS = 8
    };
    snw_branch *at[MOST_STEPS] = {root};
    size_t next[MOST_STEPS] = {0}; /* The child to look at, at each depth. */
    for (size_t depth = 0; depth || next[0] < snw_tree_count(root);) {
        if (!path[depth] || next[depth] == snw_tree_count(at[depth])) {
            renumber(numbers, path[depth] ? NULL : at[depth]);
            depth--;
            continue;
        }
        snw_branch *child = at[depth]->children[next[depth]++];
        if (child && (*path[depth] == '*' || (child->key && strcmp(child->key, path[depth]) == 0))) {
            at[++depth] = child;
            next[depth] = 0;
        }
    }
}

#define PATH(...) ((const char *const[]){__VA_ARGS__, NULL})

void snw_rewrite_renumber(snw_rewrite *rewrite) {
    snw_branch *root = rewrite->draft.root;
    const numbering accessors = close_gaps(rewrite, SNW_ACCESSORS, "accessors", rewrite->retired);
    const numbering views = close_gaps(rewrite, SNW_VIEWS, "bufferViews", rewrite->emptied);
    if (rewrite->draft.arena->status != SINEW_OK) {
        return;
    }
    renumber_at(accessors, root, PATH("meshes", "*", "primitives", "*", "indices"));
    renumber_at(accessors, root, PATH("meshes", "*", "primitives", "*", "attributes", "*"));
    renumber_at(accessors, root, PATH("meshes", "*", "primitives", "*", "targets", "*", "*"));
    renumber_at(accessors, root, PATH("skins", "*", "inverseBindMatrices"));
    renumber_at(accessors, root, PATH("animations", "*", "samplers", "*", "input"));
    renumber_at(accessors, root, PATH("animations", "*", "samplers", "*", "output"));
    renumber_at(views, root, PATH("accessors", "*", "bufferView"));
    renumber_at(views, root, PATH("accessors", "*", "sparse", "*", "bufferView"));
    renumber_at(views, root, PATH("images", "*", "bufferView"));
}
