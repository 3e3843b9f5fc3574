#include "measure/edited.h"

static void load_both(edited *result) {
    CHECK_OK(sinew_gltf_load(result->input.bytes, result->input.size, NULL, &result->before, &last_error));
    CHECK_OK(sinew_gltf_load(result->file.bytes, result->file.size, NULL, &result->after, &last_error));
}

edited edit_model(snw_text input, sinew_edit_options options) {
    edited result = {.input = input, .file = snw_text_make(NULL)};
    const sinew_source source = source_of(&input);
    options.json = true;
    CHECK_OK(sinew_edit_create(&source, &options, writer_into(&result.file), &result.account, &last_error));
    load_both(&result);
    return result;
}

edited fix_model(snw_text input, sinew_fix_options options) {
    edited result = {.input = input, .file = snw_text_make(NULL)};
    const sinew_source source = source_of(&input);
    options.json = true;
    CHECK_OK(sinew_edit_fix(&source, &options, writer_into(&result.file), &result.account, &last_error));
    load_both(&result);
    return result;
}

void free_edited(edited *result) {
    sinew_asset_destroy(result->before);
    sinew_asset_destroy(result->after);
    sinew_edit_destroy(result->account);
    snw_text_free(&result->input);
    snw_text_free(&result->file);
}

void check_edit_fails(snw_text input, sinew_edit_options options, sinew_status status, const char *words) {
    snw_text file = snw_text_make(NULL);
    const sinew_source source = source_of(&input);
    sinew_edit *account = NULL;
    CHECK_FAILS(sinew_edit_create(&source, &options, writer_into(&file), &account, &last_error), status,
                words);
    CHECK(!account && !file.size);
    snw_text_free(&input);
}

static snw_text with_quotes(const char *json) {
    snw_text text = snw_text_make(NULL);
    for (; *json; json++) {
        snw_text_bytes(&text, *json == '\'' ? "\"" : json, 1);
    }
    return text;
}

snw_text with_text(snw_text model, const char *from, const char *to) {
    snw_text parts[] = {with_quotes(from), with_quotes(to)};
    const char *found = strstr(snw_text_string(&model), snw_text_string(&parts[0]));
    CHECK(found);
    snw_text changed = snw_text_make(NULL);
    snw_text_printf(&changed, "%.*s%s%s", (int)(found - model.bytes), model.bytes, snw_text_string(&parts[1]),
                    found + parts[0].size);
    snw_text_free(&parts[0]);
    snw_text_free(&parts[1]);
    snw_text_free(&model);
    return changed;
}

const sinew_clip *clip_of(const sinew_asset *asset, uint32_t animation) {
    const sinew_clip *clip = NULL;
    CHECK_OK(sinew_asset_clip(asset, animation, &clip, &last_error));
    return clip;
}

double sample_at(const sinew_clip *clip, double seconds, size_t component) {
    double value[4];
    CHECK_OK(sinew_clip_sample_track(clip, 0, seconds, value, &last_error));
    return value[component];
}

const char *first_error(const snw_text *file) {
    static char code[128];
    sinew_review *review = NULL;
    CHECK_OK(sinew_review_load(file->bytes, file->size, NULL, &review, &last_error));
    snprintf(code, sizeof code, "%s",
             sinew_review_finding_count(review, SINEW_SEVERITY_ERROR) ? sinew_review_finding(review, 0)->code
                                                                      : "");
    sinew_review_destroy(review);
    return code;
}
