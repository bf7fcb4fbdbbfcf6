#include "cli/against.h"

#include <algorithm>
#include <cstdio>

#include "base/text.h"
#include "cli/base_tree.h"
#include "cli/ctest.h"
#include "cli/review.h"
#include "os/child.h"
#include "report/log_safe.h"
#include "report/words.h"
#include "results/json.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

void check_against_usage(const Options& options) {
  if (!options.against) throw bad_input("--build-command needs --against, such as --against main");
  if (!options.build_command)
    throw bad_input("--against needs --build-command, the shell command that builds the tests");
  if (options.baseline)
    throw bad_input("--against measures its own baseline; leave out --baseline");
}

void tell_of_base(const std::string& line) { std::fputs((log_safe(line) + '\n').c_str(), stderr); }

void build_base(const BaseTree& tree, const Repository& repository, const std::string& script) {
  constexpr double patience_seconds = 6 * 3600;
  tree.redirect_environment();
  Command command{.words = {"bash", "-e", "-o", "pipefail", "-c", tree.redirected(script)},
                  .env = environment_outside_git()};
  command.env["GRINDGATE_WORK_TREE"] = repository.root();
  const Finished done = run_to_end(command, patience_seconds, 1 << 20);
  if (!done.ending.succeeded()) {
    tell_of_base(join(excerpt(done.output, 150), "\n"));
    throw refusal("the build command ended with {}; its output is in the log. The last line: {}",
                  done.ending.describe(),
                  abridge(trim(done.output).substr(trim(done.output).rfind('\n') + 1), 300));
  }
  tree.redirect_environment();
}

void redirect_target(const BaseTree& tree, Target& target) {
  for (std::string& word : target.command) word = tree.redirected(word);
  for (auto& [name, value] : target.env) value = tree.redirected(value);
  target.working_directory = tree.redirected(target.working_directory);
}

void redirect_paths(const BaseTree& tree, Settings& settings, Options& options) {
  redirect_target(tree, settings.defaults);
  for (Target& target : settings.targets) redirect_target(tree, target);
  for (auto* words : {&options.operands, &options.arguments, &options.env}) {
    for (std::string& word : *words) word = tree.redirected(word);
  }
  for (auto* path : {&options.ctest, &options.working_directory}) {
    if (*path) *path = tree.redirected(path->value_or(""));
  }
}

std::optional<std::string> program_on_path(const std::string& word) {
  return find_program(word, current_environment()["PATH"]);
}

// What lies outside the base's tree is the same on both sides: it would be compared with itself.
void check_is_of_base(const BaseTree& tree, const fs::path& path) {
  if (tree.holds(path)) return;
  throw refusal(
      "{} is outside the repository, so it would be compared with itself; build inside the "
      "repository, and name the build by a relative path",
      path.string());
}

// The system's own programs may start the test, as "sh" and "env" do.
void check_programs(const BaseTree& tree, const std::vector<std::string>& command) {
  for (const std::string& word : command) {
    if (&word != &command.front() && !word.starts_with('/')) continue;
    const auto program = program_on_path(word);
    if (program && !program->starts_with("/usr/bin/") && !program->starts_with("/bin/"))
      check_is_of_base(tree, *program);
  }
}

