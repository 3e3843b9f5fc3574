/* Text and rectangles, gathered as triangles and drawn over the scene in one call. */
#include "parts.h"

#include <stb_truetype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const char overlay_vertex[] = "layout(location = 0) in vec4 corner;\n"
                                     "layout(location = 1) in vec4 color;\n"
                                     "uniform vec2 canvas, fit;\n"
                                     "out vec2 uv;\n"
                                     "out vec4 tint;\n"
                                     "void main() {\n"
                                     "    uv = corner.zw;\n"
                                     "    tint = color;\n"
                                     "    gl_Position = vec4((corner.xy - canvas / 2.0) * fit, 0.0, 1.0);\n"
                                     "}\n";

static const char overlay_fragment[] = "uniform sampler2D font;\n"
                                       "in vec2 uv;\n"
                                       "in vec4 tint;\n"
                                       "out vec4 pixel;\n"
                                       "void main() {\n"
                                       "    float ink = texture(font, uv, -0.6).r;\n"
                                       "    pixel = vec4(tint.rgb, tint.a * (uv.x < 0.0 ? 1.0 : ink));\n"
                                       "}\n";

enum {
    ATLAS = 1024,
    GLYPHS = 224, /* Latin-1, from the space. */
    BAKED = 4,    /* Pixels of the atlas to a unit of the canvas. */
    LINE = 20,
    MARGIN = 14
};

typedef struct corner {
    float x, y, u, v;
    viewer_color color;
} corner;

struct overlay {
    GLuint program, array, buffer, font;
    stbtt_packedchar glyphs[GLYPHS];
    list corners;
    int printed_lines;
};

void overlay_create(viewer *view) {
    struct overlay *overlay = view->overlay = viewer_allocate(view, 1, sizeof *overlay);
    unsigned char *font = SDL_LoadFile(VIEWER_FONT, NULL);
    unsigned char *atlas = viewer_allocate(view, ATLAS, ATLAS);
    stbtt_pack_context packer;
    if (!font || !stbtt_PackBegin(&packer, atlas, ATLAS, ATLAS, 0, 8, NULL) ||
        !stbtt_PackFontRange(&packer, font, 0, 17 * BAKED, ' ', GLYPHS, overlay->glyphs)) {
        viewer_fail("the font %s cannot be read", VIEWER_FONT);
    }
    stbtt_PackEnd(&packer);
    SDL_free(font);
    glGenTextures(1, &overlay->font);
    glBindTexture(GL_TEXTURE_2D, overlay->font);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, ATLAS, ATLAS, 0, GL_RED, GL_UNSIGNED_BYTE, atlas);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glGenerateMipmap(GL_TEXTURE_2D);

    overlay->program = gl_program(overlay_vertex, overlay_fragment, NULL);
    glGenVertexArrays(1, &overlay->array);
    glBindVertexArray(overlay->array);
    glGenBuffers(1, &overlay->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, overlay->buffer);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(corner), NULL);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer. */
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(corner), (const void *)offsetof(corner, color));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

void overlay_destroy(viewer *view) {
    free(view->overlay->corners.items);
}

static void add_quad(struct overlay *overlay, stbtt_aligned_quad quad, float scale) {
    for (const char *which = "012213"; *which; which++) {
        const bool is_right = *which & 1;
        const bool is_low = *which & 2;
        *(corner *)list_add(&overlay->corners, sizeof(corner)) =
            (corner){.x = scale * (is_right ? quad.x1 : quad.x0),
                     .y = scale * (is_low ? quad.y1 : quad.y0),
                     .u = is_right ? quad.s1 : quad.s0,
                     .v = is_low ? quad.t1 : quad.t0};
    }
}

/* Styles the corners from `first` on, which fill a box of that size at the origin. */
static void place(struct overlay *overlay, size_t first, viewer_style style, float width, float height) {
    const viewer_color color = style.color;
    const bool is_white = color.r == 0 && color.g == 0 && color.b == 0 && color.a == 0;
    const float scale = style.scale != 0 ? style.scale : 1;
    const float cosine = scale * cosf(style.rotation);
    const float sine = scale * sinf(style.rotation);
    corner *corners = overlay->corners.items;
    for (size_t i = first; i < overlay->corners.count; i++) {
        const float x = corners[i].x - (style.centred ? width / 2 : 0);
        const float y = corners[i].y - (style.centred ? height / 2 : 0);
        corners[i].x = style.x + cosine * x - sine * y;
        corners[i].y = style.y + sine * x + cosine * y;
        corners[i].color = is_white ? (viewer_color){1, 1, 1, 1} : color;
    }
}

