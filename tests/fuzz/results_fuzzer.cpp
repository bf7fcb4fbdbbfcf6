#include "config/config.h"
#include "fuzzer.h"
#include "judge/judge.h"
#include "report/reports.h"
#include "store/accept.h"
#include "store/join.h"
#include "store/json.h"

// The input is results, or results, a form feed and a baseline.
void grindgate::fuzz(std::string_view input) {
  const auto cut = input.find('\f');
  const Results results = results_from_json(input.substr(0, cut), "r.json");
  const Results baseline = results_from_json(input.substr(cut + 1), "b.json");

  static const Budgets budgets = parse_config("", "").budgets;
  const Results joined = join_results({{"r.json", results}}).results;
  const Verdict verdict = judge(joined, &baseline, budgets);
  const ReportInput report_input{verdict, [](const TestResult&) { return std::nullopt; }};
  for (const ReportFormat& format : report_formats()) require(!format.write(report_input).empty());

  const std::string accepted = baseline_to_json(accept_results(results, baseline, {}).baseline);
  try {
    const std::string written = results_to_json(results);
    require(results_to_json(results_from_json(written, "r.json")) == written);
    const Results stored = results_from_json(accepted, "b.json");
    require(baseline_to_json(accept_results(results, stored, {}).baseline) == accepted);
  } catch (const Error&) {
    require(false);
  }
}
