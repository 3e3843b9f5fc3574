/* Gram-Schmidt on the matrix's columns gives the rotation; what is left is the scale and the shear. */
#include "runtime/math/decompose.h"

#include <cglm/mat3.h>
#include <cglm/vec3.h>

#include <float.h>
#include <math.h>
#include <string.h>

/* The part of a column, relative to its length, that counts as rounding. */
#define NOISE 2e-6F

/* Makes `v` a unit vector at right angles to `axes`, of which unknown ones are zero. False if none is left.
 */
static bool square_up(vec3 v, mat3 axes) {
    const float largest = fmaxf(fabsf(v[0]), fmaxf(fabsf(v[1]), fabsf(v[2])));
    if (largest < FLT_MIN) {
        return false;
    }
    glm_vec3_divs(v, largest, v);
    for (int pass = 0; pass < 2; pass++) { /* The second removes the rounding of the first. */
        for (int i = 0; i < 3; i++) {
            glm_vec3_muladds(axes[i], -glm_vec3_dot(axes[i], v), v);
        }
    }
    const float length = glm_vec3_norm(v);
    if (length < NOISE) {
        return false;
    }
    glm_vec3_divs(v, length, v);
    return true;
}

static void find_axes(mat3 columns, mat3 axes, bool spanned[3]) {
    glm_mat3_zero(axes);
    for (int i = 0; i < 3; i++) {
        vec3 v;
        glm_vec3_copy(columns[i], v);
        spanned[i] = square_up(v, axes);
        if (spanned[i]) {
            glm_vec3_copy(v, axes[i]);
        }
    }
    /* A flat matrix leaves axes free: take the first basis vector that fits. */
    for (int i = 0; i < 3; i++) {
        for (int shift = 0; !spanned[i] && shift < 3; shift++) {
            vec3 v = GLM_VEC3_ZERO_INIT;
            v[(i + shift) % 3] = 1;
            if (square_up(v, axes)) {
                glm_vec3_copy(v, axes[i]);
                break;
            }
        }
    }
    if (glm_mat3_det(axes) < 0) { /* Mirror the axis that leaves the smallest rotation. */
        int mirrored = axes[1][1] < axes[0][0] ? 1 : 0;
        mirrored = axes[2][2] < axes[mirrored][mirrored] ? 2 : mirrored;
        glm_vec3_negate(axes[mirrored]);
    }
}

bool snw_decompose(const float matrix[16], sinew_transform *parts, float shear[12]) {
    mat3 columns;
    for (size_t i = 0; i < 3; i++) {
        memcpy(columns[i], matrix + 4 * i, sizeof(vec3));
    }
    mat3 axes;
    bool spanned[3];
    find_axes(columns, axes, spanned);
    versor rotation;
    glm_mat3_quat(axes, rotation);
    memcpy(parts->rotation, rotation, sizeof parts->rotation);
    memcpy(parts->translation, matrix + 12, sizeof parts->translation);

    bool is_plain = true;
    memset(shear, 0, 12 * sizeof *shear);
    for (size_t row = 0; row < 3; row++) {
        parts->scale[row] = spanned[row] ? glm_vec3_dot(axes[row], columns[row]) : 0;
        shear[5 * row] = 1;
        for (size_t column = row + 1; parts->scale[row] != 0 && column < 3; column++) {
            const float leaning = glm_vec3_dot(axes[row], columns[column]);
            shear[4 * row + column] = leaning / parts->scale[row];
            is_plain &= fabsf(leaning) <= NOISE * glm_vec3_norm(columns[column]);
        }
    }
    return is_plain;
}
