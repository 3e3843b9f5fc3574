/* 100,000 characters share one graph. Threads each take a range of them, and write the matrices straight into
 * the memory that the instanced shader reads. Those far from the camera get a lower level of detail. */
#include "actor.h"

#include <pthread.h>
#include <sinew/motion.h>
#include <time.h>

enum {
    MAX_THREADS = 64,
    MAX_CHARACTERS = 100000,
    LEVELS = 3
};

typedef struct job {
    sinew_player *const *players;
    size_t first, count;
    double seconds;
    const sinew_output *output;
    sinew_scratch scratch; /* Each thread has its own. */
    pthread_t thread;
} job;

static void *run_job(void *argument) {
    const job *work = argument;
    CHECK(sinew_update_players(work->players, work->first, work->count, work->seconds, work->output,
                               work->scratch, &viewer_error));
    return NULL;
}

/* Returns the milliseconds that it took. An engine would hand the jobs to its own pool of threads. */
static double animate(job *jobs, size_t threads, size_t count, double seconds) {
    struct timespec start, end;
    timespec_get(&start, TIME_UTC);
    for (size_t i = threads; i-- > 0;) {
        jobs[i].first = count * i / threads;
        jobs[i].count = count * (i + 1) / threads - jobs[i].first;
        jobs[i].seconds = seconds;
        if (i > 0 && pthread_create(&jobs[i].thread, NULL, run_job, &jobs[i]) != 0) {
            viewer_fail("could not start a thread");
        }
    }
    run_job(&jobs[0]);
    for (size_t i = 1; i < threads; i++) {
        pthread_join(jobs[i].thread, NULL);
    }
    timespec_get(&end, TIME_UTC);
    return 1e3 * (double)(end.tv_sec - start.tv_sec) + 1e-6 * (double)(end.tv_nsec - start.tv_nsec);
}

static sinew_graph *build(const viewer *view) {
    const sinew_graph_node nodes[] = {{.name = "gait",
                                       .type = SINEW_GRAPH_BLEND1D,
                                       .children = (const char *[]){"walk", "run"},
                                       .child_count = 2,
                                       .parameter = "pace",
                                       .positions = (float[]){0, 1},
                                       .sync = true},
                                      {.name = "walk", .clip = viewer_clip(view, "walk", 0)},
                                      {.name = "run", .clip = viewer_clip(view, "run", 1)}};
    sinew_graph *graph;
    CHECK(sinew_graph_create(sinew_asset_rig(viewer_asset(view)),
                             &(sinew_graph_desc){.nodes = nodes, .node_count = 3}, &graph, &viewer_error));
    return graph;
}

/* Distances and tolerances are in heights of the model. */
static const struct {
    float from, tolerance;
    uint32_t interval;
} plans[LEVELS] = {{12, 0.02f, 1}, {30, 0.05f, 3}, {70, 0.15f, 8}};

static void make_levels(const viewer *view, const sinew_graph *graph, sinew_detail *levels[LEVELS]) {
    const sinew_graph_node *nodes = sinew_graph_describe(graph)->nodes;
    for (int i = 0; i < LEVELS; i++) {
        const sinew_detail_options options = {.tolerance = plans[i].tolerance * viewer_size(view),
                                              .interval = plans[i].interval,
                                              .clips = (const sinew_clip *[]){nodes[1].clip, nodes[2].clip},
                                              .clip_count = 2};
        CHECK(sinew_detail_propose(viewer_asset(view), &options, &levels[i], &viewer_error));
    }
}

