#include "cli/commands.h"
#include "cli/shared_flags.h"

namespace grindgate {
namespace {

struct RecordFlags {
  RecordRequest request;
  std::optional<std::string> range;
  std::optional<std::string> build_command;
};

RecordRequest record_request(const RecordFlags& given, const MeasureRequest& measure) {
  RecordRequest request = given.request;
  if (!request.results.places.empty() && (given.range || request.fetch))
    throw bad_input("--backfill and --fetch read no results; leave out --from");
  if (measure.shard) throw bad_input("a record holds all shards, so it takes no --shard");
  if (given.range) {
    if (!given.build_command)
      throw bad_input("--backfill needs --build-command, the shell command that builds the tests");
    request.backfill = {*given.range, *given.build_command, measure};
    return request;
  }
  const BinarySource* source = measure.tests.binaries();
  if (given.build_command || source == nullptr || !source->binaries.empty() ||
      !measure.tests.filters.empty()) {
    throw bad_input(
        "without --backfill nothing is built or measured, and the results are recorded whole; "
        "name results with --from");
  }
  return request;
}

}  // namespace

Action define_record(Flags& flags) {
  auto& given = flags.make<RecordFlags>();
  RecordRequest& request = given.request;
  flags.flag("--push", "Then send the history to origin", request.push);
  flags.flag("--fetch", "Fetch origin's history, and do not record the last results",
             request.fetch);
  flags.list("--from", "RESULTS",
             "A results file, or a folder to search (default: the last results)",
             request.results.places);
  flags.option("--backfill", "A..B", "Build, measure and record these commits", given.range);
  flags.option("--build-command", "CMD", "The shell command that builds a commit's tests",
               given.build_command);
  const auto& cache = add_cache_flag(flags);
  const auto measure = add_measure_flags(flags, request.results.paths);
  return {[&given, &cache, measure](Console& console) {
    MeasureRequest measuring = measure();
    measuring.cache = cache;
    return record_results(record_request(given, measuring), console);
  }};
}

}  // namespace grindgate
