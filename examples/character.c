/* A third-person character. All of its animation is in a graph file, models/figure/character.json: this
 * program moves a point over a hill, and tells the graph how it moves, where the ground is and what to look
 * at. */
#include "actor.h"

#include <cglm/struct.h>
#include <sinew/graph_file.h>

/* In metres and seconds. The speeds are those of the graph's clips. */
#define WALK_SPEED 1.2f
#define RUN_SPEED 3.0f
#define STRAFE_SPEED 0.8f
#define JUMP_SPEED 3.6f
#define GRAVITY 9.8f
#define HILL_START 1.0f
#define HILL_LENGTH 7.0f
#define HILL_HEIGHT 0.9f

enum {
    PRINTS = 24,
    HILL_STRIPS = 28
};

typedef struct input {
    float forward, left, turn; /* From -1 to 1. */
    bool run, jump, wave;
} input;

typedef struct body {
    vec3s position;
    vec3s velocity; /* In its own frame: +X is its left, and +Z its front. */
    float heading;
    bool grounded;
} body;

/* The point of the ground under or over another. The hill is a ridge along X. */
static vec3s ground_at(vec3s point) {
    const float across = glm_clamp_zo((point.z - HILL_START) / HILL_LENGTH);
    return (vec3s){{point.x, HILL_HEIGHT * (1 - cosf(2 * GLM_PIf * across)) / 2, point.z}};
}

static vec3s ground_normal(vec3s point) {
    const vec3s step = {{0, 0, 0.05f}};
    const vec3s along =
        glms_vec3_sub(ground_at(glms_vec3_add(point, step)), ground_at(glms_vec3_sub(point, step)));
    return glms_vec3_normalize((vec3s){{0, along.z, -along.y}});
}

static input read_keys(const viewer *view) {
    return (input){.forward = (float)(viewer_held(view, "up") - viewer_held(view, "down")),
                   .left = (float)(viewer_held(view, "a") - viewer_held(view, "d")),
                   .turn = (float)(viewer_held(view, "left") - viewer_held(view, "right")),
                   .run = viewer_held(view, "left shift"),
                   .jump = viewer_pressed(view, "space"),
                   .wave = viewer_pressed(view, "return")};
}

/* Crosses the hill and turns round, until a key is pressed. */
static input demonstrate(const viewer *view) {
    const double now = fmod(viewer_time(view), 12), before = now - viewer_dt(view);
    return (input){.forward = now > 0.2 && now < 6.2 ? 1 : 0,
                   .left = now > 7 && now < 10 ? (now < 8.5 ? 1 : -1) : 0,
                   .turn = now > 10 ? GLM_PIf / 6 : 0,
                   .run = now > 4.5,
                   .jump = (before < 5 && now >= 5) || (before < 10.5 && now >= 10.5),
                   .wave = before < 1.5 && now >= 1.5};
}

static void move(body *self, input wanted, float seconds) {
    const float share = 1 / fmaxf(1, fabsf(wanted.forward) + fabsf(wanted.left));
    const float speed = wanted.run && wanted.forward > 0 ? RUN_SPEED : WALK_SPEED;
    self->velocity.x = glm_lerpc(self->velocity.x, share * wanted.left * STRAFE_SPEED, 6 * seconds);
    self->velocity.z = glm_lerpc(self->velocity.z, share * wanted.forward * speed, 6 * seconds);
    self->velocity.y = wanted.jump ? JUMP_SPEED : self->velocity.y - GRAVITY * seconds;
    self->heading += 3 * wanted.turn * seconds;
    self->position =
        glms_vec3_muladds(glms_vec3_rotate(self->velocity, self->heading, GLMS_YUP), seconds, self->position);
    self->grounded = !wanted.jump && (self->grounded || self->position.y <= ground_at(self->position).y);
    if (self->grounded) {
        self->position = ground_at(self->position);
        self->velocity.y = 0;
    }
}

static void set_parameters(sinew_character *character, const body *self, input wanted) {
    CHECK(sinew_character_set(character, "forward", self->velocity.z, &viewer_error));
    CHECK(sinew_character_set(character, "left", self->velocity.x, &viewer_error));
    CHECK(sinew_character_set(character, "speed", hypotf(self->velocity.x, self->velocity.z), &viewer_error));
    CHECK(sinew_character_set(character, "grounded", self->grounded, &viewer_error));
    CHECK(sinew_character_set(character, "jump", wanted.jump, &viewer_error));
    CHECK(sinew_character_set(character, "wave", wanted.wave, &viewer_error));
}

static vec3s ground_under(const sinew_character *character, const sinew_rig *rig, uint32_t node) {
    const float *matrix = sinew_character_node_matrix(character, sinew_rig_node(rig, node)->name);
    return ground_at((vec3s){{matrix[12], 0, matrix[14]}});
}

/* Goals are in the model's space. */
static sinew_goal goal_for(const body *self, vec3s point, vec3s direction) {
    point = glms_vec3_rotate(glms_vec3_sub(point, self->position), -self->heading, GLMS_YUP);
    direction = glms_vec3_rotate(direction, -self->heading, GLMS_YUP);
    return (sinew_goal){{point.x, point.y, point.z}, {direction.x, direction.y, direction.z}};
}

