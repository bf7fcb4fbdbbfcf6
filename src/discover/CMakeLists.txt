grindgate_folder(discover
  USES util protocol model frameworks profile backend  os
  LIBRARIES nlohmann_json::nlohmann_json
  SOURCES binary.cpp ctest/fixtures.cpp ctest/identity.cpp ctest/listing.cpp plan.cpp program.cpp
    sandbox.cpp)
