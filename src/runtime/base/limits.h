/* The defaults of sinew_limits, and the refusal past one. */
#ifndef SNW_BASE_LIMITS_H
#define SNW_BASE_LIMITS_H

#include "runtime/base/error.h"

/* The caller's limits, which may be NULL, with each 0 replaced by its default. Two defaults grow with the
 * input, so that a long capture loads while a small file cannot ask for much. */
static inline sinew_limits snw_limits_for(const sinew_limits *given, uint64_t input_bytes) {
    const uint64_t mebi = (uint64_t)1 << 20;
    sinew_limits limits = given ? *given : (sinew_limits){0};
    limits.file_bytes = limits.file_bytes ? limits.file_bytes : 8192 * mebi;
    limits.decoded_bytes =
        limits.decoded_bytes ? limits.decoded_bytes : 1024 * mebi + 32 * (input_bytes - input_bytes % mebi);
    limits.depth = limits.depth ? limits.depth : 256;
    limits.nodes = limits.nodes ? limits.nodes : mebi;
    limits.keys = limits.keys ? limits.keys : 64 * mebi + input_bytes;
    limits.graph_nodes = limits.graph_nodes ? limits.graph_nodes : 65536;
    return limits;
}

static inline sinew_status snw_check_limit(uint64_t count, uint64_t limit, const char *what,
                                           const char *field, sinew_error *error) {
    return count > limit ? SNW_FAIL(error, SINEW_ERROR_LIMIT, "%llu %s are more than the limit of %llu (%s)",
                                    (unsigned long long)count, what, (unsigned long long)limit, field)
                         : SINEW_OK;
}

/* SINEW_OK, or "70000 graph nodes are more than the limit of 65536 (graph_nodes)". `limits` points to the
 * result of snw_limits_for, and `what` is the plural of what was counted. */
#define SNW_CHECK_LIMIT(limits, field, count, what, error) \
    snw_check_limit(count, (limits)->field, what, #field, error)

#endif
