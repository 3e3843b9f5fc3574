/* Reads a JSON object into a struct, in one pass over its members, as a table of fields describes. */
#ifndef SNW_GLTF_READ_FIELDS_H
#define SNW_GLTF_READ_FIELDS_H

#include "io/gltf/read/report.h"
#include "runtime/base/dispatch.h"

/* A field that is absent or faulty keeps its value, except that a reference, an index and a choice become
 * SINEW_NONE. */
typedef enum snw_field_kind {
    SNW_FIELD_REFERENCE,  /* uint32_t, into the collection `detail`. */
    SNW_FIELD_REFERENCES, /* snw_indices, likewise. */
    SNW_FIELD_INDEX,      /* uint32_t, whose range the caller checks. */
    SNW_FIELD_SIZE,       /* uint64_t, from `detail` to 2^53. */
    SNW_FIELD_CHOICE,     /* uint32_t, into `choices`. */
    SNW_FIELD_BOOL,       /* bool */
    SNW_FIELD_NAME,       /* const char *, with U+0000 as C0 80. */
    SNW_FIELD_FLOATS,     /* snw_floats; `detail` of them, unless that is 0. */
    SNW_FIELD_JSON        /* snw_json, of the type `detail`. */
} snw_field_kind;

enum {
    SNW_OPTIONAL = 0,
    SNW_REQUIRED = 1,
    SNW_LENIENT = 2 /* A fault in it is only a warning. */
};

typedef struct snw_field {
    const char *key;
    size_t key_size;
    size_t offset;
    snw_field_kind kind;
    uint32_t detail;
    unsigned flags;
    const char *const *choices; /* Ends in NULL. */
} snw_field;

#define SNW_FIELD(type, member, key, kind, detail, flags) \
    { key, sizeof(key) - 1, offsetof(type, member), SNW_FIELD_##kind, detail, flags, NULL }
#define SNW_CHOICE(type, member, key, choices, flags) \
    { key, sizeof(key) - 1, offsetof(type, member), SNW_FIELD_CHOICE, 0, flags, choices }
#define SNW_NAME(type) SNW_FIELD(type, name, "name", NAME, 0, SNW_LENIENT)

#define SNW_MAX_FIELDS 16

/* False, with a finding, if the value is of another type. */
bool snw_expect(snw_document *document, const snw_json_path *where, snw_json value, snw_json_type type);

/* An index into a collection; SINEW_NONE, with a finding, if it is none. */
uint32_t snw_read_reference(snw_document *document, const snw_json_path *where, snw_json value,
                            uint32_t collection);

/* The member `key` of `object`, which is at `where`. Absent, with a finding, if it is of another type. */
snw_json snw_read_member(snw_document *document, const snw_json_path *where, snw_json object, const char *key,
                         snw_json_type type);

/* The steps of snw_read_fields. `parent` is the path to the object. */
void snw_read_field(snw_document *document, const snw_json_path *parent, snw_json value,
                    const snw_field *field, void *out);
void snw_report_missing(snw_document *document, const snw_json_path *where, const snw_field *field);

/* Most of a file's values are small integers and objects with nothing to report. */
SNW_INLINE bool snw_read_plain_field(const snw_document *document, snw_json value, const snw_field *field,
                                     void *out) {
    uint64_t integer = UINT64_MAX;
    (void)snw_json_unsigned(value, &integer);
    if ((field->kind == SNW_FIELD_REFERENCE && integer < document->counts[field->detail]) ||
        (field->kind == SNW_FIELD_INDEX && integer < SINEW_NONE)) {
        *(uint32_t *)out = (uint32_t)integer;
    } else if (field->kind == SNW_FIELD_SIZE && integer >= field->detail && integer <= UINT32_MAX) {
        *(uint64_t *)out = integer;
    } else if (field->kind == SNW_FIELD_JSON && snw_json_type_of(value) == (snw_json_type)field->detail) {
        *(snw_json *)out = value;
    } else {
        return false;
    }
    return true;
}

/* `object` may be absent, which is no fault, or of another type, which is. Inline, each table becomes
 * comparisons with constants, which takes a tenth off the loading of a small file. */
SNW_INLINE void snw_read_fields(snw_document *document, const snw_json_path *where, snw_json object,
                                const snw_field *fields, size_t count, void *out) {
    const bool is_object = snw_json_type_of(object) == SNW_JSON_OBJECT;
    if (!is_object && snw_json_exists(object)) {
        snw_expect(document, where, object, SNW_JSON_OBJECT);
    }
    /* Of repeated keys the last wins, so none is judged until all are seen. */
    snw_json found[SNW_MAX_FIELDS];
    /* Clearing it whole would be a `rep stos`, which is slow to start. */
    SNW_UNROLL_FULLY
    for (size_t i = 0; i < count; i++) {
        found[i] = (snw_json){0};
    }
    for (snw_json_cursor member = snw_json_members(object); snw_json_next_member(&member);) {
        SNW_UNROLL_FULLY
        for (size_t i = 0; i < count; i++) {
            if (member.key.size == fields[i].key_size &&
                !memcmp(member.key.bytes, fields[i].key, fields[i].key_size)) {
                found[i] = member.value;
                break;
            }
        }
    }
    SNW_UNROLL_FULLY
    for (size_t i = 0; i < count; i++) {
        const snw_field *field = &fields[i];
        const snw_json value = found[i];
        void *member = (unsigned char *)out + field->offset;
        if (snw_json_exists(value)) {
            if (!snw_read_plain_field(document, value, field, member)) {
                snw_read_field(document, where, value, field, member);
            }
            continue;
        }
        if (field->kind == SNW_FIELD_REFERENCE || field->kind == SNW_FIELD_INDEX ||
            field->kind == SNW_FIELD_CHOICE) {
            *(uint32_t *)member = SINEW_NONE;
        }
        if (is_object && (field->flags & SNW_REQUIRED)) {
            snw_report_missing(document, where, field);
        }
    }
}

#define SNW_READ(document, where, object, fields, out) \
    snw_read_fields(document, where, object, fields, SNW_COUNT_OF(fields), out)

#endif
