/* Collects nodes, and turns them into a description at the finish. */
#include <string.h>

#include "runtime/base/error.h"
#include "runtime/base/object.h"
#include "runtime/rig/rig.h"
#include "sinew/graph_builder.h"

/* A growing array. */
typedef struct list {
    void *items;
    size_t count, capacity;
} list;

typedef struct draft {
    sinew_graph_node node;
    float settings[SINEW_NODE_Y + 1];
    list children, entries, joints, transitions;
} draft;

struct sinew_graph_builder {
    snw_arena arena;
    const sinew_rig *rig;
    list drafts;
    sinew_error error;
};

static void *append(sinew_graph_builder *builder, list *to, const void *item, size_t size) {
    unsigned char *items = snw_arena_grow(&builder->arena, to->items, to->count, &to->capacity, size);
    if (!items) {
        snw_arena_status(&builder->arena, &builder->error);
        return NULL;
    }
    to->items = items;
    return memcpy(items + size * to->count++, item, size);
}

/* NULL once anything has failed. */
static draft *draft_at(sinew_graph_builder *builder, uint32_t node) {
    if (builder && builder->error.status == SINEW_OK && node >= builder->drafts.count) {
        snw_fail_index(&builder->error, "builder", "node", node);
    }
    return builder && builder->error.status == SINEW_OK ? (draft *)builder->drafts.items + node : NULL;
}

sinew_graph_builder *sinew_graph_builder_create(const sinew_rig *rig) {
    sinew_graph_builder *builder = rig ? snw_object_create_from(rig, sizeof *builder) : NULL;
    if (builder) {
        builder->rig = rig;
    }
    return builder;
}

uint32_t sinew_graph_builder_add(sinew_graph_builder *builder, uint32_t parent, sinew_graph_node node) {
    if (!builder || builder->error.status != SINEW_OK) {
        return SINEW_NONE;
    }
    const uint32_t index = (uint32_t)builder->drafts.count;
    if (node.child_count) {
        snw_error_set(&builder->error, SINEW_ERROR_ARGUMENT,
                      "node %u lists children, and a builder takes them one by one", index);
    }
    node.name = snw_arena_string(&builder->arena, node.name);
    append(builder, &builder->drafts,
           &(draft){.node = node, .settings = {node.weight ? *node.weight : 1, node.speed ? *node.speed : 1}},
           sizeof(draft));
    if (index || parent != SINEW_NONE) {
        sinew_graph_builder_share(builder, parent, index);
    }
    return builder->error.status == SINEW_OK ? index : SINEW_NONE;
}

void sinew_graph_builder_share(sinew_graph_builder *builder, uint32_t parent, uint32_t node) {
    draft *above = draft_at(builder, node) ? draft_at(builder, parent) : NULL;
    if (above) {
        append(builder, &above->children, &node, sizeof node);
    }
}

void sinew_graph_builder_set(sinew_graph_builder *builder, uint32_t node, sinew_node_setting setting,
                             float value) {
    draft *own = draft_at(builder, node);
    if (own && (unsigned)setting > SINEW_NODE_Y) {
        snw_error_set(&builder->error, SINEW_ERROR_ARGUMENT, "there is no setting %d", (int)setting);
    } else if (own) {
        own->settings[setting] = value;
    }
}

static uint32_t find_rig_node(sinew_graph_builder *builder, const char *name) {
    const uint32_t node = sinew_rig_find_node(builder->rig, name);
    if (node == SINEW_NONE) {
        snw_rig_fail_unknown_node(builder->rig, name ? name : "", SINEW_ERROR_INVALID, &builder->error);
    }
    return node;
}

void sinew_graph_builder_mask(sinew_graph_builder *builder, uint32_t node, const char *rig_node,
                              float weight) {
    draft *own = draft_at(builder, node);
    if (own) {
        append(builder, &own->entries, &(sinew_mask_entry){find_rig_node(builder, rig_node), weight},
               sizeof(sinew_mask_entry));
    }
}

void sinew_graph_builder_joint(sinew_graph_builder *builder, uint32_t node, const char *rig_node) {
    draft *own = draft_at(builder, node);
    if (own) {
        append(builder, &own->joints, &(uint32_t){find_rig_node(builder, rig_node)}, sizeof(uint32_t));
    }
}

void sinew_graph_builder_transition(sinew_graph_builder *builder, uint32_t machine,
                                    sinew_transition transition) {
    draft *own = draft_at(builder, machine);
    if (own) {
        append(builder, &own->transitions, &transition, sizeof transition);
    }
}

static sinew_graph_node describe(snw_arena *arena, const draft *drafts, const draft *own) {
    sinew_graph_node node = own->node;
    const size_t dimensions = node.parameter_y ? 2 : 1;
    const char **names = SNW_NEW(arena, const char *, own->children.count);
    float *positions = SNW_NEW(arena, float, dimensions * own->children.count);
    for (size_t k = 0; names && positions && k < own->children.count; k++) {
        const draft *child = &drafts[((const uint32_t *)own->children.items)[k]];
        names[k] = child->node.name;
        memcpy(positions + dimensions * k, child->settings + SINEW_NODE_X, dimensions * sizeof *positions);
    }
    node.children = names;
    node.child_count = (uint32_t)own->children.count;
    node.positions = positions;
    node.weight = &own->settings[SINEW_NODE_WEIGHT];
    node.speed = &own->settings[SINEW_NODE_SPEED];
    if (own->entries.count) {
        const sinew_mask_entry *entries = own->entries.items;
        node.mask =
            SNW_COPY(arena, sinew_mask,
                     (&(sinew_mask){entries, (uint32_t)own->entries.count, entries->weight == 0 ? 1 : 0}), 1);
    }
    if (own->joints.count) {
        *(node.sync ? &node.feet : &node.joints) = own->joints.items;
        *(node.sync ? &node.foot_count : &node.joint_count) = (uint32_t)own->joints.count;
    }
    if (own->transitions.count) {
        node.transitions = own->transitions.items;
        node.transition_count = (uint32_t)own->transitions.count;
    }
    return node;
}

static sinew_status finish(sinew_graph_builder *builder, const sinew_graph_desc *settings, sinew_graph **out,
                           sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    if (!builder) {
        return SNW_FAIL(error, SINEW_ERROR_OUT_OF_MEMORY,
                        "there is no builder: it had no rig, or ran out of memory");
    }
    if (builder->error.status != SINEW_OK) {
        return SNW_FAIL(error, builder->error.status, "%s", builder->error.message);
    }
    const draft *drafts = builder->drafts.items;
    sinew_graph_node *nodes = SNW_NEW(&builder->arena, sinew_graph_node, builder->drafts.count);
    for (size_t i = 0; nodes && i < builder->drafts.count; i++) {
        nodes[i] = describe(&builder->arena, drafts, &drafts[i]);
    }
    SNW_TRY(snw_arena_status(&builder->arena, error));
    sinew_graph_desc desc = settings ? *settings : (sinew_graph_desc){0};
    desc.nodes = nodes;
    desc.node_count = (uint32_t)builder->drafts.count;
    return sinew_graph_create(builder->rig, &desc, out, error);
}

sinew_status sinew_graph_builder_finish(sinew_graph_builder *builder, const sinew_graph_desc *settings,
                                        sinew_graph **out, sinew_error *error) {
    const sinew_status status = finish(builder, settings, out, error);
    snw_object_release(builder);
    return status;
}
