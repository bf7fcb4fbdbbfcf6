#include "backend/common.h"
#include "backend/massif/massif.h"
#include "util/text.h"

namespace grindgate {

std::vector<std::string> MassifBackend::arguments(const Target& target, const RegionSwitch&,
                                                  const std::string& folder) const {
  const MassifOptions& options = target.massif;
  const bool matches_names = !options.alloc_fn.empty() || !options.ignore_fn.empty();
  std::vector<std::string> list = {
      "--tool=massif", "--massif-out-file=" + file_pattern(folder, heap_at_exit) + ".ms",
      "--peak-inaccuracy=0",
      // A threshold of 0 fills most of a file with empty branches. It is still needed in the modes
      // with a large ballast, beside which every real branch would fall below any other threshold.
      options.stacks || options.pages_as_heap ? "--threshold=0" : "--threshold=0.01",
      "--alignment=16",
      // A short test spends most of its time being translated, and following jumps makes Valgrind
      // translate some code twice.
      "--vex-guest-chase=no",
      // Massif would otherwise replace the program's own operator new, and the probe's.
      "--soname-synonyms=somalloc=nouserintercepts",
      // Massif needs these two only to match the user's names. Inlining information is slow to
      // read, and a name is demangled anew for each row of each tree.
      "--read-inline-info=" + yes_or_no(matches_names), "--demangle=" + yes_or_no(matches_names),
      // When massif cuts stack traces at main, it can read outside a short trace and crash later.
      "--show-below-main=yes", "--stacks=" + yes_or_no(options.stacks),
      "--pages-as-heap=" + yes_or_no(options.pages_as_heap), "--time-unit=" + options.time_unit,
      fmt::format("--depth={}", options.depth), fmt::format("--heap-admin={}", options.heap_admin),
      fmt::format("--detailed-freq={}", options.detailed_freq),
      fmt::format("--max-snapshots={}", options.max_snapshots)};
  if (!options.pages_as_heap) {
    list.emplace_back("--xtree-memory=full");
    list.push_back("--xtree-memory-file=" + file_pattern(folder, allocations_at_exit) + ".ms");
  }
  // Massif knows operator new only by its demangled names.
  for (const char* symbol : {"_Znwm", "_Znam", "_ZnwmRKSt9nothrow_t", "_ZnamRKSt9nothrow_t"}) {
    if (!matches_names) list.push_back(fmt::format("--alloc-fn={}", symbol));
  }
  for (const std::string& name : options.alloc_fn) list.push_back("--alloc-fn=" + name);
  for (const std::string& name : options.ignore_fn) list.push_back("--ignore-fn=" + name);
  return list;
}

protocol::Meter MassifBackend::meter(const Target& target) const {
  if (target.massif.pages_as_heap) return protocol::Meter::pages;
  return target.massif.stacks ? protocol::Meter::stacks : protocol::Meter::heap;
}

ToolSettings MassifBackend::settings(const Target& target) const {
  const MassifOptions& options = target.massif;
  return {{"pages_as_heap", yes_or_no(options.pages_as_heap)},
          {"stacks", yes_or_no(options.stacks)},
          {"heap_admin", std::to_string(options.heap_admin)},
          {"alloc_fn", join(options.alloc_fn, "; ")},
          {"ignore_fn", join(options.ignore_fn, "; ")}};
}

std::string MassifBackend::why_unmeasured(const Metric& metric, const Target& target) const {
  if (metric.cost == Cost::leaked_bytes && !target.massif.ignore_fn.empty())
    return "ignore_fn hides frees from massif";
  if (metric.cost != Cost::peak_heap && target.massif.pages_as_heap)
    return "pages_as_heap leaves only peak_heap";
  return "";
}

}  // namespace grindgate
