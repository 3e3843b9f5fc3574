/* Text that grows, streams and fails, and files that are replaced whole. */
#include "io/text/outfile.h"
#include "text/fixture.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool count_bytes(void *user, const char *bytes, size_t size) {
    (void)bytes;
    *(size_t *)user += size;
    return true;
}

static void a_stream_needs_one_allocation(void) {
    size_t left = 1;
    size_t taken = 0;
    const sinew_allocator allocator = rationed_allocator(&left);
    snw_text text = snw_text_stream(&allocator, count_bytes, &taken);
    for (int i = 0; i < 100000; i++) {
        snw_text_printf(&text, "%7d", i);
    }
    CHECK_EQUAL(snw_text_flush(&text, NULL), SINEW_OK);
    CHECK_EQUAL(taken, 700000);
    check_text(&text, "");
}

static void failure_sticks(void) {
    size_t left = 1;
    const sinew_allocator allocator = rationed_allocator(&left);
    snw_text text = snw_text_make(&allocator);
    snw_text_count(&text, 2, "key");
    snw_text_repeat(&text, 'x', 100000);
    snw_text_add(&text, "more");
    CHECK_STRING(snw_text_string(&text), "2 keys");
    CHECK_EQUAL(snw_text_flush(&text, NULL), SINEW_ERROR_OUT_OF_MEMORY);
    snw_text_free(&text);
}

static void check_file(const char *path, off_t size, mode_t mode) {
    struct stat found;
    CHECK_EQUAL(stat(path, &found), 0);
    CHECK_EQUAL(found.st_size, size);
    CHECK_EQUAL(found.st_mode & 0777, mode);
}

static void a_file_is_replaced_whole_or_not_at_all(void) {
    char folder[] = "outfile-XXXXXX";
    CHECK(mkdtemp(folder));
    CHECK_EQUAL(chdir(folder), 0);
    CHECK_EQUAL(snw_write_file("file", "old", 3, NULL, NULL), SINEW_OK);
    CHECK_EQUAL(chmod("file", 0640), 0);
    CHECK_EQUAL(symlink("file", "link"), 0);
    snw_outfile file;
    CHECK_EQUAL(snw_outfile_open(&file, "link", NULL, NULL), SINEW_OK);
    snw_text_repeat(&file.text, 'x', 200000);
    CHECK_EQUAL(snw_text_flush(&file.text, NULL), SINEW_OK);
    snw_outfile_abandon(&file);
    size_t left = 0;
    const sinew_allocator empty = rationed_allocator(&left);
    CHECK_EQUAL(snw_write_file("link", "newer", 5, &empty, NULL), SINEW_ERROR_OUT_OF_MEMORY);
    check_file("file", 3, 0640);
    CHECK_EQUAL(snw_write_file("link", "newer", 5, NULL, NULL), SINEW_OK);
    check_file("file", 5, 0640);
    CHECK_EQUAL(snw_write_file("absent/file", "", 0, NULL, NULL), SINEW_ERROR_IO);
    CHECK_EQUAL(unlink("link") + unlink("file"), 0);
    CHECK_EQUAL(chdir(".."), 0);
    CHECK_EQUAL(rmdir(folder), 0); /* So no temporary is left. */
}

int main(void) {
    const test_case tests[] = {
        TEST(a_stream_needs_one_allocation),
        TEST(failure_sticks),
        TEST(a_file_is_replaced_whole_or_not_at_all),
    };
    return run_tests_once(tests, COUNT_OF(tests));
}
