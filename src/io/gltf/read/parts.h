/* The steps of reading a document, in the order that they run. Each may rely on those before it. */
#ifndef SNW_GLTF_READ_PARTS_H
#define SNW_GLTF_READ_PARTS_H

#include "io/gltf/read/fields.h"

/* Finds the JSON and a GLB's binary chunk, and parses the JSON. */
void snw_read_container(snw_document *document, snw_bytes input);

void snw_check_required_extensions(snw_document *document, snw_json required);

/* Each of these fills in one zeroed item of its collection. */
void snw_read_buffer(snw_document *document, uint32_t index, snw_json json);
void snw_survey_files(snw_document *document); /* Tells `uses_file`, and adds large buffers to the input. */
void snw_read_view(snw_document *document, uint32_t index, snw_json json);
void snw_read_accessor(snw_document *document, uint32_t index, snw_json json);
void snw_read_mesh(snw_document *document, uint32_t index, snw_json json);
void snw_read_node(snw_document *document, uint32_t index, snw_json json);
void snw_link_nodes(snw_document *document);
void snw_read_scene(snw_document *document, uint32_t index, snw_json json);
void snw_read_skin(snw_document *document, uint32_t index, snw_json json);
void snw_read_animation(snw_document *document, uint32_t index, snw_json json);

void snw_check_overlaps(snw_document *document);

#endif
