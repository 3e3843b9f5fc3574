#include "supplied.h"

#include <stdio.h>

static sinew_review *last_review;

static void requote(char *text) {
    for (; (text = strchr(text, '\'')); text++) {
        *text = '"';
    }
}

sinew_status load_profile(const char *json, sinew_profile **out, sinew_error *error) {
    char text[1024];
    snprintf(text, sizeof text, "%s", json);
    requote(text);
    return sinew_profile_load(text, strlen(text), NULL, out, error);
}

static const char *or_else(const char *text, const char *otherwise) {
    return text ? text : otherwise;
}

static void write_json(supplied file, char *text, size_t capacity) {
    const char *path = or_else(file.path, "translation");
    const size_t width = strcmp(path, "rotation") == 0 ? 4 : 3;
    snprintf(text, capacity,
             "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0,2]},{'name':'store','nodes':[3]}],"
             "'nodes':[{'name':'base','children':[1]},{'name':'arm','mesh':0},{'name':'helper'},"
             "{'name':'spare','mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':2}}]}],"
             "'buffers':[{'byteLength':512}],'bufferViews':[{'buffer':0,'byteLength':512}],'accessors':["
             "{'bufferView':0,'componentType':5126,'type':'SCALAR','count':%zu,'min':[%.9g],'max':[%.9g]},"
             "{'bufferView':0,'byteOffset':64,'componentType':5126,'type':'VEC%zu','count':%zu},"
             "{'componentType':5126,'type':'VEC3','count':3,'min':[0,0,0],'max':[0,0,0]}],"
             "'animations':[{'name':'Pick','samplers':[{'input':0,'output':1%s%s%s}],"
             "'channels':[{'sampler':0,'target':{'node':%u,'path':'%s'}}%s]}%s]%s}",
             file.times_count, file.times[0], file.times[file.times_count - 1], width,
             file.values_count / width, file.mode ? ",'interpolation':'" : "", or_else(file.mode, ""),
             file.mode ? "'" : "", file.node, path, or_else(file.channels, ""), or_else(file.clips, ""),
             or_else(file.top, ""));
    requote(text);
}

sinew_status try_review(supplied file, sinew_review **out) {
    struct {
        uint32_t header[5];
        char json[2048];
        uint32_t chunk[2];
        float times[16], values[112];
    } glb = {{0x46546C67, 2, sizeof glb, sizeof glb.json, 0x4E4F534A}, "", {512, 0x004E4942}, {0}, {0}};
    write_json(file, glb.json, sizeof glb.json);
    const size_t size = strlen(glb.json);
    memset(glb.json + size, ' ', sizeof glb.json - size);
    memcpy(glb.times, file.times, file.times_count * sizeof(float));
    memcpy(glb.values, file.values, file.values_count * sizeof(float));
    sinew_profile *profile = NULL;
    if (file.profile) {
        CHECK_EQUAL(load_profile(file.profile, &profile, NULL), SINEW_OK);
    }
    file.options.profile = profile;
    const sinew_status status = sinew_review_load(&glb, sizeof glb, &file.options, out, NULL);
    sinew_profile_destroy(profile);
    return status;
}

void forget_review(void) {
    sinew_review_destroy(last_review);
    last_review = NULL;
}

const sinew_review *review_of(supplied file) {
    forget_review();
    CHECK_EQUAL(try_review(file, &last_review), SINEW_OK);
    return last_review;
}

const sinew_finding *finding_of(const sinew_review *review, const char *code) {
    const sinew_finding *finding = sinew_review_finding(review, 0);
    for (uint32_t i = 1; finding && strcmp(finding->code, code) != 0; i++) {
        finding = sinew_review_finding(review, i);
    }
    return finding;
}

double measured(const sinew_review *review, const char *code, const char *name) {
    const sinew_finding *finding = finding_of(review, code);
    for (uint32_t i = 0; finding && i < finding->measurement_count; i++) {
        if (strcmp(finding->measurements[i].name, name) == 0) {
            return finding->measurements[i].value;
        }
    }
    FAIL("there is no %s with \"%s\"", code, name);
    return 0;
}

bool mentions(snw_strings sentences, const char *text) {
    for (size_t i = 0; i < sentences.count; i++) {
        if (strstr(sentences.items[i], text)) {
            return true;
        }
    }
    return false;
}
