/* The workload that skins made-up vertices, or the file's own, with the file's palette. */
#include "bench/bench.h"
#include "sinew/mesh.h"

#include <math.h>

enum {
    VERTICES = 16384,
    INFLUENCES = 4,
    FLOATS = 3 * VERTICES /* Of one attribute. */
};

typedef struct source {
    float positions[FLOATS], normals[FLOATS];
    uint32_t joints[INFLUENCES * VERTICES];
    float weights[INFLUENCES * VERTICES];
} source;

typedef struct skinning {
    sinew_mesh *mesh;
    sinew_deformation deformation;
    sinew_vertices out;
    sinew_scratch scratch;
    sinew_error *error;
} skinning;

static void make_up_vertices(source *vertices, uint32_t joint_count) {
    uint32_t state = 1;
    for (size_t v = 0; v < VERTICES; v++) {
        float left = 1;
        for (size_t i = v * INFLUENCES; i < (v + 1) * INFLUENCES; i++) {
            vertices->joints[i] = (uint32_t)(cli_next_random(&state) * joint_count);
            vertices->weights[i] = (i + 1) % INFLUENCES ? 0.1F + 0.2F * (float)cli_next_random(&state) : left;
            left -= vertices->weights[i];
        }
        float *p = vertices->positions + 3 * v;
        for (size_t c = 0; c < 3; c++) {
            p[c] = 2 * (float)cli_next_random(&state) - 1;
        }
        for (size_t c = 0; c < 3; c++) {
            vertices->normals[3 * v + c] = p[c] / hypotf(hypotf(p[0], p[1]), p[2]);
        }
    }
}

/* From the first animation's start, or at rest. */
static sinew_status make_palette(cli_bench *bench, float *rows) {
    const sinew_rig *rig = sinew_asset_rig(bench->asset);
    sinew_error *error = &bench->call->error;
    sinew_scratch scratch = {.size = sinew_rig_scratch_size(rig)};
    scratch.memory = snw_arena_uninitialised(&bench->call->arena, scratch.size, 1);
    SNW_TRY(snw_arena_status(&bench->call->arena, error));
    sinew_pose *pose = NULL;
    SNW_TRY(sinew_pose_create(rig, &pose, error));
    sinew_output output = cli_bench_matrix_output(bench->asset, rows);
    output.poses = &pose;
    const sinew_animation *first = sinew_asset_animation(bench->asset, 0);
    const sinew_status status =
        first && first->clip
            ? sinew_evaluate_clips(&(sinew_clip_time){first->clip, 0}, 0, 1, &output, scratch, error)
            : sinew_evaluate_poses(0, 1, &output, scratch, error);
    sinew_pose_destroy(pose);
    return status;
}

static sinew_status prepare(cli_call *call, const sinew_asset *asset, const source *vertices, skinning *job) {
    const sinew_primitive primitive = {.vertex_count = VERTICES,
                                       .influence_count = INFLUENCES,
                                       .positions = vertices->positions,
                                       .normals = vertices->normals,
                                       .joints = vertices->joints,
                                       .weights = vertices->weights};
    const sinew_mesh_desc desc = {.primitives = &primitive, .primitive_count = 1};
    SNW_TRY(sinew_mesh_create(sinew_asset_rig(asset), &desc, &job->mesh, &call->error));
    job->out.positions.data = snw_arena_floats(&call->arena, FLOATS);
    job->out.normals.data = snw_arena_floats(&call->arena, FLOATS);
    job->scratch.size = sinew_mesh_scratch_size(job->mesh);
    job->scratch.memory = snw_arena_uninitialised(&call->arena, job->scratch.size, 1);
    return snw_arena_status(&call->arena, &call->error);
}

static sinew_status deform(void *state) {
    const skinning *job = state;
    return sinew_mesh_deform(job->mesh, 0, &job->deformation, &job->out, job->scratch, job->error);
}

static sinew_status start_job(cli_bench *bench, skinning *job) {
    const uint32_t joint_count = cli_bench_joints(bench->asset);
    float *palette = snw_arena_floats(&bench->call->arena, 12 * (size_t)joint_count);
    *job = (skinning){
        .deformation = {.palette = palette, .joint_count = joint_count, .layout = SINEW_MATRIX_3X4_ROWS},
        .error = &bench->call->error};
    return make_palette(bench, palette);
}

static sinew_status check_vertices(cli_bench *bench, const skinning *timed, const skinning *scalar) {
    const size_t floats = 3 * bench->instances;
    SNW_TRY(cli_bench_check_floats(bench, "positions", timed->out.positions.data, scalar->out.positions.data,
                                   floats));
    return cli_bench_check_floats(bench, "normals", timed->out.normals.data, scalar->out.normals.data,
                                  floats);
}

