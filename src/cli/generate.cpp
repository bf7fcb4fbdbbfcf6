#include "cli/commands.h"

namespace grindgate {

Action define_generate(Flags& flags, const std::vector<CommandHelp>& commands) {
  auto& what = flags.make<std::string>();
  flags.choice("WHAT", "The man page, or the completions for a shell",
               {"man", "bash", "zsh", "fish"}, [&what](const std::string& given) { what = given; });
  return {[&what, &commands](Console& console) {
    console.print(what == "man"    ? man_page(commands, GRINDGATE_VERSION)
                  : what == "bash" ? bash_completions(commands)
                  : what == "zsh"  ? zsh_completions(commands)
                                   : fish_completions(commands));
    return ExitCode::passed;
  }};
}

}  // namespace grindgate
