# The Debian package that `cpack` makes: all that `cmake --install` gives, under /usr.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/package_stage.cmake)

set(CPACK_PACKAGE_CONTACT "The sinew authors" CACHE STRING "The package's maintainer: NAME <ADDRESS>")
set(CPACK_PACKAGE_DESCRIPTION [[
sinew plays glTF 2.0 animation as the specification defines it, and reviews
what a file declares and whether a receiving application will play it.

This package has the command, and the C libraries with their headers.]])
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# For linking sinew-gltf and the review statically.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libmeshoptimizer-dev, nettle-dev, libdraco-dev")
include(CPack)
