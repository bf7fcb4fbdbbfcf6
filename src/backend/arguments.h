#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/target.h"

namespace grindgate {

// The files that Valgrind names itself are "<prefix><pid>.<image>", and then what the tool adds.
inline constexpr std::string_view log_prefix = "log.";
inline constexpr std::string_view callgrind_prefix = "callgrind.out.";
inline constexpr std::string_view heap_at_exit = "heap-at-exit.";
inline constexpr std::string_view allocations_at_exit = "allocations-at-exit.";

// Valgrind's options for a tool that writes into `folder`, whose path holds no "%". They leave out
// what switches callgrind on.
std::vector<std::string> tool_arguments(const Target& target, Tool tool, const std::string& folder);

// The target's options that change a figure, for Conditions::settings.
std::map<std::string, std::string> option_settings(const Target& target);

}  // namespace grindgate
