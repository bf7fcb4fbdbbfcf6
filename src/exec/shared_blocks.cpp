#include "exec/shared_blocks.h"

#include <algorithm>

#include "profile/names.h"
#include "protocol/mode.h"

namespace grindgate {
namespace {

// Some mocking libraries patch functions in memory. Valgrind does not notice that, so a test would
// run the translation that was made before its patch.
bool may_patch_code(const ElfFile& file) {
  const auto is_mprotect = [](const Symbol& symbol) {
    return !symbol.defined && symbol.name.substr(0, symbol.name.find('@')) == "mprotect";
  };
  return origin_of_object(file.path()) == Origin::project &&
         !file.path().ends_with("/ld-linux-x86-64.so.2") &&
         std::ranges::any_of(file.symbols(), is_mprotect);
}

}  // namespace

SharedBlocks::SharedBlocks(const std::map<std::uint64_t, std::string>& objects) {
  for (const auto& [bias, path] : objects) {
    auto file = ElfFile::open_if_present(path);
    if (file && may_patch_code(*file)) {
      files_.clear();
      return;
    }
    if (file) files_[bias] = std::move(file);
  }
}

std::vector<std::uint64_t> SharedBlocks::add_test(std::vector<std::uint64_t> blocks) {
  // Valgrind translates the start of a wrapped function more than once.
  std::ranges::sort(blocks);
  blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
  const int weight = tests_by_block_.empty() ? 2 : 1;
  std::erase_if(blocks, [&](std::uint64_t address) {
    auto file = files_.upper_bound(address);
    if (file == files_.begin() || (tests_by_block_[address] += weight) != 2) return true;
    --file;
    return file->second->bytes_at(address - file->first, 1).empty();
  });
  for (std::uint64_t& address : blocks) {
    if (shared_files_.insert(std::prev(files_.upper_bound(address))->first).second)
      address |= protocol::first_block_of_object;
  }
  return blocks;
}

}  // namespace grindgate
