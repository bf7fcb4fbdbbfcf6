grindgate_folder(discover
  USES util protocol model frameworks profile backend os
  LIBRARIES nlohmann_json::nlohmann_json
  SOURCES allocators.cpp binary.cpp build_facts.cpp build_tree.cpp code_listing.cpp corpus.cpp
    ctest/build.cpp ctest/fixtures.cpp ctest/identity.cpp ctest/listing.cpp ctest/run.cpp
    ctest/selection.cpp ctest/targets.cpp discover.cpp functions.cpp launchers.cpp left_out.cpp
    listing.cpp meson.cpp plan.cpp program.cpp sandbox.cpp workload.cpp)
