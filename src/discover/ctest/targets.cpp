#include "discover/ctest/targets.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "util/error.h"
#include "util/text.h"

namespace grindgate::ctest {
namespace fs = std::filesystem;
namespace {

// How many times longer than natively a test may take under Valgrind.
constexpr double valgrind_slowdown = 100;

// The request's own variables win over CTest's.
void apply_variables(const Entry& test, const DiscoveryInput& input, Target& target) {
  const Environment& overridden = input.request.overrides.env;
  Environment inherited = target.env;
  inherited.insert(input.workspace.env.begin(), input.workspace.env.end());
  const Variables variables = variables_of(test, inherited);
  for (const auto& [name, value] : variables.set) {
    if (!overridden.contains(name)) target.env[name] = value;
  }
  for (const std::string& name : variables.unset) {
    if (!overridden.contains(name)) target.env.erase(name);
    std::erase(target.pass_env, name);
  }
}

// Throws an Error for a test that CTest could not start.
Target target_for(const DiscoveryInput& input, const fs::path& build, const Entry& test,
                  const Identity& identity) {
  if (test.command.empty())
    throw refusal("CTest cannot find its program; build it first, or leave it out with {}",
                  input.request.build()->option("exclude"));
  Target target = target_named(input, identity.target);
  target.command = identity.command;
  if (!input.request.overrides.working_directory)
    target.working_directory = build / test.working_directory;
  apply_variables(test, input, target);
  if (test.timeout > 0 && !input.request.overrides.timeout && target.timeout == Target{}.timeout)
    target.timeout = std::min(test.timeout * valgrind_slowdown, 1e7);
  target.rules = test.rules;
  target.locks = test.locks;
  target.serial = test.serial;

  if (identity.role == Role::one_case) {
    target.framework = identity.framework->name;
    target.cases.emplace({identity.case_name});
    const CtestConventions& conventions = *identity.framework->ctest;
    std::erase(target.rules.skip_patterns, conventions.skip_pattern);
    if (test.rules.skip_return_code == conventions.skip_return_code)
      target.rules.skip_return_code.reset();
  } else if (target.framework == "auto" &&
             (test.rules.will_fail || !test.rules.pass_patterns.empty())) {
    // These rules are about the whole program's run, and would not hold for each case.
    target.framework = "none";
  }
  return target;
}

// Cases of a binary that have the same settings share a Target, so that Valgrind starts only once.
void add_to_group(Target target, std::vector<Target>& groups) {
  const auto settings = [](const Target& one) {
    return std::tie(one.command, one.working_directory, one.env, one.timeout, one.rules, one.locks,
                    one.serial);
  };
  const auto same = std::ranges::find_if(
      groups, [&](const Target& group) { return settings(group) == settings(target); });
  if (same == groups.end() || !same->cases || !target.cases) {
    groups.push_back(std::move(target));
  } else {
    same->cases->push_back(target.cases->front());
  }
}

std::string not_built(const std::vector<std::string>& names, const BuildSource& source) {
  return fmt::format("CTest cannot find the program of {}{}; build it, or leave it out with {}",
                     clean_line(names[0]),
                     names.size() > 1 ? " and " + counted(names.size() - 1, "other test") : "",
                     source.option("exclude"));
}

}  // namespace

const TestResult* failed_fixture(const Entry& test, const FailedFixtures& failed) {
  for (const std::string& fixture : test.needs) {
    if (failed.contains(fixture)) return &failed.at(fixture);
  }
  return nullptr;
}

Workload workload_of(const DiscoveryInput& input, const fs::path& build, const BuildTests& listed,
                     const std::optional<FailedFixtures>& failed) {
  std::set<std::string> depended_on;
  for (const std::size_t i : run_order(listed).before) {
    if (!listed.tests[i].is_fixture()) depended_on.insert(listed.tests[i].name);
  }

  Workload workload{.selection = selection_of(listed, input)};
  std::map<std::string, std::vector<Target>> groups;
  std::vector<std::string> unbuilt;
  for (const std::size_t i : listed.wanted) {
    const Entry& test = listed.tests[i];
    const Identity& identity = listed.identities[i];
    const auto add_result = [&](TestResult result) {
      result.id = identity.id();
      workload.settled.push_back(std::move(result));
      if (identity.omits_suite()) workload.selection.excluded.push_back(in_any_suite(identity));
    };
    // An unbuilt test may stand for cases of the baseline. Reporting it as a problem keeps those
    // from being taken for deleted.
    if (test.command.empty() && !test.disabled) unbuilt.push_back(test.name);
    if (has_unknown_ids(test)) continue;
    if (test.disabled) {
      add_result({.outcome = Outcome::skipped, .cause = "it is disabled in CTest"});
    } else if (const TestResult* result = failed ? failed_fixture(test, *failed) : nullptr) {
      add_result(*result);
    } else {
      try {
        Target target = target_for(input, build, test, identity);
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
        add_result({.cause = clean_line(error.what())});
      }
    }
  }
  for (auto& [name, targets] : groups)
    std::ranges::move(targets, std::back_inserter(workload.targets));
  const BuildSource& source = *input.request.build();
  if (!unbuilt.empty()) workload.problems.push_back(not_built(unbuilt, source));
  if (listed.wanted.empty() && input.request.filters.empty()) {
    workload.problems.push_back(fmt::format("{} has no {}test to measure in {}",
                                            source.system == BuildSystem::meson ? "Meson" : "CTest",
                                            source.filter == BuildFilter{} ? "" : "such ",
                                            build.string()));
  }
  return workload;
}

}  // namespace grindgate::ctest
