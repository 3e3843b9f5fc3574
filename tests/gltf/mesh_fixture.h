/* Models with a mesh. JSON here uses ' for ". */
#ifndef TESTS_GLTF_MESH_FIXTURE_H
#define TESTS_GLTF_MESH_FIXTURE_H

#include "gltf/fixture.h"

/* A model with those top-level members, whose buffer view 0 holds the bytes. */
loaded load_with_buffer(const char *members, const void *bytes, size_t size, sinew_load_options options);

const sinew_mesh_desc *first_mesh(const loaded *result);

/* The model loaded, and both deforming mesh 0 and a warning tell why it cannot be. Destroys the asset. */
void check_mesh_fault(loaded result, const char *cause, const char *code);

#endif
