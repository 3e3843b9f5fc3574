/* Packs. The expected values are those in data/write_version_1.py, which wrote the pack without sinew. */
#include "runtime/fixture.h"
#include "runtime/pack/words.h"

#include <stdlib.h>
#include <string.h>

static const unsigned char version_1[] = {
#include "version-1.inc"
};

enum {
    SIZE = sizeof version_1,
    HEADER = 32,
    SECTION_HEADER = 20
};

typedef struct block {
    unsigned char bytes[2 * SIZE];
    size_t size;
} block;

static bool append(void *user, const char *bytes, size_t size) {
    block *to = user;
    if (size > sizeof to->bytes - to->size) {
        return false;
    }
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
    return true;
}

static block original(void) {
    block pack = {0};
    append(&pack, (const char *)version_1, SIZE);
    return pack;
}

static void set_word(block *pack, size_t at, uint32_t word) {
    memcpy(pack->bytes + at, &word, sizeof word);
}

static void seal(block *pack) {
    const uint64_t fields[2] = {pack->size, snw_checksum(pack->bytes + HEADER, pack->size - HEADER)};
    memcpy(pack->bytes + 16, fields, sizeof fields);
}

/* From a copy that ends where the pack does and is then freed, so that a sanitizer sees any other read. */
static sinew_status load_at(const block *pack, size_t offset, sinew_pack_options options, sinew_asset **out) {
    unsigned char *copy = make_memory(offset + pack->size + !pack->size, 1);
    memcpy(copy + offset, pack->bytes, pack->size);
    options.simd = test_path;
    const sinew_status status = sinew_pack_load(copy + offset, pack->size, &options, out, &last_error);
    free(copy);
    CHECK((status == SINEW_OK) == (*out != NULL));
    return status;
}

static sinew_asset *open_pack(block pack) {
    sinew_asset *asset = NULL;
    CHECK_OK(load_at(&pack, 0, (sinew_pack_options){0}, &asset));
    return asset;
}

static sinew_status try_pack(const block *pack) {
    sinew_asset *asset = NULL;
    const sinew_status status = load_at(pack, 0, (sinew_pack_options){0}, &asset);
    sinew_asset_destroy(asset);
    return status;
}

static sinew_status write_all(const sinew_asset *asset, block *out) {
    const sinew_pack_contents contents = {.graphs = sinew_asset_graph(asset, 0), .graph_count = 1};
    out->size = 0;
    return sinew_pack_save(asset, &contents, (sinew_writer){append, out}, &last_error);
}

static bool is(const char *text, const char *wanted) {
    return text && strcmp(text, wanted) == 0;
}

static void version_1_has_its_rig(void) {
    sinew_asset *asset = open_pack(original());
    const sinew_rig *rig = sinew_asset_rig(asset);
    CHECK(sinew_rig_node_count(rig) == 3 && sinew_rig_property_count(rig) == 2);
    const sinew_node *hip = sinew_rig_node(rig, 0), *knee = sinew_rig_node(rig, 1);
    CHECK(is(hip->name, "hip") && hip->parent == SINEW_NONE && hip->activity == 2 && !hip->matrix);
    CHECK_FLOATS(hip->translation, 0, 1, 2, 3);
    CHECK_FLOATS(hip->rotation, 0, 0, 0, 0, 1);
    CHECK_FLOATS(hip->scale, 0, 2, 2, 2);
    CHECK(is(knee->name, "kn\303\251e") && knee->parent == 0 && knee->matrix[13] == 5);
    CHECK_FLOATS(sinew_rig_node(rig, 2)->weights, 0, 0.25, 0.5);
    const sinew_property *glow = sinew_rig_property(rig, 0);
    CHECK(is(glow->path, "/glow") && glow->node == 1 && glow->width == 2 &&
          glow->color_space == SINEW_COLOR_OKLAB);
    CHECK_FLOATS(glow->rest, 0, 3, 4);
    CHECK(sinew_rig_property(rig, 1)->type == SINEW_VALUE_BOOL);
    const sinew_attachment *first = sinew_asset_attachment(asset, 0),
                           *second = sinew_asset_attachment(asset, 1);
    CHECK(first->hidden && !first->out_of_scene && !first->aims && first->mesh == SINEW_NONE);
    CHECK(!second->hidden && second->out_of_scene && second->aims && second->mesh == 1);
    CHECK(second->skin == SINEW_NONE && sinew_asset_attachment(asset, 2)->skin == 0);
    sinew_asset_destroy(asset);
}

