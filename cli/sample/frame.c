#include "sample/frame.h"

#include "io/text/escape.h"
#include "io/text/number.h"
#include "model/choose.h"
#include "runtime/math/affine.h"

enum {
    TRANSFORM_COLUMNS = 13 /* Translation, rotation, scale, and the position in the world. */
};

/* A pose's getters fail only for an index that the rig lacks, and a frame's indices come from the rig. */
static const float *pointer_value(const cli_frame *frame, const cli_pointer *pointer) {
    const sinew_track *track = pointer->track;
    if (track->path == SINEW_PATH_ONE_WEIGHT) {
        (void)sinew_pose_get_weights(frame->pose, track->node, frame->values, NULL);
        return frame->values + track->index;
    }
    (void)sinew_pose_get_property(frame->pose, track->index, frame->values, NULL);
    return frame->values;
}

/* Leaves the node's weights in the frame's values. */
static sinew_transform read_node(const cli_frame *frame, uint32_t node) {
    sinew_transform local = {0};
    (void)sinew_pose_get_transform(frame->pose, node, &local, NULL);
    (void)sinew_pose_get_weights(frame->pose, node, frame->values, NULL);
    return local;
}

/* About X, then Y, then Z, all the parent's. Of the two solutions it gives the smaller, so that a rotation
 * about one axis reads as that alone. */
static void to_degrees(const float rotation[4], float out[3]) {
    double q[4];
    snw_quat_store(SNW_QUAT(rotation), q);
    snw_quat_normalise(q);
    const snw_affine m = snw_affine_from_trs((const double[]){0, 0, 0}, q, (const double[]){1, 1, 1});
    const double cosine = hypot(m.rows[0][0], m.rows[1][0]);
    const bool is_locked = cosine < 1e-6; /* X and Z then rotate about one axis. */
    const double first[3] = {is_locked ? atan2(-m.rows[1][2], m.rows[1][1])
                                       : atan2(m.rows[2][1], m.rows[2][2]),
                             atan2(-m.rows[2][0], cosine), is_locked ? 0 : atan2(m.rows[1][0], m.rows[0][0])};
    const double second[3] = {remainder(first[0] + SNW_PI, 2 * SNW_PI),
                              remainder(SNW_PI - first[1], 2 * SNW_PI),
                              remainder(first[2] + SNW_PI, 2 * SNW_PI)};
    const bool is_first = fabs(first[0]) + fabs(first[1]) + fabs(first[2]) <=
                          fabs(second[0]) + fabs(second[1]) + fabs(second[2]);
    for (int axis = 0; axis < 3; axis++) {
        /* A float quaternion holds no more than these digits. Adding 0 turns -0 into 0. */
        out[axis] = (float)(round((is_first ? first : second)[axis] * 180 / SNW_PI * 1e4) / 1e4 + 0.0);
    }
}

static void emit_node(snw_emitter *json, const cli_frame *frame, uint32_t index) {
    const sinew_node *node = sinew_rig_node(frame->rig, index);
    const sinew_transform local = read_node(frame, index);
    snw_emit_object(json, NULL);
    snw_emit_index(json, "node", index);
    snw_emit_string(json, "name", node->name);
    snw_emit_floats(json, "translation", local.translation, 3);
    snw_emit_floats(json, "rotation", local.rotation, 4);
    if (frame->in_degrees) {
        float degrees[3];
        to_degrees(local.rotation, degrees);
        snw_emit_floats(json, "degrees", degrees, 3);
    }
    snw_emit_floats(json, "scale", local.scale, 3);
    if (node->weight_count > 0) {
        snw_emit_floats(json, "weights", frame->values, node->weight_count);
    }
    snw_emit_floats(json, "matrix", frame->world + 16 * (size_t)index, 16);
    snw_emit_end(json);
}

void cli_frame_nodes_json(snw_emitter *json, const cli_frame *frame) {
    snw_emit_array(json, "nodes");
    for (size_t i = 0; i < frame->node_count; i++) {
        emit_node(json, frame, frame->nodes[i]);
    }
    snw_emit_end(json);
}

