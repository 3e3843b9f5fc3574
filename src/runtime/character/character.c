/* A character is built on the public calls. */
#include "sinew/character.h"

#include "runtime/base/error.h"
#include "runtime/base/object.h"
#include "runtime/player/player.h"

#include <string.h>

enum {
    MATRIX = 16
};

/* What a character keeps for its asset. */
typedef struct body {
    snw_arena arena;
    const sinew_asset *asset;
    const sinew_rig *rig;
    sinew_pose *pose;
    float *world;
    float **palettes; /* By skin. */
    float **weights;  /* By node. */
    bool *hidden, *visible;
    sinew_part *parts;
    uint32_t part_count;
    float *vertices;
    sinew_scratch scratch;
} body;

struct sinew_character {
    snw_arena arena;
    sinew_player *player;
    float transform[MATRIX];
    body *body;
};

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static const sinew_mesh *mesh_of(const body *own, uint32_t node) {
    return sinew_asset_mesh(own->asset, sinew_asset_attachment(own->asset, node)->mesh);
}

static sinew_status allocate(body *own, const sinew_graph *graph, sinew_error *error) {
    snw_arena *arena = &own->arena;
    const uint32_t node_count = sinew_rig_node_count(own->rig);
    const uint32_t skin_count = sinew_asset_skin_count(own->asset);
    own->palettes = SNW_NEW(arena, float *, skin_count);
    own->weights = SNW_NEW(arena, float *, node_count);
    SNW_TRY(snw_arena_status(arena, error));
    for (uint32_t i = 0; i < skin_count; i++) {
        const size_t joints = sinew_skin_describe(sinew_asset_skin(own->asset, i))->joint_count;
        own->palettes[i] = SNW_NEW(arena, float, joints *MATRIX);
    }
    size_t part_count = 0;
    size_t most_vertices = 0;
    size_t scratch = sinew_graph_scratch_size(graph);
    for (uint32_t node = 0; node < node_count; node++) {
        const sinew_mesh *mesh = mesh_of(own, node);
        const sinew_mesh_desc *desc = mesh ? sinew_mesh_describe(mesh) : &(const sinew_mesh_desc){0};
        own->weights[node] =
            SNW_NEW(arena, float, larger(desc->target_count, sinew_rig_node(own->rig, node)->weight_count));
        part_count += desc->primitive_count;
        scratch = larger(scratch, sinew_mesh_scratch_size(mesh));
        for (uint32_t i = 0; i < desc->primitive_count; i++) {
            most_vertices = larger(most_vertices, desc->primitives[i].vertex_count);
        }
    }
    own->world = SNW_NEW(arena, float, (size_t)node_count *MATRIX);
    own->hidden = SNW_NEW(arena, bool, node_count);
    own->visible = SNW_NEW(arena, bool, node_count);
    own->parts = SNW_NEW(arena, sinew_part, part_count);
    own->vertices = SNW_NEW(arena, float, most_vertices *(3 + 3 + 4));
    own->scratch = (sinew_scratch){SNW_NEW(arena, unsigned char, scratch), scratch};
    return snw_arena_status(arena, error);
}

static bool shows(const body *own, uint32_t node) {
    bool shown = own->visible[node] && !sinew_asset_attachment(own->asset, node)->out_of_scene;
    for (; shown && node != SINEW_NONE; node = sinew_rig_node(own->rig, node)->parent) {
        shown = !own->hidden[node];
    }
    return shown;
}

static void add_parts(body *own, uint32_t node) {
    const sinew_mesh_desc *mesh = sinew_mesh_describe(mesh_of(own, node));
    const uint32_t skin = sinew_asset_attachment(own->asset, node)->skin;
    sinew_part part = {
        .node = node, .world = own->world + (size_t)node * MATRIX, .weights = own->weights[node]};
    if (skin != SINEW_NONE) {
        part.palette = own->palettes[skin];
        part.joint_count = sinew_skin_describe(sinew_asset_skin(own->asset, skin))->joint_count;
    }
    sinew_pose_get_weights(own->pose, node, own->weights[node], NULL);
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        part.primitive = &mesh->primitives[i];
        own->parts[own->part_count++] = part;
    }
}

