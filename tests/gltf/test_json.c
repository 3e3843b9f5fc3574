/* The JSON reader, against RFC 8259 and the compiler's own reading of numbers. */
#include "gltf/fixture.h"
#include "io/json/json.h"

static snw_arena arena;
static sinew_error error;

static snw_json parse(const char *text) {
    snw_json root;
    snw_arena_free(&arena);
    arena = snw_arena_make(NULL);
    (void)snw_json_parse(&arena, text, strlen(text), 8, &root, &error);
    return root;
}

static void numbers_are_rounded_correctly(void) {
#define ROW(number) \
    { #number, number }
    const struct {
        const char *text;
        double value;
    } rows[] = {ROW(0.1),
                ROW(-7),
                ROW(1e23),
                ROW(0.9868011474609375),
                ROW(2.2250738585072011e-308),
                ROW(1.7976931348623157e308),
                {"123456789012345678901234567890", 123456789012345678901234567890.0},
                {"1e-400", 0},
                {"-1e-99999999999", 0}};
    for (size_t i = 0; i < SNW_COUNT_OF(rows); i++) {
        const snw_json value = parse(rows[i].text);
        CHECK_EQUAL(snw_json_type_of(value), SNW_JSON_NUMBER);
        CHECK(snw_json_number(value) == rows[i].value);
    }
    uint64_t whole = 0;
    CHECK(snw_json_unsigned(parse("18446744073709551615"), &whole) && whole == UINT64_MAX);
    CHECK(!snw_json_unsigned(parse("18446744073709551616"), &whole));
}

static void a_tree_keeps_its_shape(void) {
    const snw_json root =
        parse("{\"a\":[[],{\"b\":null},true],\"\\u00e9\\n\":\"x\\u0000\\ud83d\\ude00\",\"a\":[0]}");
    CHECK_EQUAL(snw_json_count(root), 3);
    CHECK_EQUAL(snw_json_count(snw_json_get(root, "a")), 1);
    const snw_json_string text = snw_json_text(snw_json_get(root, "\xC3\xA9\n"));
    CHECK_EQUAL(text.size, 6);
    CHECK(same_bits(text.bytes, "x\0\xF0\x9F\x98\x80", 7));
    const snw_json inner = snw_json_next_object(root, root);
    CHECK_EQUAL(snw_json_type_of(snw_json_get(inner, "b")), SNW_JSON_NULL);
    CHECK(!snw_json_exists(snw_json_next_object(root, inner)));
}

static void a_fault_has_its_position(void) {
    const char *const rows[][2] = {{"[1e999]", "column 2: this number"},
                                   {"[9e308]", "column 2: this number"},
                                   {"[-Infinity]", "column 2: JSON has no infinity"},
                                   {"[\"\\udc00\"]", "column 2: this string is not UTF-8"},
                                   {"[\"\xED\xA0\x80\"]", "column 2: this string is not UTF-8"},
                                   {"[\"\xC3\"]", "column 2: this string is not UTF-8"},
                                   {"[\"\xC3\xA9\\q\"]", "column 4: this string has a wrong escape"},
                                   {"[\"a\x1F\"]", "column 4: a string holds a line break"},
                                   {"{\"a\":1,\r\n}", "line 2, column 1: JSON allows no comma"},
                                   {"[\"a", "ends too soon"},
                                   {"", "ends too soon"},
                                   {"[] []", "column 4: there is more text"},
                                   {"[[[[[[[[[0]]]]]]]]]", "(depth)"}};
    for (size_t i = 0; i < SNW_COUNT_OF(rows); i++) {
        if (snw_json_exists(parse(rows[i][0])) || !strstr(error.message, rows[i][1])) {
            FAIL("%s gave \"%s\"", rows[i][0], error.message);
        }
    }
    snw_json root;
    CHECK_EQUAL(snw_json_parse(&arena, "[1]\0x", 5, 8, &root, &error), SINEW_ERROR_INVALID);
}

int main(void) {
    const test_case tests[] = {TEST(numbers_are_rounded_correctly), TEST(a_tree_keeps_its_shape),
                               TEST(a_fault_has_its_position)};
    return run_tests_once(tests, COUNT_OF(tests));
}
