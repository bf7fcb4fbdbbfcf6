#include "cli/commands.h"
#include "cli/shared_flags.h"

namespace grindgate {

Action define_show(Flags& flags) {
  auto& request = flags.make<ResultsRequest>();
  auto& names = flags.make<std::vector<std::string>>();
  flags.operands("TEST", "A test's id or case name, or a glob that matches one", names,
                 Flags::Count::one);
  flags.list("--from", "RESULTS",
             "A results file, or a folder to search (default: the last results)", request.places);
  add_project_flags(flags, request.paths, request.filters);
  return {
      [&request, &names](Console& console) { return show_test(request, names.at(0), console); }};
}

}  // namespace grindgate
