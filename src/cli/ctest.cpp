#include "cli/ctest.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/error.h"
#include "base/glob.h"
#include "base/text.h"
#include "cli/ctest_build.h"
#include "ctest/fixtures.h"
#include "ctest/identity.h"
#include "measure/binary.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

using ctest::Entry;
using ctest::Identity;
using ctest::Role;

// How many times longer than natively a test may take under Valgrind.
constexpr double valgrind_slowdown = 100;

// A build's tests. The first three vectors run in parallel.
struct Survey {
  std::vector<Entry> tests;
  std::vector<Identity> identities;
  std::vector<bool> selected;       // by the --ctest-* flags
  std::vector<std::size_t> wanted;  // of those, the ones to measure that --filter may match
};

// By fixture, the result for a test that needs it.
using FailedFixtures = std::map<std::string, TestResult>;

std::vector<std::string> ctest_selection(const Options& options) {
  std::vector<std::string> flags;
  if (options.ctest_tests) flags.insert(flags.end(), {"-R", *options.ctest_tests});
  if (options.ctest_exclude) flags.insert(flags.end(), {"-E", *options.ctest_exclude});
  for (const std::string& label : options.ctest_labels) flags.insert(flags.end(), {"-L", label});
  for (const std::string& label : options.ctest_exclude_labels)
    flags.insert(flags.end(), {"-LE", label});
  return flags;
}

bool takes_tests_from_ctest(const Options& options) {
  if (!options.ctest && (options.ctest_config || !ctest_selection(options).empty()))
    throw bad_input("the --ctest-* options need --ctest BUILD_DIR");
  if (options.ctest && (!options.operands.empty() || !options.arguments.empty() || options.name))
    throw bad_input(
        "--ctest takes every command from CTest, so give no binary, --name or arguments");
  return options.ctest.has_value();
}

// Without a command, a discovered test does not tell its id.
bool hides_its_ids(const Entry& test) { return test.discovered && test.command.empty(); }

bool may_pass_filters(const Entry& test, const Identity& identity,
                      const std::vector<std::string>& filters) {
  if (filters.empty() || glob_match_any(filters, identity.id())) return true;
  if (identity.role == Role::one_case && identity.framework != "doctest") return false;
  if (identity.role == Role::program && hides_its_ids(test)) return true;
  return std::ranges::any_of(filters, [&](const std::string& filter) {
    return globs_may_overlap(filter, glob_escape(identity.target) + "::*");
  });
}

bool is_catch2(const std::string& program) {
  try {
    const Framework* framework = Binary({.command = {program}}).framework();
    return framework != nullptr && framework->name == "catch2";
  } catch (const Error&) {
    // Measuring will refuse it too, and should do so once for all its cases.
    return fs::is_regular_file(program);
  }
}

// As "grindgate run BINARY" names it.
std::string name_of_binary(const Project& project, const std::string& binary) {
  std::vector<std::string> names;
  for (const Target& target : project.settings.targets) {
    std::error_code absent;
    if (!target.command.empty() && fs::equivalent(target.command[0], binary, absent))
      names.push_back(target.name);
  }
  return names.size() == 1 ? names[0] : fs::path(binary).filename().string();
}

Survey survey_of(const CtestBuild& build, const Project& project, const Options& options) {
  Survey survey{.tests = build.list()};
  std::map<std::string, bool> catch2_programs;
  const ctest::Binaries binaries{
      .is_catch2 =
          [&](const std::string& path) {
            const auto [known, fresh] = catch2_programs.emplace(path, false);
            if (fresh) known->second = is_catch2(path);
            return known->second;
          },
      .name_of = [&](const std::string& path) { return name_of_binary(project, path); }};
  survey.identities = ctest::identify(survey.tests, build.folder(), binaries);
  const auto chosen_by = [&](const std::vector<std::string>& flags) {
    return flags.empty() ? std::vector(survey.tests.size(), true)
                         : ctest::listed_in(survey.tests, build.list(flags));
  };
  survey.selected = chosen_by(ctest_selection(options));

  // A placeholder has neither the names nor the labels of the cases that it stands for.
  if (std::ranges::count(survey.identities, Role::placeholder, &Identity::role) > 0) {
    const auto kept = chosen_by(ctest_selection({.ctest_exclude = options.ctest_exclude}));
    for (std::size_t i = 0; i < kept.size(); ++i) {
      if (survey.identities[i].role == Role::placeholder) survey.selected[i] = kept[i];
    }
  }

  std::set<std::string> ids;
  for (std::size_t i = 0; i < survey.tests.size(); ++i) {
    const Identity& identity = survey.identities[i];
    if (identity.role == Role::gate) survey.selected[i] = false;
    if (!survey.selected[i] || survey.tests[i].is_fixture() ||
        !may_pass_filters(survey.tests[i], identity, options.filters)) {
      continue;
    }
    if (identity.role == Role::placeholder || ids.insert(identity.id()).second)
      survey.wanted.push_back(i);
  }
  return survey;
}

// Matches the real id of a doctest case that is in a suite.
std::string in_any_suite(const Identity& identity) {
  return glob_escape(identity.target) + "::*/" + glob_escape(clean_line(identity.case_name));
}

