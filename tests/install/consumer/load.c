/* Uses both libraries: loads the sample arm and finds its first clip. */
#include <sinew/gltf.h>

int main(int argc, char **argv) {
    sinew_asset *asset = NULL;
    const bool found = argc == 2 && sinew_gltf_load_file(argv[1], NULL, &asset, NULL) == SINEW_OK &&
                       sinew_asset_find_animation(asset, "Pick") == 0;
    sinew_asset_destroy(asset);
    return found ? 0 : 1;
}
