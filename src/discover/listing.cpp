#include "discover/listing.h"

#include <algorithm>
#include <set>

#include "discover/functions.h"
#include "discover/sandbox.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

void preload_lister(Command& command, const Framework& framework, const Binary& binary,
                    const Sandbox& sandbox) {
  if (binary.is_wrapper())
    throw refusal("{} cases need the program itself as the command, not a script", framework.title);
  const std::string lister = sandbox.link_libraries() / protocol::lister_library;
  if (!std::filesystem::exists(lister))
    throw refusal("{} is missing; install grindgate whole", protocol::lister_library);
  std::string& preload = command.env["LD_PRELOAD"];
  preload = lister + (preload.empty() ? "" : ':' + preload);
  command.env[protocol::lister_variable] = fmt::format(
      "{}{}{}", static_cast<char>(framework.scope),
      binary.address_in_program(framework.identifying_symbols.at(0)), sandbox.report_path());
}

// Leaves out the lines that the program also prints when it lists nothing, and those that differ
// from one listing to the next.
std::string without_own_output(const std::string& output, Command command, std::string_view flag,
                               double timeout) {
  const std::string again = run_and_capture(command, timeout).output;
  const auto lines = split(again, '\n');
  // A second listing that stopped early would make real cases look like the program's own lines.
  if (lines.size() != split(output, '\n').size())
    throw refusal("it printed another number of lines when it was asked again");
  const std::set<std::string_view> steady(lines.begin(), lines.end());
  command.argv.emplace_back(flag);
  const std::string own = run_and_capture(command, timeout).output;
  const auto own_lines = split(own, '\n');
  std::string rest;
  for (const auto line : split(output, '\n')) {
    if (steady.contains(line) && std::ranges::count(own_lines, line) == 0 &&
        !line.starts_with("Failed to match any"))
      rest.append(line).push_back('\n');
  }
  return rest;
}

std::vector<Case> list_with(const Framework& framework, const Program& program,
                            const Binary& binary) {
  const Sandbox sandbox;
  const Arguments own = program.own_arguments();
  const double timeout = program.target.timeout;
  Command command =
      sandbox.command(program.target, framework.list_arguments(own, sandbox.report_path()));
  if (framework.selection == CaseSelection::only_in_probe)
    preload_lister(command, framework, binary, sandbox);
  auto [status, output] = run_and_capture(command, timeout);
  try {
    // The exit code is not checked, because Catch2 2 exits with the number of tests.
    if (status.signal != 0 || status.timed_out)
      throw refusal("it {}", status.timed_out ? "timed out" : "crashed");
    const std::string_view flag = framework.flag_to_list_nothing;
    return framework.read_list(
        own, flag.empty() ? output : without_own_output(output, command, flag, timeout),
        sandbox.take_report());
  } catch (const Error& error) {
    throw refusal(
        "it did not list its {} cases ({}): {}. If it is no such program, set \"framework\"\n{}",
        framework.title, status.describe(), error.what(), abridge(output, 2000));
  }
}

}  // namespace

std::vector<Case> list_cases(const Program& program, const Binary& binary) {
  if (program.framework == &function_cases())
    return list_function_cases(binary, program.target.case_functions);
  // The rows of a framework's major versions are tried in turn, since their symbols are the same.
  const auto rows = frameworks();
  std::vector<Case> cases;
  for (auto row = std::ranges::find(rows, program.framework);; ++row) {
    try {
      cases = list_with(**row, program, binary);
      break;
    } catch (const Error&) {
      if (row + 1 == rows.end() || row[1]->name != program.framework->name) throw;
    }
  }
  if (cases.empty())
    throw refusal("it lists no {} case; check its arguments", program.framework->title);
  return cases;
}

}  // namespace grindgate
