#include <fmt/format.h>

#include <algorithm>

#include "store/json.h"
#include "store/json_tree.h"
#include "util/text.h"

// The layout is written here and not by the library, because a baseline lives in git: a line for
// each site, and a closing brace on a line of its own, so that a new test is a pure insertion
// wherever it sorts.
namespace grindgate {
namespace {

// The sites may fill a test's entry up to the first size, and the call graph up to the second.
constexpr std::size_t baseline_bytes_without_graph = 3000;
constexpr std::size_t baseline_bytes_per_test = 4000;
// The bytes that a test's keys, punctuation and cut-offs take at most.
constexpr std::size_t baseline_frame_bytes = 340;
constexpr std::size_t graph_frame_bytes = 70;

std::string json_of(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return c >= ' ' && c < 0x7f && c != '"' && c != '\\';
  };
  if (std::ranges::all_of(text, is_plain)) return '"' + text + '"';
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

// An object or a list, on one line or with a line for each item at `indent` spaces.
class Group {
 public:
  explicit Group(std::string_view brackets, std::size_t indent = 0)
      : text_(1, brackets[0]), close_(brackets[1]), indent_(indent) {}

  void add(std::string_view item) {
    separate();
    text_ += item;
  }
  void add(std::string_view key, std::string_view value) {
    separate();
    text_.append(1, '"').append(key).append("\": ").append(value);
  }
  // These two leave out what is empty or zero.
  template <typename Value>
  void add_any(std::string_view key, const Value& value);
  void add_count(std::string_view key, std::uint64_t count) {
    if (count > 0) add(key, fmt::format_int(count).c_str());
  }

  std::size_t size() const { return text_.size(); }

  std::string finish() {
    if (indent_ > 0 && text_.size() > 1) text_.append(1, '\n').append(indent_ - 1, ' ');
    text_ += close_;
    return std::move(text_);
  }

 private:
  void separate() {
    if (text_.size() > 1) text_ += indent_ > 0 ? "," : ", ";
    if (indent_ > 0) text_.append(1, '\n').append(indent_, ' ');
  }

