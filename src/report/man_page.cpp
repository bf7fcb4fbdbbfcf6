#include <fmt/format.h>

#include "report/command_help.h"
#include "util/text.h"

namespace grindgate {
namespace {

constexpr const char* man_template =
#include "embedded/grindgate.1.in.inc"
    ;

// The leading \& keeps a dot or an apostrophe from starting a request.
std::string roff(const std::string& text) {
  return "\\&" + replace_all(replace_all(text, "\\", "\\e"), "-", "\\-");
}

std::string man_section(const CommandHelp& command) {
  std::string usage = "grindgate " + command.name + " [OPTION...]";
  std::string entries;
  for (const FlagHelp& flag : command.flags) {
    if (flag.is_operand()) usage += ' ' + flag.names[0] + (flag.repeats ? "..." : "");
    entries += fmt::format(".TP\n\\fB{}\\fP \\fI{}\\fP\n{}.\n", roff(join(flag.names, ", ")),
                           replace_all(roff(flag.value), "|", "|\\:"), roff(flag.text));
  }
  if (command.takes_arguments) usage += " [-- ARGUMENT...]";
  return fmt::format(".SS {}\n{}.\n{}", roff(usage), roff(command.text), entries);
}

}  // namespace

std::string man_page(const std::vector<CommandHelp>& commands, const std::string& version) {
  std::string sections;
  for (const CommandHelp& command : commands) sections += man_section(command);
  return replace_all(replace_all(man_template, "%VERSION%", version), "%COMMANDS%\n", sections);
}

}  // namespace grindgate
