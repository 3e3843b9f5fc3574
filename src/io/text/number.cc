// The adapter to <charconv>, as C has neither shortest printing nor a parser that ignores the locale.
#include "io/text/number.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

namespace {

template <typename Real, typename... Format> snw_number print(Real value, Format... format) {
    snw_number number{};
    std::to_chars(number.text, number.text + sizeof number.text - 1, value, format...);
    return number;
}

template <typename Real> snw_number shortest(Real value) {
    if (std::isnan(value)) {
        return {"nan"};
    }
    const double size = std::fabs(static_cast<double>(value));
    const bool plain = size == 0 || (size >= 1e-5 && size < 1e15);
    return print(value, plain ? std::chars_format::fixed : std::chars_format::scientific);
}

template <typename Number> bool parse(const char *text, size_t size, Number *out) {
    const std::from_chars_result result = std::from_chars(text, text + size, *out);
    return result.ec == std::errc() && result.ptr == text + size;
}

} // namespace

snw_number snw_number_float(float value) {
    return shortest(value);
}

snw_number snw_number_double(double value) {
    return shortest(value);
}

snw_number snw_number_rounded(double value, int digits) {
    const snw_number cut = print(value, std::chars_format::scientific, std::clamp(digits, 1, 17) - 1);
    double rounded = 0;
    if (!snw_parse_double(cut.text, std::strlen(cut.text), &rounded)) {
        return shortest(value);
    }
    return shortest(rounded == 0 ? 0.0 : rounded);
}

bool snw_parse_double(const char *text, size_t size, double *out) {
    const size_t plus = size > 1 && text[0] == '+' && text[1] != '-' ? 1 : 0;
    return parse(text + plus, size - plus, out) && std::isfinite(*out);
}

bool snw_parse_unsigned(const char *text, size_t size, uint64_t *out) {
    return parse(text, size, out);
}
