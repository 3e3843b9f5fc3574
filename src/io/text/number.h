/* Numbers to text and back, the same in every locale.
 *
 *     snw_text_printf(text, "at %s s", snw_number_rounded(seconds, 4).text); */
#ifndef SNW_TEXT_NUMBER_H
#define SNW_TEXT_NUMBER_H

#include "sinew/core.h"

SINEW_BEGIN_DECLS

/* What is not finite reads "nan", "inf" or "-inf". Only very large and very small numbers get an exponent. */
typedef struct snw_number {
    char text[40];
} snw_number;

/* The fewest digits that read back as the same value. */
snw_number snw_number_float(float value);
snw_number snw_number_double(double value);

/* For people: `digits` significant digits (1 to 17), with no trailing zeros and no "-0". */
snw_number snw_number_rounded(double value, int digits);

/* Each is false unless all `size` bytes are one decimal number that is finite and fits. */
bool snw_parse_double(const char *text, size_t size, double *out);
bool snw_parse_unsigned(const char *text, size_t size, uint64_t *out);

SINEW_END_DECLS

#endif
