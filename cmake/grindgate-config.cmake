# What find_package(grindgate) reads.

if(NOT TARGET grindgate::grindgate)
  include("${CMAKE_CURRENT_LIST_DIR}/grindgate-targets.cmake")
  # Functions are visible in every directory, so the command that they call must be too.
  set_target_properties(grindgate::grindgate PROPERTIES IMPORTED_GLOBAL ON)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/Grindgate.cmake")
