/* Filling in a sinew_error. */
#ifndef SNW_BASE_ERROR_H
#define SNW_BASE_ERROR_H

#include "sinew/core.h"

#if defined(__GNUC__) && !defined(_WIN32)
#define SNW_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define SNW_PRINTF(format_index)
#endif

/* Returns from the caller when `call` fails. */
#define SNW_TRY(call)                      \
    do {                                   \
        const sinew_status tried = (call); \
        if (tried != SINEW_OK) {           \
            return tried;                  \
        }                                  \
    } while (0)

/* Describes a failure and yields `status`, which is a constant or a variable. A macro, so that static
 * analysis sees the status that comes back. */
#define SNW_FAIL(error, status, ...) (snw_error_set(error, status, __VA_ARGS__), (sinew_status)(status))

#define SNW_OUT_OF_MEMORY(error) SNW_FAIL(error, SINEW_ERROR_OUT_OF_MEMORY, "out of memory")

/* Returns from the caller, naming the argument, when it is NULL. */
#define SNW_REQUIRE(argument, error)                                                 \
    do {                                                                             \
        if (!(argument)) {                                                           \
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "`%s` is NULL", #argument); \
        }                                                                            \
    } while (0)

/* The same for an array, which may be NULL if it is empty. */
#define SNW_REQUIRE_ARRAY(array, count, error)                                    \
    do {                                                                          \
        if ((count) && !(array)) {                                                \
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "`%s` is NULL", #array); \
        }                                                                         \
    } while (0)

/* Starts a function that makes an object: `*out` is NULL until it succeeds. */
#define SNW_CLEAR_OUT(out, error)                                                               \
    do {                                                                                        \
        if (!(out)) {                                                                           \
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "there is nowhere to put the result"); \
        }                                                                                       \
        *(out) = NULL;                                                                          \
    } while (0)

/* Both accept a NULL `error`. Setting the message clears the pointer. Text that does not fit is cut between
 * characters. */
void snw_error_set(sinew_error *error, sinew_status status, const char *format, ...) SNW_PRINTF(3);
void snw_error_point(sinew_error *error, const char *format, ...) SNW_PRINTF(2);

/* Fails with: the OWNER has no KIND 7. */
static inline sinew_status snw_fail_index(sinew_error *error, const char *owner, const char *kind,
                                          uint32_t index) {
    return index == SINEW_NONE
               ? SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                          "the %s is SINEW_NONE, as from a name that was not found", kind)
               : SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the %s has no %s %u", owner, kind, index);
}

#endif
