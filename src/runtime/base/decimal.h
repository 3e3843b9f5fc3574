#ifndef SNW_BASE_DECIMAL_H
#define SNW_BASE_DECIMAL_H

#include <stdbool.h>

/* Reads a number such as -1.5 or 2e-3, and steps over it. Not strtod, which follows the host's locale. */
static inline bool snw_read_decimal(const char **text, double *number) {
    const char *at = *text;
    double divisor = *at == '-' ? -1 : 1;
    double digits = 0;
    bool in_fraction = false;
    bool any = false;
    for (at += *at == '-' || *at == '+'; (*at >= '0' && *at <= '9') || (*at == '.' && !in_fraction); at++) {
        if (*at == '.') {
            in_fraction = true;
        } else {
            digits = digits * 10 + (*at - '0');
            divisor *= in_fraction ? 10 : 1;
            any = true;
        }
    }
    if (any && (*at == 'e' || *at == 'E')) {
        double *scaled = at[1] == '-' ? &divisor : &digits;
        int exponent = 0;
        any = false;
        for (at += 1 + (at[1] == '-' || at[1] == '+'); *at >= '0' && *at <= '9' && exponent < 100; at++) {
            exponent = exponent * 10 + (*at - '0');
            any = true;
        }
        while (exponent--) {
            *scaled *= 10;
        }
    }
    *number = digits / divisor;
    *text = at;
    return any;
}

#endif
