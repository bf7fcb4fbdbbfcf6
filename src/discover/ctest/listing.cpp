#include "discover/ctest/listing.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>

#include "util/error.h"
#include "util/text.h"

namespace grindgate::ctest {
namespace {

using nlohmann::json;

Entry read_test(const json& entry) {
  Entry test{.name = entry.at("name").get<std::string>(),
             .command = entry.value("command", std::vector<std::string>{}),
             .discovered = !entry.contains("backtrace")};
  if (!entry.contains("properties")) return test;
  for (const json& property : entry.at("properties")) {
    const auto name = property.at("name").get<std::string>();
    const json& value = property.at("value");
    const auto take = [&](std::string_view wanted, auto& field) {
      if (name == wanted) value.get_to(field);
    };
    take("WORKING_DIRECTORY", test.working_directory);
    take("ENVIRONMENT", test.environment);
    take("ENVIRONMENT_MODIFICATION", test.modifications);
    take("LABELS", test.labels);
    take("DISABLED", test.disabled);
    take("SKIP_REGULAR_EXPRESSION", test.rules.skip_patterns);
    take("PASS_REGULAR_EXPRESSION", test.rules.pass_patterns);
    take("FAIL_REGULAR_EXPRESSION", test.rules.fail_patterns);
    take("WILL_FAIL", test.rules.will_fail);
    take("TIMEOUT", test.timeout);
    take("REQUIRED_FILES", test.required_files);
    take("FIXTURES_SETUP", test.sets_up);
    take("FIXTURES_REQUIRED", test.needs);
    take("FIXTURES_CLEANUP", test.cleans_up);
    take("DEPENDS", test.after);
    take("RESOURCE_LOCK", test.locks);
    take("RUN_SERIAL", test.serial);
    if (name == "SKIP_RETURN_CODE") test.rules.skip_return_code = value.get<int>();
  }
  return test;
}

// Applies an append or prepend of ENVIRONMENT_MODIFICATION. Absent for an unknown operation.
std::optional<std::string> extended(std::string_view operation, const std::string& old,
                                    const std::string& value) {
  std::string separator;
  if (consume(operation, "path_list_")) {
    separator = ":";
  } else if (consume(operation, "cmake_list_")) {
    separator = ";";
  } else if (!consume(operation, "string_")) {
    return std::nullopt;
  }
  if (old.empty()) separator.clear();
  if (operation == "append") return old + separator + value;
  if (operation == "prepend") return value + separator + old;
  return std::nullopt;
}

}  // namespace

std::vector<Entry> read_listing(std::string_view output) {
  // Only the outermost braces start a line.
  const std::size_t end = output.rfind("\n}");
  const std::size_t line = output.rfind("\n{", end);
  const std::size_t start = line == std::string_view::npos ? 0 : line + 1;
  try {
    const json listing =
        json::parse(end == std::string_view::npos ? output : output.substr(start, end + 2 - start));
    std::vector<Entry> tests;
    for (const json& entry : listing.at("tests")) tests.push_back(read_test(entry));
    return tests;
  } catch (const json::exception& error) {
    throw refusal("cannot read CTest's list of tests: {}", abridge(error.what(), 300));
  }
}

std::vector<bool> listed_in(const std::vector<Entry>& all, const std::vector<Entry>& some) {
  // Names may repeat from one folder to the next.
  const auto key = [](const Entry& test) {
    return std::tie(test.name, test.working_directory, test.command, test.labels);
  };
  std::set<decltype(key(all[0]))> keys;
  for (const Entry& test : some) keys.insert(key(test));
  std::vector<bool> listed;
  listed.reserve(all.size());
  for (const Entry& test : all) listed.push_back(keys.contains(key(test)));
  return listed;
}

Variables variables_of(const Entry& test, const std::map<std::string, std::string>& inherited) {
  using Changes = std::map<std::string, std::optional<std::string>>;
  Changes given;
  for (const std::string& entry : test.environment) {
    const std::size_t sign = entry.find('=');
    given[entry.substr(0, sign)] =
        sign == std::string::npos ? std::nullopt : std::optional(entry.substr(sign + 1));
  }

  Changes changes = given;
  for (const std::string& entry : test.modifications) {
    const auto invalid = [&] {
      return refusal("its ENVIRONMENT_MODIFICATION \"{}\" is not NAME=OPERATION:VALUE", entry);
    };
    const std::size_t sign = entry.find('=');
    const std::size_t colon = entry.find(':', sign);
    if (colon == std::string::npos) throw invalid();
    const std::string name = entry.substr(0, sign);
    const std::string operation = entry.substr(sign + 1, colon - sign - 1);
    const std::string value = entry.substr(colon + 1);
    if (operation == "reset") {
      changes.erase(name);
      if (given.contains(name)) changes[name] = given[name];
    } else if (operation == "set") {
      changes[name] = value;
    } else if (operation == "unset") {
      changes[name].reset();
    } else {
      if (inherited.contains(name)) changes.emplace(name, inherited.at(name));
      changes[name] = extended(operation, changes[name].value_or(""), value);
      if (!changes[name]) throw invalid();
    }
  }

  Variables variables;
  for (const auto& [name, value] : changes) {
    if (name.empty()) continue;
    if (value) variables.set[name] = *value;
    if (!value) variables.unset.push_back(name);
  }
  return variables;
}

std::string cache_entry(std::string_view cache, std::string_view name) {
  for (std::string_view line : split(cache, '\n')) {
    if (consume(line, name) && line.starts_with(':') && contains(line, "="))
      return std::string(trim(line.substr(line.find('=') + 1)));
  }
  return "";
}

}  // namespace grindgate::ctest
