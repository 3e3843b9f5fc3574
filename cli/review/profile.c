/* sinew profile: writes the profile that a good delivery meets. */
#include "review/review.h"
#include "shell/verbs.h"

static sinew_status write_profile(cli_call *call, const sinew_review *review) {
    const char *profile = sinew_review_profile(review);
    const sinew_finding *worst = sinew_review_finding(review, 0);
    if (!profile) {
        return SNW_FAIL(&call->error, SINEW_ERROR_INVALID, "the file cannot be played: %s",
                        worst ? worst->message : "`sinew review` says why");
    }
    call->subject = NULL;
    snw_text *out = NULL;
    SNW_TRY(cli_open_output(call, &out));
    snw_text_add(out, profile);
    if (sinew_review_fails(review, SINEW_SEVERITY_WARNING)) {
        cli_note(call, "the file has findings of its own, such as %s; `sinew review` lists them",
                 worst->code);
    }
    return SINEW_OK;
}

static sinew_status run(cli_call *call) {
    const sinew_load_options load = cli_load_options(call);
    const sinew_review_options options = {.load = &load, .write_profile = true};
    call->subject = call->operands[0];
    SNW_TRY(cli_refuse_pack(call->operands[0], &call->error));
    sinew_review *review = NULL;
    SNW_TRY(sinew_review_load_file(call->operands[0], &options, &review, &call->error));
    const sinew_status status = write_profile(call, review);
    sinew_review_destroy(review);
    return status;
}

const cli_verb cli_profile_verb = {
    .name = "profile",
    .summary = "Write the profile that a file meets, to hold the next delivery to it",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .description = "Writes a profile for `sinew review --profile` from a good delivery: the model's size and "
                   "joints, and each clip with its length, and whether it loops, travels and stays above the "
                   "floor. Sizes and lengths may differ by a tenth.",
    .example = "sinew profile arm.glb -o delivery.json",
    .options = (const cli_option *const[]){NULL},
    .loads = true,
    .run = run,
};
