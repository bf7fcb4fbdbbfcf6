#include <algorithm>
#include <cmath>

#include "store/json.h"
#include "store/json_tree.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Doubles hold every count up to here, and a few hundred of them add up without overflow.
constexpr std::uint64_t max_count = std::uint64_t{1} << 53;

Error wrong_type(std::string_view key, const Json& value, std::string_view wanted) {
  return bad_input("\"{}\" must be {}, not {}", abridge(clean_line(key), 60), wanted,
                   abridge(value.dump(), 60));
}

const Json::object_t& as_object(std::string_view key, const Json& value) {
  if (!value.is_object()) throw wrong_type(key, value, "an object");
  return value.get_ref<const Json::object_t&>();
}

void read(std::string_view key, const Json& value, std::string& text) {
  if (!value.is_string()) throw wrong_type(key, value, "a string");
  text = value.get_ref<const std::string&>();
}

void read(std::string_view key, const Json& value, bool& flag) {
  if (!value.is_boolean()) throw wrong_type(key, value, "true or false");
  flag = value.get<bool>();
}

void read(std::string_view key, const Json& value, double& number) {
  if (!value.is_number() || value < 0 || value > max_count)
    throw wrong_type(key, value, "a number from 0 to 2^53");
  number = value.get<double>();
}

void read(std::string_view key, const Json& value, std::uint64_t& count) {
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number > static_cast<double>(max_count) || number != std::floor(number)) {
    throw wrong_type(key, value, "a whole number from 0 to 2^53");
  }
  count = static_cast<std::uint64_t>(number);
}

