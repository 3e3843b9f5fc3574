/* The input is a glTF or a GLB: it is reviewed, played, saved, packed, baked, edited and fixed. */
#include "mutate.h"

#include "sinew/edit.h"

#include <float.h>
#include <math.h>

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    return mutate_glb(data, size, capacity, &(uint64_t){seed});
}

/* Stands for the disk. */
static bool read_side_file(void *user, const char *path, const void **data, size_t *size) {
    static const float numbers[] = {0, 1, 2, 3};
    (void)user;
    *data = numbers;
    *size = sizeof numbers;
    return strncmp(path, "side", 4) == 0;
}

static void read_warning(void *user, const sinew_warning *warning) {
    (void)user;
    REQUIRE(strlen(warning->code) && strlen(warning->message) &&
            (!*warning->pointer || *warning->pointer == '/'));
}

/* Returns the gap that the baking left. */
static double bake_and_compare(const sinew_source *source, double tolerance) {
    double gap = 0;
    bytes baked = {0};
    sinew_bake *bake;
    const sinew_bake_options options = {.tolerance = tolerance};
    if (accepted(sinew_bake_create(source, &options, append_to(&baked), &bake, &last_error))) {
        const sinew_source result = {.data = baked.data, .size = baked.size, .load = source->load};
        sinew_diff *diff;
        const sinew_status status = sinew_diff_create(source, &result, &diff, &last_error);
        REQUIRE(accepted(status) || status == SINEW_ERROR_LIMIT);
        sinew_diff_destroy(diff);
        gap = bake->gap.distance;
        sinew_bake_destroy(bake);
    }
    free(baked.data);
    return gap;
}

/* Either may refuse, but not because its own result is damaged. */
static void edit_or_fix(const sinew_source *source, uint64_t *dice) {
    static const char *const codes[] = {
        "MOTION_SPIKE",    "LOOP_PROBABLY_OPEN",           "CLIP_STARTS_LATE",
        "CLIP_DUPLICATED", "KEYS_PROBABLY_IN_OTHER_UNITS", "TIMES_PROBABLY_NOT_SECONDS"};
    const sinew_fix_options fix = {.codes = codes, .code_count = roll(dice, COUNT_OF(codes) + 1), .fps = 30};
    const sinew_edit_options edit = {.add = source,
                                     .add_count = !roll(dice, 4),
                                     .merge = roll(dice, 4) ? NULL : "all",
                                     .trim = roll(dice, 2) ? NULL
                                                           : &(const sinew_span){.start = 0.125, .end = 0.7},
                                     .speed = roll(dice, 4),
                                     .in_place = roll(dice, 4) ? NULL : "0",
                                     .close_loop = !roll(dice, 3),
                                     .reduce = roll(dice, 3) ? 0 : 0.1};
    bytes file = {0};
    sinew_edit *account;
    const sinew_status status =
        roll(dice, 2) ? sinew_edit_fix(source, &fix, append_to(&file), &account, &last_error)
                      : sinew_edit_create(source, &edit, append_to(&file), &account, &last_error);
    REQUIRE(status != SINEW_ERROR_INVALID || !strstr(last_error.message, "the result does not load"));
    REQUIRE(accepted(status) == (file.size > 0));
    sinew_edit_destroy(account);
    free(file.data);
}

static void retarget_to_itself(const sinew_asset *asset, uint64_t *dice) {
    static const char map[] = "{\"joints\": {\"0\": 0}}";
    const sinew_asset_retarget_options options = {map, sizeof map - 1, .plant_feet = !roll(dice, 4)};
    const sinew_animation *animation = sinew_asset_animation(asset, 0);
    sinew_clip *clip = NULL;
    if (animation && animation->clip &&
        accepted(sinew_asset_retarget(asset, animation->clip, asset, &options, &clip, &last_error))) {
        sinew_clip_destroy(clip);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint64_t dice = size;
    const sinew_load_options options = {.files = &(sinew_files){.read = read_side_file},
                                        .warn = read_warning,
                                        .limits = SMALL_LIMITS,
                                        .simd = roll_simd(&dice)};
    sinew_profile *profile = NULL;
    const char *receiver = sinew_profile_builtin_name(roll(&dice, 12));
    if (receiver) {
        MUST(sinew_profile_load_file(receiver, NULL, &profile, &last_error));
    }
    review_model(data, size, (sinew_review_options){.load = &options, .profile = profile}, &dice);
    sinew_profile_destroy(profile);

    sinew_asset *asset;
    if (accepted(sinew_gltf_load(data, size, &options, &asset, &last_error))) {
        play_asset(asset, &dice);
        retarget_to_itself(asset, &dice);
        pack_and_reload(asset, NULL);
        save_and_reload(asset, &dice);
        sinew_asset_destroy(asset);
        const sinew_source source = {.data = data, .size = size, .load = &options};
        edit_or_fix(&source, &dice);
        if (!roll(&dice, 4)) {
            /* Any fixed tolerance would ask thousands of keys of a huge motion. */
            const double coarsest = bake_and_compare(&source, DBL_MAX);
            if (coarsest > 0.01 && isfinite(coarsest)) {
                bake_and_compare(&source, coarsest / 8);
            }
        }
    }
    return 0;
}
