/* sinew sample: every node's transform, and every animated property, at chosen times. */
#include "io/text/number.h"
#include "model/stage.h"
#include "runtime/base/map.h"
#include "sample/frame.h"
#include "shell/verbs.h"
#include "sinew/evaluate.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    FORMAT_CSV,
    FORMAT_JSON
};

#define MOST_FRAMES 1e9

static const cli_option times_option = {.name = "--times",
                                        .alias = "-t",
                                        .value = "T,T,...",
                                        .help = "Sample at these times, in seconds; `end` is the last key."};
static const cli_option degrees_option = {.name = "--degrees",
                                          .help = "Give each rotation in degrees about X, Y and Z too."};
static const cli_option fps_option = {
    .name = "--fps", .value = "N", .help = "Sample N times a second, from 0 to the last key, both included."};
static const cli_option node_option = {.name = "--node",
                                       .alias = "-n",
                                       .value = "N",
                                       .help = "List only this node, by name or index.",
                                       .repeats = true};

/* What is sampled: the stage's graph if it has one, and otherwise one clip. */
typedef struct subject {
    cli_played played;
    cli_stage stage;
} subject;

/* The times to sample: a list, or a grid that ends on the clip's last key. */
typedef struct schedule {
    size_t count;
    double *listed;
    double fps;
    double end;
} schedule;

static sinew_status read_schedule(cli_call *call, schedule *times) {
    SNW_TRY(cli_exclude(call, &times_option, &fps_option));
    const char *list = cli_value(call, &times_option);
    if (!list) {
        SNW_TRY(cli_positive_number(call, &fps_option, &times->fps));
        return times->fps > 0 ? SINEW_OK : CLI_WRONG_CALL(call, "sample needs --times T,T,... or --fps N");
    }
    const char **words = cli_split(call, list, &times->count);
    times->listed = SNW_NEW(&call->arena, double, times->count);
    if (!times->listed) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    for (size_t i = 0; i < times->count; i++) {
        const char *word = words[i] + strspn(words[i], " ");
        if (strcmp(word, "end") == 0) {
            times->listed[i] = INFINITY;
        } else if (!snw_parse_double(word, strlen(word), &times->listed[i])) {
            return CLI_WRONG_CALL(call, "--times needs numbers of seconds or `end`, and \"%s\" is not one",
                                  word);
        }
    }
    return SINEW_OK;
}

static sinew_status fit_grid(cli_call *call, schedule *times, double duration) {
    /* Key times are floats, so a grid point within their rounding of the end is the end. */
    const double steps = ceil(duration * times->fps * (1 - 2 * (double)FLT_EPSILON));
    if (steps > MOST_FRAMES) {
        return CLI_WRONG_CALL(call, "--fps %s would give more than a billion frames",
                              cli_value(call, &fps_option));
    }
    times->count = (size_t)steps + 1;
    const double grid_end = steps / times->fps;
    times->end = grid_end <= FLT_MAX && (float)grid_end == (float)duration ? grid_end : duration;
    return SINEW_OK;
}

static double time_at(const schedule *times, size_t index) {
    if (times->listed) {
        return isinf(times->listed[index]) ? times->end : times->listed[index];
    }
    return index + 1 == times->count ? times->end : (double)index / times->fps;
}

static sinew_status choose_nodes(cli_call *call, cli_frame *frame, bool *listed) {
    const uint32_t count = sinew_rig_node_count(frame->rig);
    uint32_t *nodes = SNW_NEW(&call->arena, uint32_t, count);
    if (!nodes) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    frame->nodes = nodes;
    size_t cursor = 0;
    for (const char *word = NULL; (word = cli_next_value(call, &node_option, &cursor));) {
        uint32_t node = 0;
        SNW_TRY(cli_find_node(call, frame->rig, word, &node));
        if (!listed[node]) {
            listed[node] = true;
            nodes[frame->node_count++] = node;
        }
    }
    if (frame->node_count == 0) {
        for (uint32_t node = 0; node < count; node++) {
            nodes[frame->node_count++] = node;
        }
    }
    return SINEW_OK;
}

