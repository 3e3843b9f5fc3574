#include "io/gltf/import/import.h"

#include "io/gltf/import/extras.h"
#include "io/gltf/import/mesh.h"
#include "io/gltf/import/vrm.h"
#include "io/gltf/read/data.h"
#include "io/gltf/read/disk.h"
#include "io/gltf/read/pointers.h"

typedef struct importer {
    snw_document *document;
    sinew_error *error;
    sinew_rig *rig;
    sinew_node *nodes;
    sinew_attachment *attachments;
    sinew_animation *animations;
    sinew_skin **skins;
    sinew_mesh **meshes;
    sinew_track *tracks;        /* Enough for the longest animation's. */
    uint32_t *property_indices; /* In the rig, for each of the document's properties. */
    const snw_finding **faults; /* One per animation. */
    snw_materials materials;
} importer;

static sinew_status refuse(const snw_finding *fault, sinew_error *error) {
    sinew_status status = SINEW_ERROR_INVALID;
    if (fault->effect == SNW_EFFECT_REFUSE_IO) {
        status = SINEW_ERROR_IO;
    } else if (fault->effect == SNW_EFFECT_REFUSE_UNSUPPORTED) {
        status = SINEW_ERROR_UNSUPPORTED;
    }
    snw_error_set(error, status, "%s", fault->message);
    snw_error_point(error, "%s", fault->pointer);
    return status;
}

/* A failed arena comes first, since it can look like a fault in the file. */
static sinew_status require_usable(const importer *import, const snw_finding *fault) {
    SNW_TRY(snw_document_status(import->document, import->error));
    return fault ? refuse(fault, import->error) : SINEW_OK;
}

const snw_finding *snw_animation_fault(const snw_document *document, uint32_t index) {
    const snw_animation *animation = &document->animations[index];
    const snw_finding *worst = animation->fault;
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const snw_finding *fault = snw_channel_fault(document, animation, &animation->channels[i]);
        if (fault && (!worst || fault->effect > worst->effect)) {
            worst = fault;
        }
    }
    return worst;
}

static sinew_status check_animations(importer *import) {
    snw_document *document = import->document;
    const uint32_t count = document->counts[SNW_ANIMATIONS];
    for (uint32_t i = 0; i < count; i++) {
        import->faults[i] = snw_animation_fault(document, i);
        if (!import->faults[i]) {
            snw_reserve_for_clip(document, &document->animations[i]);
        }
    }
    for (uint32_t i = 0; i < count && document->arena.status == SINEW_OK; i++) {
        if (!import->faults[i]) {
            snw_check_keys(document, i);
            import->faults[i] = snw_animation_fault(document, i);
        }
        if (import->faults[i] && import->faults[i]->effect >= SNW_EFFECT_REFUSE) {
            return require_usable(import, import->faults[i]);
        }
    }
    return require_usable(import, NULL);
}

static sinew_status check_nodes_and_skins(const importer *import) {
    snw_document *document = import->document;
    snw_reserve_for_rig(document);
    snw_reserve_for_skins(document);
    for (uint32_t i = 0; i < document->counts[SNW_NODES]; i++) {
        SNW_TRY(require_usable(import, document->nodes[i].fault));
    }
    for (uint32_t i = 0; i < document->counts[SNW_SKINS]; i++) {
        const snw_skin *skin = &document->skins[i];
        SNW_TRY(require_usable(import, skin->fault));
        if (skin->inverse_binds != SINEW_NONE) {
            snw_accessor_floats(document, skin->inverse_binds);
            SNW_TRY(require_usable(import, document->accessors[skin->inverse_binds].fault));
        }
    }
    return SINEW_OK;
}

static const float *rest_weights(snw_document *document, const snw_node *node) {
    if (!node->target_count) {
        return NULL;
    }
    const snw_floats given = node->weights.values ? node->weights : document->meshes[node->mesh].weights;
    if (!given.values || given.count >= node->target_count) {
        return given.values;
    }
    float *padded = SNW_NEW(&document->arena, float, node->target_count);
    return padded ? memcpy(padded, given.values, given.count * sizeof(float)) : NULL;
}

