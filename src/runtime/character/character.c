/* A character is built on the public calls. */
#include "sinew/character.h"

#include "runtime/base/error.h"
#include "runtime/base/object.h"
#include "runtime/player/player.h"

#include <string.h>

enum {
    MATRIX = 16
};

struct sinew_character {
    snw_arena arena;
    const sinew_asset *asset;
    const sinew_rig *rig;
    sinew_player *player;
    sinew_pose *pose;
    float transform[MATRIX];
    float *world;
    float **palettes; /* By skin. */
    float **weights;  /* By node. */
    bool *hidden, *visible;
    sinew_part *parts;
    uint32_t part_count;
    float *vertices;
    sinew_scratch scratch;
};

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static const sinew_mesh *mesh_of(const sinew_character *character, uint32_t node) {
    return sinew_asset_mesh(character->asset, sinew_asset_attachment(character->asset, node)->mesh);
}

static sinew_status allocate(sinew_character *character, const sinew_graph *graph, sinew_error *error) {
    snw_arena *arena = &character->arena;
    const uint32_t node_count = sinew_rig_node_count(character->rig);
    const uint32_t skin_count = sinew_asset_skin_count(character->asset);
    character->palettes = SNW_NEW(arena, float *, skin_count);
    character->weights = SNW_NEW(arena, float *, node_count);
    SNW_TRY(snw_arena_status(arena, error));
    for (uint32_t i = 0; i < skin_count; i++) {
        const size_t joints = sinew_skin_describe(sinew_asset_skin(character->asset, i))->joint_count;
        character->palettes[i] = SNW_NEW(arena, float, joints *MATRIX);
    }
    size_t part_count = 0;
    size_t most_vertices = 0;
    size_t scratch = sinew_graph_scratch_size(graph);
    for (uint32_t node = 0; node < node_count; node++) {
        const sinew_mesh *mesh = mesh_of(character, node);
        const sinew_mesh_desc *desc = mesh ? sinew_mesh_describe(mesh) : &(const sinew_mesh_desc){0};
        character->weights[node] = SNW_NEW(
            arena, float, larger(desc->target_count, sinew_rig_node(character->rig, node)->weight_count));
        part_count += desc->primitive_count;
        scratch = larger(scratch, sinew_mesh_scratch_size(mesh));
        for (uint32_t i = 0; i < desc->primitive_count; i++) {
            most_vertices = larger(most_vertices, desc->primitives[i].vertex_count);
        }
    }
    character->world = SNW_NEW(arena, float, (size_t)node_count *MATRIX);
    character->hidden = SNW_NEW(arena, bool, node_count);
    character->visible = SNW_NEW(arena, bool, node_count);
    character->parts = SNW_NEW(arena, sinew_part, part_count);
    character->vertices = SNW_NEW(arena, float, most_vertices *(3 + 3 + 4));
    character->scratch = (sinew_scratch){SNW_NEW(arena, unsigned char, scratch), scratch};
    return snw_arena_status(arena, error);
}

static bool shows(const sinew_character *character, uint32_t node) {
    bool shown = character->visible[node] && !sinew_asset_attachment(character->asset, node)->out_of_scene;
    for (; shown && node != SINEW_NONE; node = sinew_rig_node(character->rig, node)->parent) {
        shown = !character->hidden[node];
    }
    return shown;
}

static void add_parts(sinew_character *character, uint32_t node) {
    const sinew_mesh_desc *mesh = sinew_mesh_describe(mesh_of(character, node));
    const uint32_t skin = sinew_asset_attachment(character->asset, node)->skin;
    sinew_part part = {
        .node = node, .world = character->world + (size_t)node * MATRIX, .weights = character->weights[node]};
    if (skin != SINEW_NONE) {
        part.palette = character->palettes[skin];
        part.joint_count = sinew_skin_describe(sinew_asset_skin(character->asset, skin))->joint_count;
    }
    sinew_pose_get_weights(character->pose, node, character->weights[node], NULL);
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        part.primitive = &mesh->primitives[i];
        character->parts[character->part_count++] = part;
    }
}

static sinew_status evaluate(sinew_character *character, sinew_error *error) {
    const size_t scratch = sinew_graph_scratch_size(sinew_player_graph(character->player));
    if (scratch > character->scratch.size) { /* The host has moved the player to a larger graph. */
        character->scratch.memory = SNW_NEW(&character->arena, unsigned char, scratch);
        character->scratch.size = character->scratch.memory ? scratch : 0;
        SNW_TRY(snw_arena_status(&character->arena, error));
    }
    sinew_output output = {
        .poses = &character->pose, .roots = character->transform, .world.data = character->world};
    SNW_TRY(sinew_evaluate_players(&character->player, 0, 1, &output, character->scratch, error));
    output.world.data = NULL;
    for (uint32_t i = 0; (output.skin = sinew_asset_skin(character->asset, i)); i++) {
        output.palette.data = character->palettes[i];
        SNW_TRY(sinew_evaluate_poses(0, 1, &output, character->scratch, error));
    }
    SNW_TRY(sinew_asset_visibility(character->asset, character->pose, character->visible, error));
    character->part_count = 0;
    for (uint32_t node = 0; node < sinew_rig_node_count(character->rig); node++) {
        if (mesh_of(character, node) && shows(character, node)) {
            add_parts(character, node);
        }
    }
    return SINEW_OK;
}

