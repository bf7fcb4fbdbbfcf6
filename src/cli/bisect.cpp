#include "cli/commands.h"
#include "cli/shared_flags.h"

namespace grindgate {

Action define_bisect(Flags& flags) {
  auto& request = flags.make<BisectRequest>();
  flags.operand("TEST", "A test's id or case name, or a glob that matches one", request.test);
  flags.option("--good", "REF",
               "A commit within the limit: a ref, a glob over tags, or \"90 days\"",
               [&request](const std::string& ref) { request.good = ref; });
  flags.option("--bad", "REF", "A later commit that breaks it (default: HEAD)",
               [&request](const std::string& ref) { request.bad = ref; });
  flags.option("--metric", "KEY", "The metric (default: the first whose limit is broken)",
               [&request](const std::string& key) { request.metric = metric_named(key); });
  flags.option("--build-command", "CMD", "The shell command that builds a commit without a record",
               request.build_command);
  const auto& cache = add_cache_flag(flags);
  const auto measure = add_measure_flags(flags, request.paths);
  return {[&request, &cache, measure](Console& console) {
    if (request.good.empty()) throw bad_input("give --good, a commit at which the test was fine");
    request.measure = measure();
    request.measure.cache = cache;
    if (request.measure.shard || !request.measure.tests.filters.empty())
      throw bad_input("bisect measures one test, so it takes no --shard or --filter");
    return bisect_test(request, console);
  }};
}

}  // namespace grindgate
