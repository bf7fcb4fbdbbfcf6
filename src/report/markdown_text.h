#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace grindgate::markdown {

// These functions quote the user's text for GitHub-flavoured markdown. GitHub finds mentions, issue
// references, links and emoji after it has undone backslash escapes, so only code spans and blocks
// stop it from interpreting the text.

// A name as a code span of at most `width` columns; nothing for an empty name.
std::string code(std::string_view name, std::size_t width = 120);
// A message as one line of at most `bytes` before quoting. Whatever is not an ordinary word or
// number is a code span.
std::string message(std::string_view text, std::size_t bytes = 600);
// A code block of clean lines, followed by an empty line.
std::string block(const std::vector<std::string>& lines, std::string_view language);
// A table's row, from cells that are markdown already.
std::string row(const std::vector<std::string>& cells);

}  // namespace grindgate::markdown
