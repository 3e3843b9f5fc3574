/* Opens a pack. Its sections are only descriptions: each goes through the checks of the function that makes
 * it. */
#include "runtime/base/limits.h"
#include "runtime/base/object.h"
#include "runtime/clip/compressed/layout.h"
#include "runtime/pack/words.h"

#include <string.h>

/* Stands before the host's allocator while a pack opens, since a few bytes can describe a large object. The
 * rig keeps it as its allocator. */
typedef struct snw_budget {
    snw_arena arena;
    uint64_t left;
    bool is_lifted, is_exceeded;
} snw_budget;

typedef struct opener {
    const snw_budget *budget;
    sinew_pack_options options;
    snw_arena lists;   /* Lasts to the end. */
    snw_arena section; /* Lasts for one section. */
    sinew_asset_desc parts;
    sinew_avatar avatar;
    sinew_named_graph *graphs;
    sinew_clip **graph_clips; /* Those that are not animations. */
    uint32_t graph_count, graph_clip_count;
    size_t section_count; /* The room in each list. */
    sinew_animation *animations;
    sinew_skin **skins;
    sinew_mesh **meshes;
    uint64_t key_count; /* So far. */
    sinew_error *error;
} opener;

#define DAMAGED(error, ...) SNW_FAIL(error, SINEW_ERROR_INVALID, "the pack is damaged: " __VA_ARGS__)

static sinew_status check_header(const unsigned char *bytes, size_t size, sinew_error *error) {
    const size_t magic_size = sizeof SINEW_PACK_MAGIC - 1;
    if (!size || memcmp(bytes, SINEW_PACK_MAGIC, size < magic_size ? size : magic_size) != 0) {
        return SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED, "the data is not a sinew pack");
    }
    if (size < SNW_PACK_HEADER_BYTES) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the pack is cut short, within its header");
    }
    snw_words header = {.from = bytes, .at = magic_size, .size = size};
    const uint32_t version = snw_code_word(&header, 0);
    const uint32_t zero = snw_code_word(&header, 0);
    const uint64_t declared = snw_code_long(&header, 0);
    if (version > SNW_PACK_VERSION) {
        return SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED,
                        "the pack is of version %u, from a newer sinew; this one reads up to %d", version,
                        SNW_PACK_VERSION);
    }
    if (declared > size) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the pack is cut short: it has %llu of its %llu bytes",
                        (unsigned long long)size, (unsigned long long)declared);
    }
    if (version == 0 || zero || declared != size || size % 4) {
        return DAMAGED(error, "its header is wrong, or other bytes follow it");
    }
    if (snw_code_long(&header, 0) !=
        snw_checksum(bytes + SNW_PACK_HEADER_BYTES, size - SNW_PACK_HEADER_BYTES)) {
        return DAMAGED(error, "its checksum does not match");
    }
    return SINEW_OK;
}

static sinew_status check_read(const opener *open, const snw_words *words) {
    SNW_TRY(snw_arena_status(words->arena, open->error));
    return words->is_short || words->at != words->size
               ? DAMAGED(open->error, "a section does not have the size of its contents")
               : SINEW_OK;
}

static sinew_status read_rig(opener *open, snw_words *words) {
    sinew_rig_desc desc = {.simd = open->options.simd,
                           .reproducible = open->options.reproducible,
                           .allocator = open->options.allocator};
    words->arena = &open->lists;
    snw_code_rig(words, &desc, &open->parts.attachments);
    SNW_TRY(check_read(open, words));
    SNW_TRY(SNW_CHECK_LIMIT(&open->options.limits, nodes, desc.node_count, "nodes", open->error));
    if (desc.node_count &&
        desc.nodes[0].parent == 0) { /* From code, that would mean that the parents are given by name. */
        return DAMAGED(open->error, "node 0 is its own ancestor");
    }
    for (uint32_t i = 0; i < desc.node_count; i++) { /* The format lets a matrix win. */
        sinew_node *node = (sinew_node *)&desc.nodes[i];
        if (node->matrix) {
            node->translation = node->rotation = node->scale = NULL;
        }
    }
    SNW_TRY(sinew_rig_create(&desc, &open->parts.rig, open->error));
    snw_object_set_source(open->parts.rig, open->budget);
    return SINEW_OK;
}

