#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/culprits.h"
#include "report/findings_text.h"
#include "report/headline.h"
#include "report/log_safe.h"
#include "report/reports.h"
#include "report/series_text.h"
#include "report/test_text.h"
#include "report/text_width.h"
#include "report/wording.h"
#include "util/text.h"

namespace grindgate {
namespace summary {
namespace {

constexpr std::size_t max_annotations = 50;
constexpr std::size_t max_lines = 5;

struct Annotation {
  std::string_view level;
  std::string title;
  std::string file;  // inside the repository, or empty
  int line = 0;
  std::vector<std::string> findings;
};

// Findings with one culprit share an annotation, because GitHub shows only a few annotations.
void annotate(std::vector<Annotation>& all, Annotation added, std::string_view finding) {
  auto same = std::ranges::find_if(all, [&](const Annotation& one) {
    return one.level == added.level && one.title == added.title && one.file == added.file;
  });
  if (same == all.end()) {
    if (std::ranges::count(all, added.level, &Annotation::level) == max_annotations) return;
    same = all.insert(all.end(), std::move(added));
  }
  same->findings.push_back(abridge(clean_line(finding), 600));
}

void set_place(Annotation& annotation, const std::string& file, int line) {
  if (file.empty() || file.starts_with('/') || file.starts_with("../")) return;
  annotation.file = file;
  annotation.line = line;
}

void annotate_series(std::vector<Annotation>& all, const SeriesVerdict& series) {
  const auto deciding = deciding_growths(series);
  const GrowthCurve curve = deciding.empty() ? GrowthCurve{} : deciding.front()->first_curve();
  Annotation added{series.fails() ? "error" : "warning",
                   fmt::format("{}: {}", series.fails() ? "Grows too fast" : "Growth in doubt",
                               shorten(curve.function.empty() ? series.id : curve.function, 120))};
  set_place(added, curve.file, curve.line);
  annotate(all, std::move(added), shorten(series.id, 200) + ": " + summary_of(series));
}

void annotate_test(std::vector<Annotation>& all, const TestVerdict& test, std::string_view level,
                   std::string_view what) {
  Annotation added{level, fmt::format("{}: {}", what, shorten(test.id, 120))};
  const auto blamed = blamed_comparisons(test);
  const Culprit* culprit = blamed.empty() ? nullptr : first_culprit(blamed.front()->blame);
  if (!test.cause && culprit != nullptr) {
    const Culprit& first = *culprit;
    added.title = fmt::format("{}: {}", what, shorten(first.function, 120));
    set_place(added, first.file, first.line);
  }
  annotate(all, std::move(added), shorten(test.id, 200) + ": " + summary_of(test));
}

std::vector<Annotation> annotations_of(const Verdict& verdict) {
  std::vector<Annotation> all;
  // These put every other finding in doubt, or stand for a regression that may have passed.
  auto notices = notice_texts(verdict);
  for (const Notice& notice : verdict.notices) {
    const auto* title = std::holds_alternative<ToolchainChanged>(notice)  ? "The toolchain differs"
                        : std::holds_alternative<NothingCompared>(notice) ? "Nothing was compared"
                        : std::holds_alternative<PossiblyRenamed>(notice) ? "Possibly renamed"
                                                                          : nullptr;
    if (title == nullptr) continue;
    annotate(all, {"warning", title}, describe(notice));
    std::erase(notices, describe(notice));
  }
  for (const auto& problem : problem_texts(verdict)) annotate(all, {"error", "Problem"}, problem);
  const Review review = verdict.review.value_or(Review{});
  for (const auto& edit : edit_texts(review))
    annotate(all, {"warning", "The gate is edited"}, edit);
  for (const SeriesVerdict& series : verdict.series) {
    if (series.state <= TestState::warned) annotate_series(all, series);
  }
  for (const auto* test : tests_in(verdict, TestState::improved)) {
    if (test->fails) annotate_test(all, *test, "error", "Improved, and not accepted");
  }
  for (const auto* test : tests_in(verdict, TestState::regressed))
    annotate_test(all, *test, "error", "Over budget");
  for (const auto* test : tests_in(verdict, TestState::error))
    annotate_test(all, *test, "error", "Not measured or compared");
  for (const auto& test : review.accepted) annotate_test(all, test, "warning", "Accepted");
  for (const auto* test : tests_in(verdict, TestState::warned))
    annotate_test(all, *test, "warning", "Over budget");
  for (const auto* test : tests_in(verdict, TestState::missing))
    annotate(all, {test->fails ? "error" : "warning", "Missing"},
             test->id + ": " + cause_text(*test));
  for (const auto& warning : warning_texts(verdict))
    annotate(all, {"warning", "The figures may be incomplete"}, warning);
  for (const auto& notice : notices) annotate(all, {"notice", "Notice"}, notice);
  return all;
}

// Scripts print these strings to CI logs, so they must not contain log commands.
nlohmann::ordered_json json_of(Annotation annotation) {
  auto& lines = annotation.findings;
  if (const std::size_t count = lines.size(); count > max_lines) {
    lines.resize(max_lines);
    lines.push_back(fmt::format("and {} more", count - max_lines));
  }
  return {{"level", annotation.level},
          {"file", log_safe(annotation.file)},
          {"line", annotation.line},
          {"title", log_safe(annotation.title)},
          {"message", log_safe(join(lines, "\n"))}};
}

}  // namespace
}  // namespace summary

std::string summary_report(const Verdict& verdict) {
  auto counts = nlohmann::ordered_json::object();
  for (std::size_t i = 0; i < test_state_names.size(); ++i)
    counts[std::string(test_state_names[i])] = verdict.count(static_cast<TestState>(i));
  auto setups = nlohmann::ordered_json::object();
  for (const TestVerdict& setup : verdict.setups)
    setups[log_safe(clean_line(target_of(setup.id)))] = name_in(test_state_names, setup.state);
  auto series = nlohmann::ordered_json::object();
  for (const SeriesVerdict& one : verdict.series)
    series[log_safe(clean_line(one.id))] = name_in(test_state_names, one.state);
  auto annotations = nlohmann::ordered_json::array();
  for (auto& annotation : summary::annotations_of(verdict))
    annotations.push_back(summary::json_of(std::move(annotation)));
  const nlohmann::ordered_json json = {
      {"exit_code", static_cast<int>(verdict.exit_code)},
      {"headline", log_safe(headline_of(verdict))},
      {"has_baseline", verdict.has_baseline},
      {"tests", counts},
      {"setups", setups},
      {"series", series},
      {"reused", std::ranges::count_if(verdict.tests,
                                       [](const TestVerdict& test) {
                                         return test.result != nullptr && test.result->reused;
                                       })},
      {"warnings", warning_texts(verdict).size()},
      {"edits", verdict.review ? edit_texts(*verdict.review).size() : 0},
      {"accepted", verdict.review ? verdict.review->accepted.size() : 0},
      {"annotations", annotations}};
  return json.dump(1) + '\n';
}

}  // namespace grindgate
