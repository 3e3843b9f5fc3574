/* Evaluates characters that each play one clip, or whose poses the host has made. */
#include "runtime/base/error.h"
#include "runtime/clip/clip.h"
#include "runtime/pose/output.h"

#include <math.h>

static sinew_status check_characters(const sinew_clip_time *characters, size_t first, size_t count,
                                     sinew_error *error) {
    for (size_t i = first; i < first + count; i++) {
        const sinew_clip *clip = characters[i].clip;
        if (!clip || clip->rig != characters[first].clip->rig) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                            "the clip of character %llu is NULL, or of another rig", (unsigned long long)i);
        }
        if (isnan(characters[i].seconds)) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the time of character %llu is NaN",
                            (unsigned long long)i);
        }
    }
    return SINEW_OK;
}

sinew_status sinew_evaluate_clips(const sinew_clip_time *characters, size_t first, size_t count,
                                  const sinew_output *output, sinew_scratch scratch, sinew_error *error) {
    if (count == 0) {
        return SINEW_OK;
    }
    if (!characters || !output) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the characters or the output are NULL");
    }
    SNW_TRY(check_characters(characters, first, count, error));
    const sinew_rig *rig = characters[first].clip->rig;
    snw_output checked;
    SNW_TRY(
        snw_output_begin(&checked, rig, output, first, count, scratch, sinew_rig_scratch_size(rig), error));
    snw_sample_kernel *sample = SNW_DISPATCH(rig->simd, snw_sample);
    const size_t most = output->poses && !snw_output_has_matrices(&checked) ? count : SNW_BATCH;
    for (size_t end = first + count; first < end; first += most) {
        const size_t batch = end - first < most ? end - first : most;
        sample(characters + first, snw_output_poses(&checked, first), batch);
        snw_output_write(&checked, first, batch);
    }
    return SINEW_OK;
}

sinew_status sinew_evaluate_poses(size_t first, size_t count, const sinew_output *output,
                                  sinew_scratch scratch, sinew_error *error) {
    if (count == 0) {
        return SINEW_OK;
    }
    if (!output || !output->poses || !output->poses[first]) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the output or its poses are NULL");
    }
    const sinew_rig *rig = output->poses[first]->rig;
    snw_output checked;
    SNW_TRY(
        snw_output_begin(&checked, rig, output, first, count, scratch, sinew_rig_scratch_size(rig), error));
    snw_output_write(&checked, first, count);
    return SINEW_OK;
}
