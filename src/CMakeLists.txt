find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(pugixml REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_path(GRINDGATE_UTFCPP_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_library(GRINDGATE_LIBELF elf REQUIRED)
find_library(GRINDGATE_LIBDW dw REQUIRED)
set(yaml_cpp $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

include(../cmake/Folders.cmake)

# A folder uses only folders that come before it.
foreach(folder util protocol model frameworks profile backend config judge report os vcs store
    history discover cache exec app cli probe)
  add_subdirectory(${folder})
endforeach()
