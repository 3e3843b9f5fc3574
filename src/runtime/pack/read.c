/* Opens a pack. Its sections are only descriptions: each goes through the checks of the function that makes
 * it. */
#include "runtime/base/limits.h"
#include "runtime/pack/words.h"

#include <string.h>

typedef struct opener {
    sinew_pack_options options;
    snw_arena lists;   /* Lasts to the end. */
    snw_arena section; /* Lasts for one section. */
    sinew_asset_desc parts;
    snw_asset_graphs extra;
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
    snw_codec header = {.from = bytes, .at = magic_size, .size = size};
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

static sinew_status check_read(const opener *open, const snw_codec *codec) {
    SNW_TRY(snw_arena_status(codec->arena, open->error));
    return codec->is_short || codec->at != codec->size
               ? DAMAGED(open->error, "a section does not have the size of its contents")
               : SINEW_OK;
}

static sinew_status read_rig(opener *open, snw_codec *codec) {
    sinew_rig_desc desc = {.simd = open->options.simd, .allocator = open->options.allocator};
    codec->arena = &open->lists;
    snw_code_rig(codec, &desc, &open->parts.attachments);
    SNW_TRY(check_read(open, codec));
    SNW_TRY(SNW_CHECK_LIMIT(&open->options.limits, nodes, desc.node_count, "nodes", open->error));
    return sinew_rig_create(&desc, &open->parts.rig, open->error);
}

static sinew_status read_clip(opener *open, snw_codec *codec, bool is_animation) {
    snw_packed_clip packed = {0};
    snw_code_clip(codec, &packed);
    SNW_TRY(check_read(open, codec));
    if (is_animation && open->extra.clip_count) {
        return DAMAGED(open->error, "an animation follows a graph's clip");
    }
    for (uint32_t i = 0; i < packed.desc.track_count; i++) {
        open->key_count += packed.desc.tracks[i].key_count;
    }
    SNW_TRY(SNW_CHECK_LIMIT(&open->options.limits, keys, open->key_count, "keys", open->error));
    sinew_clip *clip = NULL;
    if (packed.is_available) {
        SNW_TRY(sinew_clip_create(open->parts.rig, &packed.desc, &clip, open->error));
    }
    if (is_animation) {
        open->animations[open->parts.animation_count++] = (sinew_animation){
            .name = packed.name, .clip = clip, .fault = packed.fault, .fault_pointer = packed.fault_pointer};
    } else {
        open->extra.clips[open->extra.clip_count++] = clip;
    }
    return SINEW_OK;
}

static sinew_status read_skin(opener *open, snw_codec *codec) {
    sinew_skin_desc desc = {0};
    snw_code_skin(codec, &desc);
    SNW_TRY(check_read(open, codec));
    return sinew_skin_create(open->parts.rig, &desc, &open->skins[open->parts.skin_count++], open->error);
}

static sinew_status read_mesh(opener *open, snw_codec *codec) {
    sinew_mesh_desc desc = {0};
    snw_code_mesh(codec, &desc);
    SNW_TRY(check_read(open, codec));
    return sinew_mesh_create(open->parts.rig, &desc, &open->meshes[open->parts.mesh_count++], open->error);
}

static sinew_status read_graph(opener *open, snw_codec *codec) {
    snw_packed_graph packed = {0};
    snw_code_graph(codec, &packed);
    SNW_TRY(check_read(open, codec));
    SNW_TRY(SNW_CHECK_LIMIT(&open->options.limits, graph_nodes, packed.desc.node_count, "graph nodes",
                            open->error));
    const uint32_t animations = open->parts.animation_count;
    for (uint32_t i = 0; packed.clips && i < packed.desc.node_count; i++) {
        sinew_graph_node *node = (sinew_graph_node *)&packed.desc.nodes[i];
        const uint32_t number = packed.clips[i];
        if (number < animations) {
            node->clip = open->animations[number].clip;
        } else if (number - animations < open->extra.clip_count) {
            node->clip = open->extra.clips[number - animations];
        }
    }
    sinew_graph *graph = NULL;
    SNW_TRY(sinew_graph_create(open->parts.rig, &packed.desc, &graph, open->error));
    open->extra.graphs[open->extra.graph_count++] = (sinew_named_graph){.name = packed.name, .graph = graph};
    return SINEW_OK;
}

static bool is_known(snw_section section) {
    const uint32_t tag = section.tag;
    return section.version == SNW_SECTION_VERSION &&
           (tag == SNW_SECTION_RIG || tag == SNW_SECTION_ANIMATION || tag == SNW_SECTION_CLIP ||
            tag == SNW_SECTION_SKIN || tag == SNW_SECTION_MESH || tag == SNW_SECTION_GRAPH);
}

static sinew_status read_section(opener *open, uint32_t tag, snw_codec *codec) {
    if ((tag == SNW_SECTION_RIG) != (open->parts.rig == NULL)) {
        return DAMAGED(open->error, "it must have one rig, before all else");
    }
    switch (tag) {
    case SNW_SECTION_RIG:
        return read_rig(open, codec);
    case SNW_SECTION_SKIN:
        return read_skin(open, codec);
    case SNW_SECTION_MESH:
        return read_mesh(open, codec);
    case SNW_SECTION_GRAPH:
        return read_graph(open, codec);
    default:
        return read_clip(open, codec, tag == SNW_SECTION_ANIMATION);
    }
}

/* Checks the frame of every section, and makes room for what they hold. */
static sinew_status survey(opener *open, snw_codec pack) {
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
    open->extra.clips = SNW_NEW(&open->lists, sinew_clip *, count);
    open->extra.graphs = SNW_NEW(&open->lists, sinew_named_graph, count);
    return snw_arena_status(&open->lists, open->error);
}

static sinew_status read_sections(opener *open, snw_codec pack) {
    SNW_TRY(survey(open, pack));
    while (pack.at < pack.size) {
        const snw_section section = snw_code_section(&pack, (snw_section){0});
        snw_codec codec = {.arena = &open->section, .from = pack.from + pack.at, .size = section.size};
        pack.at += section.size;
        if (is_known(section) && !(section.tag == SNW_SECTION_MESH && open->options.skip_meshes)) {
            SNW_TRY(read_section(open, section.tag, &codec));
            snw_arena_free(&open->section);
        }
    }
    return open->parts.rig ? SINEW_OK : DAMAGED(open->error, "it has no rig");
}

static sinew_status give_graphs(opener *open, sinew_asset *asset) {
    snw_asset_graphs extra = open->extra;
    extra.clips = SNW_COPY(&asset->arena, sinew_clip *, extra.clips, extra.clip_count);
    extra.graphs = SNW_COPY(&asset->arena, sinew_named_graph, extra.graphs, extra.graph_count);
    for (uint32_t i = 0; extra.graphs && i < extra.graph_count; i++) {
        extra.graphs[i].name = snw_arena_string(&asset->arena, extra.graphs[i].name);
    }
    SNW_TRY(snw_arena_status(&asset->arena, open->error));
    asset->extra = extra;
    return SINEW_OK;
}

static sinew_status open_pack(opener *open, const unsigned char *bytes, size_t size, sinew_asset **out) {
    if ((uintptr_t)bytes % sizeof(float)) {
        bytes = SNW_COPY(&open->lists, unsigned char, bytes, size);
        SNW_TRY(snw_arena_status(&open->lists, open->error));
    }
    SNW_TRY(read_sections(open, (snw_codec){.from = bytes, .at = SNW_PACK_HEADER_BYTES, .size = size}));
    sinew_asset *asset = NULL;
    SNW_TRY(sinew_asset_create(&open->parts, &asset, open->error));
    const sinew_status status = give_graphs(open, asset);
    *out = snw_arena_finish(asset, status);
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
    return budget->host.allocate(budget->host.user, size);
}

static void budget_release(void *user, void *memory) {
    const snw_budget *budget = user;
    budget->host.release(budget->host.user, memory);
}

static sinew_status open_within(snw_budget *budget, sinew_pack_options options, const void *data, size_t size,
                                sinew_asset **out, sinew_error *error) {
    const sinew_allocator allocator = {budget_allocate, budget_release, budget};
    opener open = {.options = options, .error = error};
    open.options.allocator = &allocator;
    open.lists = open.section = snw_arena_make(&allocator);
    const sinew_status status = open_pack(&open, data, size, out);
    snw_arena_free(&open.section);
    if (status != SINEW_OK) {
        snw_asset_destroy_parts(&open.parts, &open.extra);
    }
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
    given.limits = snw_limits_for(&given.limits, size);
    SNW_TRY(SNW_CHECK_LIMIT(&given.limits, file_bytes, size, "bytes of a pack", error));
    SNW_TRY(SNW_CHECK_LIMIT(&given.limits, decoded_bytes, size, "bytes of a pack", error));
    SNW_TRY(sinew_simd_resolve(given.simd, &given.simd, error));
    SNW_TRY(check_header(data, size, error));
    const sinew_allocator host = snw_allocator_or_heap(given.allocator);
    snw_budget *budget = host.allocate(host.user, sizeof *budget);
    if (!budget) {
        return SNW_OUT_OF_MEMORY(error);
    }
    *budget = (snw_budget){.host = host, .left = given.limits.decoded_bytes - size};
    const sinew_status status = open_within(budget, given, data, size, out, error);
    if (*out) {
        budget->is_lifted = true;
        (*out)->budget = budget;
    } else {
        host.release(host.user, budget);
    }
    return status;
}
