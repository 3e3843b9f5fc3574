/* sinew bench: times the runtime through its public API. */
#include "bench/bench.h"

#include "io/text/emit.h"
#include "model/stage.h"
#include "runtime/base/nearest.h"
#include "shell/verbs.h"
#include "sinew/motion.h"

#include <math.h>
#include <string.h>
#include <time.h>

enum {
    WARM_UP_FRAMES = 16,
    LEAST_FRAMES = 30,
    USUAL_CHARACTERS = 1024,
    MOST_CHARACTERS = 10000000
};

#define LEAST_NANOSECONDS 2.5e8

static const struct {
    const char *name;
    cli_workload *run;
    bool plays; /* A crowd plays an animation or a graph. */
} workloads[] = {
    {"sample", cli_bench_sample, true},
    {"seek", cli_bench_seek, true},
    {"frame", cli_bench_frame, true},
    {"single", cli_bench_single, true},
    {"blend", cli_bench_blend, true},
    {"character", cli_bench_character, true},
    {"skin", cli_bench_skin, false},
    {"load", cli_bench_load, false},
    {"properties", cli_bench_properties, false},
    {"root_motion", cli_bench_root_motion, true},
    {"events", cli_bench_events, false},
};

static const cli_option animations_option = {
    .name = "--animation",
    .alias = "-a",
    .value = "A,B,C",
    .help = "The animations, by name or index. A workload that plays one takes the first."};
static const cli_option meshes_option = {
    .name = "--meshes", .help = "Have `load` prepare the meshes too, and `skin` use the file's own."};
static const cli_option goals_option = {.name = "--goals",
                                        .help = "Have `character` give each IK node a goal in every frame."};
static const cli_option threads_option = {
    .name = "--threads", .value = "N", .help = "Spread the crowd over N threads (default: 1)."};
static const cli_option characters_option = {
    .name = "--characters", .value = "N", .help = "The size of the crowd (default: 1024)."};
static const cli_option detail_option = {
    .name = "--detail", .value = "METRES", .help = "Rest the nodes that can rest within this distance."};
static const cli_option interval_option = {
    .name = "--interval", .value = "N", .help = "Evaluate each character once in N frames (default: 1)."};
static const cli_option floor_option = {
    .name = "--floor", .help = "Also time merely writing as many bytes as the workload gives."};

sinew_status cli_bench_time(cli_bench *bench, sinew_status (*frame)(void *), void (*prepare)(void *),
                            void *state) {
    double best = INFINITY;
    double spent = 0;
    for (size_t n = 0; n < WARM_UP_FRAMES + LEAST_FRAMES || spent < LEAST_NANOSECONDS; n++) {
        if (prepare) {
            prepare(state);
        }
        struct timespec start;
        struct timespec end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        SNW_TRY(frame(state));
        clock_gettime(CLOCK_MONOTONIC, &end);
        if (n >= WARM_UP_FRAMES) {
            const double took =
                1e9 * (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec);
            best = fmin(best, took);
            spent += took;
        }
    }
    bench->ns_per_op = best / (double)bench->instances;
    return SINEW_OK;
}

typedef struct block {
    float *bytes;
    size_t size;
} block;

static sinew_status fill(void *state) {
    const block *output = state;
    memset(output->bytes, 1, output->size);
    return SINEW_OK;
}

static sinew_status time_floor(cli_bench *bench) {
    if (!bench->output_bytes) {
        return CLI_WRONG_CALL(bench->call, "--floor needs a workload that gives poses, matrices or vertices");
    }
    block output = {.size = bench->instances * bench->output_bytes};
    output.bytes = snw_arena_floats(&bench->call->arena, output.size / sizeof(float));
    if (!output.bytes) {
        return snw_arena_failure(&bench->call->arena, &bench->call->error);
    }
    cli_bench writing = *bench;
    SNW_TRY(cli_bench_time(&writing, fill, NULL, &output));
    bench->write_ns_per_op = writing.ns_per_op;
    return SINEW_OK;
}

static sinew_status find_workload(cli_call *call, size_t *index) {
    snw_nearest nearest = {.wanted = call->operands[0]};
    for (*index = 0; *index < SNW_COUNT_OF(workloads); ++*index) {
        if (strcmp(workloads[*index].name, nearest.wanted) == 0) {
            return SINEW_OK;
        }
        snw_nearest_offer(&nearest, workloads[*index].name);
    }
    cli_unknown(call, "workload", nearest.wanted, nearest.best, "`sinew bench --help` lists them");
    return SINEW_ERROR_ARGUMENT;
}

static sinew_status choose_animations(cli_bench *bench) {
    cli_call *call = bench->call;
    const char *list = cli_value(call, &animations_option);
    const char **words = &list;
    bench->animation_count = 1;
    if (list && sinew_asset_find_animation(bench->asset, list) == SINEW_NONE) {
        words = cli_split(call, list, &bench->animation_count);
    }
    bench->animations = SNW_NEW(&call->arena, uint32_t, bench->animation_count);
    if (!bench->animations) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    for (size_t i = 0; i < bench->animation_count; i++) {
        SNW_TRY(cli_default_animation(call, bench->asset, words[i], &bench->animations[i]));
    }
    if (bench->animations[0] == SINEW_NONE) {
        call->subject = bench->path;
        return CLI_WRONG_CALL(call, "the file has no animation to play");
    }
    return SINEW_OK;
}

