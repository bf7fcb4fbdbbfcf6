grindgate_folder(frameworks
  USES util protocol model
  LIBRARIES pugixml::pugixml
  SOURCES boost_test.cpp catch2.cpp doctest.cpp framework.cpp gtest.cpp xml_report.cpp)
