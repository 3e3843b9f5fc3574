#include "text/fixture.h"

void check_text(snw_text *text, const char *wanted) {
    CHECK_EQUAL(text->status, SINEW_OK);
    CHECK_STRING(snw_text_string(text), wanted);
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
