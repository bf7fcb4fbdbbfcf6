#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "app/commands.h"
#include "app/stored_results.h"
#include "report/log_safe.h"
#include "util/text.h"

namespace grindgate {
namespace {

template <typename Value>
CLI::Option* add(CLI::App& app, const char* name, const char* type, std::optional<Value>& value,
                 const char* help) {
  const auto store = [&value](const Value& given) { value = given; };
  const auto check = [](const std::string& given) { return given.empty() ? "it is empty" : ""; };
  return app.add_option_function<Value>(name, store, help)->type_name(type)->check(check);
}

// An option that takes one value each time, so that it never swallows an operand.
CLI::Option* add(CLI::App& app, const char* name, const char* type,
                 std::vector<std::string>& values, const char* help) {
  return app.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

CLI::Option* add_operands(CLI::App& app, const char* name, Options& options, const char* help) {
  return app.add_option(name, options.operands, help)->type_name("");
}

void add_shared_options(CLI::App& app, Options& options) {
  add(app, "--config", "FILE", options.config, "The config (default: grindgate.yml, if it exists)");
  add(app, "--baseline", "FILE", options.baseline,
      "The baseline (default: grindgate.baseline.json, beside the config)");
  add(app, "--out", "DIR", options.out,
      "The folder of results and reports (default: grindgate-out)");
  add(app, "--filter", "PATTERN", options.filters,
      "Only tests whose id matches this glob; may be repeated");
}

void add_measuring_options(CLI::App& app, Options& options) {
  const auto from_to = [](double least, double most) {
    return [=](const std::string& given) {
      const double value = std::strtod(given.c_str(), nullptr);
      return value >= least && value <= most
                 ? ""
                 : fmt::format("{} is not a number from {} to {}", given, least, most);
    };
  };
  add_operands(app, "BINARY", options,
               "Test programs (default: the config's targets); their arguments go after --");
  add(app, "--ctest", "DIR", options.ctest, "Take the tests from CTest in this build folder");
  add(app, "--ctest-config", "NAME", options.ctest_config, "The configuration, as for ctest -C");
  add(app, "--ctest-tests", "REGEX", options.ctest_tests, "Select tests, as ctest -R does");
  add(app, "--ctest-exclude", "REGEX", options.ctest_exclude, "Leave out tests, as ctest -E does");
  add(app, "--ctest-label", "REGEX", options.ctest_labels, "Select labels, as ctest -L does");
  add(app, "--ctest-exclude-label", "REGEX", options.ctest_exclude_labels,
      "Leave out labels, as ctest -LE does");
  add(app, "-j,--jobs", "N", options.jobs, "Valgrind runs at a time (default: the usable cores)")
      ->check(from_to(1, 1024));
  add(app, "--shard", "I/N", options.shard, "Only the Ith of N parts of the tests, with I from 1");
  add(app, "--timeout", "SECONDS", options.timeout, "For one test under one tool (default: 600)")
      ->check(from_to(0.001, 1e7));
  add(app, "--isolation", "", options.isolation, "\"process\" starts Valgrind anew for each test")
      ->check(CLI::IsMember({"auto", "process"}));
  add(app, "--valgrind", "PATH", options.valgrind, "The Valgrind to use");
  add(app, "--name", "NAME", options.name, "The binary's target name (default: its file name)");
  add(app, "--working-directory", "DIR", options.working_directory, "Where the tests run");
  add(app, "--env", "NAME=VALUE", options.env, "Set a variable for the tests; may be repeated");
  add(app, "--other-target", "NAME", options.other_targets,
      "A target of this baseline that another run measures; may be repeated")
      ->delimiter(';');
}

void add_report_options(CLI::App& app, Options& options) {
  add(app, "--review", "REF", options.review,
      "Show what passes only because the baseline or budgets differ from this commit's");
  add(app, "--accept-command", "CMD", options.accept_command,
      "The command that the reports give for accepting their figures");
}

void add_run_options(CLI::App& app, Options& options) {
  add_measuring_options(app, options);
  add_report_options(app, options);
  add(app, "--against", "REF", options.against,
      "Compare with the merge base of this commit, built and measured now");
  add(app, "--build-command", "CMD", options.build_command,
      "The shell command that builds the merge base's tests");
  app.add_flag("--cdash", options.cdash, "Also print the totals as CTest measurements");
}

void add_accept_options(CLI::App& app, Options& options) {
  add_operands(app, "PATTERN", options, "Only tests whose id matches one of these globs");
  add(app, "--from", "RESULTS", options.from,
      "A results file, or a folder to search; may be repeated");
}

void add_compare_options(CLI::App& app, Options& options) {
  add_operands(app, "RESULTS", options,
               "Results files to join, or folders to search (default: the last results)");
  add_report_options(app, options);
}

void add_show_options(CLI::App& app, Options& options) {
  add_operands(app, "TEST", options, "A test's id or case name, or a glob that matches one")
      ->required()
      ->expected(1);
  add(app, "--from", "RESULTS", options.from,
      "A results file, or a folder to search (default: the last results)");
}

void add_import_options(CLI::App& app, Options& options) {
  add_operands(app, "FILE", options, "callgrind.out.* and massif.out.* files")->required();
  add(app, "--name", "ID", options.name, "The test's id");
}

void add_init_options(CLI::App& app, Options& options) {
  add_measuring_options(app, options);
  app.add_flag("--force", options.force, "Replace a config and baseline that exist");
}

struct Subcommand {
  const char* name;
  ExitCode (*run)(const Options&);
  void (*add_options)(CLI::App&, Options&);
  const char* help;
};

// clang-format off
constexpr auto subcommands = std::to_array<Subcommand>({
  {"run", run_command, add_run_options,
   "Measure tests, judge them and write the reports"},
  {"accept", accept_command, add_accept_options,
   "Write the last results into the baseline"},
  {"compare", compare_command, add_compare_options,
   "Judge and report stored results, joining shards"},
  {"list", list_command, add_measuring_options,
   "Print the ids of the tests"},
  {"show", show_command, add_show_options,
   "Show where one test's costs arise"},
  {"import", import_command, add_import_options,
   "Turn callgrind and massif files into results"},
  {"init", init_command, add_init_options,
   "Measure twice, and write a first config and baseline"},
  {"doctor", doctor_command, add_measuring_options,
   "Check Valgrind, the probe and the binaries"},
});
// clang-format on

void define(CLI::App& app, Options& options) {
  app.set_version_flag("--version", "grindgate " GRINDGATE_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "Exit codes: 0 passed, 1 over budget, 2 bad usage, config or baseline,\n"
      "3 something could not be measured or compared.");
  for (const Subcommand& command : subcommands) {
    CLI::App& parser = *app.add_subcommand(command.name, command.help);
    command.add_options(parser, options);
    add_shared_options(parser, options);
  }
}

ExitCode parse_and_run(CLI::App& app, Options& options, std::vector<std::string> words) {
  const auto dashes = std::ranges::find(words, "--");
  if (dashes != words.end()) options.arguments.assign(dashes + 1, words.end());
  words.erase(dashes, words.end());
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitCode::passed;
  } catch (const CLI::ParseError& error) {
    const auto given = app.get_subcommands();
    throw bad_input("{}; see \"grindgate {}--help\"", error.what(),
                    given.empty() ? "" : given[0]->get_name() + ' ');
  }
  if (app.get_subcommands().empty()) throw bad_input("name a command\n\n{}", trim(app.help()));

  const CLI::App& parser = *app.get_subcommands()[0];
  if (!options.arguments.empty() && parser.get_option_no_throw("BINARY") == nullptr) {
    throw bad_input("\"grindgate {}\" takes no arguments after --", parser.get_name());
  }
  return std::ranges::find(subcommands, parser.get_name(), &Subcommand::name)->run(options);
}

// The reports of an earlier run would pass for those of the one that failed.
void clear_up_after(const CLI::App& app, Options options) {
  if (app.get_subcommands().empty()) return;
  const CLI::App& parser = *app.get_subcommands()[0];
  const bool compares = parser.get_name() == "compare";
  if (!compares && parser.get_name() != "run") return;
  // After a usage error, only the parser may have these.
  for (const auto& [name, value] :
       {std::pair{"--out", &options.out}, {"--baseline", &options.baseline}}) {
    if (parser.count(name) > 0) *value = parser.get_option(name)->results().back();
  }
  if (compares) options.operands = parser.get_option("RESULTS")->results();
  remove_stale_reports(options, compares ? kept_by_compare(options) : Keep::profiles);
}

ExitCode grindgate_main(std::vector<std::string> words) {
  CLI::App app("A CI gate on the instructions, heap and cache misses of C and C++ tests.",
               "grindgate");
  Options options;
  define(app, options);
  try {
    return parse_and_run(app, options, std::move(words));
  } catch (const std::exception& error) {
    clear_up_after(app, options);
    std::fflush(stdout);
    std::fputs(("grindgate: " + log_safe(error.what()) + '\n').c_str(), stderr);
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
