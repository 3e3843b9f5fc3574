/* sinew edit: keeps, drops, renames, cuts, retimes and joins animations. */
#include "convert/model_output.h"
#include "io/text/number.h"
#include "shell/verbs.h"

#include <math.h>
#include <string.h>

static const cli_option add_option = {.name = "--add",
                                      .value = "FILE",
                                      .help = "Add the animations of a file that has the same skeleton.",
                                      .repeats = true,
                                      .names_input = true};
static const cli_option keep_option = {
    .name = "--keep", .value = "A", .help = "Drop every animation but these.", .repeats = true};
static const cli_option drop_option = {
    .name = "--drop", .value = "A", .help = "Drop an animation.", .repeats = true};
static const cli_option rename_option = {
    .name = "--rename", .value = "OLD=NEW", .help = "Rename an animation.", .repeats = true};
static const cli_option animation_option = {
    .name = "--animation",
    .alias = "-a",
    .value = "A",
    .help = "An animation that the options below apply to (default: all).",
    .repeats = true};
static const cli_option merge_option = {
    .name = "--merge", .value = "NAME", .help = "Make one animation of several that each move other nodes."};
static const cli_option trim_option = {
    .name = "--trim", .value = "START:END", .help = "Keep this span, in seconds. END may be `end`."};
static const cli_option split_option = {.name = "--split",
                                        .value = "NAME=START:END",
                                        .help = "Replace one animation with these spans of it.",
                                        .repeats = true};
static const cli_option speed_option = {.name = "--speed", .value = "X", .help = "Play X times as fast."};
static const cli_option in_place_option = {
    .name = "--in-place", .value = "NODE", .help = "Take the node's travel over the ground out."};
static const cli_option close_loop_option = {
    .name = "--close-loop", .help = "Make each channel end as it starts, but for a root's travel."};
static const cli_option reduce_option = {
    .name = "--reduce", .value = "METRES", .help = "Drop keys, as long as no point moves farther than this."};

/* Room for one item for each argument. */
#define ROOM(call, type) SNW_NEW(&(call)->arena, type, (call)->argument_count)

/* What comes before `end`, as a string. */
static const char *part_before(cli_call *call, const char *word, const char *end) {
    char *part = SNW_NEW(&call->arena, char, (size_t)(end - word) + 1);
    return part ? memcpy(part, word, (size_t)(end - word)) : "";
}

/* Either end may be left out. */
static bool parse_span(const char *word, sinew_span *span) {
    const char *colon = strchr(word, ':');
    span->start = 0;
    span->end = INFINITY;
    return colon && (colon == word || snw_parse_double(word, (size_t)(colon - word), &span->start)) &&
           (!colon[1] || strcmp(colon + 1, "end") == 0 ||
            snw_parse_double(colon + 1, strlen(colon + 1), &span->end));
}

static sinew_status wrong_form(cli_call *call, const cli_option *option, const char *word) {
    return CLI_WRONG_CALL(call, "%s needs %s, not \"%s\"", option->name, option->value, word);
}

static sinew_status read_lists(cli_call *call, sinew_edit_options *options) {
    sinew_source *sources = ROOM(call, sinew_source);
    sinew_load_options *loads = ROOM(call, sinew_load_options);
    sinew_rename *renames = ROOM(call, sinew_rename);
    sinew_span *splits = ROOM(call, sinew_span);
    if (!sources || !loads || !renames || !splits) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    options->add = sources;
    options->renames = renames;
    options->splits = splits;
    for (size_t i = 0; i < call->argument_count; i++) {
        const cli_option *option = call->arguments[i].option;
        const char *word = call->arguments[i].value;
        const char *equals = strrchr(word, '='); /* A name that is in the file may hold one too. */
        if (option == &add_option) {
            call->subject = word;
            SNW_TRY(cli_refuse_pack(word, &call->error));
            call->subject = NULL;
            loads[i] = cli_warning_options(call, word);
            sources[options->add_count++] = (sinew_source){.path = word, .load = &loads[i]};
        } else if (option == &rename_option && equals) {
            renames[options->rename_count++] = (sinew_rename){part_before(call, word, equals), equals + 1};
        } else if (option == &split_option && equals &&
                   parse_span(equals + 1, &splits[options->split_count])) {
            splits[options->split_count++].name = part_before(call, word, equals);
        } else if (option == &rename_option || option == &split_option) {
            return wrong_form(call, option, word);
        }
    }
    options->keep = cli_list_of(call, &keep_option);
    options->drop = cli_list_of(call, &drop_option);
    options->animations = cli_list_of(call, &animation_option);
    return snw_arena_status(&call->arena, &call->error);
}

static sinew_status run(cli_call *call) {
    sinew_span span = {0};
    const char *trim = cli_value(call, &trim_option);
    sinew_edit_options options = {.merge = cli_value(call, &merge_option),
                                  .trim = trim ? &span : NULL,
                                  .in_place = cli_value(call, &in_place_option),
                                  .close_loop = cli_value(call, &close_loop_option) != NULL};
    SNW_TRY(trim && !parse_span(trim, &span) ? wrong_form(call, &trim_option, trim) : SINEW_OK);
    SNW_TRY(cli_exclude(call, &trim_option, &split_option));
    SNW_TRY(cli_positive_number(call, &speed_option, &options.speed));
    SNW_TRY(cli_positive_number(call, &reduce_option, &options.reduce));
    SNW_TRY(read_lists(call, &options));
    const sinew_load_options load = cli_warning_options(call, call->operands[0]);
    sinew_writer writer;
    sinew_edit *edit = NULL;
    snw_text *out = NULL;
    SNW_TRY(cli_open_model_output(call, &options.json, &writer));
    SNW_TRY(sinew_edit_create(&(sinew_source){.path = call->operands[0], .load = &load}, &options, writer,
                              &edit, &call->error));
    const sinew_status status = cli_tell_of_edit(call, edit, &out);
    sinew_edit_destroy(edit);
    return status;
}

const cli_verb cli_edit_verb = {
    .name = "edit",
    .summary = "Keep, drop, rename, trim, split, retime, merge and add animations",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .description =
        "Changes a file's animations, in the order of the options below, and prints what it changed and by "
        "how far. All else stays as it is. -o names the result, a .glb or a .gltf, and may be FILE itself.",
    .example = "sinew edit take.glb -o clips.glb --split idle=0:2 --split wave=2:3.5",
    .options = (const cli_option *const[]){&add_option, &keep_option, &drop_option, &rename_option,
                                           &animation_option, &merge_option, &trim_option, &split_option,
                                           &speed_option, &in_place_option, &close_loop_option,
                                           &reduce_option, NULL},
    .loads = true,
    .writes_gltf = true,
    .may_replace_input = true,
    .run = run,
};