static void version_1_has_its_animations(void) {
    sinew_asset *asset = open_pack(original());
    CHECK(sinew_asset_animation_count(asset) == 2 && sinew_asset_find_animation(asset, "Walk") == 0);
    const sinew_clip *clip = NULL;
    CHECK_FAILS(sinew_asset_clip(asset, 1, &clip, &last_error), SINEW_ERROR_INVALID, "no keys");
    CHECK(is(last_error.pointer, "/animations/1"));
    CHECK_OK(sinew_asset_clip(asset, 0, &clip, &last_error));
    CHECK(is(sinew_clip_name(clip), "walk") && sinew_clip_duration(clip) == 3);
    const sinew_event *step = sinew_clip_event(clip, 0);
    CHECK(step->seconds == 0.5F && is(step->name, "step"));
    CHECK(step->payload == 0x10000000007U && step->target == 0x8000000000000009U);
    sinew_pose *pose = make_pose(sinew_asset_rig(asset));
    float values[2];
    CHECK_OK(sinew_clip_sample(clip, 0.5, pose, &last_error));
    const sinew_transform hip = transform_of(pose, 0);
    CHECK_FLOATS(hip.translation, 1e-6, 2, 0, 1);
    CHECK_OK(sinew_pose_get_property(pose, 0, values, &last_error));
    CHECK_FLOATS(values, 0, 5, 6);
    CHECK_OK(sinew_pose_get_weights(pose, 2, values, &last_error));
    CHECK_FLOATS(values, 1e-6, 0.25, 0.125 * 2 + 0.5);
    sinew_pose_destroy(pose);
    sinew_asset_destroy(asset);
}

static void version_1_has_its_skin_and_meshes(void) {
    sinew_asset *asset = open_pack(original());
    const sinew_skin_desc *skin = sinew_skin_describe(sinew_asset_skin(asset, 0));
    CHECK(is(skin->name, "legs") && skin->joint_count == 2 && skin->joints[1] == 1 &&
          skin->inverse_binds[29] == -5);
    CHECK(is(sinew_mesh_describe(sinew_asset_mesh(asset, 1))->fault, "no positions"));
    const sinew_mesh_desc *mesh = sinew_mesh_describe(sinew_asset_mesh(asset, 0));
    CHECK(is(mesh->name, "strip") && !mesh->fault && is(mesh->target_names[1], "tall"));
    const sinew_primitive *strip = mesh->primitives;
    CHECK_FLOATS(strip->positions, 0, 1, 0, 0, 0, 1, 0);
    CHECK_FLOATS(strip->normals, 0, 0, 0, 1, 0, 1, 0);
    CHECK_FLOATS(strip->tangents, 0, 1, 0, 0, 1, 1, 0, 0, -1);
    CHECK_FLOATS(strip->texcoords, 0, 0, 0.5, 1, 0.25);
    CHECK_FLOATS(strip->colors, 0, 1, 0, 0, 1, 0, 1, 0, 0.5);
    CHECK_FLOATS(strip->weights, 0, 0.75, 0.25, 1, 0);
    CHECK_FLOATS(strip->base_color, 0, 0.5, 0.25, 0.125, 1);
    CHECK(strip->joints[2] == 1 && strip->index_count == 2 && strip->indices[0] == 1);
    CHECK(strip->topology == SINEW_LINES && *strip->material == 6);
    const sinew_morph_target *dense = strip->targets, *sparse = dense + 1;
    CHECK(!dense->vertices && !dense->normals && sparse->count == 1 && sparse->vertices[0] == 1);
    CHECK_FLOATS(dense->positions, 0, 4, 0, 0, 8, 0, 0);
    CHECK_FLOATS(sparse->positions, 0, 0, 2, 0);
    CHECK_FLOATS(sparse->normals, 0, 1, 0, 0);
    CHECK_FLOATS(sparse->tangents, 0, 0, 0, 1);
    sinew_asset_destroy(asset);
}

