/* Reads buffers, views and accessors from the JSON, and checks that each fits inside what holds it. Sizes are
 * at most 2^53 and strides at most 256, so no sum or product here overflows. */
#include "io/gltf/read/data.h"
#include "io/gltf/read/parts.h"

enum {
    MAX_VIEW_STRIDE = 252,
    MAX_MESHOPT_STRIDE = 256
};

const char *const snw_shape_names[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4", NULL};

uint32_t snw_component_size(uint64_t component) {
    static const uint8_t sizes[] = {1, 1, 2, 2, 0, 4, 4};
    return component >= SNW_I8 && component <= SNW_F32 ? sizes[component - SNW_I8] : 0;
}

const char *snw_component_name(uint64_t component) {
    static const char *const names[] = {"byte", "unsigned byte", "short", "unsigned short",
                                        "",     "unsigned int",  "float"};
    return snw_component_size(component) ? names[component - SNW_I8] : "unknown";
}

uint32_t snw_shape_rows(uint32_t shape) {
    return shape < SNW_MAT2 ? shape + 1 : shape - SNW_MAT2 + 2;
}

uint32_t snw_shape_width(uint32_t shape) {
    const uint32_t rows = snw_shape_rows(shape);
    return shape < SNW_MAT2 ? rows : rows * rows;
}

uint32_t snw_element_size(const snw_accessor *accessor) {
    const uint32_t rows = snw_shape_rows(accessor->shape);
    const uint32_t column = rows * snw_component_size(accessor->component);
    return accessor->shape < SNW_MAT2 ? column : rows * (uint32_t)snw_round_up(column, 4);
}

bool snw_has_format(const snw_accessor *accessor) {
    return accessor->shape != SINEW_NONE && snw_component_size(accessor->component);
}

void snw_read_buffer(snw_document *document, uint32_t index, snw_json json) {
    static const snw_field fields[] = {SNW_FIELD(snw_buffer, uri, "uri", JSON, SNW_JSON_STRING, SNW_OPTIONAL),
                                       SNW_FIELD(snw_buffer, length, "byteLength", SIZE, 1, SNW_REQUIRED)};
    snw_buffer *buffer = &document->buffers[index];
    SNW_READ(document, SNW_OBJECT(NULL, "buffers", index, buffer), json, fields, buffer);
}

#define RANGE_FIELDS(type)                                                         \
    SNW_FIELD(type, range.source, "buffer", REFERENCE, SNW_BUFFERS, SNW_REQUIRED), \
        SNW_FIELD(type, range.length, "byteLength", SIZE, 1, SNW_REQUIRED),        \
        SNW_FIELD(type, range.offset, "byteOffset", SIZE, 0, SNW_OPTIONAL)

static void check_in_buffer(snw_document *document, const snw_json_path *where, snw_range range) {
    const snw_buffer *buffer = range.source == SINEW_NONE ? NULL : &document->buffers[range.source];
    if (buffer && !buffer->fault && range.offset + range.length > buffer->length) {
        snw_report(document, SNW_BUFFER_VIEW_TOO_LONG,
                   SNW_AT(where, range.offset >= buffer->length ? "byteOffset" : "byteLength"),
                   "the view ends at byte %" PRIu64 ", but buffer %" PRIu32 " has %" PRIu64,
                   range.offset + range.length, range.source, buffer->length);
    }
}

/* meshoptimizer asserts on whatever fails here. */
static bool meshopt_layout_is_valid(const snw_meshopt *meshopt) {
    const uint64_t stride = meshopt->stride;
    if (meshopt->mode != SNW_MESHOPT_ATTRIBUTES) {
        return (stride == 2 || stride == 4) && meshopt->filter == SNW_FILTER_NONE &&
               (meshopt->mode == SNW_MESHOPT_INDICES || meshopt->count % 3 == 0);
    }
    if (meshopt->filter == SNW_FILTER_OCTAHEDRAL || meshopt->filter == SNW_FILTER_COLOR) {
        return stride == 4 || stride == 8;
    }
    return meshopt->filter == SNW_FILTER_QUATERNION ? stride == 8
                                                    : stride % 4 == 0 && stride <= MAX_MESHOPT_STRIDE;
}

static void read_meshopt(snw_document *document, const snw_json_path *extensions, snw_view *view,
                         const char *name) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR", NULL};
    static const snw_field fields[] = {RANGE_FIELDS(snw_meshopt),
                                       SNW_FIELD(snw_meshopt, stride, "byteStride", SIZE, 1, SNW_REQUIRED),
                                       SNW_FIELD(snw_meshopt, count, "count", SIZE, 1, SNW_REQUIRED),
                                       SNW_CHOICE(snw_meshopt, mode, "mode", modes, SNW_REQUIRED),
                                       SNW_CHOICE(snw_meshopt, filter, "filter", filters, SNW_OPTIONAL)};
    const snw_json json = snw_json_get(view->extensions, name);
    if (!snw_json_exists(json)) {
        return;
    }
    const snw_json_path *where = SNW_AT(extensions, name);
    snw_meshopt meshopt = {.extension = name};
    SNW_READ(document, where, json, fields, &meshopt);
    meshopt.filter = meshopt.filter == SINEW_NONE ? SNW_FILTER_NONE : meshopt.filter;
    view->meshopt = SNW_COPY(&document->arena, snw_meshopt, &meshopt, 1);
    if (view->fault) {
        return;
    }
    check_in_buffer(document, where, meshopt.range);
    if (!meshopt_layout_is_valid(&meshopt)) {
        snw_report(document, SNW_MESHOPT_INVALID, where,
                   "a byteStride of %" PRIu64 " and a count of %" PRIu64
                   " do not suit mode %s with filter %s",
                   meshopt.stride, meshopt.count, modes[meshopt.mode], filters[meshopt.filter]);
    } else if (meshopt.stride * meshopt.count != view->range.length) {
        snw_report(document, SNW_MESHOPT_INVALID, where,
                   "the data decodes to %" PRIu64 " bytes, but the view has %" PRIu64,
                   meshopt.stride * meshopt.count, view->range.length);
    }
}

