#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "discover/ctest/listing.h"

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
  std::string target;                // for a gate, the one that it measures
  std::vector<std::string> command;  // of a case, without the words that select it or save a report
  std::string framework;             // this and the next only for a case
  std::string case_name;

  // That of a doctest case lacks its suite, which CTest does not know.
  std::string id() const;
};

// What the list does not tell of a binary, by its path.
struct Binaries {
  std::function<bool(const std::string&)> is_catch2;
  std::function<std::string(const std::string&)> name_of;  // as a target
};

// One for each test. A case's target is its binary's name, and a program's is its CTest name.
// Where that is not unique, it gains its folder in `build`, or else a number. Give all the build's
// tests, so that no name depends on a selection. Two tests share an id only if they run the same
// case in the same way.
std::vector<Identity> identify(const std::vector<Entry>& tests, const std::filesystem::path& build,
                               const Binaries& binaries);

}  // namespace grindgate::ctest
