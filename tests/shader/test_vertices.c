/* Runs sinew.glsl as OpenGL 3.3 and as OpenGL ES 3.0, reads its vertices back by transform feedback, and
 * compares them with sinew_mesh_deform's. */
#include "runtime/fixture.h"

#pragma push_macro("CHECK") /* The viewer has its own. */
#undef CHECK
#include "viewer/gl.h"
#pragma pop_macro("CHECK")

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char vertex_shader[] = "layout(location = 0) in vec3 position;\n"
                                    "layout(location = 1) in vec3 normal;\n"
                                    "layout(location = 2) in vec4 tangent;\n"
                                    "out vec3 p, n;\n"
                                    "out vec4 t;\n"
                                    "void main() {\n"
                                    "    p = position, n = normal, t = tangent;\n"
                                    "    sinew_deform(gl_VertexID, gl_InstanceID, p, n, t);\n"
                                    "    gl_Position = vec4(p, 1.0);\n"
                                    "    gl_PointSize = 1.0;\n"
                                    "}\n";

enum {
    VERTICES = 2500, /* More than a row of the texture. */
    CHARACTERS = 5,
    MOST_JOINTS = 300,
    MOST_INFLUENCES = 11,
    MOST_TARGETS = 70
};

typedef struct vertex {
    float position[3], normal[3], tangent[4];
} vertex;

typedef struct scenario {
    const char *name;
    uint32_t joints, influences, targets;

    float scale[3];       /* Of every character's root. */
    bool has_flat_joints; /* Each is mirrored in z, at a depth that is lost in rounding. */
} scenario;

static void fill(generator *random, float *values, size_t count, float limit) {
    for (size_t i = 0; i < count; i++) {
        values[i] = random_between(random, -limit, limit);
    }
}

/* Dense and sparse targets alternate, through every choice of attributes. */
static sinew_mesh *make_mesh(generator *random, const sinew_rig *rig, const scenario *given) {
    static float positions[3 * VERTICES], normals[3 * VERTICES], tangents[4 * VERTICES];
    static float weights[MOST_INFLUENCES * VERTICES], differences[3 * VERTICES + 3 * MOST_TARGETS];
    static uint32_t joints[MOST_INFLUENCES * VERTICES], moved[MOST_TARGETS][VERTICES];
    fill(random, positions, SDL_arraysize(positions), 1);
    fill(random, differences, SDL_arraysize(differences), 0.1F);
    for (size_t v = 0; v < VERTICES; v++) {
        random_rotation(random, tangents + 4 * v);
        for (size_t c = 0; c < 3; c++) { /* Long enough that no morph cancels them. */
            normals[3 * v + c] = copysignf(1, tangents[4 * v + c]) + tangents[4 * v + 3] / 2;
            tangents[4 * v + c] += copysignf(0.5F, tangents[4 * v + c]);
        }
        tangents[4 * v + 3] = v % 2 ? 1 : -1;
        for (size_t i = v * given->influences; i < (v + 1) * given->influences; i++) {
            joints[i] = random_below(random, given->joints);
            weights[i] = v % 50 == 0 || random_below(random, 5) == 0 ? 0 : random_between(random, 0, 1);
        }
    }
    sinew_morph_target targets[MOST_TARGETS];
    for (uint32_t t = 0; t < given->targets; t++) {
        const float *own = differences + 3 * t;
        const uint32_t attributes = 7 - t / 2 % 8;
        targets[t] = (sinew_morph_target){.vertices = t % 2 ? moved[t] : NULL,
                                          .positions = attributes & 1 ? own : NULL,
                                          .normals = attributes & 2 ? own + 1 : NULL,
                                          .tangents = attributes & 4 ? own + 2 : NULL};
        for (uint32_t v = 7 * t; t % 2 && v < VERTICES - 5 * t; v += 1 + random_below(random, t)) {
            moved[t][targets[t].count++] = v;
        }
    }
    const sinew_primitive primitive = {.vertex_count = VERTICES,
                                       .influence_count = given->influences,
                                       .positions = positions,
                                       .normals = normals,
                                       .tangents = tangents,
                                       .joints = given->influences ? joints : NULL,
                                       .weights = given->influences ? weights : NULL,
                                       .targets = given->targets ? targets : NULL,
                                       .topology = SINEW_POINTS};
    const sinew_mesh_desc desc = {
        .primitives = &primitive, .primitive_count = 1, .target_count = given->targets};
    sinew_mesh *mesh = NULL;
    CHECK_OK(sinew_mesh_create(rig, &desc, &mesh, &last_error));
    return mesh;
}