static sinew_status read_exact_clip(opener *open, snw_words *words, sinew_animation *animation) {
    snw_packed_clip packed = {0};
    snw_code_clip(words, &packed);
    SNW_TRY(check_read(open, words));
    for (uint32_t i = 0; i < packed.desc.track_count; i++) {
        open->key_count += packed.desc.tracks[i].key_count;
    }
    SNW_TRY(SNW_CHECK_LIMIT(&open->options.limits, keys, open->key_count, "keys", open->error));
    *animation =
        (sinew_animation){.name = packed.name, .fault = packed.fault, .fault_pointer = packed.fault_pointer};
    return packed.is_available
               ? sinew_clip_create(open->parts.rig, &packed.desc, &animation->clip, open->error)
               : SINEW_OK;
}

static sinew_status read_compressed_clip(opener *open, snw_words *words, sinew_animation *animation) {
    snw_compressed_desc desc = {0};
    snw_code_compressed_clip(words, &animation->name, &desc);
    SNW_TRY(check_read(open, words));
    SNW_TRY(snw_compressed_create(open->parts.rig, &desc, open->options.in_place, &open->key_count,
                                  &animation->clip, open->error));
    return SNW_CHECK_LIMIT(&open->options.limits, keys, open->key_count, "keys", open->error);
}

static sinew_status read_clip(opener *open, snw_words *words, uint32_t tag) {
    const bool is_animation = tag == SNW_SECTION_ANIMATION || tag == SNW_SECTION_COMPRESSED_ANIMATION;
    if (is_animation && open->graph_clip_count) {
        return DAMAGED(open->error, "an animation follows a graph's clip");
    }
    sinew_animation animation = {0};
    const sinew_status status = tag == SNW_SECTION_ANIMATION || tag == SNW_SECTION_CLIP
                                    ? read_exact_clip(open, words, &animation)
                                    : read_compressed_clip(open, words, &animation);
    if (is_animation) {
        open->animations[open->parts.animation_count++] = animation;
    } else {
        open->graph_clips[open->graph_clip_count++] = animation.clip;
    }
    return status;
}

static sinew_status read_skin(opener *open, snw_words *words) {
    sinew_skin_desc desc = {0};
    snw_code_skin(words, &desc);
    SNW_TRY(check_read(open, words));
    return sinew_skin_create(open->parts.rig, &desc, &open->skins[open->parts.skin_count++], open->error);
}

static sinew_status read_mesh(opener *open, snw_words *words) {
    sinew_mesh_desc desc = {0};
    snw_code_mesh(words, &desc);
    SNW_TRY(check_read(open, words));
    return sinew_mesh_create(open->parts.rig, &desc, &open->meshes[open->parts.mesh_count++], open->error);
}

static sinew_status read_materials(opener *open, snw_words *words) {
    if (open->parts.materials) {
        return DAMAGED(open->error, "it has two sections of materials");
    }
    words->arena = &open->lists;
    snw_code_materials(words, &open->parts);
    return check_read(open, words);
}

static sinew_status read_avatar(opener *open, snw_words *words) {
    if (open->parts.avatar) {
        return DAMAGED(open->error, "it has two avatars");
    }
    words->arena = &open->lists;
    snw_code_avatar(words, &open->avatar);
    open->parts.avatar = &open->avatar;
    return check_read(open, words);
}

static sinew_status read_graph(opener *open, uint32_t version, snw_words *words) {
    snw_packed_graph packed = {0};
    snw_code_graph(words, version, &packed);
    SNW_TRY(check_read(open, words));
    SNW_TRY(SNW_CHECK_LIMIT(&open->options.limits, graph_nodes, packed.desc.node_count, "graph nodes",
                            open->error));
    const uint32_t animations = open->parts.animation_count;
    for (uint32_t i = 0; packed.clips && i < packed.desc.node_count; i++) {
        sinew_graph_node *node = (sinew_graph_node *)&packed.desc.nodes[i];
        const uint32_t number = packed.clips[i];
        if (number < animations) {
            node->clip = open->animations[number].clip;
        } else if (number - animations < open->graph_clip_count) {
            node->clip = open->graph_clips[number - animations];
        }
    }
    sinew_graph *graph = NULL;
    SNW_TRY(sinew_graph_create(open->parts.rig, &packed.desc, &graph, open->error));
    open->graphs[open->graph_count++] = (sinew_named_graph){.name = packed.name, .graph = graph};
    return SINEW_OK;
}

