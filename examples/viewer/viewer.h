/* The window that the examples share, so that each is about sinew alone. It ends the program on any failure.
 *
 *     viewer *view = viewer_open(argc, argv, &(viewer_desc){.title = "A clip", .model = "arm.glb"});
 *     while (viewer_frame(view)) {
 *         CHECK(sinew_clip_sample(clip, viewer_time(view), pose, &viewer_error));
 *         viewer_draw_pose(view, viewer_asset(view), pose, NULL);
 *     }
 *     viewer_close(view);
 *
 * Matrices are 16 floats by columns, and NULL is the identity. +Y is up, and the ground is at y = 0. */
#ifndef VIEWER_H
#define VIEWER_H

#include <sinew/sinew.h>

typedef struct viewer viewer;

/* Ends the program with sinew's message if the call fails. Pass `&viewer_error` as the call's error. */
#define CHECK(call) viewer_check((call), #call)
extern _Thread_local sinew_error viewer_error;
void viewer_check(sinew_status status, const char *call);

/* Prints a line as printf does, and exits with 1. */
_Noreturn void viewer_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed memory that lasts until viewer_close. */
void *viewer_allocate(viewer *view, size_t count, size_t size);

/* An example's own argument, as in `--count 500`. Its value is left alone unless it is given. */
typedef struct viewer_option {
    const char *name; /* "--count" */
    const char *help;
    double *number; /* One of these two. */
    const char **text;
} viewer_option;

typedef struct viewer_desc {
    const char *title; /* One sentence, for the window and --help. */
    const char *keys;  /* Lines for the foot of the screen: "space  pause\nup down  speed". */
    const char *model; /* The default, among the sample models: "arm.glb". NULL: it takes no model. */
    bool flat;         /* No ground and no camera: only text and rectangles. */
    viewer_option options[4];
} viewer_desc;

/* Reads the arguments, loads the model, and points the camera at it. */
viewer *viewer_open(int argc, char **argv, const viewer_desc *desc);

/* Destroys the model too, so first destroy what was made from it. */
void viewer_close(viewer *view);

/* The model; NULL if the example takes none. */
const sinew_asset *viewer_asset(const viewer *view);

/* The first of the model's animations that is playable and has `name` in its own, in either case. Failing
 * that, playable animation number `fallback`, counting round. A model with none ends the program. */
uint32_t viewer_animation(const viewer *view, const char *name, uint32_t fallback);
const sinew_clip *viewer_clip(const viewer *view, const char *name, uint32_t fallback);

/* Frames */

/* Shows the last frame and starts the next. False when the user quits, or the PNG is written. */
bool viewer_frame(viewer *view);

/* The seconds since the last frame, and since the first. Both are 0 in the first. */
double viewer_dt(const viewer *view);
double viewer_time(const viewer *view);

/* Keys go by SDL's names, in either case: "a", "1", "space", "return", "up", "left shift".
 * `--keys space@0.5,up@1-2` taps one at 0.5 s, and holds the other from 1 s to 2 s. */
bool viewer_pressed(const viewer *view, const char *key); /* It went down in this frame. */
bool viewer_held(const viewer *view, const char *key);

/* The camera. Dragging turns it, and the wheel moves it in and out. */

/* The box around an asset at rest. */
sinew_box viewer_bounds(const sinew_asset *asset);

/* Fits the camera and the grid to a box. */
void viewer_look_at(viewer *view, sinew_box box);

/* The longest side of that box, which at first is the model's. */
float viewer_size(const viewer *view);

/* Moves the camera along with a point, as if the box's origin were there. */
void viewer_follow(viewer *view, const float point[3]);

/* Turns the camera about +Y from the +Z axis, and lifts it above the horizon. */
void viewer_orbit(viewer *view, float yaw, float pitch);

/* The scene */

/* sRGB, from 0 to 1. */
typedef struct viewer_color {
    float r, g, b, a;
} viewer_color;

/* From 0xRRGGBB. */
viewer_color viewer_rgb(uint32_t hex);

/* Draws any asset, which must last until the last frame is over. One with no mesh shows its skeleton. */
void viewer_draw_pose(viewer *view, const sinew_asset *asset, const sinew_pose *pose, const float *root);
void viewer_draw_skeleton(viewer *view, const sinew_asset *asset, const sinew_pose *pose, const float *root);

/* Draws `count` characters with one instanced call per primitive. Character i has the matrices that
 * sinew_evaluate_* wrote for it through the output that viewer_crowd gave, which points into the texture's
 * memory and lasts until viewer_close; set its `roots` to place them. Morph weights and properties stay at
 * rest. */
sinew_output viewer_crowd(viewer *view, const sinew_asset *asset, uint32_t count);
void viewer_draw_crowd(viewer *view, uint32_t count);

/* A cube of side 1, and a sphere of diameter 1, about the matrix's origin. */
void viewer_draw_box(viewer *view, const float *matrix, viewer_color color);
void viewer_draw_sphere(viewer *view, const float *matrix, viewer_color color);
void viewer_draw_ball(viewer *view, const float centre[3], float radius, viewer_color color);
void viewer_draw_line(viewer *view, const float from[3], const float to[3], viewer_color color);

/* The overlay. It is drawn over the scene, in order, on a canvas of this size with y down, which is fitted to
 * the window. The title takes its top 40 units, and the keys its bottom left. */
enum {
    VIEWER_WIDTH = 960,
    VIEWER_HEIGHT = 600
};

typedef struct viewer_style {
    float x, y; /* Of the top left corner, or of the centre if `centred`. */
    bool centred;
    float scale;        /* About (x, y). 0: 1, at which a line of text is 20 high. */
    float rotation;     /* Clockwise, about (x, y). */
    viewer_color color; /* All 0: white. */
} viewer_style;

/* Formats as printf does. A newline starts another line. */
void viewer_text(viewer *view, viewer_style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void viewer_rectangle(viewer *view, viewer_style style, float width, float height);

/* Adds a line under the title, for this frame. */
void viewer_print(viewer *view, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
