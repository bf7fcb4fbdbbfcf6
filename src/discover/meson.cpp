#include "discover/meson.h"

#include <regex.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "discover/ctest/targets.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate::meson {
namespace {

constexpr int skip_exit_code = 77;

ctest::Entry entry_of(const nlohmann::json& listed) {
  ctest::Entry test;
  listed.at("name").get_to(test.name);
  listed.at("cmd").get_to(test.command);
  listed.at("suite").get_to(test.labels);
  if (listed.at("workdir").is_string()) listed.at("workdir").get_to(test.working_directory);
  for (const auto& [name, value] : listed.at("env").items())
    test.environment.push_back(name + '=' + value.get<std::string>());
  if (listed.at("timeout").is_number()) listed.at("timeout").get_to(test.timeout);
  test.serial = !listed.value("is_parallel", true);
  test.rules.skip_return_code = skip_exit_code;
  // A TAP program reports failures in its output, and may still exit with 0. A failure that is
  // marked "# TODO" is expected.
  if (listed.value("protocol", "") == "tap") {
    test.rules.fail_patterns = {"(^|\n)(not ok[^#\n]*(\n|$|# *[^Tt ])|Bail out!)"};
    test.rules.skip_patterns = {"(^|\n)1\\.\\.0"};
  }
  return test;
}

bool name_matches(const std::string& pattern, const std::string& name) {
  regex_t compiled;
  if (regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0)
    throw bad_input("\"{}\" is not a regular expression over the names of Meson's tests", pattern);
  const bool found = regexec(&compiled, name.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return found;
}

// A test's suite is "PROJECT" or "PROJECT:SUITE". As in "meson test", either part selects it too.
bool is_in_any(const ctest::Entry& test, const std::vector<std::string>& suites) {
  return std::ranges::any_of(test.labels, [&](const std::string& own) {
    const std::size_t colon = own.find(':');
    const std::string project = own.substr(0, colon);
    const std::string suite = colon == std::string::npos ? own : own.substr(colon + 1);
    return std::ranges::any_of(suites, [&](const std::string& name) {
      return name == own || name == project || name == project + ':' || name == suite ||
             name == ':' + suite;
    });
  });
}

bool is_chosen(const ctest::Entry& test, const BuildFilter& filter) {
  return (!filter.tests || name_matches(*filter.tests, test.name)) &&
         !(filter.exclude && name_matches(*filter.exclude, test.name)) &&
         (filter.labels.empty() || is_in_any(test, filter.labels)) &&
         !is_in_any(test, filter.exclude_labels);
}

}  // namespace

std::vector<ctest::Entry> read_tests(std::string_view text, const BuildFilter& filter) {
  std::vector<ctest::Entry> all;
  try {
    for (const auto& listed : nlohmann::json::parse(text)) all.push_back(entry_of(listed));
  } catch (const nlohmann::json::exception& error) {
    throw refusal("cannot read Meson's list of tests: {}", abridge(error.what(), 300));
  }
  std::map<std::string, int> uses;
  for (const ctest::Entry& test : all) ++uses[test.name];
  std::vector<ctest::Entry> chosen;
  for (ctest::Entry& test : all) {
    if (!is_chosen(test, filter)) continue;
    // A suite tells two tests of one name apart whatever their order is.
    if (uses[test.name] > 1 && !test.labels.empty()) test.name = test.labels[0] + '/' + test.name;
    chosen.push_back(std::move(test));
  }
  return chosen;
}

Workload list_workload(const DiscoveryInput& input) {
  const BuildSource& source = *input.request.build();
  const auto folder = std::filesystem::weakly_canonical(input.workspace.directory / source.folder);
  const auto file = folder / "meson-info/intro-tests.json";
  if (!is_regular_file(file)) {
    throw bad_input("{}meson: {} {}; name the build folder that \"meson setup\" made",
                    source.from_config ? "" : "--", source.folder,
                    exists(folder) ? "holds no meson-info/intro-tests.json" : "does not exist");
  }
  const std::string text = read_file(file);
  const auto list = [&](const BuildFilter& filter) { return read_tests(text, filter); };
  return ctest::workload_of(input, folder, ctest::list_tests(list, folder, input), std::nullopt);
}

}  // namespace grindgate::meson