typedef struct pointer_list {
    cli_pointer *items;
    size_t capacity;
    snw_map indices;
} pointer_list;

/* Adds each pointer that the clip drives, once. `only_nodes`, unless NULL, says whose to keep. */
static sinew_status choose_pointers(cli_call *call, cli_frame *frame, const sinew_clip *clip,
                                    const bool *only_nodes, pointer_list *list) {
    const sinew_clip_desc *source = NULL;
    SNW_TRY(clip ? sinew_clip_describe(clip, &source, &call->error) : SINEW_OK);
    for (uint32_t t = 0; source && t < source->track_count; t++) {
        const sinew_track *track = &source->tracks[t];
        const uint32_t node = cli_track_node(frame->rig, track);
        if ((track->path != SINEW_PATH_PROPERTY && track->path != SINEW_PATH_ONE_WEIGHT) ||
            (only_nodes && (node == SINEW_NONE || !only_nodes[node]))) {
            continue;
        }
        const char *path = cli_track_pointer(call, frame->rig, track);
        list->items = snw_arena_grow(&call->arena, list->items, frame->pointer_count, &list->capacity,
                                     sizeof(cli_pointer));
        const uint32_t index = path && list->items ? snw_map_add(&list->indices, &call->arena, path,
                                                                 strlen(path), (uint32_t)frame->pointer_count)
                                                   : SINEW_NONE;
        if (index == SINEW_NONE) {
            break;
        }
        list->items[index] = (cli_pointer){.path = path, .track = track, .node = node};
        frame->pointer_count += index == frame->pointer_count;
    }
    frame->pointers = list->items;
    return snw_arena_status(&call->arena, &call->error);
}

static sinew_status prepare_frame(cli_call *call, cli_frame *frame, const subject *what) {
    const size_t node_count = sinew_rig_node_count(frame->rig);
    frame->values = cli_value_room(call, frame->rig);
    frame->world = snw_arena_floats(&call->arena, 16 * node_count);
    bool *listed = SNW_NEW(&call->arena, bool, node_count);
    if (!listed) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    SNW_TRY(choose_nodes(call, frame, listed));
    /* In CSV a property is a row, and would break up the series of the node that was asked for. */
    const bool narrow = call->format == FORMAT_CSV && cli_value(call, &node_option);
    const sinew_graph_desc *graph = what->stage.graph ? sinew_graph_describe(what->stage.graph) : NULL;
    pointer_list list = {0};
    for (uint32_t i = 0; i < (graph ? graph->node_count : 1); i++) {
        SNW_TRY(choose_pointers(call, frame, graph ? graph->nodes[i].clip : what->played.clip,
                                narrow ? listed : NULL, &list));
    }
    return sinew_pose_create(frame->rig, &frame->pose, &call->error);
}

static sinew_status evaluate(const subject *what, cli_frame *frame, sinew_scratch scratch,
                             sinew_error *error) {
    const sinew_output output = {.poses = &frame->pose, .world = {.data = frame->world}};
    if (what->stage.graph) {
        SNW_TRY(cli_stage_go_to(&what->stage, frame->seconds, error));
        return sinew_evaluate_players(&what->stage.player, 0, 1, &output, scratch, error);
    }
    const sinew_clip_time character = {what->played.clip, frame->seconds};
    return sinew_evaluate_clips(&character, 0, 1, &output, scratch, error);
}

