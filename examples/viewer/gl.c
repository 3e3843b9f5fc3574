/* See gl.h. What is made here lasts as long as the context. */
#include "gl.h"

#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>

SDL_Window *gl_open(const char *title, int width, int height, bool is_es) {
    if (!title) {
        SDL_setenv("SDL_VIDEODRIVER", "offscreen", 1);
    }
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        viewer_fail("SDL cannot start: %s", SDL_GetError());
    }
    if (title && SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0) {
        viewer_fail("there is no display; --png FILE writes a frame without one");
    }
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK,
                        is_es ? SDL_GL_CONTEXT_PROFILE_ES : SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, is_es ? 0 : 3);
    /* SDL's defaults ask for no more than 3, 3 and 2 bits. */
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_Window *window =
        SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                         SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!window || !SDL_GL_CreateContext(window)) {
        viewer_fail("there is no %s: %s", is_es ? "OpenGL ES 3.0" : "OpenGL 3.3", SDL_GetError());
    }
    SDL_GL_SetSwapInterval(1);
    return window;
}

void gl_close(SDL_Window *window) {
    SDL_GL_DeleteContext(SDL_GL_GetCurrentContext());
    SDL_DestroyWindow(window);
    SDL_Quit();
}

static void attach(GLuint program, GLenum stage, const char *included, const char *source) {
    int profile = 0;
    SDL_GL_GetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, &profile);
    const char *parts[] = {profile == SDL_GL_CONTEXT_PROFILE_ES ? "#version 300 es\n" : "#version 330 core\n",
                           included, source};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, parts, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[2048];
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        viewer_fail("a shader does not compile: %s", log);
    }
    glAttachShader(program, shader);
}

GLuint gl_program(const char *vertex, const char *fragment, const char *const *captured) {
    char *included = SDL_LoadFile(VIEWER_SHADER, NULL);
    if (!included) {
        viewer_fail("%s", SDL_GetError());
    }
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, included, vertex);
    attach(program, GL_FRAGMENT_SHADER, "", fragment);
    SDL_free(included);
    GLsizei count = 0;
    while (captured && captured[count]) {
        count++;
    }
    glTransformFeedbackVaryings(program, count, captured, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[2048];
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        viewer_fail("a shader does not link: %s", log);
    }
    glUseProgram(program);
    glUniform1i(gl_uniform("sinew_poses"), 1);
    return program;
}

GLint gl_uniform(const char *name) {
    GLint program = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    return glGetUniformLocation((GLuint)program, name);
}

void gl_upload(GLuint *texture, GLenum unit, const float *texels, size_t rows) {
    GLint most = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    if (rows > (size_t)most) {
        viewer_fail("a texture of %zu rows is needed, and this GPU allows %d", rows, most);
    }
    if (!*texture) {
        glGenTextures(1, texture);
    }
    glActiveTexture(unit);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, SINEW_GPU_WIDTH, (GLsizei)rows, 0, GL_RGBA, GL_FLOAT, texels);
}

GLuint gl_image(const sinew_image *image, uint32_t index) {
    int width = 0, height = 0, channels = 0;
    stbi_uc *pixels =
        image->fault || image->size > INT32_MAX
            ? NULL
            : stbi_load_from_memory(image->bytes, (int)image->size, &width, &height, &channels, 4);
    if (!pixels) {
        fprintf(stderr, "warning: image %u is not drawn: %s\n", index,
                image->fault ? image->fault : "it is not a PNG or JPEG that can be decoded");
        return 0;
    }
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    stbi_image_free(pixels);
    return texture;
}

static void fill_buffer(GLenum target, const void *words, size_t count) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)(4 * count), words, GL_STATIC_DRAW);
}

gl_primitive gl_plain_primitive(const sinew_primitive *source) {
    gl_primitive made = {.source = source};
    glGenVertexArrays(1, &made.array);
    glBindVertexArray(made.array);
    const float *const attributes[] = {source->positions, source->normals, source->tangents, source->colors,
                                       source->texcoords};
    static const GLint widths[] = {3, 3, 4, 4, 2};
    for (GLuint i = 0; i < SDL_arraysize(widths); i++) {
        const GLint width = widths[i];
        if (attributes[i]) {
            fill_buffer(GL_ARRAY_BUFFER, attributes[i], (size_t)width * source->vertex_count);
            glVertexAttribPointer(i, width, GL_FLOAT, GL_FALSE, 0, NULL);
            glEnableVertexAttribArray(i);
        }
    }
    if (source->indices) {
        fill_buffer(GL_ELEMENT_ARRAY_BUFFER, source->indices, source->index_count);
    }
    return made;
}

gl_primitive gl_primitive_of(const sinew_mesh *mesh, uint32_t primitive) {
    size_t rows = 0;
    CHECK(sinew_gpu_pack_primitive(mesh, primitive, NULL, &rows, &viewer_error));
    float *texels = calloc(rows * SINEW_GPU_WIDTH, 4 * sizeof(float));
    if (!texels) {
        viewer_fail("out of memory");
    }
    CHECK(sinew_gpu_pack_primitive(mesh, primitive, texels, &rows, &viewer_error));
    gl_primitive made = gl_plain_primitive(&sinew_mesh_describe(mesh)->primitives[primitive]);
    gl_upload(&made.texture, GL_TEXTURE0, texels, rows);
    free(texels);
    return made;
}

void gl_draw(const gl_primitive *primitive, uint32_t instances) {
    static const GLenum modes[] = {GL_TRIANGLES,  GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_LINES,
                                   GL_LINE_STRIP, GL_LINE_LOOP,      GL_POINTS};
    const sinew_primitive *source = primitive->source;
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, primitive->texture);
    glBindVertexArray(primitive->array);
    glVertexAttrib3f(1, 0, 0, 0); /* These two stand in for an array that is missing. */
    glVertexAttrib4f(3, 1, 1, 1, 1);
    if (source->indices) {
        glDrawElementsInstanced(modes[source->topology], (GLsizei)source->index_count, GL_UNSIGNED_INT, NULL,
                                (GLsizei)instances);
    } else {
        glDrawArraysInstanced(modes[source->topology], 0, (GLsizei)source->vertex_count, (GLsizei)instances);
    }
}
