/* What the stage's current clip does as a whole: its travel, its box, and whether it closes as a loop. */
#ifndef SNW_MOTION_SUMMARY_H
#define SNW_MOTION_SUMMARY_H

#include "review/motion/mistakes.h"
#include "review/motion/stage.h"

/* travel.c: from the clip's two ends alone, so the turn is at most half a turn. */
snw_root_travel snw_travel_between_ends(snw_stage *stage);

/* Follows the clip through `times`, which gives the whole turn and the box around all that it drives. */
snw_root_travel snw_follow_clip(snw_stage *stage, const double *times, size_t count, snw_box *box);

/* How far `to` is turned about Y from `from`. NaN if it is all but upside down. */
double snw_heading_change(const snw_affine *from, const snw_affine *to);

/* Whether the root ends about where it starts. It may turn there. */
bool snw_is_in_place(const snw_stage *stage, const snw_root_travel *travel);

/* What takes a travelling root from `now` back to `start`. Its height is kept unless it climbs. */
snw_affine snw_undo_travel(const snw_stage *stage, const snw_root_travel *travel, const snw_affine *start,
                           const snw_affine *now);

typedef struct snw_lowest {
    double height, seconds;
    uint32_t node; /* That moves the vertex most. SINEW_NONE if none is below the height that was given. */
} snw_lowest;

/* floor.c: the lowest vertex at those times of the meshes that the clip drives, without their morphs; in a
 * model without meshes, the lowest node. `arena` is for working memory. */
snw_lowest snw_find_lowest(snw_stage *stage, const double *times, size_t count, double below,
                           snw_arena *arena);

/* seam.c: how the last pose differs from the first, apart from the root's travel. */
typedef struct snw_seam {
    double gap;
    uint32_t node;         /* Where the gap is widest; SINEW_NONE if it is too small to see. */
    double frame_distance; /* How far that node moves in a frame there. */
    bool closes;
    bool lacks_frame; /* The first pose is what would follow the last, a frame later. */
    bool flows;       /* The motion is the same at both ends, and is no standstill. */
} snw_seam;

snw_seam snw_find_seam(snw_stage *stage, const snw_root_travel *travel);

#endif
