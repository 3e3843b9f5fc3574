/* Reads the bit fields of a record into lanes. Where they lie is worked out first, from their widths, for all
 * the records that share those. */
#ifndef SNW_CLIP_COMPRESSED_FIELD_LANES_H
#define SNW_CLIP_COMPRESSED_FIELD_LANES_H

#include "runtime/clip/compressed/layout.h"
#include "runtime/math/lanes.h"

/* A field is four bytes, highest first, shifted left and then right. One of no bits is shifted out
 * altogether, by counts of 32 or more. */
typedef struct field_table {
    _Alignas(64) uint8_t bytes[SNW_MOST_COMPONENTS]; /* From the start of its row. */
    uint8_t left[SNW_MOST_COMPONENTS], right[SNW_MOST_COMPONENTS];
    uint64_t row_starts[SNW_MOST_COMPONENTS / SNW_ROW];
    uint64_t end; /* The bit after the rows that are located. */
} field_table;

#if LANES >= SNW_ROW
#include "runtime/clip/compressed/field_lanes_x86.h"
#else

enum {
    LOCATED_ROWS = 1
};

/* Fills in LOCATED_ROWS rows, after those before `row`. */
SNW_INLINE void locate_fields(const unsigned char *widths_at, size_t row, bool are_anchors,
                              field_table *out) {
    const uint64_t bit = row ? out->end : 0;
    const uint64_t widths =
        are_anchors ? snw_anchor_widths(widths_at, row) : snw_residual_widths(widths_at, row);
    const uint64_t starts = (widths << 8 | bit % 8) * SNW_EACH_BYTE;
    const uint64_t bytes = starts >> 3 & 31 * SNW_EACH_BYTE;
    const uint64_t right = 32 * SNW_EACH_BYTE - widths;
    const uint64_t left = (starts & 7 * SNW_EACH_BYTE) | (right & 32 * SNW_EACH_BYTE);
    out->row_starts[row] = bit / 8;
    memcpy(out->bytes + row * SNW_ROW, &bytes, sizeof bytes);
    memcpy(out->left + row * SNW_ROW, &left, sizeof left);
    memcpy(out->right + row * SNW_ROW, &right, sizeof right);
    out->end = bit + snw_total_width(widths);
}

#if defined(SNW_LANES_NEON)

SNW_INLINE uint32x4_t widen(const uint8_t *bytes) {
    uint32_t four;
    memcpy(&four, bytes, sizeof four);
    return vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(four))));
}

SNW_INLINE lanes read_fields(const field_table *table, size_t first, const unsigned char *record,
                             bool is_signed) {
    const uint32x4_t bytes = vsubq_u32(widen(table->bytes + first), vdupq_n_u32(table->bytes[first]));
    const uint8x16_t shuffle = vreinterpretq_u8_u32(vmlaq_n_u32(vdupq_n_u32(0x00010203), bytes, 0x01010101));
    const uint8x16_t words =
        vqtbl1q_u8(vld1q_u8(record + table->row_starts[first / SNW_ROW] + table->bytes[first]), shuffle);
    const uint32x4_t top =
        vshlq_u32(vreinterpretq_u32_u8(words), vreinterpretq_s32_u32(widen(table->left + first)));
    const int32x4_t right = vnegq_s32(vreinterpretq_s32_u32(widen(table->right + first)));
    return is_signed ? vcvtq_f32_s32(vshlq_s32(vreinterpretq_s32_u32(top), right))
                     : vcvtq_f32_u32(vshlq_u32(top, right));
}

#else

SNW_INLINE lanes read_fields(const field_table *table, size_t first, const unsigned char *record,
                             bool is_signed) {
    const unsigned char *row = record + table->row_starts[first / SNW_ROW];
    int32_t fields[LANES];
    for (size_t i = 0; i < LANES; i++) {
        const uint32_t top =
            (uint32_t)((uint64_t)snw_read_word(row + table->bytes[first + i]) << table->left[first + i]);
        fields[i] = (int32_t)((is_signed ? (int64_t)(int32_t)top : (int64_t)top) >> table->right[first + i]);
    }
    float values[LANES];
    for (size_t i = 0; i < LANES; i++) {
        values[i] = (float)fields[i];
    }
    return lanes_load(values);
}

#endif

SNW_INLINE lanes read_residuals(const field_table *table, size_t first, const unsigned char *record) {
    return read_fields(table, first, record, true);
}

/* What a vector of components needs to be decoded. An anchor's unit is `anchor_step`. */
typedef struct vector_format {
    lanes step, base, anchor_step;
    const field_table *table;
    size_t first;
} vector_format;

SNW_INLINE void find_format(const unsigned char *keys, size_t rows, const field_table *anchors, size_t first,
                            vector_format *out) {
    float steps[LANES];
    float bases[LANES];
    for (size_t i = 0; i < LANES; i++) {
        snw_component_range(keys, rows, first + i, &steps[i], &bases[i]);
    }
    *out = (vector_format){lanes_load(steps), lanes_load(bases), lanes_load(steps), anchors, first};
}

SNW_INLINE lanes read_anchors(const vector_format *format, const unsigned char *anchors, size_t offset) {
    return read_fields(format->table, format->first, anchors + offset, false);
}

#endif

#endif
