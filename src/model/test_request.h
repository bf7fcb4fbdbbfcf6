#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/target.h"

namespace grindgate {

// Test programs that the user names. With none, the config's targets are meant.
struct BinarySource {
  std::vector<std::string> binaries;   // paths, or names of the config's targets
  std::vector<std::string> arguments;  // for every binary, in place of the config's
  std::optional<std::string> name;     // the target name of a single binary
};

// Chooses among CTest's tests by CMake's regular expressions, as ctest -R, -E, -L and -LE do.
struct CtestFilter {
  std::optional<std::string> tests;
  std::optional<std::string> exclude;
  std::vector<std::string> labels;
  std::vector<std::string> exclude_labels;

  bool operator==(const CtestFilter&) const = default;
};

// The tests of a CMake build folder.
struct CtestSource {
  std::string build;
  std::optional<std::string> config;  // of a multi-configuration build
  CtestFilter filter;
};

// Settings that replace the config's for every target.
struct TargetOverrides {
  std::optional<double> timeout;
  std::optional<Isolation> isolation;
  std::optional<std::string> working_directory;
  std::map<std::string, std::string> env;
  std::optional<std::vector<std::uint64_t>> sizes;
};

// Which tests a command is about, and how to run them.
struct TestRequest {
  std::variant<BinarySource, CtestSource> source;
  TargetOverrides overrides;
  std::vector<std::string> filters;        // globs over ids; none selects everything
  std::vector<std::string> other_targets;  // targets of the same baseline that other runs measure

  // Exactly one of these two is not null.
  const BinarySource* binaries() const { return std::get_if<BinarySource>(&source); }
  const CtestSource* ctest() const { return std::get_if<CtestSource>(&source); }
};

}  // namespace grindgate
