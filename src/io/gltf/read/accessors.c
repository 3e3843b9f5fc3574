/* Decodes an accessor to floats, and checks the numbers against what it declares. */
#include "io/gltf/read/data.h"
#include "io/text/number.h"
#include "runtime/base/values.h"

#include <math.h>

static uint32_t read_unsigned(const unsigned char *at, uint32_t size) {
    uint32_t value = 0;
    for (uint32_t i = 0; i < size; i++) {
        value |= (uint32_t)at[i] << (8 * i);
    }
    return value;
}

static float read_component(const unsigned char *at, uint64_t component) {
    switch (component) {
    case SNW_I8:
        return (float)(int8_t)*at;
    case SNW_U8:
        return (float)*at;
    case SNW_I16:
        return (float)(int16_t)read_unsigned(at, 2);
    case SNW_U16:
        return (float)read_unsigned(at, 2);
    case SNW_U32:
        return (float)read_unsigned(at, 4);
    default: {
        float value;
        memcpy(&value, at, sizeof value);
        return value;
    }
    }
}

static void read_elements(const snw_accessor *accessor, const unsigned char *data, size_t stride,
                          size_t count, float *out) {
    const size_t size = snw_component_size(accessor->component);
    const size_t rows = snw_shape_rows(accessor->shape);
    const size_t columns = accessor->shape < SNW_MAT2 ? 1 : rows;
    const size_t column_size = snw_round_up(rows * size, 4);
    for (size_t i = 0; i < count; i++) {
        for (size_t column = 0; column < columns; column++) {
            for (size_t row = 0; row < rows; row++) {
                *out++ = read_component(data + i * stride + column * column_size + row * size,
                                        accessor->component);
            }
        }
    }
}

static const unsigned char *fetch(snw_document *document, snw_accessor *accessor, uint32_t view,
                                  uint64_t offset) {
    const unsigned char *data = snw_view_data(document, view);
    snw_inherit(&accessor->fault, document->views[view].fault);
    return data ? data + offset : NULL;
}

/* Checks a sparse accessor's indices, and gives their bytes and those of its values. */
static bool fetch_sparse(snw_document *document, const snw_json_path *where, snw_accessor *accessor,
                         const unsigned char **indices, const unsigned char **values) {
    const snw_sparse *sparse = accessor->sparse;
    *indices = fetch(document, accessor, sparse->indices.source, sparse->indices.offset);
    *values = fetch(document, accessor, sparse->values.source, sparse->values.offset);
    if (!*indices || !*values) {
        return false;
    }
    const uint32_t index_size = snw_component_size(sparse->index_component);
    bool rising = true;
    bool inside = true;
    uint32_t previous = 0;
    for (size_t i = 0; i < sparse->count; i++) {
        const uint32_t index = read_unsigned(*indices + i * index_size, index_size);
        if (rising && i > 0 && index <= previous) {
            rising = false;
            snw_report(document, SNW_ACCESSOR_SPARSE_INDICES_NON_INCREASING, SNW_AT(where, "sparse"),
                       "sparse index %" PRIu32 " follows %" PRIu32, index, previous);
        }
        if (inside && index >= accessor->count) {
            inside = false;
            snw_report(document, SNW_ACCESSOR_SPARSE_INDEX_OOB, SNW_AT(where, "sparse"),
                       "sparse index %" PRIu32 " is past the accessor's %" PRIu64 " elements", index,
                       accessor->count);
        }
        previous = index;
    }
    return inside;
}

static uint32_t sparse_index(const snw_accessor *accessor, const unsigned char *indices, size_t entry) {
    const uint32_t size = snw_component_size(accessor->sparse->index_component);
    return read_unsigned(indices + entry * size, size);
}