static void describe_nodes(const importer *import) {
    snw_document *document = import->document;
    const uint32_t scene = document->scene == SINEW_NONE ? 0 : document->scene;
    const bool *in_scene = document->counts[SNW_SCENES] ? snw_scene_members(document, scene) : NULL;
    for (uint32_t i = 0; i < document->counts[SNW_NODES]; i++) {
        const snw_node *node = &document->nodes[i];
        const bool has_trs =
            !node->matrix.values; /* A node with both has had a warning that the matrix wins. */
        import->nodes[i] = (sinew_node){.name = node->name,
                                        .parent = node->parent,
                                        .weight_count = node->target_count,
                                        .translation = has_trs ? node->translation.values : NULL,
                                        .rotation = has_trs ? node->rotation.values : NULL,
                                        .scale = has_trs ? node->scale.values : NULL,
                                        .matrix = node->matrix.values,
                                        .weights = rest_weights(document, node)};
        import->attachments[i] = (sinew_attachment){
            .mesh = node->mesh,
            .skin = node->skin,
            .hidden = node->hidden,
            .out_of_scene = in_scene && !in_scene[i],
            .aims = node->camera != SINEW_NONE ||
                    snw_json_exists(snw_json_get(node->extensions, "KHR_lights_punctual"))};
    }
    for (uint32_t i = 0; i < document->counts[SNW_SKINS]; i++) {
        const snw_indices joints = document->skins[i].joints;
        for (uint32_t j = 0; j < joints.count; j++) {
            for (uint32_t node = joints.values[j]; node != SINEW_NONE && !import->nodes[node].activity;
                 node = import->nodes[node].parent) {
                import->nodes[node].activity = 1;
            }
        }
    }
}

static bool may_rotate(const snw_accessor *output) {
    const float *q = output->floats;
    return output->count > 2 ||
           (output->count == 2 && (q[0] != q[4] || q[1] != q[5] || q[2] != q[6] || q[3] != q[7]));
}

static void add_activity(const importer *import, const snw_animation *animation) {
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const snw_channel *channel = &animation->channels[i];
        if (!channel->has_target || channel->node == SINEW_NONE) {
            continue;
        }
        uint32_t *activity = &import->nodes[channel->node].activity;
        *activity += *activity == 0;
        *activity += channel->path == SINEW_PATH_ROTATION &&
                     may_rotate(&import->document->accessors[animation->samplers[channel->sampler].output]);
    }
}

static float square_offset(const sinew_node *node) {
    const float *t = node->translation;
    return t ? t[0] * t[0] + t[1] * t[1] + t[2] * t[2] : 0;
}

/* Where many joints turn in most clips, the shortest bones go last among them. Fingers then share their rows
 * of a pose, which a level of detail can skip. */
static void rank_by_length(const importer *import) {
    enum {
        MANY = 24,
        RANKS = 1024
    };
    const uint32_t count = import->document->counts[SNW_NODES];
    sinew_node *nodes = import->nodes;
    uint32_t most = 0;
    uint32_t busy = 0;
    for (uint32_t i = 0; i < count; i++) {
        most = nodes[i].activity > most ? nodes[i].activity : most;
    }
    const uint32_t least = most / 2 + 1;
    for (uint32_t i = 0; i < count; i++) {
        busy += nodes[i].activity >= least;
    }
    if (busy <= MANY || most < 2 || most > UINT32_MAX - RANKS) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        nodes[i].activity = nodes[i].activity < least ? nodes[i].activity : least;
    }
    for (uint32_t i = 0; i < count; i++) { /* A bone ends at its node, and starts at the parent. */
        const float square = square_offset(&nodes[i]);
        uint32_t bits = 0;
        memcpy(&bits, &square, sizeof bits);
        const uint32_t ends[] = {i, nodes[i].parent < count ? nodes[i].parent : i};
        for (size_t k = 0; k < 2; k++) {
            uint32_t *activity = &nodes[ends[k]].activity;
            const uint32_t rank = least + (bits >> 21) % RANKS;
            *activity = *activity >= least && rank > *activity ? rank : *activity;
        }
    }
}

