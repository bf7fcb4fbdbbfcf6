#include <CLI/CLI.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <deque>

#include "cli/commands.h"
#include "cli/standard_console.h"
#include "report/log_safe.h"
#include "util/text.h"

namespace grindgate {
namespace {

struct CommandRow {
  const char* name;
  Action (*define)(Flags&);
  const char* help;
};

constexpr auto command_table = std::to_array<CommandRow>({
    {"run", define_run, "Measure tests, judge them and write the reports"},
    {"accept", define_accept, "Write the last results into the baseline"},
    {"compare", define_compare, "Judge and report stored results, joining shards"},
    {"list", define_list, "Print the ids of the tests"},
    {"show", define_show, "Show where one test's costs arise"},
    {"audit", define_audit, "Show which slowdowns the gate would catch, and what it misses"},
    {"record", define_record, "Store results in the repository's history, or exchange that"},
    {"history", define_history, "Show how the recorded tests moved, and at which commits"},
    {"bisect", define_bisect, "Find the commit at which a test broke its limit"},
    {"import", define_import, "Turn callgrind and massif files into results"},
    {"init", define_init, "Measure twice, and write a first config and baseline"},
    {"doctor", define_doctor, "Check Valgrind, the probe and the binaries"},
});

class CommandLineParser {
 public:
  CommandLineParser() {
    app_.set_version_flag("--version", "grindgate " GRINDGATE_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "Exit codes: 0 passed, 1 over budget, 2 bad usage, config or baseline,\n"
        "3 something could not be measured or compared.");
    for (const CommandRow& row : command_table) add_command(row.name, row.help, row.define);
    add_command("generate", "Print the man page, or a shell's completions",
                [this](Flags& flags) { return define_generate(flags, help_); });
  }

  ExitCode run(std::vector<std::string> argv, Console& console) {
    const auto dashes = std::ranges::find(argv, "--");
    if (dashes != argv.end()) arguments_.assign(dashes + 1, argv.end());
    argv.erase(dashes, argv.end());
    std::ranges::reverse(argv);
    try {
      app_.parse(argv);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return ExitCode::passed;
    } catch (const CLI::ParseError& error) {
      throw bad_input("{}; see \"grindgate {}--help\"", error.what(),
                      chosen() == nullptr ? "" : chosen()->parser->get_name() + ' ');
    }
    const Subcommand* command = chosen();
    if (command == nullptr) throw bad_input("name a command\n\n{}", trim(app_.help()));
    if (!arguments_.empty() && !command->flags.takes_arguments())
      throw bad_input("\"grindgate {}\" takes no arguments after --", command->parser->get_name());
    return command->action.run(console);
  }

  void clean_up() const {
    if (chosen() != nullptr && chosen()->action.clean_up) chosen()->action.clean_up();
  }

 private:
  struct Subcommand {
    CLI::App* parser;
    Flags flags;
    Action action;
  };

  void add_command(const char* name, const char* help,
                   const std::function<Action(Flags&)>& define) {
    CLI::App& parser = *app_.add_subcommand(name, help);
    Subcommand& command = commands_.emplace_back(Subcommand{&parser, {parser, arguments_}});
    command.action = define(command.flags);
    help_.push_back(command.flags.help());
  }

  const Subcommand* chosen() const {
    const auto given = app_.get_subcommands();
    return given.empty() ? nullptr : &*std::ranges::find(commands_, given[0], &Subcommand::parser);
  }

  CLI::App app_{"A CI gate on the instructions, heap and cache misses of C and C++ tests.",
                "grindgate"};
  std::vector<std::string> arguments_;  // after "--"
  std::deque<Subcommand> commands_;
  std::vector<CommandHelp> help_;
};

ExitCode grindgate_main(std::vector<std::string> argv) {
  StandardConsole console;
  CommandLineParser parser;
  try {
    return parser.run(std::move(argv), console);
  } catch (const std::exception& error) {
    parser.clean_up();
    console.log("grindgate: " + log_safe(error.what()));
    const auto* known = dynamic_cast<const Error*>(&error);
    return known != nullptr ? known->code() : ExitCode::not_measured;
  }
}

}  // namespace
}  // namespace grindgate

int main(int argc, char** argv) {
  try {
    return static_cast<int>(grindgate::grindgate_main({argv + 1, argv + argc}));
  } catch (...) {
    std::fputs("grindgate: internal error\n", stderr);
    return static_cast<int>(grindgate::ExitCode::not_measured);
  }
}
