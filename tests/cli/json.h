/* Reads the command's JSON with a strict parser, by JSON pointer. */
#ifndef TESTS_CLI_JSON_H
#define TESTS_CLI_JSON_H

#ifdef __cplusplus
extern "C" {
#endif

/* The value with no white space, "absent" or "not JSON". It lives until the next call. */
const char *json_at(const char *text, const char *pointer);

/* NaN unless there is a number. */
double json_number_at(const char *text, const char *pointer);

#ifdef __cplusplus
}
#endif

#endif
