#include "io/gltf/write/container.h"

void snw_write_data_uri(snw_text *text, const char *media_type, snw_bytes bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    snw_text_printf(text, "\"data:%s;base64,", media_type);
    for (size_t at = 0; at < bytes.size; at += 3) {
        const size_t count = bytes.size - at < 3 ? bytes.size - at : 3;
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++) {
            bits |= (uint32_t)bytes.data[at + i] << (16 - 8 * i);
        }
        char group[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i <= count; i++) {
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        }
        snw_text_bytes(text, group, sizeof group);
    }
    snw_text_char(text, '"');
}

static bool put(const sinew_writer *writer, const void *bytes, size_t size) {
    return !size || writer->write(writer->user, bytes, size);
}

static bool put_word(const sinew_writer *writer, uint64_t word) {
    const unsigned char bytes[4] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                                    (uint8_t)(word >> 24)};
    return put(writer, bytes, sizeof bytes);
}

static bool put_chunk(const sinew_writer *writer, const char *type, snw_bytes bytes, const char *padding) {
    const size_t size = snw_round_up(bytes.size, 4);
    return !size || (put_word(writer, size) && put(writer, type, 4) && put(writer, bytes.data, bytes.size) &&
                     put(writer, padding, size - bytes.size));
}

static uint64_t chunk_size(size_t size) {
    return size ? 8 + (uint64_t)snw_round_up(size, 4) : 0;
}

sinew_status snw_write_container(const snw_text *json, snw_bytes binary, bool glb, const sinew_writer *writer,
                                 sinew_error *error) {
    if (json->status != SINEW_OK) {
        return SNW_OUT_OF_MEMORY(error);
    }
    const snw_bytes text = {(const unsigned char *)json->bytes, json->size};
    const uint64_t length = 12 + chunk_size(text.size) + chunk_size(binary.size);
    if (glb && length > UINT32_MAX) {
        return SNW_FAIL(error, SINEW_ERROR_LIMIT, "the result is larger than the 4 GiB that a GLB can hold");
    }
    const bool written = glb ? put(writer, "glTF", 4) && put_word(writer, 2) && put_word(writer, length) &&
                                   put_chunk(writer, "JSON", text, "   ") &&
                                   put_chunk(writer, "BIN", binary, "\0\0")
                             : put(writer, text.data, text.size);
    return written ? SINEW_OK : SNW_FAIL(error, SINEW_ERROR_IO, "the result could not be written");
}
