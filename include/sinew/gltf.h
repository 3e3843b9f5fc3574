/* Loads glTF 2.0 and GLB into an asset, and saves a rig with clips. Link with sinew-gltf.
 *
 * Loading is forgiving and never silent: a fault with one clear meaning is a warning, a faulty animation is
 * unavailable while the others play, and only a file that cannot be used is refused. */
#ifndef SINEW_GLTF_H
#define SINEW_GLTF_H

#include "sinew/asset.h"

SINEW_BEGIN_DECLS

/* A fault that loading worked around. It and its strings live until the callback returns. */
typedef struct sinew_warning {
    const char *code;    /* "ACCESSOR_ANIMATION_INPUT_NON_INCREASING" */
    const char *pointer; /* A JSON pointer into the file, or "". */
    const char *message;
} sinew_warning;

/* The host's files, for a game that keeps them in an archive. `path` is relative to the glTF's folder,
 * decoded, and has forward slashes. `read` gives bytes that stay valid until `release`, which may be NULL,
 * or returns false if there is no such file. */
typedef struct sinew_files {
    bool (*read)(void *user, const char *path, const void **data, size_t *size);
    void (*release)(void *user, const void *data);
    void *user;
} sinew_files;

/* The callbacks run on the caller's thread, and only during the call. */
typedef struct sinew_load_options {
    const sinew_allocator *allocator; /* Copied. NULL: the C heap. Draco uses its own. */
    const sinew_files *files; /* Reads what a URI names. NULL: the disk for a path, nothing for memory. */
    const char *root;         /* The folder that no URI may leave. NULL: the file's own. */
    void (*warn)(void *user, const sinew_warning *warning); /* NULL: warnings are dropped. */
    void *warn_user;
    /* Told of each file on the disk that is read, and of each buffer and image that a model names, read or
     * not: what to watch for a reload. A path may come more than once. May be NULL. */
    void (*uses_file)(void *user, const char *path);
    void *uses_file_user;
    sinew_limits limits;
    sinew_simd simd;
    bool skip_meshes;  /* The asset has none, which is quicker where only the clips are wanted. */
    bool reproducible; /* As in sinew_rig_desc. */
    bool skip_images;  /* Materials have none, and no image file is read. */
} sinew_load_options;

/* Loads a glTF or a GLB from memory; the content decides which. `options` may be NULL. A refusal names the
 * cause, and its JSON pointer where it has one.
 * Ownership: `data` is not kept; free `*out` with sinew_asset_destroy. Threads: any. Errors: INVALID for a
 * damaged file; UNSUPPORTED for another format or version, or a required extension; IO for a buffer that
 * cannot be read or lies outside the root; LIMIT; ARGUMENT; OUT_OF_MEMORY. */
SINEW_API sinew_status sinew_gltf_load(const void *data, size_t size, const sinew_load_options *options,
                                       sinew_asset **out, sinew_error *error);

/* The same from a regular file, whatever its name ends in. Its buffers are found from its folder.
 * Ownership: free `*out` with sinew_asset_destroy. Threads: any. Errors: those of sinew_gltf_load, and IO for
 * a file that cannot be read. */
SINEW_API sinew_status sinew_gltf_load_file(const char *path, const sinew_load_options *options,
                                            sinew_asset **out, sinew_error *error);

/* Draco allocates with C++'s `operator new`. If your program replaces that, throw std::bad_alloc when this
 * gives false, and Draco is held to `decoded_bytes` exactly. It is true whenever Draco is not decoding on
 * this thread. Ownership: none. Threads: any. Errors: none. */
SINEW_API bool sinew_draco_may_allocate(size_t bytes);

typedef struct sinew_save_desc {
    const sinew_rig *rig;
    const sinew_clip *const *clips; /* Of that rig. */
    uint32_t clip_count;
    bool json;                        /* Write one .gltf with its data inside, not a GLB. */
    const sinew_asset *asset;         /* Of that rig; its meshes and skins are saved too. NULL: none. */
    const sinew_allocator *allocator; /* For the call. NULL: the C heap. */
} sinew_save_desc;

/* Writes the rig and the clips as valid glTF, which loads back with the same properties, motion and events.
 * Nothing is written until all of it is ready.
 * Ownership: borrows. Threads: any. Errors: UNSUPPORTED for what glTF cannot hold, such as a key before 0 s,
 * a sheared matrix, or a cubic rotation whose keys are not of unit length; ARGUMENT for a clip or an asset of
 * another rig; LIMIT past a GLB's 4 GiB; IO if the writer fails; OUT_OF_MEMORY. */
SINEW_API sinew_status sinew_gltf_save(const sinew_save_desc *desc, sinew_writer writer, sinew_error *error);

/* The same to a file. A path that ends in .gltf implies `json`. A failure leaves an earlier file whole.
 * Ownership: borrows. Threads: any. Errors: those of sinew_gltf_save; IO for a file that cannot be written.
 */
SINEW_API sinew_status sinew_gltf_save_file(const sinew_save_desc *desc, const char *path,
                                            sinew_error *error);

SINEW_END_DECLS

#endif