static bool substitute(snw_document *document, const snw_json_path *where, snw_accessor *accessor,
                       float *floats) {
    const unsigned char *indices;
    const unsigned char *values;
    if (!fetch_sparse(document, where, accessor, &indices, &values)) {
        return false;
    }
    const size_t element_size = snw_element_size(accessor);
    const size_t width = snw_shape_width(accessor->shape);
    for (size_t i = 0; i < accessor->sparse->count; i++) {
        read_elements(accessor, values + i * element_size, 0, 1,
                      floats + sparse_index(accessor, indices, i) * width);
    }
    return true;
}

static void report_beyond(snw_document *document, const snw_json_path *where, const snw_accessor *accessor,
                          const float *column, float sign, float bound) {
    const size_t width = snw_shape_width(accessor->shape);
    size_t first = 0;
    size_t count = 0;
    for (size_t i = 0; i < accessor->count; i++) {
        if (sign * column[i * width] > sign * bound && isfinite(column[i * width]) && !count++) {
            first = i;
        }
    }
    if (count) {
        snw_report(document,
                   sign > 0 ? SNW_ACCESSOR_ELEMENT_OUT_OF_MAX_BOUND : SNW_ACCESSOR_ELEMENT_OUT_OF_MIN_BOUND,
                   where, "element %zu has %s, beyond the declared %s of %s (%zu of %" PRIu64 " elements)",
                   first, snw_number_float(column[first * width]).text, where->key,
                   snw_number_float(bound).text, count, accessor->count);
    }
}

/* `sign` is 1 for max and -1 for min. */
static void check_bound(snw_document *document, const snw_json_path *where, const snw_accessor *accessor,
                        const float *raw, float sign) {
    const snw_json bound = sign > 0 ? accessor->max : accessor->min;
    const char *key = sign > 0 ? "max" : "min";
    const uint32_t width = snw_shape_width(accessor->shape);
    if (!snw_json_exists(bound)) {
        return;
    }
    if (snw_json_count(bound) != width) {
        snw_report(document, SNW_ARRAY_LENGTH_NOT_IN_LIST, SNW_HARMLESS(SNW_AT(where, key)),
                   "%s has %zu numbers, but needs %" PRIu32, key, snw_json_count(bound), width);
        return;
    }
    uint32_t component = 0;
    for (snw_json_cursor item = snw_json_items(bound); snw_json_next_item(&item); component++) {
        float most = -INFINITY;
        for (size_t i = 0; i < accessor->count; i++) {
            const float value = sign * raw[i * width + component];
            most = value > most && value < INFINITY ? value : most;
        }
        const double declared = snw_json_number(item.value);
        if ((float)declared != sign * most && isfinite(most)) {
            snw_report(document, sign > 0 ? SNW_ACCESSOR_MAX_MISMATCH : SNW_ACCESSOR_MIN_MISMATCH,
                       SNW_ITEM(where, key, component), "%s is declared as %s, but the data has %s", key,
                       snw_number_double(declared).text, snw_number_float(sign * most).text);
            report_beyond(document, SNW_ITEM(where, key, component), accessor, raw + component, sign,
                          (float)declared);
        }
    }
}

static void check_numbers(snw_document *document, const snw_json_path *where, const snw_accessor *accessor,
                          const float *raw) {
    const size_t width = snw_shape_width(accessor->shape);
    const size_t count = (size_t)accessor->count * width;
    const size_t bad = snw_first_non_finite(raw, count);
    if (bad < count) {
        snw_report(document, SNW_ACCESSOR_INVALID_FLOAT, where, "element %zu holds %s", bad / width,
                   isnan(raw[bad]) ? "a NaN" : "an infinity");
    }
    if (snw_is_stored(accessor) && !document->drops_warnings) {
        check_bound(document, where, accessor, raw, -1);
        check_bound(document, where, accessor, raw, 1);
    }
}

static void normalise(float *floats, size_t count, uint64_t component) {
    const bool is_signed = component == SNW_I8 || component == SNW_I16;
    const float largest = (float)((UINT64_C(1) << (8 * snw_component_size(component) - is_signed)) - 1);
    for (size_t i = 0; i < count; i++) {
        floats[i] = floats[i] < -largest ? -1 : floats[i] / largest;
    }
}