// Leaves out the programs that the change adds, and returns them. One that the base's own config
// has is kept, so that it fails if the build did not make it.
std::vector<std::string> leave_out_new_programs(const BaseTree& tree, const Settings& then,
                                                Settings& settings, Options& options) {
  std::vector<std::string> added;
  const auto old_target = [&](const std::string& name) {
    const auto old = std::ranges::find(then.targets, name, &Target::name);
    return old != then.targets.end() && !old->command.empty() ? &*old : nullptr;
  };
  bool any = false;
  if (!options.operands.empty()) {
    std::erase_if(options.operands, [&](const std::string& binary) {
      const fs::path path = fs::exists(binary) ? binary : program_on_path(binary).value_or(binary);
      check_is_of_base(tree, path);
      any = any || fs::exists(path);
      if (fs::exists(path) || old_target(options.name.value_or(path.filename()))) return false;
      added.push_back(binary);
      return true;
    });
  } else {
    for (Target& target : settings.targets) {
      if (target.command.empty()) continue;
      const Target* old = old_target(target.name);
      if (old != nullptr && !program_on_path(target.command[0])) {
        target.command[0] = old->command[0];
        target.working_directory = old->working_directory;
        redirect_target(tree, target);
      }
      check_programs(tree, target.command);
      const bool exists = program_on_path(target.command[0]).has_value();
      any = any || exists;
      if (!exists && old == nullptr) added.push_back(std::exchange(target.command, {})[0]);
    }
  }
  if (any || added.empty()) return added;
  throw refusal("the build command did not make {}; it must build what this run measures",
                join(added, ", "));
}

Settings settings_of_base(const Repository& repository, const std::string& commit,
                          const Project& project) {
  try {
    return settings_at(repository, commit, project);
  } catch (const Error&) {
    // The change may mend the config. The review tells of it, and here no target counts as new.
    return project.settings;
  }
}

// The base is measured with the change's settings, so that the two sides are comparable.
Results measure_base(const Repository& repository, const std::string& commit, Project project,
                     Options options) {
  const DeferredInterrupts interrupts;
  const Settings then = settings_of_base(repository, commit, project);
  const TempFolder profiles(fs::absolute(fs::temp_directory_path()) / "grindgate-XXXXXX");
  options.out = project.out = profiles.path();
  project.baseline.reset();
  project.settings.reruns = 0;
  const std::string valgrind = options.valgrind.value_or(project.settings.valgrind);
  options.valgrind = program_on_path(valgrind).value_or(valgrind);

  const BaseTree tree(repository, commit);
  redirect_paths(tree, project.settings, options);
  if (options.ctest) check_is_of_base(tree, *options.ctest);
  for (const std::string& binary : options.operands) check_is_of_base(tree, binary);
  build_base(tree, repository, options.build_command.value_or(""));
  if (options.ctest) check_is_of_base(tree, *options.ctest);
  const auto added = options.ctest ? std::vector<std::string>{}
                                   : leave_out_new_programs(tree, then, project.settings, options);

  tell_of_base("Measuring the merge base");
  OutputFolder out(options);
  Results base = with_workload(project, options, [&](const Workload& workload) {
    return measure_workload(project, options, workload, out, tree.root());
  });
  for (TestResult& test : base.tests) test.profiles = test.reproduce = "";
  base.notices.clear();
  if (!added.empty()) {
    base.notices.push_back(fmt::format(
        "The merge base's build has no {}, so only ceilings are checked there. Unless this change "
        "adds it, mend the build command.",
        join(added, ", ")));
  }
  if (base.tests.empty() && base.problems.empty() && options.filters.empty() && !options.shard)
    base.problems.emplace_back("it has no tests; the build command must build them");
  return base;
}

}  // namespace

void use_base_commit(Project& project, const Options& options, OutputFolder& out) {
  check_against_usage(options);
  const Repository repository(".");
  const std::string commit = repository.merge_base(options.against.value_or(""));
  const std::string name = commit.substr(0, 10);
  tell_of_base("Building the merge base, " + name);
  Results base;
  try {
    base = measure_base(repository, commit, project, options);
    base.notices.insert(base.notices.begin(),
                        fmt::format("Compared with the merge base, {}.", name));
  } catch (const Error& error) {
    // The ceilings can still be checked, and the reports then say what went wrong.
    base.problems.emplace_back(error.what());
  }
  out.write(base_name, results_to_json(base));
  project.baseline = std::move(base);
  project.baseline_is_base = true;
  tell_of_base("Measuring the work tree");
}

}  // namespace grindgate
