/* The report as SARIF 2.1.0, with what GitHub's code scanning reads: one run, and an artifact for each file.
 */
#include "io/text/posix.h"
#include "review/report/report.h"
#include "runtime/base/map.h"

#include <ctype.h>
#include <nettle/sha2.h>
#include <string.h>

typedef struct sarif {
    snw_emitter json;
    snw_text words, escaped;
    snw_arena *scratch;
    snw_map hashes; /* Of one file's results, into `repeats`. */
    size_t *repeats;
    uint32_t rule_indices[SNW_RULE_COUNT];
} sarif;

static const char *const levels[SNW_SEVERITIES] = {"error", "warning", "note"};

/* In a SARIF message, square brackets would make a link and braces a placeholder. */
static void emit_message(sarif *out, const char *key, const char *message) {
    snw_text_clear(&out->escaped);
    for (; *message; message++) {
        snw_text_repeat(&out->escaped, '\\', *message == '[' || *message == ']' || *message == '\\');
        snw_text_repeat(&out->escaped, *message, *message == '{' || *message == '}' ? 2 : 1);
    }
    snw_emit_object(&out->json, key);
    snw_emit_string(&out->json, "text", snw_text_string(&out->escaped));
    snw_emit_end(&out->json);
}

static void emit_artifact_location(sarif *out, const char *key, const char *path, size_t index) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
    snw_text_clear(&out->escaped);
    if (snw_path_has_drive(path)) {
        snw_text_printf(&out->escaped, "file:///%c:", *path);
        path += strlen("C:");
    } else if (*path == '/') {
        snw_text_add(&out->escaped, "file://");
    }
    for (; *path; path++) {
        if (strchr(plain, *path)) {
            snw_text_char(&out->escaped, *path);
        } else {
            snw_text_printf(&out->escaped, "%%%02X", (unsigned char)*path);
        }
    }
    snw_emit_object(&out->json, key);
    snw_emit_string(&out->json, "uri", snw_text_string(&out->escaped));
    snw_emit_integer(&out->json, "index", (int64_t)index);
    snw_emit_end(&out->json);
}

static void emit_rule(sarif *out, const snw_review_rule *rule) {
    snw_emit_object(&out->json, NULL);
    snw_emit_string(&out->json, "id", rule->code);
    emit_message(out, "shortDescription", rule->explanation);
    snw_text_clear(&out->words);
    snw_text_printf(&out->words, "%s %s", rule->explanation, rule->fix);
    emit_message(out, "fullDescription", snw_text_string(&out->words));
    emit_message(out, "help", rule->fix);
    snw_emit_object(&out->json, "defaultConfiguration");
    snw_emit_string(&out->json, "level", levels[rule->severity]);
    snw_emit_end(&out->json);
    snw_emit_end(&out->json);
}

/* Only the rules that have results are listed. */
static void emit_tool(sarif *out, const snw_report_job *job) {
    snw_emit_object(&out->json, "tool");
    snw_emit_object(&out->json, "driver");
    snw_emit_string(&out->json, "name", "sinew");
    snw_emit_string(&out->json, "version", sinew_version());
    snw_emit_array(&out->json, "rules");
    memset(out->rule_indices, 0xFF, sizeof out->rule_indices);
    uint32_t listed = 0;
    for (size_t file = 0; file < job->count; file++) {
        for (size_t i = 0; i < job->reviews[file]->finding_count; i++) {
            const snw_review_finding *finding = &job->reviews[file]->findings[i];
            if (out->rule_indices[finding->rule] == SINEW_NONE) {
                out->rule_indices[finding->rule] = listed++;
                emit_rule(out, &snw_review_rules[finding->rule]);
            }
        }
    }
    snw_emit_end(&out->json);
    snw_emit_end(&out->json);
    snw_emit_end(&out->json);
}

static void emit_artifact(sarif *out, const sinew_review *review, size_t index) {
    snw_emit_object(&out->json, NULL);
    emit_artifact_location(out, "location", review->path, index);
    if (*review->sha256) {
        snw_emit_integer(&out->json, "length", (int64_t)review->size);
        snw_emit_object(&out->json, "hashes");
        snw_emit_string(&out->json, "sha-256", review->sha256);
        snw_emit_end(&out->json);
    }
    snw_emit_object(&out->json, "properties");
    snw_emit_model_summary(&out->json, review);
    snw_emit_array(&out->json, "animations");
    for (uint32_t a = 0; a < review->animation_count; a++) {
        if (!review->animations[a].is_left_out) {
            snw_emit_object(&out->json, NULL);
            snw_emit_index(&out->json, "animation", a);
            snw_emit_string(&out->json, "name", review->animations[a].name);
            snw_emit_clip_summary(&out->json, review, a);
            snw_emit_end(&out->json);
        }
    }
    snw_emit_end(&out->json);
    snw_emit_coverage(&out->json, review);
    snw_emit_end(&out->json);
    snw_emit_end(&out->json);
}

/* A GLB has no lines, so it gets the bytes of its JSON chunk. A file that cannot be parsed gets all of its.
 */
static void emit_region(sarif *out, const sinew_review *review, snw_text_span span) {
    enum {
        GLB_JSON_OFFSET = 20
    };
    snw_emit_object(&out->json, "region");
    if (span.line) {
        snw_emit_integer(&out->json, "startLine", span.line);
        snw_emit_integer(&out->json, "startColumn", span.column);
        snw_emit_integer(&out->json, "endLine", span.end_line);
        snw_emit_integer(&out->json, "endColumn", span.end_column);
    } else {
        snw_emit_integer(&out->json, "byteOffset", review->json_chunk_size ? GLB_JSON_OFFSET : 0);
        snw_emit_integer(&out->json, "byteLength",
                         review->json_chunk_size ? review->json_chunk_size : (int64_t)review->size);
    }
    snw_emit_end(&out->json);
}

