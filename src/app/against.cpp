#include "app/against.h"

#include <algorithm>
#include <cstdio>

#include "app/base_tree.h"
#include "app/ctest.h"
#include "app/review.h"
#include "discover/plan.h"
#include "os/child.h"
#include "report/log_safe.h"
#include "report/wording.h"
#include "store/json.h"
#include "util/text.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

void check_against_usage(const Options& options) {
  if (!options.against) throw bad_input("--build-command needs --against, such as --against main");
  if (!options.build_command)
    throw bad_input("--against needs --build-command, the shell command that builds the tests");
  if (options.shard) parse_shard(*options.shard);
  if (options.baseline)
    throw bad_input("--against measures its own baseline; leave out --baseline");
}

void tell_of_base(const std::string& line) { std::fputs((log_safe(line) + '\n').c_str(), stderr); }

void build_base(const BaseTree& tree, const Repository& repository, const std::string& script) {
  constexpr double timeout_seconds = 6 * 3600;
  tree.redirect_environment();
  Command command{.argv = {"bash", "-e", "-o", "pipefail", "-c", tree.redirected(script)},
                  .env = environment_outside_git()};
  command.env["GRINDGATE_WORK_TREE"] = repository.root();
  const CommandResult done = run_and_capture(command, timeout_seconds, 1 << 20);
  if (!done.status.succeeded()) {
    tell_of_base(join(excerpt(done.output, 150), "\n"));
    throw refusal("the build command ended with {}; its output is in the log. The last line: {}",
                  done.status.describe(),
                  abridge(trim(done.output).substr(trim(done.output).rfind('\n') + 1), 300));
  }
  tree.redirect_environment();
}

void redirect_target(const BaseTree& tree, Target& target) {
  for (std::string& word : target.command) word = tree.redirected(word);
  for (auto& [name, value] : target.env) value = tree.redirected(value);
  target.working_directory = tree.redirected(target.working_directory);
}

std::optional<std::string> program_on_path(const std::string& word, const Environment& env = {}) {
  return find_program(word, env.contains("PATH") ? env.at("PATH") : current_environment()["PATH"]);
}

// What lies outside the base's tree is the same on both sides: it would be compared with itself.
void check_is_of_base(const BaseTree& tree, const fs::path& path) {
  if (tree.holds(path)) return;
  throw refusal(
      "{} is outside the repository, so it would be compared with itself; name the build "
      "by a relative path",
      path.string());
}

// The system's own programs may start the test, as "sh" and "env" do.
void check_programs(const BaseTree& tree, const Target& target) {
  for (const std::string& word : target.command) {
    if (&word != &target.command.front() && !word.starts_with('/')) continue;
    const auto program = program_on_path(word, target.env);
    if (program && !program->starts_with("/usr/bin/") && !program->starts_with("/bin/"))
      check_is_of_base(tree, *program);
  }
}

// Leaves out the programs that the change adds, with a notice. One that the base's own config has
// is kept, so that it fails if the build did not make it.
void find_programs(const BaseTree& tree, const Config& then, Workload& workload,
                   std::vector<std::string>& notices) {
  std::vector<std::string> added;
  std::vector<Target> kept;
  for (Target& target : workload.targets) {
    if (!program_on_path(target.command[0], target.env)) {
      const auto old = std::ranges::find(then.targets, target.name, &Target::name);
      if (old == then.targets.end() || old->command.empty()) {
        added.push_back(target.command[0]);
        continue;
      }
      target.command[0] = tree.redirected(old->command[0]);
      target.working_directory = tree.redirected(old->working_directory);
    }
    check_programs(tree, target);
    kept.push_back(std::move(target));
  }
  workload.targets = std::move(kept);
  if (workload.targets.empty()) {
    throw refusal("the build command did not make {}; it must build what this run measures",
                  join(added, ", "));
  }
  if (added.empty()) return;
  notices.push_back(fmt::format(
      "The merge base's build has no {}, so only ceilings are checked there. Unless this change "
      "adds it, mend the build command.",
      join(added, ", ")));
}