static const float *decode(snw_document *document, const snw_json_path *where, snw_accessor *accessor) {
    const unsigned char *data = NULL;
    const size_t element_size = snw_element_size(accessor);
    size_t stride = element_size;
    if (accessor->view != SINEW_NONE) {
        data = fetch(document, accessor, accessor->view, accessor->offset);
        if (!data) {
            return NULL;
        }
        stride =
            document->views[accessor->view].stride ? (size_t)document->views[accessor->view].stride : stride;
    }
    if (data && accessor->component == SNW_F32 && stride == element_size && !accessor->sparse &&
        (uintptr_t)data % _Alignof(float) == 0) {
        /* It takes no memory, but any number of accessors may share the bytes, and each is checked. */
        if (!snw_document_reserve(document, accessor->count, element_size)) {
            return NULL;
        }
        const float *in_place = (const float *)data;
        check_numbers(document, where, accessor, in_place);
        return in_place;
    }
    const size_t width = snw_shape_width(accessor->shape);
    const size_t count = accessor->count < SIZE_MAX ? (size_t)accessor->count : SIZE_MAX;
    float *floats = snw_arena_zeroed(&document->arena, count, width * sizeof(float));
    if (floats && data) {
        read_elements(accessor, data, stride, count, floats);
    }
    if (!floats || (accessor->sparse && !substitute(document, where, accessor, floats))) {
        return NULL;
    }
    check_numbers(document, where, accessor, floats);
    if (accessor->normalized && accessor->component != SNW_F32) {
        normalise(floats, count * width, accessor->component);
    }
    return floats;
}

const float *snw_accessor_floats(snw_document *document, uint32_t index) {
    snw_accessor *accessor = &document->accessors[index];
    if (!accessor->decoded && !accessor->fault) {
        accessor->decoded = true;
        accessor->floats = decode(document, SNW_OBJECT(NULL, "accessors", index, accessor), accessor);
    }
    return accessor->floats;
}

bool snw_accessor_integers(snw_document *document, uint32_t index, uint32_t *out) {
    snw_accessor *accessor = &document->accessors[index];
    const uint32_t size = snw_component_size(accessor->component);
    if (accessor->view != SINEW_NONE) {
        const unsigned char *data = fetch(document, accessor, accessor->view, accessor->offset);
        const size_t stride = (size_t)document->views[accessor->view].stride;
        if (!data) {
            return false;
        }
        for (size_t i = 0; i < accessor->count; i++) {
            out[i] = read_unsigned(data + i * (stride ? stride : size), size);
        }
    }
    const unsigned char *indices = NULL;
    const unsigned char *values = NULL;
    if (accessor->sparse && !fetch_sparse(document, SNW_OBJECT(NULL, "accessors", index, accessor), accessor,
                                          &indices, &values)) {
        return false;
    }
    for (size_t i = 0; values && i < accessor->sparse->count; i++) {
        out[sparse_index(accessor, indices, i)] = read_unsigned(values + i * size, size);
    }
    return true;
}

bool snw_accessor_entries(snw_document *document, uint32_t index, uint32_t *elements, float *floats) {
    snw_accessor *accessor = &document->accessors[index];
    const snw_json_path *where = SNW_OBJECT(NULL, "accessors", index, accessor);
    const size_t count = (size_t)accessor->sparse->count;
    const size_t numbers = count * snw_shape_width(accessor->shape);
    const unsigned char *indices;
    const unsigned char *values;
    if (!fetch_sparse(document, where, accessor, &indices, &values)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        elements[i] = sparse_index(accessor, indices, i);
    }
    read_elements(accessor, values, snw_element_size(accessor), count, floats);
    if (snw_first_non_finite(floats, numbers) < numbers) {
        snw_report(document, SNW_ACCESSOR_INVALID_FLOAT, where, "a sparse value is not finite");
    } else if (accessor->normalized && accessor->component != SNW_F32) {
        normalise(floats, numbers, accessor->component);
    }
    return !accessor->fault;
}
