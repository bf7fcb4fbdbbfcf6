#include "app/measure_commit.h"

#include <algorithm>

#include "app/invocation.h"
#include "app/measure.h"
#include "discover/discover.h"
#include "discover/left_out.h"
#include "judge/settings_edits.h"
#include "os/child.h"
#include "report/log_safe.h"
#include "report/wording.h"
#include "util/text.h"
#include "vcs/checkout.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

void build_checkout(const Checkout& checkout, const Repository& repository,
                    const std::string& script, Console& console) {
  constexpr double timeout_seconds = 6 * 3600;
  const Workspace workspace = checkout.workspace();
  Command command{.argv = {"bash", "-e", "-o", "pipefail", "-c", checkout.redirected(script)},
                  .directory = workspace.directory,
                  .env = environment_outside_git(workspace.env)};
  command.env["GRINDGATE_WORK_TREE"] = repository.root();
  const CommandResult done = run_and_capture(command, timeout_seconds, 1 << 20);
  if (done.status.succeeded()) return;
  console.log(log_safe(join(excerpt(done.output, 150), "\n")));
  const std::string_view output = trim(done.output);
  throw refusal("the build command ended with {}; its output is in the log. The last line: {}",
                done.status.describe(), abridge(output.substr(output.rfind('\n') + 1), 300));
}

void redirect(const Checkout& checkout, Target& target) {
  for (std::string& argument : target.command) argument = checkout.redirected(argument);
  for (auto& [name, value] : target.env) value = checkout.redirected(value);
  for (std::string* path :
       {&target.working_directory, &target.inputs_folder, &target.standard_input})
    *path = checkout.redirected(*path);
}

void redirect(const Checkout& checkout, Config& config) {
  redirect(checkout, config.defaults);
  for (Target& target : config.targets) redirect(checkout, target);
  for (BuildSource& build : config.builds) build.folder = checkout.redirected(build.folder);
}

void redirect(const Checkout& checkout, TestRequest& request) {
  for (auto& [name, value] : request.overrides.env) value = checkout.redirected(value);
  if (auto& directory = request.overrides.working_directory)
    directory = checkout.redirected(*directory);
  if (auto* build = std::get_if<BuildSource>(&request.source))
    build->folder = checkout.redirected(build->folder);
  if (auto* source = std::get_if<BinarySource>(&request.source)) {
    for (auto* texts : {&source->binaries, &source->arguments}) {
      for (std::string& text : *texts) text = checkout.redirected(text);
    }
  }
}

// A file outside the checkout is the same for both commits, so no regression in it could show.
void check_is_in(const Checkout& checkout, const fs::path& path) {
  if (checkout.holds(path)) return;
  throw refusal(
      "{} is outside the repository, so it would be compared with itself; name the build "
      "by a relative path",
      path.string());
}

// The system's own programs, such as "sh" and "env", are allowed, since they only start the test.
void check_programs(const Checkout& checkout, const Target& target) {
  const Workspace workspace = checkout.workspace();
  for (const std::string& argument : target.command) {
    if (&argument != &target.command.front() && !argument.starts_with('/')) continue;
    const auto program = find_program(argument, target.env, workspace);
    if (program && !program->starts_with("/usr/bin/") && !program->starts_with("/bin/"))
      check_is_in(checkout, *program);
  }
}

// Leaves out the targets whose programs the commit does not have yet, with a notice, and the same
// for the config's build folders. One that the commit's own config has is kept, so that it fails if
// the build did not make it.
void drop_new_targets(const Checkout& checkout, const DiscoveryInput& own, Config& config,
                      Workload& workload, std::vector<std::string>& notices) {
  const Workspace& workspace = own.workspace;
  std::vector<std::string> added;
  std::vector<Target> kept;
  for (Target& target : workload.targets) {
    if (!find_program(target.command[0], target.env, workspace)) {
      const auto old = std::ranges::find(own.config.targets, target.name, &Target::name);
      if (old == own.config.targets.end() || old->command.empty()) {
        added.push_back(target.command[0]);
        continue;
      }
      target.command[0] = old->command[0];
      target.working_directory = old->working_directory;
    }
    check_programs(checkout, target);
    kept.push_back(std::move(target));
  }
  // A new program may be an old one under another name, which shows only if both are measured.
  for (const Target& old : own.config.targets) {
    if (added.empty() || old.command.empty() || !own.request.binaries()->binaries.empty() ||
        std::ranges::count(kept, old.name, &Target::name) > 0 ||
        !find_program(old.command[0], old.env, workspace))
      continue;
    kept.push_back(target_named(own, old.name));
    kept.back().command = old.command;
    check_programs(checkout, kept.back());
  }
  workload.targets = std::move(kept);
  std::erase_if(config.builds, [&](const BuildSource& build) {
    const auto is_it = [&](const BuildSource& old) { return is_same_build(old, build, workspace); };
    const bool is_new = own.request.binaries()->binaries.empty() &&
                        !exists(workspace.directory / build.folder) &&
                        std::ranges::none_of(own.config.builds, is_it);
    if (is_new) added.push_back(build.folder);
    return is_new;
  });
  if (workload.targets.empty() && builds_to_measure({config, own.request, workspace}).empty()) {
    throw refusal("the build command did not make {}; it must build what this run measures",
                  join(added, ", "));
  }
  if (added.empty()) return;
  notices.push_back(fmt::format(
      "The merge base's build has no {}, so only ceilings are checked there. Unless this change "
      "adds it, fix the build command.",
      join(added, ", ")));
}