static bool is_known(snw_section section) {
    const uint32_t tag = section.tag;
    return section.version >= 1 && section.version <= snw_section_version(tag) &&
           (tag == SNW_SECTION_RIG || tag == SNW_SECTION_ANIMATION || tag == SNW_SECTION_CLIP ||
            tag == SNW_SECTION_COMPRESSED_ANIMATION || tag == SNW_SECTION_COMPRESSED_CLIP ||
            tag == SNW_SECTION_SKIN || tag == SNW_SECTION_MESH || tag == SNW_SECTION_GRAPH ||
            tag == SNW_SECTION_MATERIALS || tag == SNW_SECTION_AVATAR);
}

static sinew_status read_section(opener *open, snw_section section, snw_words *words) {
    const uint32_t tag = section.tag;
    if ((tag == SNW_SECTION_RIG) != (open->parts.rig == NULL)) {
        return DAMAGED(open->error, "it must have one rig, before all else");
    }
    switch (tag) {
    case SNW_SECTION_RIG:
        return read_rig(open, words);
    case SNW_SECTION_SKIN:
        return read_skin(open, words);
    case SNW_SECTION_MATERIALS:
        return read_materials(open, words);
    case SNW_SECTION_AVATAR:
        return read_avatar(open, words);
    case SNW_SECTION_MESH:
        return read_mesh(open, words);
    case SNW_SECTION_GRAPH:
        return read_graph(open, section.version, words);
    default:
        return read_clip(open, words, tag);
    }
}

/* Checks the frame of every section, and makes room for what they hold. */
static sinew_status survey(opener *open, snw_words pack) {
    size_t count = 0;
    for (; pack.at < pack.size; count++) {
        const snw_section section = snw_code_section(&pack, (snw_section){0});
        if (pack.is_short || section.size > pack.size - pack.at || section.size % 4) {
            return DAMAGED(open->error, "a section runs past its end");
        }
        if (!is_known(section) && (section.flags & SNW_SECTION_REQUIRED)) {
            return SNW_FAIL(open->error, SINEW_ERROR_UNSUPPORTED,
                            "the pack is from a newer sinew: it needs version %u of the section 0x%08X",
                            section.version, section.tag);
        }
        pack.at += section.size;
    }
    open->parts.animations = open->animations = SNW_NEW(&open->lists, sinew_animation, count);
    open->parts.skins = open->skins = SNW_NEW(&open->lists, sinew_skin *, count);
    open->parts.meshes = open->meshes = SNW_NEW(&open->lists, sinew_mesh *, count);
    open->graph_clips = SNW_NEW(&open->lists, sinew_clip *, count);
    open->graphs = SNW_NEW(&open->lists, sinew_named_graph, count);
    SNW_TRY(snw_arena_status(&open->lists, open->error));
    open->section_count = count;
    return SINEW_OK;
}

static sinew_status read_sections(opener *open, snw_words pack) {
    SNW_TRY(survey(open, pack));
    while (pack.at < pack.size) {
        const snw_section section = snw_code_section(&pack, (snw_section){0});
        snw_words words = {.arena = &open->section, .from = pack.from + pack.at, .size = section.size};
        pack.at += section.size;
        const bool is_for_drawing = section.tag == SNW_SECTION_MESH || section.tag == SNW_SECTION_MATERIALS;
        if (is_known(section) && !(is_for_drawing && open->options.skip_meshes)) {
            SNW_TRY(read_section(open, section, &words));
            snw_arena_free(&open->section);
        }
    }
    return open->parts.rig ? SINEW_OK : DAMAGED(open->error, "it has no rig");
}

static sinew_status give_graphs(const opener *open, sinew_asset *asset) {
    asset->graphs = SNW_COPY(&asset->arena, sinew_named_graph, open->graphs, open->graph_count);
    asset->graph_count = open->graph_count;
    for (uint32_t i = 0; asset->graphs && i < asset->graph_count; i++) {
        asset->graphs[i].name = snw_arena_string(&asset->arena, asset->graphs[i].name);
        snw_object_keep(asset, asset->graphs[i].graph);
    }
    return snw_arena_status(&asset->arena, open->error);
}