static sinew_status report(const cli_bench *bench) {
    sinew_simd simd = SINEW_SIMD_AUTO;
    SNW_TRY(sinew_simd_resolve(bench->call->simd, &simd, &bench->call->error));
    snw_text *out = NULL;
    SNW_TRY(cli_open_output(bench->call, &out));
    snw_emitter json = snw_emitter_make(out, SNW_EMIT_COMPACT);
    snw_emit_object(&json, NULL);
    snw_emit_integer(&json, "version", 1);
    snw_emit_string(&json, "workload", bench->call->operands[0]);
    snw_emit_integer(&json, "joints", bench->asset ? cli_bench_joints(bench->asset) : 0);
    snw_emit_integer(&json, "instances", (int64_t)bench->instances);
    snw_emit_integer(&json, "threads", (int64_t)bench->threads);
    if (bench->details) {
        snw_emit_integer(&json, "resting", sinew_detail_describe(*bench->details)->resting_count);
    }
    snw_emit_string(&json, "simd", sinew_simd_name(simd));
    snw_emit_bool(&json, "reproducible", cli_load_options(bench->call).reproducible);
    snw_emit_double(&json, "ns_per_op", round(1000 * bench->ns_per_op) / 1000);
    if (bench->write_ns_per_op > 0) {
        snw_emit_double(&json, "write_ns_per_op", round(1000 * bench->write_ns_per_op) / 1000);
    }
    if (bench->plain_ns_per_op > 0) {
        snw_emit_double(&json, "plain_ns_per_op", round(1000 * bench->plain_ns_per_op) / 1000);
        snw_emit_double(&json, "ratio", round(100 * bench->ns_per_op / bench->plain_ns_per_op) / 100);
    }
    if (bench->bind_ns_per_op > 0) {
        snw_emit_double(&json, "bind_ns_per_op", round(bench->bind_ns_per_op));
    }
    snw_emit_end(&json);
    snw_text_char(out, '\n');
    return SINEW_OK;
}

static sinew_status size_crowd(cli_bench *bench, bool plays) {
    cli_call *call = bench->call;
    uint64_t threads = 1;
    uint64_t characters = USUAL_CHARACTERS;
    SNW_TRY(cli_positive_integer(call, &threads_option, &threads));
    SNW_TRY(cli_positive_integer(call, &characters_option, &characters));
    if (threads > 1 && !plays) {
        return CLI_WRONG_CALL(call, "%s runs on one thread, so --threads must be 1", call->operands[0]);
    }
    if (cli_value(call, &characters_option) && !plays) {
        return CLI_WRONG_CALL(call, "%s has no crowd for --characters", call->operands[0]);
    }
    if (characters > MOST_CHARACTERS) {
        return CLI_WRONG_CALL(call, "--characters can be at most %d", MOST_CHARACTERS);
    }
    if (threads > characters) {
        return CLI_WRONG_CALL(call, "--threads can be at most %llu, one for each character",
                              (unsigned long long)characters);
    }
    bench->threads = (size_t)threads;
    bench->characters = (size_t)characters;
    return SINEW_OK;
}

/* For the animations that --animation names; with a graph, for all the file's. The second is the reference's.
 */
static sinew_status make_details(cli_bench *bench, sinew_detail *made[2]) {
    cli_call *call = bench->call;
    uint64_t interval = 1;
    sinew_detail_options options = {.clip_count = (uint32_t)bench->animation_count};
    SNW_TRY(cli_positive_number(call, &detail_option, &options.tolerance));
    SNW_TRY(cli_positive_integer(call, &interval_option, &interval));
    options.interval = interval < UINT32_MAX ? (uint32_t)interval : UINT32_MAX;
    const sinew_clip **clips = SNW_NEW(&call->arena, const sinew_clip *, options.clip_count);
    bench->details = SNW_NEW(&call->arena, const sinew_detail *, bench->characters);
    if (!clips || !bench->details) {
        return snw_arena_failure(&call->arena, &call->error);
    }
    for (size_t i = 0; i < options.clip_count; i++) {
        SNW_TRY(sinew_asset_clip(bench->asset, bench->animations[i], &clips[i], &call->error));
    }
    options.clips = options.clip_count ? clips : NULL;
    sinew_detail_desc desc = {.skin = sinew_asset_skin(bench->asset, 0), .interval = options.interval};
    SNW_TRY(options.tolerance > 0
                ? sinew_detail_propose(bench->asset, &options, made, &call->error)
                : sinew_detail_create(sinew_asset_rig(bench->asset), &desc, made, &call->error));
    for (size_t i = 0; i < bench->characters; i++) {
        bench->details[i] = made[0];
    }
    desc = *sinew_detail_describe(made[0]);
    desc.skin = sinew_asset_skin(bench->reference, 0);
    SNW_TRY(sinew_detail_create(sinew_asset_rig(bench->reference), &desc, made + 1, &call->error));
    bench->scalar_detail = made[1];
    return SINEW_OK;
}

