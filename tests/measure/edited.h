/* Runs an edit or a fix on a model in memory, and reads the result. */
#ifndef TESTS_MEASURE_EDITED_H
#define TESTS_MEASURE_EDITED_H

#include "measure/fixture.h"
#include "sinew/edit.h"

typedef struct edited {
    snw_text input, file;
    sinew_edit *account;
    sinew_asset *before, *after;
} edited;

/* These take `input`. The result is .gltf, so that a test can read it. */
edited edit_model(snw_text input, sinew_edit_options options);
edited fix_model(snw_text input, sinew_fix_options options);
void free_edited(edited *result);

/* The edit must fail with these words, and write nothing. It takes `input`. */
void check_edit_fails(snw_text input, sinew_edit_options options, sinew_status status, const char *words);

/* The model with `to` in the place of the first `from`. Both use ' for ". */
snw_text with_text(snw_text model, const char *from, const char *to);

const sinew_clip *clip_of(const sinew_asset *asset, uint32_t animation);

/* One component of the clip's first track. */
double sample_at(const sinew_clip *clip, double seconds, size_t component);

/* The code of the first error that a review finds, or "". */
const char *first_error(const snw_text *file);

#endif
