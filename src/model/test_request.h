#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/build_source.h"
#include "model/target.h"

namespace grindgate {

// Test programs that the user names. With none, the config's targets are meant.
struct BinarySource {
  std::vector<std::string> binaries;   // paths, or names of the config's targets
  std::vector<std::string> arguments;  // for every binary, in place of the config's
  std::optional<std::string> name;     // the target name of a single binary
};

// Settings that replace the config's for every target.
struct TargetOverrides {
  std::optional<double> timeout;
  std::optional<Isolation> isolation;
  std::optional<std::string> working_directory;
  std::map<std::string, std::string> env;
  std::optional<std::vector<std::uint64_t>> sizes;
};

using TestSource = std::variant<BinarySource, BuildSource>;

// Which tests a command is about, and how to run them.
struct TestRequest {
  TestSource source;
  TargetOverrides overrides;
  std::vector<std::string> filters;        // globs over ids; none leaves it to the config
  std::vector<std::string> other_targets;  // targets of the same baseline that other runs measure
  std::string variant;                     // tells this build's records from those of other builds

  // Exactly one of these two is not null.
  const BinarySource* binaries() const { return std::get_if<BinarySource>(&source); }
  const BuildSource* build() const { return std::get_if<BuildSource>(&source); }
};

}  // namespace grindgate
