/* Reads a root curve. This is plain C with no fused multiply-add, so every platform gives the same bits. */
#include "runtime/clip/root_motion.h"

#include <string.h>

static uint32_t find_piece(const snw_root_curve *curve, double seconds) {
    uint32_t low = 0;
    for (uint32_t high = curve->piece_count - 1; low < high;) {
        const uint32_t middle = high - (high - low) / 2;
        if (curve->pieces[middle].start <= seconds) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

static inline void seek(const snw_root_curve *curve, double seconds, snw_root_sample *sample) {
    /* Play mostly stays in a piece, or goes on to the next. */
    uint32_t number = sample->piece - (sample->piece != 0);
    number += seconds >= curve->pieces[number].end;
    if (!(seconds >= curve->pieces[number].start && seconds < curve->pieces[number].end)) {
        number = find_piece(curve, seconds);
    }
    const snw_root_piece *piece = &curve->pieces[number];
    const float u = (float)(seconds - piece->start) * piece->per_second;
    float values[SNW_ROOT_CHANNELS];
    for (size_t c = 0; c < SNW_ROOT_CHANNELS; c++) {
        values[c] = (piece->terms[0][c] + u * piece->terms[1][c]) +
                    (u * u) * (piece->terms[2][c] + u * piece->terms[3][c]);
    }
    const float *move = values + SNW_ROOT_MOVE;
    memcpy(sample->local, values, sizeof sample->local);
    sample->move = (snw_rigid){snw_vec3_add(piece->origin, SNW_VEC3(move)), move[3], move[4]};
    sample->seconds = seconds;
    sample->piece = number + 1;
}

void snw_root_seek(const snw_root_curve *curve, double seconds, snw_root_sample *sample) {
    seek(curve, seconds, sample);
}

static snw_rigid normalise(snw_rigid move) {
    const double length = sqrt(move.y * move.y + move.w * move.w);
    return (snw_rigid){move.translation, move.y / length, move.w / length};
}

static snw_rigid after_loops(const snw_root_curve *curve, double loops, snw_rigid move) {
    snw_rigid power = loops < 0 ? snw_rigid_between(&curve->loop, &SNW_RIGID_IDENTITY) : curve->loop;
    for (uint64_t left = (uint64_t)fmin(fabs(loops), 0x1p63); left; left >>= 1) {
        move = left & 1 ? snw_rigid_product(power, move) : move;
        power = normalise(snw_rigid_product(power, power));
    }
    return move;
}

snw_rigid snw_root_step(const snw_root_curve *curve, snw_root_sample *sample, double from, double loops,
                        double to) {
    if (!sample->piece || sample->seconds != from) {
        snw_root_seek(curve, from, sample);
    }
    const snw_rigid start = sample->move;
    seek(curve, to, sample);
    const snw_rigid end = loops == 0 ? sample->move : after_loops(curve, loops, sample->move);
    return snw_rigid_between(&start, &end);
}

void snw_root_add_rows(const snw_root_curve *curve, snw_row_set *rows) {
    for (uint32_t c = 0; c < 7; c++) {
        snw_row_set_add(rows, c < 3 ? curve->translation + c * SNW_ROW : curve->rotation + (c - 3) * SNW_ROW);
    }
}
