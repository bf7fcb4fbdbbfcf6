#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/detail.h"
#include "profile/code_index.h"

namespace grindgate {

// An index that reads the debug information of the files on this machine. An empty `root` stands
// for the repository around the current directory.
std::unique_ptr<CodeIndex> make_code_index(const std::string& root);

// Fills in the text of the lines whose source can be read.
void read_source(std::vector<LineDetail>& lines, const CodeIndex& index);

}  // namespace grindgate
