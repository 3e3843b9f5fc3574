/* The built-in profiles. Each states only what its source shows; none of these engines was run. */
#include "review/passes/profile.h"

#define TRS "\"translation\",\"rotation\",\"scale\""

typedef struct builtin {
    const char *names[4]; /* Its own, and then aliases. */
    const char *json;
} builtin;

static const builtin builtins[] = {
    {{"threejs", "three.js", "three"},
     "{\"name\":\"threejs\",\"source\":\"three.js without plug-ins, version not stated: mrdoob/three.js pull "
     "requests 6704, 12907, 16659, 22293 and 32096, and issue 26137\","
     "\"paths\":[" TRS ",\"weights\"],\"cubic\":\"exact\",\"max_influences\":4,\"max_joints\":\"none\","
     "\"max_morph_targets\":\"none\","
     "\"notes\":[\"Whether the receiver's graphics card has textures large enough for the joints and morph "
     "targets.\"]}"},
    {{"babylon", "babylonjs", "babylon.js"},
     "{\"name\":\"babylon\",\"source\":\"Babylon.js, version not stated: BabylonJS/Babylon.js pull requests "
     "2123, 7162 and 12767\","
     "\"paths\":[" TRS
     ",\"pointer\"],\"unknown_paths\":[\"weights\"],\"cubic\":\"exact\",\"max_influences\":8}"},
    {{"godot", "godot4"},
     "{\"name\":\"godot\",\"source\":\"Godot 4: godotengine/godot pull requests 86016, 94165 and 98703, and "
     "proposals 430 and 10164\","
     "\"paths\":[" TRS ",\"weights\",\"pointer\"],\"cubic\":\"resampled\",\"max_influences\":8,"
     "\"notes\":[\"Godot ignores a node's default morph weights.\"]}"},
    {{"bevy"},
     "{\"name\":\"bevy\",\"source\":\"Bevy at commit 4805ca792c (2026-08-22), read from its source\","
     "\"paths\":[" TRS ",\"weights\"],\"cubic\":\"exact\",\"max_influences\":4,\"max_joints\":256,"
     "\"max_morph_targets\":256,\"skips\":[\"sparse_times\"],"
     "\"lacks_extensions\":[\"KHR_draco_mesh_compression\",\"EXT_meshopt_compression\","
     "\"KHR_meshopt_compression\",\"KHR_mesh_quantization\"],"
     "\"notes\":[\"Bevy fails to load a file with animation pointers.\","
     "\"Whether Bevy has storage buffers, which lift its limit of 256 joints.\"]}"},
    {{"gltfast", "unity"},
     "{\"name\":\"gltfast\",\"source\":\"Unity glTFast at commit 35668bb7 (2025-11-14), read from its list "
     "of "
     "features and its source\","
     "\"paths\":[" TRS "],\"unknown_paths\":[\"weights\"],\"cubic\":\"exact\",\"max_influences\":4,"
     "\"skips\":[\"sparse_times\",\"sparse_values\"]}"},
    {{"raylib"},
     "{\"name\":\"raylib\",\"source\":\"raylib at commit abe23bf82 (2026-08-21), read from its source\","
     "\"paths\":[" TRS "],\"cubic\":\"off_spec\",\"max_influences\":4,\"max_joints\":256,\"max_skins\":1,"
     "\"max_morph_targets\":0,\"skips\":[\"quantized_rotations\",\"non_joints\"],"
     "\"notes\":[\"raylib samples every channel at 60 Hz, and a STEP channel never reaches its last "
     "key.\"]}"},
    {{"filament", "gltfio"},
     "{\"name\":\"filament\",\"source\":\"Filament's gltfio at commit 8963c1a4, read from its source, and "
     "google/filament issues 6142 and 7882\","
     "\"paths\":[" TRS ",\"weights\"],\"cubic\":\"off_spec\",\"max_joints\":256,\"max_morph_targets\":256,"
     "\"skips\":[\"one_key\"],"
     "\"notes\":[\"In Filament, STEP exactly on a key gives the key before, and one invalid clip disables "
     "all "
     "clips.\"]}"},
    {{"cna"},
     "{\"name\":\"cna\",\"source\":\"CNA at commit 009d40f5, from its known issue CNA-GAP-042\","
     "\"paths\":[" TRS ",\"weights\"],\"unknown_paths\":[\"pointer\"],"
     "\"cubic\":{\"translation\":\"union_of_keys\",\"rotation\":\"union_of_keys\",\"scale\":\"union_of_"
     "keys\","
     "\"weights\":\"exact\"}}"},
    {{"ozz", "gltf2ozz", "ozz-animation"},
     "{\"name\":\"ozz\",\"source\":\"ozz-animation's gltf2ozz at commit 6cbdc790 (2025-01-19), read from its "
     "source, and its pull request 70\","
     "\"paths\":[" TRS "],\"cubic\":\"resampled\",\"max_joints\":1024,\"max_morph_targets\":0}"}};

const char *sinew_profile_builtin_name(uint32_t index) {
    return index < SNW_COUNT_OF(builtins) ? builtins[index].names[0] : NULL;
}

const char *snw_builtin_profile(const char *name) {
    for (size_t i = 0; i < SNW_COUNT_OF(builtins); i++) {
        for (const char *const *alias = builtins[i].names; *alias; alias++) {
            if (snw_same_word(name, *alias)) {
                return builtins[i].json;
            }
        }
    }
    return NULL;
}