void snw_read_view(snw_document *document, uint32_t index, snw_json json) {
    static const snw_field fields[] = {
        RANGE_FIELDS(snw_view), SNW_FIELD(snw_view, stride, "byteStride", SIZE, 0, SNW_OPTIONAL),
        SNW_FIELD(snw_view, extensions, "extensions", JSON, SNW_JSON_OBJECT, SNW_LENIENT)};
    snw_view *view = &document->views[index];
    const snw_json_path *where = SNW_OBJECT(NULL, "bufferViews", index, view);
    SNW_READ(document, where, json, fields, view);
    if (view->stride > MAX_VIEW_STRIDE) {
        snw_report(document, SNW_VALUE_NOT_IN_RANGE, SNW_AT(where, "byteStride"),
                   "byteStride is %" PRIu64 ", and may be at most %d", view->stride, MAX_VIEW_STRIDE);
    }
    check_in_buffer(document, where, view->range);
    if (snw_json_exists(view->extensions)) {
        read_meshopt(document, SNW_AT(where, "extensions"), view, "KHR_meshopt_compression");
        if (!view->meshopt) {
            read_meshopt(document, SNW_AT(where, "extensions"), view, "EXT_meshopt_compression");
        }
    }
}

/* The view that an accessor's range is in, if it is usable. */
static const snw_view *usable_view(snw_document *document, snw_accessor *accessor, uint32_t index) {
    if (index == SINEW_NONE) {
        return NULL;
    }
    const snw_view *view = &document->views[index];
    snw_inherit(&accessor->fault, view->fault);
    return view->fault ? NULL : view;
}

static void check_in_view(snw_document *document, const snw_json_path *where, snw_range range) {
    const uint64_t length = document->views[range.source].range.length;
    if (range.offset + range.length > length) {
        snw_report(document, SNW_ACCESSOR_TOO_LONG,
                   range.offset > length ? SNW_AT(where, "byteOffset") : where,
                   "the data ends at byte %" PRIu64 ", but buffer view %" PRIu32 " has %" PRIu64,
                   range.offset + range.length, range.source, length);
    }
}

static void check_sparse_range(snw_document *document, const snw_json_path *where, snw_accessor *accessor,
                               snw_range range) {
    const snw_view *view = usable_view(document, accessor, range.source);
    if (!view) {
        return;
    }
    if (view->stride) {
        snw_report(document, SNW_BUFFER_VIEW_INVALID_BYTE_STRIDE, SNW_AT(where, "bufferView"),
                   "a view of sparse data has a byteStride");
    }
    check_in_view(document, where, range);
}

