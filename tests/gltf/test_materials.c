/* Materials and their images, from a file and through a pack. */
#include "gltf/mesh_fixture.h"
#include "sinew/pack.h"

#include <string.h>

static const struct {
    float positions[9];
    char image[6];
} numbers = {{0, 0, 0, 1, 0, 0, 0, 1, 0}, "\x89PNG!"};

enum {
    PACK_ROOM = 4096
};

/* Primitives 0 to 3 have those materials, and 4 has none. Image 0 is not a base colour's. */
static loaded load_materials(sinew_load_options options) {
    return load_with_buffer(
        "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':3}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0},"
        "{'attributes':{'POSITION':0},'material':1},{'attributes':{'POSITION':0},'material':2},"
        "{'attributes':{'POSITION':0},'material':3},{'attributes':{'POSITION':0}}]}],"
        "'materials':[{'name':'Leaf','doubleSided':true,'alphaMode':'MASK','alphaCutoff':0.25,"
        "'pbrMetallicRoughness':{'baseColorFactor':[0.5,1,0,1],'baseColorTexture':{'index':0,'extensions':{"
        "'KHR_texture_transform':{'offset':[3,4],'scale':[2,5],'rotation':1.5707963267949}}}}},"
        "{'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorTexture':{'index':0,'texCoord':1}}},"
        "{'pbrMetallicRoughness':{'baseColorTexture':{'index':1}}},"
        "{'pbrMetallicRoughness':{'baseColorTexture':{'index':2}}}],"
        "'textures':[{'source':1,'sampler':0},{'source':2},{'source':3}],"
        "'samplers':[{'magFilter':9728,'wrapS':33071,'wrapT':33648}],"
        "'images':[{'uri':'normal.png'},{'bufferView':0},{'uri':'../outside.png'},"
        "{'uri':'data:image/jpeg;base64,/9j/AA=='}]",
        &numbers, sizeof numbers, options);
}

static sinew_material material_of(const sinew_asset *asset, uint32_t primitive) {
    return sinew_asset_material(asset,
                                &sinew_mesh_describe(sinew_asset_mesh(asset, 0))->primitives[primitive]);
}

static void check_materials(const sinew_asset *asset) {
    const sinew_material leaf = material_of(asset, 0), glass = material_of(asset, 1),
                         none = material_of(asset, 4);
    CHECK_STRING(leaf.name, "Leaf");
    CHECK_FLOATS(leaf.base_color, 0, 0.5, 1, 0, 1);
    CHECK(leaf.double_sided && leaf.alpha_mode == SINEW_ALPHA_MASK && leaf.alpha_cutoff == 0.25F);
    CHECK(!glass.double_sided && glass.alpha_mode == SINEW_ALPHA_BLEND && glass.alpha_cutoff == 0.5F);
    CHECK_FLOATS(none.base_color, 0, 1, 1, 1, 1);
    CHECK(none.image == SINEW_NONE && none.alpha_mode == SINEW_ALPHA_OPAQUE && !*none.name);
}

static void check_images(const sinew_asset *asset) {
    const sinew_material leaf = material_of(asset, 0), glass = material_of(asset, 1);
    CHECK(leaf.nearest && leaf.wrap[0] == SINEW_WRAP_CLAMP && leaf.wrap[1] == SINEW_WRAP_MIRROR);
    CHECK_FLOATS(leaf.uv_transform[0], 1e-6, 0, 5, 3);
    CHECK_FLOATS(leaf.uv_transform[1], 1e-6, -2, 0, 4);
    CHECK(leaf.texcoord_set == 0 && glass.texcoord_set == 1 && leaf.image == glass.image);
    CHECK_EQUAL(sinew_asset_image_count(asset), 3);
    const sinew_image *in_view = sinew_asset_image(asset, leaf.image);
    CHECK(!in_view->fault && in_view->size == sizeof numbers);
    CHECK_STRING((const char *)in_view->bytes + sizeof numbers.positions, numbers.image);
    const sinew_image *refused = sinew_asset_image(asset, material_of(asset, 2).image);
    CHECK(refused->size == 0 && strstr(refused->fault, "outside the model's folder"));
    const sinew_image *in_uri = sinew_asset_image(asset, material_of(asset, 3).image);
    CHECK_STRING(in_uri->mime_type, "image/jpeg");
    CHECK(in_uri->size == 4 && memcmp(in_uri->bytes, "\xFF\xD8\xFF", 4) == 0);
}

typedef struct pack_bytes {
    char bytes[PACK_ROOM];
    size_t size;
} pack_bytes;

static bool take_pack(void *user, const char *bytes, size_t size) {
    pack_bytes *pack = user;
    CHECK(size <= PACK_ROOM - pack->size);
    memcpy(pack->bytes + pack->size, bytes, size);
    pack->size += size;
    return true;
}

static sinew_asset *through_pack(const sinew_asset *asset, sinew_pack_contents contents) {
    pack_bytes pack = {0};
    sinew_asset *opened = NULL;
    CHECK_OK(sinew_pack_save(asset, &contents, (sinew_writer){take_pack, &pack}, NULL));
    CHECK_OK(sinew_pack_load(pack.bytes, pack.size, NULL, &opened, NULL));
    return opened;
}

static void a_file_and_its_pack_give_each_primitive_its_material(void) {
    sinew_asset *asset = load_materials((sinew_load_options){0}).asset;
    sinew_asset *both[] = {asset, through_pack(asset, (sinew_pack_contents){0})};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        check_materials(both[i]);
        check_images(both[i]);
        sinew_asset_destroy(both[i]);
    }
}

static void images_can_be_left_out(void) {
    sinew_asset *whole = load_materials((sinew_load_options){0}).asset;
    sinew_asset *both[] = {load_materials((sinew_load_options){.skip_images = true}).asset,
                           through_pack(whole, (sinew_pack_contents){.skip_images = true})};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        check_materials(both[i]);
        CHECK_EQUAL(sinew_asset_image_count(both[i]), 0);
        CHECK_EQUAL(material_of(both[i], 0).image, SINEW_NONE);
        sinew_asset_destroy(both[i]);
    }
    sinew_asset_destroy(whole);
}

static void without_a_material_a_primitive_keeps_its_colour(void) {
    const sinew_primitive primitive = {.material = &(uint32_t){7}, .base_color = FLOATS(0, 0.5F, 1, 1)};
    sinew_asset *asset = load_materials((sinew_load_options){0}).asset;
    const sinew_material material = sinew_asset_material(asset, &primitive);
    CHECK_FLOATS(material.base_color, 0, 0, 0.5, 1, 1);
    CHECK_EQUAL(material.image, SINEW_NONE);
    sinew_asset_destroy(asset);
}

int main(void) {
    const test_case tests[] = {TEST(a_file_and_its_pack_give_each_primitive_its_material),
                               TEST(images_can_be_left_out),
                               TEST(without_a_material_a_primitive_keeps_its_colour)};
    return run_tests_once(tests, COUNT_OF(tests));
}
