#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace grindgate {

// One hunk of a unified diff. Its paths are relative to the repository.
struct Hunk {
  std::string file;      // empty if the file was deleted
  std::string old_file;  // empty if the file is new
  int old_start = 0;     // the numbers of its first line on each side
  int new_start = 0;
  std::vector<std::string> lines;  // each starts with ' ', '+' or '-'
};

// How the work tree differs from the commit that the baseline was measured on. The functions take a
// file and a line of the work tree.
struct SourceDiff {
  std::vector<Hunk> hunks;         // each file's are in order
  std::vector<std::string> files;  // every file that differs, binary ones too

  // Whether the line was added or edited.
  bool is_changed(const std::string& file, int line) const { return !old_line(file, line); }
  // The hunk that shows the line, as a change or as context. Null if there is none.
  const Hunk* hunk_at(const std::string& file, int line) const;
  // The number that the line had in the commit. Absent if it was added or edited.
  std::optional<int> old_line(const std::string& file, int line) const;
};

// Reads the hunks of git's patch output.
std::vector<Hunk> parse_hunks(std::string_view patch);

}  // namespace grindgate
