#include "app/init_hints.h"

#include <algorithm>
#include <cctype>

#include "app/command_line.h"
#include "discover/build_tree.h"
#include "util/text.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

std::string path_from(const fs::path& folder, const fs::path& path) {
  return fs::proximate(fs::weakly_canonical(fs::absolute(path)), fs::absolute(folder));
}

std::string cmake_escaped(std::string text) {
  for (const char* special : {"\\", "\"", "$"})
    text = replace_all(text, special, std::string("\\").append(special));
  return text;
}

std::string in_cmake_source(const BuildTree& tree, const fs::path& path) {
  const std::string relative = path_from(tree.source, path);
  return "\"${CMAKE_SOURCE_DIR}" + (relative == "." ? "" : '/' + cmake_escaped(relative)) + '"';
}

// Whether grindgate_add_tests takes it as a NAME.
bool is_gate_name(const std::string& name) {
  return std::ranges::all_of(name,
                             [&](unsigned char c) {
                               return std::isalnum(c) != 0 ||
                                      contains("_.+-", std::string(1, static_cast<char>(c)));
                             }) &&
         name.find_first_of(".+-") != 0;
}

// The module runs a program in the build folder by default, and `init` ran it somewhere else. A
// NAME keeps the ids the same in a build folder that the config does not know.
std::optional<std::string> cmake_call(const Target& target, const fs::path& config_path) {
  const fs::path program = target.command[0];
  const auto tree = contains(target.command[0], "/") ? build_tree_around(program) : std::nullopt;
  const auto name =
      tree && tree->system == BuildSystem::ctest ? cmake_target_of(*tree, program) : std::nullopt;
  if (!name) return std::nullopt;
  std::string call = "grindgate_add_tests(" + *name;
  if (target.name != program.filename() && is_gate_name(target.name))
    call += " NAME " + target.name;
  if (path_from(tree->source, config_path) != "grindgate.yml")
    call += " CONFIG " + in_cmake_source(*tree, config_path);
  call += " WORKING_DIRECTORY " +
          in_cmake_source(*tree, target.working_directory.empty() ? "." : target.working_directory);
  for (std::size_t i = 1; i < target.command.size(); ++i)
    call += (i == 1 ? " ARGS \"" : " \"") + cmake_escaped(target.command[i]) + '"';
  return call + ')';
}

std::string build_command_of(const BuildTree& tree, const std::string& config) {
  const std::string folder = path_from(".", tree.folder);
  const std::string source = path_from(".", tree.source);
  if (tree.system == BuildSystem::meson) {
    // Newer versions of Meson leave the tests out of "all".
    return shell_command({"meson", "setup", "--buildtype=debugoptimized", folder, source}) +
           " && " + shell_command({"ninja", "-C", folder, "all", "meson-test-prereq"});
  }
  std::vector<std::string> configure = {"cmake", "-S", source, "-B", folder};
  std::vector<std::string> build = {"cmake", "--build", folder};
  if (tree.is_multi_config) {
    configure.insert(configure.end(), {"-G", "Ninja Multi-Config"});
    build.insert(build.end(), {"--config", config});
  } else {
    configure.push_back("-DCMAKE_BUILD_TYPE=" +
                        (tree.build_type.empty() ? "RelWithDebInfo" : tree.build_type));
  }
  return shell_command(configure) + " && " + shell_command(build);
}

}  // namespace

InitHints init_hints(const InitRequest& request, const std::vector<Target>& targets,
                     const fs::path& config_path, const fs::path& root) {
  InitHints hints{.run_command = gate_command(request),
                  .audit_command = audit_command(request.paths)};
  for (const Target& target : targets) {
    if (auto call = cmake_call(target, config_path)) hints.cmake_calls.push_back(std::move(*call));
  }
  // Calls for only some of the programs would gate less than the config does.
  if (hints.cmake_calls.size() < targets.size()) hints.cmake_calls.clear();

  const BuildSource* build = request.measure.tests.build();
  const fs::path built = build != nullptr ? build->folder : targets.at(0).command[0];
  if (const auto tree = build_tree_around(built)) {
    const std::string folder_name = built.parent_path().filename();
    hints.build_command =
        build_command_of(*tree, build != nullptr ? build->config.value_or("") : folder_name);
    hints.needs_meson = tree->system == BuildSystem::meson;
  }
  if (request.paths.config) hints.config = path_from(".", config_path);
  if (const std::string here = root.empty() ? "." : path_from(root, "."); here != ".")
    hints.directory = here;
  return hints;
}

}  // namespace grindgate