static void set_goals(sinew_character *character, const body *self, vec3s ball) {
    sinew_player *player = sinew_character_player(character);
    const sinew_graph *graph = sinew_player_graph(player);
    const uint32_t look = sinew_graph_find_node(graph, "look"), feet = sinew_graph_find_node(graph, "feet");
    if (look == SINEW_NONE || feet == SINEW_NONE ||
        sinew_graph_describe(graph)->nodes[feet].joint_count != 7) {
        viewer_fail("the graph needs an aim node \"look\", and a ground node \"feet\" with two legs");
    }

    /* It loses interest in what is behind it. */
    const sinew_goal gaze = goal_for(self, ball, GLMS_VEC3_ZERO);
    const float interest = 1 - glm_smoothstep(0.8f, 2, fabsf(atan2f(gaze.position[0], gaze.position[2])));
    CHECK(sinew_player_set_goals(player, look, &gaze, 1, 0.8f * interest, &viewer_error));

    /* A game would cast a ray down from each ankle. In the air, the feet let go of the ground. */
    sinew_goal grounds[2];
    const float altitude = self->position.y - ground_at(self->position).y;
    for (int leg = 0; leg < 2; leg++) {
        const uint32_t ankle = sinew_graph_describe(graph)->nodes[feet].joints[3 + 3 * leg];
        const vec3s point = ground_under(character, sinew_graph_rig(graph), ankle);
        grounds[leg] = goal_for(self, point, ground_normal(point));
        grounds[leg].position[1] += altitude;
    }
    CHECK(sinew_player_set_goals(player, feet, grounds, 2, 1 - glm_smoothstep(0, 0.3f, altitude),
                                 &viewer_error));
}

static void draw_slab(viewer *view, vec3s point, vec3s size, uint32_t color) {
    const versors tilt = glms_quat_from_vecs(GLMS_YUP, ground_normal(point));
    const mat4s matrix = glms_scale(glms_quat_rotate(glms_translate_make(ground_at(point)), tilt), size);
    viewer_draw_box(view, matrix.raw[0], viewer_rgb(color));
}

static void draw(viewer *view, sinew_character *character, const body *self) {
    viewer_follow(view, glms_vec3_center(self->position, ground_at(self->position)).raw);
    viewer_draw_pose(view, viewer_asset(view), sinew_character_pose(character),
                     sinew_character_transform(character));
    const float width = HILL_LENGTH / HILL_STRIPS;
    for (int i = 0; i < HILL_STRIPS; i++) {
        draw_slab(view, (vec3s){{self->position.x, 0, HILL_START + width * ((float)i + 0.5f)}},
                  (vec3s){{60, 0.004f, width * 1.09f}}, i % 2 ? 0x4c6650 : 0x526d56);
    }
    const sinew_player *player = sinew_character_player(character);
    const sinew_graph_desc *desc = sinew_graph_describe(sinew_player_graph(player));
    for (uint32_t node = 0, row = 0; node < desc->node_count; node++) {
        const sinew_node_state state = node_state(player, node);
        if (desc->nodes[node].clip) {
            draw_meter(view, row++, desc->nodes[node].name, state.effective_weight, false);
        } else if (state.state != SINEW_NONE) {
            viewer_print(view, "%s: %s", desc->nodes[node].name, desc->nodes[state.state].name);
        }
    }
}

int main(int argc, char **argv) {
    const char *path = VIEWER_MODELS "/character.json";
    viewer *view = viewer_open(
        argc, argv,
        &(viewer_desc){
            .title = "A character from one graph file",
            .keys =
                "up down  walk\nleft shift  run\na d  strafe\nleft right  turn\nspace  jump\nreturn  wave",
            .model = "figure.glb",
            .options = {{.name = "--graph", .help = "the graph file, for another model", .text = &path}}});
    const sinew_rig *rig = sinew_asset_rig(viewer_asset(view));
    sinew_graph *graph;
    CHECK(sinew_graph_load_file(viewer_asset(view), path, NULL, &graph, &viewer_error));
    sinew_character *character = make_character(view, graph);
    const float height = viewer_bounds(viewer_asset(view)).max[1];
    viewer_look_at(view, (sinew_box){{-0.4f * height, 0, -0.4f * height},
                                     {0.4f * height, 1.2f * height, 0.4f * height}});
    viewer_orbit(view, -0.7f, 0.25f);

    const vec3s ball = {{-1.2f, 2, 5}};
    body self = {.grounded = true};
    vec3s prints[PRINTS];
    uint32_t print_count = 0;
    bool steered = false;
    while (viewer_frame(view)) {
        input wanted = read_keys(view);
        steered = steered || wanted.forward != 0 || wanted.left != 0 || wanted.turn != 0 || wanted.jump ||
                  wanted.wave;
        wanted = steered ? wanted : demonstrate(view);
        wanted.jump = wanted.jump && self.grounded;
        move(&self, wanted, (float)viewer_dt(view));

        const mat4s transform = glms_rotate_y(glms_translate_make(self.position), self.heading);
        memcpy(sinew_character_transform(character), &transform, sizeof transform);
        set_parameters(character, &self, wanted);
        set_goals(character, &self, ball);
        CHECK(sinew_character_update(character, viewer_dt(view), &viewer_error));

        /* The blend's `feet` give each clip a marker where a foot lands, with that foot as its target. */
        for (sinew_fired_event fired = {0};
             sinew_player_next_event(sinew_character_player(character), &fired);) {
            const uint32_t foot = sinew_rig_find_target(rig, fired.event->target);
            if (fired.kind == SINEW_EVENT_CLIP && foot != SINEW_NONE && fired.weight > 0.2f) {
                prints[print_count++ % PRINTS] = ground_under(character, rig, foot);
            }
        }

        draw(view, character, &self);
        viewer_draw_ball(view, ball.raw, 0.09f, viewer_rgb(0xffd040));
        for (uint32_t i = 0; i < PRINTS && i < print_count; i++) {
            draw_slab(view, prints[i], (vec3s){{0.08f, 0.015f, 0.08f}}, 0xd9c7a3);
        }
    }
    sinew_character_destroy(character);
    viewer_close(view);
    return 0;
}
