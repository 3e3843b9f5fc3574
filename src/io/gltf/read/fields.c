#include "io/gltf/read/fields.h"

#include "io/text/number.h"

#include <math.h>

static const char *const collection_nouns[SNW_COLLECTION_COUNT] = {
    "buffer", "buffer view", "accessor", "mesh", "camera", "node", "scene", "skin", "animation"};

bool snw_expect(snw_document *document, const snw_json_path *where, snw_json value, snw_json_type type) {
    const snw_json_type found = snw_json_type_of(value);
    if (found != type) {
        snw_report(document,
                   where && where->index != SINEW_NONE ? SNW_ARRAY_TYPE_MISMATCH : SNW_TYPE_MISMATCH, where,
                   "expected %s, but found %s", snw_json_type_name(type), snw_json_type_name(found));
    }
    return found == type;
}

/* JSON has one kind of number, so 1.0 and 1e2 are integers too. */
static inline bool read_integer(snw_document *document, const snw_json_path *where, snw_json value,
                                double *out) {
    if (!snw_expect(document, where, value, SNW_JSON_NUMBER)) {
        return false;
    }
    *out = snw_json_number(value);
    if (floor(*out) != *out) {
        snw_report(document, SNW_TYPE_MISMATCH, where, "expected an integer, but found %s",
                   snw_number_double(*out).text);
        return false;
    }
    return true;
}

static inline uint32_t read_index(snw_document *document, const snw_json_path *where, snw_json value,
                                  uint32_t count, const char *noun) {
    double index;
    if (!read_integer(document, where, value, &index)) {
        return SINEW_NONE;
    }
    if (index < 0 || index >= count) {
        snw_report(document, index < 0 ? SNW_INVALID_INDEX : SNW_UNRESOLVED_REFERENCE, where,
                   "there is no %s %s", noun, snw_number_double(index).text);
        return SINEW_NONE;
    }
    return (uint32_t)index;
}

uint32_t snw_read_reference(snw_document *document, const snw_json_path *where, snw_json value,
                            uint32_t collection) {
    return read_index(document, where, value, document->counts[collection], collection_nouns[collection]);
}

static void read_references(snw_document *document, const snw_json_path *where, snw_json array,
                            uint32_t collection, snw_indices *out) {
    uint32_t *values = SNW_NEW(&document->arena, uint32_t, snw_json_count(array));
    if (!values || !snw_expect(document, where, array, SNW_JSON_ARRAY)) {
        return;
    }
    uint32_t count = 0;
    for (snw_json_cursor item = snw_json_items(array); snw_json_next_item(&item); count++) {
        values[count] = snw_read_reference(document, SNW_ITEM(where, NULL, count), item.value, collection);
    }
    *out = (snw_indices){values, count};
}

static void read_size(snw_document *document, const snw_json_path *where, snw_json value, uint32_t least,
                      uint64_t *out) {
    double size;
    if (!read_integer(document, where, value, &size)) {
        return;
    }
    if (size < least || size > 0x1p53) {
        snw_report(document, SNW_VALUE_NOT_IN_RANGE, where, "%s is %s, which is too %s", where->key,
                   snw_number_double(size).text, size < least ? "small" : "large");
        return;
    }
    *out = (uint64_t)size;
}

static uint32_t read_choice(snw_document *document, const snw_json_path *where, snw_json value,
                            const char *const *choices) {
    if (!snw_expect(document, where, value, SNW_JSON_STRING)) {
        return SINEW_NONE;
    }
    const snw_json_string text = snw_json_text(value);
    for (uint32_t i = 0; choices[i]; i++) {
        size_t same = 0; /* The names are too short to be worth a call. */
        while (choices[i][same] && choices[i][same] == text.bytes[same]) {
            same++;
        }
        if (!choices[i][same] && same == text.size) {
            return i;
        }
    }
    snw_report(document, SNW_VALUE_NOT_IN_LIST, where, "\"%s\" is not a known %s", text.bytes, where->key);
    return SINEW_NONE;
}

static void read_floats(snw_document *document, const snw_json_path *where, snw_json array, uint32_t wanted,
                        snw_floats *out) {
    if (!snw_expect(document, where, array, SNW_JSON_ARRAY)) {
        return;
    }
    const size_t length = snw_json_count(array);
    if (wanted && length != wanted) {
        snw_report(document, SNW_ARRAY_LENGTH_NOT_IN_LIST, where, "%s has %zu numbers, but needs %" PRIu32,
                   where->key, length, wanted);
        return;
    }
    float *values = SNW_NEW(&document->arena, float, length);
    uint32_t count = 0;
    for (snw_json_cursor item = snw_json_items(array); values && snw_json_next_item(&item); count++) {
        const double number = snw_json_number(item.value);
        if (snw_json_type_of(item.value) != SNW_JSON_NUMBER &&
            !snw_expect(document, SNW_ITEM(where, NULL, count), item.value, SNW_JSON_NUMBER)) {
            return;
        }
        if (!isfinite((float)number)) {
            snw_report(document, SNW_VALUE_NOT_IN_RANGE, SNW_ITEM(where, NULL, count),
                       "%s is too large for a 32-bit float", snw_number_double(number).text);
            return;
        }
        values[count] = (float)number;
    }
    *out = (snw_floats){values, count};
}

void snw_read_field(snw_document *document, const snw_json_path *parent, snw_json value,
                    const snw_field *field, void *out) {
    const snw_json_path *where =
        &(snw_json_path){parent, field->key, SINEW_NONE, NULL, field->flags & SNW_LENIENT};
    switch (field->kind) {
    case SNW_FIELD_REFERENCE:
        *(uint32_t *)out = snw_read_reference(document, where, value, field->detail);
        break;
    case SNW_FIELD_REFERENCES:
        read_references(document, where, value, field->detail, out);
        break;
    case SNW_FIELD_INDEX:
        *(uint32_t *)out = read_index(document, where, value, SINEW_NONE, field->key);
        break;
    case SNW_FIELD_SIZE:
        read_size(document, where, value, field->detail, out);
        break;
    case SNW_FIELD_CHOICE:
        *(uint32_t *)out = read_choice(document, where, value, field->choices);
        break;
    case SNW_FIELD_BOOL:
        if (snw_expect(document, where, value, SNW_JSON_BOOL)) {
            *(bool *)out = snw_json_is_true(value);
        }
        break;
    case SNW_FIELD_NAME:
        if (snw_expect(document, where, value, SNW_JSON_STRING)) {
            *(const char **)out = snw_json_name(&document->arena, snw_json_text(value));
        }
        break;
    case SNW_FIELD_FLOATS:
        read_floats(document, where, value, field->detail, out);
        break;
    case SNW_FIELD_JSON:
        if (snw_expect(document, where, value, (snw_json_type)field->detail)) {
            *(snw_json *)out = value;
        }
        break;
    }
}

void snw_report_missing(snw_document *document, const snw_json_path *where, const snw_field *field) {
    snw_report(document, SNW_UNDEFINED_PROPERTY, field->flags & SNW_LENIENT ? SNW_HARMLESS(where) : where,
               "the property \"%s\" is missing", field->key);
}

snw_json snw_read_member(snw_document *document, const snw_json_path *where, snw_json object, const char *key,
                         snw_json_type type) {
    const snw_json value = snw_json_get(object, key);
    return snw_json_exists(value) && snw_expect(document, SNW_AT(where, key), value, type) ? value
                                                                                           : (snw_json){0};
}
