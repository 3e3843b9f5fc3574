/* The short way in. A character owns a player, a pose, matrices and scratch memory for one asset, and takes
 * names where the player takes indices. For a crowd, use players and sinew_update_players. */
#ifndef SINEW_CHARACTER_H
#define SINEW_CHARACTER_H

#include "sinew/asset.h"
#include "sinew/player.h"

SINEW_BEGIN_DECLS

typedef struct sinew_character sinew_character;

/* Makes a character at the origin. With a NULL `graph`, it can play each of the asset's animations by name,
 * and starts with the first. Ownership: free with sinew_character_destroy. Threads: any. Errors: ARGUMENT for
 * a graph of another rig; as sinew_graph_create_from_asset. */
SINEW_API sinew_status sinew_character_create(const sinew_asset *asset, const sinew_graph *graph,
                                              sinew_character **out, sinew_error *error);

/* Moves the character to an asset and a graph, given as above, such as its own after an edit. It keeps its
 * transform and the nodes that it hides, and its player carries on as by sinew_player_retarget. Parts,
 * matrices and the pose that you hold from it are no longer valid. Ownership: allocates. Threads: one at a
 * time per character. Errors: as sinew_character_create and sinew_player_retarget; it then stays as it was.
 */
SINEW_API sinew_status sinew_character_retarget(sinew_character *character, const sinew_asset *asset,
                                                const sinew_graph *graph, sinew_error *error);

/* Ends a character. Ownership: frees it. Threads: none may be using it. Errors: none. */
SINEW_API void sinew_character_destroy(sinew_character *character);

/* Fades to the animation or graph node of that name, from its siblings. With 0 seconds it cuts.
 * Ownership: borrows. Threads: one at a time per character. Errors: ARGUMENT gives the nearest name; as
 * sinew_player_fade. */
SINEW_API sinew_status sinew_character_play(sinew_character *character, const char *name, double fade_seconds,
                                            sinew_error *error);

/* Sets a parameter of its graph.
 * Ownership: borrows. Threads: one at a time per character. Errors: ARGUMENT gives the nearest name. */
SINEW_API sinew_status sinew_character_set(sinew_character *character, const char *parameter, float value,
                                           sinew_error *error);

/* Hides or shows a node of the rig and all below it, for this character alone, from its next update.
 * Ownership: borrows. Threads: one at a time per character. Errors: ARGUMENT gives the nearest name. */
SINEW_API sinew_status sinew_character_hide(sinew_character *character, const char *node, bool hidden,
                                            sinew_error *error);

/* Advances by `seconds`, moves the character by its root motion, and computes its pose and matrices.
 * Ownership: borrows. Threads: one at a time per character. Errors: ARGUMENT for a step that is not finite,
 * or if its player alone has been moved to another rig. */
SINEW_API sinew_status sinew_character_update(sinew_character *character, double seconds, sinew_error *error);

/* One primitive to draw. Matrices are 4x4 and column-major, and lead to world space. */
typedef struct sinew_part {
    uint32_t node;
    const sinew_primitive *primitive; /* Its indices, texture coordinates and material, and its rest shape. */
    const float *world;               /* Its node's matrix. */
    const float *palette;             /* NULL: it is not skinned. */
    uint32_t joint_count;
    const float *weights; /* Its morph weights. */
} sinew_part;

/* The parts that showed at the last update. `*count` gets their number.
 * Ownership: the character's, until its next update. Threads: any. Errors: none. */
SINEW_API const sinew_part *sinew_character_parts(const sinew_character *character, uint32_t *count);

/* The vertices of one of those parts, morphed and skinned, in world space. `*out` gets 3 floats for each
 * vertex in `positions` and `normals`, and 4 in `tangents`; NULL for what the primitive lacks. Ownership: the
 * character's, until the next such call. Threads: one at a time per character. Errors: ARGUMENT past the last
 * part; as sinew_mesh_deform. */
SINEW_API sinew_status sinew_character_deform(sinew_character *character, uint32_t part, sinew_vertices *out,
                                              sinew_error *error);

/* The world matrix of the rig's node of that name at the last update, as for attaching a prop.
 * Ownership: the character's. Threads: any. Errors: NULL if there is no such node. */
SINEW_API const float *sinew_character_node_matrix(const sinew_character *character, const char *node);

/* Its own matrix in the world: 16 floats, which the host may read and write between updates.
 * Ownership: the character's. Threads: one at a time per character. Errors: none. */
SINEW_API float *sinew_character_transform(sinew_character *character);

/* For all else: events, one-shots, IK goals and snapshots.
 * Ownership: the character's. Threads: one at a time per character. Errors: none. */
SINEW_API sinew_player *sinew_character_player(sinew_character *character);

/* Its local pose at the last update. Ownership: the character's. Threads: any. Errors: none. */
SINEW_API const sinew_pose *sinew_character_pose(const sinew_character *character);

SINEW_END_DECLS

#endif
