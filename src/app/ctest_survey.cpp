#include "app/ctest_survey.h"

#include <algorithm>
#include <map>
#include <set>

#include "discover/binary.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

using ctest::Entry;
using ctest::Identity;
using ctest::Role;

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
  Target target;
  target.command = {program};
  try {
    const Framework* framework = Binary(target).framework();
    return framework != nullptr && framework->name == "catch2";
  } catch (const Error&) {
    // Measuring will refuse it too, and should do so once for all its cases.
    return fs::is_regular_file(program);
  }
}

// As "grindgate run BINARY" names it.
std::string name_of_binary(const Project& project, const std::string& binary) {
  std::vector<std::string> names;
  for (const Target& target : project.config.targets) {
    std::error_code absent;
    if (!target.command.empty() && fs::equivalent(target.command[0], binary, absent))
      names.push_back(target.name);
  }
  return names.size() == 1 ? names[0] : fs::path(binary).filename().string();
}

}  // namespace

std::vector<std::string> ctest_selection(const Options& options) {
  std::vector<std::string> flags;
  if (options.ctest_tests) flags.insert(flags.end(), {"-R", *options.ctest_tests});
  if (options.ctest_exclude) flags.insert(flags.end(), {"-E", *options.ctest_exclude});
  for (const std::string& label : options.ctest_labels) flags.insert(flags.end(), {"-L", label});
  for (const std::string& label : options.ctest_exclude_labels)
    flags.insert(flags.end(), {"-LE", label});
  return flags;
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

Selection selection_of(const Survey& survey, const Project& project, const Options& options) {
  std::set<std::string> present;  // targets and ids
  std::set<std::string> targets(options.other_targets.begin(), options.other_targets.end());
  for (const Target& target : project.config.targets) {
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

ctest::RunOrder run_order(const Survey& survey) {
  std::vector<std::size_t> runnable = survey.wanted;
  std::erase_if(runnable, [&](std::size_t i) { return survey.tests[i].disabled; });
  return run_order(survey.tests, survey.selected, runnable);
}

bool hides_its_ids(const Entry& test) { return test.discovered && test.command.empty(); }

std::string in_any_suite(const Identity& identity) {
  return glob_escape(identity.target) + "::*/" + glob_escape(clean_line(identity.case_name));
}

}  // namespace grindgate