/* Leaves out a property whose width no usable channel has shown. */
static uint32_t describe_properties(const importer *import, sinew_property *properties) {
    snw_document *document = import->document;
    uint32_t count = snw_read_saved_properties(document, properties, import->property_indices);
    for (size_t i = 0; i < document->property_indices.count; i++) {
        const snw_property *property = &document->properties[i];
        const bool is_new = property->width && import->property_indices[i] == SINEW_NONE;
        float *rest = is_new ? SNW_NEW(&document->arena, float, property->width) : NULL;
        if (rest) {
            snw_property_rest(property, rest);
            import->property_indices[i] = count;
            properties[count++] = (sinew_property){.path = property->pointer,
                                                   .node = property->node,
                                                   .type = snw_property_type(property),
                                                   .width = property->width,
                                                   .rest = rest};
        }
    }
    return count;
}

static sinew_status make_rig(importer *import, const sinew_load_options *options) {
    snw_document *document = import->document;
    sinew_property *properties =
        SNW_NEW(&document->arena, sinew_property,
                document->property_indices.count + snw_json_count(snw_saved(document->json, "properties")));
    if (!properties) {
        return snw_document_failure(document, import->error);
    }
    describe_nodes(import);
    for (uint32_t i = 0; i < document->counts[SNW_ANIMATIONS]; i++) {
        if (!import->faults[i]) {
            add_activity(import, &document->animations[i]);
        }
    }
    rank_by_length(import);
    const sinew_rig_desc desc = {.nodes = import->nodes,
                                 .node_count = document->counts[SNW_NODES],
                                 .properties = properties,
                                 .property_count = describe_properties(import, properties),
                                 .simd = options->simd,
                                 .reproducible = options->reproducible,
                                 .allocator = options->allocator};
    SNW_TRY(require_usable(import, NULL));
    return sinew_rig_create(&desc, &import->rig, import->error);
}

static sinew_status make_clip(const importer *import, uint32_t index, snw_json json) {
    const snw_animation *animation = &import->document->animations[index];
    const snw_accessor *accessors = import->document->accessors;
    const snw_finding *fault = import->faults[index];
    sinew_animation *made = &import->animations[index];
    made->name = animation->name;
    if (fault) {
        made->fault = fault->message;
        made->fault_pointer = fault->pointer;
        return SINEW_OK;
    }
    sinew_clip_desc desc = {.name = animation->name, .tracks = import->tracks};
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const snw_channel *channel = &animation->channels[i];
        if (!channel->has_target) {
            continue;
        }
        const snw_sampler *sampler = &animation->samplers[channel->sampler];
        import->tracks[desc.track_count++] = (sinew_track){
            .path = channel->path,
            .node = channel->node,
            .index = channel->path == SINEW_PATH_PROPERTY ? import->property_indices[channel->index]
                                                          : channel->index,
            .interpolation = sampler->interpolation,
            .key_count = (uint32_t)accessors[sampler->input].count,
            .width = channel->width,
            .times = accessors[sampler->input].floats,
            .values = accessors[sampler->output].floats};
    }
    snw_read_saved_clip(import->document, index, json, &desc);
    SNW_TRY(require_usable(import, NULL));
    return sinew_clip_create(import->rig, &desc, &made->clip, import->error);
}

static sinew_status make_skin(const importer *import, uint32_t index) {
    const snw_skin *skin = &import->document->skins[index];
    const sinew_skin_desc desc = {.name = skin->name,
                                  .joints = skin->joints.values,
                                  .joint_count = skin->joints.count,
                                  .inverse_binds =
                                      skin->inverse_binds == SINEW_NONE
                                          ? NULL
                                          : import->document->accessors[skin->inverse_binds].floats};
    return sinew_skin_create(import->rig, &desc, &import->skins[index], import->error);
}

