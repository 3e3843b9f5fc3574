#include "review/repair/account.h"

#include "io/gltf/read/document.h"
#include "io/text/number.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void snw_account_add(snw_account *account, const char *code, double distance, const char *format, ...) {
    char ending[96] = ".";
    if (!isnan(distance)) {
        snprintf(ending, sizeof ending, distance > 0 ? "; a point moves by up to %s." : "; no point moves.",
                 snw_number_rounded(distance, 4).text);
    }
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    const size_t size = length < 0 ? 0 : (size_t)length;
    char *message = SNW_NEW(&account->arena, char, size + sizeof ending);
    sinew_change *changes = snw_arena_grow(&account->arena, account->changes, account->edit.change_count,
                                           &account->capacity, sizeof *changes);
    if (!message || !changes) {
        return;
    }
    va_start(arguments, format);
    vsnprintf(message, size + 1, format, arguments);
    va_end(arguments);
    memcpy(message + size, ending, sizeof ending);
    changes[account->edit.change_count++] = (sinew_change){code, message, distance};
    account->edit.changes = account->changes = changes;
}

sinew_status snw_account_create(const sinew_source *source, sinew_writer writer, snw_account **out,
                                sinew_error *error) {
    SNW_REQUIRE(source, error);
    SNW_REQUIRE(writer.write, error);
    const sinew_load_options options = snw_result_options(source);
    SNW_TRY(snw_check_load_options(&options, error));
    *out = snw_arena_object(options.allocator, sizeof **out);
    return *out ? SINEW_OK : SNW_OUT_OF_MEMORY(error);
}

sinew_load_options snw_result_options(const sinew_source *source) {
    const sinew_load_options given = source->load ? *source->load : (sinew_load_options){0};
    sinew_load_options options = {.allocator = given.allocator, .limits = given.limits, .simd = given.simd};
    /* A result holds its images and its added clips, so it may be past the limits on one input. */
    options.limits.file_bytes = options.limits.keys = UINT64_MAX;
    return options;
}

static sinew_status deliver(const sinew_source *source, const snw_text *file, sinew_writer writer,
                            sinew_error *error) {
    sinew_load_options options = snw_result_options(source);
    options.skip_meshes = true;
    sinew_asset *asset = NULL;
    sinew_error cause;
    const sinew_status status = sinew_gltf_load(file->bytes, file->size, &options, &asset, &cause);
    sinew_asset_destroy(asset);
    if (status != SINEW_OK) {
        return SNW_FAIL(error, status, "the result does not load: %s", cause.message);
    }
    return writer.write(writer.user, file->bytes, file->size)
               ? SINEW_OK
               : SNW_FAIL(error, SINEW_ERROR_IO, "the result could not be written");
}

sinew_status snw_account_finish(snw_account *account, sinew_status status, const sinew_source *source,
                                const snw_text *file, sinew_writer writer, sinew_edit **out,
                                sinew_error *error) {
    status = status == SINEW_OK ? snw_arena_status(&account->arena, error) : status;
    status = status == SINEW_OK ? deliver(source, file, writer, error) : status;
    *out = snw_arena_finish(account, status) ? &account->edit : NULL;
    return status;
}

void sinew_edit_destroy(sinew_edit *edit) {
    if (edit) {
        snw_arena_free((snw_arena *)((char *)edit - offsetof(snw_account, edit)));
    }
}
