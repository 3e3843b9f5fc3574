/* Reads a root curve. */
#include "runtime/clip/root_motion.h"

#include "runtime/math/scalar.h"

/* Plain C with no fused multiply-add, so that every platform gives the same bits. */
SNW_INLINE void cubic(const float terms[4][4], float u, float *restrict out) {
    for (size_t c = 0; c < 4; c++) {
        out[c] = (terms[0][c] + u * terms[1][c]) + (u * u) * (terms[2][c] + u * terms[3][c]);
    }
}

void snw_root_seek(const snw_root_curve *curve, double seconds, snw_root_sample *restrict sample) {
    const double time = curve->start + seconds;
    const snw_timeline *timeline = &curve->timeline;
    const size_t number = snw_timeline_key(timeline, snw_timeline_bucket(timeline, (float)time), (float)time);
    const snw_root_piece *piece = &curve->pieces[number];
    const float u = (float)(time - timeline->times[number]) * piece->per_second;
    sample->seconds = seconds;
    sample->piece = piece;
    cubic(piece->terms[0], u, sample->values);
    cubic(piece->terms[1], u, sample->values + 4);
    if (curve->turns) {
        cubic(piece->terms[2], u, sample->values + 8);
    }
}

static snw_rigid normalise(snw_rigid move) {
    const double length = sqrt(move.y * move.y + move.w * move.w);
    return (snw_rigid){move.translation, move.y / length, move.w / length};
}

static snw_rigid after_loops(const snw_root_curve *curve, double loops, snw_rigid move) {
    snw_rigid power = loops < 0 ? snw_rigid_between(&curve->loop, &SNW_RIGID_IDENTITY) : curve->loop;
    for (uint64_t left = (uint64_t)snw_min(fabs(loops), 0x1p63); left; left >>= 1) {
        move = left & 1 ? snw_rigid_product(power, move) : move;
        power = left > 1 ? normalise(snw_rigid_product(power, power)) : power;
    }
    return move;
}

void snw_root_add_loops(const snw_root_curve *curve, snw_root_sample *sample, double loops, double to,
                        double weight, snw_root_sum *sum) {
    const snw_rigid start = snw_root_move(sample);
    snw_root_seek(curve, to, sample);
    const snw_rigid end = after_loops(curve, loops, snw_root_move(sample));
    const snw_rigid step = snw_rigid_between(&start, &end);
    sum->translation = snw_vec3_add(sum->translation, snw_vec3_scale(step.translation, weight));
    sum->half_angle += weight * snw_rigid_half_angle(step);
}

void snw_root_add_rows(const snw_root_curve *curve, snw_row_set *rows) {
    for (uint32_t c = 0; c < (curve->turns ? 7U : 3U); c++) {
        snw_row_set_add(rows, c < 3 ? curve->translation + c * SNW_ROW : curve->rotation + (c - 3) * SNW_ROW);
    }
}
