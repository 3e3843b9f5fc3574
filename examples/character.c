/* A game's character: a synced blend from idle to run, a wave over it, root motion, footsteps and a look-at.
 */
#include "actor.h"

enum {
    BODY,
    GAIT,
    IDLE,
    WALK,
    RUN,
    WAVE,
    NODES,
    PRINTS = 24
};

typedef struct character {
    actor actor;
    bool travels, waves; /* Whether the model has the clips for it. */
    float size, place[3], heading;
    float pace; /* 0 stands, 1 walks, and 2 runs. */
    sinew_aim gaze;
    float attention;
    float prints[PRINTS][3];
    uint32_t print_count;
} character;

static void create(viewer *view, character *hero) {
    const sinew_asset *asset = viewer_asset(view);
    const sinew_rig *rig = sinew_asset_rig(asset);
    const uint32_t root = find_joint(rig, "root"), spine = find_joint(rig, JOINT_SPINE);
    const uint32_t feet[] = {find_joint(rig, JOINT_LEFT_FOOT), find_joint(rig, JOINT_RIGHT_FOOT)};
    hero->travels = root != SINEW_NONE && sinew_asset_find_animation(asset, "WalkTravel") != SINEW_NONE &&
                    sinew_asset_find_animation(asset, "RunTravel") != SINEW_NONE;
    /* The waving arm in full, and half of the remaining upper body, which so keeps some of its gait. */
    const uint32_t arm = find_joint(rig, JOINT_RIGHT_ARM);
    const sinew_mask_entry entries[] = {{spine, arm != SINEW_NONE ? 0.5f : 1}, {arm, 1}};
    const sinew_mask upper_body = {.entries = entries, .entry_count = arm != SINEW_NONE ? 2 : 1};
    sinew_graph_node nodes[NODES] = {
        [BODY] = {.name = "body",
                  .type = SINEW_GRAPH_LAYER,
                  .children = (const char *[]){"gait", "wave"},
                  .child_count = 2},
        [GAIT] = {.name = "gait",
                  .type = SINEW_GRAPH_BLEND1D,
                  .children = (const char *[]){"idle", "walk", "run"},
                  .child_count = 3,
                  .parameter = "pace",
                  .positions = (float[]){0, 1, 2},
                  .sync = true},
        [IDLE] = {.name = "idle", .clip = viewer_clip(view, "idle", 0), .unsynced = true},
        [WALK] = {.name = "walk", .clip = viewer_clip(view, hero->travels ? "walktravel" : "walk", 1)},
        [RUN] = {.name = "run", .clip = viewer_clip(view, hero->travels ? "runtravel" : "run", 2)},
        [WAVE] = {.name = "wave",
                  .clip = viewer_clip(view, "wave", 0),
                  .stopped = true,
                  .mask = spine != SINEW_NONE ? &upper_body : NULL}};
    hero->waves = name_has(sinew_clip_name(nodes[WAVE].clip), "wave");
    sinew_event steps[NODES][2];
    for (int node = WALK; node <= RUN; node++) {
        nodes[node].events = steps[node];
        for (int i = 0; i < 2 && feet[i] != SINEW_NONE; i++) {
            steps[node][nodes[node].event_count++] = footfall(view, nodes[node].clip, feet[i]);
        }
    }
    const sinew_graph_desc desc = {.nodes = nodes,
                                   .node_count = NODES,
                                   .root_motion = hero->travels ? &(sinew_root_motion){.node = root} : NULL};
    sinew_graph *graph;
    CHECK(sinew_graph_create(rig, &desc, &graph, &viewer_error));
    hero->actor = actor_create(view, graph);

    /* A head's own axes may point anywhere: take those that face the front and the sky as it starts. */
    hero->gaze = (sinew_aim){.node = find_joint(rig, JOINT_HEAD), .up = {0, 1, 0}};
    actor_update(&hero->actor, 0);
    for (uint32_t i = 0; i < 3 && hero->gaze.node != SINEW_NONE; i++) {
        hero->gaze.up_axis[i] = hero->actor.world[16 * hero->gaze.node + 4 * i + 1];
        hero->gaze.forward_axis[i] = hero->actor.world[16 * hero->gaze.node + 4 * i + 2];
    }
}

/* Adds an offset in the character's own frame to a point of the world, along the ground. */
static void add_turned(float *point, const float *offset, float heading) {
    point[0] += cosf(heading) * offset[0] + sinf(heading) * offset[2];
    point[2] += cosf(heading) * offset[2] - sinf(heading) * offset[0];
}