static sinew_status evaluate(sinew_character *character, sinew_error *error) {
    body *own = character->body;
    const size_t scratch = sinew_graph_scratch_size(sinew_player_graph(character->player));
    if (scratch > own->scratch.size) { /* The host has moved the player to a larger graph. */
        own->scratch.memory = SNW_NEW(&own->arena, unsigned char, scratch);
        own->scratch.size = own->scratch.memory ? scratch : 0;
        SNW_TRY(snw_arena_status(&own->arena, error));
    }
    sinew_output output = {.poses = &own->pose, .roots = character->transform, .world.data = own->world};
    SNW_TRY(sinew_evaluate_players(&character->player, 0, 1, &output, own->scratch, error));
    output.world.data = NULL;
    for (uint32_t i = 0; (output.skin = sinew_asset_skin(own->asset, i)); i++) {
        output.palette.data = own->palettes[i];
        SNW_TRY(sinew_evaluate_poses(0, 1, &output, own->scratch, error));
    }
    SNW_TRY(sinew_asset_visibility(own->asset, own->pose, own->visible, error));
    own->part_count = 0;
    for (uint32_t node = 0; node < sinew_rig_node_count(own->rig); node++) {
        if (mesh_of(own, node) && shows(own, node)) {
            add_parts(own, node);
        }
    }
    return SINEW_OK;
}

static void destroy_body(body *own) {
    if (own) {
        sinew_pose_destroy(own->pose);
        snw_object_release(own);
    }
}

static sinew_status carry_hidden(const body *from, body *to, sinew_error *error) {
    uint32_t *partners = SNW_NEW(&to->arena, uint32_t, sinew_rig_node_count(from->rig));
    if (!partners) {
        return snw_arena_failure(&to->arena, error);
    }
    SNW_TRY(sinew_rig_match(from->rig, to->rig, NULL, partners, NULL, error));
    for (uint32_t node = 0; node < sinew_rig_node_count(from->rig); node++) {
        if (partners[node] != SINEW_NONE) {
            to->hidden[partners[node]] = from->hidden[node];
        }
    }
    return SINEW_OK;
}

static bool is_wanted(const snw_node_state *state) {
    return state->flags & SNW_FADING ? state->flags & SNW_FADING_IN : state->presence > 0;
}

/* An asset's own graph starts with its first animation. In a character that carries on, that one plays only
 * if it did, or if what did is gone. */
static sinew_status carry_animations(sinew_player *player, const sinew_graph *graph, sinew_error *error) {
    const snw_instance *instance = &player->instance;
    const bool is_first_new = sinew_graph_find_node(instance->graph, graph->desc.nodes[0].name) == SINEW_NONE;
    bool any_played = false;
    bool any_is_left = false;
    for (uint32_t i = 0; i < instance->graph->leaf_count; i++) {
        const uint32_t node = instance->graph->leaves[i].node;
        snw_nodes(instance)[node].flags |= SNW_HOST_PRESENCE;
        if (is_wanted(&snw_nodes(instance)[node])) {
            any_played = true;
            any_is_left |= sinew_graph_find_node(graph, instance->graph->desc.nodes[node].name) != SINEW_NONE;
        }
    }
    SNW_TRY(sinew_player_retarget(player, graph, error));
    if (any_played && !any_is_left) {
        return sinew_player_fade(player, SINEW_SIBLINGS, 0, (sinew_fade){0}, error);
    }
    return is_first_new ? sinew_player_command(player, 0, SINEW_STOP, error) : SINEW_OK;
}

/* The player comes last, since a failure must leave it as it was. */
static sinew_status prepare(sinew_character *character, body *made, const sinew_graph *graph,
                            bool is_own_graph, sinew_error *error) {
    SNW_TRY(sinew_pose_create(made->rig, &made->pose, error));
    SNW_TRY(allocate(made, graph, error));
    if (!character->body) {
        return sinew_player_create(graph, &character->player, error);
    }
    SNW_TRY(carry_hidden(character->body, made, error));
    return (is_own_graph ? carry_animations : sinew_player_retarget)(character->player, graph, error);
}

