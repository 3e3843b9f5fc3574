# Text plumbing for sinew-gltf, the command and the model maker. Link it beside sinew-base-objects, as C++.
sinew_sources(text_sources src/io/text)
sinew_objects(sinew-text-objects ${text_sources})
set_source_files_properties(src/io/text/outfile.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