void viewer_rectangle(viewer *view, viewer_style style, float width, float height) {
    if (view->is_drawn) {
        const size_t first = view->overlay->corners.count;
        add_quad(view->overlay, (stbtt_aligned_quad){0, 0, -1, -1, width, height, -1, -1}, 1);
        place(view->overlay, first, style, width, height);
    }
}

/* Gives the number of lines. */
__attribute__((format(printf, 3, 0))) static int add_text(viewer *view, viewer_style style,
                                                          const char *format, va_list values) {
    if (!view->is_drawn) {
        return 0;
    }
    char text[2048];
    vsnprintf(text, sizeof text, format, values);
    Uint32 *letters = (Uint32 *)SDL_iconv_string("UTF-32LE", "UTF-8", text, SDL_strlen(text) + 1);
    const size_t first = view->overlay->corners.count;
    int lines = 1;
    float x = 0;
    float width = 0;
    for (const Uint32 *letter = letters; letter && *letter; letter++) {
        if (*letter == '\n') {
            lines++;
            x = 0;
            continue;
        }
        float baseline = (float)((lines * LINE - 5) * BAKED);
        const Uint32 glyph = *letter - ' ' < GLYPHS ? *letter - ' ' : '?' - ' ';
        stbtt_aligned_quad quad;
        stbtt_GetPackedQuad(view->overlay->glyphs, ATLAS, ATLAS, (int)glyph, &x, &baseline, &quad, 0);
        /* A margin, for the blur of the smaller mipmaps. */
        const float margin = 3;
        const float shift = margin / ATLAS;
        add_quad(view->overlay,
                 (stbtt_aligned_quad){quad.x0 - margin, quad.y0 - margin, quad.s0 - shift, quad.t0 - shift,
                                      quad.x1 + margin, quad.y1 + margin, quad.s1 + shift, quad.t1 + shift},
                 1.0F / BAKED);
        width = fmaxf(width, x / BAKED);
    }
    SDL_free(letters);
    place(view->overlay, first, style, width, (float)(lines * LINE));
    return lines;
}

void viewer_text(viewer *view, viewer_style style, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_text(view, style, format, values);
    va_end(values);
}

void viewer_print(viewer *view, const char *format, ...) {
    const viewer_style style = {
        .x = MARGIN, .y = (float)(40 + LINE * view->overlay->printed_lines), .color = viewer_rgb(0xFFD9A0)};
    va_list values;
    va_start(values, format);
    view->overlay->printed_lines += view->given.has_captions ? add_text(view, style, format, values) : 0;
    va_end(values);
}

/* In two columns, which the first run of two spaces in a line divides. */
static void add_keys(viewer *view) {
    char keys[1024];
    snprintf(keys, sizeof keys, "%s%s%s", view->desc.keys ? view->desc.keys : "",
             view->desc.keys && !view->desc.flat ? "\n" : "", view->desc.flat ? "" : "drag, wheel  camera");
    viewer_style style = {.y = VIEWER_HEIGHT - MARGIN, .scale = 0.9F};
    for (const char *letter = keys; *letter; letter++) {
        style.y -= letter == keys || *letter == '\n' ? LINE : 0;
    }
    for (char *rest = NULL, *line = SDL_strtokr(keys, "\n", &rest); line;
         line = SDL_strtokr(NULL, "\n", &rest)) {
        const char *gap = SDL_strstr(line, "  ");
        style.x = MARGIN;
        style.color = viewer_rgb(0xE5E9F0);
        viewer_text(view, style, "%.*s", gap ? (int)(gap - line) : -1, line);
        style.x += 100;
        style.color = viewer_rgb(0xA3AEC2);
        while (gap && *gap == ' ') {
            gap++;
        }
        viewer_text(view, style, "%s", gap ? gap : "");
        style.y += LINE;
    }
}

void overlay_finish(viewer *view) {
    struct overlay *overlay = view->overlay;
    if (view->given.has_captions) {
        viewer_text(view, (viewer_style){.x = MARGIN, .y = 12, .scale = 1.1F}, "%s", view->desc.title);
        add_keys(view);
    }
    const float width = (float)view->width;
    const float height = (float)view->height;
    const float pixels = fminf(width / VIEWER_WIDTH, height / VIEWER_HEIGHT);
    glUseProgram(overlay->program);
    glUniform2f(gl_uniform("canvas"), VIEWER_WIDTH, VIEWER_HEIGHT);
    glUniform2f(gl_uniform("fit"), 2 * pixels / width, -2 * pixels / height);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, overlay->font);
    glBindVertexArray(overlay->array);
    glBindBuffer(GL_ARRAY_BUFFER, overlay->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(overlay->corners.count * sizeof(corner)),
                 overlay->corners.items, GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)overlay->corners.count);
    overlay->corners.count = 0;
    overlay->printed_lines = 0;
}