static void check_graph(const sinew_asset *asset) {
    CHECK(sinew_asset_find_graph(asset, "move") == SINEW_NONE && sinew_asset_graph_count(asset) == 1);
    const sinew_graph *graph = sinew_asset_graph(asset, sinew_asset_find_graph(asset, "moves"))->graph;
    const sinew_graph_desc *desc = sinew_graph_describe(graph);
    CHECK(sinew_graph_root(graph) == 1 && desc->node_count == 5 && !sinew_asset_graph(asset, 1));
    CHECK(desc->root_motion->node == 0 && desc->root_motion->axes == SINEW_ROOT_Z);
    const sinew_graph_node *mix = desc->nodes, *lean = mix + 4;
    CHECK(mix->type == SINEW_GRAPH_BLEND1D && mix->sync && is(mix->parameter, "pace") &&
          is(mix->children[1], "hop"));
    CHECK_FLOATS(mix->positions, 0, 0, 2);
    CHECK(desc->nodes[2].clip == sinew_asset_animation(asset, 0)->clip && desc->nodes[3].clip == lean->clip);
    CHECK(is(sinew_clip_name(lean->clip), "hop") && sinew_clip_track(lean->clip, 0)->values[4] == 6);
    CHECK(lean->reference == SINEW_REFERENCE_FIRST_FRAME && *lean->weight == 0.5F && *lean->speed == -2);
    CHECK(lean->mask->others == 0.25F && lean->mask->entries->node == 1 &&
          lean->mask->entries->weight == 0.75F);
    CHECK(lean->repeat == 3 && lean->unsynced && lean->stopped && is(lean->events->name, "land"));
    CHECK(is(lean->file, "other.glb") && lean->animation == 4);
}

static void version_1_has_its_graph(void) {
    sinew_asset *asset = open_pack(original());
    check_graph(asset);
    sinew_asset_destroy(asset);
}

/* The graph, which is the last section, is written in a later version; all before it stays as it was. */
static void check_rewritten(block pack) {
    size_t graph = HEADER;
    while (memcmp(version_1 + graph, "GRPH", 4) != 0) {
        graph += 4;
    }
    CHECK(same_bits(pack.bytes + HEADER, version_1 + HEADER, graph + 4 - HEADER));
    block again = {0};
    sinew_asset *asset = open_pack(pack);
    CHECK_OK(sinew_pack_save(asset, NULL, (sinew_writer){append, &again}, &last_error));
    CHECK(again.size == pack.size && same_bits(again.bytes, pack.bytes, pack.size));
    check_graph(asset);
    sinew_asset_destroy(asset);
}

static void a_pack_of_a_pack_has_the_same_bytes_from_any_alignment(void) {
    for (size_t offset = 0; offset < 4; offset++) {
        block pack = original();
        sinew_asset *asset = NULL;
        CHECK_OK(load_at(&pack, offset, (sinew_pack_options){0}, &asset));
        CHECK_OK(write_all(asset, &pack));
        sinew_asset_destroy(asset);
        check_rewritten(pack);
    }
}

static void a_graph_brings_a_clip_that_was_not_chosen(void) {
    sinew_asset *asset = open_pack(original());
    const sinew_named_graph graphs[] = {*sinew_asset_graph(asset, 0), *sinew_asset_graph(asset, 0)};
    uint32_t chosen = 1;
    sinew_pack_contents contents = {
        .animations = &chosen, .animation_count = 1, .graphs = graphs, .graph_count = 1, .skip_meshes = true};
    block pack = {0};
    const sinew_writer writer = {append, &pack};
    CHECK_OK(sinew_pack_save(asset, &contents, writer, &last_error));
    sinew_asset *part = open_pack(pack);
    CHECK(sinew_asset_animation_count(part) == 1 && sinew_asset_find_animation(part, "Broken") == 0);
    CHECK(sinew_asset_mesh_count(part) == 0 && sinew_asset_skin_count(part) == 1);
    CHECK(
        is(sinew_clip_name(sinew_graph_describe(sinew_asset_graph(part, 0)->graph)->nodes[2].clip), "walk"));
    CHECK_FAILS(sinew_pack_save(part, &(sinew_pack_contents){.graphs = graphs, .graph_count = 1}, writer,
                                &last_error),
                SINEW_ERROR_ARGUMENT, "another rig");
    pack.size = sizeof pack.bytes;
    CHECK_FAILS(sinew_pack_save(asset, NULL, writer, &last_error), SINEW_ERROR_IO, "written");
    contents.graph_count = 2;
    CHECK_FAILS(sinew_pack_save(asset, &contents, writer, &last_error), SINEW_ERROR_ARGUMENT, "two graphs");
    chosen = 2;
    CHECK_FAILS(sinew_pack_save(asset, &contents, writer, &last_error), SINEW_ERROR_ARGUMENT,
                "no animation 2");
    sinew_asset_destroy(part);
    sinew_asset_destroy(asset);
}

