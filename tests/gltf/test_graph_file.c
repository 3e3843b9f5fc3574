/* Graph files: what each key means, what is refused, and that saving loses nothing. */
#include "gltf/fixture.h"
#include "sinew/graph_file.h"

#define WALK "'type':'clip','animation':'Walk'"
#define ONE(keys) "{'nodes':{'a':{" keys "}}}"

/* In normal form, less its white space. The third node's name is the second's, and the fourth's is "2". */
static const char everything[] =
    "{'version':1,'root':'top','parameters':{'p':0},'root_motion':{'node':'hips','axes':['y','yaw']},'nodes':"
    "{"
    "'a':{" WALK ",'speed':-0.1,'repeat':3,'sync':'none','stopped':true,'events':["
    "{'time':0.5,'name':'step','payload':'18446744073709551615','target':2}],'mask':{'exclude':['arm']}},"
    "'b\\u0000':{'type':'clip','animation':1,'weight':0.25,'reference':'first_frame','mask':{'others':0.5,'"
    "weights':{'hips':1,'02':0.75}}},"
    "'mix':{'type':'blend1d','children':['a','b\\u0000'],'parameter':'p','positions':[-1,2],'sync':'phase'},"
    "'top':{'type':'add','children':['mix','b\\u0000'],'mask':{'include':[2,'2']}}}}";

static const char whole_character[] =
    "{'version':1,'root':'look','parameters':{'x':0.5,'up':true,'jump':'trigger','y':0},'nodes':{"
    "'look':{'type':'aim','children':['stack'],'joints':['hips','arm'],'forward':[1,0,0]},"
    "'stack':{'type':'layer','children':['body','slot']},"
    "'slot':{'type':'slot','speed_parameter':'x','repeat':1,'weight_parameter':'up','space':'model','full_"
    "root_motion':true},"
    "'body':{'type':'machine','children':['plane','*'],'transitions':["
    "{'from':'*','to':'*','when':['jump'],'seconds':0.25,'easing':'steps(3,both)','blend':'inertial'},"
    "{'from':['*'],'to':'plane','when':['x>=1'],'at':0.5,'easing':'cubic_bezier(0.1,0,0.25,1)'}],'sync':'"
    "none'},"
    "'plane':{'type':'blend2d','children':['a','b'],'parameters':['x','y'],'positions':[[0,1],[2,3]],'feet':["
    "'arm',2],'sync':'own'},"
    "'a':{" WALK ",'range':[0.25,0.75],'markers':[{'time':0.125,'name':'L'}]},'b':{" WALK "},'*':{" WALK
    "}}}";

static sinew_asset *two_walks;

static void make_asset(void) {
    const sinew_node nodes[] = {
        {.name = "hips", .parent = SINEW_NONE}, {.name = "arm"}, {.name = "arm"}, {.name = "2"}};
    sinew_animation animations[2] = {{.name = "Walk"}, {.name = "Walk"}};
    sinew_asset_desc desc = {.animations = animations, .animation_count = 2};
    CHECK_EQUAL(sinew_rig_create(&(sinew_rig_desc){.nodes = nodes, .node_count = 4}, &desc.rig, NULL),
                SINEW_OK);
    for (size_t i = 0; i < 2; i++) {
        CHECK_EQUAL(sinew_clip_create(desc.rig, &(sinew_clip_desc){.name = "Walk", .duration = 1},
                                      &animations[i].clip, NULL),
                    SINEW_OK);
    }
    CHECK_EQUAL(sinew_asset_create(&desc, &two_walks, NULL), 0);
}

static void destroy_asset(void) {
    sinew_asset_destroy(two_walks);
}

static sinew_graph *load_graph(const sinew_asset *asset, const char *json, const sinew_allocator *allocator,
                               sinew_error *error) {
    const file text = make_text(json);
    sinew_graph *graph = NULL;
    sinew_graph_load(asset, text.bytes, text.size, NULL, &(sinew_load_options){.allocator = allocator},
                     &graph, error);
    return graph;
}

static bool keep_without_spaces(void *user, const char *bytes, size_t size) {
    file *kept = user;
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] != ' ' && bytes[i] != '\n') {
            kept->bytes[kept->size++] = (unsigned char)(bytes[i] == '"' ? '\'' : bytes[i]);
        }
    }
    return true;
}

