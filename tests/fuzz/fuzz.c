#include "fuzz.h"

#include <stdio.h>

sinew_error last_error;

void broken(const char *promise, const char *file, int line) {
    fprintf(stderr, "%s:%d: not so: %s\nThe last error: %s (at %s)\n", file, line, promise,
            last_error.message, last_error.pointer);
    abort();
}

bool accepted(sinew_status status) {
    if (status == SINEW_OK) {
        return true;
    }
    REQUIRE(last_error.status == status && last_error.message[0]);
    REQUIRE(memchr(last_error.message, 0, sizeof last_error.message));
    REQUIRE(memchr(last_error.pointer, 0, sizeof last_error.pointer));
    return false;
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, count ? size : 1);
    REQUIRE(memory);
    return memory;
}

static bool append(void *user, const char *data, size_t size) {
    bytes *out = user;
    if (out->size + size >= out->capacity) {
        out->capacity = 2 * (out->size + size) + 1;
        char *grown = realloc(out->data, out->capacity);
        REQUIRE(grown);
        out->data = grown;
    }
    memcpy(out->data + out->size, data, size);
    out->size += size;
    out->data[out->size] = 0;
    return true;
}

sinew_writer append_to(bytes *out) {
    return (sinew_writer){.write = append, .user = out};
}

bytes read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    bytes out = {0};
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, file));) {
        append(&out, block, size);
    }
    fclose(file);
    return out;
}

uint32_t roll(uint64_t *dice, size_t count) {
    *dice = *dice * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX generator. */
    return count ? (uint32_t)((*dice >> 33) % count) : 0;
}

sinew_simd roll_simd(uint64_t *dice) {
    sinew_simd simd = (sinew_simd)roll(dice, SINEW_SIMD_AVX512 + 1);
    return sinew_simd_resolve(simd, &simd, NULL) == SINEW_OK ? simd : SINEW_SIMD_AUTO;
}