/* It hashes names and leaves indices out, so that a result keeps it when a new export reorders the file. A
 * count tells equal ones apart. */
static void emit_fingerprint(sarif *out, const sinew_review *review, const sinew_finding *finding,
                             size_t index) {
    enum {
        SIZE = 8
    };
    const char *clip = snw_reviewed_animation_name(review, finding->animation);
    const char *node = snw_reviewed_node_name(review, finding->node);
    const char *path = clip && finding->channel != SINEW_NONE
                           ? review->animations[finding->animation].channels[finding->channel].target.path
                           : NULL;
    snw_text_clear(&out->words);
    snw_text_printf(&out->words, "%s\n%s\n%s\n%s\n", finding->code, clip ? clip : "", node ? node : "",
                    path ? path : "");
    for (const char *c = finding->pointer; *c; c++) {
        snw_text_repeat(&out->words, *c, !isdigit((unsigned char)*c));
    }
    uint8_t *digest = SNW_NEW(out->scratch, uint8_t, SIZE);
    if (!digest || !out->repeats) {
        return;
    }
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, out->words.size, (const uint8_t *)snw_text_string(&out->words));
    sha256_digest(&hash, SIZE, digest);
    const uint32_t first = snw_map_add(&out->hashes, out->scratch, digest, SIZE, (uint32_t)index);
    snw_text_clear(&out->words);
    for (size_t i = 0; i < SIZE; i++) {
        snw_text_printf(&out->words, "%02x", digest[i]);
    }
    snw_text_printf(&out->words, ":%zu", first == SINEW_NONE ? 1 : ++out->repeats[first]);
    snw_emit_object(&out->json, "partialFingerprints");
    snw_emit_string(&out->json, "primaryLocationLineHash", snw_text_string(&out->words));
    snw_emit_end(&out->json);
}

static void emit_location(sarif *out, const sinew_review *review, size_t file,
                          const snw_review_finding *finding) {
    const char *pointer = finding->shown.pointer;
    snw_emit_object(&out->json, NULL);
    snw_emit_object(&out->json, "physicalLocation");
    emit_artifact_location(out, "artifactLocation", review->path, file);
    emit_region(out, review, finding->span);
    snw_emit_end(&out->json);
    if (pointer && *pointer) {
        snw_emit_array(&out->json, "logicalLocations");
        snw_emit_object(&out->json, NULL);
        snw_emit_string(&out->json, "fullyQualifiedName", pointer);
        snw_emit_end(&out->json);
        snw_emit_end(&out->json);
    }
    snw_emit_end(&out->json);
}

static void emit_result(sarif *out, const sinew_review *review, size_t file,
                        const snw_review_finding *finding) {
    snw_emit_object(&out->json, NULL);
    snw_emit_string(&out->json, "ruleId", finding->shown.code);
    snw_emit_index(&out->json, "ruleIndex", out->rule_indices[finding->rule]);
    snw_emit_string(&out->json, "level", levels[finding->shown.severity]);
    snw_text_clear(&out->words);
    snw_say_finding(&out->words, review, &finding->shown);
    emit_message(out, "message", snw_text_string(&out->words));
    if (review->has_baseline) {
        snw_emit_string(&out->json, "baselineState", finding->shown.known ? "unchanged" : "new");
    }
    snw_emit_array(&out->json, "locations");
    emit_location(out, review, file, finding);
    snw_emit_end(&out->json);
    emit_fingerprint(out, review, &finding->shown, (size_t)(finding - review->findings));
    snw_emit_object(&out->json, "properties");
    snw_emit_string(&out->json, "pass", finding->shown.pass);
    snw_emit_string(&out->json, "fix", finding->shown.fix);
    snw_emit_consequence(&out->json, &finding->shown);
    snw_emit_measured(&out->json, &finding->shown);
    snw_emit_end(&out->json);
    snw_emit_end(&out->json);
}

void snw_write_sarif_report(const snw_report_job *job) {
    sarif out = {.json = snw_emitter_make(job->out, 5),
                 .scratch = job->scratch,
                 .words = snw_text_make(&job->out->allocator),
                 .escaped = snw_text_make(&job->out->allocator)};
    snw_emit_object(&out.json, NULL);
    snw_emit_string(&out.json, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    snw_emit_string(&out.json, "version", "2.1.0");
    snw_emit_array(&out.json, "runs");
    snw_emit_object(&out.json, NULL);
    emit_tool(&out, job);
    snw_emit_array(&out.json, "artifacts");
    for (size_t file = 0; file < job->count; file++) {
        emit_artifact(&out, job->reviews[file], file);
    }
    snw_emit_end(&out.json);
    snw_emit_string(&out.json, "columnKind", "unicodeCodePoints");
    snw_emit_array(&out.json, "results");
    for (size_t file = 0; file < job->count; file++) {
        out.hashes = (snw_map){0};
        out.repeats = SNW_NEW(job->scratch, size_t, job->reviews[file]->finding_count);
        for (size_t i = 0; i < job->reviews[file]->finding_count; i++) {
            emit_result(&out, job->reviews[file], file, &job->reviews[file]->findings[i]);
        }
    }
    snw_emit_end(&out.json);
    snw_emit_end(&out.json);
    snw_emit_end(&out.json);
    snw_emit_end(&out.json);
    snw_text_finish(&out.words, job->out);
    snw_text_finish(&out.escaped, job->out);
}
