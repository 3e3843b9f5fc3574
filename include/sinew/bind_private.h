/* The parts of the macros in sinew/bind.h. Nothing here is part of the API: any name may change. */
#ifndef SINEW_BIND_PRIVATE_H
#define SINEW_BIND_PRIVATE_H

#include "sinew/core.h"

/* clang-format off */

#define SNW_SIZE_OF(S, member) (sizeof(((S *)0)->member)) /* NOLINT(bugprone-sizeof-expression) */
#define SNW_NO_SPACES SINEW_COLOR_LINEAR_RGB, SINEW_COLOR_LINEAR_RGB
#define SNW_MEMBER(S, member, kind, type, resolve) \
    {#member, kind, offsetof(S, member), SNW_SIZE_OF(S, member), type, 0, 0, resolve, NULL, \
     SINEW_VALUE_FLOAT, SNW_NO_SPACES}
#define SNW_NUMBERS(S, member, kind, wanted) \
    {#member, kind, SNW_OFFSET_IF(S, member, wanted), SNW_SIZE_OF(S, member), NULL, 0, 0, NULL, NULL, \
     SINEW_VALUE_FLOAT, SNW_NO_SPACES}
#define SNW_COUNTED(S, member, offset, length, type) \
    {#member, SINEW_FIELD_LIST, offset, sizeof(void *), type, offsetof(S, length), \
     SNW_SIZE_OF(S, length), NULL, NULL, SINEW_VALUE_FLOAT, SNW_NO_SPACES}

/* SNW_OFFSET_IF is offsetof, for a member that may be what is `wanted`. A struct may be any numbers. */
enum {
    SNW_IS_FLOAT = 1, SNW_IS_DOUBLE = 2, SNW_IS_INT32 = 4, SNW_IS_BOOL = 8, SNW_IS_STRUCT = 15,
    SNW_IS_FLOAT_POINTER = 16
};
#define SNW_KNOWN_TYPES(X) \
    X(float, SNW_IS_FLOAT) X(double, SNW_IS_DOUBLE) X(long double, 0) X(bool, SNW_IS_BOOL) \
    X(char, SNW_IS_BOOL) X(signed char, SNW_IS_BOOL) X(unsigned char, SNW_IS_BOOL) \
    X(short, 0) X(unsigned short, 0) X(int, SNW_IS_INT32) X(unsigned, SNW_IS_INT32) \
    X(long, sizeof(long) == 4 ? SNW_IS_INT32 : 0) X(unsigned long, sizeof(long) == 4 ? SNW_IS_INT32 : 0) \
    X(long long, 0) X(unsigned long long, 0) X(float *, SNW_IS_FLOAT_POINTER) X(double *, 0)
#define SNW_WRONG_TYPE "the member is not of the type that its macro describes"

/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression) */
#ifdef __cplusplus
extern "C++" {
template <class T> struct snw_type_is { static const int value = SNW_IS_STRUCT; };
template <class T, size_t N> struct snw_type_is<T[N]> : snw_type_is<T> {};
#define SNW_TYPE_IS(T, is) template <> struct snw_type_is<T> { static const int value = is; };
SNW_KNOWN_TYPES(SNW_TYPE_IS)
template <class T, int wanted> struct snw_type_check {
    static_assert((snw_type_is<T>::value & wanted) != 0, SNW_WRONG_TYPE);
};
}
#define SNW_OFFSET_IF(S, member, wanted) \
    (offsetof(S, member) + 0 * sizeof(snw_type_check<decltype(((S *)0)->member), (wanted)>))
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define SNW_TYPE_IS(T, is) T *: is, T (*)[]: is,
#define SNW_OFFSET_IF(S, member, wanted) \
    (offsetof(S, member) + 0 * sizeof(struct { \
        _Static_assert(_Generic(&((S *)0)->member, SNW_KNOWN_TYPES(SNW_TYPE_IS) default: SNW_IS_STRUCT) & \
                       (wanted), #S "." #member ": " SNW_WRONG_TYPE); \
        char unused; \
    }))
#else
#define SNW_OFFSET_IF(S, member, wanted) offsetof(S, member)
#endif
/* NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression) */

/* clang-format on */

#endif
