#include "planted.h"

#include "arm/arm.h"
#include "figure/figure.h"
#include "kit/glb.h"
#include "runtime/math/track.h"

#include <stdlib.h>
#include <unistd.h>

static uint64_t state;
static sinew_review *last_review;
static char described[160];

void seed_deliveries(uint64_t seed) {
    state = seed;
}

double random_from(double low, double high) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(state >> 11) / 9007199254740992.0;
}

uint32_t random_index(uint32_t count) {
    return (uint32_t)random_from(0, count);
}

static void add_keys(const delivery *made, const kit_channel *source, double seconds) {
    static float times[1024], values[1024 * 3 * KIT_MAX_WIDTH];
    const size_t width = source->target.width, slots = made->mode == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1;
    const sinew_track track = {.interpolation = source->interpolation,
                               .key_count = source->key_count,
                               .width = (uint32_t)width,
                               .times = source->times,
                               .values = source->values};
    const sinew_value_type type =
        source->target.path == SINEW_PATH_ROTATION ? SINEW_VALUE_ROTATION : SINEW_VALUE_FLOAT;
    const double scale = source->target.path == SINEW_PATH_TRANSLATION ? made->scale : 1;
    for (size_t key = 0; key < made->key_count; key++) {
        const double at = seconds * (double)key / (made->key_count - 1), step = 1e-3;
        double value[KIT_MAX_WIDTH], later[KIT_MAX_WIDTH];
        snw_track_sample(&track, type, at, 0, width, value);
        snw_track_sample(&track, type, at + step, 0, width, later);
        times[key] = (float)((double)key / made->rate);
        for (size_t i = 0; i < slots * width; i++) {
            const size_t c = i % width;
            const double slope =
                source->interpolation == SINEW_INTERPOLATION_STEP ? 0 : (later[c] - value[c]) / step;
            values[key * slots * width + i] = (float)(scale * (i / width == slots / 2 ? value[c] : slope));
        }
    }
    kit_add_channel(made->model, source->target, made->mode, made->key_count, times, values);
}

delivery deliver(kit_model *model, const char *clip, const char *name, double rate, sinew_interpolation mode,
                 double scale) {
    static kit_channel sources[KIT_MAX_CHANNELS];
    size_t count = 0;
    double seconds = 0;
    for (const kit_channel *channel = model->channels; channel < model->channels + model->channel_count;
         channel++) {
        if (strcmp(model->animations[channel->animation], clip) == 0 && !channel->target.pointer) {
            sources[count++] = *channel;
            seconds = fmax(seconds, channel->times[channel->key_count - 1]);
        }
    }
    const delivery made = {model, rate, scale, mode, (uint32_t)lround(seconds * rate) + 1};
    model->animation_count = model->channel_count = 0;
    kit_begin_animation(model, name);
    for (size_t i = 0; i < count; i++) {
        add_keys(&made, &sources[i], seconds);
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        model->nodes[i].translation = glms_vec3_scale(model->nodes[i].translation, (float)scale);
    }
    for (uint32_t i = 0; i < model->vertex_count; i++) {
        model->vertices[i].position = glms_vec3_scale(model->vertices[i].position, (float)scale);
    }
    snprintf(described, sizeof described, "%s at %g keys a second, mode %d, scale %g", clip, rate, (int)mode,
             scale);
    return made;
}

delivery random_delivery(const char *name) {
    static const char *const clips[] = {"Walk", "Run", "WalkTravel", "RunTravel"};
    static const double rates[] = {24, 25, 30, 50, 60, 120};
    const char *clip = clips[random_index(COUNT_OF(clips))];
    const double rate = rates[random_index(COUNT_OF(rates))];
    const sinew_interpolation mode = (sinew_interpolation)random_index(3);
    return deliver(figure_create(), clip, name, rate, mode, pow(10, random_from(-2, 2)));
}

uint32_t node_named(const kit_model *model, const char *name) {
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (strcmp(model->nodes[i].name, name) == 0) {
            return i;
        }
    }
    FAIL("there is no node %s", name);
}

kit_channel *channel_of(const delivery *made, const char *node, sinew_path path) {
    for (uint32_t i = 0; i < made->model->channel_count; i++) {
        kit_channel *channel = &made->model->channels[i];
        if (channel->target.node == node_named(made->model, node) && channel->target.path == path) {
            return channel;
        }
    }
    FAIL("no channel drives %s", node);
}

float *key_value(const kit_channel *channel, uint32_t key) {
    const size_t slot = channel->interpolation == SINEW_INTERPOLATION_CUBICSPLINE ? 3 * (size_t)key + 1 : key;
    return channel->values + slot * channel->target.width;
}

void copy_clip(const delivery *made, const char *name) {
    kit_begin_animation(made->model, name);
    for (uint32_t i = made->model->channel_count; i-- > 0;) {
        const kit_channel *source = &made->model->channels[i];
        kit_add_channel(made->model, source->target, source->interpolation, source->key_count, source->times,
                        source->values);
    }
}

static void hide_node(char *json, const char *name) {
    static const char scale[] = "\"scale\":[0,0,0]";
    char quoted[64];
    snprintf(quoted, sizeof quoted, "\"%s\"", name);
    char *node = strstr(json, quoted);
    char *start = node ? strstr(node, "\"translation\"") : NULL;
    char *end = start ? strchr(start, ']') : NULL;
    CHECK(end);
    memset(start, ' ', (size_t)(end + 1 - start));
    memcpy(start, scale, sizeof scale - 1);
}

const sinew_review *review_delivery(delivery made, const char *profile, const char *hidden) {
    static char bytes[1 << 21];
    char path[512];
    snprintf(path, sizeof path, PROFILES "delivery-%ld.glb", (long)getpid());
    CHECK_OK(kit_write_glb(made.model, path, &last_error));
    free(made.model);
    FILE *file = fopen(path, "rb");
    CHECK(file);
    const size_t size = fread(bytes, 1, sizeof bytes - 1, file);
    fclose(file);
    remove(path);
    if (hidden) {
        hide_node(bytes + 20, hidden);
    }
    sinew_profile *loaded = NULL;
    if (profile) {
        CHECK_OK(load_profile(profile, &loaded, &last_error));
    }
    forget_delivery();
    CHECK_OK(sinew_review_load(bytes, size, &(sinew_review_options){.profile = loaded}, &last_review,
                               &last_error));
    sinew_profile_destroy(loaded);
    return last_review;
}

void forget_delivery(void) {
    sinew_review_destroy(last_review);
    last_review = NULL;
}

const sinew_finding *expect_only(const sinew_review *review, const char *code) {
    const sinew_finding *found = NULL;
    for (uint32_t i = 0; i < sinew_review_finding_count(review, SINEW_SEVERITY_WARNING); i++) {
        const sinew_finding *finding = sinew_review_finding(review, i);
        if (found || !code || strcmp(finding->code, code) != 0) {
            FAIL("%s: unexpected %s: %s", described, finding->code, finding->message);
        }
        found = finding;
    }
    if (code && !found) {
        FAIL("%s: no %s", described, code);
    }
    return found;
}
