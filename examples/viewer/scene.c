/* The camera, the ground, the light and the simple shapes. Shapes wait until the frame's end, so that those
 * with some transparency lie over the models. */
#include "parts.h"

#include <stdlib.h>
#include <string.h>

/* A shadow is the same mesh, pressed onto the ground along the light. */
static const char mesh_vertex[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 3) in vec4 color;\n"
    "layout(location = 4) in vec2 texcoord;\n"
    "uniform mat4 camera, shape;\n"
    "uniform mat2x3 uv_transform;\n"
    "out vec2 uv;\n"
    "uniform vec3 eye, light;\n"
    "uniform float ground;\n"
    "uniform bool is_shape, is_shadow;\n"
    "out vec3 to_eye, facing;\n"
    "out vec4 tint;\n"
    "void main() {\n"
    "    vec3 place = position;\n"
    "    facing = normal;\n"
    "    if (is_shape) {\n"
    "        place = (shape * vec4(place, 1.0)).xyz;\n"
    "        facing = sinew_unit(normal * inverse(mat3(shape)), normal);\n"
    "    } else {\n"
    "        sinew_deform(gl_VertexID, gl_InstanceID, place, facing);\n"
    "    }\n"
    "    if (is_shadow) place -= light * max(place.y - ground, 0.0) / light.y;\n"
    "    to_eye = eye - place;\n"
    "    tint = color;\n"
    "    uv = vec3(texcoord, 1.0) * uv_transform;\n"
    "    gl_Position = camera * vec4(place, 1.0);\n"
    "}\n";

static const char mesh_fragment[] =
    "uniform vec4 base;\n"
    "uniform vec3 glow, light;\n"
    "uniform bool is_shadow, has_image;\n"
    "uniform sampler2D image;\n"
    "uniform float cutoff;\n"
    "in vec2 uv;\n"
    "in vec3 to_eye, facing;\n"
    "in vec4 tint;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    vec3 view = normalize(to_eye);\n"
    "    vec3 face = cross(normalize(dFdx(to_eye)), normalize(dFdy(to_eye)));\n"
    "    face = dot(face, face) > 1e-12 ? normalize(face) : view;\n"
    "    vec3 n = dot(facing, facing) > 0.01 ? normalize(facing) : face;\n"
    "    if (dot(n, face) < -0.2) n = -n;\n"
    "    vec3 sky = mix(vec3(0.10, 0.09, 0.09), vec3(0.24, 0.27, 0.33), 0.5 + 0.5 * n.y);\n"
    "    vec3 lit = sky + vec3(0.66, 0.62, 0.55) * max(dot(n, light), 0.0) + 0.18 * max(dot(n, view), 0.0);\n"
    "    float shine = 0.1 * pow(max(dot(n, normalize(light + view)), 0.0), 40.0);\n"
    "    vec4 surface = base * tint * (has_image ? texture(image, uv) : vec4(1.0));\n"
    "    if (surface.a < cutoff) discard;\n"
    "    vec3 linear = surface.rgb * lit + shine + glow;\n"
    "    pixel = is_shadow ? vec4(0.0, 0.0, 0.02, 0.3) : vec4(pow(max(linear, 0.0), vec3(1.0 / 2.2)), "
    "base.a);\n"
    "}\n";

static const char ground_vertex[] = "uniform mat4 camera;\n"
                                    "uniform vec4 disc;\n"
                                    "out vec2 corner, place;\n"
                                    "void main() {\n"
                                    "    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;\n"
                                    "    place = disc.xz + disc.w * corner;\n"
                                    "    gl_Position = camera * vec4(place.x, disc.y, place.y, 1.0);\n"
                                    "}\n";

static const char ground_fragment[] =
    "uniform float cell;\n"
    "in vec2 corner, place;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    vec2 at = place / cell, width = fwidth(at);\n"
    "    vec2 away = abs(fract(at + 0.5) - 0.5) / width;\n"
    "    vec2 lines = max(1.0 - away, 0.0) * (1.0 - smoothstep(0.05, 0.4, width));\n"
    "    pixel = vec4(vec3(0.22, 0.25, 0.30) + 0.11 * max(lines.x, lines.y),\n"
    "                 1.0 - smoothstep(0.15, 1.0, length(corner)));\n"
    "}\n";

enum {
    RINGS = 12,
    SEGMENTS = 24,
    SPHERE_VERTICES = RINGS * (SEGMENTS + 1) * 2,
    BOX_VERTICES = 14
};

typedef struct shape {
    const gl_primitive *primitive;
    float matrix[16];
    viewer_color color;
    bool is_lit;
} shape;

struct scene {
    GLuint mesh_program, ground_program;
    float sphere_points[SPHERE_VERTICES][3], box_points[BOX_VERTICES][3];
    sinew_primitive sphere_source, box_source;
    gl_primitive sphere, box;
    list shapes;
    bool has_begun;
};

