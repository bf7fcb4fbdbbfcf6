#pragma once

#include <filesystem>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "discover/ctest/listing.h"
#include "model/test_request.h"
#include "os/child.h"
#include "os/files.h"

namespace grindgate::ctest {

// Lists and runs the tests of a CMake build folder with CTest. CTest is started in a temporary
// folder, because in the build folder it would overwrite the log of the user's own run.
class Build {
 public:
  // Throws an Error if CTest knows no such build or configuration.
  Build(const BuildSource& source, const Workspace& workspace);

  const std::filesystem::path& folder() const { return folder_; }
  std::vector<Entry> list(const BuildFilter& filter = {}) const;
  // Runs one test alone and natively. What it leaves running, such as a server, lasts as long as
  // this object.
  CommandResult run(const Entry& test, double timeout_seconds);

 private:
  Command ctest_with(const std::vector<std::string>& flags, const std::string& script = "") const;

  std::filesystem::path folder_;
  Environment env_;
  std::vector<std::string> ctest_ = {"ctest"};
  TempFolder scratch_;
  std::list<Child> children_;
};

}  // namespace grindgate::ctest
