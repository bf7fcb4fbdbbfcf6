#include <algorithm>

#include "backend/common.h"
#include "backend/massif/massif.h"
#include "backend/massif/parser.h"
#include "profile/heap.h"
#include "util/text.h"

namespace grindgate {
namespace {

std::string massif_file(std::string_view prefix, const std::string& image_key) {
  return std::string(prefix) + image_key + ".ms";
}

std::uint64_t excess_over(std::uint64_t value, std::uint64_t floor) {
  return value - std::min(value, floor);
}

void subtract(Site& site, const Site& inherited, Cost cost) {
  site.costs[cost] = excess_over(site.costs[cost], inherited.costs[cost]);
  for (LineCost& line : site.lines) {
    for (const LineCost& old : inherited.lines) {
      if (old.line == line.line && old.callee == line.callee && old.file == line.file)
        line.costs[cost] = excess_over(line.costs[cost], old.costs[cost]);
    }
  }
}

// Massif measures a whole process. The region's figures are what lies above the floor: the memory
// that was in use when the region opened, and the ballast that the probe has added since.
class HeapCollector {
 public:
  HeapCollector(const FinishedRun& run, CodeIndex& index)
      : run_(run), options_(run.target.massif), index_(index), allocations_(program()) {}

  Figures collect() {
    for (const Image* image : run_.images) add_image(*image);
    // Massif does not record the free of an ignored block.
    if (!options_.ignore_fn.empty()) figures_.counters.erase(Counter::leaked_bytes);
    SiteTotals all(program());
    all.add(sites_at_peak_);
    all.add(allocations_.sorted());
    figures_.sites = all.sorted();
    if (!figures_.counters.contains(Counter::leaked_bytes)) {
      for (Site& site : figures_.sites) site.costs[Cost::leaked_bytes] = 0;
    }
    if (!options_.pages_as_heap) add_untracked_memory();
    if (run_.target.region.is_marked())
      figures_.notes.emplace_back(
          "The region covers instructions and cache misses; the heap figures are the whole "
          "process's.");
    return std::move(figures_);
  }

 private:
  const std::string& program() const { return run_.images[0]->path; }

  HeapHistory history_in(const std::string& name) const {
    return read_heap_history(*run_.files.open(name), name);
  }

  void note_merged_recursion(const Image& image) {
    const auto log = run_.files.open(protocol::log_prefix + image.key());
    for (std::string line; std::getline(*log, line);) {
      if (!contains(line, protocol::merge_recursion_option)) continue;
      figures_.notes.push_back(
          fmt::format("It allocates from over {} distinct stacks, so its later heap stacks leave "
                      "out recursion.",
                      protocol::most_whole_stacks));
    }
  }

  void add_untracked_memory() {
    // Less than this is no more than a few pages for a library's own records.
    constexpr std::uint64_t least_to_warn_of = 256 << 10;
    std::uint64_t& bytes = figures_.counters[Counter::untracked_bytes];
    for (const Image* image : run_.images) bytes = std::max(bytes, image->untracked_bytes);
    if (bytes < std::max(least_to_warn_of, figures_.counters[Counter::peak_heap] / 4)) return;
    figures_.warnings.emplace_back(
        "Much of its memory is not in peak_heap, because it comes from mmap, sbrk or a pool behind "
        "operator new and not from malloc. To gate on that memory, give untracked_bytes a budget "
        "with \"severity: fail\".");
  }

  // Allocations add up over the processes, while the peak is that of the largest process.
  void add_image(const Image& image) {
    const HeapAttributor attributor(index_, program(), image.objects, options_.alloc_fn.empty());
    const std::uint64_t live = options_.pages_as_heap ? 0 : add_allocations(image, attributor);
    const std::string name = massif_file(
        image.region_is_open ? MassifBackend::heap_at_exit : protocol::heap_at_close, image.key());
    const HeapHistory history = history_in(name);
    figures_.files_to_keep.push_back(name);
    note_merged_recursion(image);
    const auto [floor, peak] = floor_and_peak(image, history, live);
    figures_.processes.push_back({image.label, {{Counter::peak_heap, peak}}});
    if (&image != run_.images[0] && peak <= figures_.counters[Counter::peak_heap]) return;

    figures_.counters[Counter::peak_heap] = peak;
    const bool peak_is_in_region =
        history.peak.sample.time >= floor.time && history.peak.total() >= floor.useful;
    const auto tree = peak_is_in_region ? history.peak.tree : std::vector<StackNode>();
    // With pages as heap, the tree also holds what was mapped before the region.
    if (!options_.pages_as_heap) sites_at_peak_ = attributor.peak_sites(tree);
    figures_.detail.peak_tree = attributor.peak_rows(tree);
    set_chart(history, floor);
  }

