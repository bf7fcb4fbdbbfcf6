#include "app/invocation.h"

#include <fmt/format.h>

#include "discover/workload.h"
#include "judge/settings_edits.h"
#include "model/history.h"
#include "model/sizes.h"
#include "os/child.h"
#include "util/error.h"
#include "util/text.h"
#include "vcs/git.h"
#include "vcs/git_command.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

// The same for every way to spell the path.
std::string normal_path(const fs::path& path) {
  return (fs::weakly_canonical(fs::current_path() / path) / "").lexically_normal();
}

// Only what differs from a default target counts, so that a new option leaves old digests valid.
std::string invocation_text(Target target) {
  target.working_directory = normal_path(target.working_directory);
  if (!target.command.empty() && contains(target.command[0], "/")) {
    // The program may be a link to a file with the version in its name.
    const fs::path program = target.command[0];
    target.command[0] = normal_path(program.parent_path()) + program.filename().string();
  }
  // An argument would be quoted or not, depending on the characters in the repository's path.
  std::string text = join(target.command, "\t") + '\n';
  target.command.clear();
  const Config without_settings;
  Config config;
  config.defaults = std::move(target);
  for (const auto& edit : settings_edits(without_settings, config, nullptr))
    text += fmt::format("{}={}\n", edit.setting.key, edit.setting.after.value_or(""));
  return text;
}

// A selection by flags shows in the results' own selection, but the config's does not.
std::string invocation_text(const BuildSource& build) {
  std::string text =
      fmt::format("{} {} {}\n", build.key(), normal_path(build.folder), build.config.value_or(""));
  const BuildFilter& filter = build.filter;
  if (!build.from_config || filter == BuildFilter{}) return text;
  return text + join({filter.tests.value_or(""), filter.exclude.value_or(""),
                      join(filter.labels, "\t"), join(filter.exclude_labels, "\t"), ""},
                     "\n");
}

}  // namespace

void add_invocations(Results& results, const Config& config, const TestRequest& request,
                     const fs::path& root) {
  const Workspace workspace;
  const DiscoveryInput input{config, request, workspace};
  std::map<std::string, std::string> texts;
  for (const Target& target : binary_workload(input).targets)
    texts[target.name] = invocation_text(target);
  std::string builds;
  for (const BuildSource& build : builds_to_measure(input)) builds += invocation_text(build);
  for (auto& [name, conditions] : results.conditions) {
    // Each size of a plain program has conditions of its own.
    const std::string target = texts.contains(name) ? name : without_size(name);
    std::string text = texts.contains(target) ? texts.at(target) : "";
    // A build folder's own commands belong to the commit, as its sources do.
    if (text.empty() && !builds.empty())
      text = builds + invocation_text(target_named(input, target));
    conditions.context[std::string(invocation_key)] =
        digest(replace_all(text, root.native(), ".")) +
        (request.variant.empty() ? "" : " of " + clean_line(request.variant));
  }
}

WorkTree find_work_tree() {
  try {
    const Repository repository(".");
    return {repository.root(), repository.clean_head()};
  } catch (const Error&) {
    if (DeferredInterrupts::is_pending()) throw;
    return {};
  }
}

void mark_as_measured_in(const WorkTree& before, Results& results, const Config& config,
                         const TestRequest& request) {
  if (before.root.empty()) return;
  add_invocations(results, config, request, before.root);
  if (local_commit(before.root, "HEAD") == before.commit) results.commit = before.commit;
}

}  // namespace grindgate
