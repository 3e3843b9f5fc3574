/* A skinned vertex is a weighted mean of where each of its joints would take it, so it lies within the box
 * around those positions. Each joint keeps a box of its vertices, which morph targets widen by the range of
 * their differences. */
#include "runtime/base/error.h"
#include "runtime/base/values.h"
#include "runtime/deform/mesh.h"

#include <math.h>

/* The fraction of the numbers summed that covers the kernel's rounding. */
#define ROUNDING 2e-6

void snw_box_include(sinew_box *box, const float point[3]) {
    for (int c = 0; c < 3; c++) {
        box->min[c] = point[c] < box->min[c] ? point[c] : box->min[c];
        box->max[c] = point[c] > box->max[c] ? point[c] : box->max[c];
    }
}

static void measure_primitive(sinew_mesh *mesh, const sinew_primitive *primitive) {
    const size_t width = primitive->influence_count;
    for (size_t v = 0; v < primitive->vertex_count; v++) {
        const float *position = primitive->positions + 3 * v;
        if (!width || primitive->weights[v * width] == 0) {
            snw_box_include(&mesh->unweighted, position);
        }
        for (size_t i = 0; i < width && primitive->weights[v * width + i] > 0; i++) {
            snw_box_include(&mesh->joint_boxes[primitive->joints[v * width + i]], position);
        }
    }
    for (size_t t = 0; primitive->targets && t < mesh->desc.target_count; t++) {
        for (size_t i = 0; primitive->targets[t].positions && i < primitive->targets[t].count; i++) {
            snw_box_include(&mesh->target_boxes[t], primitive->targets[t].positions + 3 * i);
        }
    }
}

bool snw_mesh_measure(sinew_mesh *mesh) {
    mesh->joint_boxes = SNW_NEW(&mesh->arena, sinew_box, mesh->joint_count);
    mesh->target_boxes = SNW_NEW(&mesh->arena, sinew_box, mesh->desc.target_count);
    if (!mesh->joint_boxes || !mesh->target_boxes) {
        return false;
    }
    mesh->unweighted = SNW_EMPTY_BOX;
    for (uint32_t i = 0; i < mesh->joint_count; i++) {
        mesh->joint_boxes[i] = SNW_EMPTY_BOX;
    }
    for (uint32_t i = 0; i < mesh->desc.primitive_count; i++) {
        measure_primitive(mesh, &mesh->desc.primitives[i]);
    }
    return true;
}

void snw_morph_range_add(snw_morph_range *range, const sinew_box *box, double least, double most) {
    for (int c = 0; c < 3; c++) { /* The box holds 0, so these are the lowest and highest products. */
        range->low[c] += fmin(most * box->min[c], least * box->max[c]);
        range->high[c] += fmax(most * box->max[c], least * box->min[c]);
    }
}

static void include_moved(sinew_box *out, const sinew_box *box, const snw_morph_range *morph,
                          const snw_deformation *deformation, uint32_t joint) {
    if (box->min[0] > box->max[0]) {
        return;
    }
    float rows[12];
    snw_deformation_rows(deformation, joint, rows);
    float corners[2][3];
    for (int r = 0; r < 3; r++) {
        double centre = rows[4 * r + 3];
        double extent = 0;
        double size = fabs(centre);
        for (int c = 0; c < 3; c++) {
            const double low = box->min[c] + morph->low[c];
            const double high = box->max[c] + morph->high[c];
            centre += rows[4 * r + c] * (low + high) / 2;
            extent += fabsf(rows[4 * r + c]) * (high - low) / 2;
            size += fabsf(rows[4 * r + c]) * (fabs(low) + fabs(high));
        }
        corners[0][r] = (float)snw_within_floats(centre - extent - ROUNDING * size);
        corners[1][r] = (float)snw_within_floats(centre + extent + ROUNDING * size);
    }
    snw_box_include(out, corners[0]);
    snw_box_include(out, corners[1]);
}

sinew_status sinew_mesh_bounds(const sinew_mesh *mesh, const sinew_deformation *deformation, sinew_box *out,
                               sinew_error *error) {
    snw_deformation checked;
    SNW_TRY(snw_deformation_resolve(mesh, deformation, &checked, error));
    SNW_REQUIRE(out, error);
    snw_morph_range morph = {{0}, {0}};
    for (uint32_t t = 0; checked.weights && t < mesh->desc.target_count; t++) {
        if (checked.weights[t] != 0) {
            snw_morph_range_add(&morph, &mesh->target_boxes[t], checked.weights[t], checked.weights[t]);
        }
    }
    *out = SNW_EMPTY_BOX;
    for (uint32_t joint = 0; joint < mesh->joint_count; joint++) {
        include_moved(out, &mesh->joint_boxes[joint], &morph, &checked, joint);
    }
    include_moved(out, &mesh->unweighted, &morph, &checked, SINEW_NONE);
    return SINEW_OK;
}
