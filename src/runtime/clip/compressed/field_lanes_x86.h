/* field_lanes.h on AVX2 and AVX-512. Whole vectors are read, so the fields past the last row are noise. */
#ifndef SNW_CLIP_COMPRESSED_FIELD_LANES_X86_H
#define SNW_CLIP_COMPRESSED_FIELD_LANES_X86_H

/* clang-format off */
#if LANES == SNW_ROW
typedef __m256i ints;
#define X86(operation) _mm256_##operation
#define X86_WHOLE(operation) _mm256_##operation##_si256
SNW_INLINE lanes as_floats(ints v) { return _mm256_castsi256_ps(v); }
SNW_INLINE ints splat_longs(uint64_t value) { return _mm256_set1_epi64x((long long)value); }
SNW_INLINE ints repeat_quad(__m128i quad) { return _mm256_broadcastsi128_si256(quad); }
SNW_INLINE __m128i load_lane_bytes(const uint8_t *from) { return _mm_loadl_epi64((const __m128i *)from); }
SNW_INLINE __m128i load_half(const uint8_t *from) { return _mm_loadu_si128((const __m128i *)from); }
SNW_INLINE ints permute_words(ints v, ints indices) { return _mm256_permutevar8x32_epi32(v, indices); }
SNW_INLINE uint64_t last_long(ints v) { return (uint64_t)_mm256_extract_epi64(v, 3); }

/* The running sums of 64-bit lanes. */
SNW_INLINE ints sum_longs(ints v) {
    v = _mm256_add_epi64(v, _mm256_slli_si256(v, 8));
    return _mm256_add_epi64(v, _mm256_blend_epi32(_mm256_setzero_si256(), _mm256_permute4x64_epi64(v, 0x55), 0xF0));
}

/* Each row's lanes get the sixteen bytes at its start. */
SNW_INLINE ints load_rows(const unsigned char *record, const uint64_t *starts) { return repeat_quad(load_half(record + starts[0])); }

/* Each row's lanes get the distance from the first row's start to its own. */
SNW_INLINE ints row_distances(const uint64_t *starts) { (void)starts; return _mm256_setzero_si256(); }
#else
typedef __m512i ints;
#define X86(operation) _mm512_##operation
#define X86_WHOLE(operation) _mm512_##operation##_si512
SNW_INLINE lanes as_floats(ints v) { return _mm512_castsi512_ps(v); }
SNW_INLINE ints splat_longs(uint64_t value) { return _mm512_set1_epi64((long long)value); }
SNW_INLINE ints repeat_quad(__m128i quad) { return _mm512_broadcast_i32x4(quad); }
SNW_INLINE __m128i load_lane_bytes(const uint8_t *from) { return _mm_loadu_si128((const __m128i *)from); }
SNW_INLINE __m256i load_half(const uint8_t *from) { return _mm256_loadu_si256((const __m256i *)from); }
SNW_INLINE ints permute_words(ints v, ints indices) { return _mm512_permutexvar_epi32(indices, v); }
SNW_INLINE uint64_t last_long(ints v) { return (uint64_t)_mm_extract_epi64(_mm512_extracti64x2_epi64(v, 3), 1); }

SNW_INLINE ints sum_longs(ints v) {
    v = _mm512_add_epi64(v, _mm512_alignr_epi64(v, _mm512_setzero_si512(), 7));
    v = _mm512_add_epi64(v, _mm512_alignr_epi64(v, _mm512_setzero_si512(), 6));
    return _mm512_add_epi64(v, _mm512_alignr_epi64(v, _mm512_setzero_si512(), 4));
}

SNW_INLINE ints load_rows(const unsigned char *record, const uint64_t *starts) {
    return _mm512_mask_broadcast_i32x4(repeat_quad(load_lane_bytes(record + starts[0])), 0xFF00, load_lane_bytes(record + starts[1]));
}

SNW_INLINE ints row_distances(const uint64_t *starts) { return _mm512_maskz_set1_epi32(0xFF00, (int)(starts[1] - starts[0])); }
#endif

SNW_INLINE ints load_ints(const void *from) { return X86_WHOLE(loadu)(from); }
SNW_INLINE void store_ints(void *to, ints v) { X86_WHOLE(storeu)(to, v); }
SNW_INLINE ints keep_bits(ints v, uint64_t byte) { return X86_WHOLE(and)(v, splat_longs(byte * SNW_EACH_BYTE)); }
SNW_INLINE ints widen(const uint8_t *bytes) { return X86(cvtepu8_epi32)(load_lane_bytes(bytes)); }
/* clang-format on */

enum {
    LOCATED_ROWS = LANES / 2
};

/* A 64-bit lane holds the eight widths of a row, and shifts add them up. Anchors are located from one bit
 * before their record, for the reason that find_format gives. */
