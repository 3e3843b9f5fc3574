// The adapter to RapidJSON's event reader.
#include "io/json/parser.h"

#include <charconv>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>
#include <string_view>

namespace {

constexpr const char *BAD_NUMBER = "this number is malformed or too large";

bool is_utf8(const char *bytes, size_t size) {
    rapidjson::MemoryStream stream(bytes, size);
    unsigned character = 0;
    while (stream.Tell() < size) {
        if (!rapidjson::UTF8<>::Decode(stream, &character)) {
            return false;
        }
    }
    return true;
}

// Reads text that has no escape. Its strings need no copying, only a NUL in place of the closing quote.
class plain_stream {
  public:
    using Ch = char;

    explicit plain_stream(char *text) : next(text) {}

    Ch Peek() const {
        return *next;
    }
    Ch Take() {
        return *next++;
    }
    // Positions count from address 0, so that the reader's many copies of the stream are one word each.
    size_t Tell() const {
        return reinterpret_cast<uintptr_t>(next);
    }
    Ch *PutBegin() {
        return next;
    }
    void Put(Ch c) {
        if (c == '\0') {
            next[-1] = c;
            return;
        }
        // What follows is in place too, and one comparison passes most of it.
        while (*next > '"') {
            next++;
        }
    }
    size_t PutEnd(const Ch *begin) const {
        return static_cast<size_t>(next - begin);
    }

  private:
    char *next;
};

} // namespace

template <> struct rapidjson::StreamTraits<plain_stream> {
    enum {
        copyOptimization = 1
    };
};

namespace {

class node_writer : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, node_writer> {
  public:
    explicit node_writer(snw_json_job &given) : job(given), next(given.nodes) {}

    bool Null() {
        return add(SNW_JSON_NULL) != nullptr;
    }
    bool Bool(bool value) {
        add(SNW_JSON_BOOL)->as.whole = value;
        return true;
    }
    // RapidJSON 1.1 does not round every number correctly, so it only finds their ends.
    bool RawNumber(const char *text, rapidjson::SizeType size, bool) {
        snw_json_node *node = add(SNW_JSON_NUMBER);
        const char *end = text + size;
        const bool negative = *text == '-';
        uint64_t digits = 0;
        const char *digit = text;
        for (; digit < end && static_cast<unsigned char>(*digit - '0') < 10; digit++) {
            digits = 10 * digits + static_cast<unsigned char>(*digit - '0');
        }
        if (digit == end && size < 20) { // Most numbers are such, and these cannot overflow.
            node->form = SNW_JSON_UNSIGNED;
            node->as.whole = digits;
            return true;
        }
        const auto whole = negative ? std::from_chars(text, end, node->as.negative)
                                    : std::from_chars(text, end, node->as.whole);
        if (whole.ptr == end && whole.ec == std::errc()) {
            node->form = negative && node->as.negative != 0 ? SNW_JSON_NEGATIVE : SNW_JSON_UNSIGNED;
            return true;
        }
        node->as.real = 0;
        return std::from_chars(text, end, node->as.real).ec == std::errc() || is_tiny({text, size}) ||
               fail(text, BAD_NUMBER);
    }
    bool String(const char *text, rapidjson::SizeType size, bool) {
        snw_json_node *node = add(SNW_JSON_STRING);
        node->as.string = {distance(node, text), size};
        return check_encoding(text, size);
    }
    bool Key(const char *text, rapidjson::SizeType size, bool) {
        key_distance = distance(next, text);
        key_size = size;
        return size > LONGEST_KEY ? fail(text - 1, "this key is 128 MiB or longer")
                                  : check_encoding(text, size);
    }
    bool StartObject() {
        return open(SNW_JSON_OBJECT);
    }
    bool StartArray() {
        return open(SNW_JSON_ARRAY);
    }
    bool EndObject(rapidjson::SizeType count) {
        return EndArray(count);
    }
    bool EndArray(rapidjson::SizeType count) {
        snw_json_node *node = job.nodes + innermost;
        innermost = node->as.container.descendants;
        node->as.container = {count, static_cast<uint32_t>(next - node - 1)};
        return depth-- <= job.depth || count == 0;
    }

  private:
    static constexpr unsigned LONGEST_KEY = (1U << 27) - 1;

