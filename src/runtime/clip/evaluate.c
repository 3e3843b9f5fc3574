/* Samples and evaluates characters that each play one clip. */
#include "runtime/base/error.h"
#include "runtime/clip/clip.h"
#include "runtime/pose/output.h"

#include <math.h>

static void sample_clips(const sinew_clip_time *characters, sinew_pose *const *poses, size_t count,
                         snw_idle_blocks idle) {
    const bool outgrows_caches =
        count > SNW_BATCH && count > SNW_CACHED_BYTES / snw_pose_bytes(characters->clip->rig);
    for (size_t first = 0, alike = 0; first < count; first += alike) {
        const sinew_clip *clip = characters[first].clip;
        for (alike = 1;
             alike < SNW_BATCH && first + alike < count && characters[first + alike].clip == clip;) {
            alike++;
        }
        clip->sample(characters + first, poses + first, alike, idle,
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
    clip->sample(&(sinew_clip_time){clip, seconds}, &pose, 1, 0, false);
    return SINEW_OK;
}

static sinew_status check_characters(const sinew_clip_time *characters, size_t first, size_t count,
                                     bool *is_mixed, sinew_error *error) {
    const sinew_clip *usual = characters[first].clip;
    for (size_t i = first; i < first + count; i++) {
        const sinew_clip *clip = characters[i].clip;
        if (SNW_SELDOM(!clip || clip != usual)) {
            *is_mixed = true;
            if (!clip || clip->rig != usual->rig) {
                return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the clip of character %llu is %s",
                                (unsigned long long)i, clip ? "of another rig" : "NULL");
            }
        }
        if (isnan(characters[i].seconds)) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the time of character %llu is NaN",
                            (unsigned long long)i);
        }
    }
    return SINEW_OK;
}

SNW_NOT_INLINE void evaluate_crowd(const sinew_clip_time *characters, size_t first, size_t end, bool is_mixed,
                                   snw_output *output) {
    snw_order order;
    for (; first < end; first += SNW_WINDOW) {
        snw_order_start(&order, first, end);
        for (size_t i = 0; is_mixed && i < order.count; i++) {
            order.keys[i] = snw_order_key((uintptr_t)characters[first + i].clip);
        }
        snw_order_sort(&order, output->wanted, is_mixed);
        snw_chunk chunk;
        for (chunk.characters = NULL; snw_output_next_chunk(output, &order, &chunk);) {
            sinew_clip_time gathered[SNW_CHUNK];
            const bool is_in_order = !is_mixed && !output->wanted->details;
            for (size_t i = 0; !is_in_order && i < chunk.count; i++) {
                gathered[i] = characters[first + chunk.characters[i]];
            }
            sample_clips(is_in_order ? characters + first + *chunk.characters : gathered, chunk.poses,
                         chunk.count, chunk.idle);
            snw_output_finish(output, &chunk);
        }
    }
}

sinew_status sinew_evaluate_clips(const sinew_clip_time *characters, size_t first, size_t count,
                                  const sinew_output *output, sinew_scratch scratch, sinew_error *error) {
    if (count == 0) {
        return SINEW_OK;
    }
    SNW_REQUIRE(characters, error);
    SNW_REQUIRE(output, error);
    bool is_mixed = false;
    SNW_TRY(check_characters(characters, first, count, &is_mixed, error));
    const sinew_rig *rig = characters[first].clip->rig;
    snw_output checked;
    SNW_TRY(
        snw_output_begin(&checked, rig, output, first, count, scratch, snw_output_scratch_size(rig), error));
    if (count == 1 && !output->details) {
        sinew_pose *const *pose = output->poses ? output->poses + first : checked.spare_poses;
        characters[first].clip->sample(characters + first, pose, 1, 0, false);
        snw_output_write_one(&checked, first, *pose);
    } else if (output->poses && !snw_output_has_matrices(&checked) && !is_mixed && !output->details) {
        sample_clips(characters + first, output->poses + first, count, 0);
    } else {
        evaluate_crowd(characters, first, first + count, is_mixed, &checked);
    }
    return SINEW_OK;
}
