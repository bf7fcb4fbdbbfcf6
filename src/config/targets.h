#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/config.h"
#include "config/values.h"
#include "model/target.h"

namespace grindgate::yaml {

// Turns the config's paths into ones that hold from the current directory.
struct ConfigFolder {
  std::filesystem::path folder;  // empty for the current directory
  FileTest is_file;

  std::string path(const Node& node) const;
  // Leaves a bare name that is no file in the folder, for a look-up on PATH.
  std::string program(const Node& node) const;
};

// The keys that stand both in a target and at the top. They refer to both arguments.
std::vector<Field> target_fields(Target& target, const ConfigFolder& home);

// One item of `targets`.
Target read_target(const Node& node, Target target, const ConfigFolder& home);

}  // namespace grindgate::yaml
