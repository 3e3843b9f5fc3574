/* Finds the lowest vertex of a pose. The nodes' boxes tell quickly whether it can be lower than one before.
 */
#include "review/motion/summary.h"

static double height_of(const snw_affine *transform, snw_vec3 point) {
    return snw_vec3_dot(SNW_VEC3(transform->rows[1]), point) + transform->rows[1][3];
}

static void lower_by_primitive(const sinew_primitive *primitive, const sinew_skin_desc *skin,
                               const snw_affine *palette, const snw_affine *world, uint32_t node,
                               snw_lowest *lowest) {
    const size_t width = skin ? primitive->influence_count : 0;
    for (size_t v = 0; v < primitive->vertex_count; v++) {
        const snw_vec3 point = SNW_VEC3(primitive->positions + 3 * v);
        double sum = 0, total = 0, heaviest = 0;
        uint32_t mover = node;
        for (size_t i = v * width; skin && i < (v + 1) * width; i++) {
            const double weight = primitive->joints[i] < skin->joint_count ? primitive->weights[i] : 0;
            if (weight > 0) {
                sum += weight * height_of(&palette[primitive->joints[i]], point);
                total += weight;
                mover = weight > heaviest ? skin->joints[primitive->joints[i]] : mover;
                heaviest = snw_max(heaviest, weight);
            }
        }
        const double height = total > 0 ? sum / total : height_of(world, point);
        if (height < lowest->height) {
            *lowest = (snw_lowest){height, NAN, mover};
        }
    }
}

static bool may_be_lower(const snw_stage *stage, uint32_t mesh_node, double height) {
    const snw_model *model = stage->model;
    bool is_driven = false;
    for (size_t i = model->first_box[mesh_node]; i < model->first_box[mesh_node + 1]; i++) {
        is_driven |= stage->nodes[model->boxes[i].node].is_listed;
    }
    return is_driven && snw_mesh_box(stage, mesh_node).low.y < height;
}

/* `palette` has room for any skin's joints. */
static void lower_by_node(const snw_stage *stage, uint32_t node, snw_affine *palette, snw_lowest *lowest) {
    const snw_model *model = stage->model;
    const sinew_mesh_desc *mesh = snw_node_mesh(model, node);
    const sinew_skin_desc *skin = snw_node_skin(model, node);
    for (uint32_t j = 0; skin && j < skin->joint_count; j++) {
        palette[j] = snw_affine_product(&stage->nodes[skin->joints[j]].world,
                                        &model->binds[sinew_asset_attachment(model->asset, node)->skin][j]);
    }
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        lower_by_primitive(&mesh->primitives[i], skin, palette, &stage->nodes[node].world, node, lowest);
    }
}

snw_lowest snw_find_lowest(snw_stage *stage, const double *times, size_t count, double below,
                           snw_arena *arena) {
    const snw_model *model = stage->model;
    uint32_t most_joints = 0;
    for (uint32_t i = 0; i < sinew_asset_skin_count(model->asset); i++) {
        const uint32_t joints = sinew_skin_describe(sinew_asset_skin(model->asset, i))->joint_count;
        most_joints = joints > most_joints ? joints : most_joints;
    }
    snw_affine *palette = SNW_NEW(arena, snw_affine, most_joints);
    snw_lowest lowest = {below, 0, SINEW_NONE};
    for (size_t t = 0; palette && t < count; t++) {
        snw_stage_pose(stage, times[t]);
        for (uint32_t node = 0; node < model->node_count; node++) {
            if (model->box_count && !sinew_asset_attachment(model->asset, node)->out_of_scene &&
                may_be_lower(stage, node, lowest.height)) {
                lower_by_node(stage, node, palette, &lowest);
            } else if (!model->box_count && stage->nodes[node].moves &&
                       snw_stage_position(stage, node).y < lowest.height) {
                lowest = (snw_lowest){snw_stage_position(stage, node).y, NAN, node};
            }
        }
        lowest.seconds = isnan(lowest.seconds) ? times[t] : lowest.seconds;
    }
    return lowest;
}
