/* The built-in profiles. Each states only what its source shows. tests/receivers runs three.js and Babylon.js
 * against theirs; the other engines were not run. */
#include "review/passes/profile.h"

#define TRS "\"translation\",\"rotation\",\"scale\""

typedef struct builtin {
    const char *names[4]; /* Its own, and then aliases. */
    const char *json;
} builtin;

static const builtin builtins[] = {
    {{"threejs", "three.js", "three"},
     "{\"name\":\"threejs\",\"source\":\"three.js 0.188.0 without plug-ins, run; its limits from "
     "mrdoob/three.js pull requests 6704 and 22293\",\"paths\":[\"translation\",\"rotation\",\"scale\","
     "\"weights\"],\"cubic\":\"exact\",\"skips\":[],\"max_influences\":4,\"max_joints\":\"none\","
     "\"max_morph_targets\":\"none\",\"notes\":[\"Whether the receiver's graphics card has textures large "
     "enough for the joints and morph targets.\"]}"},
    {{"babylon", "babylonjs", "babylon.js"},
     "{\"name\":\"babylon\",\"source\":\"Babylon.js 9.28.0, run\",\"paths\":[\"translation\",\"rotation\","
     "\"scale\",\"weights\"],\"unknown_paths\":[\"pointer\"],\"cubic\":\"exact\",\"skips\":[],"
     "\"max_influences\":8,\"pointers\":{\"/nodes/*/translation\":true,\"/nodes/*/rotation\":true,"
     "\"/nodes/*/scale\":true,\"/nodes/*/weights\":true,"
     "\"/nodes/*/extensions/KHR_node_visibility/visible\":true,\"/cameras/*/*/*\":true,"
     "\"/materials/*/emissiveFactor\":true,\"/materials/*/normalTexture/scale\":true,"
     "\"/materials/*/occlusionTexture/strength\":true,\"/materials/*/pbrMetallicRoughness/*Factor\":true,"
     "\"/materials/*/extensions/KHR_materials_*/*\":true,"
     "\"/materials/*/*/extensions/KHR_texture_transform/*\":true,"
     "\"/materials/*/pbrMetallicRoughness/*/extensions/KHR_texture_transform/*\":true,"
     "\"/extensions/KHR_lights_punctual/lights/*/*\":true,"
     "\"/extensions/KHR_lights_punctual/lights/*/spot/*\":true,\"/nodes/*/weights/*\":false,"
     "\"/cameras/*/perspective/aspectRatio\":false,\"/materials/*/alphaCutoff\":false,"
     "\"/materials/*/extensions/KHR_materials_dispersion/dispersion\":false,"
     "\"/materials/*/pbrMetallicRoughness/roughnessFactor\":false,"
     "\"/materials/*/pbrMetallicRoughness/metallicRoughnessTexture/extensions/KHR_texture_transform/"
     "*\":false}}"},
    {{"godot", "godot4"},
     "{\"name\":\"godot\",\"source\":\"Godot 4: godotengine/godot pull requests 56613, 86016, 94165, "
     "98703 and 120205, and proposals 430 and 10164\",\"paths\":[\"translation\",\"rotation\",\"scale\","
     "\"weights\"],\"unknown_paths\":[\"pointer\"],\"cubic\":\"resampled\",\"max_influences\":8,"
     "\"lacks_extensions\":[\"KHR_draco_mesh_compression\",\"EXT_meshopt_compression\","
     "\"KHR_meshopt_compression\",\"KHR_mesh_quantization\"],\"notes\":[\"Godot ignores a node's default "
     "morph weights.\"]}"},
    {{"bevy"},
     "{\"name\":\"bevy\",\"source\":\"Bevy at commit 4805ca792c (2026-08-22), read from its source, and "
     "bevyengine/bevy issues 19104 and 20224\","
     "\"paths\":[" TRS ",\"weights\"],\"cubic\":\"exact\",\"max_influences\":4,\"max_joints\":256,"
     "\"max_morph_targets\":256,\"skips\":[\"sparse_times\"],"
     "\"lacks_extensions\":[\"KHR_draco_mesh_compression\",\"EXT_meshopt_compression\","
     "\"KHR_meshopt_compression\",\"KHR_mesh_quantization\",\"EXT_texture_webp\",\"KHR_texture_basisu\"],"
     "\"notes\":[\"Bevy fails to load a file with animation pointers.\","
     "\"Whether Bevy has storage buffers, which lift its limit of 256 joints.\"]}"},
    {{"gltfast", "unity"},
     "{\"name\":\"gltfast\",\"source\":\"Unity glTFast at commit 35668bb7 (2025-11-14), read from its "
     "list of features, and from AnimationModuleUtils.cs\",\"paths\":[\"translation\",\"rotation\","
     "\"scale\"],\"unknown_paths\":[\"weights\"],\"cubic\":\"off_spec\",\"max_influences\":4,"
     "\"skips\":[\"sparse_times\",\"sparse_values\"],\"notes\":[\"glTFast plays a LINEAR rotation as four "
     "straight lines, not by slerp.\"]}"},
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
     "\"skips\":[\"one_key\",\"sparse_times\"],"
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
