# Fails if a file under FOLDER, which is a folder of src/, includes a header from another folder
# that is not in the list USES. Only cli/ may include CLI11, whose headers are in CLI/.

cmake_minimum_required(VERSION 3.22)

cmake_path(GET FOLDER PARENT_PATH source_root)
cmake_path(GET FOLDER FILENAME name)
list(APPEND USES ${name})
if(name STREQUAL "cli")
  list(APPEND USES CLI)
endif()

file(GLOB_RECURSE files "${FOLDER}/*.h" "${FOLDER}/*.cpp")
foreach(file IN LISTS files)
  file(STRINGS "${file}" lines REGEX "^ *# *include")
  foreach(line IN LISTS lines)
    if(NOT line MATCHES "[<\"]([^/>\"]+)/")
      continue()
    endif()
    set(used "${CMAKE_MATCH_1}")
    if((IS_DIRECTORY "${source_root}/${used}" OR used STREQUAL "CLI") AND NOT used IN_LIST USES)
      message(SEND_ERROR "${file}: ${line}: ${name}/ may not use ${used}/. "
        "See USES in ${FOLDER}/CMakeLists.txt, and docs/architecture.md.")
    endif()
  endforeach()
endforeach()