// What CTest's selection leaves out is not gone, nor are the targets of gates and of the config.
Selection selection_of(const Survey& survey, const Project& project, const Options& options) {
  std::set<std::string> present;  // targets and ids
  std::set<std::string> targets(options.other_targets.begin(), options.other_targets.end());
  for (const Target& target : project.settings.targets) {
    if (!target.command.empty()) targets.insert(target.name);
  }
  std::set<std::string> globs;
  for (std::size_t i = 0; i < survey.tests.size(); ++i) {
    if (survey.selected[i])
      present.insert({survey.identities[i].target, survey.identities[i].id()});
  }
  for (std::size_t i = 0; i < survey.tests.size(); ++i) {
    const Identity& identity = survey.identities[i];
    if (survey.selected[i] || survey.tests[i].is_fixture()) continue;
    targets.insert(identity.target);
    if (present.contains(identity.target) && !present.contains(identity.id())) {
      globs.insert(glob_escape(identity.id()));
      if (identity.framework == "doctest") globs.insert(in_any_suite(identity));
    }
    if (identity.role == Role::program && hides_its_ids(survey.tests[i])) globs.insert("*::*");
  }
  for (const std::string& target : targets) {
    if (!target.empty() && !present.contains(target))
      globs.insert({glob_escape(target), glob_escape(target) + "::*"});
  }
  return {.filters = options.filters, .excluded = {globs.begin(), globs.end()}};
}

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

const TestResult* failed_need(const Entry& test, const FailedFixtures& failed) {
  for (const std::string& fixture : test.needs) {
    if (failed.contains(fixture)) return &failed.at(fixture);
  }
  return nullptr;
}

ctest::Surroundings surroundings_of(const Survey& survey) {
  std::vector<std::size_t> runnable = survey.wanted;
  std::erase_if(runnable, [&](std::size_t i) { return survey.tests[i].disabled; });
  return surroundings_of(survey.tests, survey.selected, runnable);
}

// `failed` is absent before the fixtures are set up, when required files may not exist yet.
Workload workload_of(const Project& project, const Options& options, const fs::path& build,
                     const Survey& survey, const std::optional<FailedFixtures>& failed) {
  std::set<std::string> depended_on;
  for (const std::size_t i : surroundings_of(survey).before) {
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
    // Any of these may stand for cases of the baseline, and a problem keeps those from seeming
    // gone.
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
        // A dependency has run once already, and must not be rewriting its files while they are
        // read.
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

// Returns the tests that failed, and adds the fixtures that they set up to `failed`.
std::vector<TestResult> run_natively(CtestBuild& build, const std::vector<Entry>& tests,
                                     const std::vector<std::size_t>& order, double timeout,
                                     FailedFixtures& failed) {
  std::vector<TestResult> failures;
  std::map<std::string, Finished> runs;  // CTest runs all the tests of one name together
  for (const std::size_t i : order) {
    const Entry& test = tests[i];
    if (const TestResult* result = failed_need(test, failed)) {
      for (const std::string& fixture : test.sets_up) failed.emplace(fixture, *result);
      continue;
    }
    if (!runs.contains(test.name))
      runs[test.name] = build.run(test, std::max(timeout, 2 * test.timeout));
    const auto& [ending, output] = runs[test.name];
    if (ending.succeeded()) continue;
    const std::string what =
        fmt::format("\"{}\" {}", clean_line(test.name), ending.timed_out ? "timed out" : "failed");
    failures.push_back({.cause = what, .output = clean_text(output)});
    for (const std::string& fixture : test.sets_up)
      failed.emplace(fixture, TestResult{.cause = "not run, since its fixture's set-up " + what,
                                         .output = clean_text(output)});
  }
  return failures;
}

}  // namespace

Workload workload_for(const Project& project, const Options& options) {
  if (!takes_tests_from_ctest(options)) return own_workload(project, options);
  const CtestBuild build(options.ctest.value_or(""), options.ctest_config);
  return workload_of(project, options, build.folder(), survey_of(build, project, options),
                     std::nullopt);
}

Results with_workload(const Project& project, const Options& options,
                      const std::function<Results(const Workload&)>& measure) {
  if (!takes_tests_from_ctest(options)) return measure(own_workload(project, options));
  const DeferredInterrupts interrupts;
  CtestBuild build(options.ctest.value_or(""), options.ctest_config);
  const Survey survey = survey_of(build, project, options);
  const ctest::Surroundings around = surroundings_of(survey);
  const double timeout = target_named(project, options, "").timeout;
  FailedFixtures failed;
  run_natively(build, survey.tests, around.before, timeout, failed);

  Results results;
  try {
    // A set-up may be what builds a test.
    const bool again = !around.before.empty() && std::ranges::any_of(survey.wanted, [&](auto i) {
      return survey.tests[i].command.empty();
    });
    results = measure(workload_of(project, options, build.folder(),
                                  again ? survey_of(build, project, options) : survey, failed));
  } catch (const std::exception&) {
    run_natively(build, survey.tests, around.after, timeout, failed);
    throw;
  }
  for (const TestResult& failure : run_natively(build, survey.tests, around.after, timeout, failed))
    results.problems.push_back(fmt::format("the clean-up {}:\n{}", failure.cause, failure.output));
  return results;
}

}  // namespace grindgate
