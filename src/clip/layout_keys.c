/* Writes one lane's keys into a group's records, which start as zeros. */
#include "base/rotation.h"
#include "clip/layout.h"

#include <string.h>

void snw_keys_write_constant(snw_lane_keys lane, size_t row, float value) {
    for (size_t key = 0; key <= lane.group->timeline.last_key; key++) {
        lane.first[key * lane.group->record_floats + row * lane.stride] = value;
    }
}

/* The component's tangents go `rows` and twice `rows` rows after its value. */
static void write_hermite(snw_lane_keys lane, const sinew_track *track, size_t component, size_t rows) {
    const size_t width = track->width;
    float *record = lane.first;
    for (size_t key = 0; key < track->key_count; key++, record += lane.group->record_floats) {
        const float *value = snw_track_value(track, key) + component;
        record[0] = value[0];
        if (key + 1 < track->key_count) {
            const double span = (double)track->times[key + 1] - track->times[key];
            record[rows * lane.stride] = (float)(span * value[width]);
            record[2 * rows * lane.stride] = (float)(span * value[2 * width]);
        }
    }
}

void snw_keys_write_float(snw_lane_keys lane, const sinew_track *track, size_t component,
                          sinew_value_type type) {
    if (lane.group->mode == SINEW_INTERPOLATION_CUBICSPLINE) {
        write_hermite(lane, track, component, 1);
        return;
    }
    for (size_t key = 0; key < track->key_count; key++) {
        const float value = snw_track_value(track, key)[component];
        lane.first[key * lane.group->record_floats] = type == SINEW_VALUE_BOOL ? (float)(value != 0) : value;
    }
}

/* The arc from `from` to `sign` * `to`. The sign goes into the factors, so that keys keep their own. */
static void write_arc(float *rows, size_t stride, const float from[4], const float to[4], float sign) {
    float chord_square = 0;
    for (size_t c = 0; c < 4; c++) {
        chord_square += (sign * to[c] - from[c]) * (sign * to[c] - from[c]);
    }
    if (chord_square < 1e-30F) {
        return; /* Zeros hold the key exactly. */
    }
    /* With s the sine of half the angle, the angle is the chord times asin(s) / s. Nearly every arc is short
     * enough for that series, which is then within 3e-9. */
    const float e = chord_square / 4;
    const float stretch = e < 0.04F
                              ? 1 + e * (1.0F / 6 + e * (3.0F / 40 + e * (5.0F / 112 + e * (35.0F / 1152))))
                              : asinf(sqrtf(e)) / sqrtf(e);
    rows[0] = chord_square * stretch * stretch;
    rows[stride] = sign * stretch / sqrtf(1 - e);
    rows[2 * stride] = sign * (1 - chord_square / 2);
}

void snw_keys_write_rotation(snw_lane_keys lane, const sinew_track *track) {
    if (lane.group->mode == SINEW_INTERPOLATION_CUBICSPLINE) {
        for (size_t c = 0; c < 4; c++) {
            write_hermite((snw_lane_keys){lane.group, lane.first + c * lane.stride, lane.stride}, track, c,
                          4);
        }
        return;
    }
    float previous[4] = {0};
    float *record = lane.first;
    for (size_t key = 0; key < track->key_count; key++, record += lane.group->record_floats) {
        const float *stored = track->values + 4 * key;
        float unit[4];
        snw_rotation_unit(stored, unit);
        for (size_t c = 0; c < 4; c++) {
            record[c * lane.stride] = unit[c];
        }
        if (key > 0 && lane.group->mode == SINEW_INTERPOLATION_LINEAR) {
            write_arc(record - lane.group->record_floats + 4 * lane.stride, lane.stride, previous, unit,
                      snw_rotation_direction(stored - 4, stored));
        }
        memcpy(previous, unit, sizeof previous);
    }
}
