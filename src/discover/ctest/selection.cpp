#include "discover/ctest/selection.h"

#include <algorithm>
#include <map>
#include <set>

#include "discover/binary.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate::ctest {
namespace fs = std::filesystem;
namespace {

bool may_pass_filters(const Entry& test, const Identity& identity,
                      const std::vector<std::string>& filters) {
  if (filters.empty() || glob_match_any(filters, identity.id())) return true;
  const auto names_a_size = [&](const std::string& filter) {
    const auto mark = filter.rfind("/n=");
    return mark != std::string::npos && glob_match(filter.substr(0, mark), identity.id());
  };
  if (std::ranges::any_of(filters, names_a_size)) return true;
  if (identity.role == Role::one_case && !identity.omits_suite()) return false;
  if (identity.role == Role::program && has_unknown_ids(test)) return true;
  return std::ranges::any_of(filters, [&](const std::string& filter) {
    return globs_may_overlap(filter, glob_escape(identity.target) + "::*");
  });
}

bool uses_framework(const std::string& program, const Framework& expected) {
  Target target;
  target.command = {program};
  try {
    const Framework* framework = Binary(target).framework();
    return framework != nullptr && framework->name == expected.name;
  } catch (const Error&) {
    // Measuring will refuse the program too. Grouping its cases lets it say so only once.
    return fs::is_regular_file(program);
  }
}

// The name that "grindgate run BINARY" would give it.
std::string name_of_binary(const DiscoveryInput& input, const std::string& binary) {
  const auto targets = targets_running(input, binary);
  return targets.size() == 1 ? targets[0]->name : fs::path(binary).filename().string();
}

}  // namespace

BuildTests list_tests(const Lister& list, const fs::path& folder, const DiscoveryInput& input) {
  BuildTests listed{.tests = list({})};
  std::map<std::pair<std::string, std::string_view>, bool> inspected;
  const Binaries binaries{
      .uses =
          [&](const std::string& path, const Framework& framework) {
            const auto [known, is_new] = inspected.try_emplace({path, framework.name});
            if (is_new) known->second = uses_framework(path, framework);
            return known->second;
          },
      .name_of = [&](const std::string& path) { return name_of_binary(input, path); }};
  listed.identities = identify(listed.tests, folder, binaries);
  const auto chosen_by = [&](const BuildFilter& filter) {
    return filter == BuildFilter{} ? std::vector(listed.tests.size(), true)
                                   : listed_in(listed.tests, list(filter));
  };
  const BuildFilter& filter = input.request.build()->filter;
  listed.selected = chosen_by(filter);

  // A placeholder has neither the names nor the labels of the cases that it stands for, so only an
  // explicit exclusion leaves it out.
  if (std::ranges::count(listed.identities, Role::placeholder, &Identity::role) > 0) {
    const auto kept = chosen_by({.exclude = filter.exclude});
    for (std::size_t i = 0; i < kept.size(); ++i) {
      if (listed.identities[i].role == Role::placeholder) listed.selected[i] = kept[i];
    }
  }

  std::set<std::string> ids;
  for (std::size_t i = 0; i < listed.tests.size(); ++i) {
    const Identity& identity = listed.identities[i];
    if (identity.role == Role::gate) listed.selected[i] = false;
    if (!listed.selected[i] || listed.tests[i].is_fixture() ||
        !may_pass_filters(listed.tests[i], identity, input.request.filters)) {
      continue;
    }
    if (identity.role == Role::placeholder || ids.insert(identity.id()).second)
      listed.wanted.push_back(i);
  }
  return listed;
}

Selection selection_of(const BuildTests& listed, const DiscoveryInput& input) {
  std::set<std::string> present;  // targets and ids
  std::set<std::string> targets(input.request.other_targets.begin(),
                                input.request.other_targets.end());
  for (const Target& target : input.config.targets) {
    if (!target.command.empty()) targets.insert(target.name);
  }
  std::set<std::string> globs;
  for (std::size_t i = 0; i < listed.tests.size(); ++i) {
    if (listed.selected[i])
      present.insert({listed.identities[i].target, listed.identities[i].id()});
  }
  for (std::size_t i = 0; i < listed.tests.size(); ++i) {
    const Identity& identity = listed.identities[i];
    if (listed.selected[i] || listed.tests[i].is_fixture()) continue;
    if (input.request.build()->from_config && identity.role != Role::gate) continue;
    targets.insert(identity.target);
    if (present.contains(identity.target) && !present.contains(identity.id())) {
      globs.insert({glob_escape(identity.id()), glob_escape(identity.id()) + "/n=*"});
      if (identity.omits_suite()) globs.insert(in_any_suite(identity));
    }
    if (identity.role == Role::program && has_unknown_ids(listed.tests[i])) globs.insert("*::*");
  }
  for (const std::string& target : targets) {
    if (!target.empty() && !present.contains(target))
      globs.insert(
          {glob_escape(target), glob_escape(target) + "::*", glob_escape(target) + "/n=*"});
  }
  return {.filters = input.request.filters, .excluded = {globs.begin(), globs.end()}};
}

RunOrder run_order(const BuildTests& listed) {
  std::vector<std::size_t> runnable = listed.wanted;
  std::erase_if(runnable, [&](std::size_t i) { return listed.tests[i].disabled; });
  return run_order(listed.tests, listed.selected, runnable);
}

bool has_unknown_ids(const Entry& test) { return test.discovered && test.command.empty(); }

std::string in_any_suite(const Identity& identity) {
  return glob_escape(identity.target) + "::*/" + glob_escape(clean_line(identity.case_name));
}

}  // namespace grindgate::ctest
