#include "app/ctest_workload.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

using ctest::Entry;
using ctest::Identity;
using ctest::Role;

// How many times longer than natively a test may take under Valgrind.
constexpr double valgrind_slowdown = 100;

void apply_variables(const Entry& test, const Options& options, Target& target) {
  const auto by_flag = [&](const std::string& name) {
    return std::ranges::any_of(options.env,
                               [&](const std::string& one) { return one.starts_with(name + '='); });
  };
  Environment inherited = target.env;
  inherited.merge(current_environment());
  const ctest::Variables variables = variables_of(test, inherited);
  for (const auto& [name, value] : variables.set) {
    if (!by_flag(name)) target.env[name] = value;
  }
  for (const std::string& name : variables.unset) {
    if (!by_flag(name)) target.env.erase(name);
    std::erase(target.pass_env, name);
  }
}

// Refuses a test that CTest would not start.
Target target_for(const Project& project, const Options& options, const fs::path& build,
                  const Entry& test, const Identity& identity) {
  if (test.command.empty())
    throw refusal(
        "CTest cannot find its program; build it first, or leave it out with --ctest-exclude");
  Target target = target_named(project, options, identity.target);
  target.command = identity.command;
  if (!options.working_directory) target.working_directory = build / test.working_directory;
  apply_variables(test, options, target);
  if (test.timeout > 0 && !options.timeout && target.timeout == Target{}.timeout)
    target.timeout = std::min(test.timeout * valgrind_slowdown, 1e7);
  target.rules = test.rules;
  target.locks = test.locks;
  target.serial = test.serial;

  if (identity.role == Role::one_case) {
    target.framework = identity.framework;
    target.cases.emplace({identity.case_name});
    // Discovery adds these to learn what the framework's report tells grindgate.
    std::erase(target.rules.skip_patterns, R"(\[  SKIPPED \])");
    if (identity.framework == "catch2" && test.rules.skip_return_code == 4)
      target.rules.skip_return_code.reset();
  } else if (target.framework == "auto" &&
             (test.rules.will_fail || !test.rules.pass_patterns.empty())) {
    // These rules speak of the whole run, and would not hold for each case.
    target.framework = "none";
  }
  return target;
}

// Cases of a binary that run in the same way share a Target, and so its start-up.
void add_to_group(Target target, std::vector<Target>& groups) {
  const auto way = [](const Target& one) {
    return std::tie(one.command, one.working_directory, one.env, one.timeout, one.rules, one.locks,
                    one.serial);
  };
  const auto same =
      std::ranges::find_if(groups, [&](const Target& group) { return way(group) == way(target); });
  if (same == groups.end() || !same->cases || !target.cases) {
    groups.push_back(std::move(target));
  } else {
    same->cases->push_back(target.cases->front());
  }
}

std::string not_built(const std::vector<std::string>& names) {
  return fmt::format(
      "CTest cannot find the program of {}{}; build it, or leave it out with --ctest-exclude",
      clean_line(names[0]),
      names.size() > 1 ? " and " + counted(names.size() - 1, "other test") : "");
}

}  // namespace

const TestResult* failed_need(const Entry& test, const FailedFixtures& failed) {
  for (const std::string& fixture : test.needs) {
    if (failed.contains(fixture)) return &failed.at(fixture);
  }
  return nullptr;
}

Workload workload_of(const Project& project, const Options& options, const fs::path& build,
                     const Survey& survey, const std::optional<FailedFixtures>& failed) {
  std::set<std::string> depended_on;
  for (const std::size_t i : run_order(survey).before) {
    if (!survey.tests[i].is_fixture()) depended_on.insert(survey.tests[i].name);
  }

  Workload workload{.selection = selection_of(survey, project, options)};
  std::map<std::string, std::vector<Target>> groups;
  std::vector<std::string> unbuilt;
  for (const std::size_t i : survey.wanted) {
    const Entry& test = survey.tests[i];
    const Identity& identity = survey.identities[i];
    const auto settle = [&](TestResult result) {
      result.id = identity.id();
      workload.settled.push_back(std::move(result));
      if (identity.framework == "doctest")
        workload.selection.excluded.push_back(in_any_suite(identity));
    };
    // Any of these may stand for cases of the baseline; a problem keeps those from seeming gone.
    if (test.command.empty() && !test.disabled) unbuilt.push_back(test.name);
    if (hides_its_ids(test)) continue;
    if (test.disabled) {
      settle({.outcome = Outcome::skipped, .cause = "it is disabled in CTest"});
    } else if (const TestResult* result = failed ? failed_need(test, *failed) : nullptr) {
      settle(*result);
    } else {
      try {
        Target target = target_for(project, options, build, test, identity);
        for (const std::string& file : test.required_files) {
          if (failed && !fs::exists(build / test.working_directory / file))
            throw refusal("its required file {} does not exist", file);
        }
        // A dependency has run once already, and must not rewrite its files while they are read.
        for (const std::string& name : test.after) {
          if (depended_on.contains(name)) target.locks.push_back("CTest test " + name);
        }
        if (depended_on.contains(test.name)) target.locks.push_back("CTest test " + test.name);
        add_to_group(std::move(target), groups[identity.target]);
      } catch (const Error& error) {
        if (error.code() != ExitCode::not_measured) throw;
        settle({.cause = clean_line(error.what())});
      }
    }
  }
  for (auto& [name, targets] : groups)
    std::ranges::move(targets, std::back_inserter(workload.targets));
  if (!unbuilt.empty()) workload.problems.push_back(not_built(unbuilt));
  if (survey.wanted.empty() && options.filters.empty()) {
    workload.problems.push_back(fmt::format("CTest has no {}test to measure in {}",
                                            ctest_selection(options).empty() ? "" : "such ",
                                            build.string()));
  }
  return workload;
}

}  // namespace grindgate
