/* The bytes and numbers behind a document's buffers, views and accessors. Each is fetched, decoded and
 * checked on first use, and then kept. NULL means that the object has a fault, or that the arena failed. */
#ifndef SNW_GLTF_READ_DATA_H
#define SNW_GLTF_READ_DATA_H

#include "io/gltf/read/report.h"

extern const char *const snw_shape_names[];

/* 0 for an unknown component type. */
uint32_t snw_component_size(uint64_t component);

/* "float", "unsigned byte" and so on. */
const char *snw_component_name(uint64_t component);

uint32_t snw_shape_width(uint32_t shape);

/* The rows of a matrix, or the width of any other shape. */
uint32_t snw_shape_rows(uint32_t shape);

/* The bytes of one element, with the padding after each column of a matrix. */
uint32_t snw_element_size(const snw_accessor *accessor);

/* Whether both its shape and its component type are known. */
bool snw_has_format(const snw_accessor *accessor);

/* Without data an accessor plays as zeros, but an extension may supply some, so the zeros are not checked. */
static inline bool snw_is_stored(const snw_accessor *accessor) {
    return accessor->view != SINEW_NONE || accessor->sparse;
}

/* A search that stopped at `first`, which is `count` if it found nothing. */
static inline snw_search snw_found_at(size_t first, size_t count) {
    return (snw_search){true, first < count ? (uint32_t)first : SINEW_NONE};
}

/* Whether a buffer has a URI or a binary chunk, as a meshopt fallback need not. */
bool snw_buffer_has_data(const snw_document *document, uint32_t index);

/* Reads up to `length` bytes from the buffer's `uri`, which may be an image's. Faults are reported at
 * `where`. */
void snw_read_uri(snw_document *document, const snw_json_path *where, snw_buffer *buffer);

/* The bytes of a range in a buffer. */
const unsigned char *snw_buffer_data(snw_document *document, snw_range range);

/* A view's bytes, decompressed. */
const unsigned char *snw_view_data(snw_document *document, uint32_t index);

/* An accessor's elements as tightly packed floats, with sparse entries put in and integers normalised if it
 * says so. An accessor that holds a NaN has both its floats and a fault. */
const float *snw_accessor_floats(snw_document *document, uint32_t index);

/* These two write into the caller's zeroed arrays, and need an accessor without a fault. The first gives a
 * SCALAR's unsigned integers exactly. The second gives a sparse accessor's own entries alone. */
bool snw_accessor_integers(snw_document *document, uint32_t index, uint32_t *out);
bool snw_accessor_entries(snw_document *document, uint32_t index, uint32_t *elements, float *floats);

/* Check the data of an animation's samplers and channels. snw_channel_fault then tells what can be played. */
void snw_check_keys(snw_document *document, uint32_t index);

/* The first fault found so far in a channel or in what it needs. */
const snw_finding *snw_channel_fault(const snw_document *document, const snw_animation *animation,
                                     const snw_channel *channel);

#endif
