/* Writes one lane's keys into a group's records, which start as zeros. */
#include "runtime/clip/layout.h"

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

void snw_keys_write_cubic_rotation(snw_lane_keys lane, const sinew_track *track) {
    for (size_t c = 0; c < 4; c++) {
        write_hermite((snw_lane_keys){lane.group, lane.first + c * lane.stride, lane.stride}, track, c, 4);
    }
}
