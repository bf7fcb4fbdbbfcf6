#include <fmt/format.h>

#include <algorithm>

#include "model/culprits.h"
#include "report/log_safe.h"
#include "report/reports.h"
#include "report/test_text.h"
#include "report/wording.h"
#include "util/text.h"

namespace grindgate {
namespace summary {
namespace {

constexpr std::size_t most_annotations = 50;
constexpr std::size_t most_lines = 5;

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char c : log_safe(text)) {
    json += c == '"' || c == '\\' || c == '\n' || c == '\t'
                ? fmt::format("\\u{:04x}", static_cast<int>(c))
                : std::string(1, c);
  }
  return json + '"';
}

struct Annotation {
  std::string_view level;
  std::string title;
  std::string file;  // inside the repository, or empty
  int line = 0;
  std::vector<std::string> findings;
};

// Findings with one culprit share an annotation, since a reader gets to see few.
void annotate(std::vector<Annotation>& all, Annotation fresh, std::string_view finding) {
  auto same = std::ranges::find_if(all, [&](const Annotation& one) {
    return one.level == fresh.level && one.title == fresh.title && one.file == fresh.file;
  });
  if (same == all.end()) {
    if (std::ranges::count(all, fresh.level, &Annotation::level) == most_annotations) return;
    same = all.insert(all.end(), std::move(fresh));
  }
  same->findings.push_back(abridge(clean_line(finding), 600));
}

void annotate_test(std::vector<Annotation>& all, const TestVerdict& test, std::string_view level,
                   std::string_view what) {
  Annotation fresh{level, fmt::format("{}: {}", what, shorten(test.id, 120))};
  const auto blamed = blamed_comparisons(test);
  const Culprit* culprit = blamed.empty() ? nullptr : first_culprit(blamed.front()->blame);
  if (test.cause.empty() && culprit != nullptr) {
    const Culprit& first = *culprit;
    fresh.title = fmt::format("{}: {}", what, shorten(first.function, 120));
    if (!first.file.empty() && !first.file.starts_with('/') && !first.file.starts_with("../")) {
      fresh.file = first.file;
      fresh.line = first.line;
    }
  }
  annotate(all, std::move(fresh), shorten(test.id, 200) + ": " + summary_of(test));
}

std::vector<Annotation> annotations_of(const Verdict& verdict) {
  std::vector<Annotation> all;
  for (const auto& problem : verdict.problems) annotate(all, {"error", "Problem"}, problem);
  const Review review = verdict.review.value_or(Review{});
  for (const auto& edit : review.edits) annotate(all, {"warning", "The gate is edited"}, edit);
  for (const auto* test : tests_in(verdict, TestState::regressed))
    annotate_test(all, *test, "error", "Over budget");
  for (const auto* test : tests_in(verdict, TestState::error))
    annotate_test(all, *test, "error", "Not measured or compared");
  for (const auto& test : review.excused) annotate_test(all, test, "warning", "Accepted");
  for (const auto* test : tests_in(verdict, TestState::warned))
    annotate_test(all, *test, "warning", "Over budget");
  for (const auto* test : tests_in(verdict, TestState::missing))
    annotate(all, {test->fails ? "error" : "warning", "Missing"}, test->id + ": " + test->cause);
  for (const auto& notice : verdict.notices) annotate(all, {"notice", "Notice"}, notice);
  return all;
}

std::string json_of(Annotation annotation) {
  auto& lines = annotation.findings;
  if (const std::size_t count = lines.size(); count > most_lines) {
    lines.resize(most_lines);
    lines.push_back(fmt::format("and {} more", count - most_lines));
  }
  return fmt::format(R"({{"level": "{}", "file": {}, "line": {}, "title": {}, "message": {}}})",
                     annotation.level, json_string(annotation.file), annotation.line,
                     json_string(annotation.title), json_string(join(lines, "\n")));
}

}  // namespace
}  // namespace summary

std::string summary_report(const Verdict& verdict, bool has_baseline) {
  std::vector<std::string> counts;
  for (std::size_t i = 0; i < test_state_names.size(); ++i) {
    counts.push_back(
        fmt::format("\"{}\": {}", test_state_names[i], verdict.count(static_cast<TestState>(i))));
  }
  std::vector<std::string> annotations;
  for (auto& annotation : summary::annotations_of(verdict))
    annotations.push_back("\n  " + summary::json_of(std::move(annotation)));
  const Review review = verdict.review.value_or(Review{});
  return fmt::format(
      "{{\n \"exit_code\": {},\n \"headline\": {},\n \"has_baseline\": {},\n \"tests\": {{{}}},\n"
      " \"edits\": {},\n \"accepted\": {},\n \"annotations\": [{}]\n}}\n",
      static_cast<int>(verdict.exit_code), summary::json_string(verdict.headline), has_baseline,
      join(counts, ", "), review.edits.size(), review.excused.size(), join(annotations, ","));
}

}  // namespace grindgate
