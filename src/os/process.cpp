#include "os/process.h"

#include <fmt/format.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>

#include "os/child.h"
#include "util/text.h"

namespace grindgate {

Environment current_environment() {
  Environment env;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (const char* sign = std::strchr(*entry, '='))
      env.emplace(std::string(*entry, sign - *entry), sign + 1);
  }
  return env;
}

std::optional<std::string> find_program(const std::string& name, const std::string& search_path,
                                        const std::filesystem::path& directory) {
  const auto folders =
      contains(name, "/") ? std::vector<std::string_view>{""} : split(search_path, ':');
  for (const std::filesystem::path folder : folders) {
    const std::filesystem::path path = directory / folder / name;
    std::error_code ignored;
    if (is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0) return path;
  }
  return std::nullopt;
}

std::optional<std::string> find_program(const std::string& name, const Environment& env,
                                        const Workspace& workspace) {
  const Environment& source = env.contains("PATH") ? env : workspace.env;
  return find_program(name, source.contains("PATH") ? source.at("PATH") : "", workspace.directory);
}

ExitStatus ExitStatus::from_wait_status(int status) {
  return WIFSIGNALED(status) ? ExitStatus{.signal = WTERMSIG(status)}
                             : ExitStatus{.code = WEXITSTATUS(status)};
}

std::string ExitStatus::describe() const {
  if (timed_out) return "timeout";
  if (signal == 0) return fmt::format("exit code {}", code);
  if (sigabbrev_np(signal) == nullptr) return fmt::format("signal {}", signal);
  return fmt::format("SIG{} ({})", sigabbrev_np(signal), sigdescr_np(signal));
}

CommandResult run_and_capture(const Command& command, double timeout_seconds, std::size_t keep) {
  return Child(command, false).finish(timeout_seconds, keep);
}

int usable_cores() {
  cpu_set_t set;
  int cores = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
  // A container's share of the CPU; "max" where there is no limit.
  double quota = 0;
  double period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)
    cores = std::min(cores, static_cast<int>(std::ceil(quota / period)));
  return cores;
}

}  // namespace grindgate
