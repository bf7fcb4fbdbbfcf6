#pragma once

#include "model/target.h"

// Programs whose job is to start the program that is to be measured.
namespace grindgate {

// Folds "env A=1 program", "cmake -E env A=1 program" and "cmake -E chdir DIR program" into the
// target itself, so that its command starts with the real program.
void unwrap_launchers(Target& target);

bool is_shell(const std::string& path);

// Whether the command starts with a shell, or with another tool that may start the real program in
// a way that cannot be folded into the target, such as "cmake -P" or "timeout".
bool is_launcher(const std::vector<std::string>& command);

}  // namespace grindgate
