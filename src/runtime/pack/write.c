/* Writes a pack: once to measure it, and once into a block of that size. */
#include "runtime/base/error.h"
#include "runtime/clip/compressed/layout.h"
#include "runtime/pack/words.h"

#include <string.h>

typedef struct packer {
    const sinew_asset *asset;
    sinew_pack_contents contents;
    snw_words words;
    snw_map clip_numbers, replacements; /* By a clip's address. */
    uint32_t clip_count;
    uint64_t section_start;
} packer;

static void open_section(packer *pack) {
    pack->section_start = pack->words.at;
    snw_code_section(&pack->words, (snw_section){0});
}

static void close_section(packer *pack, snw_section_tag tag) {
    snw_words header = {.to = pack->words.to, .at = pack->section_start};
    snw_code_section(&header, (snw_section){0});
    const uint64_t size = pack->words.at - header.at;
    header.at = pack->section_start;
    const uint32_t flags =
        tag == SNW_SECTION_MATERIALS || tag == SNW_SECTION_AVATAR ? 0 : SNW_SECTION_REQUIRED;
    snw_code_section(&header, (snw_section){tag, snw_section_version(tag), flags, size});
}

static void add_rig(packer *pack) {
    const sinew_rig *rig = pack->asset->parts.rig;
    sinew_rig_desc desc = {.nodes = rig->nodes,
                           .node_count = rig->node_count,
                           .properties = rig->properties,
                           .property_count = rig->property_count};
    const sinew_attachment *attachments = pack->asset->parts.attachments;
    open_section(pack);
    snw_code_rig(&pack->words, &desc, &attachments);
    close_section(pack, SNW_SECTION_RIG);
}

static void add_exact_clip(packer *pack, const sinew_clip *clip, const sinew_animation *animation,
                           snw_arena *arena) {
    snw_packed_clip packed = {.is_available = clip != NULL};
    if (animation) {
        packed.name = animation->name;
        packed.fault = animation->fault;
        packed.fault_pointer = animation->fault_pointer;
    }
    if (clip) {
        snw_clip_unpack(clip, arena, &packed.desc, NULL);
    }
    snw_code_clip(&pack->words, &packed);
    close_section(pack, animation ? SNW_SECTION_ANIMATION : SNW_SECTION_CLIP);
}

static void add_compressed_clip(packer *pack, const sinew_clip *clip, const sinew_animation *animation,
                                snw_arena *arena) {
    const char *name = animation ? animation->name : NULL;
    snw_compressed_desc desc;
    if (snw_compressed_describe(clip, false, arena, &desc)) {
        snw_code_compressed_clip(&pack->words, &name, &desc);
    }
    close_section(pack, animation ? SNW_SECTION_COMPRESSED_ANIMATION : SNW_SECTION_COMPRESSED_CLIP);
}

/* `given` stays where it is. `animation` is NULL for a clip that only a graph plays. */
static void add_clip(packer *pack, const sinew_clip *const *given, const sinew_animation *animation) {
    const uint32_t replacement = snw_map_find(&pack->replacements, given, sizeof(void *));
    const sinew_clip *clip =
        replacement == SINEW_NONE ? *given : pack->contents.replacements[replacement].with;
    if (clip) {
        snw_map_add(&pack->clip_numbers, pack->words.arena, given, sizeof(void *), pack->clip_count);
    }
    pack->clip_count++;
    snw_arena tracks = snw_arena_make(&pack->asset->arena.allocator);
    open_section(pack);
    if (sinew_clip_is_compressed(clip)) {
        add_compressed_clip(pack, clip, animation, &tracks);
    } else {
        add_exact_clip(pack, clip, animation, &tracks);
    }
    if (tracks.status != SINEW_OK) {
        pack->words.arena->status = tracks.status;
    }
    snw_arena_free(&tracks);
}

static void add_graph(packer *pack, sinew_named_graph named) {
    const sinew_graph_desc *desc = sinew_graph_describe(named.graph);
    uint32_t *numbers = SNW_NEW(pack->words.arena, uint32_t, desc->node_count);
    for (uint32_t i = 0; numbers && i < desc->node_count; i++) {
        const sinew_clip *const *clip = &desc->nodes[i].clip;
        if (*clip && snw_map_find(&pack->clip_numbers, clip, sizeof(void *)) == SINEW_NONE) {
            add_clip(pack, clip, NULL);
        }
        numbers[i] = snw_map_find(&pack->clip_numbers, clip, sizeof(void *));
    }
    open_section(pack);
    snw_code_graph(&pack->words, snw_section_version(SNW_SECTION_GRAPH),
                   &(snw_packed_graph){named.name, *desc, numbers});
    close_section(pack, SNW_SECTION_GRAPH);
}

static void add_materials(packer *pack) {
    sinew_asset_desc parts = pack->asset->parts;
    if (pack->contents.skip_images) {
        sinew_material *plain =
            SNW_COPY(pack->words.arena, sinew_material, parts.materials, parts.material_count);
        if (!plain) {
            return;
        }
        for (uint32_t i = 0; i < parts.material_count; i++) {
            plain[i].image = SINEW_NONE;
        }
        parts.materials = plain;
        parts.image_count = 0;
    }
    open_section(pack);
    snw_code_materials(&pack->words, &parts);
    close_section(pack, SNW_SECTION_MATERIALS);
}

