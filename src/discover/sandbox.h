#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "model/target.h"
#include "os/files.h"
#include "os/process.h"

namespace grindgate {

// A private folder for one start of a target, and the environment that it gets.
class Sandbox {
 public:
  Sandbox();

  // Its length never varies, and it holds nothing that Valgrind or LD_PRELOAD would misread.
  const std::filesystem::path& path() const { return folder_.path(); }
  std::string report_path() const { return path() / "report.xml"; }
  // Gives the framework's report, if any, and empties the file, which a server may hold open.
  std::string take_report() const;

  // The target's program with `arguments`, in its working directory and a sealed environment.
  Command command(const Target& target, const std::vector<std::string>& arguments) const;

  // Lets each test of a fork server find the temporary folder as the one before it did.
  void remember_temporary_files();
  void remove_new_temporary_files() const;

 private:
  TempFolder folder_;
  std::set<std::filesystem::path> temporary_files_;
};

}  // namespace grindgate
