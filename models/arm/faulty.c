/* The arm as a careless supplier might deliver it. Each fault leaves the file valid glTF. */
#include "arm/arm.h"

#include <string.h>

enum {
    PICK,
    JOG,
    KEPT_KEY_STEP = 4
};

/* The curve stays close to the design, but the lines between its keys do not. */
static void thin_out(kit_channel *channel) {
    const uint32_t floats = 3 * channel->target.width;
    channel->key_count = (channel->key_count - 1) / KEPT_KEY_STEP + 1;
    channel->value_count = channel->key_count * floats;
    for (uint32_t key = 1; key < channel->key_count; key++) {
        channel->times[key] = channel->times[key * KEPT_KEY_STEP];
        memcpy(channel->values + key * floats, channel->values + key * KEPT_KEY_STEP * floats,
               floats * sizeof(float));
    }
}

static bool turns(const kit_model *model, const kit_channel *channel, uint32_t animation, const char *node) {
    return channel->animation == animation && channel->target.path == SINEW_PATH_ROTATION &&
           strcmp(model->nodes[channel->target.node].name, node) == 0;
}

kit_model *arm_create_faulty(void) {
    kit_model *model = arm_create();
    const uint32_t proxy = kit_add_node(model, "WristProxy", SINEW_NONE, KIT_XYZ(0, 0, 0));
    model->nodes[proxy].out_of_scene = true;
    for (uint32_t i = 0; i < model->channel_count; i++) {
        kit_channel *channel = &model->channels[i];
        if (turns(model, channel, PICK, "Turret")) {
            thin_out(channel);
        } else if (turns(model, channel, JOG, "Wrist")) {
            channel->target.node = proxy;
        } else if (turns(model, channel, JOG, "Elbow")) {
            channel->key_count--; /* It never swings back. */
            channel->value_count -= channel->target.width;
        }
    }
    return model;
}