    static uint32_t distance(const snw_json_node *node, const char *text) {
        return static_cast<uint32_t>(text - reinterpret_cast<const char *>(node));
    }
    // Whether a number that no double holds is too small, and not too large.
    static bool is_tiny(std::string_view number) {
        const size_t exponent = number.find_first_of("eE");
        return exponent == std::string_view::npos ? number[number[0] == '-'] == '0'
                                                  : number[exponent + 1] == '-';
    }
    snw_json_node *add(snw_json_type type) {
        *next = {key_distance, type & 7U, SNW_JSON_REAL, key_size & LONGEST_KEY, {}};
        return next++;
    }
    // Until a container is closed, `descendants` holds the index of its parent.
    bool open(snw_json_type type) {
        const auto index = static_cast<uint32_t>(next - job.nodes);
        add(type)->as.container = {0, innermost};
        innermost = index;
        return depth++ <= job.depth;
    }
    bool check_encoding(const char *text, size_t size) {
        return job.is_plain || is_utf8(text, size) || fail(text - 1, "this string is not UTF-8");
    }
    bool fail(const char *at, const char *fault) {
        job.fault_offset = static_cast<size_t>(at - job.text);
        job.fault = fault;
        return false;
    }

    snw_json_job &job;
    snw_json_node *next;
    size_t depth = 0;
    uint32_t innermost = 0;
    uint32_t key_distance = 0;
    uint32_t key_size = 0;
};

const char *describe(rapidjson::ParseErrorCode code, char found) {
    switch (code) {
    case rapidjson::kParseErrorNone:
    case rapidjson::kParseErrorDocumentRootNotSingular:
        return "there is more text after the end";
    case rapidjson::kParseErrorObjectMissName:
        return "expected a key in double quotes";
    case rapidjson::kParseErrorObjectMissColon:
        return "expected ':'";
    case rapidjson::kParseErrorObjectMissCommaOrCurlyBracket:
        return "expected ',' or '}'";
    case rapidjson::kParseErrorArrayMissCommaOrSquareBracket:
        return "expected ',' or ']'";
    case rapidjson::kParseErrorStringUnicodeEscapeInvalidHex:
    case rapidjson::kParseErrorStringUnicodeSurrogateInvalid:
    case rapidjson::kParseErrorStringEscapeInvalid:
    case rapidjson::kParseErrorStringMissQuotationMark:
        return found == '\\' ? "this string has a wrong escape"
                             : "a string holds a line break or another control character";
    case rapidjson::kParseErrorNumberTooBig:
    case rapidjson::kParseErrorNumberMissFraction:
    case rapidjson::kParseErrorNumberMissExponent:
        return BAD_NUMBER;
    default:
        return "expected a value";
    }
}

template <typename stream_type> sinew_status fill_nodes(snw_json_job *job) {
    stream_type stream(job->text);
    const size_t start = stream.Tell();
    node_writer writer(*job);
    const rapidjson::ParseResult result =
        rapidjson::Reader().Parse<rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag>(
            stream, writer);
    if (result.Code() == rapidjson::kParseErrorTermination) {
        return job->fault ? SINEW_ERROR_INVALID : SINEW_ERROR_LIMIT;
    }
    // The reader takes a NUL for the end of the text.
    job->fault_offset = (result.IsError() ? result.Offset() : stream.Tell()) - start;
    job->fault = describe(result.Code(), job->text[job->fault_offset]);
    return result.IsError() || job->fault_offset < job->size ? SINEW_ERROR_INVALID : SINEW_OK;
}

using any_utf_stream = rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream>;

} // namespace

bool snw_json_is_wide(const char *text, size_t size) {
    if (!text) {
        return false;
    }
    rapidjson::MemoryStream bytes(text, size);
    return any_utf_stream(bytes).GetType() != rapidjson::kUTF8;
}

size_t snw_json_to_utf8(const char *text, size_t size, char *out) {
    if (!snw_json_is_wide(text, size)) {
        return SIZE_MAX;
    }
    rapidjson::MemoryStream bytes(text, size);
    any_utf_stream from(bytes);
    rapidjson::InsituStringStream to(out);
    to.PutBegin();
    while (from.Peek() != 0) {
        if (!rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(from, to)) {
            return SIZE_MAX;
        }
    }
    return bytes.Tell() == size ? to.PutEnd(out) : SIZE_MAX;
}

sinew_status snw_json_fill_nodes(snw_json_job *job) {
    return job->is_plain ? fill_nodes<plain_stream>(job) : fill_nodes<rapidjson::InsituStringStream>(job);
}
