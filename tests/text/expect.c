#include "text/expect.h"

void expect_text(snw_text *text, const char *wanted) {
    assert_int_equal(text->status, SINEW_OK);
    assert_string_equal(snw_text_string(text), wanted);
    snw_text_free(text);
}

static void *allocate(void *user, size_t size) {
    size_t *left = user;
    if (*left == 0) {
        return NULL;
    }
    --*left;
    return test_malloc(size);
}

static void release(void *user, void *memory) {
    (void)user;
    test_free(memory);
}

sinew_allocator rationed_allocator(size_t *left) {
    return (sinew_allocator){allocate, release, left};
}
