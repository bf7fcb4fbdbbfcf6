#include <fmt/format.h>

#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "model/sizes.h"
#include "report/findings_text.h"
#include "report/headline.h"
#include "report/reports.h"
#include "report/series_text.h"
#include "report/test_text.h"
#include "report/wording.h"
#include "util/text.h"

namespace grindgate {
namespace {

// GitLab refuses a file of 30 MB. Past this much text, a case gets its summary alone.
constexpr std::size_t junit_text_limit = 12 << 20;
constexpr Terminal junit_terminal{.columns = 120};

struct JunitCase {
  std::string name;
  double seconds = 0;
  std::string element;  // "failure", "error", "skipped" or empty
  std::string type;
  std::string message;
  std::string text;
  std::string out;
};

using JunitSuites = std::map<std::string, std::vector<JunitCase>>;

JunitCase case_of(const TestVerdict& test) {
  JunitCase entry{.name = test.id,
                  .seconds = test.result ? test.result->seconds : 0,
                  .message = summary_of(test)};
  if (test.state == TestState::error) {
    const bool ran = test.result && test.result->outcome != Outcome::measured;
    entry.element = "error";
    entry.type = ran ? name_in(outcome_names, test.result->outcome) : "not_comparable";
  } else if (test.fails) {
    entry.element = "failure";
    entry.type =
        test.state == TestState::regressed ? "budget" : name_in(test_state_names, test.state);
  } else if (test.state == TestState::missing || test.state == TestState::skipped) {
    entry.element = "skipped";
  }
  return entry;
}

// GitLab shows the text and not the message, so the text begins with the message.
std::string failure_text(const TestVerdict& test) {
  TerminalWriter writer(junit_terminal);
  if (test.cause) {
    writer.paragraph(0, describe(*test.cause));
  } else {
    writer.spans(0, {{summary_of(test)}});
  }
  writer.blank_line();
  write_comparisons(writer, 0, test, 5);
  if (test.result) {
    write_output(writer, 0, *test.result, 100);
    writer.blank_line();
    write_next_steps(writer, 0, *test.result);
  }
  return writer.text();
}

std::string figures_text(const TestVerdict& test) {
  TerminalWriter writer(junit_terminal);
  for (const auto& comparison : test.comparisons) write_comparison(writer, 0, comparison);
  if (test.result == nullptr) return writer.text();
  for (const auto& warning : test.result->warnings) writer.paragraph(0, warning, {"warning:"});
  return writer.text();
}

JunitCase case_of(const SeriesVerdict& series) {
  TerminalWriter writer(junit_terminal);
  write_series(writer, 0, series);
  JunitCase entry{.name = series.id, .message = summary_of(series)};
  entry.text = entry.message + "\n\n" + writer.text();
  if (series.fails()) {
    entry.element = "failure";
    entry.type = "growth";
  } else if (series.state == TestState::skipped) {
    entry.element = "skipped";
  } else {
    entry.out = entry.text;
  }
  return entry;
}

// All sizes of a plain program share a suite.
std::string suite_of(const std::string& id) { return clean_line(without_size(target_of(id))); }

JunitSuites suites_of(const Verdict& verdict) {
  JunitSuites suites;
  for (const auto& problem : problem_texts(verdict)) {
    suites["grindgate"].push_back({"run", 0, "error", "run", first_line(problem), problem});
  }
  std::size_t bytes = 0;
  for (const TestVerdict* judged : verdict.tests_and_setups()) {
    const TestVerdict& test = *judged;
    // A set-up is not a test, but a CI system must see what fails the gate.
    if (is_setup_id(test.id) && !test.fails) continue;
    auto entry = case_of(test);
    entry.text = entry.message;
    if (bytes < junit_text_limit) {
      if (!entry.type.empty()) entry.text = failure_text(test);
      entry.out = figures_text(test);
    }
    bytes += entry.text.size() + entry.out.size();
    suites[suite_of(test.id)].push_back(std::move(entry));
  }
  for (const SeriesVerdict& series : verdict.series)
    suites[suite_of(series.tests.empty() ? series.id : series.tests[0]->id)].push_back(
        case_of(series));
  return suites;
}

// pugixml writes control characters and invalid UTF-8 that other parsers reject, and stops at NUL.
void set_attribute(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = clean_line(value).c_str();
}

void set_text(pugi::xml_node node, std::string_view text) {
  node.text() = clean_text(text).c_str();
}

void set_time(pugi::xml_node node, double seconds) {
  set_attribute(node, "time", fmt::format("{:.3f}", seconds));
}

void add_property(pugi::xml_node properties, const char* name, std::string_view value) {
  auto property = properties.append_child("property");
  set_attribute(property, "name", name);
  set_attribute(property, "value", value);
}

void add_preamble(pugi::xml_node suite, const Verdict& verdict) {
  auto properties = suite.append_child("properties");
  add_property(properties, "verdict", headline_of(verdict));
  for (const auto& notice : notice_texts(verdict)) add_property(properties, "notice", notice);
  for (const auto& warning : warning_texts(verdict)) add_property(properties, "warning", warning);
  for (const auto& setup : verdict.setups) {
    if (setup.comparisons.empty()) continue;
    const std::string figures =
        setup.state == TestState::warned ? "warning: " + summary_of(setup) : main_figures(setup);
    add_property(properties, "set-up", target_of(setup.id) + ": " + figures);
  }
  for (const auto& cause : verdict.common_causes) {
    add_property(properties, "common cause",
                 cause.culprit.function + " " + common_cause_text(cause));
  }
  if (!verdict.review) return;
  for (const auto& edit : edit_texts(*verdict.review)) add_property(properties, "review", edit);
  for (const auto& test : verdict.review->accepted) {
    add_property(properties, "accepted", test.id + ": " + summary_of(test));
  }
}

void add_cases(pugi::xml_node suite, const std::string& target,
               const std::vector<JunitCase>& cases) {
  std::map<std::string, int> uses;
  for (const auto& entry : cases) {
    auto node = suite.append_child("testcase");
    set_attribute(node, "classname", target);
    // GitLab keeps only the first of several cases with the same name, and replacing invalid
    // characters can make two names equal.
    const int use = ++uses[clean_line(entry.name)];
    set_attribute(node, "name", use == 1 ? entry.name : fmt::format("{} ({})", entry.name, use));
    set_time(node, entry.seconds);
    if (!entry.element.empty()) {
      auto outcome = node.append_child(entry.element.c_str());
      if (!entry.type.empty()) set_attribute(outcome, "type", entry.type);
      set_attribute(outcome, "message", abridge(entry.message, 1000));
      set_text(outcome, entry.text);
    }
    if (!entry.out.empty()) set_text(node.append_child("system-out"), entry.out);
  }
}

// The number of cases for each value of JunitCase::element.
using JunitCounts = std::map<std::string, std::size_t>;

void set_counts(pugi::xml_node node, JunitCounts counts) {
  node.append_attribute("tests") =
      counts[""] + counts["failure"] + counts["error"] + counts["skipped"];
  node.append_attribute("failures") = counts["failure"];
  node.append_attribute("errors") = counts["error"];
}

}  // namespace

std::string junit_report(const Verdict& verdict) {
  pugi::xml_document document;
  auto declaration = document.append_child(pugi::node_declaration);
  set_attribute(declaration, "version", "1.0");
  set_attribute(declaration, "encoding", "UTF-8");
  auto root = document.append_child("testsuites");
  set_attribute(root, "name", "grindgate");

  auto suites = suites_of(verdict);
  // The verdict is a property of the first suite, so even an empty shard needs one.
  if (suites.empty()) suites["grindgate"] = {};
  JunitCounts totals;
  for (const auto& [target, cases] : suites) {
    JunitCounts counts;
    double seconds = 0;
    for (const auto& entry : cases) {
      ++counts[entry.element];
      ++totals[entry.element];
      seconds += entry.seconds;
    }
    auto suite = root.append_child("testsuite");
    set_attribute(suite, "name", target);
    set_counts(suite, counts);
    suite.append_attribute("skipped") = counts["skipped"];
    set_time(suite, seconds);
    if (suite == root.first_child()) add_preamble(suite, verdict);
    add_cases(suite, target, cases);
  }
  set_counts(root, totals);
  set_time(root, verdict.seconds);

  std::ostringstream xml;
  document.save(xml, "  ");
  return xml.str();
}

}  // namespace grindgate