static void each_truncation_and_each_flipped_byte_is_refused(void) {
    for (size_t at = 0; at < SIZE; at++) {
        block pack = original();
        pack.size = at;
        CHECK_FAILS(try_pack(&pack), at ? SINEW_ERROR_INVALID : SINEW_ERROR_UNSUPPORTED,
                    at ? "cut short" : "not a sinew pack");
        pack.size = SIZE;
        pack.bytes[at] ^= 0xFF;
        const bool looks_longer = at >= 16 && at < 24 && pack.bytes[at] > version_1[at];
        if (at < 12) {
            CHECK_FAILS(try_pack(&pack), SINEW_ERROR_UNSUPPORTED, at < 8 ? "not a sinew pack" : "newer");
        } else {
            CHECK_FAILS(try_pack(&pack), SINEW_ERROR_INVALID, looks_longer ? "cut short" : "damaged");
        }
    }
}

static void unknown_sections_are_skipped_unless_required(void) {
    static const uint32_t kinds[][2] = {{SNW_TAG('N', 'E', 'W', '!'), 1}, {SNW_TAG('M', 'E', 'S', 'H'), 2}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        block pack = original();
        pack.size = HEADER;
        const uint32_t section[] = {kinds[i][0], kinds[i][1], 0, 4, 0, 99};
        append(&pack, (const char *)section, sizeof section);
        append(&pack, (const char *)version_1 + HEADER, SIZE - HEADER);
        seal(&pack);
        sinew_asset *asset = open_pack(pack);
        set_word(&pack, HEADER + 8, 1);
        seal(&pack);
        CHECK_FAILS(try_pack(&pack), SINEW_ERROR_UNSUPPORTED, "newer");
        CHECK_OK(write_all(asset, &pack));
        sinew_asset_destroy(asset);
        check_rewritten(pack);
    }
}

static void a_stored_matrix_wins_over_a_translation_beside_it(void) {
    const uint32_t one = 0x3F800000;
    const uint32_t two = 0x40000000;
    const uint32_t frame[] = {SNW_SECTION_RIG, 1, 1, 144, 0, 1, 0, SINEW_NONE, 0};
    const uint32_t translation[] = {1, 0, one, 0, 0, 0};
    const uint32_t matrix[] = {1, one, 0, 0, 0, 0, one, 0, 0, 0, 0, one, 0, two, 0, 0, one};
    const uint32_t rest[] = {0, 0, 0, 1, SINEW_NONE, SINEW_NONE, 0, 0, 0};
    block pack = original();
    pack.size = HEADER;
    append(&pack, (const char *)frame, sizeof frame);
    append(&pack, (const char *)translation, sizeof translation);
    append(&pack, (const char *)matrix, sizeof matrix);
    append(&pack, (const char *)rest, sizeof rest);
    seal(&pack);
    sinew_asset *asset = open_pack(pack);
    sinew_pose *pose = make_pose(sinew_asset_rig(asset));
    const sinew_transform local = transform_of(pose, 0);
    CHECK_FLOATS(local.translation, 0, 2, 0, 0);
    sinew_pose_destroy(pose);
    sinew_asset_destroy(asset);
}

