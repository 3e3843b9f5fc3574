/* Puts an object's fields into a binding's lists of stores, and takes them out again. */
#include "runtime/bind/binding.h"

#include "runtime/base/error.h"

#include <string.h>

snw_shape snw_shape_of(snw_location location, sinew_field_kind kind, bool is_item) {
    if (is_item && kind != SINEW_FIELD_BOOL) {
        return kind == SINEW_FIELD_FLOAT ? SNW_SHAPE_FLOAT_ITEM : SNW_SHAPE_OTHER_ITEM;
    }
    if (kind == SINEW_FIELD_FLOAT && location.stride != 1) {
        return location.width == 3 ? SNW_SHAPE_ROWS3 : SNW_SHAPE_ROWS4;
    }
    if (kind == SINEW_FIELD_FLOAT && location.width <= 4) {
        return (snw_shape)(SNW_SHAPE_FLOAT1 + location.width - 1);
    }
    if (kind == SINEW_FIELD_DOUBLE && location.width == 1) {
        return SNW_SHAPE_DOUBLE1;
    }
    return kind == SINEW_FIELD_BOOL ? SNW_SHAPE_BOOL : SNW_SHAPE_OTHER;
}

static const char *noun(sinew_value_type type) {
    return type == SINEW_VALUE_ROTATION ? "rotation" : type == SINEW_VALUE_BOOL ? "boolean" : "number";
}

static sinew_status check_fit(const snw_slot *slot, sinew_error *error) {
    const snw_leaf *leaf = &slot->leaf;
    const snw_location location = slot->location;
    /* A host may have room for more morph weights than a node has, or an alpha that nothing drives. */
    const bool may_be_wider = (slot->channel.path == SINEW_PATH_WEIGHTS && leaf->kind != SINEW_FIELD_SETTER &&
                               leaf->kind != SINEW_FIELD_COLOR) ||
                              (leaf->kind == SINEW_FIELD_COLOR && location.width == 3);
    if (leaf->type == location.type &&
        (leaf->width == location.width || (may_be_wider && leaf->width > location.width))) {
        return SINEW_OK;
    }
    return SNW_FAIL(error, SINEW_ERROR_INVALID,
                    "\"%s\" is a %s of width %zu, but the channel \"%s\" is a %s of width %u",
                    slot->link.path, noun(leaf->type), leaf->width, slot->channel.name, noun(location.type),
                    location.width);
}

static sinew_status check_color_space(const sinew_rig *rig, snw_slot *slot, sinew_error *error) {
    snw_leaf *leaf = &slot->leaf;
    if (leaf->kind != SINEW_FIELD_COLOR || slot->channel.path != SINEW_PATH_PROPERTY) {
        return SINEW_OK;
    }
    const sinew_color_space held = rig->properties[slot->channel.index].color_space;
    /* A glTF pointer's space is not the host's to choose. */
    if (leaf->mixed != held && *slot->channel.name != '/') {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "\"%s\" is mixed in %s, but the rig holds \"%s\" in %s",
                        slot->link.path, sinew_color_space_name(leaf->mixed), slot->channel.name,
                        sinew_color_space_name(held));
    }
    leaf->mixed = held;
    return SINEW_OK;
}

static sinew_status bind_slot(sinew_binding *binding, uint32_t index, const sinew_type *type, void *object,
                              sinew_error *error) {
    snw_slot *slot = &binding->slots[index];
    snw_leaf *leaf = &slot->leaf;
    SNW_TRY(snw_path_resolve(slot->link.path, type, object, binding->user, leaf, error));
    SNW_TRY(check_fit(slot, error));
    SNW_TRY(check_color_space(binding->rig, slot, error));
    if (leaf->kind == SINEW_FIELD_COLOR && leaf->space == leaf->mixed) {
        leaf->kind = SINEW_FIELD_FLOAT;
    }
    slot->shape = snw_shape_of(slot->location, leaf->kind, leaf->is_item);
    snw_stores *stores = &binding->stores[slot->shape];
    slot->position = stores->count++;
    stores->to[slot->position] = leaf->address;
    stores->from[slot->position] = slot->location.offset;
    stores->slots[slot->position] = index;
    slot->link.bound = true;
    return SINEW_OK;
}

/* The list's last store fills the gap. */
static void unbind_slot(sinew_binding *binding, snw_slot *slot) {
    if (!slot->link.bound) {
        return;
    }
    snw_stores *stores = &binding->stores[slot->shape];
    const uint32_t last = --stores->count;
    stores->to[slot->position] = stores->to[last];
    stores->from[slot->position] = stores->from[last];
    stores->slots[slot->position] = stores->slots[last];
    binding->slots[stores->slots[last]].position = slot->position;
    slot->link.bound = false;
}

static uint32_t first_of_component(const sinew_binding *binding, uint64_t target, const sinew_type *type) {
    const uint64_t key = snw_component_key(target, type->name, strlen(type->name));
    return snw_map_find(&binding->components, &key, sizeof key);
}

void sinew_binding_detach(sinew_binding *binding, uint64_t target, const sinew_type *type) {
    if (!binding || (type && !type->name)) {
        return;
    }
    uint32_t i = type ? first_of_component(binding, target, type)
                      : snw_map_find(&binding->targets, &target, sizeof target);
    while (i != SINEW_NONE) {
        snw_slot *slot = &binding->slots[i];
        unbind_slot(binding, slot);
        i = type ? slot->next_of_component : slot->next_of_target;
    }
}

sinew_status sinew_binding_attach(sinew_binding *binding, uint64_t target, const sinew_type *type,
                                  void *object, sinew_error *error) {
    SNW_REQUIRE(binding, error);
    SNW_REQUIRE(type, error);
    SNW_REQUIRE(type->name, error);
    /* The earlier object may be gone already, so no failure keeps it. */
    sinew_binding_detach(binding, target, type);
    if (!object) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the %s is NULL", type->name);
    }
    for (uint32_t i = first_of_component(binding, target, type); i != SINEW_NONE;
         i = binding->slots[i].next_of_component) {
        const sinew_status status = bind_slot(binding, i, type, object, error);
        if (status != SINEW_OK) {
            sinew_binding_detach(binding, target, type);
            return status;
        }
    }
    return SINEW_OK;
}
