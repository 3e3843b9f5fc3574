# Text plumbing for sinew-gltf, the command and the model maker. Link it beside sinew-base-objects, as C++.
sinew_sources(text_sources src/text)
sinew_objects(sinew-text-objects ${text_sources})
set_source_files_properties(src/text/outfile.c PROPERTIES COMPILE_DEFINITIONS _XOPEN_SOURCE=700)