static void move(character *hero, float seconds) {
    sinew_player *player = hero->actor.player;
    CHECK(sinew_player_set_parameter(player, 0, hero->pace, &viewer_error));
    actor_update(&hero->actor, seconds);

    sinew_transform step = sinew_player_root_motion(player);
    if (!hero->travels) {
        step.translation[2] = 0.6f * hero->size * hero->pace * seconds;
    }
    add_turned(hero->place, step.translation, hero->heading);
    hero->heading += 2 * atan2f(step.rotation[1], step.rotation[3]);

    /* Of clips that share a phase only the heaviest fires, so each step comes once. */
    for (sinew_fired_event fired = {0}; sinew_player_next_event(player, &fired);) {
        if (fired.weight > 0.3f) {
            const uint32_t foot =
                sinew_rig_find_target(sinew_graph_rig(hero->actor.graph), fired.event->target);
            float *print = hero->prints[hero->print_count++ % PRINTS];
            memcpy(print, hero->place, sizeof hero->place);
            add_turned(print, hero->actor.world + 16 * foot + 12, hero->heading);
        }
    }
}

/* IK comes after the graph, and works in the model's space. The head lets go of what is behind it. */
static void look_at(character *hero, const float *ball, float seconds) {
    float *target = hero->gaze.target;
    memcpy(target, (float[]){0, ball[1], 0}, sizeof hero->gaze.target);
    add_turned(target, (float[]){ball[0] - hero->place[0], 0, ball[2] - hero->place[2]}, -hero->heading);
    const float wanted = fabsf(atan2f(target[0], target[2])) < 1.7f ? 0.55f : 0;
    hero->attention += (wanted - hero->attention) * fminf(1, 6 * seconds);
    if (hero->gaze.node != SINEW_NONE) {
        CHECK(sinew_pose_aim(hero->actor.pose, &hero->gaze, hero->attention, &viewer_error));
    }
}

static void draw(viewer *view, const character *hero) {
    const float c = cosf(hero->heading), s = sinf(hero->heading), size = viewer_size(view),
                mark = 0.06f * size;
    const float root[16] = {c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, hero->place[0], 0, hero->place[2], 1};
    viewer_follow(view, hero->place);
    viewer_draw_pose(view, viewer_asset(view), hero->actor.pose, root);
    for (uint32_t i = 0; i < PRINTS && i < hero->print_count; i++) {
        const float disc[16] = {
            [0] = mark, [5] = mark / 8, [10] = mark, [12] = hero->prints[i][0], [14] = hero->prints[i][2],
            [15] = 1};
        viewer_draw_sphere(view, disc, viewer_rgb(0xd9c7a3));
    }
    static const char *const labels[NODES] = {
        [IDLE] = "idle", [WALK] = "walk", [RUN] = "run", [WAVE] = "wave"};
    for (uint32_t node = IDLE; node <= WAVE; node++) {
        draw_meter(view, node - IDLE, labels[node], actor_state(&hero->actor, node).effective_weight, false);
    }
    viewer_print(view, "%s",
                 hero->travels ? "Root motion moves it"
                               : "No clips WalkTravel and RunTravel: its speed is a guess");
    viewer_print(view, "footsteps: %u%s%s", hero->print_count, hero->waves ? "" : "; no clip to wave with",
                 hero->gaze.node != SINEW_NONE ? "" : "; no head to turn");
}

int main(int argc, char **argv) {
    viewer *view =
        viewer_open(argc, argv,
                    &(viewer_desc){.title = "A character to steer",
                                   .keys = "up  walk\nleft shift  run\nleft right  turn\nspace  wave",
                                   .model = "figure.glb"});
    character hero = {0};
    create(view, &hero);
    hero.size = viewer_size(view);
    const float size = hero.size, height = viewer_bounds(viewer_asset(view)).max[1];
    const float ball[] = {0.9f * size, 0.7f * height, 0.4f * size};
    viewer_look_at(view, (sinew_box){{-0.4f * size, 0, -0.4f * size}, {0.4f * size, height, 0.4f * size}});

    bool steered = false;
    double next_wave = 0.3;
    while (viewer_frame(view)) {
        const float seconds = (float)viewer_dt(view);
        float pace = viewer_held(view, "left shift") ? 2 : viewer_held(view, "up") ? 1 : 0;
        float turn = (float)(viewer_held(view, "left") - viewer_held(view, "right"));
        bool wave = viewer_pressed(view, "space");
        steered = steered || pace > 0 || turn != 0 || wave;
        if (!steered) { /* It laps the ball until a key is pressed. */
            pace = fmod(viewer_time(view), 8) < 4 ? 1 : 2;
            turn = 0.25f * hero.pace * (1 + 0.25f * (hero.pace - 1));
            wave = viewer_time(view) > next_wave;
            next_wave += wave ? 8 : 0;
        }
        hero.pace += (pace - hero.pace) * fminf(1, 4 * seconds);
        hero.heading += 3 * turn * seconds;
        if (wave && hero.waves) {
            CHECK(sinew_player_one_shot(hero.actor.player, WAVE, (sinew_fade){.seconds = 0.2}, 0.3,
                                        &viewer_error));
        }
        move(&hero, seconds);
        look_at(&hero, ball, seconds);
        draw(view, &hero);
        viewer_draw_ball(view, ball, 0.05f * size, viewer_rgb(0xffd040));
    }
    actor_destroy(&hero.actor);
    viewer_close(view);
    return 0;
}
