#include "vcs/git_command.h"

#include <fstream>
#include <limits>

#include "util/error.h"
#include "util/text.h"
#include "vcs/git.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

CommandResult run_git(const fs::path& folder, const GitArguments& arguments,
                      const Environment& more, const std::string& input) {
  constexpr double timeout_seconds = 1800;
  // Warnings would spoil the output, so stderr is passed on only after a failure.
  constexpr auto script = R"({ said=$("$@" 2>&1 >&3 <"$0") || ! printf %s "$said"; } 3>&1)";
  Command command{
      .argv = {"sh", "-c", script, input, "git", "-c", "core.hooksPath=/dev/null", "-c",
               "core.fsmonitor=", "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false",
               "-c", "submodule.recurse=false", "-c", "gc.auto=0", "--literal-pathspecs"},
      .directory = folder,
      .env = environment_outside_git(current_environment())};
  command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
  command.env["GIT_TERMINAL_PROMPT"] = "0";
  command.env["GIT_OPTIONAL_LOCKS"] = "0";  // or "git status" would rewrite the index
  command.env.insert(more.begin(), more.end());
  return run_and_capture(command, timeout_seconds, std::numeric_limits<std::size_t>::max() / 2);
}

std::string output_of(CommandResult done, const fs::path& folder, const GitArguments& arguments) {
  if (done.status.succeeded()) return std::move(done.output);
  throw refusal("\"git {}\" failed in {}: {}", shell_command(arguments), folder.string(),
                done.status.timed_out ? done.status.describe() : abridge(trim(done.output), 600));
}

}  // namespace

CommandResult try_git(const fs::path& folder, const GitArguments& arguments) {
  return run_git(folder, arguments, {}, "/dev/null");
}

std::string git_output(const fs::path& folder, const GitArguments& arguments,
                       const Environment& more) {
  return output_of(run_git(folder, arguments, more, "/dev/null"), folder, arguments);
}

std::string git_with_input(const fs::path& folder, const GitArguments& arguments,
                           std::string_view input) {
  const TempFolder temporary(fs::absolute(fs::temp_directory_path()) / "grindgate-XXXXXX");
  const fs::path file = temporary.path() / "input";
  if (!(std::ofstream(file) << input << std::flush))
    throw refusal("cannot write {}: {}", file.string(), last_error());
  return output_of(run_git(folder, arguments, {}, file), folder, arguments);
}

std::string without_newline(std::string line) {
  if (line.ends_with('\n')) line.pop_back();
  return line;
}

std::string git_line(const fs::path& folder, const GitArguments& arguments) {
  return without_newline(git_output(folder, arguments));
}

std::string git_line_if_any(const fs::path& folder, const GitArguments& arguments) {
  const CommandResult done = try_git(folder, arguments);
  return done.status.succeeded() ? without_newline(done.output) : "";
}

std::string local_commit(const fs::path& root, const std::string& ref) {
  return git_line_if_any(root, {"rev-parse", "--verify", "--end-of-options", ref + "^{commit}"});
}

bool is_shallow(const fs::path& root) {
  return git_line(root, {"rev-parse", "--is-shallow-repository"}) == "true";
}

GitArguments fetch_arguments(const std::string& option, const std::string& what) {
  GitArguments arguments = {"fetch", "--quiet", "--no-tags", "--no-recurse-submodules",
                            "--refmap="};
  if (!option.empty()) arguments.push_back(option);
  arguments.insert(arguments.end(), {"--", "origin", what});
  return arguments;
}

}  // namespace grindgate
