#include "vcs/mirror_path.h"

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

namespace grindgate {
namespace fs = std::filesystem;

MirrorPath mirror_path(const fs::path& work_tree, const fs::path& temp, bool needs_parent) {
  constexpr std::ptrdiff_t shortest_random_name = 3;
  constexpr std::ptrdiff_t longest_name = 255;
  // The work tree's last components are kept, and the first ones give way to `temp`.
  const fs::path relative = work_tree.relative_path();
  std::vector<std::string> names(relative.begin(), relative.end());
  const std::ptrdiff_t temp_depth = std::distance(temp.begin(), temp.end()) - 1;
  const std::ptrdiff_t count =
      std::max<std::ptrdiff_t>(std::ssize(names) - temp_depth, needs_parent ? 2 : 1);
  names.insert(names.begin(), count, "");
  names.erase(names.begin(), names.end() - count);

  std::ptrdiff_t missing = std::ssize(work_tree.native()) - std::ssize(temp.native());
  for (const std::string& name : names) missing -= std::ssize(name) + 1;
  const auto resize = [&](std::string& name, std::ptrdiff_t size) {
    missing -= size - std::ssize(name);
    name.resize(size, '_');
  };
  for (std::string& name : names) {
    const std::ptrdiff_t shortest = &name == names.data() ? shortest_random_name : 1;
    resize(name, std::clamp(std::ssize(name) + missing, shortest, longest_name));
    // The path is pasted into the build command, where it may stand without quotes.
    std::ranges::replace_if(
        name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  }

  MirrorPath path{temp / std::string(names[0].size(), 'X')};
  for (std::size_t i = 1; i < names.size(); ++i) path.rest /= names[i];
  return path;
}

}  // namespace grindgate
