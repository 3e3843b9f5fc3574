/* sinew bake: rewrites cubic channels as LINEAR keys. */
#include "compare/gap.h"
#include "convert/model_output.h"
#include "io/text/escape.h"
#include "io/text/number.h"
#include "shell/verbs.h"

static const cli_option fps_option = {
    .name = "--fps", .value = "N", .help = "Put keys at this rate instead, whatever the error."};

static sinew_status read_options(cli_call *call, sinew_bake_options *options) {
    SNW_TRY(cli_exclude(call, &cli_tolerance_option, &fps_option));
    SNW_TRY(cli_positive_number(call, &fps_option, &options->fps));
    options->tolerance = options->fps > 0 ? 0 : SINEW_DEFAULT_TOLERANCE;
    return cli_positive_number(call, &cli_tolerance_option, &options->tolerance);
}

static void summarise(cli_call *call, snw_text *out, const sinew_bake *bake,
                      const sinew_bake_options *options) {
    snw_text_add(out, "Wrote ");
    snw_text_terminal(out, cli_value(call, &cli_output_option));
    if (!bake->baked_count) {
        snw_text_add(out, ": no cubic channel was baked, so the error is 0.\n");
    } else {
        snw_text_add(out, ": ");
        snw_text_count(out, bake->baked_count, "cubic channel");
        snw_text_add(out, " of ");
        snw_text_count(out, bake->keys_before, "key");
        snw_text_add(out, " became ");
        snw_text_count(out, bake->keys_after, "LINEAR key");
        snw_text_add(out, ".\nLargest error: ");
        cli_add_gap(out, &bake->gap, true);
        snw_text_add(out, ".\n");
    }
    if (bake->unbaked_count) {
        snw_text_add(out, "Left unchanged: ");
        snw_text_count(out, bake->unbaked_count, "cubic channel");
        snw_text_add(out, " that cannot be played as a curve. `sinew review` tells why.\n");
    }
    call->found_fault = options->tolerance > 0 && bake->gap.bound > options->tolerance;
    if (call->found_fault) {
        snw_text_printf(
            out, "The tolerance of %s was not reached: 32-bit keys cannot follow the curve that closely.\n",
            snw_number_double(options->tolerance).text);
    }
}

static sinew_status run(cli_call *call) {
    sinew_bake_options options = {0};
    const sinew_load_options load = cli_warning_options(call, call->operands[0]);
    const sinew_source source = {.path = call->operands[0], .load = &load};
    snw_text *out = NULL;
    sinew_writer writer;
    sinew_bake *bake = NULL;
    SNW_TRY(read_options(call, &options));
    SNW_TRY(cli_open_model_output(call, &options.json, &writer));
    SNW_TRY(sinew_bake_create(&source, &options, writer, &bake, &call->error));
    call->subject = NULL;
    const sinew_status status = cli_open_summary(call, &out);
    if (status == SINEW_OK) {
        summarise(call, out, bake, &options);
    }
    sinew_bake_destroy(bake);
    return status;
}

const cli_verb cli_bake_verb = {
    .name = "bake",
    .summary = "Rewrite cubic channels as LINEAR keys, within a tolerance",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .description =
        "Replaces each CUBICSPLINE channel with LINEAR keys that keep every point "
        "within the tolerance in the world, and prints the error of the result. All else "
        "stays as it is. -o names the result, a .glb or a .gltf with its buffers and images inside it.",
    .example = "sinew bake arm.glb -o arm-linear.glb --tolerance 0.0005",
    .options = (const cli_option *const[]){&cli_tolerance_option, &fps_option, NULL},
    .loads = true,
    .writes_gltf = true,
    .run = run,
};