SNW_INLINE void locate_fields(const unsigned char *widths_at, size_t row, bool are_anchors,
                              field_table *out) {
    const ints low_bytes = repeat_quad(_mm_set_epi64x((long long)(8 * SNW_EACH_BYTE), 0));
    const ints bit = splat_longs(row ? out->end : are_anchors ? 7 : 0);
    ints widths;
    if (are_anchors) {
        widths = keep_bits(load_ints(widths_at + row * SNW_ROW), 31);
    } else {
        const ints pairs = X86(cvtepu32_epi64)(load_half(widths_at + row * (SNW_ROW / 2)));
        widths = keep_bits(X86_WHOLE(or)(pairs, X86(slli_epi64)(pairs, 28)), 15);
    }
    ints ends = X86(add_epi64)(widths, X86(slli_epi64)(widths, 8));
    ends = X86(add_epi64)(ends, X86(slli_epi64)(ends, 16));
    ends = X86(add_epi64)(ends, X86(slli_epi64)(ends, 32));
    const ints totals = X86(sad_epu8)(widths, X86_WHOLE(setzero)());
    const ints row_ends = X86(add_epi64)(sum_longs(totals), bit);
    const ints row_starts = X86(sub_epi64)(row_ends, totals);
    out->end = last_long(row_ends);
    const ints starts =
        X86(add_epi8)(X86(sub_epi8)(ends, widths), keep_bits(X86(shuffle_epi8)(row_starts, low_bytes), 7));
    const ints right = X86(sub_epi8)(splat_longs(32 * SNW_EACH_BYTE), widths);
    store_ints(out->row_starts + row, X86(srli_epi64)(row_starts, 3));
    store_ints(out->bytes + row * SNW_ROW, keep_bits(X86(srli_epi64)(starts, 3), 31));
    store_ints(out->left + row * SNW_ROW, X86_WHOLE(or)(keep_bits(starts, 7), keep_bits(right, 32)));
    store_ints(out->right + row * SNW_ROW, right);
}

/* The shuffle that gives each lane its four bytes, highest first, from the number of the first. */
SNW_INLINE ints shuffle_from(ints bytes) {
    const ints low_bytes = repeat_quad(_mm_setr_epi32(0, 0x04040404, 0x08080808, 0x0C0C0C0C));
    return X86(add_epi32)(X86(shuffle_epi8)(bytes, low_bytes), X86(set1_epi32)(0x00010203));
}

/* A row of residuals lies within sixteen bytes. */
SNW_INLINE lanes read_residuals(const field_table *table, size_t first, const unsigned char *record) {
    const ints words = X86(shuffle_epi8)(load_rows(record, table->row_starts + first / SNW_ROW),
                                         shuffle_from(widen(table->bytes + first)));
    return X86(cvtepi32_ps)(
        X86(srav_epi32)(X86(sllv_epi32)(words, widen(table->left + first)), widen(table->right + first)));
}

typedef struct vector_format {
    lanes step, base, anchor_step;
    ints words, shuffle,
        mask; /* Of the anchors. `words` brings each quad the sixteen bytes that hold its own. */
    ptrdiff_t start;
} vector_format;

/* Anchors are masked where they lie and not shifted, so each comes out in a unit of its own. They are taken
 * from one bit early, which keeps them out of the sign bit. */
SNW_INLINE void find_format(const unsigned char *keys, size_t rows, const field_table *anchors, size_t first,
                            vector_format *out) {
    const ints step =
        X86(add_epi32)(X86(slli_epi32)(widen(keys + first), SNW_STEP_SHIFT), X86(set1_epi32)(SNW_STEP_BIAS));
    const ints right = widen(anchors->right + first);
    const ints left = X86(add_epi32)(widen(anchors->left + first), X86(set1_epi32)(1));
    const ints quarters = X86_WHOLE(or)(
        X86(slli_epi32)(X86(cvtepi8_epi32)(load_lane_bytes(keys + 2 * rows * SNW_ROW + first)), 3),
        X86(srli_epi32)(widen(keys + rows * SNW_ROW + first), 5));
    const ints quarter =
        X86(add_epi32)(step, X86(slli_epi32)(X86(sub_epi32)(X86(set1_epi32)(30), right), 23));
    out->step = as_floats(step);
    out->base = lanes_mul(X86(cvtepi32_ps)(quarters), as_floats(quarter));
    out->anchor_step = as_floats(X86(add_epi32)(step, X86(slli_epi32)(X86(sub_epi32)(left, right), 23)));
    out->mask = X86(srlv_epi32)(X86(sllv_epi32)(X86(set1_epi32)(-1), right), left);

    const uint64_t *starts = anchors->row_starts + first / SNW_ROW;
    const ints bytes = X86(add_epi32)(widen(anchors->bytes + first), row_distances(starts));
    const ints first_word = X86(srli_epi32)(X86(shuffle_epi32)(bytes, 0), 2);
    out->words = X86(add_epi32)(first_word, repeat_quad(_mm_setr_epi32(0, 1, 2, 3)));
    out->shuffle = shuffle_from(X86(sub_epi32)(bytes, X86(slli_epi32)(first_word, 2)));
    out->start = (ptrdiff_t)starts[0] - 1;
}

SNW_INLINE lanes read_anchors(const vector_format *format, const unsigned char *anchors, size_t offset) {
    const ints words = permute_words(load_ints(anchors + format->start + offset), format->words);
    return X86(cvtepi32_ps)(X86_WHOLE(and)(X86(shuffle_epi8)(words, format->shuffle), format->mask));
}

#endif