// Whether the build may write beside the repository, as one in "../build" does.
bool builds_outside(const Repository& repository, const std::string& build_command,
                    const std::vector<BuildSource>& builds, const Workload& workload) {
  if (contains(build_command, "..")) return true;
  const auto is_outside = [&](const BuildSource& build) {
    return !repository.inside(build.folder);
  };
  if (std::ranges::any_of(builds, is_outside)) return true;
  return std::ranges::any_of(workload.targets, [&](const Target& target) {
    return contains(target.command[0], "/") && !repository.inside(target.command[0]);
  });
}

Config config_or_current(const Repository& repository, const std::string& commit,
                         const Project& project) {
  try {
    return config_at(repository, commit, project);
  } catch (const Error&) {
    // The change may be what fixes the config, and the review reports that. With the current config
    // in its place, no target counts as new.
    return project.config;
  }
}

// Whether two configs have the same targets with the same settings, whatever their budgets.
bool measure_alike(const Config& a, const Config& b) {
  return std::ranges::equal(a.targets, b.targets, {}, &Target::name, &Target::name) &&
         std::ranges::equal(a.targets, b.targets, {}, &Target::command, &Target::command) &&
         a.builds == b.builds && a.filter == b.filter && settings_edits(a, b, nullptr).empty();
}

// `workload` is the work tree's. It lacks the tests of build folders, which the commit's build
// lists.
Results build_and_measure(const Repository& repository, const std::string& commit,
                          const std::string& build_command, Project project, MeasureRequest request,
                          Workload workload, const fs::path& scratch, Console& console) {
  Config own_config = config_or_current(repository, commit, project);
  project.baseline.reset();
  project.config.reruns = 0;
  request.fail_fast = false;
  const bool may_leave_out = !measure_alike(own_config, project.config);
  const auto builds = [&] { return builds_to_measure({project.config, request.tests, {}}); };

  const Checkout checkout(
      repository, commit, {},
      mirror_path(repository.root(), fs::canonical(fs::temp_directory_path()),
                  builds_outside(repository, build_command, builds(), workload)));
  redirect(checkout, project.config);
  redirect(checkout, own_config);
  redirect(checkout, request.tests);
  // This is checked before the build too, since that would overwrite the work tree's programs.
  for (const BuildSource& build : builds()) check_is_in(checkout, build.folder);
  for (Target& target : workload.targets) {
    redirect(checkout, target);
    if (contains(target.command[0], "/")) check_programs(checkout, target);
  }
  build_checkout(checkout, repository, build_command, console);

  std::vector<std::string> notices = {
      fmt::format("Compared with the merge base, {}.", commit.substr(0, 10))};
  if (path_shape(checkout.root()) != path_shape(repository.root())) {
    const bool is_longer = checkout.root().native().size() > repository.root().native().size();
    notices.push_back(fmt::format(
        "The merge base was built at a {0} path ({1}) than the work tree's ({2}), which moves the "
        "figures of tests that copy paths. Shorten TMPDIR, or move the work tree to a {0} path.",
        is_longer ? "longer" : "deeper", path_shape(checkout.root()),
        path_shape(repository.root())));
  }
  const MeasureSetup setup{.scratch = scratch,
                           .workspace = checkout.workspace(),
                           .source_root = checkout.root(),
                           .balance_shards = false,
                           // A filter may select only tests that the commit does not have yet.
                           .filters_must_match = false};
  const DiscoveryInput own{own_config, request.tests, setup.workspace};
  const auto measure_there = [&](const Workload& tests) {
    Results results = measure_workload(project, request, tests, setup, console);
    if (!may_leave_out) return results;
    LeftOutTests found = find_left_out(own, tests, request.shard, project.config.budgets);
    results.left_out = std::move(found.tests);
    for (const std::string& error : found.errors) {
      notices.push_back(fmt::format(
          "Tests that this change's config leaves out may go unnoticed, since the merge base's "
          "own config could not list its tests: {}",
          first_line(error)));
    }
    return results;
  };
  for (const BuildSource& build : builds()) check_is_in(checkout, build.folder);
  if (request.tests.binaries() != nullptr)
    drop_new_targets(checkout, own, project.config, workload, notices);
  Results results =
      with_workload({project.config, request.tests, setup.workspace}, workload, measure_there);
  results.commit = commit;
  results.notices = std::move(notices);
  if (results.tests.empty() && results.problems.empty() && workload.selection.filters.empty() &&
      !request.shard)
    results.problems.emplace_back("it has no tests; the build command must build them");
  return results;
}

}  // namespace

Results measure_commit(const Repository& repository, const std::string& commit,
                       const std::string& build_command, const Project& project,
                       const MeasureRequest& request, const fs::path& scratch, Console& console) {
  const Workload workload = binary_workload({project.config, request.tests, {}});
  try {
    return build_and_measure(repository, commit, build_command, project, request, workload, scratch,
                             console);
  } catch (const Error& error) {
    if (DeferredInterrupts::is_pending()) throw;
    // The ceilings can still be checked, and the reports then say what went wrong.
    return {.problems = {error.what()}};
  }
}

Results measure_for_history(const Repository& repository, const std::string& commit,
                            const std::string& build_command, const Project& project,
                            const MeasureRequest& request, Console& console) {
  const TempFolder scratch(fs::canonical(fs::temp_directory_path()) / "grindgate-XXXXXX");
  Results results =
      measure_commit(repository, commit, build_command, project, request, scratch.path(), console);
  add_invocations(results, project.config, request.tests, repository.root());
  return results;
}

}  // namespace grindgate
