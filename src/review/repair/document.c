/* The default repairs that change the JSON, or put new accessors in place of old ones. Each declares what the
 * loader already takes the file to mean. */
#include "io/gltf/read/data.h"
#include "review/repair/repairs.h"

typedef struct snw_replacement {
    struct snw_replacement *next;
    snw_branch *reference;
    snw_new_accessor *made;
} replacement;

void snw_replace_accessor(snw_document_repair *repair, snw_branch *reference, uint32_t old,
                          snw_new_accessor *made) {
    snw_rewrite *rewrite = &repair->rewrite;
    if (!reference || reference->type == SNW_JSON_NULL) {
        return;
    }
    reference->type = SNW_JSON_NULL; /* Until the new accessor has an index. */
    replacement *entry = SNW_COPY(rewrite->draft.arena, replacement,
                                  (&(replacement){repair->replacements, reference, made}), 1);
    repair->replacements = entry ? entry : repair->replacements;
    rewrite->retired[old] = --rewrite->pins[SNW_ACCESSORS][old] == 0;
}

static void store_replacements(snw_document_repair *repair) {
    snw_draft *draft = &repair->rewrite.draft;
    for (const replacement *entry = repair->replacements; entry; entry = entry->next) {
        snw_new_accessor *made = entry->made;
        if (made->index == SINEW_NONE) {
            const size_t size =
                (size_t)made->count * snw_shape_width(made->shape) * snw_component_size(made->component);
            snw_draft_accessor(draft, &made->index,
                               snw_draft_view(draft, SINEW_NONE, made->bytes, size, made->target),
                               made->component, made->shape, (size_t)made->count);
        }
        snw_tree_integer(entry->reference, "", made->index);
    }
}

static bool repair_bounds(const snw_rewrite *rewrite, uint32_t index, bool *done) {
    if (index == SINEW_NONE || done[index]) {
        return index != SINEW_NONE;
    }
    const snw_accessor *accessor = &rewrite->document->accessors[index];
    const float *floats = snw_accessor_floats(rewrite->document, index);
    if (!floats || accessor->fault || !accessor->count) {
        return false;
    }
    /* Bounds are of the integers as they are stored. */
    const bool is_signed = accessor->component == SNW_I8 || accessor->component == SNW_I16;
    const bool is_scaled = accessor->normalized && accessor->component != SNW_F32;
    const double unit = ldexp(1, 8 * (int)snw_component_size(accessor->component) - is_signed) - 1;
    const size_t width = snw_shape_width(accessor->shape);
    snw_branch *json = snw_tree_at(rewrite->draft.root, "accessors/%u", index);
    snw_branch *min = snw_tree_array(json, "min");
    snw_branch *max = snw_tree_array(json, "max");
    for (size_t c = 0; c < width; c++) {
        double low = floats[c];
        double high = low;
        for (size_t i = 0; i < accessor->count; i++) {
            low = fmin(low, floats[i * width + c]);
            high = fmax(high, floats[i * width + c]);
        }
        snw_tree_double(min, "-", is_scaled ? round(low * unit) : low);
        snw_tree_double(max, "-", is_scaled ? round(high * unit) : high);
    }
    return done[index] = true;
}

static bool repair_weights(snw_branch *owner, snw_floats given, uint32_t target_count) {
    snw_branch *weights = snw_tree_array(owner, "weights");
    for (uint32_t i = 0; i < target_count; i++) {
        snw_tree_float(weights, "-", i < given.count ? given.values[i] : 0);
    }
    if (!target_count) {
        snw_tree_remove(owner, "weights");
    }
    return true;
}

static bool repair_node(const snw_rewrite *rewrite, const snw_fault *fault) {
    const snw_node *node = &rewrite->document->nodes[fault->at[0]];
    snw_branch *json = snw_tree_at(rewrite->draft.root, "nodes/%u", fault->at[0]);
    if (fault->repair->action == SNW_REPAIR_NODE_WEIGHTS) {
        return repair_weights(json, node->weights, node->target_count);
    }
    if (!node->matrix.values) {
        float rotation[4];
        snw_quat_unit(node->rotation.values, rotation);
        snw_tree_floats(json, "rotation", rotation, 4);
    } else if (snw_tree_find(json, "matrix")) { /* It has not been split. */
        snw_tree_remove(json, "translation");
        snw_tree_remove(json, "rotation");
        snw_tree_remove(json, "scale");
    }
    return true;
}