int main(int argc, char **argv) {
    double wanted = NAN, wanted_threads = 4;
    viewer *view = viewer_open(
        argc, argv,
        &(viewer_desc){
            .title = "A crowd, animated on threads and drawn by instancing",
            .keys = "up down  twice or half as many\nright left  more or fewer threads\nspace  levels of "
                    "detail on or off",
            .model = "figure.glb",
            .options = {{.name = "--count", .help = "the number of characters", .number = &wanted},
                        {.name = "--threads", .help = "the number of threads", .number = &wanted_threads}}});
    if (isnan(wanted)) { /* Skeletons are not instanced, and so are slow to draw. */
        wanted = sinew_asset_mesh_count(viewer_asset(view)) > 0 ? MAX_CHARACTERS : 100;
    }
    if (!(wanted >= 1 && wanted <= MAX_CHARACTERS && wanted_threads >= 1 && wanted_threads <= MAX_THREADS)) {
        viewer_fail("--count runs from 1 to %d, and --threads from 1 to %d", MAX_CHARACTERS, MAX_THREADS);
    }
    const uint32_t most = (uint32_t)wanted;
    sinew_graph *graph = build(view);
    sinew_player **players = viewer_allocate(view, most, sizeof(sinew_player *));
    float *roots = viewer_allocate(view, most, 16 * sizeof *roots);
    const sinew_detail **details = viewer_allocate(view, most, sizeof(sinew_detail *));
    sinew_detail *levels[LEVELS];
    make_levels(view, graph, levels);
    const float size = viewer_size(view);
    for (uint32_t i = 0; i < most; i++) {
        CHECK(sinew_player_create(graph, &players[i], &viewer_error));
        CHECK(sinew_player_set_parameter(players[i], 0, (float)fmod(0.618 * i, 1), &viewer_error));
        CHECK(sinew_player_advance(players[i], 0.377 * i, &viewer_error));
        /* As the seeds of a sunflower lie, so that any number of them fills a disc. */
        const float radius = 0.55f * size * sqrtf((float)i), angle = (float)fmod(2.399963 * i, 6.283185);
        const float root[16] = {
            [0] = 1, [5] = 1, [10] = 1, [12] = radius * sinf(angle), [14] = radius * cosf(angle), [15] = 1};
        memcpy(roots + 16 * i, root, sizeof root);
        /* The camera stays near the middle. A game would choose the levels again as things move. */
        for (int level = 0; level < LEVELS && radius > plans[level].from * size; level++) {
            details[i] = levels[level];
        }
    }
    sinew_output output = viewer_crowd(view, viewer_asset(view), most);
    output.roots = roots;
    output.details = details;
    job jobs[MAX_THREADS];
    for (int i = 0; i < MAX_THREADS; i++) {
        jobs[i] = (job){.players = players,
                        .output = &output,
                        .scratch = make_scratch(view, sinew_graph_scratch_size(graph))};
    }
    viewer_look_at(view, (sinew_box){{-4 * size, 0, -4 * size}, {4 * size, size, 4 * size}});

    uint32_t count = most, threads = (uint32_t)wanted_threads;
    double milliseconds = 0;
    while (viewer_frame(view)) {
        count = viewer_pressed(view, "down") ? (count + 1) / 2
                : viewer_pressed(view, "up") ? 2 * count
                                             : count;
        count = count < most ? count : most;
        threads += viewer_pressed(view, "right") && threads < MAX_THREADS;
        threads -= viewer_pressed(view, "left") && threads > 1;
        if (viewer_pressed(view, "space")) {
            output.details = output.details ? NULL : details;
        }
        const double taken = animate(jobs, threads, count, viewer_dt(view));
        /* Frame 0 evaluates every character, so it stays out of the mean. */
        milliseconds = output.frame++ > 1 ? 0.9 * milliseconds + 0.1 * taken : taken;
        viewer_draw_crowd(view, count);
        /* Backings, so that the text can be read over the crowd. */
        const viewer_color dark = {0.1f, 0.12f, 0.15f, 0.9f};
        viewer_rectangle(view, (viewer_style){.color = dark}, 480, 86);
        viewer_rectangle(view, (viewer_style){.y = VIEWER_HEIGHT - 104, .color = dark}, 340, 104);
        viewer_print(view, "characters: %u, threads: %u, levels of detail: %s", count, threads,
                     output.details ? "on" : "off");
        viewer_print(view, "animation: %.2f ms a frame, %.0f ns a character", milliseconds,
                     1e6 * milliseconds / count);
    }
    for (uint32_t i = 0; i < most; i++) {
        sinew_player_destroy(players[i]);
    }
    for (int level = 0; level < LEVELS; level++) {
        sinew_detail_destroy(levels[level]);
    }
    sinew_graph_destroy(graph);
    viewer_close(view);
    return 0;
}
