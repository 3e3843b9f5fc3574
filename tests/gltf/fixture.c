#include "gltf/fixture.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char *or_nothing(const char *text) {
    return text ? text : "";
}

file make_text(const char *json) {
    file made = {.size = strlen(json)};
    for (size_t i = 0; i < made.size; i++) {
        made.bytes[i] = (unsigned char)(json[i] == '\'' ? '"' : json[i]);
    }
    return made;
}

static void append(file *to, const void *bytes, size_t size) {
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
}

file make_glb(model changes) {
    char json[3000];
    const bool by_pointer = changes.target && strstr(changes.target, "KHR_animation_pointer");
    (void)snprintf(
        json, sizeof json,
        "{'asset':{'version':'2.0'},'buffers':[{'byteLength':80}],"
        "'bufferViews':[{'buffer':0,'byteLength':16},{'buffer':0,'byteOffset':16,'byteLength':64%s}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'type':'SCALAR','count':2%s},"
        "{'bufferView':1,'componentType':5126,'type':'VEC3','count':2%s},"
        "{'bufferView':0,'byteOffset':8,'componentType':5126,'type':'SCALAR','count':2,'min':[0],'max':[1]},"
        "{'componentType':5126,'type':'VEC3','count':2}],"
        "'meshes':[{'primitives':[{'attributes':{},'targets':[{},{}]}],'weights':[0.25,0.5]}],"
        "'nodes':[{'name':'Wheel'},{'name':'Wheel'%s}],"
        "'animations':[{'samplers':[{'input':0,'output':1%s}],"
        "'channels':[{'sampler':0,'target':{%s'path':'translation'%s}}]},"
        "{'samplers':[{'input':2,'output':3}],'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}]"
        "%s}   ",
        or_nothing(changes.view), changes.input ? changes.input : ",'min':[0],'max':[1]",
        or_nothing(changes.output), or_nothing(changes.node), or_nothing(changes.sampler),
        by_pointer ? "" : "'node':1,", or_nothing(changes.target), or_nothing(changes.top));
    float data[20] = {0, 1, 0, 1, 0, 0, 0, 2, 4, 6};
    if (changes.times) {
        memcpy(data, changes.times, 2 * sizeof(float));
    }
    if (changes.values) {
        memcpy(data + 4, changes.values, changes.values_size);
    }
    const file text = make_text(json);
    const uint32_t text_size = (uint32_t)text.size / 4 * 4;
    const uint32_t header[] = {0x46546C67, 2, 28 + text_size + (uint32_t)sizeof data, text_size, 0x4E4F534A};
    const uint32_t binary_header[] = {sizeof data, 0x004E4942};
    file made = {0};
    append(&made, header, sizeof header);
    append(&made, text.bytes, text_size);
    append(&made, binary_header, sizeof binary_header);
    append(&made, data, sizeof data);
    return made;
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *out = fopen(path, "wb");
    if (!out) {
        abort();
    }
    CHECK_EQUAL(fwrite(bytes, 1, size, out), size);
    CHECK_EQUAL(fclose(out), 0);
}

static void note_warning(void *user, const sinew_warning *warning) {
    loaded *result = user;
    const size_t used = strlen(result->warnings);
    (void)snprintf(result->warnings + used, sizeof result->warnings - used, "%s %s\n", warning->code,
                   warning->pointer);
}

loaded load_bytes(const file *input, sinew_load_options options) {
    loaded result = {0};
    options.warn = note_warning;
    options.warn_user = &result;
    result.status = sinew_gltf_load(input->bytes, input->size, &options, &result.asset, &result.error);
    return result;
}

loaded load_path(const char *path, sinew_load_options options) {
    loaded result = {0};
    options.warn = note_warning;
    options.warn_user = &result;
    result.status = sinew_gltf_load_file(path, &options, &result.asset, &result.error);
    return result;
}

loaded load_model(model changes) {
    const file glb = make_glb(changes);
    return load_bytes(&glb, DEFAULTS);
}

static void check_holds(const char *text, const char *part) {
    if (!strstr(text, part)) {
        FAIL("\"%s\" lacks \"%s\"", text, part);
    }
}

void check_plays(loaded result, const char *warning, double seconds, const double *expected) {
    CHECK_STRING(result.error.message, "");
    if (*warning) {
        check_holds(result.warnings, warning);
    } else {
        CHECK_STRING(result.warnings, "");
    }
    const sinew_clip *clip = NULL;
    double value[4] = {0};
    CHECK_EQUAL(sinew_asset_clip(result.asset, 0, &clip, NULL), SINEW_OK);
    CHECK_EQUAL(sinew_clip_sample_track(clip, 0, seconds, value, NULL), SINEW_OK);
    for (uint32_t i = 0; i < sinew_clip_track(clip, 0)->width; i++) {
        CHECK(fabs(value[i] - expected[i]) < 1e-6);
    }
    sinew_asset_destroy(result.asset);
}

void check_refused(loaded result, sinew_status status, const char *pointer, const char *cause) {
    check_holds(result.error.message, cause);
    CHECK_STRING(result.error.pointer, pointer);
    CHECK_EQUAL(result.status, status);
    CHECK(!result.asset);
}
