/* XXH64, from its specification: the runtime has no library to call, and this reads at the speed of memory.
 */
#include "runtime/pack/words.h"

#include <string.h>

#define PRIME_1 0x9E3779B185EBCA87U
#define PRIME_2 0xC2B2AE3D27D4EB4FU
#define PRIME_3 0x165667B19E3779F9U
#define PRIME_4 0x85EBCA77C2B2AE63U
#define PRIME_5 0x27D4EB2F165667C5U

static uint64_t rotate(uint64_t value, int bits) {
    return value << bits | value >> (64 - bits);
}

static uint64_t number_at(const unsigned char *bytes, size_t size) {
    uint64_t number = 0;
    memcpy(&number, bytes, size);
    return number;
}

static uint64_t absorb(uint64_t state, uint64_t number) {
    return rotate(state + number * PRIME_2, 31) * PRIME_1;
}

uint64_t snw_checksum(const unsigned char *bytes, size_t size) {
    const unsigned char *end = bytes + size;
    uint64_t hash = PRIME_5;
    if (size >= 32) {
        uint64_t states[4] = {PRIME_1 + PRIME_2, PRIME_2, 0, 0 - PRIME_1};
        for (; end - bytes >= 32; bytes += 32) {
            for (size_t i = 0; i < 4; i++) {
                states[i] = absorb(states[i], number_at(bytes + 8 * i, 8));
            }
        }
        hash = rotate(states[0], 1) + rotate(states[1], 7) + rotate(states[2], 12) + rotate(states[3], 18);
        for (size_t i = 0; i < 4; i++) {
            hash = (hash ^ absorb(0, states[i])) * PRIME_1 + PRIME_4;
        }
    }
    hash += size;
    for (; end - bytes >= 8; bytes += 8) {
        hash = rotate(hash ^ absorb(0, number_at(bytes, 8)), 27) * PRIME_1 + PRIME_4;
    }
    if (end - bytes >= 4) { /* A pack is whole words, so there are no single bytes after this. */
        hash = rotate(hash ^ number_at(bytes, 4) * PRIME_1, 23) * PRIME_2 + PRIME_3;
    }
    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return hash ^ hash >> 32;
}