void read(std::string_view key, const Json& value, int& number) {
  std::uint64_t count = 0;
  read(key, value, count);
  if (count > 1'000'000'000) throw wrong_type(key, value, "at most 1000000000");
  number = static_cast<int>(count);
}

void read(std::string_view key, const Json& value, Counters& counters) {
  for (const auto& [name, count] : as_object(key, value)) {
    if (const auto counter = named_in<Counter>(counter_names, name))
      read(name, count, counters[*counter]);
  }
}

void read(std::string_view key, const Json& value, Costs& costs) {
  for (const auto& [name, count] : as_object(key, value)) {
    if (const auto cost = named_in<Cost>(cost_names, name)) read(name, count, costs[*cost]);
  }
}

void read(std::string_view key, const Json& value, std::vector<SmallSite>& sites) {
  std::string text;
  read(key, value, text);
  auto parsed = small_sites_from(text);
  const auto too_large = [](const SmallSite& site) { return site.ir > max_count; };
  if (!parsed || std::ranges::any_of(*parsed, too_large))
    throw wrong_type(key, value, "KEY:COUNT pairs with a space between them");
  sites = std::move(*parsed);
}

void read(std::string_view key, const Json& value, std::vector<Call>& calls) {
  std::string text;
  read(key, value, text);
  auto parsed = calls_from(text);
  const auto too_large = [](const Call& call) {
    return std::max(call.count, std::ranges::max(call.costs.values)) > max_count;
  };
  if (!parsed || std::ranges::any_of(*parsed, too_large))
    throw wrong_type(key, value, "CALLER>CALLEE:COUNT:COSTS entries with a space between them");
  calls = std::move(*parsed);
}

void read(std::string_view key, const Json& value, LineCost& line);
void read(std::string_view key, const Json& value, Site& site);
void read(std::string_view key, const Json& value, ProcessShare& share);
void read(std::string_view key, const Json& value, Selection& selection);
void read(std::string_view key, const Json& value, Conditions& conditions);
void read(std::string_view key, const Json& value, LeftOut& entry);
void read(std::string_view key, const Json& value, TestResult& test);

template <typename Item>
void read(std::string_view key, const Json& value, std::vector<Item>& items) {
  if (!value.is_array()) throw wrong_type(key, value, "a list");
  items.reserve(value.size());
  for (const Json& item : value) read(key, item, items.emplace_back());
}

template <typename Item>
void read(std::string_view key, const Json& value, std::map<std::string, Item>& items) {
  for (const auto& [name, item] : as_object(key, value)) read(name, item, items[name]);
}

// Leaves `field` as it is where the key is absent or null.
template <typename Field>
void read_key(const Json::object_t& object, const char* key, Field& field) {
  const auto found = object.find(key);
  if (found != object.end() && !found->second.is_null()) read(key, found->second, field);
}

void read(std::string_view key, const Json& value, LineCost& line) {
  read(key, value, line.costs);
  const auto& object = as_object(key, value);
  std::string callee;
  read_key(object, "file", line.file);
  read_key(object, "line", line.line);
  read_key(object, "callee", callee);
  line.callee = key_from(callee);
  if (!callee.empty() && !line.callee) throw wrong_type("callee", callee, "the key of a site");
}

void read(std::string_view key, const Json& value, Site& site) {
  read(key, value, site.costs);
  const auto& object = as_object(key, value);
  read_key(object, "object", site.object);
  read_key(object, "function", site.function);
  read_key(object, "file", site.file);
  read_key(object, "line", site.line);
  read_key(object, "calls", site.calls);
  read_key(object, "inlined_calls", site.inlined_calls);
  read_key(object, "first_line", site.first_line);
  read_key(object, "last_line", site.last_line);
  read_key(object, "lines", site.lines);
  for (LineCost& line : site.lines) {
    if (line.file.empty()) line.file = site.file;
  }
}

void read(std::string_view key, const Json& value, ProcessShare& share) {
  read_key(as_object(key, value), "process", share.process);
  read_key(as_object(key, value), "counters", share.counters);
}

void read(std::string_view key, const Json& value, Selection& selection) {
  read_key(as_object(key, value), "filters", selection.filters);
  read_key(as_object(key, value), "excluded", selection.excluded);
  read_key(as_object(key, value), "some_targets", selection.some_targets);
}

void read(std::string_view key, const Json& value, Conditions& conditions) {
  read_key(as_object(key, value), "settings", conditions.settings);
  read_key(as_object(key, value), "toolchain", conditions.toolchain);
  read_key(as_object(key, value), "context", conditions.context);
}

void read(std::string_view key, const Json& value, LeftOut& entry) {
  const auto& object = as_object(key, value);
  std::vector<std::string> tools;
  read_key(object, "id", entry.id);
  read_key(object, "tools", tools);
  read_key(object, "whole", entry.whole);
  if (entry.id.empty()) throw bad_input(R"(an entry of "left_out" has no "id")");
  for (const std::string& name : tools) {
    if (const auto tool = named_in<Tool>(tool_names, name)) entry.tools.insert(*tool);
  }
}

Shard shard_from(const Json::object_t& object) {
  Shard shard{.index = 0};
  read_key(object, "index", shard.index);
  read_key(object, "count", shard.count);
  read_key(object, "plan", shard.plan);
  if (shard.index < 1 || shard.index > shard.count) {
    throw bad_input("there can be no shard {}/{}", shard.index, shard.count);
  }
  return shard;
}

void read_figures(const Json::object_t& object, TestResult& test) {
  read_key(object, "counters", test.counters);
  read_key(object, "runs", test.runs);
  read_key(object, "cutoff", test.attribution.cutoff);
  read_key(object, "small", test.attribution.small);
  read_key(object, "sites", test.attribution.sites);
  read_key(object, "graph", test.attribution.calls);
  read_key(object, "graph_cutoff", test.attribution.calls_cutoff);
  std::string small_calls;
  read_key(object, "small_calls", small_calls);
  if (!read_small_calls(small_calls, test.attribution.small))
    throw wrong_type("small_calls", small_calls, R"(a count for each entry of "small")");
  if (test.counters.empty()) throw bad_input(R"(it is "measured" but has no "counters")");
  const auto by_name = [](const Site& site) { return std::tie(site.object, site.function); };
  if (!std::ranges::is_sorted(test.attribution.sites, {}, by_name)) {
    std::ranges::sort(test.attribution.sites, {}, by_name);
  }
}

void read(std::string_view key, const Json& value, TestResult& test) {
  const auto& object = as_object(key, value);
  read_key(object, "id", test.id);
  if (test.id.empty()) throw bad_input("a test has no \"id\"");
  try {
    std::string outcome;
    read_key(object, "outcome", outcome);
    const auto known = named_in<Outcome>(outcome_names, outcome);
    if (!known) throw wrong_type("outcome", outcome, "\"measured\" or another known outcome");
    test.outcome = *known;
    if (test.outcome == Outcome::measured) read_figures(object, test);
    read_key(object, "parameter", test.parameter);
    read_key(object, "toolchain", test.toolchain);
    read_key(object, "warnings", test.warnings);
    read_key(object, "cause", test.cause);
    read_key(object, "output", test.output);
    read_key(object, "notes", test.notes);
    read_key(object, "processes", test.processes);
    read_key(object, "isolation", test.isolation);
    read_key(object, "profiles", test.profiles);
    read_key(object, "reproduce", test.reproduce);
    read_key(object, "seconds", test.seconds);
    read_key(object, "reused", test.reused);
  } catch (const Error& error) {
    throw bad_input("in the test {}: {}", abridge(clean_line(test.id), 200), error.what());
  }
}

void sort_by_unique_id(std::vector<TestResult>& tests) {
  std::ranges::sort(tests, {}, &TestResult::id);
  const auto twice = std::ranges::adjacent_find(tests, {}, &TestResult::id);
  if (twice == tests.end()) return;
  throw bad_input("duplicate test {}, as a bad merge leaves; delete one of the two entries",
                  abridge(clean_line(twice->id), 200));
}

Results results_from(std::string_view text) {
  Results results;
  const Json root = parse_stored(
      text, [&](const Json& test) { read("tests", test, results.tests.emplace_back()); });
  const auto tests = root.find("tests");
  if (tests == root.end() || !tests->is_array() || !tests->empty()) {
    throw bad_input("\"tests\" must be there, as a list of objects");
  }
  const auto& object = as_object("", root);
  read_key(object, "conditions", results.conditions);
  read_key(object, "setups", results.setups);
  read_key(object, "left_out", results.left_out);
  read_key(object, "selections", results.selections);
  read_key(object, "problems", results.problems);
  read_key(object, "notices", results.notices);
  read_key(object, "commit", results.commit);
  read_key(object, "seconds", results.seconds);
  results.joined = root.contains("joined") && root.at("joined") == true;
  if (const auto shard = root.find("shard"); shard != root.end() && !shard->is_null()) {
    results.shard = shard_from(as_object("shard", *shard));
  }

  sort_by_unique_id(results.tests);
  sort_by_unique_id(results.setups);
  return results;
}

}  // namespace

Results results_from_json(std::string_view text, const std::string& file) {
  try {
    return results_from(text);
  } catch (const Error& error) {
    throw bad_input("{}: {}", file, error.what());
  }
}

}  // namespace grindgate
