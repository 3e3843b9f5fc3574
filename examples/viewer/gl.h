/* The OpenGL chores of a host of sinew.glsl: a context, programs, textures and vertex arrays. */
#ifndef VIEWER_GL_H
#define VIEWER_GL_H

#include "viewer.h"

#define GL_GLEXT_PROTOTYPES
#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <SDL_opengl.h>

/* A window with a current context of OpenGL 3.3, or of OpenGL ES 3.0. With no title it needs no display. */
SDL_Window *gl_open(const char *title, int width, int height, bool is_es);
void gl_close(SDL_Window *window);

/* Compiles the vertex shader after sinew.glsl. `captured` ends in NULL, and names the outputs for transform
 * feedback; it may be NULL. `sinew_mesh` reads texture unit 0, and `sinew_poses` unit 1. */
GLuint gl_program(const char *vertex, const char *fragment, const char *const *captured);

/* A uniform of the program in use. */
GLint gl_uniform(const char *name);

/* Fills a texture for sinew.glsl, making it first if `*texture` is 0, and leaves it bound to `unit`. */
void gl_upload(GLuint *texture, GLenum unit, const float *texels, size_t rows);

/* Decodes an image into a new texture. 0, after a warning, if it cannot. */
GLuint gl_image(const sinew_image *image, uint32_t index);

/* A primitive on the GPU. Attributes 0 to 4 are its positions, normals, tangents, colours and texture
 * coordinates. */
typedef struct gl_primitive {
    const sinew_primitive *source;
    GLuint array, texture;
} gl_primitive;

gl_primitive gl_primitive_of(const sinew_mesh *mesh, uint32_t primitive);

/* The same with no texture, for a program that does not deform it. `source` is kept. */
gl_primitive gl_plain_primitive(const sinew_primitive *source);

void gl_draw(const gl_primitive *primitive, uint32_t instances);

#endif