static void every_key_is_read_and_saved(void) {
    sinew_graph *graph = load_graph(two_walks, everything, NULL, NULL);
    CHECK(graph);
    const sinew_graph_desc *desc = sinew_graph_describe(graph);
    const sinew_graph_node *a = &desc->nodes[0];
    const sinew_graph_node *b = &desc->nodes[1];
    CHECK_EQUAL(desc->root_motion->axes, SINEW_ROOT_Y | SINEW_ROOT_YAW);
    CHECK(*a->speed == -0.1F && a->repeat == 3 && a->unsynced && a->stopped && desc->nodes[2].sync);
    CHECK(a->events[0].payload == UINT64_MAX);
    CHECK(a->events[0].target == sinew_target_id(sinew_target_id(0, "hips", 0), "arm", 1));
    CHECK(a->mask->others == 1 && a->mask->entries[0].node == 1 && a->mask->entries[0].weight == 0);
    CHECK(b->mask->entries[1].node == 2 && b->mask->entries[1].weight == 0.75F);
    CHECK_EQUAL(desc->nodes[3].mask->entries[1].node, 3);
    CHECK(b->clip == sinew_asset_animation(two_walks, 1)->clip);
    file saved = {0};
    CHECK_EQUAL(sinew_graph_save(graph, two_walks, (sinew_writer){keep_without_spaces, &saved}, NULL),
                SINEW_OK);
    CHECK_STRING((const char *)saved.bytes, everything);
    sinew_graph_destroy(graph);
}

static bool keep(void *user, const char *bytes, size_t size) {
    file *kept = user;
    CHECK(size <= sizeof kept->bytes - kept->size);
    memcpy(kept->bytes + kept->size, bytes, size);
    kept->size += size;
    return true;
}

static void a_whole_character_survives_a_pack_and_saving(void) {
    sinew_graph *graph = load_graph(two_walks, whole_character, NULL, &last_error);
    CHECK(graph);
    const sinew_graph_node *nodes = sinew_graph_describe(graph)->nodes;
    const sinew_transition *leap = nodes[3].transitions;
    CHECK(!leap->from && leap->inertial && leap->easing.jump == SINEW_JUMP_BOTH && leap[1].at == 0.5F);
    CHECK(nodes[4].positions[2] == 2 && nodes[4].sync && nodes[4].unsynced && !nodes[3].sync &&
          nodes[2].model_space);
    file pack = {0};
    file saved = {0};
    const sinew_pack_contents contents = {.graphs = &(sinew_named_graph){"all", graph}, .graph_count = 1};
    CHECK_OK(sinew_pack_save(two_walks, &contents, (sinew_writer){keep, &pack}, &last_error));
    sinew_asset *asset = NULL;
    CHECK_OK(sinew_pack_load(pack.bytes, pack.size, NULL, &asset, &last_error));
    CHECK_OK(sinew_graph_save(sinew_asset_graph(asset, 0)->graph, asset,
                              (sinew_writer){keep_without_spaces, &saved}, &last_error));
    CHECK_STRING((const char *)saved.bytes, whole_character);
    sinew_asset_destroy(asset);
    sinew_graph_destroy(graph);
}

static void a_list_of_states_gives_a_transition_from_each(void) {
    sinew_graph *graph = load_graph(two_walks,
                                    "{'parameters':{'p':1,'q':false},'nodes':{'a':{" WALK "},'b':{" WALK
                                    "},'m':{'type':'machine','children':['a','b'],'transitions':[{'from':['a'"
                                    ",'b'],'to':'b','when':['p > 0','not q']}]}}}",
                                    NULL, NULL);
    CHECK(graph);
    const sinew_graph_node *machine = &sinew_graph_describe(graph)->nodes[2];
    CHECK_EQUAL(machine->transition_count, 2);
    CHECK_STRING(machine->transitions[1].from, "b");
    CHECK_STRING(machine->transitions[1].when, "p > 0 and not q");
    sinew_graph_destroy(graph);
}

static void the_root_is_found_wherever_it_stands(void) {
    sinew_graph *graph =
        load_graph(two_walks,
                   "{'nodes':{'a':{" WALK
                   ",'events':[{'time':0,'name':'','payload':7.0}]},'b':{'type':'blend','children':['a']}}}",
                   NULL, NULL);
    CHECK(graph);
    CHECK_EQUAL(sinew_graph_root(graph), 1);
    CHECK_EQUAL(sinew_graph_describe(graph)->nodes[0].events[0].payload, 7);
    sinew_graph_destroy(graph);
}

static void numbers_may_be_spelt_in_any_way(void) {
    sinew_graph *graph =
        load_graph(two_walks,
                   "\xEF\xBB\xBF{'version':1.0,'$schema':123456789012345678901234567890,\r\n'nodes':{'a':{'"
                   "type':'clip','animation':-0.0,"
                   "'repeat':1E+2,'weight':25e-2,'events':[{'time':-0,'name':'','payload':5e9},"
                   "{'time':0,'name':'','payload':18446744073709551615}]}}}\r\n",
                   NULL, NULL);
    CHECK(graph);
    const sinew_graph_node *a = sinew_graph_describe(graph)->nodes;
    CHECK(a->repeat == 100 && *a->weight == 0.25F);
    CHECK(a->events[0].payload == 5000000000 && a->events[1].payload == UINT64_MAX);
    sinew_graph_destroy(graph);
}

