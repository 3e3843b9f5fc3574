#include "runtime/asset/avatar.h"

#include "runtime/asset/asset.h"
#include "runtime/base/error.h"

#include <math.h>

static sinew_status check_node(const sinew_rig *rig, uint32_t node, sinew_error *error) {
    return node == SINEW_NONE || node < rig->node_count ? SINEW_OK
                                                        : snw_fail_index(error, "rig", "node", node);
}

static sinew_status check_expression(const sinew_expression *expression, const sinew_rig *rig,
                                     sinew_error *error) {
    SNW_REQUIRE_ARRAY(expression->morphs, expression->morph_count, error);
    for (uint32_t i = 0; i < expression->morph_count; i++) {
        const sinew_expression_morph *morph = &expression->morphs[i];
        if (morph->node >= rig->node_count) {
            return snw_fail_index(error, "rig", "node", morph->node);
        }
        if (morph->index >= rig->nodes[morph->node].weight_count) {
            return snw_fail_index(error, "expression's node", "morph target", morph->index);
        }
        if (!isfinite(morph->weight)) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID, "an expression has a weight that is not finite");
        }
    }
    return check_node(rig, expression->driver, error);
}

sinew_status snw_avatar_copy(const sinew_avatar *avatar, const sinew_rig *rig, snw_arena *arena,
                             const sinew_avatar **out, sinew_error *error) {
    *out = NULL;
    if (!avatar) {
        return SINEW_OK;
    }
    SNW_REQUIRE_ARRAY(avatar->expressions, avatar->expression_count, error);
    for (uint32_t bone = 0; bone < SINEW_BONE_COUNT; bone++) {
        SNW_TRY(check_node(rig, avatar->humanoid.nodes[bone], error));
    }
    sinew_avatar *copy = SNW_COPY(arena, sinew_avatar, avatar, 1);
    sinew_expression *expressions =
        SNW_COPY(arena, sinew_expression, avatar->expressions, avatar->expression_count);
    if (!copy || !expressions) {
        return snw_arena_failure(arena, error);
    }
    for (sinew_expression *at = expressions; at < expressions + avatar->expression_count; at++) {
        SNW_TRY(check_expression(at, rig, error));
        at->name = snw_arena_string(arena, at->name);
        at->morphs = SNW_COPY(arena, sinew_expression_morph, at->morphs, at->morph_count);
    }
    copy->expressions = expressions;
    *out = copy;
    return snw_arena_status(arena, error);
}

const sinew_avatar *sinew_asset_avatar(const sinew_asset *asset) {
    return asset ? asset->parts.avatar : NULL;
}
