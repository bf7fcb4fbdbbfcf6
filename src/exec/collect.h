#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "exec/session.h"
#include "model/detail.h"
#include "model/results.h"
#include "profile/code_index.h"

namespace grindgate {

// One tool's figures for one test.
struct Figures {
  Counters counters;
  std::vector<Site> sites;
  std::vector<ProcessShare> processes;
  std::vector<std::string> notes;
};

// Reads the files of the session's test, which has passed, and puts them and the tool's part of
// `detail` by for the user. Refuses figures that may be incomplete.
Figures collect(const Session& session, CodeIndex& index, const std::filesystem::path& folder,
                Detail& detail);

// An index that reads the debug information of the files on this machine. An empty `root` is the
// repository around the current directory.
std::unique_ptr<CodeIndex> make_code_index(const std::string& root);
// Fills in the text of the lines whose source can be read.
void read_source(std::vector<LineDetail>& lines, const CodeIndex& index);

}  // namespace grindgate
