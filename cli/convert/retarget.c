/* sinew retarget: plays one character's clips on another. */
#include "convert/model_output.h"
#include "shell/verbs.h"

#include <errno.h>
#include <string.h>

static const cli_option animation_option = {.name = "--animation",
                                            .alias = "-a",
                                            .value = "A",
                                            .help = "Take only this animation of SOURCE, by name or index.",
                                            .repeats = true};
static const cli_option map_option = {
    .name = "--map",
    .value = "M.json",
    .help = "Correct the bones that were found, or pair the joints of any two rigs.",
    .names_input = true};
static const cli_option plant_feet_option = {
    .name = "--plant-feet", .help = "Keep a foot that is on the ground from sliding or sinking."};

/* Says why a rig was refused, and prints a map in place of the output. */
static sinew_status offer_map(cli_call *call) {
    cli_say(call->operands[strcmp(call->error.pointer, "/target") == 0], "error", call->error.message, NULL);
    cli_close_output(call, SINEW_ERROR_INVALID);
    call->missed_input = true;
    if (cli_value(call, &map_option)) {
        return SINEW_OK;
    }
    sinew_load_options load = cli_load_options(call);
    load.skip_meshes = true;
    const sinew_asset *source = NULL;
    const sinew_asset *target = NULL;
    snw_text *out = NULL;
    SNW_TRY(cli_load_with(call, call->operands[0], &load, &source));
    SNW_TRY(cli_load_with(call, call->operands[1], &load, &target));
    SNW_TRY(cli_open_output_at(call, NULL, &out));
    cli_note(call, "a map to start from is on standard output; save it, fill it in, and give it to --map");
    return sinew_retarget_write_map(source, target, NULL, cli_writer(out), &call->error);
}

static sinew_status retarget(cli_call *call, sinew_edit_retarget_options *options) {
    const sinew_load_options source = cli_warning_options(call, call->operands[0]);
    const sinew_load_options target = cli_warning_options(call, call->operands[1]);
    sinew_writer writer;
    SNW_TRY(cli_open_model_output(call, &options->json, &writer));
    call->subject = call->operands[1];
    SNW_TRY(cli_refuse_pack(call->operands[1], &call->error));
    call->subject = NULL;
    sinew_edit *edit = NULL;
    sinew_status status = sinew_edit_retarget(&(sinew_source){.path = call->operands[0], .load = &source},
                                              &(sinew_source){.path = call->operands[1], .load = &target},
                                              options, writer, &edit, &call->error);
    if (status == SINEW_ERROR_INVALID &&
        (strcmp(call->error.pointer, "/source") == 0 || strcmp(call->error.pointer, "/target") == 0)) {
        return offer_map(call);
    }
    snw_text *out = NULL;
    status = status == SINEW_OK ? cli_tell_of_edit(call, edit, &out) : status;
    sinew_edit_destroy(edit);
    return status;
}

static sinew_status run(cli_call *call) {
    sinew_edit_retarget_options options = {.animations = cli_list_of(call, &animation_option),
                                           .plant_feet = cli_value(call, &plant_feet_option) != NULL};
    SNW_TRY(snw_arena_status(&call->arena, &call->error));
    const char *path = cli_value(call, &map_option);
    snw_text map = snw_text_make(NULL);
    sinew_status status = SINEW_OK;
    if (path && !cli_read_whole(path, &map)) {
        call->subject = path;
        status = SNW_FAIL(&call->error, SINEW_ERROR_IO, "the map cannot be read: %s", strerror(errno));
    }
    options.map = path ? snw_text_string(&map) : NULL;
    options.map_size = map.size;
    status = status == SINEW_OK ? retarget(call, &options) : status;
    snw_text_free(&map);
    return status;
}

const cli_verb cli_retarget_verb = {
    .name = "retarget",
    .summary = "Play one character's clips on another",
    .operands = "SOURCE TARGET",
    .least_operands = 2,
    .most_operands = 2,
    .description = "Writes TARGET with SOURCE's animations after its own. It finds the humanoid in each, so "
                   "their names, axes, "
                   "rest poses and sizes may differ, and it lists the joints that it left unpaired. A rig "
                   "that is no humanoid "
                   "is refused, with a map to start from on standard output. -o names the result, a .glb, "
                   ".gltf or .vrm.",
    .example = "sinew retarget moves.glb knight.glb -o knight-moves.glb --plant-feet",
    .options = (const cli_option *const[]){&animation_option, &map_option, &plant_feet_option, NULL},
    .loads = true,
    .writes_gltf = true,
    .run = run,
};