sinew_status sinew_character_retarget(sinew_character *character, const sinew_asset *asset,
                                      const sinew_graph *graph, sinew_error *error) {
    SNW_REQUIRE(character, error);
    SNW_REQUIRE(asset, error);
    if (graph && sinew_graph_rig(graph) != sinew_asset_rig(asset)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the graph is of another rig than the asset's");
    }
    sinew_graph *own_graph = NULL;
    SNW_TRY(graph ? SINEW_OK : sinew_graph_create_from_asset(asset, NULL, &own_graph, error));
    body *made = snw_object_create_from(asset, sizeof *made);
    sinew_status status = made ? SINEW_OK : SNW_OUT_OF_MEMORY(error);
    if (made) {
        made->asset = asset;
        made->rig = sinew_asset_rig(asset);
        status = prepare(character, made, graph ? graph : own_graph, !graph, error);
    }
    sinew_graph_destroy(own_graph);
    if (status != SINEW_OK) {
        destroy_body(made);
        return status;
    }
    destroy_body(character->body);
    character->body = made;
    return evaluate(character, error);
}

sinew_status sinew_character_create(const sinew_asset *asset, const sinew_graph *graph, sinew_character **out,
                                    sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(asset, error);
    sinew_character *character =
        snw_object_create(&sinew_asset_rig(asset)->arena.allocator, sizeof *character);
    if (!character) {
        return SNW_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < MATRIX; i += 5) {
        character->transform[i] = 1;
    }
    const sinew_status status = sinew_character_retarget(character, asset, graph, error);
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
        destroy_body(character->body);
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
    const uint32_t index = sinew_rig_find_node(character->body->rig, node);
    if (index != SINEW_NONE) {
        character->body->hidden[index] = hidden;
        return SINEW_OK;
    }
    return snw_rig_fail_unknown_node(character->body->rig, node, SINEW_ERROR_ARGUMENT, error);
}

sinew_status sinew_character_update(sinew_character *character, double seconds, sinew_error *error) {
    SNW_REQUIRE(character, error);
    if (sinew_graph_rig(sinew_player_graph(character->player)) != character->body->rig) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "its player has moved to another rig; give the character that asset with "
                        "sinew_character_retarget");
    }
    SNW_TRY(sinew_player_advance(character->player, seconds, error));
    sinew_player_apply_root_motion(character->player, character->transform);
    character->player->moved_transform = character->transform;
    return evaluate(character, error);
}

const sinew_part *sinew_character_parts(const sinew_character *character, uint32_t *count) {
    if (count) {
        *count = character ? character->body->part_count : 0;
    }
    return character ? character->body->parts : NULL;
}

sinew_status sinew_character_deform(sinew_character *character, uint32_t part, sinew_vertices *out,
                                    sinew_error *error) {
    SNW_REQUIRE(character, error);
    SNW_REQUIRE(out, error);
    if (part >= character->body->part_count) {
        return snw_fail_index(error, "character", "part", part);
    }
    const sinew_part *own = &character->body->parts[part];
    const sinew_mesh *mesh = mesh_of(character->body, own->node);
    const size_t count = own->primitive->vertex_count;
    *out = (sinew_vertices){
        .positions.data = character->body->vertices,
        .normals.data = own->primitive->normals ? character->body->vertices + 3 * count : NULL,
        .tangents.data = own->primitive->tangents ? character->body->vertices + 6 * count : NULL};
    const sinew_deformation deformation = {.weights = own->weights,
                                           .world = own->world,
                                           .palette = own->palette,
                                           .joint_count = own->joint_count};
    return sinew_mesh_deform(mesh, (uint32_t)(own->primitive - sinew_mesh_describe(mesh)->primitives),
                             &deformation, out, character->body->scratch, error);
}

const float *sinew_character_node_matrix(const sinew_character *character, const char *node) {
    const uint32_t index = character ? sinew_rig_find_node(character->body->rig, node) : SINEW_NONE;
    return index == SINEW_NONE ? NULL : character->body->world + (size_t)index * MATRIX;
}

float *sinew_character_transform(sinew_character *character) {
    return character ? character->transform : NULL;
}

sinew_player *sinew_character_player(sinew_character *character) {
    return character ? character->player : NULL;
}

const sinew_pose *sinew_character_pose(const sinew_character *character) {
    return character ? character->body->pose : NULL;
}
