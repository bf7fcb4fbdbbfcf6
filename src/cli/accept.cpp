#include "cli/commands.h"
#include "cli/shared_flags.h"

namespace grindgate {

Action define_accept(Flags& flags) {
  auto& request = flags.make<ResultsRequest>();
  auto& patterns = flags.make<std::vector<std::string>>();
  flags.operands("PATTERN", "Only tests whose id matches one of these globs", patterns);
  flags.list("--from", "RESULTS", "A results file, or a folder to search; may be repeated",
             request.places);
  add_project_flags(flags, request.paths, request.filters);
  return {[&request, &patterns](Console& console) {
    request.filters.insert(request.filters.begin(), patterns.begin(), patterns.end());
    return accept_into_baseline(request, console);
  }};
}

}  // namespace grindgate
