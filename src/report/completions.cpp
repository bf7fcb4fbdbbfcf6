// Each shell offers the commands, their flags and a flag's choices, and otherwise file names.

#include <fmt/format.h>

#include <utility>

#include "report/command_help.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Separated by spaces. It is empty if the flag takes any value.
std::string choices_of(const FlagHelp& flag) {
  return contains(flag.value, "|") ? replace_all(flag.value, "|", " ") : "";
}

std::string in_single_quotes(const std::string& text) {
  return '\'' + replace_all(text, "'", "'\\''") + '\'';
}

std::string zsh_specification(const FlagHelp& flag, const std::string& name) {
  const std::string choices = choices_of(flag);
  const std::string action = choices.empty() ? "_files" : '(' + choices + ')';
  if (flag.is_operand()) return "*:" + name + ':' + action;
  return fmt::format("{}{}[{}]{}", flag.repeats ? "*" : "", name,
                     replace_all(flag.text, "]", "\\]"),
                     flag.value.empty() ? "" : ':' + flag.value + ':' + action);
}

}  // namespace

std::string bash_completions(const std::vector<CommandHelp>& commands) {
  std::vector<std::string> names;
  std::string cases;
  for (const CommandHelp& command : commands) {
    names.push_back(command.name);
    std::vector<std::string> flags = {"--help"};
    for (const FlagHelp& flag : command.flags) {
      if (!flag.is_operand()) flags.push_back(flag.names.back());
      if (choices_of(flag).empty()) continue;
      cases += fmt::format("    '{} {} '*) words='{}' ;;\n", command.name,
                           flag.is_operand() ? command.name : flag.names.back(), choices_of(flag));
    }
    cases += fmt::format("    '{} '*' -'*) words='{}' ;;\n", command.name, join(flags, " "));
  }
  return fmt::format(R"(_grindgate() {{
  local words=
  case "${{COMP_WORDS[1]}} $3 $2" in
{}  esac
  ((COMP_CWORD > 1)) || words='{} --help --version'
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _grindgate grindgate
)",
                     cases, join(names, " "));
}

std::string zsh_completions(const std::vector<CommandHelp>& commands) {
  std::string names;
  std::string cases;
  for (const CommandHelp& command : commands) {
    names += "\n    " + in_single_quotes(command.name + ':' + command.text);
    cases += fmt::format("  {}) _arguments -S", command.name);
    bool has_operand = false;
    for (const FlagHelp& flag : command.flags) {
      if (flag.is_operand() && std::exchange(has_operand, true)) continue;
      for (const std::string& name : flag.names)
        cases += " \\\n    " + in_single_quotes(zsh_specification(flag, name));
    }
    cases += " ;;\n";
  }
  return fmt::format(R"(#compdef grindgate
if ((CURRENT == 2)); then
  local -a names=({})
  _describe command names
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     names, cases);
}

std::string fish_completions(const std::vector<CommandHelp>& commands) {
  std::string script;
  for (const CommandHelp& command : commands) {
    script += fmt::format("complete -c grindgate -n __fish_use_subcommand -f -a {} -d {}\n",
                          command.name, in_single_quotes(command.text));
    for (const FlagHelp& flag : command.flags) {
      const std::string choices = choices_of(flag);
      if (flag.is_operand() && choices.empty()) continue;
      script +=
          fmt::format("complete -c grindgate -n '__fish_seen_subcommand_from {}'{}{} -d {}\n",
                      command.name, flag.is_operand() ? "" : " -l " + flag.names.back().substr(2),
                      !choices.empty()     ? " -x -a '" + choices + '\''
                      : flag.value.empty() ? ""
                                           : " -r",
                      in_single_quotes(flag.text));
    }
  }
  return script;
}

}  // namespace grindgate
