#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "model/target.h"
#include "os/files.h"
#include "os/process.h"

namespace grindgate {

// Adds to the target's `env` the inherited variables that its `pass_env` lets through.
void pass_environment(const Environment& inherited, Target& target);

// Gives an OpenMP program two threads that sleep while they wait, unless its `env` says otherwise.
// Spinning would be counted, and the default number of threads is the machine's number of cores.
void pin_openmp(Target& target);

// The folder of the probe's libraries.
std::filesystem::path probe_folder();

// A private folder for one start of a target, and the environment that it gets.
class Sandbox {
 public:
  Sandbox();

  // The path always has the same length, and no character that is special to Valgrind or
  // LD_PRELOAD.
  const std::filesystem::path& path() const { return folder_.path(); }
  std::string report_path() const { return path() / "report.xml"; }
  // Makes a link to probe_folder(), whose own path may hold a space that LD_PRELOAD would take for
  // a separator, and returns the link's path.
  std::filesystem::path link_libraries() const;
  // Returns the framework's report, if any. The file is emptied and not removed, because a fork
  // server may hold it open.
  std::string take_report() const;

  // The target's program with `arguments`, in its working directory. It inherits no variables: it
  // gets the target's `env` and a few fixed ones.
  Command command(const Target& target, const std::vector<std::string>& arguments) const;

  // Called before and after each test of a fork server, so that no test sees another's files.
  void remember_temporary_files();
  void remove_new_temporary_files() const;

 private:
  TempFolder folder_;
  std::set<std::filesystem::path> temporary_files_;
};

}  // namespace grindgate
