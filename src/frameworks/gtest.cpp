#include <algorithm>
#include <set>

#include "frameworks/xml_report.h"
#include "util/text.h"

namespace grindgate {
namespace {

std::string gtest_name(pugi::xml_node test) {
  return attribute_of(test.parent(), "name") + '.' + attribute_of(test, "name");
}

// The parameter as GoogleTest prints it. Empty if that text may differ from run to run, as an
// address does, or the bytes of an object that has no printer.
std::string gtest_parameter(pugi::xml_node test) {
  constexpr std::size_t longest = 200;
  constexpr std::size_t shortest_address = 6;  // in hex digits
  constexpr std::string_view after_c_string_address = " pointing to ";
  std::string text = attribute_of(test, "type_param") + attribute_of(test, "value_param");
  if (contains(text, "-byte object <")) return "";
  for (std::size_t at = 0; (at = text.find("0x", at)) != std::string::npos;) {
    const std::size_t end =
        std::min(text.find_first_not_of("0123456789abcdefABCDEF", at + 2), text.size());
    if (std::string_view(text).substr(end).starts_with(after_c_string_address)) {
      text.erase(at, end - at + after_c_string_address.size());
    } else if (end - at - 2 >= shortest_address) {
      return "";
    } else {
      at = end;
    }
  }
  return clean_line(text.size() <= longest ? text : abridge(text, longest) + ' ' + digest(text));
}

Arguments gtest_list_arguments(Arguments own, const std::string& report_path) {
  return std::move(own) + Arguments{"--gtest_list_tests", "--gtest_output=xml:" + report_path};
}

std::vector<Case> gtest_list(const Arguments& own, std::string_view output,
                             std::string_view report) {
  const bool runs_disabled = std::ranges::count(own, "--gtest_also_run_disabled_tests") > 0;
  const XmlReport list(report);
  std::vector<Case> cases;
  for (const auto test : list.all("testcase")) {
    Case found{gtest_name(test), attribute_of(test.parent(), "name"), gtest_name(test)};
    const std::string name = attribute_of(test, "name");
    const auto is_disabled = [](const std::string& part) {
      return contains('/' + part, "/DISABLED_");
    };
    found.disabled = !runs_disabled && (is_disabled(found.suite) || is_disabled(name));
    found.parameter = gtest_parameter(test);
    std::ranges::replace_if(
        found.selector, [](char c) { return c == '-' || c == ':'; }, '?');
    cases.push_back(std::move(found));
  }
  // Some versions leave the filter out of the XML, so the printed list decides.
  if (std::ranges::none_of(
          own, [](const std::string& argument) { return argument.starts_with("--gtest_f"); }))
    return cases;
  std::set<std::string> printed;
  std::string suite;
  for (const auto line : split(output, '\n')) {
    const std::string name(trim(line.substr(0, line.find("  # "))));
    if (line.starts_with("  ")) printed.insert(suite + name);
    if (!line.starts_with("  ")) suite = name;
  }
  std::erase_if(cases, [&](const Case& test) { return !printed.contains(test.name); });
  return cases;
}

// These name no case and no file. Each test copies the flags, so their length would change its
// cost.
Arguments gtest_arguments_for_all(Arguments own) {
  return std::move(own) + Arguments{"--gtest_repeat=1", "--gtest_shuffle=0", "--gtest_color=no",
                                    "--gtest_print_time=0"};
}

Arguments gtest_run_arguments(Arguments own, const Case& wanted, const std::string& report_path) {
  return gtest_arguments_for_all(std::move(own)) +
         Arguments{"--gtest_filter=" + wanted.selector, "--gtest_output=xml:" + report_path};
}

// One case of each suite is enough to make GoogleTest run the suite's set-up.
Arguments gtest_setup_arguments(Arguments own, const std::vector<Case>& cases) {
  constexpr std::size_t longest_argument = 100'000;  // Linux allows 128 KiB
  std::set<std::string> suites;
  std::vector<std::string> selectors;
  for (const Case& test : cases) {
    if (!test.disabled && suites.insert(test.suite).second) selectors.push_back(test.selector);
  }
  const std::string filter = cases.empty() ? "-*" : join(selectors, ":");
  if (filter.size() <= longest_argument) own.push_back("--gtest_filter=" + filter);
  return gtest_arguments_for_all(std::move(own));
}

std::string gtest_output_for_one_case(std::string_view output) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(output, '\n')) {
    if (line.starts_with("  YOU HAVE ") && contains(line, " DISABLED TEST")) continue;
    std::string& text = lines.emplace_back(line);
    if (!line.starts_with("[==========] ") && !line.starts_with("[----------] ") &&
        !line.starts_with("[  PASSED  ] "))
      continue;
    for (const std::string_view plural : {" tests", " test suites"}) {
      const std::size_t end = text.find(plural);
      if (end == std::string::npos) continue;
      const std::size_t start = text.find_last_not_of("0123456789", end - 1) + 1;
      if (start == end || text.substr(start, end - start) == "0") continue;
      text.erase(end + plural.size() - 1, 1).replace(start, end - start, "1");
    }
  }
  return join(lines, "\n");
}