static bool repair_animation(snw_editor *editor, snw_rewrite *rewrite, const snw_fault *fault,
                             bool *bounded) {
    const snw_animation *animation = &rewrite->document->animations[fault->at[0]];
    snw_branch *json = snw_tree_at(rewrite->draft.root, "animations/%u", fault->at[0]);
    const uint32_t index = fault->at[1];
    if (editor->clips[fault->at[0]].fault) {
        return false;
    }
    switch (fault->repair->action) {
    case SNW_REPAIR_TIME_BOUNDS:
        return repair_bounds(rewrite, animation->samplers[index].input, bounded);
    case SNW_REPAIR_INTERPOLATION: /* An extension may give another mode its meaning. */
        if (snw_tree_find(json, "samplers/%u/extensions", index)) {
            return false;
        }
        snw_tree_string(snw_tree_at(json, "samplers/%u", index), "interpolation", "LINEAR");
        return true;
    case SNW_REPAIR_POINTER_TARGET:
        snw_tree_remove(snw_tree_at(json, "channels/%u", index), "target/node");
        snw_tree_string(snw_tree_at(json, "channels/%u", index), "target/path", "pointer");
        return true;
    default:
        return snw_draft_split_matrix(
            &rewrite->draft, animation->channels[index].node,
            rewrite->document->nodes[animation->channels[index].node].matrix.values);
    }
}

static bool repair_fault(snw_editor *editor, snw_document_repair *repair, const snw_fault *fault,
                         bool *bounded) {
    snw_rewrite *rewrite = &repair->rewrite;
    const uint32_t index = fault->at[0];
    switch (fault->repair->action) {
    case SNW_REPAIR_CONTAINER:
        return true;
    case SNW_REPAIR_ACCESSOR_BOUNDS:
        return repair_bounds(rewrite, index, bounded);
    case SNW_REPAIR_REMOVE_VALUE:
        snw_tree_remove(rewrite->draft.root, fault->pointer + 1);
        return true;
    case SNW_REPAIR_TIME_BOUNDS:
    case SNW_REPAIR_INTERPOLATION:
    case SNW_REPAIR_POINTER_TARGET:
    case SNW_REPAIR_ANIMATED_MATRIX:
        return repair_animation(editor, rewrite, fault, bounded);
    case SNW_REPAIR_NODE_ROTATION:
    case SNW_REPAIR_UNUSED_TRANSFORM:
    case SNW_REPAIR_NODE_WEIGHTS:
        return repair_node(rewrite, fault);
    case SNW_REPAIR_MESH_WEIGHTS:
        return repair_weights(snw_tree_at(rewrite->draft.root, "meshes/%u", index),
                              rewrite->document->meshes[index].weights,
                              rewrite->document->meshes[index].target_count);
    case SNW_REPAIR_INVERSE_BINDS:
        return snw_repair_inverse_binds(repair, index);
    case SNW_REPAIR_INFLUENCES:
        return snw_repair_influences(repair, fault);
    default:
        return false;
    }
}

static void pin_keys(const snw_rewrite *rewrite) {
    const snw_document *document = rewrite->document;
    for (uint32_t i = 0; i < document->counts[SNW_ANIMATIONS]; i++) {
        for (uint32_t j = 0; j < document->animations[i].sampler_count; j++) {
            snw_rewrite_pin_keys(rewrite, &document->animations[i].samplers[j]);
        }
    }
}

static sinew_status repair_and_write(snw_editor *editor, snw_document_repair *repair, snw_faults faults,
                                     snw_text *file) {
    snw_rewrite *rewrite = &repair->rewrite;
    SNW_TRY(snw_rewrite_init(rewrite, &editor->loaded, editor->error));
    bool *bounded = SNW_NEW(editor->arena, bool, rewrite->document->counts[SNW_ACCESSORS]);
    if (!bounded) {
        return snw_editor_failure(editor);
    }
    pin_keys(rewrite);
    for (size_t i = 0; i < faults.count && editor->arena->status == SINEW_OK; i++) {
        faults.items[i].is_repaired = repair_fault(editor, repair, &faults.items[i], bounded);
    }
    if (!snw_rewrite_layout(rewrite)) {
        return snw_editor_failure(editor);
    }
    store_replacements(repair);
    const sinew_writer writer = snw_writer_into(file);
    SNW_TRY(snw_rewrite_finish(rewrite, editor->glb, &writer, editor->error));
    return snw_text_flush(file, editor->error);
}

sinew_status snw_repair_document(snw_editor *editor, snw_faults faults, snw_text *file) {
    snw_document_repair repair = {0};
    const sinew_status status = repair_and_write(editor, &repair, faults, file);
    snw_text_free(&repair.rewrite.draft.binary);
    return status;
}