/* Rotations stay under a right angle, as a blend of opposed joints has no normal to agree on. */
static sinew_pose *random_pose(generator *random, const sinew_rig *rig, bool is_flat) {
    sinew_pose *pose = NULL;
    CHECK_OK(sinew_pose_create(rig, &pose, &last_error));
    for (uint32_t node = 0; node < sinew_rig_node_count(rig); node++) {
        sinew_transform transform = {.rotation = {0, 0, 0, 1}};
        fill(random, transform.translation, 3, 1);
        fill(random, transform.rotation, 3, 0.35F);
        for (size_t c = 0; c < 3; c++) {
            transform.scale[c] = random_between(random, 0.6F, 1.6F);
        }
        transform.scale[2] *= is_flat ? -1e-9F : 1;
        CHECK_OK(sinew_pose_set_transform(pose, node, &transform, &last_error));
    }
    return pose;
}

static const vertex *capture(const sinew_mesh *mesh) {
    const gl_primitive primitive = gl_primitive_of(mesh, 0);
    const GLsizeiptr size = sizeof(vertex) * VERTICES * CHARACTERS;
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, size, NULL, GL_STATIC_READ);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    gl_draw(&primitive, CHARACTERS);
    glEndTransformFeedback();
    const vertex *captured = glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, size, GL_MAP_READ_BIT);
    CHECK_EQUAL(glGetError(), GL_NO_ERROR);
    return captured;
}

/* NaN is infinitely far from anything. */
static double widen(double gap, const float *a, const float *b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        gap = isnan(a[i] - b[i]) ? INFINITY : fmax(gap, fabs((double)a[i] - b[i]));
    }
    return gap;
}

static void compare(const vertex *gpu, const vertex *cpu) {
    double size = 0;
    double positions = 0;
    double directions = 0;
    for (size_t v = 0; v < (size_t)VERTICES * CHARACTERS; v++) {
        size = widen(size, cpu[v].position, cpu[v - v % VERTICES].position, 3);
        positions = widen(positions, gpu[v].position, cpu[v].position, 3);
        directions = widen(directions, gpu[v].normal, cpu[v].normal, 3);
        directions = widen(directions, gpu[v].tangent, cpu[v].tangent, 4);
    }
    printf("size %g, positions within %g, directions within %g\n", size, positions, directions);
    CHECK(isfinite(size) && positions <= 1e-4 * size);
    CHECK(directions <= 1e-4);
}

