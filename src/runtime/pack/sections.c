/* Each kind of section. A change here is a new version of that section, and the old must still be read. */
#include "runtime/pack/words.h"

#include "runtime/base/map.h"

#include <string.h>

#define WORD(field) ((field) = snw_code_word(words, field))
#define FLAG(field) ((field) = snw_code_word(words, field) != 0)
#define CHOICE(type, field) ((field) = (type)snw_code_word(words, (uint32_t)(field)))
#define LONG(field) ((field) = snw_code_long(words, field))
#define FLOAT(field) ((field) = snw_code_float(words, field))
#define STRING(field) ((field) = snw_code_string(words, field))
#define NUMBERS(field, count) ((field) = snw_code_numbers(words, field, count))

/* Codes a list's length, and runs the statement that follows with `item` at each of its items. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a declarator takes none. */
#define EACH(type, item, list, count)                                                        \
    for (type *item = (type *)((list) = snw_code_list(words, list, &(count), sizeof(type))), \
              *item##_end = item ? item + (count) : NULL;                                    \
         item != item##_end; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* One struct that may be NULL, as a list of 1 or 0. */
static void *code_optional(snw_words *words, const void *item, size_t size) {
    uint32_t count = item != NULL;
    void *list = snw_code_list(words, item, &count, size);
    words->is_short |= count > 1;
    return count ? list : NULL;
}

void snw_code_rig(snw_words *words, sinew_rig_desc *rig, const sinew_attachment **attachments) {
    EACH(sinew_node, node, rig->nodes, rig->node_count) {
        STRING(node->name);
        WORD(node->parent);
        WORD(node->activity);
        NUMBERS(node->translation, 3);
        NUMBERS(node->rotation, 4);
        NUMBERS(node->scale, 3);
        NUMBERS(node->matrix, 16);
        WORD(node->weight_count);
        NUMBERS(node->weights, node->weight_count);
    }
    EACH(sinew_property, property, rig->properties, rig->property_count) {
        STRING(property->path);
        WORD(property->node);
        CHOICE(sinew_value_type, property->type);
        WORD(property->width);
        CHOICE(sinew_color_space, property->color_space);
        NUMBERS(property->rest, property->width);
    }
    uint32_t count = rig->node_count;
    EACH(sinew_attachment, attachment, *attachments, count) {
        WORD(attachment->mesh);
        WORD(attachment->skin);
        FLAG(attachment->hidden);
        FLAG(attachment->out_of_scene);
        FLAG(attachment->aims);
    }
    words->is_short |= count != rig->node_count;
}

void snw_code_events(snw_words *words, const sinew_event **events, uint32_t *count) {
    EACH(sinew_event, event, *events, *count) {
        FLOAT(event->seconds);
        STRING(event->name);
        LONG(event->payload);
        LONG(event->target);
    }
}

/* A track names the first that has its times, and only that one holds them. */
static void code_times(snw_words *words, const sinew_track *tracks, sinew_track *track, snw_map *seen) {
    const uint32_t own = (uint32_t)(track - tracks);
    const uint32_t first = snw_code_word(
        words, words->from ? 0 : snw_map_add(seen, words->arena, &track->times, sizeof track->times, own));
    if (first < own) {
        track->key_count = tracks[first].key_count;
        track->times = tracks[first].times;
    } else {
        WORD(track->key_count);
        NUMBERS(track->times, track->key_count);
    }
}

void snw_code_clip(snw_words *words, snw_packed_clip *clip) {
    STRING(clip->name);
    STRING(clip->fault);
    STRING(clip->fault_pointer);
    FLAG(clip->is_available);
    STRING(clip->desc.name);
    FLOAT(clip->desc.duration);
    snw_code_events(words, &clip->desc.events, &clip->desc.event_count);
    snw_map seen = {0};
    EACH(sinew_track, track, clip->desc.tracks, clip->desc.track_count) {
        CHOICE(sinew_path, track->path);
        WORD(track->node);
        WORD(track->index);
        CHOICE(sinew_interpolation, track->interpolation);
        WORD(track->width);
        words->is_short |=
            track->width == 0; /* The runtime would take the target's, and read past the values. */
        code_times(words, clip->desc.tracks, track, &seen);
        const uint64_t values = (uint64_t)track->key_count * track->width;
        NUMBERS(track->values, track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE && values <= UINT32_MAX
                                   ? 3 * values
                                   : values);
    }
}

void snw_code_skin(snw_words *words, sinew_skin_desc *skin) {
    STRING(skin->name);
    WORD(skin->joint_count);
    NUMBERS(skin->joints, skin->joint_count);
    NUMBERS(skin->inverse_binds, 16 * (uint64_t)skin->joint_count);
}

static void code_primitive(snw_words *words, sinew_primitive *primitive, uint32_t target_count) {
    const uint64_t vertices = WORD(primitive->vertex_count);
    NUMBERS(primitive->positions, 3 * vertices);
    NUMBERS(primitive->normals, 3 * vertices);
    NUMBERS(primitive->tangents, 4 * vertices);
    NUMBERS(primitive->texcoords, 2 * vertices);
    NUMBERS(primitive->colors, 4 * vertices);
    WORD(primitive->influence_count);
    NUMBERS(primitive->joints, primitive->influence_count * vertices);
    NUMBERS(primitive->weights, primitive->influence_count * vertices);
    WORD(primitive->index_count);
    NUMBERS(primitive->indices, primitive->index_count);
    CHOICE(sinew_topology, primitive->topology);
    NUMBERS(primitive->material, 1);
    NUMBERS(primitive->base_color, 4);
    uint32_t count = primitive->targets ? target_count : 0;
    EACH(sinew_morph_target, target, primitive->targets, count) {
        WORD(target->count);
        NUMBERS(target->vertices, target->count);
        const uint64_t floats = 3 * (target->vertices ? target->count : vertices);
        NUMBERS(target->positions, floats);
        NUMBERS(target->normals, floats);
        NUMBERS(target->tangents, floats);
    }
    words->is_short |= count && count != target_count;
    primitive->targets = count ? primitive->targets : NULL;
}

void snw_code_materials(snw_words *words, sinew_asset_desc *parts) {
    EACH(sinew_image, image, parts->images, parts->image_count) {
        STRING(image->mime_type);
        STRING(image->fault);
        const uint64_t size = snw_code_long(words, image->size);
        words->is_short |= words->from && size > words->size;
        image->bytes = snw_code_bytes(words, image->bytes, size);
        image->size = (size_t)size;
    }
    EACH(sinew_material, material, parts->materials, parts->material_count) {
        STRING(material->name);
        for (int c = 0; c < 4; c++) {
            FLOAT(material->base_color[c]);
        }
        FLAG(material->double_sided);
        CHOICE(sinew_alpha_mode, material->alpha_mode);
        FLOAT(material->alpha_cutoff);
        WORD(material->image);
        WORD(material->texcoord_set);
        for (int i = 0; i < 6; i++) {
            FLOAT(material->uv_transform[i / 3][i % 3]);
        }
        CHOICE(sinew_wrap, material->wrap[0]);
        CHOICE(sinew_wrap, material->wrap[1]);
        FLAG(material->nearest);
    }
}

_Static_assert(SINEW_BONE_COUNT == 55, "another bone needs a new version of the section");

void snw_code_avatar(snw_words *words, sinew_avatar *avatar) {
    for (uint32_t bone = 0; bone < SINEW_BONE_COUNT; bone++) {
        WORD(avatar->humanoid.nodes[bone]);
    }
    EACH(sinew_expression, expression, avatar->expressions, avatar->expression_count) {
        STRING(expression->name);
        WORD(expression->driver);
        FLAG(expression->is_binary);
        WORD(expression->blocks);
        WORD(expression->fades);
        EACH(sinew_expression_morph, morph, expression->morphs, expression->morph_count) {
            WORD(morph->node);
            WORD(morph->index);
            FLOAT(morph->weight);
        }
    }
}

typedef const char *name;

void snw_code_mesh(snw_words *words, sinew_mesh_desc *mesh) {
    STRING(mesh->name);
    STRING(mesh->fault);
    EACH(name, target_name, mesh->target_names, mesh->target_count) {
        STRING(*target_name);
    }
    EACH(sinew_primitive, primitive, mesh->primitives, mesh->primitive_count) {
        code_primitive(words, primitive, mesh->target_count);
    }
}

static void code_graph_node(snw_words *words, sinew_graph_node *node) {
    STRING(node->name);
    CHOICE(sinew_graph_node_type, node->type);
    CHOICE(sinew_reference, node->reference);
    NUMBERS(node->weight, 1);
    sinew_mask *mask = code_optional(words, node->mask, sizeof *mask);
    node->mask = mask;
    if (mask) {
        FLOAT(mask->others);
        EACH(sinew_mask_entry, entry, mask->entries, mask->entry_count) {
            WORD(entry->node);
            FLOAT(entry->weight);
        }
    }
    EACH(name, child, node->children, node->child_count) {
        STRING(*child);
    }
    FLAG(node->sync);
    STRING(node->parameter);
    NUMBERS(node->positions, (uint64_t)node->child_count * (node->type == SINEW_GRAPH_BLEND2D ? 2 : 1));
    NUMBERS(node->speed, 1);
    WORD(node->repeat);
    FLAG(node->unsynced);
    FLAG(node->stopped);
    snw_code_events(words, &node->events, &node->event_count);
    STRING(node->file);
    WORD(node->animation);
}

static void code_double(snw_words *words, double *value) {
    uint64_t bits = 0;
    memcpy(&bits, value, sizeof bits);
    LONG(bits);
    memcpy(value, &bits, sizeof bits);
}

static void code_transition(snw_words *words, sinew_transition *transition) {
    STRING(transition->from);
    STRING(transition->to);
    STRING(transition->when);
    FLOAT(transition->at);
    FLOAT(transition->seconds);
    FLAG(transition->inertial);
    sinew_easing *easing = &transition->easing;
    CHOICE(sinew_easing_kind, easing->kind);
    WORD(easing->steps);
    CHOICE(sinew_jump, easing->jump);
    double *const numbers[] = {&easing->omega, &easing->x1, &easing->y1, &easing->x2, &easing->y2};
    for (size_t i = 0; i < SNW_COUNT_OF(numbers); i++) {
        code_double(words, numbers[i]);
    }
}

static void code_graph_node_version_2(snw_words *words, sinew_graph_node *node) {
    STRING(node->weight_parameter);
    STRING(node->speed_parameter);
    STRING(node->parameter_y);
    FLAG(node->full_root_motion);
    FLAG(node->model_space);
    for (size_t i = 0; i < 5; i++) {
        FLOAT(*(i < 2 ? &node->range[i] : &node->forward[i - 2]));
    }
    snw_code_events(words, &node->markers, &node->marker_count);
    EACH(uint32_t, foot, node->feet, node->foot_count) {
        WORD(*foot);
    }
    EACH(uint32_t, joint, node->joints, node->joint_count) {
        WORD(*joint);
    }
    EACH(sinew_transition, transition, node->transitions, node->transition_count) {
        code_transition(words, transition);
    }
}

void snw_code_graph(snw_words *words, uint32_t version, snw_packed_graph *graph) {
    STRING(graph->name);
    STRING(graph->desc.root);
    sinew_root_motion *motion = code_optional(words, graph->desc.root_motion, sizeof *motion);
    graph->desc.root_motion = motion;
    if (motion) {
        WORD(motion->node);
        WORD(motion->axes);
    }
    EACH(sinew_graph_node, node, graph->desc.nodes, graph->desc.node_count) {
        code_graph_node(words, node);
        if (version >= 2) {
            code_graph_node_version_2(words, node);
        }
    }
    NUMBERS(graph->clips, graph->desc.node_count);
    if (version >= 2) {
        EACH(sinew_parameter, parameter, graph->desc.parameters, graph->desc.parameter_count) {
            STRING(parameter->name);
            CHOICE(sinew_parameter_type, parameter->type);
            FLOAT(parameter->value);
        }
    }
}
