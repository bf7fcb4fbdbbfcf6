#include "vcs/objects.h"

#include <algorithm>
#include <ctime>

#include "util/error.h"
#include "util/text.h"
#include "vcs/git_command.h"

namespace grindgate {
namespace {

std::string hex_of(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const unsigned char byte : bytes) text.append({digits[byte >> 4], digits[byte & 15]});
  return text;
}

}  // namespace

void read_objects(const Repository& repository, std::string_view type,
                  const std::vector<std::string>& ids,
                  const std::function<void(std::size_t, std::string_view)>& take) {
  constexpr std::size_t batch = 2000;  // This bounds the memory.
  for (std::size_t first = 0; first < ids.size(); first += batch) {
    const std::size_t end = std::min(first + batch, ids.size());
    std::string input;
    for (std::size_t i = first; i < end; ++i) input += ids[i] + '\n';
    const std::string output = git_with_input(
        repository.root(), {"cat-file", "--buffer", "--batch=%(objecttype) %(objectsize)"}, input);
    std::string_view rest = output;
    for (std::size_t i = first; i < end; ++i) {
      const std::size_t start = rest.find('\n') + 1;
      const auto header = split(rest.substr(0, start - 1), ' ');
      const auto size = header.size() == 2 ? whole_number(header[1]) : std::nullopt;
      if (!size || header[0] != type || start + *size >= rest.size())
        throw bad_input("git has no {} {}", type, ids[i]);
      take(i, rest.substr(start, *size));
      rest.remove_prefix(start + *size + 1);
    }
  }
}

std::vector<Tree> read_trees(const Repository& repository, const std::vector<std::string>& ids,
                             const std::function<bool(std::string_view)>& keep) {
  std::vector<Tree> trees(ids.size());
  read_objects(repository, "tree", ids, [&](std::size_t i, std::string_view content) {
    // Each entry is "MODE NAME", a NUL, and an id in binary.
    const std::size_t id_bytes = ids[i].size() / 2;
    while (!content.empty()) {
      const std::size_t space = content.find(' ');
      const std::size_t end = content.find('\0');
      if (space >= end || end == std::string_view::npos || content.size() - end <= id_bytes)
        throw bad_input("git's tree {} is damaged", ids[i]);
      const std::string_view name = content.substr(space + 1, end - space - 1);
      if (!keep || keep(name)) trees[i].emplace(name, hex_of(content.substr(end + 1, id_bytes)));
      content.remove_prefix(end + 1 + id_bytes);
    }
  });
  return trees;
}

void write_commit(const Repository& repository, const std::string& ref,
                  const CommitContent& content) {
  std::string stream = fmt::format("commit {}\ncommitter grindgate <> {} +0000\ndata {}\n{}\n", ref,
                                   std::time(nullptr), content.message.size(), content.message);
  if (!content.parent.empty()) stream += fmt::format("from {}\n", content.parent);
  for (const std::string& path : content.removed) stream += fmt::format("D {}\n", path);
  for (const auto& [path, text] : content.files)
    stream += fmt::format("M 100644 inline {}\ndata {}\n{}\n", path, text.size(), text);
  for (const auto& [path, id] : content.trees) stream += fmt::format("M 040000 {} {}\n", id, path);
  // Neighbouring files have little in common, so deltas between them would only slow down reading.
  git_with_input(repository.root(), {"fast-import", "--quiet", "--force", "--done", "--depth=0"},
                 stream + "\ndone\n");
}

}  // namespace grindgate
