#include "backend/arguments.h"

#include <fmt/format.h>

#include "protocol/protocol.h"
#include "util/text.h"

namespace grindgate {
namespace {

std::string yes_or_no(bool value) { return value ? "yes" : "no"; }

std::string geometry(const Cache& cache) {
  return fmt::format("{},{},{}", cache.size, cache.ways, cache.line);
}

std::string path_pattern(const std::string& folder, std::string_view prefix) {
  return fmt::format("{}/{}%p.%q{{{}}}", folder, prefix, protocol::image_variable);
}

std::vector<std::string> callgrind_arguments(const CallgrindOptions& options,
                                             const std::string& folder) {
  return {"--tool=callgrind", "--callgrind-out-file=" + path_pattern(folder, callgrind_prefix),
          "--cache-sim=yes",
          // Zeroing misses the cost of skipped code, so earlier calls would count as the region's.
          "--skip-plt=no", "--I1=" + geometry(options.i1), "--D1=" + geometry(options.d1),
          "--LL=" + geometry(options.ll), "--dump-instr=" + yes_or_no(options.dump_instr),
          "--collect-jumps=" + yes_or_no(options.collect_jumps),
          "--separate-threads=" + yes_or_no(options.separate_threads)};
}

std::vector<std::string> massif_arguments(const MassifOptions& options, const std::string& folder) {
  std::vector<std::string> words = {
      "--tool=massif", "--massif-out-file=" + path_pattern(folder, heap_at_exit) + ".ms",
      "--peak-inaccuracy=0",
      // At 0, most of a file is empty branches, but a large ballast would hide every other one.
      options.stacks || options.pages_as_heap ? "--threshold=0" : "--threshold=0.01",
      "--alignment=16",
      // A short test mostly pays for translation, and following jumps repeats some of it.
      "--vex-guest-chase=no",
      // Massif would otherwise replace the program's own operator new, and the probe's.
      "--soname-synonyms=somalloc=nouserintercepts",
      // Only Valgrind's matching of names needs this; it is slow to read.
      "--read-inline-info=" + yes_or_no(!options.alloc_fn.empty() || !options.ignore_fn.empty()),
      "--stacks=" + yes_or_no(options.stacks),
      "--pages-as-heap=" + yes_or_no(options.pages_as_heap), "--time-unit=" + options.time_unit,
      fmt::format("--depth={}", options.depth), fmt::format("--heap-admin={}", options.heap_admin),
      fmt::format("--detailed-freq={}", options.detailed_freq),
      fmt::format("--max-snapshots={}", options.max_snapshots)};
  if (!options.pages_as_heap) {
    words.emplace_back("--xtree-memory=full");
    words.push_back("--xtree-memory-file=" + path_pattern(folder, allocations_at_exit) + ".ms");
  }
  for (const std::string& name : options.alloc_fn) words.push_back("--alloc-fn=" + name);
  for (const std::string& name : options.ignore_fn) words.push_back("--ignore-fn=" + name);
  return words;
}

}  // namespace

std::vector<std::string> tool_arguments(const Target& target, Tool tool,
                                        const std::string& folder) {
  auto words = tool == Tool::callgrind ? callgrind_arguments(target.callgrind, folder)
                                       : massif_arguments(target.massif, folder);
  words.insert(words.end(), {"--command-line-only=yes", "--trace-children=yes", "--vgdb=no",
                             "--run-libc-freeres=no", "--run-cxx-freeres=no", "--fullpath-after=",
                             "--num-callers=30", "--log-file=" + path_pattern(folder, log_prefix)});
  return words;
}

std::map<std::string, std::string> option_settings(const Target& target) {
  const MassifOptions& massif = target.massif;
  return {
      {"I1", geometry(target.callgrind.i1)},     {"D1", geometry(target.callgrind.d1)},
      {"LL", geometry(target.callgrind.ll)},     {"pages_as_heap", yes_or_no(massif.pages_as_heap)},
      {"stacks", yes_or_no(massif.stacks)},      {"heap_admin", std::to_string(massif.heap_admin)},
      {"alloc_fn", join(massif.alloc_fn, "; ")}, {"ignore_fn", join(massif.ignore_fn, "; ")}};
}

}  // namespace grindgate
