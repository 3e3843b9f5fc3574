/* Makes a binding: lists its channels, and gives each its target and its path in the host. */
#include "runtime/bind/binding.h"

#include "runtime/base/error.h"
#include "runtime/base/object.h"
#include "runtime/clip/clip.h"

#include <stdio.h>
#include <string.h>

static const char node_routes[][24] = {
    [SINEW_PATH_TRANSLATION] = "Transform.translation",
    [SINEW_PATH_ROTATION] = "Transform.rotation",
    [SINEW_PATH_SCALE] = "Transform.scale",
    [SINEW_PATH_WEIGHTS] = "MorphWeights.weights",
    [SINEW_PATH_ONE_WEIGHT] = "MorphWeights.weights",
};

static const char digits[] = "0123456789";

static void add_channel(sinew_binding *binding, sinew_path path, uint32_t node, uint32_t index) {
    const sinew_rig *rig = binding->rig;
    snw_slot *slot = &binding->slots[binding->slot_count];
    if (!snw_rig_locate(rig, path, node, index, &slot->location) || !slot->location.width) {
        return;
    }
    slot->channel = snw_rig_channel(rig, path, node, index);
    slot->link.channel = &slot->channel;
    binding->slot_count++;
}

static void add_clip(sinew_binding *binding, const sinew_clip *clip) {
    snw_map seen = {0};
    const unsigned char *cursor = clip->targets;
    for (uint32_t i = 0; i < clip->track_count; i++) {
        const sinew_track target = snw_clip_next_target(clip, &cursor);
        const uint32_t next = binding->slot_count;
        const snw_location *location = &binding->slots[next].location;
        add_channel(binding, target.path, target.node, target.index);
        if (binding->slot_count > next &&
            snw_map_add(&seen, &binding->arena, location, sizeof *location, next) != next) {
            binding->slot_count = next;
        }
    }
}

static void add_rig(sinew_binding *binding) {
    for (uint32_t node = 0; node < binding->rig->node_count; node++) {
        for (int path = SINEW_PATH_TRANSLATION; path <= SINEW_PATH_WEIGHTS; path++) {
            add_channel(binding, (sinew_path)path, node, 0);
        }
    }
    for (uint32_t i = 0; i < binding->rig->property_count; i++) {
        add_channel(binding, SINEW_PATH_PROPERTY, SINEW_NONE, i);
    }
}

static sinew_status list_channels(sinew_binding *binding, const sinew_binding_desc *desc,
                                  sinew_error *error) {
    const size_t most = desc->graph  ? sinew_graph_channel_count(desc->graph)
                        : desc->clip ? sinew_clip_track_count(desc->clip)
                                     : 4 * (size_t)binding->rig->node_count + binding->rig->property_count;
    binding->slots = SNW_NEW(&binding->arena, snw_slot, most);
    if (!binding->slots) {
        return snw_arena_failure(&binding->arena, error);
    }
    if (desc->graph) {
        for (uint32_t i = 0; i < most; i++) {
            const sinew_channel *channel = sinew_graph_channel(desc->graph, i);
            add_channel(binding, channel->path, channel->node, channel->index);
        }
    } else if (desc->clip) {
        add_clip(binding, desc->clip);
    } else {
        add_rig(binding);
    }
    return SINEW_OK;
}

static bool matches(const char *pattern, const char *name) {
    for (; *pattern; pattern++) {
        const size_t index_length = *pattern == '*' ? strspn(name, digits) : 0;
        if (!index_length && *pattern != *name) {
            return false;
        }
        name += index_length ? index_length : 1;
    }
    return !*name;
}

static const char *route(const sinew_binding_desc *desc, const sinew_channel *channel, snw_arena *arena) {
    for (uint32_t i = 0; i < desc->route_count; i++) {
        if (matches(desc->routes[i].from, channel->name)) {
            return desc->routes[i].to ? snw_arena_string(arena, desc->routes[i].to) : NULL;
        }
    }
    if (channel->path != SINEW_PATH_PROPERTY) {
        return node_routes[channel->path];
    }
    return *channel->name == '/' ? NULL : channel->name;
}

static const char *with_index(const char *path, uint32_t index, snw_arena *arena) {
    const size_t size = strlen(path) + sizeof "[4294967295]";
    char *indexed = SNW_NEW(arena, char, size);
    if (indexed) {
        snprintf(indexed, size, "%s[%u]", path, index);
    }
    return indexed;
}

/* The id of the material, camera or light that a pointer leads into; 0 if it has no index. */
static uint64_t pointer_target(const char *pointer, snw_arena *arena) {
    for (const char *slash = pointer; slash; slash = strchr(slash + 1, '/')) {
        const char *end = slash + 1 + strspn(slash + 1, digits);
        if (end > slash + 1 && (*end == '/' || !*end)) {
            char *owner = SNW_COPY(arena, char, pointer, (size_t)(end - pointer) + 1);
            if (owner) {
                owner[end - pointer] = 0;
            }
            return sinew_target_id(0, owner, 0);
        }
    }
    return 0;
}