void scene_create(viewer *view) {
    struct scene *scene = view->scene = viewer_allocate(view, 1, sizeof *scene);
    scene->mesh_program = gl_program(mesh_vertex, mesh_fragment, NULL);
    scene->ground_program = gl_program(ground_vertex, ground_fragment, NULL);
    for (int i = 0; i < SPHERE_VERTICES; i++) {
        const int ring = i / (2 * SEGMENTS + 2) + i % 2;
        const float down = GLM_PIf * (float)ring / RINGS;
        const float around = 2 * GLM_PIf * (float)(i / 2 % (SEGMENTS + 1)) / SEGMENTS;
        glm_vec3_scale((vec3){sinf(down) * cosf(around), cosf(down), sinf(down) * sinf(around)}, 0.5F,
                       scene->sphere_points[i]);
    }
    /* One strip over a cube's corners, whose bits are x, y and z. */
    static const int corners[BOX_VERTICES] = {6, 7, 4, 5, 1, 7, 3, 6, 2, 4, 0, 1, 2, 3};
    for (int i = 0; i < 3 * BOX_VERTICES; i++) {
        scene->box_points[i / 3][i % 3] = (float)(corners[i / 3] >> i % 3 & 1) - 0.5F;
    }
    scene->sphere_source = (sinew_primitive){.vertex_count = SPHERE_VERTICES,
                                             .positions = scene->sphere_points[0],
                                             .normals = scene->sphere_points[0],
                                             .topology = SINEW_TRIANGLE_STRIP};
    scene->box_source = (sinew_primitive){
        .vertex_count = BOX_VERTICES, .positions = scene->box_points[0], .topology = SINEW_TRIANGLE_STRIP};
    scene->sphere = gl_plain_primitive(&scene->sphere_source);
    scene->box = gl_plain_primitive(&scene->box_source);
}

void scene_destroy(viewer *view) {
    free(view->scene->shapes.items);
}

void viewer_look_at(viewer *view, sinew_box box) {
    camera *eye = &view->camera;
    vec3 sides;
    glm_vec3_sub(box.max, box.min, sides);
    glm_vec3_center(box.min, box.max, eye->centre.raw);
    const bool has_size = glm_vec3_max(sides) > 0;
    eye->size = has_size ? glm_vec3_max(sides) : 1;
    eye->radius = has_size ? glm_vec3_norm(sides) / 2 : 1;
    eye->ground = fminf(box.min[1], 0);
}

float viewer_size(const viewer *view) {
    return view->camera.size;
}

void viewer_follow(viewer *view, const float point[3]) {
    view->camera.followed = (vec3s){{point[0], point[1], point[2]}};
}

void viewer_orbit(viewer *view, float yaw, float pitch) {
    view->camera.yaw = yaw;
    view->camera.pitch = glm_clamp(pitch, -1.5F, 1.5F);
}

static float distance_of(const camera *eye) {
    return 3.8F * eye->radius * eye->zoom;
}

void scene_begin(viewer *view) {
    struct scene *scene = view->scene;
    if (scene->has_begun) {
        return;
    }
    scene->has_begun = true;
    const camera *eye = &view->camera;
    const float distance = distance_of(eye);
    const float reach = 2 * fmaxf(distance, 3 * eye->radius);
    const float aspect = (float)view->width / (float)view->height;
    const vec3s target = glms_vec3_add(eye->centre, eye->followed);
    const vec3s back = {
        {sinf(eye->yaw) * cosf(eye->pitch), sinf(eye->pitch), cosf(eye->yaw) * cosf(eye->pitch)}};
    const vec3s place = glms_vec3_add(target, glms_vec3_scale(back, distance));
    const mat4s matrix = glms_mat4_mul(
        glms_perspective(2 * atanf(0.33F / fminf(aspect, 1)), aspect, distance / 50, 10 * reach),
        glms_lookat(place, target, (vec3s){{0, 1, 0}}));

    glUseProgram(scene->ground_program);
    glUniformMatrix4fv(gl_uniform("camera"), 1, GL_FALSE, matrix.raw[0]);
    glUniform4f(gl_uniform("disc"), target.x, eye->ground, target.z, reach);
    glUniform1f(gl_uniform("cell"), exp2f(roundf(log2f(eye->size / 4))));
    glBindVertexArray(scene->box.array);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);

    glEnable(GL_DEPTH_TEST);
    glUseProgram(scene->mesh_program);
    glUniformMatrix4fv(gl_uniform("camera"), 1, GL_FALSE, matrix.raw[0]);
    glUniform3fv(gl_uniform("eye"), 1, place.raw);
    glUniform3f(gl_uniform("light"), -0.29F, 0.8F, 0.525F);
    glUniform1f(gl_uniform("ground"), eye->ground);
    glUniform1i(gl_uniform("is_shape"), 0);
}

