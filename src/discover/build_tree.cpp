#include "discover/build_tree.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "discover/ctest/listing.h"
#include "os/files.h"
#include "util/text.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return equivalent(a, b, absent);
}

std::optional<std::string> target_in_ninja_file(const fs::path& path, const BuildTree& tree,
                                                const fs::path& program) {
  std::ifstream file(path);
  std::string target;
  for (std::string text; std::getline(file, text);) {
    std::string_view line = text;
    if (consume(line, "# Link build statements for EXECUTABLE target ")) target = line;
    if (consume(line, "# Link the executable ") && is_same_file(tree.folder / line, program))
      return target;
  }
  return std::nullopt;
}

// Each target has a folder NAME.dir, whose build.make has the rule "FOLDER/build: PROGRAM".
std::optional<std::string> target_in_makefiles(const BuildTree& tree, const fs::path& program) {
  constexpr std::string_view rule = ".dir/build: ";
  std::ifstream folders(tree.folder / "CMakeFiles/TargetDirectories.txt");
  for (std::string folder; std::getline(folders, folder);) {
    std::ifstream file(folder + "/build.make");
    for (std::string line; std::getline(file, line);) {
      const std::size_t at = line.find(rule);
      if (at != std::string::npos &&
          is_same_file(tree.folder / replace_all(line.substr(at + rule.size()), "\\ ", " "),
                       program))
        return fs::path(folder).stem();
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<BuildTree> build_tree_around(const fs::path& path) {
  for (fs::path folder = fs::weakly_canonical(fs::absolute(path)); folder.has_relative_path();
       folder = folder.parent_path()) {
    std::error_code absent;
    if (is_regular_file(folder / "CMakeCache.txt", absent)) {
      const std::string cache = read_file(folder / "CMakeCache.txt");
      return BuildTree{BuildSystem::ctest, folder,
                       ctest::cache_entry(cache, "CMAKE_HOME_DIRECTORY"),
                       ctest::cache_entry(cache, "CMAKE_BUILD_TYPE"),
                       ctest::cache_entry(cache, "CMAKE_GENERATOR") == "Ninja Multi-Config"};
    }
    if (const fs::path info = folder / "meson-info/meson-info.json";
        is_regular_file(info, absent)) {
      try {
        const auto facts = nlohmann::json::parse(read_file(info));
        return BuildTree{BuildSystem::meson, folder,
                         facts.at("directories").at("source").get<std::string>()};
      } catch (const nlohmann::json::exception&) {
        return std::nullopt;
      }
    }
  }
  return std::nullopt;
}

std::optional<std::string> cmake_target_of(const BuildTree& tree, const fs::path& program) {
  // A build with several configurations has a file for each in CMakeFiles.
  std::error_code absent;
  for (const fs::path& folder : {tree.folder, tree.folder / "CMakeFiles"}) {
    for (const auto& entry : fs::directory_iterator(folder, absent)) {
      if (entry.path().extension() != ".ninja") continue;
      if (auto target = target_in_ninja_file(entry.path(), tree, program)) return target;
    }
  }
  return target_in_makefiles(tree, program);
}

}  // namespace grindgate
