grindgate_folder(frameworks
  USES util protocol model
  LIBRARIES ${libpugixml} nlohmann_json::nlohmann_json
  SOURCES benchmark.cpp boost_test.cpp c_harnesses.cpp catch2.cpp doctest.cpp framework.cpp
    gtest.cpp xml_report.cpp)
