# The sample models. The target sinew-models writes each to ${SINEW_MODELS_DIR}/NAME.glb.
set(model_names arm arm-faulty figure)
set(SINEW_MODELS_DIR ${PROJECT_BINARY_DIR}/models)

find_path(SINEW_CGLM_INCLUDE_DIR cglm/struct.h REQUIRED)
file(GLOB model_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/*/*.c)
add_library(sinew-model-kit STATIC ${model_sources})
sinew_configure(sinew-model-kit)
target_include_directories(sinew-model-kit PUBLIC ${PROJECT_SOURCE_DIR}/models)
target_include_directories(sinew-model-kit SYSTEM PUBLIC ${SINEW_CGLM_INCLUDE_DIR})
target_link_libraries(sinew-model-kit PUBLIC $<$<NOT:$<BOOL:${MSVC}>>:m>)

add_executable(sinew-make-model models/main.c)
sinew_configure(sinew-make-model)
set_target_properties(sinew-make-model PROPERTIES
  OUTPUT_NAME make-model RUNTIME_OUTPUT_DIRECTORY ${SINEW_MODELS_DIR} LINKER_LANGUAGE CXX)
target_link_libraries(sinew-make-model PRIVATE sinew-model-kit sinew-text-objects sinew-base-objects)

configure_file(models/arm/cell.json ${SINEW_MODELS_DIR}/cell.json COPYONLY)
configure_file(models/figure/character.json ${SINEW_MODELS_DIR}/character.json COPYONLY)

set(model_files "")
foreach(name IN LISTS model_names)
  add_custom_command(OUTPUT ${SINEW_MODELS_DIR}/${name}.glb
    COMMAND sinew-make-model ${name} ${SINEW_MODELS_DIR}/${name}.glb
    DEPENDS sinew-make-model VERBATIM)
  list(APPEND model_files ${SINEW_MODELS_DIR}/${name}.glb)
endforeach()
add_custom_target(sinew-models ALL DEPENDS ${model_files})
