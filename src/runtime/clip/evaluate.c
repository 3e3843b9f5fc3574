/* Samples and evaluates characters that each play one clip. */
#include "runtime/base/error.h"
#include "runtime/clip/clip.h"
#include "runtime/pose/output.h"

#include <math.h>

void snw_sample_clips(const sinew_clip_time *characters, sinew_pose *const *poses, size_t count) {
    const bool outgrows_caches =
        count > SNW_BATCH && count > SNW_CACHED_BYTES / snw_pose_bytes(characters->clip->rig);
    for (size_t first = 0, alike = 0; first < count; first += alike) {
        const sinew_clip *clip = characters[first].clip;
        for (alike = 1;
             alike < SNW_BATCH && first + alike < count && characters[first + alike].clip == clip;) {
            alike++;
        }
        clip->sample(characters + first, poses + first, alike,
                     outgrows_caches && first + 2 * SNW_BATCH <= count);
    }
}

sinew_status sinew_clip_sample(const sinew_clip *clip, double seconds, sinew_pose *pose, sinew_error *error) {
    SNW_REQUIRE(clip, error);
    SNW_REQUIRE(pose, error);
    if (clip->rig != pose->rig) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the clip and the pose are of different rigs");
    }
    if (isnan(seconds)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the time is NaN");
    }
    clip->sample(&(sinew_clip_time){clip, seconds}, &pose, 1, false);
    return SINEW_OK;
}

static sinew_status check_characters(const sinew_clip_time *characters, size_t first, size_t count,
                                     sinew_error *error) {
    for (size_t i = first; i < first + count; i++) {
        const sinew_clip *clip = characters[i].clip;
        if (!clip || clip->rig != characters[first].clip->rig) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the clip of character %llu is %s",
                            (unsigned long long)i, clip ? "of another rig" : "NULL");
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
    SNW_REQUIRE(characters, error);
    SNW_REQUIRE(output, error);
    SNW_TRY(check_characters(characters, first, count, error));
    const sinew_rig *rig = characters[first].clip->rig;
    snw_output checked;
    SNW_TRY(
        snw_output_begin(&checked, rig, output, first, count, scratch, sinew_rig_scratch_size(rig), error));
    if (count == 1) {
        characters[first].clip->sample(characters + first, snw_output_poses(&checked, first), 1, false);
        snw_output_write(&checked, first, 1);
        return SINEW_OK;
    }
    const size_t most = output->poses && !snw_output_has_matrices(&checked) ? count : SNW_BATCH;
    for (size_t end = first + count; first < end; first += most) {
        const size_t batch = end - first < most ? end - first : most;
        snw_sample_clips(characters + first, snw_output_poses(&checked, first), batch);
        snw_output_write(&checked, first, batch);
    }
    return SINEW_OK;
}