// Everything that a CTest test takes from the config and the command line.
void redirect_for_ctest(const BaseTree& tree, Config& config, Options& options) {
  redirect_target(tree, config.defaults);
  for (Target& target : config.targets) redirect_target(tree, target);
  for (std::string& entry : options.env) entry = tree.redirected(entry);
  for (auto* path : {&options.ctest, &options.working_directory}) {
    if (*path) *path = tree.redirected(path->value_or(""));
  }
}

Config settings_of_base(const Repository& repository, const std::string& commit,
                        const Project& project) {
  try {
    return settings_at(repository, commit, project);
  } catch (const Error&) {
    // The change may mend the config. The review tells of it, and here no target counts as new.
    return project.config;
  }
}

// The base is measured with the change's settings, so that the two sides are comparable.
// `workload` is the work tree's, or empty for CTest, where the base's build lists the tests.
Results measure_base(const Repository& repository, const std::string& commit, Project project,
                     Options options, Workload workload) {
  const Config then = settings_of_base(repository, commit, project);
  const TempFolder profiles(fs::absolute(fs::temp_directory_path()) / "grindgate-XXXXXX");
  options.out = project.out = profiles.path();
  project.baseline.reset();
  project.config.reruns = 0;
  const std::string valgrind = options.valgrind.value_or(project.config.valgrind);
  options.valgrind = program_on_path(valgrind).value_or(valgrind);

  const BaseTree tree(repository, commit);
  redirect_for_ctest(tree, project.config, options);
  // Before the build too, which would overwrite the work tree's.
  if (options.ctest) check_is_of_base(tree, *options.ctest);
  for (Target& target : workload.targets) {
    redirect_target(tree, target);
    if (contains(target.command[0], "/")) check_programs(tree, target);
  }
  build_base(tree, repository, options.build_command.value_or(""));
  std::vector<std::string> notices = {
      fmt::format("Compared with the merge base, {}.", commit.substr(0, 10))};
  if (tree.root().native().size() > repository.root().native().size()) {
    notices.emplace_back(
        "The merge base was built at a longer path than the work tree's, which moves the figures "
        "of tests that copy paths. Shorten TMPDIR, or move the work tree to a longer path.");
  }
  if (options.ctest) {
    check_is_of_base(tree, *options.ctest);
  } else {
    find_programs(tree, then, workload, notices);
  }

  OutputFolder out(options);
  const auto measure_there = [&](const Workload& tests) {
    return measure_workload(project, options, tests, out, tree.root());
  };
  Results base =
      options.ctest ? with_workload(project, options, measure_there) : measure_there(workload);
  for (TestResult& test : base.tests) test.profiles = test.reproduce = "";
  base.notices = std::move(notices);
  // A filter may select new tests alone.
  std::erase_if(base.problems,
                [](const std::string& problem) { return problem.starts_with("no test matches"); });
  if (base.tests.empty() && base.problems.empty() && options.filters.empty() && !options.shard)
    base.problems.emplace_back("it has no tests; the build command must build them");
  return base;
}

}  // namespace

void use_base_commit(Project& project, const Options& options, OutputFolder& out) {
  check_against_usage(options);
  const Repository repository(".");
  const Workload workload = options.ctest ? Workload{} : own_workload(project, options);
  const std::string commit = repository.merge_base(options.against.value_or(""));
  tell_of_base("Building and measuring the merge base, " + commit.substr(0, 10));
  Results base;
  try {
    base = measure_base(repository, commit, project, options, workload);
  } catch (const Error& error) {
    if (DeferredInterrupts::is_pending()) throw;
    // The ceilings can still be checked, and the reports then say what went wrong.
    base.problems.emplace_back(error.what());
  }
  out.write(base_name, results_to_json(base));
  project.baseline = std::move(base);
  project.baseline_is_base = true;
  tell_of_base("Back in the work tree");
}

}  // namespace grindgate
