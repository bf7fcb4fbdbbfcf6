#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace grindgate {

// What lists a build folder's tests. Its name is both the config's key and the flag.
enum class BuildSystem { ctest, meson };
inline constexpr std::array<std::string_view, 2> build_system_names = {"ctest", "meson"};

// Chooses among a build's tests, as ctest -R, -E, -L and -LE do. For Meson, the labels are the
// names of suites, as in meson test --suite and --no-suite.
struct BuildFilter {
  std::optional<std::string> tests;
  std::optional<std::string> exclude;
  std::vector<std::string> labels;
  std::vector<std::string> exclude_labels;

  bool operator==(const BuildFilter&) const = default;
};

// The tests of a CMake or Meson build folder.
struct BuildSource {
  BuildSystem system = BuildSystem::ctest;
  std::string folder;
  std::optional<std::string> config;  // of a multi-configuration build
  BuildFilter filter;
  // The config's selection defines the gate, so a baseline test that it leaves out is missing. A
  // selection by flags only picks a part of the gate.
  bool from_config = false;

  std::string key() const {
    return std::string(build_system_names.at(static_cast<std::size_t>(system)));
  }
  std::string label_key() const { return system == BuildSystem::meson ? "suite" : "label"; }
  // How a message names one of the options: "--ctest-exclude", or its key in the config.
  std::string option(const std::string& name) const {
    return from_config ? '"' + name + "\" under \"" + key() + "\" in the config"
                       : "--" + key() + '-' + name;
  }
  bool operator==(const BuildSource&) const = default;
};

}  // namespace grindgate
