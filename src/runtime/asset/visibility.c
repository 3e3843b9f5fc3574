/* Which nodes KHR_node_visibility leaves in view. */
#include "runtime/base/error.h"
#include "runtime/pose/pose.h"
#include "sinew/asset.h"

#include <string.h>

/* The caller's flags hold these until each is settled. */
enum {
    HIDDEN = 0,
    SHOWN = 1,
    AS_PARENT = 2
};
_Static_assert(sizeof(bool) == 1, "a flag is worked on as a byte");

static bool is_visibility(const sinew_property *property) {
    const char *tail = strstr(property->path, "/extensions/");
    return property->node != SINEW_NONE && property->width == 1 && tail &&
           strcmp(tail, "/extensions/KHR_node_visibility/visible") == 0;
}

/* Settles a node and the unsettled ones above it, so that no node is walked over again. */
static void settle(const sinew_rig *rig, uint32_t node, unsigned char *states) {
    uint32_t top = node;
    while (top != SINEW_NONE && states[top] == AS_PARENT) {
        top = sinew_rig_node(rig, top)->parent;
    }
    for (; node != top; node = sinew_rig_node(rig, node)->parent) {
        states[node] = top == SINEW_NONE ? SHOWN : states[top];
    }
}

sinew_status sinew_asset_visibility(const sinew_asset *asset, const sinew_pose *pose, bool *visible,
                                    sinew_error *error) {
    if (!asset || !pose || !visible || pose->rig != sinew_asset_rig(asset)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "an argument is NULL, or the pose is of another rig");
    }
    const sinew_rig *rig = pose->rig;
    unsigned char *states = (unsigned char *)visible;
    for (uint32_t node = 0; node < sinew_rig_node_count(rig); node++) {
        states[node] = sinew_asset_attachment(asset, node)->hidden ? HIDDEN : AS_PARENT;
    }
    for (uint32_t i = 0; i < sinew_rig_property_count(rig); i++) {
        const sinew_property *property = sinew_rig_property(rig, i);
        float value = 0;
        if (is_visibility(property) && sinew_pose_get_property(pose, i, &value, NULL) == SINEW_OK) {
            states[property->node] = value != 0 ? AS_PARENT : HIDDEN;
        }
    }
    for (uint32_t node = 0; node < sinew_rig_node_count(rig); node++) {
        settle(rig, node, states);
    }
    return SINEW_OK;
}
