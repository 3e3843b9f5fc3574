/* What the tests of src/text share. */
#ifndef TESTS_TEXT_EXPECT_H
#define TESTS_TEXT_EXPECT_H

#include "io/text/text.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Checks what the text holds, and frees it. */
void expect_text(snw_text *text, const char *wanted);

/* An allocator that fails once `*left` allocations have been made. cmocka reports what is not released. */
sinew_allocator rationed_allocator(size_t *left);

#endif