static sinew_status assemble(sinew_character *character, const sinew_graph *graph, sinew_error *error) {
    for (size_t i = 0; i < MATRIX; i += 5) {
        character->transform[i] = 1;
    }
    SNW_TRY(sinew_player_create(graph, &character->player, error));
    SNW_TRY(sinew_pose_create(character->rig, &character->pose, error));
    SNW_TRY(allocate(character, graph, error));
    return evaluate(character, error);
}

sinew_status sinew_character_create(const sinew_asset *asset, const sinew_graph *graph, sinew_character **out,
                                    sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(asset, error);
    if (graph && sinew_graph_rig(graph) != sinew_asset_rig(asset)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the graph is of another rig than the asset's");
    }
    sinew_graph *own_graph = NULL;
    SNW_TRY(graph ? SINEW_OK : sinew_graph_create_from_asset(asset, NULL, &own_graph, error));
    sinew_character *character = snw_object_create_from(asset, sizeof *character);
    sinew_status status = character ? SINEW_OK : SNW_OUT_OF_MEMORY(error);
    if (character) {
        character->asset = asset;
        character->rig = sinew_asset_rig(asset);
        status = assemble(character, graph ? graph : own_graph, error);
    }
    sinew_graph_destroy(own_graph);
    if (status == SINEW_OK) {
        *out = character;
    } else {
        sinew_character_destroy(character);
    }
    return status;
}

void sinew_character_destroy(sinew_character *character) {
    if (character) {
        sinew_player_destroy(character->player);
        sinew_pose_destroy(character->pose);
        snw_object_release(character);
    }
}

sinew_status sinew_character_play(sinew_character *character, const char *name, double fade_seconds,
                                  sinew_error *error) {
    SNW_REQUIRE(character, error);
    SNW_REQUIRE(name, error);
    const sinew_graph *graph = sinew_player_graph(character->player);
    const uint32_t node = sinew_graph_find_node(graph, name);
    if (node != SINEW_NONE) {
        return sinew_player_fade(character->player, SINEW_SIBLINGS, node,
                                 (sinew_fade){.seconds = fade_seconds}, error);
    }
    return snw_graph_fail_unknown_node(graph, name, "animation", SINEW_ERROR_ARGUMENT, error);
}

sinew_status sinew_character_set(sinew_character *character, const char *parameter, float value,
                                 sinew_error *error) {
    SNW_REQUIRE(character, error);
    SNW_REQUIRE(parameter, error);
    const sinew_graph *graph = sinew_player_graph(character->player);
    const uint32_t index = sinew_graph_find_parameter(graph, parameter);
    if (index != SINEW_NONE) {
        return sinew_player_set_parameter(character->player, index, value, error);
    }
    return snw_graph_fail_unknown_parameter(graph, parameter, SINEW_ERROR_ARGUMENT, error);
}

sinew_status sinew_character_hide(sinew_character *character, const char *node, bool hidden,
                                  sinew_error *error) {
    SNW_REQUIRE(character, error);
    SNW_REQUIRE(node, error);
    const uint32_t index = sinew_rig_find_node(character->rig, node);
    if (index != SINEW_NONE) {
        character->hidden[index] = hidden;
        return SINEW_OK;
    }
    return snw_rig_fail_unknown_node(character->rig, node, SINEW_ERROR_ARGUMENT, error);
}

sinew_status sinew_character_update(sinew_character *character, double seconds, sinew_error *error) {
    SNW_REQUIRE(character, error);
    SNW_TRY(sinew_player_advance(character->player, seconds, error));
    sinew_player_apply_root_motion(character->player, character->transform);
    character->player->moved_transform = character->transform;
    return evaluate(character, error);
}

const sinew_part *sinew_character_parts(const sinew_character *character, uint32_t *count) {
    if (count) {
        *count = character ? character->part_count : 0;
    }
    return character ? character->parts : NULL;
}

sinew_status sinew_character_deform(sinew_character *character, uint32_t part, sinew_vertices *out,
                                    sinew_error *error) {
    SNW_REQUIRE(character, error);
    SNW_REQUIRE(out, error);
    if (part >= character->part_count) {
        return snw_fail_index(error, "character", "part", part);
    }
    const sinew_part *own = &character->parts[part];
    const sinew_mesh *mesh = mesh_of(character, own->node);
    const size_t count = own->primitive->vertex_count;
    *out =
        (sinew_vertices){.positions.data = character->vertices,
                         .normals.data = own->primitive->normals ? character->vertices + 3 * count : NULL,
                         .tangents.data = own->primitive->tangents ? character->vertices + 6 * count : NULL};
    const sinew_deformation deformation = {.weights = own->weights,
                                           .world = own->world,
                                           .palette = own->palette,
                                           .joint_count = own->joint_count};
    return sinew_mesh_deform(mesh, (uint32_t)(own->primitive - sinew_mesh_describe(mesh)->primitives),
                             &deformation, out, character->scratch, error);
}

const float *sinew_character_node_matrix(const sinew_character *character, const char *node) {
    const uint32_t index = character ? sinew_rig_find_node(character->rig, node) : SINEW_NONE;
    return index == SINEW_NONE ? NULL : character->world + (size_t)index * MATRIX;
}

float *sinew_character_transform(sinew_character *character) {
    return character ? character->transform : NULL;
}

sinew_player *sinew_character_player(sinew_character *character) {
    return character ? character->player : NULL;
}

const sinew_pose *sinew_character_pose(const sinew_character *character) {
    return character ? character->pose : NULL;
}