  std::string text_;
  char close_;
  std::size_t indent_;
};

std::string json_of(const Counters& counters) {
  Group object("{}");
  for (const auto& [counter, count] : counters) {
    object.add(name_in(counter_names, counter), fmt::format_int(count).c_str());
  }
  return object.finish();
}

std::string json_of(const ProcessShare& share);
std::string json_of(const Selection& selection);
std::string json_of(const LeftOut& entry);

std::string json_of(const std::map<std::string, std::string>& values, std::size_t indent = 0) {
  Group object("{}", indent);
  for (const auto& [key, value] : values) object.add(json_of(key) + ": " + json_of(value));
  return object.finish();
}

template <typename Item>
std::string json_of(const std::vector<Item>& items) {
  Group list("[]");
  for (const Item& item : items) list.add(json_of(item));
  return list.finish();
}

template <typename Value>
void Group::add_any(std::string_view key, const Value& value) {
  if (!value.empty()) add(key, json_of(value));
}

std::string json_of(const ProcessShare& share) {
  return fmt::format(R"({{"process": {}, "counters": {}}})", json_of(share.process),
                     json_of(share.counters));
}

std::string json_of(const Selection& selection) {
  Group object("{}");
  object.add("filters", json_of(selection.filters));
  object.add("excluded", json_of(selection.excluded));
  if (selection.some_targets) object.add("some_targets", "true");
  return object.finish();
}

std::string json_of(const LeftOut& entry) {
  Group tools("[]");
  for (const Tool tool : entry.tools) tools.add(json_of(std::string(name_in(tool_names, tool))));
  return fmt::format(R"({{"id": {}, "tools": {}, "whole": {}}})", json_of(entry.id), tools.finish(),
                     entry.whole);
}

std::string conditions_json(const std::map<std::string, Conditions>& conditions) {
  Group targets("{}", 2);
  for (const auto& [target, its] : conditions) {
    Group object("{}", 3);
    object.add("settings", json_of(its.settings, 4));
    object.add("toolchain", json_of(its.toolchain, 4));
    if (!its.context.empty()) object.add("context", json_of(its.context, 4));
    targets.add(json_of(target) + ": " + object.finish());
  }
  return targets.finish();
}

std::string with_costs(Group object, const Costs& costs) {
  for (std::size_t i = 0; i < cost_names.size(); ++i)
    object.add_count(cost_names[i], costs.values[i]);
  return object.finish();
}

std::string lines_json(const Site& site) {
  Group list("[]");
  for (const LineCost& line : site.lines) {
    Group object("{}");
    if (line.file != site.file) object.add_any("file", line.file);
    object.add_count("line", std::max(line.line, 0));
    if (line.callee) object.add_any("callee", key_text(*line.callee));
    list.add(with_costs(std::move(object), line.costs));
  }
  return list.finish();
}

void add_graph(Group& test, const Attribution& attribution) {
  test.add_count("graph_cutoff", attribution.calls_cutoff);
  test.add_any("graph", calls_text(attribution.calls));
}

void add_attribution(Group& test, const Attribution& attribution, bool with_places) {
  if (attribution.cutoff != Costs{})
    test.add("cutoff", with_costs(Group("{}"), attribution.cutoff));
  test.add_any("small", small_sites_text(attribution.small));
  test.add_any("small_calls", small_calls_text(attribution.small));
  if (attribution.sites.empty()) return;
  Group sites("[]", 4);
  for (const Site& site : attribution.sites) {
    Group object("{}");
    object.add_any("object", site.object);
    object.add("function", json_of(site.function));
    if (with_places) {
      object.add_any("file", site.file);
      object.add_count("line", std::max(site.line, 0));
      object.add_count("first_line", std::max(site.first_line, 0));
      object.add_count("last_line", std::max(site.last_line, 0));
      if (!site.lines.empty()) object.add("lines", lines_json(site));
    }
    object.add_count("calls", site.calls);
    object.add_count("inlined_calls", site.inlined_calls);
    sites.add(with_costs(std::move(object), site.costs));
  }
  test.add("sites", sites.finish());
}

Group test_head(const TestResult& test) {
  Group object("{}", 3);
  object.add(fmt::format(R"("id": {}, "outcome": "{}")", json_of(test.id),
                         name_in(outcome_names, test.outcome)));
  object.add_any("parameter", test.parameter);
  object.add_any("toolchain", test.toolchain);
  object.add("counters", json_of(test.counters));
  return object;
}

std::string baseline_entry(const TestResult& test) {
  constexpr std::size_t key_bytes = 20;
  auto taken = baseline_frame_bytes + json_of(test.id).size() + json_of(test.counters).size();
  if (!test.parameter.empty()) taken += key_bytes + json_of(test.parameter).size();
  if (!test.toolchain.empty()) taken += key_bytes + json_of(test.toolchain).size();
  const auto room = baseline_bytes_without_graph - std::min(taken, baseline_bytes_without_graph);
  Group object = test_head(test);
  Attribution kept = test.attribution;
  // Which sites are kept must not depend on their lines, which a baseline that is read back lacks.
  for (Site& site : kept.sites) site.lines.clear();
  kept = largest_sites(std::move(kept), room);
  add_attribution(object, kept, false);
  const std::size_t used = object.size() + graph_frame_bytes;
  keep_largest_calls(kept, baseline_bytes_per_test - std::min(used, baseline_bytes_per_test));
  add_graph(object, kept);
  return object.finish();
}

std::string results_entry(const TestResult& test) {
  Group object = test_head(test);
  object.add_any("cause", test.cause);
  object.add_any("output", test.output);
  object.add_any("notes", test.notes);
  object.add_any("warnings", test.warnings);
  object.add_any("processes", test.processes);
  object.add_any("runs", test.runs);
  object.add_any("isolation", test.isolation);
  object.add_any("profiles", test.profiles);
  object.add_any("reproduce", test.reproduce);
  if (test.reused) object.add("reused", "true");
  object.add("seconds", fmt::format("{:.3f}", test.seconds));
  add_attribution(object, test.attribution, true);
  add_graph(object, test.attribution);
  return object.finish();
}

// Adds "setups", unless there are none, and "tests". A baseline holds only what was measured.
void add_entries(Group& root, const Results& results, bool as_baseline) {
  const auto list_of = [&](const std::vector<TestResult>& tests) {
    Group list("[]", 2);
    for (const TestResult& test : tests) {
      if (!as_baseline) {
        list.add(results_entry(test));
      } else if (test.outcome == Outcome::measured) {
        list.add(baseline_entry(test));
      }
    }
    return list.finish();
  };
  if (const std::string setups = list_of(results.setups); setups != "[]")
    root.add("setups", setups);
  root.add("tests", list_of(results.tests));
}

Group file_head(const Results& results) {
  Group root("{}", 1);
  root.add_count("format", results_format);
  root.add("conditions", conditions_json(results.conditions));
  return root;
}

}  // namespace

std::string results_to_json(const Results& results) {
  Group root = file_head(results);
  root.add("selections", json_of(results.selections));
  if (const auto& shard = results.shard) {
    root.add("shard", fmt::format(R"({{"index": {}, "count": {}, "plan": {}}})", shard->index,
                                  shard->count, json_of(shard->plan)));
  }
  if (results.joined) root.add("joined", "true");
  root.add_any("commit", results.commit);
  root.add("problems", json_of(results.problems));
  root.add("notices", json_of(results.notices));
  root.add("seconds", fmt::format("{:.3f}", results.seconds));
  root.add_any("left_out", results.left_out);
  add_entries(root, results, false);
  return root.finish() + '\n';
}

std::string baseline_to_json(const Results& results) {
  Group root = file_head(results);
  add_entries(root, results, true);
  return root.finish() + '\n';
}

bool looks_like_results(std::string_view text) {
  return text.starts_with("{\n \"format\": ") && contains(text, "\n \"selections\": ");
}

}  // namespace grindgate
