#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "discover/ctest/listing.h"
#include "frameworks/framework.h"

namespace grindgate::ctest {

enum class Role {
  program,      // a command that is measured as it is
  one_case,     // one case of a framework's binary
  placeholder,  // stands for all the cases of a binary that is not built
  gate,         // runs grindgate
};

// What a CTest test is to grindgate.
struct Identity {
  Role role = Role::program;
  std::string target;  // for a gate, the target that it measures
  // For a case, this lacks the arguments that select the case or save a report.
  std::vector<std::string> command;
  const Framework* framework = nullptr;  // only for a case, as is case_name
  std::string case_name;

  // Whether id() lacks the case's suite, because CTest does not know it.
  bool omits_suite() const { return framework != nullptr && framework->ctest->omits_suite; }
  std::string id() const;
};

// Answers what CTest's list does not say about a binary, which is given by its path.
struct Binaries {
  std::function<bool(const std::string&, const Framework&)> uses;
  std::function<std::string(const std::string&)> name_of;  // its name as a target
};

// Returns an Identity for each test. A case's target is its binary's name, and a program's target
// is its CTest name. A name that is not unique gains its folder in `build`, or else a number. Pass
// all the build's tests, so that no name depends on a selection. Two tests share an id only if they
// run the same case with the same settings.
std::vector<Identity> identify(const std::vector<Entry>& tests, const std::filesystem::path& build,
                               const Binaries& binaries);

}  // namespace grindgate::ctest
