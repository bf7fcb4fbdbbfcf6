#pragma once

#include <filesystem>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "discover/ctest/listing.h"
#include "os/child.h"
#include "os/files.h"

namespace grindgate {

// A CMake build folder, reached through CTest. CTest starts in a folder of its own, since in the
// build it would overwrite the log of the user's last run, or of one that is under way.
class CtestBuild {
 public:
  // Bad input if CTest knows no such build or configuration.
  CtestBuild(const std::string& folder, const std::optional<std::string>& config);

  const std::filesystem::path& folder() const { return folder_; }
  // `selection` holds CTest's own flags.
  std::vector<ctest::Entry> list(const std::vector<std::string>& selection = {}) const;
  // Runs one test alone and natively. What it leaves running, such as a server, lasts as long as
  // this object.
  CommandResult run(const ctest::Entry& test, double timeout_seconds);

 private:
  Command ctest_with(const std::vector<std::string>& flags, const std::string& script = "") const;

  std::filesystem::path folder_;
  std::vector<std::string> ctest_ = {"ctest"};
  TempFolder scratch_;
  std::list<Child> children_;
};

}  // namespace grindgate
