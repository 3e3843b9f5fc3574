/* Marks the findings that an earlier JSON report has too. They are matched by names and not by indices, so
 * that a new export may reorder the file. */
#include "io/json/settings.h"
#include "review/passes/passes.h"

typedef struct known_findings {
    snw_arena *arena;
    snw_text key;
    snw_map by_key;
    double *left; /* For each key, how many more findings it accounts for. */
} known_findings;

typedef struct identity {
    const char *code, *severity, *profile, *animation, *node, *pointer;
} identity;

static void write_key(snw_text *key, identity of) {
    snw_rule_id rule = 0;
    /* A finding with many places takes its animation and its node from the first, which may change. */
    if (snw_find_rule(of.code, &rule, NULL) == SINEW_OK && snw_rule_names_cause(rule)) {
        of.animation = of.pointer = "";
        of.node = snw_rules[rule].code ? "" : of.node;
    }
    snw_text_clear(key);
    snw_text_printf(key, "%s\n%s\n%s\n%s\n%s\n", of.code, of.severity, of.profile, of.animation, of.node);
    for (const char *c = of.pointer; *c; c++) {
        snw_text_repeat(key, *c, *c < '0' || *c > '9');
    }
}

static const char *text_at(snw_json object, const char *key) {
    return snw_json_text(snw_json_get(object, key)).bytes;
}

static void read_known(known_findings *known, snw_json findings) {
    known->by_key = (snw_map){0};
    known->left = SNW_NEW(known->arena, double, snw_json_count(findings));
    for (snw_json_cursor item = snw_json_items(findings); known->left && snw_json_next_item(&item);) {
        write_key(&known->key,
                  (identity){text_at(item.value, "code"), text_at(item.value, "severity"),
                             text_at(item.value, "profile"), text_at(item.value, "animation_name"),
                             text_at(item.value, "name"), text_at(item.value, "pointer")});
        const char *key = snw_arena_string(known->arena, snw_text_string(&known->key));
        const uint32_t index =
            key ? snw_map_add(&known->by_key, known->arena, key, strlen(key), (uint32_t)known->by_key.count)
                : SINEW_NONE;
        if (index != SINEW_NONE) {
            known->left[index] +=
                fmax(1, snw_json_number(snw_json_get(snw_json_get(item.value, "measured"), "spikes")));
        }
    }
}

static void mark_known(known_findings *known, sinew_review *review) {
    for (size_t i = 0; known->left && i < review->finding_count; i++) {
        sinew_finding *finding = &review->findings[i].shown;
        write_key(&known->key,
                  (identity){finding->code, sinew_severity_name(finding->severity),
                             finding->profile ? finding->profile : "",
                             finding->animation < review->animation_count
                                 ? review->animations[finding->animation].name
                                 : "",
                             finding->node < review->node_count ? review->node_names[finding->node] : "",
                             finding->pointer});
        const uint32_t index = snw_map_find(&known->by_key, snw_text_string(&known->key), known->key.size);
        /* A clip's spikes are one finding, which must not hide one more. */
        const double weight = fmax(1, snw_measurement(finding, "spikes"));
        finding->known = index != SINEW_NONE && known->left[index] >= weight;
        if (finding->known) {
            known->left[index] -= weight;
        }
    }
}

static const char *file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\') {
        name--;
    }
    return name;
}

typedef struct baseline_files {
    snw_map by_path, by_name;
    snw_json *findings;
    bool *shares_name;
} baseline_files;

static baseline_files index_files(snw_arena *arena, snw_json list) {
    baseline_files files = {.findings = SNW_NEW(arena, snw_json, snw_json_count(list)),
                            .shares_name = SNW_NEW(arena, bool, snw_json_count(list))};
    snw_json_cursor item = snw_json_items(list);
    for (uint32_t i = 0; files.shares_name && snw_json_next_item(&item); i++) {
        const char *path = text_at(item.value, "path"), *name = file_name(path);
        files.findings[i] = snw_json_get(item.value, "findings");
        snw_map_add(&files.by_path, arena, path, strlen(path), i);
        const uint32_t first = snw_map_add(&files.by_name, arena, name, strlen(name), i);
        if (first < i) {
            files.shares_name[first] = true;
        }
    }
    return files;
}

static uint32_t find_file(const baseline_files *files, const char *path) {
    const char *name = file_name(path);
    const uint32_t by_path = snw_map_find(&files->by_path, path, strlen(path));
    const uint32_t by_name = snw_map_find(&files->by_name, name, strlen(name));
    return by_path != SINEW_NONE || by_name == SINEW_NONE || files->shares_name[by_name] ? by_path : by_name;
}

static sinew_status apply(known_findings *known, sinew_review *const *reviews, size_t count, snw_json root,
                          sinew_error *error) {
    const snw_json list = snw_json_get(root, "files");
    if (snw_json_type_of(list) != SNW_JSON_ARRAY || snw_json_number(snw_json_get(root, "version")) != 1) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the baseline is not a JSON report of `sinew review`");
    }
    const baseline_files files = index_files(known->arena, list);
    for (size_t i = 0; i < count && known->arena->status == SINEW_OK; i++) {
        const uint32_t file =
            count == 1 && snw_json_count(list) == 1 ? 0 : find_file(&files, reviews[i]->path);
        read_known(known, file == SINEW_NONE ? (snw_json){0} : files.findings[file]);
        mark_known(known, reviews[i]);
        reviews[i]->has_baseline = true;
    }
    SNW_TRY(snw_text_flush(&known->key, error));
    return snw_arena_status(known->arena, error);
}

sinew_status sinew_review_apply_baseline(sinew_review *const *reviews, size_t count, const void *json,
                                         size_t size, sinew_error *error) {
    SNW_REQUIRE(reviews, error);
    SNW_REQUIRE(json, error);
    for (size_t i = 0; i < count; i++) {
        SNW_REQUIRE(reviews[i], error);
    }
    snw_arena arena = snw_arena_make(count ? &reviews[0]->arena.allocator : NULL);
    known_findings known = {.arena = &arena, .key = snw_text_make(&arena.allocator)};
    snw_json root = {0};
    sinew_status status = snw_settings_parse(&arena, json, size, NULL, &root, error);
    if (status == SINEW_OK) {
        status = apply(&known, reviews, count, root, error);
    }
    snw_text_free(&known.key);
    snw_arena_free(&arena);
    return status;
}
