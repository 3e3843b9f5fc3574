/* The two forms of a glTF file. Nothing here knows what the JSON says. */
#ifndef SNW_GLTF_WRITE_CONTAINER_H
#define SNW_GLTF_WRITE_CONTAINER_H

#include "io/gltf/read/document.h"
#include "io/text/text.h"

/* A JSON string, with its quotes, that holds `bytes` as a data: URI. */
void snw_write_data_uri(snw_text *text, const char *media_type, snw_bytes bytes);

/* Writes `json` alone or, for `glb`, as a GLB whose binary chunk is `binary`, if that has any bytes. */
sinew_status snw_write_container(const snw_text *json, snw_bytes binary, bool glb, const sinew_writer *writer,
                                 sinew_error *error);

#endif