static void read_sparse(snw_document *document, const snw_json_path *where, snw_json json,
                        snw_accessor *accessor) {
    typedef struct declared {
        snw_sparse sparse;
        snw_json indices;
        snw_json values;
    } declared;
    static const snw_field fields[] = {
        SNW_FIELD(declared, sparse.count, "count", SIZE, 1, SNW_REQUIRED),
        SNW_FIELD(declared, indices, "indices", JSON, SNW_JSON_OBJECT, SNW_REQUIRED),
        SNW_FIELD(declared, values, "values", JSON, SNW_JSON_OBJECT, SNW_REQUIRED)};
    static const snw_field index_fields[] = {
        SNW_FIELD(snw_sparse, indices.source, "bufferView", REFERENCE, SNW_VIEWS, SNW_REQUIRED),
        SNW_FIELD(snw_sparse, indices.offset, "byteOffset", SIZE, 0, SNW_OPTIONAL),
        SNW_FIELD(snw_sparse, index_component, "componentType", SIZE, 1, SNW_REQUIRED)};
    static const snw_field value_fields[] = {
        SNW_FIELD(snw_sparse, values.source, "bufferView", REFERENCE, SNW_VIEWS, SNW_REQUIRED),
        SNW_FIELD(snw_sparse, values.offset, "byteOffset", SIZE, 0, SNW_OPTIONAL)};
    declared read = {0};
    snw_sparse *sparse = &read.sparse;
    const snw_json_path *indices = SNW_AT(where, "indices");
    const snw_json_path *values = SNW_AT(where, "values");
    SNW_READ(document, where, json, fields, &read);
    SNW_READ(document, indices, read.indices, index_fields, sparse);
    SNW_READ(document, values, read.values, value_fields, sparse);
    const uint64_t component = sparse->index_component;
    if (component && component != SNW_U8 && component != SNW_U16 && component != SNW_U32) {
        snw_report(document, SNW_VALUE_NOT_IN_LIST, SNW_AT(indices, "componentType"),
                   "%" PRIu64 " is not an unsigned integer type", component);
    }
    if (accessor->count && sparse->count > accessor->count) {
        snw_report(document, SNW_ACCESSOR_SPARSE_COUNT_OUT_OF_RANGE, SNW_AT(where, "count"),
                   "there are %" PRIu64 " sparse entries for %" PRIu64 " elements", sparse->count,
                   accessor->count);
    }
    sparse->indices.length = sparse->count * snw_component_size(component);
    sparse->values.length = snw_has_format(accessor) ? sparse->count * snw_element_size(accessor) : 0;
    check_sparse_range(document, indices, accessor, sparse->indices);
    check_sparse_range(document, values, accessor, sparse->values);
    accessor->sparse = SNW_COPY(&document->arena, snw_sparse, sparse, 1);
}

static void check_elements_fit(snw_document *document, const snw_json_path *where, snw_accessor *accessor) {
    const snw_view *view = usable_view(document, accessor, accessor->view);
    if (!view || !snw_has_format(accessor) || !accessor->count) {
        return;
    }
    const uint32_t size = snw_element_size(accessor);
    const uint64_t stride = view->stride ? view->stride : size;
    if (stride < size) {
        snw_report(document, SNW_ACCESSOR_SMALL_BYTESTRIDE, where,
                   "the elements have %" PRIu32 " bytes, but the view's byteStride is %" PRIu64, size,
                   stride);
    }
    /* The padding after the last column of the last matrix may be left out. */
    const uint32_t column = snw_shape_rows(accessor->shape) * snw_component_size(accessor->component);
    const uint64_t padding = accessor->shape < SNW_MAT2 ? 0 : snw_round_up(column, 4) - column;
    const uint64_t length = stride * (accessor->count - 1) + size - padding;
    check_in_view(document, where, (snw_range){accessor->view, accessor->offset, length});
}

void snw_read_accessor(snw_document *document, uint32_t index, snw_json json) {
    static const snw_field fields[] = {
        SNW_FIELD(snw_accessor, view, "bufferView", REFERENCE, SNW_VIEWS, SNW_OPTIONAL),
        SNW_FIELD(snw_accessor, component, "componentType", SIZE, 1, SNW_REQUIRED),
        SNW_FIELD(snw_accessor, count, "count", SIZE, 1, SNW_REQUIRED),
        SNW_CHOICE(snw_accessor, shape, "type", snw_shape_names, SNW_REQUIRED),
        SNW_FIELD(snw_accessor, offset, "byteOffset", SIZE, 0, SNW_OPTIONAL),
        SNW_FIELD(snw_accessor, min, "min", JSON, SNW_JSON_ARRAY, SNW_LENIENT),
        SNW_FIELD(snw_accessor, max, "max", JSON, SNW_JSON_ARRAY, SNW_LENIENT),
        SNW_FIELD(snw_accessor, normalized, "normalized", BOOL, 0, SNW_OPTIONAL),
        SNW_FIELD(snw_accessor, sparse_json, "sparse", JSON, SNW_JSON_OBJECT, SNW_OPTIONAL)};
    snw_accessor *accessor = &document->accessors[index];
    const snw_json_path *where = SNW_OBJECT(NULL, "accessors", index, accessor);
    SNW_READ(document, where, json, fields, accessor);
    if (accessor->component && !snw_component_size(accessor->component)) {
        snw_report(document, SNW_VALUE_NOT_IN_LIST, SNW_AT(where, "componentType"),
                   "%" PRIu64 " is not a known componentType", accessor->component);
    }
    check_elements_fit(document, where, accessor);
    if (snw_json_exists(accessor->sparse_json)) {
        read_sparse(document, SNW_AT(where, "sparse"), accessor->sparse_json, accessor);
    }
}
