#pragma once

#include <string>
#include <vector>

// The man page and the shell completions, which are made from the command line's definitions.
namespace grindgate {

struct FlagHelp {
  std::vector<std::string> names;  // such as "-j" and "--jobs"; an operand has one, without dashes
  std::string value;  // a placeholder, or the choices as "a|b"; empty if the flag takes no value
  std::string text;
  bool repeats = false;

  bool is_operand() const { return !names.at(0).starts_with('-'); }
};

struct CommandHelp {
  std::string name;
  std::string text;
  std::vector<FlagHelp> flags;
  bool takes_arguments = false;  // after "--"
};

std::string man_page(const std::vector<CommandHelp>& commands, const std::string& version);
std::string bash_completions(const std::vector<CommandHelp>& commands);
std::string zsh_completions(const std::vector<CommandHelp>& commands);
std::string fish_completions(const std::vector<CommandHelp>& commands);

}  // namespace grindgate
