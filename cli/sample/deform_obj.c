/* Writes a deformed primitive as a group of Wavefront OBJ. */
#include "io/text/escape.h"
#include "io/text/number.h"
#include "sample/deform.h"

#include <inttypes.h>
#include <string.h>

/* A space would start a second name, # a comment, and a backslash joins lines. */
static void add_group(snw_text *out, const cli_shape *shape) {
    snw_text name = snw_text_make(NULL);
    snw_text_terminal(&name, shape->name);
    snw_text_add(out, "g ");
    for (const char *c = snw_text_string(&name); *c; c++) {
        snw_text_bytes(out, strchr(" #\\", *c) ? "_" : c, 1);
    }
    snw_text_printf(out, "%snode%u_primitive%u%s\n", name.size ? "_" : "", shape->node, shape->index,
                    shape->visible ? "" : "_hidden");
    snw_text_finish(&name, out);
}

static void add_vectors(snw_text *out, const char *keyword, const float *values, size_t count) {
    for (size_t i = 0; i < count && out->status == SINEW_OK; i++) {
        snw_text_add(out, keyword);
        for (size_t c = 0; c < 3; c++) {
            const snw_number number = snw_number_float(values[3 * i + c]);
            snw_text_char(out, ' ');
            snw_text_add(out, number.text);
        }
        snw_text_char(out, '\n');
    }
}

static uint32_t vertex_at(const sinew_primitive *primitive, uint32_t index) {
    return primitive->indices ? primitive->indices[index] : index;
}

/* By the vertex's heaviest joint, or else by its node. */
static bool is_mirrored(const cli_shape *shape, uint32_t vertex) {
    const sinew_primitive *primitive = shape->primitive;
    const size_t first = (size_t)vertex * primitive->influence_count;
    const float *m = shape->deformation->world;
    for (size_t i = first; i < first + primitive->influence_count && primitive->weights[i] > 0; i++) {
        if (primitive->joints[i] < shape->deformation->joint_count) {
            m = shape->deformation->palette + 16 * (size_t)primitive->joints[i];
            break;
        }
    }
    double determinant = 0;
    for (size_t i = 0; i < 3; i++) {
        const size_t j = (i + 1) % 3;
        const size_t k = (i + 2) % 3;
        determinant += m[i] * ((double)m[4 + j] * m[8 + k] - (double)m[4 + k] * m[8 + j]);
    }
    return determinant < 0;
}

static void add_face(const cli_obj *obj, const cli_shape *shape, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t first = vertex_at(shape->primitive, a);
    const bool flip = is_mirrored(shape, first);
    const uint32_t corners[] = {first, vertex_at(shape->primitive, flip ? c : b),
                                vertex_at(shape->primitive, flip ? b : c)};
    /* Strips are joined by such faces, and OBJ readers refuse them. */
    if (corners[0] == corners[1] || corners[1] == corners[2] || corners[0] == corners[2]) {
        return;
    }
    snw_text_char(obj->out, 'f');
    for (size_t i = 0; i < 3; i++) {
        snw_text_printf(obj->out, " %" PRIu64, obj->positions + corners[i] + 1);
        if (shape->normals) {
            snw_text_printf(obj->out, "//%" PRIu64, obj->normals + corners[i] + 1);
        }
    }
    snw_text_char(obj->out, '\n');
}

static void add_line(const cli_obj *obj, const cli_shape *shape, uint32_t from, uint32_t to) {
    snw_text_printf(obj->out, "l %" PRIu64 " %" PRIu64 "\n",
                    obj->positions + vertex_at(shape->primitive, from) + 1,
                    obj->positions + vertex_at(shape->primitive, to) + 1);
}

/* The point, line or face that the vertex at index `i` completes, if any. */
static void add_element(const cli_obj *obj, const cli_shape *shape, uint32_t i) {
    const sinew_topology topology = shape->primitive->topology;
    if (topology == SINEW_POINTS) {
        snw_text_printf(obj->out, "p %" PRIu64 "\n", obj->positions + vertex_at(shape->primitive, i) + 1);
    } else if (topology == SINEW_TRIANGLES && i % 3 == 2) {
        add_face(obj, shape, i - 2, i - 1, i);
    } else if (topology == SINEW_TRIANGLE_STRIP && i >= 2) {
        add_face(obj, shape, i - 2, i - 1 + i % 2, i - i % 2);
    } else if (topology == SINEW_TRIANGLE_FAN && i >= 2) {
        add_face(obj, shape, i - 1, i, 0);
    } else if ((topology == SINEW_LINES && i % 2 == 1) ||
               ((topology == SINEW_LINE_STRIP || topology == SINEW_LINE_LOOP) && i >= 1)) {
        add_line(obj, shape, i - 1, i);
    }
}

void cli_obj_add(cli_obj *obj, const cli_shape *shape) {
    const sinew_primitive *primitive = shape->primitive;
    const uint32_t count = primitive->indices ? primitive->index_count : primitive->vertex_count;
    const uint32_t normal_count = shape->normals ? primitive->vertex_count : 0;
    if (!primitive->vertex_count) {
        return;
    }
    add_group(obj->out, shape);
    add_vectors(obj->out, "v", shape->positions, primitive->vertex_count);
    add_vectors(obj->out, "vn", shape->normals, normal_count);
    for (uint32_t i = 0; i < count && obj->out->status == SINEW_OK; i++) {
        add_element(obj, shape, i);
    }
    if (primitive->topology == SINEW_LINE_LOOP && count > 1) {
        add_line(obj, shape, count - 1, 0);
    }
    obj->positions += primitive->vertex_count;
    obj->normals += normal_count;
}