static void a_tiny_pack_cannot_take_much_memory(void) {
    /* One node with a gibibyte of weights that no bytes back, no property, and its attachment. */
    const uint32_t rig[] = {SNW_SECTION_RIG, 1, 1, 68, 0,          1,          0, SINEW_NONE, 0, 0, 0, 0, 0,
                            (1U << 28) - 16, 0, 0, 1,  SINEW_NONE, SINEW_NONE, 0, 0,          0};
    block pack = original();
    pack.size = HEADER;
    append(&pack, (const char *)rig, sizeof rig);
    seal(&pack);
    /* With 32-bit sizes, the limit on a pose comes first. */
    CHECK_FAILS(try_pack(&pack), SINEW_ERROR_LIMIT,
                sizeof(size_t) > 4 ? "decoded_bytes" : "a pose would hold");
    set_word(&pack, HEADER + SECTION_HEADER + 8 * sizeof(uint32_t), 1U << 12);
    seal(&pack);
    sinew_asset *asset = NULL;
    CHECK_FAILS(load_at(&pack, 0, (sinew_pack_options){.limits.decoded_bytes = 10000}, &asset),
                SINEW_ERROR_LIMIT, "10000");
    CHECK_OK(load_at(&pack, 0, (sinew_pack_options){.limits.decoded_bytes = 100000}, &asset));
    for (int i = 0; i < 10; i++) { /* The limit is on opening alone. */
        sinew_pose_destroy(make_pose(sinew_asset_rig(asset)));
    }
    sinew_asset_destroy(asset);
}

static void each_allocation_may_fail(void) {
    counter counts = {0};
    const sinew_allocator allocator = counting_allocator(&counts);
    sinew_status status = SINEW_ERROR_OUT_OF_MEMORY;
    for (size_t call = 1; status != SINEW_OK; call++) {
        counts = (counter){.fail_at = call};
        block pack = original();
        sinew_asset *asset = NULL;
        status = load_at(&pack, 1, (sinew_pack_options){.allocator = &allocator}, &asset);
        status = status == SINEW_OK ? write_all(asset, &pack) : status;
        sinew_asset_destroy(asset);
        CHECK(counts.live == 0 && status == (counts.calls < call ? SINEW_OK : SINEW_ERROR_OUT_OF_MEMORY));
    }
}

static sinew_scratch make_scratch(size_t size) {
    return (sinew_scratch){make_memory(size + !size, 1), size};
}

static void deform_node(const sinew_asset *asset, uint32_t node, sinew_pose *pose) {
    const sinew_rig *rig = sinew_asset_rig(asset);
    const sinew_mesh *mesh = sinew_asset_mesh(asset, sinew_asset_attachment(asset, node)->mesh);
    const sinew_skin *skin = sinew_asset_skin(asset, sinew_asset_attachment(asset, node)->skin);
    if (!mesh) {
        return;
    }
    const uint32_t joints = skin ? sinew_skin_describe(skin)->joint_count : 0;
    float *weights = make_memory(sinew_rig_node(rig, node)->weight_count + 1, sizeof(float));
    float *palette = make_memory(joints + 1, 16 * sizeof(float));
    sinew_scratch scratch = make_scratch(sinew_rig_scratch_size(rig));
    const sinew_output output = {.poses = &pose, .skin = skin, .palette = {.data = skin ? palette : NULL}};
    CHECK_OK(sinew_evaluate_poses(0, 1, &output, scratch, &last_error));
    CHECK_OK(sinew_pose_get_weights(pose, node, weights, &last_error));
    free(scratch.memory);
    scratch = make_scratch(sinew_mesh_scratch_size(mesh));
    const sinew_deformation deformation = {
        .weights = weights, .palette = output.palette.data, .joint_count = joints};
    const sinew_mesh_desc *desc = sinew_mesh_describe(mesh);
    for (uint32_t i = 0; i < desc->primitive_count; i++) {
        float *out = make_memory(desc->primitives[i].vertex_count + 1, 10 * sizeof(float));
        const sinew_vertices vertices = {
            .positions = {out, 40}, .normals = {out + 3, 40}, .tangents = {out + 6, 40}};
        /* Keys that are finite may give a weight that is not, and an edit may name a joint past the skin. */
        CHECK(sinew_mesh_deform(mesh, i, &deformation, &vertices, scratch, &last_error) == SINEW_OK ||
              strstr(last_error.message, "finite") || strstr(last_error.message, "joint_count"));
        free(out);
    }
    free(scratch.memory);
    free(palette);
    free(weights);
}