static sinew_status time_and_report(cli_bench *bench, cli_workload *workload) {
    SNW_TRY(workload(bench));
    SNW_TRY(cli_value(bench->call, &floor_option) ? time_floor(bench) : SINEW_OK);
    return report(bench);
}

static sinew_status run(cli_call *call) {
    cli_bench bench = {.call = call, .path = call->operand_count > 1 ? call->operands[1] : NULL};
    size_t workload = 0;
    SNW_TRY(find_workload(call, &workload));
    SNW_TRY(size_crowd(&bench, workloads[workload].plays));
    const bool has_detail = cli_value(call, &detail_option) || cli_value(call, &interval_option);
    if (has_detail && (!workloads[workload].plays || workloads[workload].run == cli_bench_sample ||
                       workloads[workload].run == cli_bench_seek)) {
        return CLI_WRONG_CALL(call, "--detail and --interval need a workload that gives a crowd's matrices");
    }
    bench.with_meshes = cli_value(call, &meshes_option) != NULL;
    if (bench.with_meshes && workloads[workload].run != cli_bench_load &&
        workloads[workload].run != cli_bench_skin) {
        return CLI_WRONG_CALL(call, "--meshes goes only with load and skin");
    }
    const bool has_graph = cli_value(call, &cli_graph_option) != NULL;
    bench.with_goals = cli_value(call, &goals_option) != NULL;
    if (workloads[workload].run != cli_bench_character && (has_graph || bench.with_goals)) {
        return CLI_WRONG_CALL(call, "%s goes only with character", has_graph ? "--graph" : "--goals");
    }
    SNW_TRY(cli_exclude(call, &animations_option, &cli_graph_option));
    if (workloads[workload].run == cli_bench_character && !has_graph) {
        return CLI_WRONG_CALL(call, "character needs --graph G.json");
    }
    if (workloads[workload].run == cli_bench_properties) {
        if (bench.path) {
            return CLI_WRONG_CALL(call, "properties makes its own objects, and takes no FILE");
        }
        SNW_TRY(cli_bench_properties(&bench));
        return report(&bench);
    }
    if (!bench.path) {
        return CLI_WRONG_CALL(call, "%s needs a FILE", call->operands[0]);
    }
    SNW_TRY(cli_load(call, bench.path, &bench.asset));
    if (workloads[workload].plays && !has_graph) {
        SNW_TRY(choose_animations(&bench));
    }
    sinew_load_options options = cli_load_options(call);
    options.simd = SINEW_SIMD_SCALAR;
    SNW_TRY(cli_load_with(call, bench.path, &options, &bench.reference));
    sinew_detail *details[2] = {0};
    sinew_status status = has_detail ? make_details(&bench, details) : SINEW_OK;
    status = status == SINEW_OK ? time_and_report(&bench, workloads[workload].run) : status;
    sinew_detail_destroy(details[0]);
    sinew_detail_destroy(details[1]);
    return status;
}

static const char *workload_choice(size_t index) {
    return index < SNW_COUNT_OF(workloads) ? workloads[index].name : NULL;
}

const cli_verb cli_bench_verb = {
    .name = "bench",
    .summary = "Time the runtime on a file",
    .operands = "WORKLOAD [FILE]",
    .least_operands = 1,
    .most_operands = 2,
    .choice = workload_choice,
    .description =
        "Times a workload on 1,024 characters, each at its own phase, and prints the nanoseconds per "
        "character in the fastest frame, as JSON. It fails if the results differ from those of the "
        "scalar path. The workloads:\n\n"
        "sample: advance 1/60 s, looping, and sample the local pose.\n"
        "seek: jump to a pseudo-random time, and sample the local pose.\n"
        "frame: advance, sample, and make the first skin's palette, all in one call.\n"
        "single: as frame, with a call for each character.\n"
        "blend: as frame, through a graph that mixes three clips at 0.5, 0.3 and 0.2.\n"
        "character: as frame, through the graph of --graph, with parameters that change at random.\n"
        "root_motion: as blend with root motion, beside blend without.\n"
        "events: fire and read one event of a graph of 1,024 clips, beside one of 8 clips.\n"
        "skin: one of 16,384 made-up vertices, with a normal and four influences from the file's palette.\n"
        "load: one whole file, from bytes in memory to clips that are ready to sample.\n"
        "properties: write one of 10,000 properties into structs, beside a plain loop. It takes no FILE.",
    .example = "sinew bench frame arm.glb",
    .options = (const cli_option *const[]){&animations_option, &characters_option, &threads_option,
                                           &detail_option, &interval_option, &floor_option, &meshes_option,
                                           &cli_graph_option, &goals_option, &cli_reproducible_option, NULL},
    .formats = (const cli_format[]){{"json", ".json"}, {0}},
    .loads = true,
    .run = run,
};
