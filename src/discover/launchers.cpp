#include "discover/launchers.h"

#include <algorithm>
#include <filesystem>

#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

using Argument = std::vector<std::string>::iterator;

void change_directory(Target& target, const std::string& directory) {
  target.working_directory = std::filesystem::path(target.working_directory) / directory;
}

// Applies env's options and assignments to the target, and returns the first other argument.
Argument apply_env(Target& target, Argument argument, const std::string& launcher) {
  const auto end = target.command.end();
  for (; argument != end && (argument->starts_with('-') || contains(*argument, "=")); ++argument) {
    std::string_view text = *argument;
    if (text == "-u" && argument + 1 != end) {
      target.env.erase(*++argument);
    } else if (text == "-C" && argument + 1 != end) {
      change_directory(target, *++argument);
    } else if (consume(text, "--unset=")) {
      target.env.erase(std::string(text));
    } else if (consume(text, "--chdir=")) {
      change_directory(target, std::string(text));
    } else if (!text.starts_with('-')) {
      target.env[argument->substr(0, text.find('='))] = text.substr(text.find('=') + 1);
    } else if (text != "--" && text != "-i") {
      throw refusal(
          "the option {} of {} is not supported; set the variables with the target's \"env\"", text,
          launcher);
    }
  }
  return argument;
}

}  // namespace

void unwrap_launchers(Target& target) {
  auto& argv = target.command;
  const std::string launcher = std::filesystem::path(argv.at(0)).filename();
  const std::string cmake_tool =
      launcher == "cmake" && argv.size() > 3 && argv[1] == "-E" ? argv[2] : "";
  auto program = argv.begin();
  if (launcher == "env") {
    program = apply_env(target, argv.begin() + 1, launcher);
  } else if (cmake_tool == "env") {
    program = apply_env(target, argv.begin() + 3, launcher);
  } else if (cmake_tool == "chdir") {
    change_directory(target, argv[3]);
    program = argv.begin() + 4;
  } else {
    return;
  }
  if (program == argv.end()) throw refusal("{} is given no program to run", launcher);
  if (contains(*program, "/"))
    *program = std::filesystem::path(target.working_directory) / *program;
  argv.erase(argv.begin(), program);
  unwrap_launchers(target);
}

bool is_shell(const std::string& path) {
  return glob_match_any({"sh", "bash", "dash", "zsh", "ksh"},
                        std::filesystem::path(path).filename());
}

bool is_launcher(const std::vector<std::string>& command) {
  const std::filesystem::path path = command.at(0);
  const std::string name = path.filename();
  if (is_shell(path)) return true;
  if (name == "cmake") {
    const auto runs_script = [](const std::string& argument) { return argument.starts_with("-P"); };
    return std::ranges::any_of(command, runs_script) ||
           (command.size() > 2 && command[1] == "-E" && command[2] == "time");
  }
  // A project may well have a program of its own with one of these names.
  return glob_match_any({"/bin", "/usr/bin"}, path.parent_path()) &&
         glob_match_any(
             {"timeout", "time", "nice", "ionice", "nohup", "setsid", "stdbuf", "taskset", "chrt",
              "flock", "prlimit", "setarch", "xargs", "make", "gmake", "ninja", "ctest"},
             name);
}

}  // namespace grindgate
