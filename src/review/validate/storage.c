/* Fetches all of a file's data, so that its faults show, and checks where accessors start. */
#include "review/validate/check.h"

static void check_alignment(snw_document *document, const snw_json_path *path, const snw_accessor *accessor) {
    const uint32_t size = snw_component_size(accessor->component);
    if (!size || accessor->view == SINEW_NONE) {
        return;
    }
    if (accessor->offset % size) {
        snw_report(document, SNW_ACCESSOR_OFFSET_ALIGNMENT, SNW_AT(path, "byteOffset"),
                   "byteOffset %" PRIu64 " is not a multiple of %" PRIu32, accessor->offset, size);
    }
    const uint64_t start = document->views[accessor->view].range.offset + accessor->offset;
    if (start % size) {
        snw_report(document, SNW_ACCESSOR_TOTAL_OFFSET_ALIGNMENT, path,
                   "the data starts at byte %" PRIu64 " of its buffer, which is not a multiple of %" PRIu32,
                   start, size);
    }
}

/* Plain integers without bounds cannot be wrong, and as floats they would take up to four times the room. */
static bool has_numbers_to_check(const snw_accessor *accessor) {
    return accessor->sparse || (accessor->view != SINEW_NONE &&
                                (accessor->component == SNW_F32 || snw_json_exists(accessor->min) ||
                                 snw_json_exists(accessor->max)));
}

void snw_check_storage(snw_document *document) {
    for (uint32_t i = 0; i < document->counts[SNW_BUFFERS]; i++) {
        if (snw_buffer_has_data(document, i)) {
            snw_buffer_data(document, (snw_range){.source = i});
        }
    }
    for (uint32_t i = 0; i < document->counts[SNW_VIEWS]; i++) {
        snw_view_data(document, i);
    }
    snw_json_cursor item = snw_json_items(document->lists[SNW_ACCESSORS]);
    for (uint32_t i = 0; snw_json_next_item(&item); i++) {
        const snw_accessor *accessor = &document->accessors[i];
        const snw_json_path *path = SNW_ITEM(NULL, "accessors", i);
        check_alignment(document, path, accessor);
        if (accessor->view == SINEW_NONE && snw_json_exists(snw_json_get(item.value, "byteOffset")) &&
            !snw_json_exists(snw_json_get(item.value, "bufferView"))) {
            snw_report(document, SNW_UNSATISFIED_DEPENDENCY, SNW_AT(path, "byteOffset"),
                       "the accessor has a byteOffset, but no bufferView");
        }
        if (has_numbers_to_check(accessor)) {
            snw_accessor_floats(document, i);
        }
    }
}