void scene_set_material(const sinew_material *material, GLuint texture) {
    static const GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    const bool has_image = material && texture && material->texcoord_set == 0;
    const bool is_opaque = !material || material->alpha_mode == SINEW_ALPHA_OPAQUE;
    /* Blended surfaces are not sorted here, so they are cut out too. */
    glUniform1f(gl_uniform("cutoff"), is_opaque                                  ? 0
                                      : material->alpha_mode == SINEW_ALPHA_MASK ? material->alpha_cutoff
                                                                                 : 0.1F);
    glUniform1i(gl_uniform("has_image"), has_image);
    glUniform1i(gl_uniform("image"), 3);
    if (has_image) {
        glActiveTexture(GL_TEXTURE3);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[material->wrap[0]]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[material->wrap[1]]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, material->nearest ? GL_NEAREST : GL_LINEAR);
        glUniformMatrix2x3fv(gl_uniform("uv_transform"), 1, GL_FALSE, material->uv_transform[0]);
    }
}

void scene_draw(const gl_primitive *primitive, uint32_t instances, vec4s color, vec3s glow, bool has_shadow) {
    if (has_shadow) { /* The stencil lets each pixel be darkened once. */
        glEnable(GL_STENCIL_TEST);
        glStencilFunc(GL_EQUAL, 0, 0xFF);
        glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
        glDepthMask(GL_FALSE);
        glUniform1i(gl_uniform("is_shadow"), 1);
        gl_draw(primitive, instances);
        glDepthMask(GL_TRUE);
        glDisable(GL_STENCIL_TEST);
    }
    glUniform1i(gl_uniform("is_shadow"), 0);
    glUniform4fv(gl_uniform("base"), 1, color.raw);
    glUniform3fv(gl_uniform("glow"), 1, glow.raw);
    gl_draw(primitive, instances);
}

static void draw_shape(const shape *drawn) {
    const viewer_color given = drawn->color;
    const vec3s linear = {
        {powf(fmaxf(given.r, 0), 2.2F), powf(fmaxf(given.g, 0), 2.2F), powf(fmaxf(given.b, 0), 2.2F)}};
    const vec3s black = {{0}};
    glUniformMatrix4fv(gl_uniform("shape"), 1, GL_FALSE, drawn->matrix);
    scene_draw(drawn->primitive, 1, glms_vec4(drawn->is_lit ? linear : black, given.a),
               drawn->is_lit ? black : linear, drawn->is_lit && given.a >= 1);
}

void scene_finish(viewer *view) {
    struct scene *scene = view->scene;
    if (!view->desc.flat) {
        scene_begin(view);
        glUniform1i(gl_uniform("is_shape"), 1);
        const shape *shapes = scene->shapes.items;
        for (int is_clear = 0; is_clear < 2; is_clear++) {
            for (size_t i = 0; i < scene->shapes.count; i++) {
                if ((shapes[i].color.a < 1) == is_clear) {
                    draw_shape(&shapes[i]);
                }
            }
        }
    }
    glDisable(GL_DEPTH_TEST);
    scene->shapes.count = 0;
    scene->has_begun = false;
}

viewer_color viewer_rgb(uint32_t hex) {
    return (viewer_color){(float)(hex >> 16 & 255) / 255, (float)(hex >> 8 & 255) / 255,
                          (float)(hex & 255) / 255, 1};
}

static void add_shape(viewer *view, shape added, const float *matrix) {
    if (view->is_drawn) {
        const mat4s identity = glms_mat4_identity();
        memcpy(added.matrix, matrix ? matrix : identity.raw[0], sizeof added.matrix);
        *(shape *)list_add(&view->scene->shapes, sizeof added) = added;
    }
}

void viewer_draw_box(viewer *view, const float *matrix, viewer_color color) {
    add_shape(view, (shape){&view->scene->box, .color = color, .is_lit = true}, matrix);
}

void viewer_draw_sphere(viewer *view, const float *matrix, viewer_color color) {
    add_shape(view, (shape){&view->scene->sphere, .color = color, .is_lit = true}, matrix);
}

void viewer_draw_ball(viewer *view, const float centre[3], float radius, viewer_color color) {
    const float d = 2 * radius;
    viewer_draw_sphere(
        view, (float[16]){d, 0, 0, 0, 0, d, 0, 0, 0, 0, d, 0, centre[0], centre[1], centre[2], 1}, color);
}

/* A thin box, as core OpenGL has no wide lines. */
void viewer_draw_line(viewer *view, const float from[3], const float to[3], viewer_color color) {
    const vec3s along = {{to[0] - from[0], to[1] - from[1], to[2] - from[2]}};
    const float width = 0.002F * distance_of(&view->camera);
    const vec3s other = {{fabsf(along.x) <= fabsf(along.y), fabsf(along.x) > fabsf(along.y), 0}};
    const vec3s side = glms_vec3_scale_as(glms_vec3_cross(along, other), width);
    const vec3s up = glms_vec3_scale_as(glms_vec3_cross(along, glms_vec3_cross(along, other)), width);
    const mat4s matrix = {
        .col = {glms_vec4(side, 0),
                glms_vec4(up, 0),
                glms_vec4(along, 0),
                {{from[0] + along.x / 2, from[1] + along.y / 2, from[2] + along.z / 2, 1}}}};
    add_shape(view, (shape){&view->scene->box, .color = color}, matrix.raw[0]);
}
