/* The parts of SARIF that code scanning reads: regions, descriptions and fingerprints. */
#include "cli/run.h"

#include <stdio.h>
#include <string.h>

#define RESULT(index) "/runs/0/results/" #index
#define REGION(index) RESULT(index) "/locations/0/physicalLocation/region"
#define HASH(index) RESULT(index) "/partialFingerprints/primaryLocationLineHash"

static void review_text(const char *text) {
    write_file("sarif-case.gltf", text);
    CHECK_EQUAL(SINEW("review", "sarif-case.gltf", "--format", "sarif"), 1);
}

static void a_region_is_the_value_that_the_pointer_names(void) {
    /* The name has an escaped quote, brackets and a letter of two bytes. The last "mesh" is the one that
     * counts. */
    review_text("\xEF\xBB\xBF {\"asset\": {\"version\": \"2.0\"},\r\n"
                "\"nodes\": [{\"extras\": {\"mesh\": [1]}},\r\n"
                "{\"name\": \"\\\"]}\xC3\xA9\\\\\", \"mesh\": 1, \"mesh\" : 77}],\n"
                "\"skins\": [\n"
                "  {\n"
                "  }]}");
    char regions[3][128];
    const char *const pointers[] = {REGION(0), REGION(1), REGION(2)};
    for (size_t i = 0; i < COUNT_OF(regions); i++) {
        snprintf(regions[i], sizeof regions[i], "%s", json_at(ran.out, pointers[i]));
    }
    CHECK_STRING(regions[0],
                 "{\"startLine\":1,\"startColumn\":2,\"endLine\":1,\"endColumn\":3}"); /* The mark. */
    CHECK_STRING(regions[1], "{\"startLine\":3,\"startColumn\":41,\"endLine\":3,\"endColumn\":43}");
    CHECK_STRING(regions[2],
                 "{\"startLine\":5,\"startColumn\":3,\"endLine\":6,\"endColumn\":4}"); /* No joints. */
    check_contains(json_at(ran.out, "/runs/0/tool/driver/rules/1/fullDescription/text"), "Correct the index");
}

static void a_glb_has_bytes_and_no_lines(void) {
    check_success(
        run_script("printf 'glTF\\2\\0\\0\\0\\60\\0\\0\\0\\34\\0\\0\\0JSON{\"asset\":{\"version\":\"2.0\"}} "
                   "' >sarif-case.glb"));
    CHECK_EQUAL(SINEW("review", "sarif-case.glb", "--format", "sarif"), 0);
    check_json(REGION(0), "{\"byteOffset\":20,\"byteLength\":28}");
}

static void a_fingerprint_follows_names_and_is_unique(void) {
#define NODES(text) "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[" text "]}"
#define BROKEN(name) "{\"name\":\"" name "\",\"mesh\":5}"
    char hashes[3][64];
    const char *const pointers[] = {HASH(0), HASH(1), HASH(2)};
    review_text(NODES(BROKEN("a") "," BROKEN("b") "," BROKEN("b")));
    for (size_t i = 0; i < COUNT_OF(hashes); i++) {
        snprintf(hashes[i], sizeof hashes[i], "%s", json_at(ran.out, pointers[i]));
    }
    CHECK(strcmp(hashes[0], hashes[1]) != 0 && strcmp(hashes[1], hashes[2]) != 0);
    review_text(NODES("{},\n" BROKEN("b") "," BROKEN("a")));
    check_json(HASH(0), hashes[1]);
    check_json(HASH(1), hashes[0]);
}

int main(void) {
    const test_case tests[] = {TEST(a_region_is_the_value_that_the_pointer_names),
                               TEST(a_glb_has_bytes_and_no_lines),
                               TEST(a_fingerprint_follows_names_and_is_unique)};
    return run_tests_once(tests, COUNT_OF(tests));
}