void cli_frame_json(snw_emitter *json, const cli_frame *frame) {
    snw_emit_object(json, NULL);
    snw_emit_double(json, "time", frame->seconds);
    cli_frame_nodes_json(json, frame);
    snw_emit_object(json, "properties");
    for (size_t i = 0; i < frame->pointer_count; i++) {
        const cli_pointer *pointer = &frame->pointers[i];
        const sinew_track *track = pointer->track;
        const float *value = pointer_value(frame, pointer);
        if (track->path == SINEW_PATH_PROPERTY &&
            sinew_rig_property(frame->rig, track->index)->type == SINEW_VALUE_BOOL) {
            snw_emit_bool(json, pointer->path, value[0] != 0);
        } else {
            snw_emit_floats(json, pointer->path, value, track->width);
        }
    }
    snw_emit_end(json);
    snw_emit_end(json);
}

cli_csv_columns cli_frame_csv_header(snw_text *out, const cli_frame *frame) {
    cli_csv_columns columns = {0};
    snw_text_add(out, "time,node,name,tx,ty,tz,rx,ry,rz,rw,sx,sy,sz,world_x,world_y,world_z");
    snw_text_add(out, frame->in_degrees ? ",degrees_x,degrees_y,degrees_z" : "");
    for (size_t i = 0; i < frame->node_count; i++) {
        while (columns.weights < sinew_rig_node(frame->rig, frame->nodes[i])->weight_count) {
            snw_text_printf(out, ",weight_%u", columns.weights++);
        }
    }
    snw_text_add(out, frame->pointer_count > 0 ? ",property" : "");
    for (size_t i = 0; i < frame->pointer_count; i++) {
        while (columns.values < frame->pointers[i].track->width) {
            snw_text_printf(out, ",value_%u", columns.values++);
        }
    }
    snw_text_char(out, '\n');
    return columns;
}

static void add_cells(snw_text *out, const float *values, size_t count, size_t columns) {
    for (size_t i = 0; i < count; i++) {
        const snw_number number = snw_number_float(values[i]);
        snw_text_char(out, ',');
        snw_text_add(out, number.text);
    }
    snw_text_repeat(out, ',', columns - count);
}

static void begin_row(snw_text *out, const cli_frame *frame, const char *time, uint32_t node) {
    if (node == SINEW_NONE) {
        snw_text_printf(out, "%s,,", time);
    } else {
        snw_text_printf(out, "%s,%u,", time, node);
        snw_text_csv(out, cli_node_name(frame->rig, node));
    }
}

void cli_frame_csv(snw_text *out, const cli_frame *frame, cli_csv_columns columns) {
    const snw_number time = snw_number_double(frame->seconds);
    for (size_t i = 0; i < frame->node_count; i++) {
        const uint32_t node = frame->nodes[i];
        const sinew_transform local = read_node(frame, node);
        begin_row(out, frame, time.text, node);
        add_cells(out, local.translation, 3, 3);
        add_cells(out, local.rotation, 4, 4);
        add_cells(out, local.scale, 3, 3);
        add_cells(out, frame->world + 16 * (size_t)node + 12, 3, 3);
        if (frame->in_degrees) {
            float degrees[3];
            to_degrees(local.rotation, degrees);
            add_cells(out, degrees, 3, 3);
        }
        add_cells(out, frame->values, sinew_rig_node(frame->rig, node)->weight_count, columns.weights);
        snw_text_repeat(out, ',', frame->pointer_count > 0 ? 1 + (size_t)columns.values : 0);
        snw_text_char(out, '\n');
    }
    for (size_t i = 0; i < frame->pointer_count; i++) {
        const cli_pointer *pointer = &frame->pointers[i];
        begin_row(out, frame, time.text, pointer->node);
        snw_text_repeat(out, ',',
                        TRANSFORM_COLUMNS + (frame->in_degrees ? 3U : 0U) + (size_t)columns.weights + 1);
        snw_text_csv(out, pointer->path);
        add_cells(out, pointer_value(frame, pointer), pointer->track->width, columns.values);
        snw_text_char(out, '\n');
    }
}
