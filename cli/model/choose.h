/* Turns the words for animations and nodes into the things themselves. A name wins over an index. */
#ifndef CLI_CHOOSE_H
#define CLI_CHOOSE_H

#include "shell/command.h"

extern const cli_option cli_animation_option, cli_all_animations_option;

sinew_status cli_find_animation(cli_call *call, const sinew_asset *asset, const char *word, uint32_t *out);
sinew_status cli_find_node(cli_call *call, const sinew_rig *rig, const char *word, uint32_t *out);

/* As cli_find_animation, but a NULL `word` is the first, with a note if there are more; or SINEW_NONE. */
sinew_status cli_default_animation(cli_call *call, const sinew_asset *asset, const char *word, uint32_t *out);

typedef struct cli_played {
    const sinew_clip *clip;
    uint32_t animation; /* SINEW_NONE for all of them, or in a file that has none. */
    sinew_clip *made;   /* `clip` if it is not the asset's. The caller destroys it, even after a failure. */
} cli_played;

/* What --animation or --all-animations asks for. A file with no animation gives a clip with no tracks. */
sinew_status cli_choose_clip(cli_call *call, const sinew_asset *asset, cli_played *played);

typedef struct cli_node_pointer {
    char text[48];
} cli_node_pointer;

/* The JSON pointer of a node's translation, rotation, scale, weights or one weight. */
cli_node_pointer cli_point_to_node(uint32_t node, sinew_path path, uint32_t weight);

/* The JSON pointer of the value that a track drives, or NULL if memory ran out. */
const char *cli_track_pointer(cli_call *call, const sinew_rig *rig, const sinew_track *track);

/* The node that a track belongs to, or SINEW_NONE. */
uint32_t cli_track_node(const sinew_rig *rig, const sinew_track *track);

const char *cli_path_name(sinew_path path);

/* NULL for SINEW_NONE. */
const char *cli_node_name(const sinew_rig *rig, uint32_t node);

/* Room for the morph weights of any node, and for the value of any property. NULL if memory ran out. */
float *cli_value_room(cli_call *call, const sinew_rig *rig);

/* For a verb that takes a tolerance: says so if a pack lacks the vertices that it should hold for. */
void cli_note_missing_vertices(const cli_call *call, const sinew_asset *asset);

/* After this, sinew_clip_track cannot run out of memory for any of the asset's animations. */
sinew_status cli_unpack_tracks(cli_call *call, const sinew_asset *asset);

/* The memory that all of its animations take when ready to sample. */
uint64_t cli_clip_bytes(const sinew_asset *asset);

#endif
