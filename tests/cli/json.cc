#include "cli/json.h"

#include <cmath>
#include <cstdlib>
#include <simdjson.h>
#include <string>

const char *json_at(const char *text, const char *pointer) {
    static std::string found;
    simdjson::dom::parser parser;
    simdjson::dom::element root;
    simdjson::dom::element value;
    if (parser.parse(std::string(text)).get(root)) {
        return "not JSON";
    }
    if (root.at_pointer(pointer).get(value)) {
        return "absent";
    }
    found = simdjson::minify(value);
    return found.c_str();
}

double json_number_at(const char *text, const char *pointer) {
    char *end = nullptr;
    const double number = std::strtod(json_at(text, pointer), &end);
    return *end == '\0' ? number : NAN;
}