static void play_all(const sinew_asset *asset) {
    sinew_pose *pose = make_pose(sinew_asset_rig(asset));
    for (uint32_t i = 0; sinew_asset_graph(asset, i); i++) {
        const sinew_graph *graph = sinew_asset_graph(asset, i)->graph;
        sinew_player *player = NULL;
        const sinew_scratch scratch = make_scratch(sinew_graph_scratch_size(graph));
        CHECK_OK(sinew_player_create(graph, &player, &last_error));
        CHECK_OK(
            sinew_update_players(&player, 0, 1, 0.7, &(sinew_output){.poses = &pose}, scratch, &last_error));
        sinew_player_destroy(player);
        free(scratch.memory);
    }
    for (uint32_t i = 0; i < sinew_asset_animation_count(asset); i++) {
        if (sinew_asset_animation(asset, i)->clip) {
            CHECK_OK(sinew_clip_sample(sinew_asset_animation(asset, i)->clip, 0.7, pose, &last_error));
        }
    }
    for (uint32_t node = 0; node < sinew_rig_node_count(sinew_asset_rig(asset)); node++) {
        deform_node(asset, node, pose);
    }
    sinew_pose_destroy(pose);
}

/* Whether it opened. */
static bool play_or_refuse(block *pack) {
    seal(pack);
    sinew_asset *asset = NULL;
    const sinew_status status =
        load_at(pack, 0, (sinew_pack_options){.limits.decoded_bytes = 1 << 20}, &asset);
    CHECK(status != SINEW_ERROR_ARGUMENT && status != SINEW_ERROR_OUT_OF_MEMORY);
    if (asset) {
        play_all(asset);
    }
    sinew_asset_destroy(asset);
    return status == SINEW_OK;
}

static void edits_with_a_right_checksum_play_or_are_refused(void) {
    static const uint32_t words[] = {0,        1,          2,          3,          5,          1U << 19,
                                     1U << 30, 0x55555556, 0x7F7FFFFF, 0x80000000, 0xFF7FFFFF, UINT32_MAX};
    enum {
        ROUNDS = 3000
    };
    generator random = {7 + test_path};
    size_t opened = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        block pack = original();
        for (uint32_t edits = 1 + random_below(&random, 2); edits > 0; edits--) {
            const size_t at = HEADER + 4 * (size_t)random_below(&random, (SIZE - HEADER) / 4);
            const uint32_t choice = random_below(&random, COUNT_OF(words) + 2);
            set_word(&pack, at, choice < COUNT_OF(words) ? words[choice] : random_below(&random, UINT32_MAX));
        }
        opened += play_or_refuse(&pack);
    }
    CHECK(opened > ROUNDS / 10 && opened < ROUNDS);
}

static void the_checksum_is_xxh64(void) {
    static const uint64_t from_libxxhash[][2] = {{0, 0xEF46DB3751D8E999U},  {4, 0xFB1E5CF2F1AE4D95U},
                                                 {8, 0x57CB2B7521F3E21AU},  {28, 0xFF5C77EF1446F7E5U},
                                                 {32, 0xCC6B8AAADA790B2DU}, {36, 0xBEBB6D8C24FB3CFAU},
                                                 {64, 0x155CCCE4BF32BEFCU}, {124, 0x301F9C177CE89452U}};
    unsigned char bytes[128];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (unsigned char)(i * 37 + 11);
    }
    for (size_t i = 0; i < COUNT_OF(from_libxxhash); i++) {
        CHECK(snw_checksum(bytes, (size_t)from_libxxhash[i][0]) == from_libxxhash[i][1]);
    }
}

int main(void) {
    static const test_case tests[] = {
        TEST(version_1_has_its_rig),
        TEST(version_1_has_its_animations),
        TEST(version_1_has_its_skin_and_meshes),
        TEST(version_1_has_its_graph),
        TEST(a_pack_of_a_pack_has_the_same_bytes_from_any_alignment),
        TEST(a_graph_brings_a_clip_that_was_not_chosen),
        TEST(each_truncation_and_each_flipped_byte_is_refused),
        TEST(unknown_sections_are_skipped_unless_required),
        TEST(a_stored_matrix_wins_over_a_translation_beside_it),
        TEST(a_tiny_pack_cannot_take_much_memory),
        TEST(each_allocation_may_fail),
        TEST(edits_with_a_right_checksum_play_or_are_refused),
        TEST(the_checksum_is_xxh64),
    };
    return run_tests(tests, COUNT_OF(tests));
}
