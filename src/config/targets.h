#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/config.h"
#include "config/values.h"
#include "model/target.h"

namespace grindgate::yaml {

// Turns paths that are relative to the config into ones relative to the current directory.
struct ConfigFolder {
  std::filesystem::path folder;  // empty for the current directory
  FileTest is_file;

  std::string path(const Node& node) const;
  // Like path, but a bare name that is not a file in the folder is kept, to be looked up on PATH.
  std::string program(const Node& node) const;
};

// The keys that are allowed both in a target and at the top level. The fields keep references to
// both arguments.
std::vector<Field> target_fields(Target& target, const ConfigFolder& folder);

// One item of `targets`.
Target read_target(const Node& node, Target target, const ConfigFolder& folder);

}  // namespace grindgate::yaml
