#pragma once

#include <gmock/gmock.h>

#include <string>

#include "model/verdict.h"

namespace grindgate {

// Instructions rose from 100,000 to 112,000: seven culprits, and 500 elsewhere.
inline TestVerdict regressed_test(const std::string& id, const TestResult* result = nullptr) {
  static const TestResult measured{.outcome = Outcome::measured};
  Blame blame{.rest = 500, .total = 12'000, .of_change = true};
  blame.culprits.push_back({"", "parse_row", "src/parser.cpp", 42, 1'000, 9'500, 8'500, 1, 4'000});
  for (int i = 0; i < 6; ++i) {
    blame.culprits.push_back({.function = "helper" + std::to_string(i),
                              .before = 0,
                              .after = 500,
                              .change = 500,
                              .is_new = true});
  }
  const MetricComparison comparison{.metric = find_metric("ir"),
                                    .current = 112'000,
                                    .baseline = 100'000,
                                    .status = Status::broken,
                                    .over_increase = true,
                                    .max_increase = Margin{2, true},
                                    .blame = blame};
  return {.id = id,
          .state = TestState::regressed,
          .result = result != nullptr ? result : &measured,
          .fails = true,
          .comparisons = {comparison}};
}

inline Verdict failed_verdict(std::vector<TestVerdict> tests) {
  return {.exit_code = ExitCode::over_budget,

          .tests = std::move(tests),
          .accept_command = "grindgate accept"};
}

// Every list of a verdict holds `count` entries, and every text is `text`. It points to `result`.
inline Verdict crowded_verdict(const std::string& text, std::size_t count, TestResult& result) {
  result = {.cause = text, .output = text, .notes = {text}, .reproduce = "grindgate " + text};
  auto test = regressed_test(text, &result);
  test.cause = TestNotMeasured{Outcome::failed, text + "\n" + text};
  test.comparisons[0].spread = Spread{112'000, 150'000, 3};
  test.comparisons[0].max = 110'000;
  test.comparisons[0].over_ceiling = true;
  for (auto& culprit : test.comparisons[0].blame.culprits) culprit.function = culprit.file = text;

  Verdict verdict = failed_verdict({});

  verdict.accept_command = result.reproduce;
  verdict.problems.assign(count, StoredMessage{text});
  verdict.notices.assign(count, StoredMessage{text});
  verdict.common_causes.assign(count, {test.comparisons[0].blame.culprits[0], {Cost::ir}, count});
  verdict.review =
      Review{text, std::vector(count, test), std::vector(count, ReviewedEdit{TargetRemoved{text}})};
  for (std::size_t state = 0; state < test_state_names.size(); ++state) {
    test.state = static_cast<TestState>(state);
    verdict.tests.insert(verdict.tests.end(), count, test);
  }
  return verdict;
}

}  // namespace grindgate