static void link_slot(sinew_binding *binding, const sinew_binding_desc *desc, uint32_t index) {
    snw_arena *arena = &binding->arena;
    snw_slot *slot = &binding->slots[index];
    sinew_link *link = &slot->link;
    const sinew_channel *channel = link->channel;
    link->target =
        channel->target || *channel->name != '/' ? channel->target : pointer_target(channel->name, arena);
    link->path = route(desc, channel, arena);
    if (link->path && channel->path == SINEW_PATH_ONE_WEIGHT) {
        link->path = with_index(link->path, channel->index, arena);
    }
    slot->next_of_component = slot->next_of_target = SINEW_NONE;
    if (!link->path) {
        return;
    }
    slot->component = snw_component_key(link->target, link->path, snw_path_type_length(link->path));
    uint32_t first =
        snw_map_add(&binding->components, arena, &slot->component, sizeof slot->component, index);
    if (first < index) {
        slot->next_of_component = binding->slots[first].next_of_component;
        binding->slots[first].next_of_component = index;
    }
    first = snw_map_add(&binding->targets, arena, &link->target, sizeof link->target, index);
    if (first < index) {
        slot->next_of_target = binding->slots[first].next_of_target;
        binding->slots[first].next_of_target = index;
    }
}

static void make_room_for_stores(sinew_binding *binding) {
    uint32_t room[SNW_SHAPE_COUNT] = {0};
    for (uint32_t i = 0; i < binding->slot_count; i++) {
        const snw_location location = binding->slots[i].location;
        room[snw_shape_of(location, location.type == SINEW_VALUE_BOOL ? SINEW_FIELD_BOOL : SINEW_FIELD_FLOAT,
                          false)]++;
    }
    room[SNW_SHAPE_DOUBLE1] = room[SNW_SHAPE_FLOAT_ITEM] = room[SNW_SHAPE_OTHER_ITEM] =
        room[SNW_SHAPE_FLOAT1];
    room[SNW_SHAPE_OTHER] = binding->slot_count;
    for (size_t shape = 0; shape < SNW_SHAPE_COUNT; shape++) {
        binding->stores[shape].to = SNW_NEW(&binding->arena, void *, room[shape]);
        binding->stores[shape].from = SNW_NEW(&binding->arena, uint32_t, room[shape]);
        binding->stores[shape].slots = SNW_NEW(&binding->arena, uint32_t, room[shape]);
    }
}

static sinew_status build(sinew_binding *binding, const sinew_binding_desc *desc, sinew_error *error) {
    SNW_TRY(list_channels(binding, desc, error));
    for (uint32_t i = 0; i < binding->slot_count; i++) {
        link_slot(binding, desc, i);
    }
    make_room_for_stores(binding);
    if (desc->graph) {
        binding->scratch.size = sinew_graph_scratch_size(desc->graph);
        binding->scratch.memory = snw_arena_uninitialised(&binding->arena, binding->scratch.size, 1);
        float *memory = snw_arena_floats(&binding->arena, snw_pose_bytes(binding->rig) / sizeof(float));
        binding->pose = memory ? snw_pose_init(binding->rig, memory) : NULL;
    }
    return snw_arena_status(&binding->arena, error);
}

sinew_status sinew_binding_create(const sinew_binding_desc *desc, sinew_binding **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(desc, error);
    if (!!desc->graph + !!desc->clip + !!desc->rig != 1) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "a binding needs exactly one of a graph, a clip or a rig");
    }
    for (uint32_t i = 0; i < desc->route_count; i++) {
        if (!desc->routes || !desc->routes[i].from) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "route %u has no `from`", i);
        }
    }
    const sinew_rig *rig = desc->rig    ? desc->rig
                           : desc->clip ? sinew_clip_rig(desc->clip)
                                        : sinew_graph_rig(desc->graph);
    sinew_binding *binding = snw_object_create_from(rig, sizeof *binding);
    if (!binding) {
        return SNW_OUT_OF_MEMORY(error);
    }
    binding->rig = rig;
    binding->graph = desc->graph;
    binding->user = desc->user;
    const sinew_status status =
        snw_object_keep(binding, desc->graph) ? build(binding, desc, error) : SNW_OUT_OF_MEMORY(error);
    *out = snw_object_finish(binding, status);
    return status;
}

void sinew_binding_destroy(sinew_binding *binding) {
    snw_object_release(binding);
}

uint32_t sinew_binding_link_count(const sinew_binding *binding) {
    return binding ? binding->slot_count : 0;
}

const sinew_link *sinew_binding_link(const sinew_binding *binding, uint32_t link) {
    return binding && link < binding->slot_count ? &binding->slots[link].link : NULL;
}
