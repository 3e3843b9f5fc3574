/* Nettle's base64, as a call into npm/src/plumbing.js. */
#ifndef SNW_WASM_NETTLE_BASE64_H
#define SNW_WASM_NETTLE_BASE64_H

#include "../host.h"

#include <stddef.h>
#include <stdint.h>

#define BASE64_ENCODE_RAW_LENGTH(size) (((size) + 2) / 3 * 4)

SNW_IMPORT("base64") void base64_encode_raw(char *out, size_t size, const uint8_t *bytes);

#endif