  // Adds what the image allocated, without what it inherited at its fork. Returns the useful bytes
  // that were live at its end.
  std::uint64_t add_allocations(const Image& image, const HeapAttributor& attributor) {
    const auto sites_in = [&](std::string_view prefix) {
      const std::string name = massif_file(prefix, image.key());
      if (!run_.files.sizes.contains(name)) throw missing_profile(image);
      return read_allocation_sites(*run_.files.open(name), name, attributor,
                                   run_.target.region.kind == RegionKind::test);
    };
    std::vector<Site> sites = sites_in(image.region_is_open ? MassifBackend::allocations_at_exit
                                                            : protocol::allocations_at_close);
    const std::vector<Site> inherited =
        image.forks_in_region > 0 ? sites_in(protocol::allocations_at_open) : std::vector<Site>();
    std::uint64_t live = 0;
    for (const CounterInfo& info : counter_table) {
      if (info.tool != Tool::massif || info.total != Total::sum || !info.cost) continue;
      const Cost cost = *info.cost;
      std::uint64_t& total = figures_.counters[info.counter];
      for (Site& site : sites) {
        if (cost == Cost::leaked_bytes) live += site.costs[cost];
        const auto before = std::ranges::find_if(inherited, [&](const Site& old) {
          return old.function == site.function && old.object == site.object;
        });
        if (before != inherited.end()) subtract(site, *before, cost);
        total += site.costs[cost];
      }
    }
    allocations_.add(sites);
    return live;
  }

  // Returns the image's floor, whose time is that of the image's start, and its peak above that.
  std::pair<HeapSample, std::uint64_t> floor_and_peak(const Image& image,
                                                      const HeapHistory& history,
                                                      std::uint64_t live) {
    HeapSample floor =
        history_in(massif_file(protocol::heap_at_open, image.region_opener)).largest.sample;
    // When a whole program starts, its stack holds only the loader's frames and the probe's.
    if (run_.target.region.kind != RegionKind::test) floor.stacks = 0;
    floor.useful += image.ballast;
    // Massif adds its administrative bytes to each block of ballast.
    floor.extra += image.forks_in_region * (options_.pages_as_heap ? 0 : options_.heap_admin);
    const Snapshot start = history_in(massif_file(protocol::heap_at_open, image.key())).largest;
    floor.time = start.sample.time;
    if (!image.region_is_open && history.peak.total() < start.total()) {
      throw refusal(
          "massif's profile lacks its peak, as happens when the disk is full; free some space in "
          "/tmp");
    }
    const std::uint64_t peak =
        excess_over(std::max(history.largest.total(), start.total()), Snapshot{floor}.total());
    if (!image.region_is_open) return {floor, peak};
    figures_.notes.push_back(fmt::format(
        "A signal ended \"{}\", so its heap peak may lack the extra bytes of its last blocks.",
        image.label));
    return {floor, std::max(peak, live)};
  }

  void set_chart(const HeapHistory& history, const HeapSample& floor) {
    Detail& detail = figures_.detail;
    detail.time_unit = history.header.time_unit;
    detail.heap = {{}};
    detail.peak = 0;
    for (std::size_t i = 0; i < history.samples.size(); ++i) {
      const HeapSample& sample = history.samples[i];
      if (sample.time < floor.time) continue;
      if (i == history.largest_index) detail.peak = detail.heap.size();
      detail.heap.push_back({sample.time - floor.time, excess_over(sample.useful, floor.useful),
                             excess_over(sample.extra, floor.extra),
                             excess_over(sample.stacks, floor.stacks)});
    }
  }

  const FinishedRun& run_;
  const MassifOptions& options_;
  CodeIndex& index_;
  SiteTotals allocations_;
  std::vector<Site> sites_at_peak_;
  Figures figures_;
};

}  // namespace

Figures MassifBackend::collect(const FinishedRun& run, CodeIndex& index) const {
  if (run.heap_unseen) {
    throw refusal(
        "its own operator new takes memory that massif cannot see; set \"tools: [callgrind]\" "
        "or, if it maps that memory as it goes, \"massif: {{pages_as_heap: true}}\"");
  }
  return HeapCollector(run, index).collect();
}

}  // namespace grindgate
