grindgate_folder(frameworks
  USES util protocol model
  LIBRARIES pugixml::pugixml nlohmann_json::nlohmann_json
  SOURCES benchmark.cpp boost_test.cpp c_harnesses.cpp catch2.cpp doctest.cpp framework.cpp
    gtest.cpp xml_report.cpp)
