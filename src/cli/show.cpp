#include "cli/commands.h"
#include "cli/shared_flags.h"

namespace grindgate {

Action define_show(Flags& flags) {
  auto& request = flags.make<ShowRequest>();
  auto& names = flags.make<std::vector<std::string>>();
  flags.operands("TEST", "A test's id or case name, or a glob that matches one", names,
                 Flags::Count::one);
  flags.list("--from", "RESULTS",
             "A results file, or a folder to search (default: the last results)",
             request.results.places);
  flags.option("--flame", "FILE",
               "Write a flame graph: a picture if FILE ends in .svg, or else folded stacks",
               request.flame);
  flags.choice(
      "--cost", "The flame graph's cost (default: ir)", {cost_names.begin(), cost_names.end()},
      [&request](const std::string& name) { request.cost = named_in<Cost>(cost_names, name); });
  add_project_flags(flags, request.results.paths, request.results.filters);
  return {
      [&request, &names](Console& console) { return show_test(request, names.at(0), console); }};
}

}  // namespace grindgate
