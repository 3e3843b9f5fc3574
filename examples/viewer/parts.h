/* What the viewer's own files share. */
#ifndef VIEWER_PARTS_H
#define VIEWER_PARTS_H

#include "gl.h"

#include <cglm/struct.h>

/* A growing array. */
typedef struct list {
    void *items;
    size_t count, capacity;
} list;

/* Room for one more item. */
void *list_add(list *to, size_t item_size);

typedef struct scripted_key {
    SDL_Scancode key;
    double down, up;
} scripted_key;

typedef struct arguments {
    const char *model, *png;
    double seconds;
    int width, height;
    bool has_captions;
    list keys; /* Of scripted_key. */
} arguments;

typedef struct camera {
    vec3s centre, followed;
    float size, radius, ground;
    float yaw, pitch, zoom;
} camera;

struct viewer {
    viewer_desc desc;
    arguments given;
    sinew_asset *asset;
    list memory; /* Of pointers to free. */

    SDL_Window *window;
    int width, height;
    GLuint framebuffer, resolved, renderbuffers[3];
    uint64_t frame_count, ticks;
    double time, dt;
    bool is_drawn; /* The steps that lead up to a PNG are not. */
    bool pressed[SDL_NUM_SCANCODES], held[SDL_NUM_SCANCODES];

    camera camera;
    struct scene *scene;
    struct overlay *overlay;
    struct model *models, *crowd_model;
    float *crowd_texels;
    uint32_t crowd_count;
};

/* Frees all but the first `kept` results of viewer_allocate. */
void memory_release(viewer *view, size_t kept);

/* Exits after --help, and with 2 for arguments that are wrong. */
arguments arguments_read(int argc, char **argv, const viewer_desc *desc);

void scene_create(viewer *view);
void scene_destroy(viewer *view);

/* Draws the ground if this frame has none yet, and leaves the program for meshes in use. */
void scene_begin(viewer *view);

/* Gives the next draws a material's image, which is `texture`, and its alpha cutoff. NULL: neither. */
void scene_set_material(const sinew_material *material, GLuint texture);

/* Draws with whatever sinew.glsl's uniforms say. Colours are linear. */
void scene_draw(const gl_primitive *primitive, uint32_t instances, vec4s color, vec3s glow, bool has_shadow);
void scene_finish(viewer *view);

void overlay_create(viewer *view);
void overlay_destroy(viewer *view);
void overlay_finish(viewer *view);

#endif
