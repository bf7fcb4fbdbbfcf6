#include "cli/commands.h"
#include "cli/shared_flags.h"

namespace grindgate {
namespace {

struct AcceptFlags {
  ResultsRequest results;
  std::vector<std::string> operands;
  bool changed = false;
  bool all = false;
  bool rename = false;
};

RenameRequest rename_request(const AcceptFlags& given) {
  if (given.operands.size() != 2)
    throw bad_input("--rename needs the old name and the new one: accept --rename OLD NEW");
  if (given.changed || given.all || !given.results.places.empty() || !given.results.filters.empty())
    throw bad_input("--rename reads no results; leave out --changed, --all, --from and --filter");
  return {given.results.paths, given.operands[0], given.operands[1]};
}

AcceptRequest accept_request(const AcceptFlags& given) {
  if (given.changed && given.all) throw bad_input("give --changed or --all, not both");
  AcceptRequest request{given.results};
  auto& filters = request.results.filters;
  filters.insert(filters.begin(), given.operands.begin(), given.operands.end());
  if (given.changed) request.mode = AcceptMode::changed;
  if (given.all) request.mode = AcceptMode::all;
  return request;
}

}  // namespace

Action define_accept(Flags& flags) {
  auto& given = flags.make<AcceptFlags>();
  flags.operands("PATTERN", "Only tests whose id matches one of these globs", given.operands);
  flags.flag("--changed", "Only regressed, improved, new and missing tests", given.changed);
  flags.flag("--all", "Unchanged tests too, whatever the config says", given.all);
  flags.flag("--rename",
             "With OLD NEW in place of patterns: rename a test or target in the baseline",
             given.rename);
  flags.list("--from", "RESULTS", "A results file, or a folder to search; may be repeated",
             given.results.places);
  add_project_flags(flags, given.results.paths, given.results.filters);
  return {[&given](Console& console) {
    return given.rename ? rename_in_baseline(rename_request(given), console)
                        : accept_into_baseline(accept_request(given), console);
  }};
}

}  // namespace grindgate