static void check_scenario(scenario given) {
    generator random = {given.joints + given.targets};
    sinew_node nodes[MOST_JOINTS];
    uint32_t joints[MOST_JOINTS];
    for (uint32_t i = 0; i < given.joints; i++) {
        nodes[i] = (sinew_node){.parent = SINEW_NONE};
        joints[i] = given.joints - 1 - i;
    }
    sinew_rig *rig = NULL;
    sinew_skin *skin = NULL;
    const uint32_t joint_count = given.joints;
    CHECK_OK(
        sinew_rig_create(&(sinew_rig_desc){.nodes = nodes, .node_count = given.joints}, &rig, &last_error));
    CHECK_OK(sinew_skin_create(rig, &(sinew_skin_desc){.joints = joints, .joint_count = joint_count}, &skin,
                               &last_error));
    sinew_mesh *mesh = make_mesh(&random, rig, &given);
    const size_t scratch_size = sinew_rig_scratch_size(rig) + sinew_mesh_scratch_size(mesh);
    const sinew_scratch scratch = {test_malloc(scratch_size), scratch_size};

    const size_t palette = (size_t)given.targets + 1;
    const size_t world = palette + (size_t)SINEW_GPU_MATRIX_TEXELS * joint_count;
    const size_t record = world + (size_t)SINEW_GPU_MATRIX_TEXELS * given.joints;
    const size_t rows = sinew_gpu_rows(CHARACTERS * record);
    float *texels = calloc(rows * SINEW_GPU_WIDTH, 4 * sizeof(float));
    CHECK(texels);
    static vertex expected[CHARACTERS * VERTICES];
    for (size_t c = 0; c < CHARACTERS; c++) {
        sinew_pose *pose = random_pose(&random, rig, given.has_flat_joints);
        const float root[16] = {[0] = given.scale[0], [5] = given.scale[1], [10] = given.scale[2], [15] = 1};
        float weights[MOST_TARGETS];
        for (uint32_t t = 0; t < given.targets; t++) { /* The first character has none. */
            weights[t] = c && random_below(&random, 3) ? random_between(&random, -0.5F, 1) : 0;
        }
        float *own = texels + 4 * c * record;
        CHECK_OK(sinew_gpu_pack_weights(weights, given.targets, own, &last_error));
        sinew_output output = {.poses = &pose,
                               .roots = root,
                               .skin = skin,
                               .world = sinew_gpu_matrices(own, world, record),
                               .palette = sinew_gpu_matrices(own, palette, record)};
        CHECK_OK(sinew_evaluate_poses(0, 1, &output, scratch, &last_error));

        /* The CPU has matrices of its own, in the other layout. */
        static float matrices[2][16 * MOST_JOINTS];
        output.world = (sinew_matrices){.data = matrices[0]};
        output.palette = (sinew_matrices){.data = matrices[1]};
        CHECK_OK(sinew_evaluate_poses(0, 1, &output, scratch, &last_error));
        const sinew_deformation deformation = {.output = &output, .weights = weights, .world = matrices[0]};
        vertex *first = expected + c * VERTICES;
        const sinew_vertices out = {.positions = {first->position, sizeof(vertex)},
                                    .normals = {first->normal, sizeof(vertex)},
                                    .tangents = {first->tangent, sizeof(vertex)}};
        CHECK_OK(sinew_mesh_deform(mesh, 0, &deformation, &out, scratch, &last_error));
        sinew_pose_destroy(pose);
    }
    GLuint texture = 0;
    gl_upload(&texture, GL_TEXTURE1, texels, rows);
    glUniform1i(gl_uniform("sinew_character_texels"), (GLint)record);
    glUniform4i(gl_uniform("sinew_record"), given.influences ? (GLint)palette : -1, 0, (GLint)world,
                given.targets ? 0 : -1);
    compare(capture(mesh), expected);
    free(texels);
    test_free(scratch.memory);
    sinew_mesh_destroy(mesh);
    sinew_skin_destroy(skin);
    sinew_rig_destroy(rig);
}

static const scenario scenarios[] = {
    {"morphs with skin", .joints = 20, .influences = 4, .targets = 16, .scale = {1, 1, 1}},
    {"eight influences", .joints = 20, .influences = 8, .scale = {1, 1, 1}},
    {"300 joints", .joints = 300, .influences = 11, .targets = 3, .scale = {1, 1, 1}},
    {"70 targets and no skin", .joints = 1, .targets = 70, .scale = {1, 1, 1}},
    {"a mirror", .joints = 9, .influences = 4, .targets = 2, .scale = {-1, 2, 0.5F}},
    {"a tiny scale", .joints = 9, .influences = 4, .scale = {1e-9F, 1e-9F, 1e-9F}},
    {"zero scale", .joints = 9, .influences = 4, .targets = 2},
    {"one axis of zero scale", .joints = 9, .influences = 4, .scale = {1, 0, 1}},
    {"flattened joints", .joints = 9, .influences = 1, .scale = {1, 1, 1}, .has_flat_joints = true},
};

static void check_scenarios(bool is_es) {
    SDL_Window *window = gl_open(NULL, 16, 16, is_es);
    gl_program(vertex_shader, "void main() {}\n", (const char *[]){"p", "n", "t", NULL});
    CHECK((SDL_strstr((const char *)glGetString(GL_VERSION), "OpenGL ES") != NULL) == is_es);
    for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
        printf("%s: ", scenarios[i].name);
        check_scenario(scenarios[i]);
    }
    gl_close(window);
}

static void opengl_agrees_with_the_cpu(void) {
    check_scenarios(false);
}

static void opengl_es_agrees_with_the_cpu(void) {
    check_scenarios(true);
}

int main(void) {
    const test_case tests[] = {TEST(opengl_agrees_with_the_cpu), TEST(opengl_es_agrees_with_the_cpu)};
    return run_tests_once(tests, COUNT_OF(tests));
}