static sinew_status write_frames(cli_call *call, cli_frame *frame, const subject *what,
                                 const schedule *times) {
    const cli_played *played = &what->played;
    sinew_scratch scratch = {.size = what->stage.graph ? sinew_graph_scratch_size(what->stage.graph)
                                                       : sinew_rig_scratch_size(frame->rig)};
    scratch.memory = snw_arena_uninitialised(&call->arena, scratch.size, 1);
    SNW_TRY(snw_arena_status(&call->arena, &call->error));
    snw_text *out = NULL;
    SNW_TRY(cli_open_output(call, &out));
    snw_emitter json = snw_emitter_make(out, 4);
    cli_csv_columns columns = {0};
    if (call->format == FORMAT_JSON) {
        snw_emit_object(&json, NULL);
        snw_emit_integer(&json, "version", 1);
        snw_emit_index(&json, "animation", played->animation);
        snw_emit_string(&json, "name",
                        played->animation == SINEW_NONE ? NULL : sinew_clip_name(played->clip));
        snw_emit_array(&json, "frames");
    } else {
        columns = cli_frame_csv_header(out, frame);
    }
    for (size_t i = 0; i < times->count && out->status == SINEW_OK; i++) {
        frame->seconds = time_at(times, i);
        SNW_TRY(evaluate(what, frame, scratch, &call->error));
        if (call->format == FORMAT_JSON) {
            cli_frame_json(&json, frame);
        } else {
            cli_frame_csv(out, frame, columns);
        }
    }
    while (json.depth > 0) {
        snw_emit_end(&json);
    }
    return SINEW_OK;
}

static sinew_status choose_subject(cli_call *call, const sinew_asset *asset, subject *what,
                                   double *duration) {
    const char *path = cli_value(call, &cli_graph_option);
    if (path) {
        SNW_TRY(cli_stage_load(call, asset, path, &what->stage));
        SNW_TRY(cli_stage_start(call, &what->stage));
        return cli_stage_duration(call, &what->stage, duration);
    }
    SNW_TRY(cli_choose_clip(call, asset, &what->played));
    *duration = sinew_clip_duration(what->played.clip);
    return SINEW_OK;
}

static sinew_status sample(cli_call *call, subject *what, cli_frame *frame) {
    schedule times = {0};
    const sinew_asset *asset = NULL;
    double duration = 0;
    SNW_TRY(read_schedule(call, &times));
    SNW_TRY(cli_stage_check_options(call));
    SNW_TRY(cli_load_clips(call, call->operands[0], &asset));
    SNW_TRY(choose_subject(call, asset, what, &duration));
    /* The shortest decimal that is the same float, as the file would have it. */
    const snw_number end = snw_number_float((float)duration);
    if (!snw_parse_double(end.text, strlen(end.text), &times.end) || (float)duration != duration) {
        times.end = duration;
    }
    if (!times.listed) {
        SNW_TRY(fit_grid(call, &times, duration));
    }
    frame->rig = sinew_asset_rig(asset);
    SNW_TRY(prepare_frame(call, frame, what));
    return write_frames(call, frame, what, &times);
}

static sinew_status run(cli_call *call) {
    subject what = {.played.animation = SINEW_NONE};
    cli_frame frame = {.in_degrees = cli_value(call, &degrees_option) != NULL};
    const sinew_status status = sample(call, &what, &frame);
    sinew_pose_destroy(frame.pose);
    cli_stage_free(&what.stage);
    sinew_clip_destroy(what.played.made);
    return status;
}

const cli_verb cli_sample_verb = {
    .name = "sample",
    .summary = "Print transforms, morph weights and properties at chosen times",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .description =
        "Evaluates an animation as the glTF specification defines it, between keys too, and prints "
        "each node's local transform, morph weights and position in the world, and each animated "
        "property. Give --times or --fps. Outside its keys a channel holds the nearest one. With --graph, "
        "each clip is sampled at the given time, whatever its speed and repeat; but a graph with a state "
        "machine is played from its start.",
    .example = "sinew sample arm.glb --animation 0 --fps 30 -o motion.csv",
    .options = (const cli_option *const[]){&times_option, &fps_option, &cli_animation_option,
                                           &cli_all_animations_option, &cli_graph_option, &cli_set_option,
                                           &node_option, &degrees_option, NULL},
    .formats = (const cli_format[]){{"csv", ".csv"}, {"json", ".json"}, {0}},
    .loads = true,
    .run = run,
};