static void faults_are_named_with_their_place(void) {
    static const char *const cases[][3] = {
        {"[]", "", "must be a JSON object"},
        {"{'nodes':", "", "line 1"},
        {"\xFF\xFE{", "", "UTF-16"},
        {"{/* Walking. */}", "", "no comments"},
        {ONE("'type':'clip','animation':'Wa\xCC\x88lk'"), "/nodes/a/animation", "NFC or NFD"},
        {"{'version':2,'nodes':{}}", "/version", "must be 1"},
        {"{'node':{}}", "/node", "did you mean \"nodes\""},
        {"{'root':'wlak','nodes':{'walk':{" WALK "}}}", "/root", "did you mean \"walk\""},
        {"{'nodes':{'a/~':{'type':'blnd'}}}", "/nodes/a~1~0/type", "did you mean \"blend\""},
        {"{'nodes':{'a':{" WALK "},'a':{" WALK "}}}", "/nodes/a/name", "two nodes"},
        {"{'nodes':{'a':{" WALK "},'b':{" WALK "}}}", "/root", "could be \"a\" or \"b\""},
        {ONE("'type':'clip'"), "/nodes/a", "\"animation\" is missing"},
        {ONE("'type':'clip','animation':'Wakl'"), "/nodes/a/animation", "did you mean \"Walk\""},
        {ONE("'type':'clip','animation':2"), "/nodes/a/animation", "the file has 2"},
        {ONE(WALK ",'wieght':1"), "/nodes/a/wieght", "did you mean \"weight\""},
        {ONE(WALK ",'weight':1,'weight':2"), "/nodes/a/weight", "twice"},
        {ONE(WALK ",'weight':-1"), "/nodes/a/weight", "graph node \"a\""},
        {ONE(WALK ",'weight':'NaN'"), "/nodes/a/weight", "must be a number"},
        {ONE(WALK ",'weight':1e39"), "/nodes/a/weight", "too large"},
        {"{'parameters':{'p':'triger'},'nodes':{}}", "/parameters/p", "true, false or \"trigger\""},
        {ONE(WALK ",'range':[0,0]"), "/nodes/a/range", "end after"},
        {ONE(WALK ",'range':[0,2]"), "/nodes/a/range", "0 to 1 s"},
        {ONE(WALK ",'speed_parameter':'p'"), "/nodes/a/speed", "parameter \"p\""},
        {ONE("'type':'blend2d','children':['a'],'parameters':['x','y'],'positions':[[0,'1']]"),
         "/nodes/a/positions/0/1", "each of \"positions\""},
        {ONE("'type':'machine','children':['a'],'transitions':[{'from':'a','to':'a','at':0}]"),
         "/nodes/a/transitions/0/at", "above 0"},
        {ONE("'type':'machine','children':['a'],'transitions':[{'from':'a','to':'a','easing':'cubik_in'}]"),
         "/nodes/a/transitions/0/easing", "cubic_in"},
        {ONE(WALK ",'repeat':0"), "/nodes/a/repeat", "forever"},
        {ONE(WALK ",'children':[]"), "/nodes/a/children", "\"clip\" takes no \"children\""},
        {ONE(WALK ",'file':'other.glb'"), "/nodes/a/file", "no folder"},
        {ONE(WALK ",'mask':{'include':[0,'hip']}"), "/nodes/a/mask/include/1", "did you mean \"hips\""},
        {ONE(WALK ",'mask':{'include':[0],'exclude':['hips']}"), "/nodes/a/mask/exclude/0", "two weights"},
        {ONE(WALK ",'mask':{'weights':{'arm':1.5}}"), "/nodes/a/mask/weights/arm", "from 0 to 1"},
        {ONE(WALK ",'events':[{'time':0,'name':'','payload':-1}]"), "/nodes/a/events/0/payload", "64 bits"},
        {ONE("'type':'blend','children':['a']"), "/nodes/a/children", "cycle"},
        {ONE("'type':'blend1d','children':['a'],'parameter':'p','positions':[]"), "/nodes/a/positions",
         "1, not 0"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        sinew_error error = {0};
        CHECK(!load_graph(two_walks, cases[i][0], NULL, &error));
        CHECK_STRING(error.pointer, cases[i][1]);
        if (!strstr(error.message, cases[i][2])) {
            FAIL("%s gave: %s", cases[i][0], error.message);
        }
    }
}

static void *allocate_some(void *left, size_t size) {
    return (*(int *)left)-- > 0 ? test_malloc(size) : NULL;
}

static void release(void *left, void *memory) {
    (void)left;
    test_free(memory);
}

static void fail_each_allocation(const char *json) {
    sinew_graph *graph = NULL;
    for (int budget = 0; !graph; budget++) {
        int left = budget;
        sinew_error error = {0};
        graph = load_graph(two_walks, json, &(sinew_allocator){allocate_some, release, &left}, &error);
        CHECK_EQUAL(error.status, left < 0 ? SINEW_ERROR_OUT_OF_MEMORY : SINEW_OK);
    }
    sinew_graph_destroy(graph);
}

static void each_allocation_may_fail(void) {
    fail_each_allocation(everything);
    fail_each_allocation(whole_character);
}

static void keep_pointer(void *kept, const sinew_warning *warning) {
    if (strcmp(warning->code, "TRACKS_UNBOUND") == 0) {
        *(file *)kept = make_text(warning->pointer);
    }
}

static void *fail_one(void *left, size_t size) {
    return (*(int *)left)-- ? test_malloc(size) : NULL;
}

/* The other file's first channel binds to "hips", and its second to nothing. */
static void a_clip_from_a_file_survives_each_failed_allocation(void) {
    const file glb =
        make_glb((model){.node = ",'name':'hips'",
                         .top = ",'animations':[{'samplers':[{'input':0,'output':1}],'channels':["
                                "{'sampler':0,'target':{'node':1,'path':'scale'}},{'sampler':0,'target':{'"
                                "node':0,'path':'scale'}}]}]"});
    const file json = make_text(ONE("'type':'clip','file':'\xE6\xAD\xA9 1.glb','animation':0"));
    write_file(SCRATCH "\xE6\xAD\xA9 1.glb", glb.bytes, glb.size);
    write_file(SCRATCH "borrowing.json", json.bytes, json.size);
    sinew_graph *from_text;
    CHECK_EQUAL(sinew_graph_load(two_walks, json.bytes, json.size, SCRATCH ".", NULL, &from_text, NULL),
                SINEW_OK);
    sinew_graph_destroy(from_text);
    for (int turn = 0, left = -1; left < 0; turn++) {
        left = turn;
        file warned = {0};
        const sinew_load_options options = {.allocator = &(sinew_allocator){fail_one, release, &left},
                                            .warn = keep_pointer,
                                            .warn_user = &warned};
        sinew_graph *graph = (sinew_graph *)&warned;
        const sinew_status status =
            sinew_graph_load_file(two_walks, SCRATCH "borrowing.json", &options, &graph, NULL);
        CHECK_EQUAL(status, left < 0 ? SINEW_ERROR_OUT_OF_MEMORY : SINEW_OK);
        if (left < 0) {
            CHECK(!graph);
            continue;
        }
        const sinew_clip *clip = sinew_graph_describe(graph)->nodes[0].clip;
        CHECK(sinew_clip_track_count(clip) == 1 && sinew_clip_track(clip, 0)->node == 0);
        CHECK_STRING((const char *)warned.bytes, "/nodes/a/file");
        sinew_graph_destroy(graph);
    }
}

static bool read_models_buffer(void *user, const char *path, const void **data, size_t *size) {
    (void)user;
    (void)data;
    (void)size;
    FAIL("the host was asked for %s, which it would take for the model's own", path);
}

static void another_files_buffer_comes_from_beside_it(void) {
    const float keys[20] = {0, 1, 0, 1, 0, 0, 0, 2, 4, 6};
    const file glb = make_glb(
        (model){.node = ",'name':'hips'", .top = ",'buffers':[{'byteLength':80,'uri':'beside.bin'}]"});
    const file json = make_text(ONE("'type':'clip','file':'beside.glb','animation':0"));
    write_file(SCRATCH "beside.bin", keys, sizeof keys);
    write_file(SCRATCH "beside.glb", glb.bytes, glb.size);
    const sinew_load_options options = {.files = &(sinew_files){.read = read_models_buffer}};
    sinew_graph *graph;
    CHECK_OK(sinew_graph_load(two_walks, json.bytes, json.size, SCRATCH ".", &options, &graph, &last_error));
    sinew_graph_destroy(graph);
}

int main(void) {
    const test_case tests[] = {
        TEST(every_key_is_read_and_saved),
        TEST(a_whole_character_survives_a_pack_and_saving),
        TEST(a_list_of_states_gives_a_transition_from_each),
        TEST(the_root_is_found_wherever_it_stands),
        TEST(numbers_may_be_spelt_in_any_way),
        TEST(faults_are_named_with_their_place),
        TEST(each_allocation_may_fail),
        TEST(a_clip_from_a_file_survives_each_failed_allocation),
        TEST(another_files_buffer_comes_from_beside_it),
    };
    make_asset();
    const int result = run_tests_once(tests, COUNT_OF(tests));
    destroy_asset();
    return result;
}