static sinew_status make_asset(importer *import, const sinew_load_options *options, sinew_asset **out) {
    const uint32_t *counts = import->document->counts;
    SNW_TRY(check_nodes_and_skins(import));
    SNW_TRY(check_animations(import));
    SNW_TRY(make_rig(import, options));
    snw_json_cursor animation = snw_json_items(import->document->lists[SNW_ANIMATIONS]);
    for (uint32_t i = 0; i < counts[SNW_ANIMATIONS] && snw_json_next_item(&animation); i++) {
        SNW_TRY(make_clip(import, i, animation.value));
    }
    for (uint32_t i = 0; i < counts[SNW_SKINS]; i++) {
        SNW_TRY(make_skin(import, i));
    }
    if (!options->skip_meshes) {
        SNW_TRY(
            snw_import_materials(import->document, options->skip_images, &import->materials, import->error));
        SNW_TRY(snw_import_meshes(import->document, import->rig, &import->materials, import->meshes,
                                  import->error));
    }
    const char *folder = import->document->folder;
    if (folder) { /* The working folder may change before a graph is loaded. */
        SNW_TRY(snw_disk_resolve(&import->document->arena, "", "/", folder, &folder, import->error));
    }
    const sinew_avatar *avatar = snw_import_avatar(import->document);
    SNW_TRY(require_usable(import, NULL));
    const sinew_asset_desc desc = {.rig = import->rig,
                                   .avatar = avatar,
                                   .folder = folder,
                                   .animations = import->animations,
                                   .animation_count = counts[SNW_ANIMATIONS],
                                   .skins = import->skins,
                                   .skin_count = counts[SNW_SKINS],
                                   .attachments = import->attachments,
                                   .meshes = import->meshes,
                                   .mesh_count = options->skip_meshes ? 0 : counts[SNW_MESHES],
                                   .materials = import->materials.materials,
                                   .material_count = import->materials.material_count,
                                   .images = import->materials.images,
                                   .image_count = import->materials.image_count};
    return sinew_asset_create(&desc, out, import->error);
}

static bool allocate(importer *import) {
    snw_document *document = import->document;
    snw_arena *arena = &document->arena;
    const uint32_t *counts = document->counts;
    uint32_t most_channels = 0;
    for (uint32_t i = 0; i < counts[SNW_ANIMATIONS]; i++) {
        const uint32_t channels = document->animations[i].channel_count;
        most_channels = channels > most_channels ? channels : most_channels;
    }
    import->nodes = SNW_NEW(arena, sinew_node, counts[SNW_NODES]);
    import->attachments = SNW_NEW(arena, sinew_attachment, counts[SNW_NODES]);
    import->animations = SNW_NEW(arena, sinew_animation, counts[SNW_ANIMATIONS]);
    import->faults = SNW_NEW(arena, const snw_finding *, counts[SNW_ANIMATIONS]);
    import->skins = SNW_NEW(arena, sinew_skin *, counts[SNW_SKINS]);
    import->meshes = SNW_NEW(arena, sinew_mesh *, counts[SNW_MESHES]);
    import->tracks = SNW_NEW(arena, sinew_track, most_channels);
    import->property_indices = SNW_NEW(arena, uint32_t, document->property_indices.count);
    return import->property_indices != NULL;
}

sinew_status snw_import(snw_document *document, const sinew_load_options *options, sinew_asset **out,
                        sinew_error *error) {
    importer import = {.document = document, .error = error};
    SNW_TRY(require_usable(&import, document->fault));
    if (!allocate(&import)) {
        return snw_document_failure(document, error);
    }
    const sinew_status status = make_asset(&import, options, out);
    snw_materials_free(&import.materials);
    if (status != SINEW_OK) {
        for (uint32_t i = 0; i < document->counts[SNW_ANIMATIONS]; i++) {
            sinew_clip_destroy(import.animations[i].clip);
        }
        for (uint32_t i = 0; i < document->counts[SNW_SKINS]; i++) {
            sinew_skin_destroy(import.skins[i]);
        }
        for (uint32_t i = 0; i < document->counts[SNW_MESHES]; i++) {
            sinew_mesh_destroy(import.meshes[i]);
        }
        sinew_rig_destroy(import.rig);
    }
    return status;
}
