/* How numbers, names and JSON are spelled. */
#include "io/text/emit.h"
#include "io/text/escape.h"
#include "io/text/number.h"
#include "runtime/base/nearest.h"
#include "text/fixture.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void check_number(snw_number number, const char *wanted) {
    CHECK_STRING(number.text, wanted);
}

static void numbers_take_the_fewest_digits(void) {
    check_number(snw_number_float(0.1F), "0.1");
    check_number(snw_number_float(100000), "100000");
    check_number(snw_number_float(-NAN), "nan");
    check_number(snw_number_double(0.1 + 0.2), "0.30000000000000004");
    check_number(snw_number_double(-DBL_MIN), "-2.2250738585072014e-308");
    check_number(snw_number_rounded(2.0 / 3, 3), "0.667");
    check_number(snw_number_rounded(99960, 3), "100000");
    check_number(snw_number_rounded(-0.0, 3), "0");
    check_number(snw_number_rounded(-INFINITY, 3), "-inf");
}

static void floats_read_back_to_the_bit(void) {
    for (uint64_t wide = 0; wide <= UINT32_MAX; wide += 65521) {
        const uint32_t bits = (uint32_t)wide;
        float value = 0;
        memcpy(&value, &bits, sizeof value);
        const snw_number number = snw_number_float(value);
        const float read = strtof(number.text, NULL);
        if (!isnan(value)) {
            CHECK(same_bits(&read, &value, sizeof value));
        }
    }
}

static void only_whole_finite_numbers_parse(void) {
    const char *refused[] = {"", "+", "+-1", "1,5", "1 ", "nan", "inf", "1e999", "0x10"};
    double real = 0;
    uint64_t whole = 0;
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        CHECK(!snw_parse_double(refused[i], strlen(refused[i]), &real));
    }
    CHECK(snw_parse_double("+.5e1", 5, &real) && real == 5);
    CHECK(snw_parse_unsigned("18446744073709551615", 20, &whole) && whole == UINT64_MAX);
    CHECK(!snw_parse_unsigned("18446744073709551616", 20, &whole));
    CHECK(!snw_parse_unsigned("-1", 2, &whole));
}

static void check_spelling(void (*add)(snw_text *, const char *), const char *name, const char *wanted) {
    snw_text text = snw_text_make(NULL);
    add(&text, name);
    check_text(&text, wanted);
}

static void names_stay_text(void) {
    check_spelling(snw_text_terminal, "\xC3\xA4\xF0\x9F\xA6\x8A", "\xC3\xA4\xF0\x9F\xA6\x8A");
    check_spelling(snw_text_terminal, "\x1b\n\x7f\xC2\x9B\xE2\x80\x8F", "\\u001b\\n\\u007f\\u009b\\u200f");
    check_spelling(snw_text_terminal, "\xED\xA0\x80\xC1\x81\xE2\x80", "\\xed\\xa0\\x80\\xc1\\x81\\xe2\\x80");
    check_spelling(snw_text_json, "a\xC0\x80\"\\\xFF\r", "\"a\\u0000\\\"\\\\\\ufffd\\u000d\"");
    check_spelling(snw_text_csv, "", "");
    check_spelling(snw_text_csv, " =1+1", "' =1+1");
    check_spelling(snw_text_csv, "@a,\"b\"", "\"'@a,\"\"b\"\"\"");
    CHECK_EQUAL(snw_terminal_width("\xC3\xA4\x1b"), 7);
}

static void check_document(unsigned indented_levels, const char *wanted) {
    snw_text text = snw_text_make(NULL);
    snw_emitter json = snw_emitter_make(&text, indented_levels);
    snw_emit_object(&json, NULL);
    snw_emit_floats(&json, "a", (const float[]){0.5F, INFINITY}, 2);
    snw_emit_array(&json, "b");
    snw_emit_index(&json, NULL, SINEW_NONE);
    snw_emit_object(&json, NULL);
    snw_emit_end(&json);
    snw_emit_end(&json);
    snw_emit_end(&json);
    check_text(&text, wanted);
}

static void json_is_indented_to_the_chosen_level(void) {
    check_document(SNW_EMIT_COMPACT, "{\"a\":[0.5,null],\"b\":[null,{}]}");
    check_document(1, "{\n  \"a\": [0.5, null],\n  \"b\": [null, {}]\n}\n");
    check_document(9, "{\n  \"a\": [0.5, null],\n  \"b\": [\n    null,\n    {}\n  ]\n}\n");
}

static const char *suggest(const char *wanted) {
    const char *names[] = {"", "Walking_A", "Walk", "Run", "Death_Pose"};
    snw_nearest nearest = {.wanted = wanted};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        snw_nearest_offer(&nearest, names[i]);
    }
    return nearest.best ? nearest.best : "none";
}

static void only_a_close_name_is_suggested(void) {
    CHECK_STRING(suggest("walk"), "Walk");
    CHECK_STRING(suggest("Rnu"), "Run");
    CHECK_STRING(suggest("pose"), "Death_Pose");
    CHECK_STRING(suggest("Jump"), "none");
    CHECK_STRING(suggest(""), "none");
}

int main(void) {
    const test_case tests[] = {
        TEST(numbers_take_the_fewest_digits),       TEST(floats_read_back_to_the_bit),
        TEST(only_whole_finite_numbers_parse),      TEST(names_stay_text),
        TEST(json_is_indented_to_the_chosen_level), TEST(only_a_close_name_is_suggested),
    };
    return run_tests_once(tests, COUNT_OF(tests));
}
