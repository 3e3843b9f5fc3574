/* What the tests of src/text share. */
#ifndef TESTS_TEXT_FIXTURE_H
#define TESTS_TEXT_FIXTURE_H

#include "io/text/text.h"

#include "harness/check.h"

#include <stdio.h>
#include <string.h>

/* Checks what the text holds, and frees it. */
void check_text(snw_text *text, const char *wanted);

/* An allocator that fails once `*left` allocations have been made. */
sinew_allocator rationed_allocator(size_t *left);

#endif
