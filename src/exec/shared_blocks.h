#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "os/elf.h"

namespace grindgate {

// Picks the blocks of code that a fork server has Valgrind translate for all its later tests.
class SharedBlocks {
 public:
  // `objects` are the files that the server loaded at its start, by their load bias.
  explicit SharedBlocks(const std::map<std::uint64_t, std::string>& objects);

  // Takes the addresses of the blocks that Valgrind translated for one test. Returns those that
  // have now been needed by two tests, and that lie in one of the server's files. The first test
  // counts as two, because most of its blocks are the framework's and libc's. The result is in the
  // form of protocol::shared_blocks_file.
  std::vector<std::uint64_t> add_test(std::vector<std::uint64_t> blocks);

 private:
  std::map<std::uint64_t, std::unique_ptr<ElfFile>> files_;
  std::set<std::uint64_t> shared_files_;  // the keys of those with a shared block
  std::unordered_map<std::uint64_t, int> tests_by_block_;
};

}  // namespace grindgate