static sinew_status time_skinning(cli_bench *bench, skinning *timed, skinning *scalar) {
    cli_call *call = bench->call;
    source *vertices = SNW_NEW(&call->arena, source, 1);
    if (!vertices) {
        return snw_arena_failure(&call->arena, &call->error);
    }
    make_up_vertices(vertices, cli_bench_joints(bench->asset));
    SNW_TRY(start_job(bench, timed));
    *scalar = *timed;
    SNW_TRY(prepare(call, bench->asset, vertices, timed));
    SNW_TRY(prepare(call, bench->reference, vertices, scalar));
    bench->instances = VERTICES;
    SNW_TRY(cli_bench_time(bench, deform, NULL, timed));
    SNW_TRY(deform(scalar));
    return check_vertices(bench, timed, scalar);
}

/* Every primitive of the meshes that the first skin moves, one after another in `out`. */
typedef struct own_meshes {
    const sinew_asset *asset;
    skinning shared;
    size_t vertex_count;
} own_meshes;

static const sinew_mesh *skinned_mesh(const sinew_asset *asset, uint32_t node) {
    const sinew_attachment *shown = sinew_asset_attachment(asset, node);
    return shown && shown->skin == 0 ? sinew_asset_mesh(asset, shown->mesh) : NULL;
}

static sinew_status deform_own(void *state) {
    const own_meshes *all = state;
    const skinning *job = &all->shared;
    sinew_vertices out = job->out;
    for (uint32_t node = 0; node < sinew_rig_node_count(sinew_asset_rig(all->asset)); node++) {
        const sinew_mesh *mesh = skinned_mesh(all->asset, node);
        for (uint32_t i = 0; mesh && i < sinew_mesh_describe(mesh)->primitive_count; i++) {
            SNW_TRY(sinew_mesh_deform(mesh, i, &job->deformation, &out, job->scratch, job->error));
            const size_t floats = 3 * (size_t)sinew_mesh_describe(mesh)->primitives[i].vertex_count;
            out.positions.data += floats;
            out.normals.data += floats;
        }
    }
    return SINEW_OK;
}

static sinew_status prepare_own(cli_call *call, own_meshes *all) {
    skinning *job = &all->shared;
    for (uint32_t node = 0; node < sinew_rig_node_count(sinew_asset_rig(all->asset)); node++) {
        const sinew_mesh *mesh = skinned_mesh(all->asset, node);
        for (uint32_t i = 0; mesh && i < sinew_mesh_describe(mesh)->primitive_count; i++) {
            all->vertex_count += sinew_mesh_describe(mesh)->primitives[i].vertex_count;
        }
        job->scratch.size = sinew_mesh_scratch_size(mesh) > job->scratch.size ? sinew_mesh_scratch_size(mesh)
                                                                              : job->scratch.size;
    }
    if (!all->vertex_count) {
        return CLI_WRONG_CALL(call, "--meshes needs a file with a skinned mesh");
    }
    job->out.positions.data = snw_arena_floats(&call->arena, 3 * all->vertex_count);
    job->out.normals.data = snw_arena_floats(&call->arena, 3 * all->vertex_count);
    job->scratch.memory = snw_arena_uninitialised(&call->arena, job->scratch.size, 1);
    return snw_arena_status(&call->arena, &call->error);
}

static sinew_status time_own_meshes(cli_bench *bench) {
    own_meshes timed = {.asset = bench->asset};
    SNW_TRY(start_job(bench, &timed.shared));
    own_meshes scalar = {.asset = bench->reference, .shared = timed.shared};
    SNW_TRY(prepare_own(bench->call, &timed));
    SNW_TRY(prepare_own(bench->call, &scalar));
    bench->instances = timed.vertex_count;
    SNW_TRY(cli_bench_time(bench, deform_own, NULL, &timed));
    SNW_TRY(deform_own(&scalar));
    return check_vertices(bench, &timed.shared, &scalar.shared);
}

sinew_status cli_bench_skin(cli_bench *bench) {
    bench->output_bytes = 6 * sizeof(float);
    if (bench->with_meshes) {
        return time_own_meshes(bench);
    }
    skinning timed = {0};
    skinning scalar = {0};
    const sinew_status status = time_skinning(bench, &timed, &scalar);
    sinew_mesh_destroy(timed.mesh);
    sinew_mesh_destroy(scalar.mesh);
    return status;
}
