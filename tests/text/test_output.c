/* Text that grows, streams and fails, and files that are replaced whole. */
#include "io/text/outfile.h"
#include "text/expect.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool count_bytes(void *user, const char *bytes, size_t size) {
    (void)bytes;
    *(size_t *)user += size;
    return true;
}

static void a_stream_needs_one_allocation(void **state) {
    (void)state;
    size_t left = 1;
    size_t taken = 0;
    const sinew_allocator allocator = rationed_allocator(&left);
    snw_text text = snw_text_stream(&allocator, count_bytes, &taken);
    for (int i = 0; i < 100000; i++) {
        snw_text_printf(&text, "%7d", i);
    }
    assert_int_equal(snw_text_flush(&text, NULL), SINEW_OK);
    assert_int_equal(taken, 700000);
    expect_text(&text, "");
}

static void failure_sticks(void **state) {
    (void)state;
    size_t left = 1;
    const sinew_allocator allocator = rationed_allocator(&left);
    snw_text text = snw_text_make(&allocator);
    snw_text_count(&text, 2, "key");
    snw_text_repeat(&text, 'x', 100000);
    snw_text_add(&text, "more");
    assert_string_equal(snw_text_string(&text), "2 keys");
    assert_int_equal(snw_text_flush(&text, NULL), SINEW_ERROR_OUT_OF_MEMORY);
    snw_text_free(&text);
}

static void expect_file(const char *path, off_t size, mode_t mode) {
    struct stat found;
    assert_int_equal(stat(path, &found), 0);
    assert_int_equal(found.st_size, size);
    assert_int_equal(found.st_mode & 0777, mode);
}

static void a_file_is_replaced_whole_or_not_at_all(void **state) {
    (void)state;
    char folder[] = "outfile-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
    assert_int_equal(snw_write_file("file", "old", 3, NULL, NULL), SINEW_OK);
    assert_int_equal(chmod("file", 0640), 0);
    assert_int_equal(symlink("file", "link"), 0);
    snw_outfile file;
    assert_int_equal(snw_outfile_open(&file, "link", NULL, NULL), SINEW_OK);
    snw_text_repeat(&file.text, 'x', 200000);
    assert_int_equal(snw_text_flush(&file.text, NULL), SINEW_OK);
    snw_outfile_abandon(&file);
    size_t left = 0;
    const sinew_allocator empty = rationed_allocator(&left);
    assert_int_equal(snw_write_file("link", "newer", 5, &empty, NULL), SINEW_ERROR_OUT_OF_MEMORY);
    expect_file("file", 3, 0640);
    assert_int_equal(snw_write_file("link", "newer", 5, NULL, NULL), SINEW_OK);
    expect_file("file", 5, 0640);
    assert_int_equal(snw_write_file("absent/file", "", 0, NULL, NULL), SINEW_ERROR_IO);
    assert_int_equal(unlink("link") + unlink("file"), 0);
    assert_int_equal(chdir(".."), 0);
    assert_int_equal(rmdir(folder), 0); /* So no temporary is left. */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_needs_one_allocation),
        cmocka_unit_test(failure_sticks),
        cmocka_unit_test(a_file_is_replaced_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
