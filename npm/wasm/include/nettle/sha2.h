/* Nettle's SHA-256, as calls into npm/src/plumbing.js. The host keeps each state under its address. */
#ifndef SNW_WASM_NETTLE_SHA2_H
#define SNW_WASM_NETTLE_SHA2_H

#include "../host.h"

#include <stddef.h>
#include <stdint.h>

#define SHA256_DIGEST_SIZE 32

struct sha256_ctx {
    char unused;
};

SNW_IMPORT("sha256Init") void sha256_init(struct sha256_ctx *hash);
SNW_IMPORT("sha256Update") void sha256_update(struct sha256_ctx *hash, size_t size, const uint8_t *bytes);
SNW_IMPORT("sha256Digest") void sha256_digest(struct sha256_ctx *hash, size_t size, uint8_t *out);

#endif
