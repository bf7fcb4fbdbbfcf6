#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "os/files.h"

namespace grindgate {

using Environment = std::map<std::string, std::string>;
Environment current_environment();

// Where relative paths start, and the variables that are inherited. It stands in for the process's
// own directory and environment, so that one process can work in several checkouts.
struct Workspace {
  std::filesystem::path directory = std::filesystem::current_path();
  Environment env = current_environment();
};

// The absolute path of a program, looked up on `search_path` unless its name holds a slash.
// Relative paths start at `directory`.
std::optional<std::string> find_program(
    const std::string& name, const std::string& search_path,
    const std::filesystem::path& directory = std::filesystem::current_path());
// The same on the PATH in `env` or, if that has none, on the workspace's.
std::optional<std::string> find_program(const std::string& name, const Environment& env,
                                        const Workspace& workspace);

struct Command {
  std::vector<std::string> argv;  // the first is looked up on grindgate's own PATH
  std::string directory;          // empty: the current one
  Environment env = current_environment();
  bool keep_orphans = false;  // processes that it leaves running live as long as its Child
  int watcher = -1;           // the socket of a Watcher that is to see what it does
};

// How a process ended.
struct ExitStatus {
  int code = 0;  // its exit code, if no signal ended it
  int signal = 0;
  bool timed_out = false;

  static ExitStatus from_wait_status(int status);
  bool succeeded() const { return code == 0 && signal == 0 && !timed_out; }
  // "exit code 3", "SIGSEGV (Segmentation fault)" or "timeout".
  std::string describe() const;
};

struct CommandResult {
  ExitStatus status;
  std::string output;  // stdout and stderr together
};

// Runs a command with no input, and ends whatever it leaves running. Past `keep` bytes, the middle
// of its output is dropped. Throws an Error if it cannot be started.
CommandResult run_and_capture(const Command& command, double timeout_seconds,
                              std::size_t keep = 1 << 28);

// The cores that this process may use, within its container's quota.
int usable_cores();

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace grindgate
