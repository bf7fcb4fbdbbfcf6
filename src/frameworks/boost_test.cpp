#include <algorithm>
#include <map>

#include "frameworks/xml_report.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

Arguments boost_list_arguments(Arguments own, const std::string& report_path) {
  if (std::ranges::any_of(own, [](const std::string& argument) {
        return argument.starts_with("--run_test") || argument == "-t";
      }))
    throw refusal(
        "Boost.Test would add the cases of --run_test to each run; select them with --filter");
  // The plain list cannot be read safely: a description may hold anything, on several lines.
  return Arguments{"--list_content=DOT", "--report_sink=" + report_path} + std::move(own);
}

// Each unit is a line such as: tu7[shape=Mrecord,color=green,label="name|file(4)"];
// then the edge "tu1 -> tu7;" from its suite, and "{" if it is a suite itself.
std::vector<Case> boost_list(const Arguments&, std::string_view output, std::string_view report) {
  const std::string_view graph = report.empty() ? output : report;
  if (!contains(graph, "digraph G")) throw refusal("it printed no list of tests");
  std::vector<Case> cases;
  std::vector<std::string> suites;
  for (const auto line : split(graph.substr(graph.find("digraph G")), '\n')) {
    const auto label = line.find("label=\"");
    if (line.starts_with("tu") && label != std::string_view::npos) {
      const std::string_view text = line.substr(label + 7);
      const std::string suite = suites.empty() ? "" : suites.back();
      const std::string name =
          (suite.empty() ? "" : suite + '/') + std::string(text.substr(0, text.find('|')));
      cases.push_back({name, suite, name, !contains(line.substr(0, label), "color=green")});
    } else if (line == "{" && !cases.empty()) {
      suites.push_back(suites.empty() ? "" : cases.back().name);
      cases.pop_back();
    } else if (line == "}" && !suites.empty()) {
      suites.pop_back();
    }
  }
  return cases;
}

Arguments boost_run_arguments(Arguments own, const Case& wanted, const std::string& report_path) {
  return Arguments{"--run_test=" + wanted.selector, "--report_level=detailed",
                   "--report_format=XML", "--report_sink=" + report_path, "--color_output=no"} +
         std::move(own);
}

std::string boost_name(pugi::xml_node test) {
  std::string name = attribute_of(test, "name");
  for (auto suite = test.parent(); std::string_view(suite.parent().name()) == "TestSuite";
       suite = suite.parent())
    name.insert(0, attribute_of(suite, "name") + '/');
  return name;
}

CaseReport boost_confirm(const Case& wanted, std::string_view text) {
  const XmlReport report(text);
  std::map<std::string, std::string> results;
  for (const auto test : report.all("TestCase"))
    results[boost_name(test)] = attribute_of(test, "result");
  const auto own = results.extract(wanted.name);
  const auto suites = report.all("TestSuite");
  const auto any_suite = [&](const char* result) {
    return std::ranges::any_of(suites,
                               [&](auto suite) { return attribute_of(suite, "result") == result; });
  };
  if (any_suite("failed") || any_suite("aborted")) return {Outcome::failed};
  if (own ? own.mapped() == "skipped" : any_suite("skipped")) return {Outcome::skipped};
  if (!own) expect_only(wanted, {}, boost_name);
  if (own.mapped() != "passed") return {Outcome::failed};
  if (results.empty()) return {};
  return {Outcome::measured,
          fmt::format("Its figures include the {} that Boost.Test runs with it, such as {}.",
                      counted(results.size(), "case"), results.begin()->first)};
}

}  // namespace

const Framework& boost_test() {
  static const Framework framework{
      .name = "boost",
      .title = "Boost.Test",
      .scope = protocol::Scope::boost,
      .identifying_symbols = {"_ZN5boost9unit_test9ut_detail24auto_test_unit_registrar*",
                              "_ZN5boost9unit_test14unit_test_main*",
                              "_ZN5boost9unit_test19results_collector_t15test_unit_start*"},
      .identifying_text = "Boost.Test framework internal error",
      .region_symbols = {"_ZN5boost9unit_test19results_collector_t15test_unit_start*",
                         "_ZN5boost9unit_test19unit_test_monitor_t21execute_and_translate*"},
      .fork_symbols = {"_ZN5boost9unit_test9framework3runEmb",
                       "_ZN5boost9unit_test14unit_test_mainEPF*"},
      .list_arguments = boost_list_arguments,
      .read_list = boost_list,
      .run_arguments = boost_run_arguments,
      .confirm = boost_confirm,
      .placeholder = placeholder_name(),
      .in_memory = [](std::string selector) { return padded(std::move(selector), ':'); },
      .setup_arguments = [](Arguments own, const std::vector<Case>&) { return own; },
      .code = {.libraries = {"libboost_unit_test_framework"},
               .namespaces = {"boost::unit_test::", "boost::test_tools::",
                              "boost::execution_monitor::", "boost::detail::signal_",
                              "boost::basic_wrap_stringstream"},
               .headers = {"/boost/test/"},
               .dependencies = {"boost::"}}};
  return framework;
}

}  // namespace grindgate