static void add_sections(packer *pack) {
    const sinew_asset_desc *parts = &pack->asset->parts;
    const sinew_pack_contents *contents = &pack->contents;
    pack->words.at = SNW_PACK_HEADER_BYTES;
    pack->clip_numbers = (snw_map){0};
    pack->clip_count = 0;
    add_rig(pack);
    for (uint32_t i = 0; i < (contents->animations ? contents->animation_count : parts->animation_count);
         i++) {
        const sinew_animation *animation =
            &parts->animations[contents->animations ? contents->animations[i] : i];
        add_clip(pack, (const sinew_clip *const *)&animation->clip, animation);
    }
    for (uint32_t i = 0; i < parts->skin_count; i++) {
        sinew_skin_desc skin = *sinew_skin_describe(parts->skins[i]);
        open_section(pack);
        snw_code_skin(&pack->words, &skin);
        close_section(pack, SNW_SECTION_SKIN);
    }
    for (uint32_t i = 0; !contents->skip_meshes && i < parts->mesh_count; i++) {
        sinew_mesh_desc mesh = *sinew_mesh_describe(parts->meshes[i]);
        open_section(pack);
        snw_code_mesh(&pack->words, &mesh);
        close_section(pack, SNW_SECTION_MESH);
    }
    if (!contents->skip_meshes && parts->material_count) {
        add_materials(pack);
    }
    if (parts->avatar) {
        sinew_avatar avatar = *parts->avatar;
        open_section(pack);
        snw_code_avatar(&pack->words, &avatar);
        close_section(pack, SNW_SECTION_AVATAR);
    }
    for (uint32_t i = 0; i < contents->graph_count; i++) {
        add_graph(pack, contents->graphs[i]);
    }
}

static sinew_status write_pack(packer *pack, sinew_writer writer, sinew_error *error) {
    snw_arena *arena = pack->words.arena;
    add_sections(pack);
    const uint64_t size = pack->words.at;
    unsigned char *bytes = SNW_NEW(arena, unsigned char, size < SIZE_MAX ? (size_t)size : SIZE_MAX);
    if (!bytes) {
        return snw_arena_failure(arena, error);
    }
    pack->words.to = bytes;
    add_sections(pack);
    SNW_TRY(snw_arena_status(arena, error));
    snw_words header = {.to = bytes};
    uint64_t magic = 0;
    memcpy(&magic, SINEW_PACK_MAGIC, sizeof magic);
    snw_code_long(&header, magic);
    snw_code_word(&header, SNW_PACK_VERSION);
    snw_code_word(&header, 0);
    snw_code_long(&header, size);
    snw_code_long(&header, snw_checksum(bytes + SNW_PACK_HEADER_BYTES, (size_t)size - SNW_PACK_HEADER_BYTES));
    return writer.write(writer.user, (const char *)bytes, (size_t)size)
               ? SINEW_OK
               : SNW_FAIL(error, SINEW_ERROR_IO, "the pack could not be written");
}

static sinew_status check(const sinew_asset *asset, const sinew_pack_contents *contents, snw_arena *arena,
                          sinew_error *error) {
    snw_map names = {0};
    for (uint32_t i = 0; contents->animations && i < contents->animation_count; i++) {
        if (contents->animations[i] >= asset->parts.animation_count) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the asset has no animation %u",
                            contents->animations[i]);
        }
    }
    for (uint32_t i = 0; i < contents->graph_count; i++) {
        if (!contents->graphs || !contents->graphs[i].graph || !contents->graphs[i].name ||
            sinew_graph_rig(contents->graphs[i].graph) != asset->parts.rig) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                            "graph %u is NULL, has no name, or is of another rig", i);
        }
        const char *name = contents->graphs[i].name;
        if (snw_map_add(&names, arena, name, strlen(name), i) < i) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "two graphs are named \"%s\"", name);
        }
    }
    return snw_arena_status(arena, error);
}

static sinew_status index_replacements(packer *pack, sinew_error *error) {
    const sinew_pack_contents *contents = &pack->contents;
    SNW_REQUIRE_ARRAY(contents->replacements, contents->replacement_count, error);
    for (uint32_t i = 0; i < contents->replacement_count; i++) {
        const sinew_clip_replacement *replacement = &contents->replacements[i];
        if (!replacement->clip || sinew_clip_rig(replacement->with) != pack->asset->parts.rig) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                            "a clip of replacement %u is NULL, or is of another rig", i);
        }
        snw_map_add(&pack->replacements, pack->words.arena, &replacement->clip, sizeof(void *), i);
    }
    return snw_arena_status(pack->words.arena, error);
}

sinew_status sinew_pack_save(const sinew_asset *asset, const sinew_pack_contents *contents,
                             sinew_writer writer, sinew_error *error) {
    if (!asset || !writer.write) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the asset or the writer is NULL");
    }
    snw_arena arena = snw_arena_make(&asset->arena.allocator);
    packer pack = {.asset = asset,
                   .contents = contents ? *contents
                                        : (sinew_pack_contents){.graphs = asset->graphs,
                                                                .graph_count = asset->graph_count},
                   .words = {.arena = &arena}};
    sinew_status status = check(asset, &pack.contents, &arena, error);
    status = status == SINEW_OK ? index_replacements(&pack, error) : status;
    status = status == SINEW_OK ? write_pack(&pack, writer, error) : status;
    snw_arena_free(&arena);
    return status;
}
