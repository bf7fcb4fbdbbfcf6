#include "exec/sources.h"

#include <filesystem>
#include <fstream>

#include "os/debug_info.h"
#include "util/text.h"

namespace grindgate {
namespace {

std::filesystem::path repository_root() {
  auto here = std::filesystem::current_path();
  for (auto folder = here; folder.has_relative_path(); folder = folder.parent_path()) {
    std::error_code ignored;
    if (exists(folder / ".git", ignored)) return folder;
  }
  return here;
}

std::vector<std::uint64_t> find_system_calls(const std::string& object) {
  const auto file = ElfFile::open_if_present(object);
  return file ? file->system_call_addresses() : std::vector<std::uint64_t>();
}

}  // namespace

std::unique_ptr<CodeIndex> make_code_index(const std::string& root) {
  auto files = std::make_shared<std::map<std::string, std::optional<DebugInfo>>>();
  const auto open = [files](const std::string& object) -> std::optional<DebugInfo>& {
    const auto [file, is_new] = files->try_emplace(object);
    if (auto elf = is_new ? ElfFile::open_if_present(object) : nullptr)
      file->second.emplace(std::move(elf));
    return file->second;
  };
  const auto lookup = [open](const std::string& object, std::uint64_t address) {
    auto& file = open(object);
    return file ? file->frames_at(address) : std::vector<Frame>();
  };
  const auto call_target = [open](const std::string& object, std::uint64_t address) {
    const auto& file = open(object);
    return file ? file->call_target(address) : 0;
  };
  return std::make_unique<CodeIndex>(lookup, root.empty() ? repository_root().string() : root,
                                     call_target, find_system_calls);
}

void read_source(std::vector<LineDetail>& lines, const CodeIndex& index) {
  std::map<std::string, std::multimap<int, LineDetail*>> wanted;
  for (LineDetail& line : lines) wanted[line.file].emplace(line.line, &line);
  for (const auto& [name, by_number] : wanted) {
    const auto path = std::filesystem::path(index.root()) / name;
    if (std::error_code ignored; !is_regular_file(path, ignored)) continue;
    std::ifstream file(path);
    std::string text;
    int number = 0;
    for (const auto& [wanted_number, line] : by_number) {
      while (number < wanted_number && std::getline(file, text)) ++number;
      if (number == wanted_number) line->text = abridge(clean_line(trim(text)), 200);
    }
  }
}

}  // namespace grindgate
