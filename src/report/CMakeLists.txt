grindgate_folder(report
  USES util model
  LIBRARIES pugixml::pugixml nlohmann_json::nlohmann_json ${yaml_cpp}
  SOURCES console.cpp heap_text.cpp highlights.cpp html.cpp junit.cpp log_safe.cpp markdown.cpp
    markdown_text.cpp packer.cpp page.cpp profile_text.cpp summary.cpp test_text.cpp wording.cpp)
grindgate_embed(grindgate_report html/data.js html/heap.js html/main.js html/overview.js
  html/profile.js html/report.css html/report.html html/test.js html/widgets.js)
