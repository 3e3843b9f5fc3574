/* Each rule, raised by one change to a clean skinned and morphed model. JSON here uses ' for ". */
#include "gltf/fixture.h"
#include "review/validate/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Accessors 0 to 7, in this order; 7 is also read as sparse indices. */
typedef struct data {
    float times[2], turns[8], positions[6], weights[8], binds[32], deltas[6];
    uint8_t joints[8], spare[4];
} data;

static const data clean_data = {
    {0, 1},
    {0, 0, 0, 1, 0, 0, 1, 0},
    {0, 0, 0, 1, 2, 3},
    {1, 0, 0, 0, 0.5F, 0.5F, 0, 0},
    {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
    {0},
    {0, 0, 0, 0, 0, 1, 0, 0},
    {1, 0, 2, 0}};

/* Node 0 wears the skin, whose joints are node 1 and its child 2. Node 3 is in no scene. */
static const char clean_json[] =
    "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0,1]}],'buffers':[{'byteLength':260,'uri':'data.bin'}],"
    "'bufferViews':[{'buffer':0,'byteLength':8},{'buffer':0,'byteOffset':8,'byteLength':32},"
    "{'buffer':0,'byteOffset':40,'byteLength':24},{'buffer':0,'byteOffset':64,'byteLength':32},"
    "{'buffer':0,'byteOffset':96,'byteLength':128},{'buffer':0,'byteOffset':224,'byteLength':24},"
    "{'buffer':0,'byteOffset':248,'byteLength':8},{'buffer':0,'byteOffset':256,'byteLength':4}],"
    "'accessors':[{'bufferView':0,'componentType':5126,'type':'SCALAR','count':2,'min':[0],'max':[1]},"
    "{'bufferView':1,'componentType':5126,'type':'VEC4','count':2},"
    "{'bufferView':2,'componentType':5126,'type':'VEC3','count':2,'min':[0,0,0],'max':[1,2,3]},"
    "{'bufferView':3,'componentType':5126,'type':'VEC4','count':2},"
    "{'bufferView':4,'componentType':5126,'type':'MAT4','count':2},"
    "{'bufferView':5,'componentType':5126,'type':'VEC3','count':2,'min':[0,0,0],'max':[0,0,0]},"
    "{'bufferView':6,'componentType':5121,'type':'VEC4','count':2},"
    "{'bufferView':7,'componentType':5121,'type':'SCALAR','count':4}],"
    "'meshes':[{'weights':[0],'primitives':[{'mode':0,'attributes':{'POSITION':2,'JOINTS_0':6,'WEIGHTS_0':3},"
    "'targets':[{'POSITION':5}]}]}],'skins':[{'joints':[1,2],'skeleton':1,'inverseBindMatrices':4}],"
    "'nodes':[{'mesh':0,'skin':0},{'children':[2]},{'name':'tip'},{'name':'spare'}],"
    "'animations':[{'samplers':[{'input':0,'output':1}],"
    "'channels':[{'sampler':0,'target':{'node':2,'path':'rotation'}}]}]}";

typedef struct change {
    const char *old, *new;
    size_t at; /* The offset, plus 1, of a number in the data that becomes `value`. */
    float value;
    const char *findings[5]; /* All of them, in order; each is the start of "CODE pointer: message". */
} change;

#define SWAP(from, to) .old = (from), .new = (to)
#define ADD(after, more) SWAP(after, after "," more)
#define SET(member, to) .at = offsetof(data, member) + 1, .value = (to)
#define GIVES(...) .findings = {__VA_ARGS__}
#define S " /animations/0/samplers/0"
#define C " /animations/0/channels/0"
#define X C "/target/extensions/KHR_animation_pointer:"
#define P " /meshes/0/primitives/0"
#define V P "/attributes"
#define BINDS " /skins/0/inverseBindMatrices:"
#define TIP "'name':'tip'"
#define SPARE "'name':'spare'"
#define TARGET "'node':2,'path':'rotation'"
#define TO_TIP "'extensions':{'KHR_animation_pointer':{'pointer':'/nodes/2/rotation'}}"
#define SPARSE(count, offset)                                                                \
    ADD("'max':[0,0,0]", "'sparse':{'count':" count ",'values':{'bufferView':5},'indices':{" \
                         "'bufferView':7,'componentType':5121,'byteOffset':" offset "}}")

static const change changes[] = {
    {GIVES(NULL)},
    {ADD(TIP, "'extras':[-123456789012345678901234567890,'\\'',18446744073709551616]")},
    {SWAP("'bufferView':0,", "")},
    {SWAP("'bufferView':1,", "")},
    {SWAP("'bufferView':3,", "")},
    {SWAP("'bufferView':4,", "")},
    {ADD(SPARE, "'matrix':[0,-2,0,0,3,0,0,0,0,0,-1,0,5,6,7,1]")},
    {SET(weights[0], 1.0000001F)},
    {SWAP("7,'componentType':5121,'type':'SCALAR','count':4",
          "6,'byteOffset':2,'componentType':5121,'type':'MAT2','count':1")},
    {SWAP("'SCALAR','count':2,'min':[0],'max':[1]", "'VEC2','count':1,'min':[0,1],'max':[0,1]"),
     GIVES("ANIMATION_SAMPLER_INPUT_ACCESSOR_INVALID_FORMAT" S "/input:",
           "ANIMATION_SAMPLER_OUTPUT_ACCESSOR_INVALID_COUNT" C "/sampler:")},
    {SWAP(",'max':[1]", ""), GIVES("ANIMATION_SAMPLER_INPUT_ACCESSOR_WITHOUT_BOUNDS" S "/input:")},
    {SWAP("'count':4}],'meshes'", "'count':4}],'cameras':[],'meshes'"), GIVES("EMPTY_ENTITY /cameras:")},
    {ADD("'byteOffset':8", "'byteStride':16"),
     GIVES("ANIMATION_SAMPLER_ACCESSOR_WITH_BYTESTRIDE" S "/output:")},
    {SWAP("'rotation'", "'scale'"), GIVES("ANIMATION_SAMPLER_OUTPUT_ACCESSOR_INVALID_FORMAT" C "/sampler:")},
    {ADD("'output':1", "'interpolation':'CUBICSPLINE'"),
     GIVES("ANIMATION_SAMPLER_OUTPUT_ACCESSOR_INVALID_COUNT" C "/sampler:")},
    {ADD("'output':1", "'interpolation':1"), GIVES("TYPE_MISMATCH" S "/interpolation:")},
    {ADD(TARGET "}}", "{'sampler':0,'target':{" TARGET "}}"),
     GIVES("ANIMATION_DUPLICATE_TARGETS" C "/target:")},
    {ADD(TIP, "'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,1,0,0,1]"),
     GIVES("ANIMATION_CHANNEL_TARGET_NODE_MATRIX" C "/target:")},
    {SWAP("'rotation'", "'weights'"),
     GIVES("ANIMATION_CHANNEL_TARGET_NODE_WEIGHTS_NO_MORPHS" C "/target:",
           "ANIMATION_SAMPLER_OUTPUT_ACCESSOR_INVALID_FORMAT" C "/sampler:")},
    {SWAP("'node':2", "'node':0"), GIVES("ANIMATION_CHANNEL_TARGET_NODE_SKIN" C "/target/path:")},
    {SWAP(TARGET, "'node':2,'path':'pointer'," TO_TIP),
     GIVES("KHR_ANIMATION_POINTER_ANIMATION_CHANNEL_TARGET_NODE" X, "INCOMPLETE_EXTENSION_SUPPORT" X)},
    {SWAP("'node':2", TO_TIP),
     GIVES("KHR_ANIMATION_POINTER_ANIMATION_CHANNEL_TARGET_PATH" X, "INCOMPLETE_EXTENSION_SUPPORT" X)},
    {ADD("'sampler':0", TO_TIP), GIVES("UNEXPECTED_EXTENSION_OBJECT" C "/extensions/KHR_animation_pointer:")},
    {SWAP("'node':2", "'node':9"), SET(turns[3], 2),
     GIVES("UNRESOLVED_REFERENCE" C "/target/node:",
           "ACCESSOR_ANIMATION_SAMPLER_OUTPUT_NON_NORMALIZED_QUATERNION" C
           "/sampler: the rotation of key 0 has length 2, not 1")},
    {ADD("'output':1}", "{'input':0,'output':1}"), GIVES("UNUSED_OBJECT /animations/0/samplers/1:")},
    {ADD(SPARE, "'children':[3]"), GIVES("NODE_LOOP /nodes/3:")},
    {ADD(SPARE, "'children':[2]"), GIVES("NODE_PARENT_OVERRIDE /nodes/3/children/0:")},
    {SWAP("[0,1]", "[0,1,2]"), GIVES("SCENE_NON_ROOT_NODE /scenes/0/nodes/2:")},
    {SWAP("'count':4", "'count':5"), GIVES("ACCESSOR_TOO_LONG /accessors/7:")},
    {SWAP("5121,'type':'SCALAR','count':4", "5123,'type':'SCALAR','count':1,'byteOffset':1"),
     GIVES("ACCESSOR_OFFSET_ALIGNMENT /accessors/7/byteOffset:",
           "ACCESSOR_TOTAL_OFFSET_ALIGNMENT /accessors/7:")},
    {SWAP("'bufferView':7", "'byteOffset':0"), GIVES("UNSATISFIED_DEPENDENCY /accessors/7/byteOffset:")},
    {SWAP(",'uri':'data.bin'", ""), GIVES("BUFFER_WITHOUT_DATA /buffers/0:")},
    {ADD(SPARE, "'weights':[1]"), GIVES("UNSATISFIED_DEPENDENCY /nodes/3/weights:")},
    {ADD(SPARE, "'skin':0"), GIVES("UNSATISFIED_DEPENDENCY /nodes/3/skin:")},
    {ADD("'JOINTS_0':6", "'JOINTS_0':99,'JOINTS_0':6")},
    {ADD("'JOINTS_0':6", "'JOINTS_1':6,'WEIGHTS_1':3"),
     GIVES("ACCESSOR_JOINTS_INDEX_DUPLICATE" V
           "/JOINTS_1: vertex 0 weights joint 0 twice (2 of 2 vertices)")},
    {ADD("'mode':0", "'extensions':{'KHR_draco_mesh_compression':{'bufferView':8,'attributes':{}}}"),
     GIVES("UNRESOLVED_REFERENCE" P "/extensions/KHR_draco_mesh_compression/bufferView:")},
    {SWAP("260", "264"), GIVES("BUFFER_BYTE_LENGTH_MISMATCH /buffers/0:")},
    {SPARSE("3", "0"), GIVES("ACCESSOR_SPARSE_COUNT_OUT_OF_RANGE /accessors/5/sparse/count:",
                             "ACCESSOR_TOO_LONG /accessors/5/sparse/values:")},
    {SPARSE("2", "0"), GIVES("ACCESSOR_SPARSE_INDICES_NON_INCREASING /accessors/5/sparse:")},
    {SPARSE("2", "1"), GIVES("ACCESSOR_SPARSE_INDEX_OOB /accessors/5/sparse:")},
    {SWAP("'min':[0],'max':[1]", "'min':[-0.5],'max':[0]"), SET(times[1], -0.5F),
     GIVES("ACCESSOR_ANIMATION_INPUT_NEGATIVE" S "/input: key 1 is at -0.5 s",
           "ACCESSOR_ANIMATION_INPUT_NON_INCREASING" S "/input:")},
    {SWAP("'output':1", "'output':3"),
     GIVES("ACCESSOR_USAGE_OVERRIDE" S "/output: accessor 3 holds both vertex data and key values",
           "ACCESSOR_ANIMATION_SAMPLER_OUTPUT_NON_NORMALIZED_QUATERNION" C)},
    {SET(turns[0], NAN), GIVES("ACCESSOR_INVALID_FLOAT /accessors/1:")},
    {SET(positions[4], 1.5F), GIVES("ACCESSOR_MAX_MISMATCH /accessors/2/max/1:")},
    {SET(positions[4], 2.5F),
     GIVES("ACCESSOR_MAX_MISMATCH /accessors/2/max/1:",
           "ACCESSOR_ELEMENT_OUT_OF_MAX_BOUND /accessors/2/max/1: element 1 has 2.5, "
           "beyond the declared max of 2 (1 of 2 elements)")},
    {SET(positions[2], -1), GIVES("ACCESSOR_MIN_MISMATCH /accessors/2/min/2:",
                                  "ACCESSOR_ELEMENT_OUT_OF_MIN_BOUND /accessors/2/min/2:")},
    {SET(binds[23], 0.25F), GIVES("ACCESSOR_INVALID_IBM" BINDS " the last row of matrix 1 is 0 0.25 0 1")},
    {SET(joints[5], 2),
     GIVES("ACCESSOR_JOINTS_INDEX_OOB" V "/JOINTS_0: vertex 1 names joint 2, but the last of "
           "skin 0 is 1 (1 of 2 vertices)",
           "ACCESSOR_WEIGHTS_NON_NORMALIZED" V "/WEIGHTS_0:")},
    {SET(joints[5], 0), GIVES("ACCESSOR_JOINTS_INDEX_DUPLICATE" V "/JOINTS_0:",
                              "ACCESSOR_WEIGHTS_NON_NORMALIZED" V "/WEIGHTS_0:")},
    {SET(joints[3], 1), GIVES("ACCESSOR_JOINTS_USED_ZERO_WEIGHT" V "/JOINTS_0:")},
    {SET(weights[5], -0.5F),
     GIVES("ACCESSOR_WEIGHTS_NEGATIVE" V "/WEIGHTS_0:", "ACCESSOR_WEIGHTS_NON_NORMALIZED" V "/WEIGHTS_0:")},
    {SET(weights[0], 1.0000003F), GIVES("ACCESSOR_WEIGHTS_NON_NORMALIZED" V "/WEIGHTS_0: vertex 0")},
    {SWAP("'MAT4','count':2", "'MAT4','count':1"), GIVES("INVALID_IBM_ACCESSOR_COUNT" BINDS)},
    {SWAP("MAT4", "MAT3"), GIVES("SKIN_IBM_INVALID_FORMAT" BINDS)},
    {ADD("'byteOffset':96", "'byteStride':64"), GIVES("SKIN_IBM_ACCESSOR_WITH_BYTESTRIDE" BINDS)},
    {SWAP("[1,2],'skeleton':1", "[1,3]"), GIVES("SKIN_NO_COMMON_ROOT /skins/0/joints:")},
    {SWAP("[1,2],", "[1,1],"), GIVES("DUPLICATE_ELEMENTS /skins/0/joints/1:")},
    {SWAP("'skeleton':1", "'skeleton':2"), GIVES("SKIN_SKELETON_INVALID /skins/0/skeleton:")},
    {SWAP(",'JOINTS_0':6,'WEIGHTS_0':3", ""), GIVES("NODE_SKIN_WITH_NON_SKINNED_MESH /nodes/0:")},
    {ADD("[0,1]}", "{'nodes':[0]}"), GIVES("NODE_SKIN_NO_SCENE /nodes/0: scene 1")},
    {SWAP(",'skin':0", ""), GIVES("NODE_SKINNED_MESH_WITHOUT_SKIN /nodes/0:")},
    {ADD("'skin':0", "'scale':[1,1,1],'rotation':[0,0,0,1],'translation':[0,0,0]")},
    {ADD("'skin':0", "'scale':[1,2,1]"), GIVES("NODE_SKINNED_MESH_LOCAL_TRANSFORMS /nodes/0:")},
    {ADD(TIP, "'mesh':0,'skin':0},{'scale':[2,2,2],'children':[4]},{'children':[5]},{'mesh':0,'skin':0"),
     GIVES("NODE_SKINNED_MESH_NON_ROOT /nodes/2:", "NODE_SKINNED_MESH_NON_ROOT /nodes/5:",
           "NODE_SKINNED_MESH_PARENT_TRANSFORMS /nodes/5: node 3", "ANIMATION_CHANNEL_TARGET_NODE_SKIN")},
    {ADD("'skin':0", "'weights':[0,0]"),
     GIVES("NODE_WEIGHTS_INVALID /nodes/0/weights:", "UNUSED_MESH_WEIGHTS /meshes/0/weights:")},
    {ADD(SPARE, "'scale':[1,1,1],'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,1,0,0,1]"),
     GIVES("NODE_MATRIX_TRS /nodes/3/matrix:")},
    {ADD(SPARE, "'matrix':[1,0,0,0,1,1,0,0,0,0,1,0,0,0,0,1]"),
     GIVES("NODE_MATRIX_NON_TRS /nodes/3/matrix: the matrix shears: its x and y axes meet at 45 degrees")},
    {ADD(SPARE, "'matrix':[1,0,0,1,0,1,0,0,0,0,1,0,0,0,0,1]"), GIVES("NODE_MATRIX_NON_TRS /nodes/3/matrix:")},
    {ADD(SPARE, "'matrix':[1,0,0,0,0,0,0,0,0,0,1,0,0,0,0,1]"), GIVES("NODE_MATRIX_NON_TRS /nodes/3/matrix:")},
    {ADD(SPARE, "'rotation':[0,0,0,0.99]"), GIVES("ROTATION_NON_UNIT /nodes/3/rotation:")},
    {SWAP("'weights':[0]", "'weights':[0,0]"), GIVES("MESH_INVALID_WEIGHTS_COUNT /meshes/0/weights:")},
    {ADD("{'POSITION':5}]}", "{'mode':0,'attributes':{'POSITION':2}}"),
     GIVES("MESH_PRIMITIVES_UNEQUAL_TARGETS_COUNT /meshes/0/primitives/1:")},
    {ADD("'JOINTS_0':6", "'JOINTS_1':6"),
     GIVES("MESH_PRIMITIVE_JOINTS_WEIGHTS_MISMATCH" V ":", "NODE_SKIN_WITH_NON_SKINNED_MESH /nodes/0:")},
    {SWAP("'JOINTS_0':6", "'JOINTS_0':3"),
     GIVES("MESH_PRIMITIVE_ATTRIBUTES_ACCESSOR_INVALID_FORMAT" V "/JOINTS_0:")},
    {SWAP("5121,'type':'VEC4','count':2", "5121,'type':'VEC4','count':1"),
     GIVES("MESH_PRIMITIVE_UNEQUAL_ACCESSOR_COUNT" V "/JOINTS_0:")},
    {SWAP("'POSITION':5", "'NORMAL':5"),
     GIVES("MESH_PRIMITIVE_MORPH_TARGET_NO_BASE_ACCESSOR" P "/targets/0/NORMAL:")},
    {SWAP("2,'min':[0,0,0],'max':[0,0,0]", "1,'min':[0,0,0],'max':[0,0,0]"),
     GIVES("MESH_PRIMITIVE_MORPH_TARGET_INVALID_ATTRIBUTE_COUNT" P "/targets/0/POSITION:")},
    {ADD("'output':1}],'channels':[{'sampler':0,'target':{" TARGET "}}]}]",
         "'animations':[{'samplers':[{'input':0,'output':1,'interpolation':'CUBICSPLINE'}],'channels':[{'"
         "sampler':0,"
         "'target':{'node':0,'path':'rotation'}}]}],'skins':[],'meshes':[],'nodes':[{}],'scenes':[{}],'"
         "accessors':[{"
         "'componentType':5126,'type':'SCALAR','count':1,'min':[0],'max':[0]},{'componentType':5126,'type':'"
         "VEC4','count':3}]"),
     GIVES("ANIMATION_SAMPLER_INPUT_ACCESSOR_TOO_FEW_ELEMENTS" S "/input:", "EMPTY_ENTITY /meshes:",
           "EMPTY_ENTITY /skins:")}};

typedef struct findings {
    char lines[8][512];
    size_t count;
} findings;

static void note_finding(void *user, const snw_finding *finding) {
    findings *found = user;
    (void)snprintf(found->lines[found->count++ % SNW_COUNT_OF(found->lines)], sizeof found->lines[0],
                   "%s %s: %s", snw_rules[finding->rule].code, finding->pointer, finding->message);
}

static bool read_data(void *user, const char *path, const void **bytes, size_t *size) {
    (void)path;
    *bytes = user;
    *size = sizeof(data);
    return true;
}

static sinew_status check_file(const file *input, data numbers, uint64_t decoded_bytes, findings *found) {
    const sinew_files files = {.read = read_data, .user = &numbers};
    snw_document document;
    snw_document_init(&document,
                      &(sinew_load_options){.files = &files, .limits.decoded_bytes = decoded_bytes},
                      (snw_sink){note_finding, found});
    (void)snw_document_read(&document, input->bytes, input->size, NULL);
    snw_check_all(&document);
    const sinew_status status = document.arena.status;
    snw_document_free(&document);
    return status;
}

static findings check_change(const change *made) {
    const char *old = made->old ? made->old : "";
    const char *at = strstr(clean_json, old);
    char json[sizeof(file)];
    if (!at) {
        abort();
    }
    (void)snprintf(json, sizeof json, "%.*s%s%s", (int)(at - clean_json), clean_json,
                   made->old ? made->new : "", at + strlen(old));
    data numbers = clean_data;
    if (made->at > offsetof(data, joints)) {
        ((uint8_t *)&numbers)[made->at - 1] = (uint8_t)made->value;
    } else if (made->at) {
        memcpy((uint8_t *)&numbers + made->at - 1, &made->value, sizeof made->value);
    }
    const file input = make_text(json);
    findings found = {0};
    CHECK_EQUAL(check_file(&input, numbers, 0, &found), SINEW_OK);
    return found;
}

static void each_change_gives_its_findings_and_no_others(void) {
    size_t wrong = 0;
    for (size_t i = 0; i < SNW_COUNT_OF(changes); i++) {
        const findings found = check_change(&changes[i]);
        for (size_t k = 0; k < SNW_COUNT_OF(changes[i].findings); k++) {
            const char *wanted = changes[i].findings[k];
            if (wanted ? strncmp(found.lines[k], wanted, strlen(wanted)) != 0 : k < found.count) {
                printf("change %zu: wanted \"%s\", got \"%s\"\n", i, wanted ? wanted : "", found.lines[k]);
                wrong++;
            }
        }
    }
    CHECK_EQUAL(wrong, 0);
}

static void check_first_finding(const file *input, const char *code) {
    findings found = {0};
    CHECK_EQUAL(check_file(input, clean_data, 0, &found), SINEW_OK);
    found.lines[0][strcspn(found.lines[0], " ")] = '\0';
    CHECK_STRING(found.lines[0], code);
}

static void a_damaged_container_has_its_code(void) {
    enum {
        MAGIC = 0x46546C67,
        JSON = 0x4E4F534A,
        BIN = 0x004E4942,
        BRACES = 0x20207D7B
    };
    static const struct {
        const char *code;
        size_t size;
        uint32_t words[10];
    } containers[] = {{"GLB_UNEXPECTED_END_OF_HEADER", 8, {MAGIC, 2}},
                      {"GLB_INVALID_MAGIC", 24, {MAGIC ^ 0x20, 2, 24, 4, JSON, BRACES}},
                      {"GLB_INVALID_VERSION", 24, {MAGIC, 1, 24, 4, JSON, BRACES}},
                      {"GLB_LENGTH_TOO_SMALL", 12, {MAGIC, 2, 12}},
                      {"GLB_UNEXPECTED_END_OF_CHUNK_HEADER", 16, {MAGIC, 2, 24, 4}},
                      {"GLB_UNEXPECTED_END_OF_CHUNK_DATA", 22, {MAGIC, 2, 24, 4, JSON, BRACES}},
                      {"GLB_LENGTH_MISMATCH", 28, {MAGIC, 2, 24, 4, JSON, BRACES}},
                      {"GLB_CHUNK_TOO_BIG", 24, {MAGIC, 2, 20, 4, JSON, BRACES}},
                      {"GLB_CHUNK_LENGTH_UNALIGNED", 22, {MAGIC, 2, 22, 2, JSON, BRACES}},
                      {"GLB_EMPTY_CHUNK", 20, {MAGIC, 2, 20, 0, JSON}},
                      {"GLB_UNEXPECTED_FIRST_CHUNK", 24, {MAGIC, 2, 24, 4, BIN}},
                      {"GLB_DUPLICATE_CHUNK", 36, {MAGIC, 2, 36, 4, JSON, BRACES, 4, JSON, BRACES}}};
    for (size_t i = 0; i < SNW_COUNT_OF(containers); i++) {
        file glb = {.size = containers[i].size};
        memcpy(glb.bytes, containers[i].words, glb.size);
        check_first_finding(&glb, containers[i].code);
    }
}

static void running_out_of_room_blames_nothing_on_the_file(void) {
    const file input = make_text(clean_json);
    sinew_status status = SINEW_ERROR_LIMIT;
    for (uint64_t decoded_bytes = 64; status == SINEW_ERROR_LIMIT; decoded_bytes += 256) {
        findings found = {0};
        status = check_file(&input, clean_data, decoded_bytes, &found);
        CHECK_EQUAL(found.count, 0);
    }
    CHECK_EQUAL(status, SINEW_OK);
}

int main(void) {
    const test_case tests[] = {TEST(each_change_gives_its_findings_and_no_others),
                               TEST(a_damaged_container_has_its_code),
                               TEST(running_out_of_room_blames_nothing_on_the_file)};
    return run_tests_once(tests, COUNT_OF(tests));
}
