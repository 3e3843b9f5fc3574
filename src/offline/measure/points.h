/* What gives each node its size when motions are measured. */
#ifndef SNW_MEASURE_POINTS_H
#define SNW_MEASURE_POINTS_H

#include "io/gltf/read/document.h"

/* The corners of a box of vertices, in the space of the node that moves them. */
typedef struct snw_corners {
    const struct snw_corners *next;
    double points[8][3];
} snw_corners;

typedef struct snw_extent {
    const snw_corners *corners; /* Of its own mesh, and for each skin that it is a joint of. */
    const double *morph_moves;  /* For each weight, the farthest that its target moves a vertex. */
    double morph_scale;         /* From those moves to the space of `carrier`. */
    uint32_t carrier;           /* The node itself or, for a skinned mesh, a joint. */
    bool aims;                  /* It has a camera or a light, so its turn counts. */
} snw_extent;

/* One extent per node. The vertices are those of the document that the asset came from, or with NULL the
 * asset's own. Where a document's cannot be read, their accessor's declared bounds stand in. NULL if the
 * arena failed. */
const snw_extent *snw_extents(snw_arena *arena, const sinew_asset *asset, snw_document *document);

#endif
