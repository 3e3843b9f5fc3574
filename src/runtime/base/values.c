#include "runtime/base/values.h"

#include "runtime/base/dispatch.h"

#include <math.h>
#include <string.h>

/* A full exponent carries into the top bit. */
static uint32_t exponent_carry(const float *value) {
    uint32_t bits;
    memcpy(&bits, value, sizeof bits);
    return (bits & 0x7F800000U) + 0x00800000U;
}

size_t snw_first_non_finite(const float *values, size_t count) {
    /* A pass without branches, which compilers vectorise, clears nearly every input. */
    uint32_t carried = 0;
    const size_t half = count / 2; /* Two halves at once, so that no step waits for the one before. */
    for (size_t i = 0; i < half; i++) {
        carried |= exponent_carry(values + i) | exponent_carry(values + half + i);
    }
    carried |= count % 2 ? exponent_carry(values + count - 1) : 0;
    size_t at = carried >> 31 ? 0 : count;
    while (at < count && isfinite(values[at])) {
        at++;
    }
    return at;
}

float snw_largest_magnitude(const float *values, size_t count) {
    /* Compilers may not reorder a maximum of floats, so each place in a row keeps its own. */
    float largest[SNW_ROW] = {0};
    size_t at = 0;
    for (; at + SNW_ROW <= count; at += SNW_ROW) {
        /* Unrolled in full, it is not vectorised. */
        SNW_UNROLL_TWICE
        for (size_t i = 0; i < SNW_ROW; i++) {
            largest[i] = largest[i] > fabsf(values[at + i]) ? largest[i] : fabsf(values[at + i]);
        }
    }
    float result = 0;
    for (size_t i = 0; at && i < SNW_ROW; i++) {
        result = result > largest[i] ? result : largest[i];
    }
    for (; at < count; at++) {
        result = result > fabsf(values[at]) ? result : fabsf(values[at]);
    }
    return result;
}

size_t snw_first_out_of_order(const float *times, size_t count, bool strictly) {
    for (size_t i = 1; i < count; i++) {
        if (times[i] < times[i - 1] || (strictly && times[i] == times[i - 1])) {
            return i;
        }
    }
    return count;
}

uint32_t snw_find_depths(const uint32_t *parents, uint32_t count, uint32_t *depths) {
    const uint32_t unknown = SINEW_NONE;
    const uint32_t climbing = SINEW_NONE - 3;
    for (uint32_t node = 0; node < count; node++) {
        depths[node] = unknown;
    }
    for (uint32_t start = 0; start < count; start++) {
        uint32_t top = start;
        uint32_t climbed = 0;
        for (; top != SINEW_NONE && depths[top] == unknown; top = parents[top], climbed++) {
            depths[top] = climbing;
        }
        for (uint32_t node = top; node != SINEW_NONE && depths[node] == climbing; node = parents[node]) {
            depths[node] = SNW_ON_LOOP;
        }
        const bool looped = top != SINEW_NONE && depths[top] >= SNW_BELOW_LOOP;
        uint32_t depth = climbed + (top == SINEW_NONE || looped ? 0 : depths[top] + 1);
        for (uint32_t node = start; node != top; node = parents[node]) {
            depths[node] = looped ? SNW_BELOW_LOOP : --depth;
        }
    }
    uint32_t first = 0;
    while (first < count && depths[first] != SNW_ON_LOOP) {
        first++;
    }
    return first;
}
