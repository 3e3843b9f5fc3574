/* Shapes with normals. Each goes to the surface that was begun last. */
#ifndef KIT_SHAPES_H
#define KIT_SHAPES_H

#include "kit/model.h"

typedef enum kit_axis {
    KIT_X,
    KIT_Y,
    KIT_Z
} kit_axis;

/* A point of an outline that is turned about an axis. */
typedef struct kit_outline_point {
    float radius;
    float height;
} kit_outline_point;

/* A point that a tube passes through, and the skin's joint that carries it. */
typedef struct kit_tube_point {
    vec3s position;
    uint8_t joint;
} kit_tube_point;

/* A level ellipse of a limb, carried by the skin's joint `from`, and by `share` of `to`. */
typedef struct kit_ring {
    vec3s centre;
    float radius_x, radius_z; /* Both 0 to close the limb. */
    uint8_t from, to;
    float share;
} kit_ring;

/* The shapes that follow are part of the node's mesh, in the node's own space. */
void kit_begin_surface(kit_model *model, uint32_t node, uint32_t material);

/* The shapes that follow repeat those of the last surface, vertex for vertex, as they are at weight 1.
 * A mesh with morph targets has one surface. */
void kit_begin_morph(kit_model *model, const char *name);

/* Turns an outline, which runs from the bottom up, about an axis. Sharp corners stay sharp. */
void kit_add_lathe(kit_model *model, vec3s origin, kit_axis axis, const kit_outline_point *outline,
                   uint32_t count);

/* A box with bevelled faces, whose edges along `axis` are rounded by `radius`. At half the box's width, that
 * makes a link with round ends. */
void kit_add_box(kit_model *model, vec3s centre, vec3s size, kit_axis axis, float radius);

void kit_add_cylinder(kit_model *model, vec3s centre, kit_axis axis, float radius, float length);

/* An open, skinned tube along a smooth curve through the points. Every other ring is wider by `rib`. */
void kit_add_tube(kit_model *model, const kit_tube_point *points, uint32_t count, float radius, float rib);

/* A smooth, skinned limb of few sides through the rings, which run from the bottom up. */
void kit_add_limb(kit_model *model, const kit_ring *rings, uint32_t count);

/* An ellipsoid with as many sides, carried by one joint of the skin. */
void kit_add_ball(kit_model *model, vec3s centre, vec3s radii, uint8_t joint);

#endif
