// Unity, cmocka, Check and a program's own harness. None has arguments that list or select cases,
// so the probe does both.

#include <fmt/format.h>

#include "frameworks/framework.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

Arguments harness_list_arguments(Arguments own, const std::string&) { return own; }
Arguments harness_run_arguments(Arguments own, const Case&, const std::string&) { return own; }

// `report` is what protocol::lister_library wrote.
std::vector<Case> harness_list(const Arguments&, std::string_view, std::string_view report) {
  std::vector<Case> cases;
  for (const auto line : split(report, '\n')) {
    if (line.empty()) continue;
    const std::string name(line.substr(1));
    Case& test = cases.emplace_back(Case{name, "", fmt::format("{} {}", cases.size() + 1, name)});
    test.disabled = line[0] == protocol::case_dies;
    if (test.disabled) test.why_disabled = "it is expected to end its process";
  }
  return cases;
}

// Unity prints "FILE:LINE:NAME:PASS", with colours and spaces in some configurations.
CaseReport unity_confirm(const Case& wanted, std::string_view output) {
  const std::string text = clean_text(output);
  const std::string lead = wanted.name + ':';
  std::optional<CaseReport> report;
  for (const std::string_view line : split(text, '\n')) {
    for (std::size_t at = 1; (at = line.find(lead, at)) != std::string_view::npos; ++at) {
      if (line[at - 1] != ':' && line[at - 1] != ' ') continue;
      const std::string_view verdict = trim(line.substr(at + lead.size()));
      if (verdict.starts_with("FAIL")) return {Outcome::failed, std::string(line)};
      if (verdict.starts_with("IGNORE")) report = {Outcome::skipped};
      if (verdict.starts_with("PASS") && !report) report.emplace();
    }
  }
  if (report) return *report;
  throw refusal(
      "Unity printed no report on it; if its output goes elsewhere, set \"cases: {{function: "
      "GLOB}}\" or \"framework: none\"");
}

// The probe's events and the exit status tell how these cases went.
CaseReport harness_confirm(const Case&, std::string_view) { return {}; }

Framework harness(std::string_view name, std::string_view title, protocol::Scope scope,
                  const std::vector<std::string>& symbols, FrameworkCode code) {
  return {.name = name,
          .title = title,
          .scope = scope,
          .identifying_symbols = symbols,
          .region_symbols = symbols,
          .list_arguments = harness_list_arguments,
          .read_list = harness_list,
          .run_arguments = harness_run_arguments,
          .confirm = scope == protocol::Scope::unity ? unity_confirm : harness_confirm,
          .selection = CaseSelection::only_in_probe,
          .code = std::move(code),
          .may_be_one_test = true};
}

}  // namespace

const Framework& unity() {
  static const Framework framework =
      harness("unity", "Unity", protocol::Scope::unity, {"UnityDefaultTestRun"},
              {.namespaces = {"UnityAssert", "UnityPrint", "UnityDefaultTestRun", "UnityBegin",
                              "UnityEnd", "UnityConcludeTest", "UnityTestResults"},
               .test_callers = {"UnityDefaultTestRun"}});
  return framework;
}

const Framework& cmocka() {
  // What a project allocates through cmocka's checked allocator is still the project's.
  static const Framework framework =
      harness("cmocka", "cmocka", protocol::Scope::cmocka, {"_cmocka_run_group_tests"},
              {.libraries = {"libcmocka.so"},
               .test_callers = {"_test_malloc", "_test_calloc", "_test_realloc"}});
  return framework;
}

const Framework& libcheck() {
  static const Framework framework = [] {
    Framework row = harness("check", "Check", protocol::Scope::check, {"_tcase_add_test"},
                            {.libraries = {"libcheck.so"}});
    // Check's own limit of 4 s is far too short under Valgrind, and grindgate's timeout replaces
    // it.
    row.variables = {{"CK_TIMEOUT_MULTIPLIER", "1000000"}};
    return row;
  }();
  return framework;
}

const Framework& function_cases() {
  static const Framework framework =
      harness("functions", "function", protocol::Scope::functions, {}, {});
  return framework;
}

}  // namespace grindgate
