#include "offline/measure/reading.h"

static double corner_gap(const snw_corners *corners, const snw_affine *difference) {
    double square = 0;
    for (; corners; corners = corners->next) {
        for (int i = 0; i < 8; i++) {
            double gap[3];
            snw_vec3_store(snw_affine_point(difference, SNW_VEC3(corners->points[i])), gap);
            const double length = gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2];
            square = length > square ? length : square;
        }
    }
    return sqrt(square);
}

static double morph_gap(const snw_body *body, uint32_t node, const snw_part *other) {
    const snw_part *part = &body->parts[node];
    const snw_extent *extent = &body->extents[node];
    double sum = 0;
    for (uint32_t i = SNW_AT_WEIGHTS; extent->morph_moves && i < part->width; i++) {
        const double weight = i < other->width ? other->values[i] : 0;
        sum += fabs(part->values[i] - weight) * extent->morph_moves[i - SNW_AT_WEIGHTS];
    }
    return sum > 0 ? sum * extent->morph_scale * snw_affine_max_scale(&body->parts[extent->carrier].world)
                   : 0;
}

static snw_reading read_property(const snw_part *a, const snw_part *b) {
    if (a->is_rotation && b->is_rotation) {
        return (snw_reading){{snw_quat_angle_between(a->values, b->values), 0}};
    }
    double gap = 0;
    for (uint32_t i = 0; i < a->width && i < b->width; i++) {
        gap = fmax(gap, fabs(a->values[i] - b->values[i]));
    }
    return (snw_reading){{gap, 0}};
}

snw_reading snw_read_part(const snw_body bodies[2], uint32_t index, uint32_t partner) {
    const uint32_t indices[2] = {index, partner};
    const snw_part *parts[2] = {&bodies[0].parts[index], &bodies[1].parts[indices[1]]};
    if (index >= bodies[0].node_count) {
        return read_property(parts[0], parts[1]);
    }
    snw_affine difference;
    for (int r = 0; r < 3; r++) {
        for (int c = 0; c < 4; c++) {
            difference.rows[r][c] = parts[0]->world.rows[r][c] - parts[1]->world.rows[r][c];
        }
    }
    const double angle = snw_quat_angle_between(parts[0]->turn, parts[1]->turn);
    double gap =
        snw_vec3_length((snw_vec3){difference.rows[0][3], difference.rows[1][3], difference.rows[2][3]});
    if (isnan(gap)) { /* A transform has overflowed, so nothing bounds the gap. */
        return (snw_reading){{INFINITY, angle}};
    }
    for (int side = 0; side < 2; side++) {
        const snw_extent *extent = &bodies[side].extents[indices[side]];
        if (side == 0 || extent->corners != bodies[0].extents[index].corners) {
            gap = fmax(gap, corner_gap(extent->corners, &difference));
        }
        gap = fmax(gap, morph_gap(&bodies[side], indices[side], parts[!side]));
        gap = extent->aims ? fmax(gap, angle) : gap;
    }
    return (snw_reading){{gap, angle}};
}
