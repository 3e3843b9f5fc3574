/* sinew fix: repairs what the review finds. */
#include "convert/model_output.h"
#include "shell/verbs.h"

static const char *code_choice(size_t index) {
    sinew_rule rule;
    return sinew_rule_at((uint32_t)index, &rule) ? rule.code : NULL;
}

static const cli_option code_option = {.name = "--code",
                                       .value = "CODE",
                                       .help = "Repair this probable mistake too, which changes playback.",
                                       .choice = code_choice,
                                       .repeats = true};
static const cli_option fps_option = {
    .name = "--fps", .value = "N", .help = "The frame rate, for times that are frame numbers."};

static void tell_of_remaining(cli_call *call, snw_text *out, const sinew_edit *edit,
                              const sinew_fix_options *options) {
    snw_text_add(out, edit->remaining_count ? "A review of it still finds:\n"
                                            : "A review of it finds no error and no warning.\n");
    for (uint32_t i = 0; i < edit->remaining_count; i++) {
        const sinew_remaining *left = &edit->remaining[i];
        snw_text_printf(out, "  %s: ", left->code);
        snw_text_count(out, left->count, sinew_severity_name(left->severity));
        bool was_named = false;
        for (uint32_t j = 0; j < options->code_count; j++) {
            was_named |= snw_same_word(options->codes[j], left->code);
        }
        if (left->needs_code) {
            snw_text_printf(out, ". `--code %s` repairs that", left->code);
        } else if (was_named && !left->has_repair) {
            snw_text_add(out, ". It has no repair, and must be mended at its source");
        }
        snw_text_add(out, ".\n");
        call->found_fault |= was_named;
    }
}

static sinew_status run(cli_call *call) {
    const sinew_animation_list codes = cli_list_of(call, &code_option);
    SNW_TRY(snw_arena_status(&call->arena, &call->error));
    sinew_fix_options options = {.codes = codes.names, .code_count = codes.count};
    SNW_TRY(cli_positive_number(call, &fps_option, &options.fps));
    const sinew_load_options load = cli_warning_options(call, call->operands[0]);
    sinew_writer writer;
    sinew_edit *edit = NULL;
    snw_text *out = NULL;
    SNW_TRY(cli_open_model_output(call, &options.json, &writer));
    SNW_TRY(sinew_edit_fix(&(sinew_source){.path = call->operands[0], .load = &load}, &options, writer, &edit,
                           &call->error));
    const sinew_status status = cli_tell_of_edit(call, edit, &out);
    if (status == SINEW_OK) {
        tell_of_remaining(call, out, edit, &options);
    }
    sinew_edit_destroy(edit);
    return status;
}

const cli_verb cli_fix_verb = {
    .name = "fix",
    .summary = "Repair what the review finds",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .description =
        "Makes every repair that leaves playback as it is, and repairs a probable mistake only when --code "
        "names it. It prints what it changed and by how far, and what a review still finds. All else stays "
        "as it is. -o names the result, a .glb or a .gltf, and may be FILE itself.",
    .example = "sinew fix walk.glb -o walk-fixed.glb --code CLIP_STARTS_LATE",
    .options = (const cli_option *const[]){&code_option, &fps_option, NULL},
    .loads = true,
    .writes_gltf = true,
    .may_replace_input = true,
    .run = run,
};
