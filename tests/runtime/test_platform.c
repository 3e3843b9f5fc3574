/* What differs between processors and C libraries: the paths on offer, and the lane operations on the edge
 * cases where instruction sets disagree. */
#include "harness/check.h"

#if defined(__x86_64__) || defined(_M_X64)
#define SNW_LANES_SSE2
#define VECTOR_PATH SINEW_SIMD_SSE2
#elif defined(__aarch64__) || defined(_M_ARM64)
#define SNW_LANES_NEON
#define VECTOR_PATH SINEW_SIMD_NEON
#elif defined(__wasm_simd128__)
#define SNW_LANES_WASM
#define VECTOR_PATH SINEW_SIMD_WASM
#else
#define VECTOR_PATH SINEW_SIMD_SCALAR
#endif
#include "runtime/math/lanes.h"

#include <math.h>

#define QUAD(...) lanes_load(FLOATS(__VA_ARGS__))

static bool holds(lanes got, lanes want) {
    float floats[2][LANES];
    lanes_store(floats[0], got);
    lanes_store(floats[1], want);
    return same_bits(floats[0], floats[1], sizeof floats[0]);
}

static void the_processor_gets_its_own_path_and_no_other(void) {
    sinew_simd path = SINEW_SIMD_AUTO;
    CHECK_OK(sinew_simd_resolve(SINEW_SIMD_AUTO, &path, &last_error));
    CHECK(path == VECTOR_PATH ||
          ((path == SINEW_SIMD_AVX2 || path == SINEW_SIMD_AVX512) && VECTOR_PATH == SINEW_SIMD_SSE2));
    const sinew_simd baselines[] = {SINEW_SIMD_SSE2, SINEW_SIMD_NEON, SINEW_SIMD_WASM};
    for (size_t i = 0; i < COUNT_OF(baselines); i++) {
        if (baselines[i] == VECTOR_PATH) {
            CHECK_OK(sinew_simd_resolve(baselines[i], &path, &last_error));
            CHECK(path == baselines[i]);
        } else {
            CHECK_FAILS(sinew_simd_resolve(baselines[i], &path, &last_error), SINEW_ERROR_UNSUPPORTED,
                        "does not run here");
        }
    }
}

static void min_and_max_give_the_second_on_a_tie_or_a_nan(void) {
    const lanes a = QUAD(NAN, 1, 0.0F, -0.0F);
    const lanes b = QUAD(2, NAN, -0.0F, 0.0F);
    CHECK(holds(lanes_min(a, b), b));
    CHECK(holds(lanes_max(a, b), b));
    CHECK(holds(lanes_min(QUAD(1, 4, -1, -4), QUAD(2, 3, -2, -3)), QUAD(1, 3, -2, -4)));
    CHECK(holds(lanes_max(QUAD(1, 4, -1, -4), QUAD(2, 3, -2, -3)), QUAD(2, 4, -1, -3)));
}

static void signs_follow_the_sign_bit(void) {
    CHECK(holds(lanes_flip(QUAD(1, 2, -3, 0), QUAD(0.0F, -0.0F, -5, -1)), QUAD(1, -2, 3, -0.0F)));
    CHECK(holds(lanes_abs(QUAD(-0.0F, -1, 2, -INFINITY)), QUAD(0, 1, 2, INFINITY)));
    const lanes a = QUAD(2, -2, 2, 1);
    const lanes b = QUAD(3, 3, -3, 1);
    const lanes c = QUAD(10, 10, -10, 1);
    CHECK(holds(lanes_fma(a, b, c), QUAD(16, 4, -16, 2)));
    CHECK(holds(lanes_fms(a, b, c), QUAD(-4, -16, 4, 0)));
    CHECK(holds(lanes_fnma(a, b, c), QUAD(4, 16, -4, 0)));
}

static void masks_see_each_lane(void) {
    const lanes zero = lanes_splat(0);
    for (unsigned bits = 0; bits < 16; bits++) {
        float values[LANES];
        float chosen[LANES];
        for (unsigned i = 0; i < LANES; i++) {
            values[i] = bits >> i & 1 ? -1.0F : NAN;
            chosen[i] = bits >> i & 1 ? -1.0F : 0;
        }
        const lanes mask = lanes_less(lanes_load(values), zero);
        CHECK(lanes_any(mask) == (bits != 0));
        CHECK(lanes_all(mask) == (bits == 15));
        CHECK(holds(lanes_select(mask, lanes_load(values), zero), lanes_load(chosen)));
    }
}

static void shuffles_put_each_element_in_its_place(void) {
    const lanes a = QUAD(0, 1, 2, 3);
    const lanes b = QUAD(4, 5, 6, 7);
    CHECK(holds(lanes_with_w(a, b), QUAD(0, 1, 2, 7)));
    CHECK(holds(lanes_zip_low(a, b), QUAD(0, 4, 1, 5)));
    CHECK(holds(lanes_zip_high(a, b), QUAD(2, 6, 3, 7)));
    CHECK(holds(lanes_pairs_low(a, b), QUAD(0, 1, 4, 5)));
    CHECK(holds(lanes_pairs_high(a, b), QUAD(2, 3, 6, 7)));
    CHECK(holds(LANES_SPREAD(b, 2), QUAD(6, 6, 6, 6)));
    float triples[3 * LANES];
    lanes_store_triples(triples, a, b, QUAD(8, 9, 10, 11));
    CHECK_FLOATS(triples, 0, 0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11);
}

static void messages_spell_numbers_as_c_does(void) {
    const sinew_curve_desc desc = {
        .values = DOUBLES(0, 1), .count = 2, .start = 0.5, .end = 1e-7, .type.width = 1};
    sinew_curve *curve = NULL;
    CHECK_FAILS(sinew_curve_create(&desc, &curve, &last_error), SINEW_ERROR_INVALID, "from 0.5 s to 1e-07 s");
}

static void a_rig_whose_sizes_would_wrap_is_refused(void) {
    const sinew_node node = {.parent = SINEW_NONE, .weight_count = sizeof(size_t) == 4 ? 1U << 27 : 1U << 31};
    const sinew_rig_desc desc = {.nodes = &node, .node_count = 1};
    sinew_rig *rig = NULL;
    CHECK_FAILS(sinew_rig_create(&desc, &rig, &last_error), SINEW_ERROR_LIMIT, "a pose would hold more than");
}

int main(void) {
    const test_case tests[] = {TEST(the_processor_gets_its_own_path_and_no_other),
                               TEST(min_and_max_give_the_second_on_a_tie_or_a_nan),
                               TEST(signs_follow_the_sign_bit),
                               TEST(masks_see_each_lane),
                               TEST(shuffles_put_each_element_in_its_place),
                               TEST(messages_spell_numbers_as_c_does),
                               TEST(a_rig_whose_sizes_would_wrap_is_refused)};
    return run_tests(tests, COUNT_OF(tests));
}
