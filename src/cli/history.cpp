#include "cli/commands.h"
#include "cli/shared_flags.h"

namespace grindgate {

Action define_history(Flags& flags) {
  auto& request = flags.make<HistoryRequest>();
  auto& keys = flags.make<std::vector<std::string>>();
  auto& filters = flags.make<std::vector<std::string>>();
  flags.operands("PATTERN", "Globs over ids, or names of cases or targets (default: all tests)",
                 request.patterns);
  flags.option("--ref", "REF", "The newest commit (default: HEAD)",
               [&request](const std::string& ref) { request.ref = ref; });
  flags.option("--since", "REF", "The oldest commit: a ref, a glob over tags, or \"90 days\"",
               request.since);
  flags.list("--metric", "KEY,...", "The metrics to show (default: ir,peak_heap)", keys, ',');
  flags.option("--html", "FILE", "Where to write the page (default: history.html in --out)",
               request.html);
  add_project_flags(flags, request.paths, filters);
  return {[&request, &keys, &filters](Console& console) {
    request.patterns.insert(request.patterns.end(), filters.begin(), filters.end());
    for (const std::string& key : keys) request.metrics.push_back(metric_named(key));
    return show_history(request, console);
  }};
}

}  // namespace grindgate
