#include "backend/callgrind/callgrind.h"
#include "backend/common.h"

namespace grindgate {
namespace {

std::string geometry(const Cache& cache) {
  return fmt::format("{},{},{}", cache.size, cache.ways, cache.line);
}

// The options that keep callgrind from counting until the region starts.
std::vector<std::string> region_arguments(const Target& target, const RegionSwitch& region) {
  if (!region.function.empty())
    return {"--collect-atstart=no", "--toggle-collect=" + region.function};
  if (target.region.kind != RegionKind::markers ||
      region.markers == MarkerConvention::start_and_stop)
    return {"--instr-atstart=no"};
  if (region.markers == MarkerConvention::toggle) return {"--collect-atstart=no"};
  return {"--instr-atstart=no", "--collect-atstart=no"};
}

}  // namespace

std::vector<std::string> CallgrindBackend::arguments(const Target& target,
                                                     const RegionSwitch& region,
                                                     const std::string& folder) const {
  const CallgrindOptions& options = target.callgrind;
  std::vector<std::string> list = {
      "--tool=callgrind", "--callgrind-out-file=" + file_pattern(folder, file_prefix),
      "--cache-sim=yes",
      // When the counters are zeroed, callgrind forgets those of skipped code. Calls that came
      // before the region would then count as the region's.
      "--skip-plt=no", "--I1=" + geometry(options.i1), "--D1=" + geometry(options.d1),
      "--LL=" + geometry(options.ll), "--dump-instr=" + yes_or_no(options.dump_instr),
      "--collect-systime=" + yes_or_no(options.dump_instr),
      "--branch-sim=" + yes_or_no(options.measures_branches),
      "--collect-jumps=" + yes_or_no(options.collect_jumps),
      "--separate-threads=" + yes_or_no(options.separate_threads)};
  const auto more = region_arguments(target, region);
  list.insert(list.end(), more.begin(), more.end());
  return list;
}

protocol::Meter CallgrindBackend::meter(const Target& target) const {
  return target.region.is_marked() ? protocol::Meter::marked : protocol::Meter::calls;
}

ToolSettings CallgrindBackend::settings(const Target& target) const {
  return {{"I1", geometry(target.callgrind.i1)},
          {"D1", geometry(target.callgrind.d1)},
          {"LL", geometry(target.callgrind.ll)}};
}

std::string CallgrindBackend::why_unmeasured(const Metric& metric, const Target& target) const {
  return metric.cost == Cost::syscalls && !target.callgrind.dump_instr ? "dump_instr is off" : "";
}

}  // namespace grindgate
