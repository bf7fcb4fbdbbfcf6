find_package(GTest REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

add_subdirectory(unit)
add_subdirectory(fuzz)
add_subdirectory(gate)