CaseReport gtest_confirm(const Case& wanted, std::string_view text) {
  const XmlReport report(text);
  if (!report.all("failure").empty()) return {Outcome::failed};
  auto tests = report.all("testcase");
  std::erase_if(tests, [](auto test) { return attribute_of(test, "status") != "run"; });
  expect_only(wanted, tests, gtest_name);
  return {attribute_of(tests[0], "result") == "skipped" ? Outcome::skipped : Outcome::measured};
}

}  // namespace

const Framework& gtest() {
  static const Framework framework{
      .name = "gtest",
      .title = "GoogleTest",
      .scope = protocol::Scope::gtest,
      .identifying_symbols = {"_ZN7testing8internal23MakeAndRegisterTestInfo*",
                              "_ZN7testing8UnitTest3RunEv",
                              "_ZN7testing8internal17TestEventRepeater11OnTestStart*"},
      .identifying_text = "This program contains tests written using ",
      .region_symbols = {"_ZN7testing8internal17TestEventRepeater11OnTestStartERKNS_8TestInfoE",
                         "_ZN7testing8internal17TestEventRepeater9OnTestEndERKNS_8TestInfoE"},
      // The probe reads names from GoogleTest's std::strings, so they must be libstdc++'s.
      .fork_symbols =
          {"_ZN7testing9TestSuite3RunEv", "_ZN7testing8TestInfo3RunEv",
           "_ZN7testing8TestInfoC*NSt7__cxx11*",
           "_ZN7testing8internal17TestEventRepeater16OnTestPartResultERKNS_14TestPartResultE"},
      .list_arguments = gtest_list_arguments,
      .read_list = gtest_list,
      .run_arguments = gtest_run_arguments,
      .confirm = gtest_confirm,
      .selection = CaseSelection::by_name_in_probe,
      .arguments_for_all = gtest_arguments_for_all,
      .test_started_line = "[ RUN      ]",
      .setup_arguments = gtest_setup_arguments,
      .output_for_one_case = gtest_output_for_one_case,
      .code = {.libraries = {"libgtest", "libgmock"},
               .namespaces = {"testing::"},
               .test_callers = {"testing::internal::HandleExceptionsInMethodIfSupported",
                                "testing::internal::HandleSehExceptionsInMethodIfSupported"},
               .fixture_factory = "::CreateTest",
               .dependencies = {"absl::", "re2::", "AbslFlag"},
               .registrars = {"::AddToRegistry", "_EvalGenerator_", "_EvalGenerateName_"}},
      .ctest = CtestConventions{.case_flag = "--gtest_filter=",
                                .wildcards = "*?:-",
                                .added_flag = "--gtest_also_run_disabled_tests",
                                .report_flags = {"--gtest_output="},
                                .scans_sources = true,
                                .skip_pattern = R"(\[  SKIPPED \])"}};
  return framework;
}

}  // namespace grindgate
