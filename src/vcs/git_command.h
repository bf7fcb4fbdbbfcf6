#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "os/process.h"

// Runs git in a folder, without hooks, prompts or any change to the index.
namespace grindgate {

using GitArguments = std::vector<std::string>;

// The output includes git's stderr only if it failed.
CommandResult try_git(const std::filesystem::path& folder, const GitArguments& arguments);

// These three throw an Error if git fails.
std::string git_output(const std::filesystem::path& folder, const GitArguments& arguments,
                       const Environment& more = {});
std::string git_with_input(const std::filesystem::path& folder, const GitArguments& arguments,
                           std::string_view input);
std::string git_line(const std::filesystem::path& folder, const GitArguments& arguments);

// These two return an empty text if git fails.
std::string git_line_if_any(const std::filesystem::path& folder, const GitArguments& arguments);
std::string local_commit(const std::filesystem::path& root, const std::string& ref);

std::string without_newline(std::string line);
bool is_shallow(const std::filesystem::path& root);
// Fetches `what` from origin, and updates no ref that `what` does not name. `option` may be empty.
GitArguments fetch_arguments(const std::string& option, const std::string& what);

}  // namespace grindgate
