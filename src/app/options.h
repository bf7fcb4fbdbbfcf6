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

  // Taking tests from CTest. Tests and labels are chosen by CMake's regular expressions.
  std::optional<std::string> ctest;
  std::optional<std::string> ctest_config;
  std::optional<std::string> ctest_tests;
  std::optional<std::string> ctest_exclude;
  std::vector<std::string> ctest_labels;
  std::vector<std::string> ctest_exclude_labels;
  bool cdash = false;

  // Comparing with another commit.
  std::optional<std::string> against;
  std::optional<std::string> build_command;
  std::optional<std::string> review;

  std::optional<std::string> accept_command;  // for the reports to show

  // accept
  std::vector<std::string> from;

  // init
  bool force = false;
};

}  // namespace grindgate