/* Gives up the opener's own references. What the asset has stays. */
static void release_parts(const opener *open) {
    for (size_t i = 0; i < open->section_count; i++) {
        snw_object_release(open->graphs[i].graph);
        snw_object_release(open->graph_clips[i]);
        snw_object_release(open->animations[i].clip);
        snw_object_release(open->skins[i]);
        snw_object_release(open->meshes[i]);
    }
    snw_object_release(open->parts.rig);
}

static sinew_status open_pack(opener *open, const unsigned char *bytes, size_t size, sinew_asset **out) {
    if ((uintptr_t)bytes % sizeof(float)) {
        bytes = SNW_COPY(&open->lists, unsigned char, bytes, size);
        SNW_TRY(snw_arena_status(&open->lists, open->error));
    }
    SNW_TRY(read_sections(open, (snw_words){.from = bytes, .at = SNW_PACK_HEADER_BYTES, .size = size}));
    sinew_asset *asset = NULL;
    SNW_TRY(snw_asset_share_parts(&open->parts, &asset, open->error));
    const sinew_status status = give_graphs(open, asset);
    *out = snw_object_finish(asset, status);
    return status;
}

static void *budget_allocate(void *user, size_t size) {
    snw_budget *budget = user;
    if (!budget->is_lifted) {
        if (size > budget->left) {
            budget->is_exceeded = true;
            return NULL;
        }
        budget->left -= size;
    }
    return budget->arena.allocator.allocate(budget->arena.allocator.user, size);
}

static void budget_release(void *user, void *memory) {
    const snw_budget *budget = user;
    budget->arena.allocator.release(budget->arena.allocator.user, memory);
}

static sinew_status open_within(snw_budget *budget, sinew_pack_options options, const void *data, size_t size,
                                sinew_asset **out, sinew_error *error) {
    const sinew_allocator allocator = {budget_allocate, budget_release, budget};
    opener open = {.budget = budget, .options = options, .error = error};
    open.options.allocator = &allocator;
    open.lists = open.section = snw_arena_make(&allocator);
    const sinew_status status = open_pack(&open, data, size, out);
    snw_arena_free(&open.section);
    release_parts(&open);
    snw_arena_free(&open.lists);
    if (status == SINEW_ERROR_OUT_OF_MEMORY && budget->is_exceeded) {
        return SNW_FAIL(error, SINEW_ERROR_LIMIT,
                        "the pack needs more than the limit of %llu bytes (decoded_bytes)",
                        (unsigned long long)options.limits.decoded_bytes);
    }
    if (status == SINEW_ERROR_ARGUMENT) { /* The wrong call was the pack's. */
        const sinew_error cause = error ? *error : (sinew_error){0};
        return DAMAGED(error, "%s", cause.message);
    }
    return status;
}

sinew_status sinew_pack_load(const void *data, size_t size, const sinew_pack_options *options,
                             sinew_asset **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    if (!data && size) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the data is NULL");
    }
    sinew_pack_options given = options ? *options : (sinew_pack_options){0};
    if (given.in_place && (uintptr_t)data % sizeof(float)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "a pack that is used in place must start on a multiple of 4 bytes");
    }
    given.limits = snw_limits_for(&given.limits, size);
    SNW_TRY(SNW_CHECK_LIMIT(&given.limits, file_bytes, size, "bytes of a pack", error));
    SNW_TRY(SNW_CHECK_LIMIT(&given.limits, decoded_bytes, size, "bytes of a pack", error));
    SNW_TRY(sinew_simd_resolve(given.simd, &given.simd, error));
    SNW_TRY(check_header(data, size, error));
    snw_budget *budget = snw_object_create(given.allocator, sizeof *budget);
    if (!budget) {
        return SNW_OUT_OF_MEMORY(error);
    }
    budget->left = given.limits.decoded_bytes - size;
    const sinew_status status = open_within(budget, given, data, size, out, error);
    budget->is_lifted = true;
    snw_object_release(budget);
    return status;
}
