add_test(NAME ci-summary COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check ${PROJECT_SOURCE_DIR}/.ci/run)
