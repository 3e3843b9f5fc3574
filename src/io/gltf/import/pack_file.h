/* For a diff, which takes a pack where it takes a glTF. Each reads `path` if there is one, and otherwise
 * `input`. */
#ifndef SNW_GLTF_IMPORT_PACK_FILE_H
#define SNW_GLTF_IMPORT_PACK_FILE_H

#include "io/gltf/read/document.h"

/* False too for a file that cannot be read: the glTF loader then tells why. */
bool snw_is_pack(const char *path, snw_bytes input);

sinew_status snw_pack_open(const char *path, snw_bytes input, const sinew_load_options *options,
                           sinew_asset **out, sinew_error *error);

#endif
