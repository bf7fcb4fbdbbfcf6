# What is installed, and the .deb and tarball that CPack makes of it.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The command looks for the probes relative to itself, whatever the platform calls its libraries'
# folder.
cmake_path(SET probes NORMALIZE "${CMAKE_INSTALL_BINDIR}/../lib/grindgate")
set(package "${CMAKE_INSTALL_DATADIR}/cmake/grindgate")

set_target_properties(grindgate PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS grindgate EXPORT grindgate-targets)
install(TARGETS grindgate_probe grindgate_files grindgate_heap grindgate_list
  DESTINATION "${probes}")

write_basic_package_version_file(grindgate-config-version.cmake COMPATIBILITY SameMajorVersion
  ARCH_INDEPENDENT)
install(EXPORT grindgate-targets NAMESPACE grindgate:: DESTINATION "${package}")
install(FILES cmake/grindgate-config.cmake cmake/Grindgate.cmake cmake/GrindgateResults.cmake
  "${PROJECT_BINARY_DIR}/grindgate-config-version.cmake" DESTINATION "${package}")

# Installs what "grindgate generate `what`" prints as the file `name` in `folder`.
function(grindgate_install_generated what folder name)
  add_custom_command(OUTPUT generated.${what} COMMAND grindgate generate ${what} > generated.${what}
    DEPENDS grindgate COMMENT "Generating ${name}")
  add_custom_target(grindgate_${what} ALL DEPENDS generated.${what} COMMENT "Checking ${name}")
  install(FILES "${PROJECT_BINARY_DIR}/generated.${what}" DESTINATION "${folder}" RENAME ${name})
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  set(data "${CMAKE_INSTALL_DATADIR}")
  grindgate_install_generated(man "${CMAKE_INSTALL_MANDIR}/man1" grindgate.1)
  grindgate_install_generated(bash "${data}/bash-completion/completions" grindgate)
  grindgate_install_generated(zsh "${data}/zsh/vendor-completions" _grindgate)
  grindgate_install_generated(fish "${data}/fish/vendor_completions.d" grindgate.fish)
endif()
install(DIRECTORY docs/ TYPE DOC FILES_MATCHING PATTERN *.md PATTERN *.png)
install(DIRECTORY config/ DESTINATION "${CMAKE_INSTALL_DATADIR}/grindgate")

# The licences of the libraries that a release has linked in. Releases are built on Debian.
foreach(library libbz2 libcli11 libdw libelf libfmt liblzma libpugixml libutf8proc libutfcpp
    libxxhash libyaml-cpp libzstd nlohmann-json3 zlib1g)
  install(FILES /usr/share/doc/${library}-dev/copyright RENAME ${library} OPTIONAL
    DESTINATION "${CMAKE_INSTALL_DOCDIR}/licences")
endforeach()
install(FILES /usr/share/common-licenses/GPL-3 /usr/share/common-licenses/LGPL-3 OPTIONAL
  DESTINATION "${CMAKE_INSTALL_DOCDIR}/licences")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_SYSTEM_NAME "linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The grindgate project")
set(CPACK_PACKAGE_DESCRIPTION
  "grindgate runs existing test programs under Valgrind's callgrind and massif,
holds each test to budgets and to a baseline, and names the functions behind a
regression. It comes with a CMake module.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS valgrind)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake (>= 3.22), git")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
