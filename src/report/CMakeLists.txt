grindgate_folder(report
  USES util model
  LIBRARIES ${libpugixml} nlohmann_json::nlohmann_json ${libutf8proc}
  SOURCES accept_text.cpp audit_text.cpp bisect_text.cpp cdash.cpp commands_text.cpp
    comparison_text.cpp completions.cpp console.cpp edits_text.cpp findings_text.cpp flame_files.cpp
    flame_graph.cpp headline.cpp heap_text.cpp highlights.cpp history_page.cpp history_text.cpp
    html.cpp html_series.cpp init_text.cpp junit.cpp lists_text.cpp log_safe.cpp man_page.cpp
    markdown.cpp markdown_text.cpp next_steps.cpp packer.cpp profile_text.cpp reports.cpp
    series_text.cpp source_lines.cpp sparkline.cpp summary.cpp terminal_writer.cpp test_text.cpp
    text_width.cpp trackers.cpp wording.cpp)
grindgate_embed(grindgate_report grindgate.1.in html/address.js html/data.js html/flame.js
  html/growth.js html/heap.js html/history.css html/history.html html/history.js html/main.js
  html/overview.js html/profile.js html/report.css html/report.html html/test.js
  html/tests_table.js html/widgets.js)
string(REPLACE "https://github.com/" "" repository "${PROJECT_HOMEPAGE_URL}")
target_compile_definitions(grindgate_report PRIVATE GRINDGATE_REPOSITORY="${repository}")
