#include "config/builds.h"

#include "model/metrics.h"

namespace grindgate::yaml {
namespace {

BuildSource build_of(const Node& node, BuildSystem system, const ConfigFolder& folder) {
  BuildSource build{.system = system, .from_config = true};
  if (node.kind != Kind::map) {
    build.folder = folder.path(node);
    return build;
  }
  BuildFilter& filter = build.filter;
  const std::string label = build.label_key();
  const std::string exclude_label = "exclude_" + label;
  std::vector<Field> fields = {
      {"build", [&](const Node& n) { build.folder = folder.path(n); }},
      {"tests", [&](const Node& n) { filter.tests = name_of(n); }},
      {"exclude", [&](const Node& n) { filter.exclude = name_of(n); }},
      {label, [&](const Node& n) { filter.labels = names_of(n); }},
      {exclude_label, [&](const Node& n) { filter.exclude_labels = names_of(n); }},
  };
  if (system == BuildSystem::ctest)
    fields.push_back({"config", [&](const Node& n) { build.config = name_of(n); }});
  read_map(node, fields);
  if (build.folder.empty())
    throw error_at(node, "name the build folder, as in {}: {{build: DIR}}", node.key);
  return build;
}

}  // namespace

std::optional<BuildSource> read_build(const Node& item, const ConfigFolder& folder) {
  if (item.kind != Kind::map) return std::nullopt;
  for (const Node& entry : item.items) {
    const auto system = named_in<BuildSystem>(build_system_names, entry.key);
    if (!system) continue;
    BuildSource build = build_of(entry, *system, folder);
    for (const Node& other : item.items) {
      if (&other == &entry) continue;
      throw error_at(other,
                     "{} cannot stand beside \"{}\". Select tests with {}: {{build: DIR, exclude: "
                     "REGEX}}, and put settings at the top level, or in an item with a test's name",
                     quote(other.key), entry.key, entry.key);
    }
    return build;
  }
  return std::nullopt;
}

}  // namespace grindgate::yaml
