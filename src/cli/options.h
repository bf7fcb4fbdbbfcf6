#pragma once

#include <optional>
#include <string>
#include <vector>

namespace grindgate {

// The command line as it was typed. An absent value leaves the choice to the config or a default.
struct Options {
  std::vector<std::string> operands;   // binaries, patterns, results files or a test, by command
  std::vector<std::string> arguments;  // after "--"

  std::optional<std::string> config;
  std::optional<std::string> baseline;
  std::optional<std::string> out;
  std::vector<std::string> filters;

  // Measuring.
  std::optional<int> jobs;
  std::optional<std::string> shard;
  std::optional<double> timeout;
  std::optional<std::string> isolation;
  std::optional<std::string> valgrind;
  std::optional<std::string> name;
  std::optional<std::string> working_directory;
  std::vector<std::string> env;            // NAME=VALUE
  std::vector<std::string> other_targets;  // targets of the same baseline that other runs measure

  // Taking tests from CTest.
  std::optional<std::string> ctest;

  // accept
  std::vector<std::string> from;

  // init
  bool force = false;
};

}  // namespace grindgate
