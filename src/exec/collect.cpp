#include "exec/collect.h"

#include <algorithm>
#include <fstream>
#include <set>

#include "backend/arguments.h"
#include "os/elf.h"
#include "profile/calls.h"
#include "profile/heap.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

// Valgrind gives a script's own path for its interpreter.
bool is_script_or_system_program(const std::string& path) {
  return glob_match_any({"/bin/*", "/sbin/*", "/usr/bin/*", "/usr/sbin/*", "*/bin/cmake"}, path) ||
         (fs::exists(path) && !ElfFile::open(path));
}

// A program that a marked region starts begins with counting off. A toggle also covers one thread
// alone, and none of its signal handlers.
void check_is_self_contained(const CallProfile& profile, bool toggles) {
  static const std::vector<std::string> programs = {"execl*",       "execv*", "posix_spawn",
                                                    "posix_spawnp", "system", "popen"};
  static const std::vector<std::string> threads = {"pthread_create",
                                                   "pthread_*join*",
                                                   "pthread_cond_*wait",
                                                   "pthread_barrier_wait",
                                                   "sem_*wait",
                                                   "syscall",
                                                   "*_M_futex_wait*",
                                                   "std::thread::join",
                                                   "GOMP_parallel*",
                                                   "__kmpc_fork_call",
                                                   "tbb::*",
                                                   "raise"};
  for (const CalledFunction& function : profile.functions) {
    if (origin_of_object(*function.object) != Origin::library || function.places.empty()) continue;
    const std::string name = plain_name(*function.name);
    if (glob_match_any(programs, name))
      throw refusal(
          "the region calls {}, and the program that this starts would not be counted; set "
          "\"region: process\"",
          name);
    if (!toggles || !glob_match_any(threads, name)) continue;
    throw refusal(
        "the region calls {}, so another thread or a signal handler works for it and would not be "
        "counted; mark it with CALLGRIND_START_INSTRUMENTATION and CALLGRIND_STOP_INSTRUMENTATION "
        "alone, or set \"region: process\"",
        name);
  }
}

class Collector {
 public:
  Collector(const Session& session, CodeIndex& index, const fs::path& folder, Detail& detail)
      : session_(session),
        trace_(session.trace),
        target_(session.program.target),
        index_(index),
        folder_(folder),
        detail_(detail) {
    for (const auto& entry : fs::directory_iterator(session.sandbox.path()))
      files_.insert(entry.path().filename());
    check_all_followed();
    for (std::size_t i = trace_.first; i < trace_.images.size(); ++i) {
      const Image& image = trace_.images[i];
      const bool is_launcher = session.program.is_wrapper &&
                               target_.region.kind != RegionKind::test &&
                               is_script_or_system_program(image.path);
      if (image.counted && !is_launcher) images_.push_back(&image);
    }
    if (images_.empty())
      throw refusal(
          "the script starts no program but the system's own; make the program to measure the "
          "command");
    if (session.program.is_wrapper)
      figures_.notes.emplace_back(
          "The figures leave out the wrapper and the system's programs that it ran.");
  }

  Figures under_callgrind() {
    CallProfile profile;
    for (const Image* image : images_) {
      const std::uint64_t before = counters_of(profile)[Counter::Ir];
      for (const std::string& name : callgrind_files(*image)) {
        std::ifstream in(session_.sandbox.path() / name);
        if (profile.read(in, name)[0] > 0) keep(name, "callgrind.out");
      }
      figures_.processes.push_back(
          {image->label, {{Counter::Ir, counters_of(profile)[Counter::Ir] - before}}});
    }
    const auto settings = option_settings(target_);
    for (const char* cache : {"I1", "D1", "LL"}) {
      if (profile.headers[cache] != settings.at(cache))
        throw refusal("callgrind did not simulate the {} cache that was asked for", cache);
    }
    if (target_.region.is_marked())
      check_is_self_contained(profile, session_.plan.convention != starts_and_stops_alone);
    if (target_.region.kind == RegionKind::markers &&
        session_.plan.convention <= starts_and_stops_alone)
      figures_.notes.emplace_back(
          "CALLGRIND_START_INSTRUMENTATION empties the caches, so data that was read before it "
          "misses again.");
    figures_.counters = counters_of(profile);
    auto [sites, lines] = attribute_calls(profile, program(), index_);
    figures_.sites = std::move(sites);
    read_source(lines, index_);
    detail_.lines = std::move(lines);
    detail_.functions = function_details(profile, program(), index_);
    return std::move(figures_);
  }

  Figures under_massif() {
    if (trace_.heap_unseen) {
      throw refusal(
          "its own operator new takes memory that massif cannot see; set \"tools: [callgrind]\" "
          "or, if it maps that memory as it goes, \"massif: {{pages_as_heap: true}}\"");
    }
    SiteTotals allocations(program());
    std::vector<Site> at_peak;
    for (const Image* image : images_) {
      const HeapAttributor charger(index_, program(), image->objects);
      std::uint64_t live = 0;
      if (!target_.massif.pages_as_heap) live = add_allocations(*image, charger, allocations);
      const std::string name =
          file_of(*image, image->open ? heap_at_exit : protocol::heap_at_close);
      const HeapHistory history = history_in(name);
      keep(name, "massif.out");
      const auto [floor, peak] = floor_and_peak(*image, history, live);
      figures_.processes.push_back({image->label, {{Counter::peak_heap, peak}}});
      if (image != images_[0] && peak <= figures_.counters[Counter::peak_heap]) continue;
      figures_.counters[Counter::peak_heap] = peak;
      const auto tree =
          history.peak.sample.time >= floor.time && history.peak.total() >= floor.useful
              ? history.peak.tree
              : std::vector<StackNode>();
      // In these modes the tree also holds what was there before the region.
      if (!target_.massif.pages_as_heap) at_peak = charger.peak_sites(tree);
      detail_.peak_tree = charger.peak_rows(tree);
      chart(history, floor);
    }
    if (!target_.massif.ignore_fn.empty()) {
      // Massif does not record the free of an ignored block.
      figures_.counters.erase(Counter::leaked_bytes);
    }
    SiteTotals all(program());
    all.add(at_peak);
    all.add(allocations.sorted());
    figures_.sites = all.sorted();
    if (!figures_.counters.contains(Counter::leaked_bytes))
      std::ranges::for_each(figures_.sites, [](Site& site) { site.costs[Cost::leaked_bytes] = 0; });
    if (target_.region.is_marked())
      figures_.notes.emplace_back(
          "The region covers instructions and cache misses; the heap figures are the whole "
          "process's.");
    return std::move(figures_);
  }

 private:
  const std::string& program() const { return images_[0]->path; }

  static std::string file_of(const Image& image, std::string_view prefix) {
    return std::string(prefix) + image.key() + ".ms";
  }

  // Every Valgrind process has a log, also one that the probe knows nothing of.
  void check_all_followed() const {
    for (std::string_view name : files_) {
      if (!consume(name, log_prefix)) continue;
      const auto parts = split(name, '.');
      const auto pid = static_cast<pid_t>(whole_number(parts.front()).value_or(0));
      const auto number = static_cast<int>(whole_number(parts.back()).value_or(0));
      if (trace_.find(pid, number) != nullptr) continue;
      const Image* before = trace_.find(pid, number - 1);
      if (before == nullptr)
        throw refusal(
            "it starts a process through a raw system call, which cannot be counted; use fork, "
            "clone or posix_spawn from libc");
    }
    for (std::size_t i = trace_.first; i < trace_.images.size(); ++i) {
      const Image& image = trace_.images[i];
      if (image.exec.empty() || trace_.find(image.pid, image.number + 1) != nullptr) continue;
      throw refusal(
          "it runs {}, which cannot be counted: it is linked statically, or did not start",
          image.exec);
    }
  }

  Error unfinished(const Image& image) const {
    if (!image.open)
      return refusal(
          "Valgrind left no profile, as happens when the disk is full; free some space in /tmp");
    return refusal(
        "its process \"{}\" left no profile: it was killed with SIGKILL, or left through a raw "
        "exec; end it with SIGTERM instead",
        image.label);
  }

  // The dumps are numbered. The file without a number is written at the exit, after the region
  // unless a signal ended that. With --separate-threads each has a suffix for its thread.
  std::vector<std::string> callgrind_files(const Image& image) const {
    const std::string stem = std::string(callgrind_prefix) + image.key();
    std::vector<std::string> names;
    bool has_last = false;
    for (auto name = files_.lower_bound(stem); name != files_.end() && name->starts_with(stem);
         ++name) {
      const bool is_dump = (*name)[stem.size()] == '.';
      if (!is_dump && (!image.open || fs::is_empty(session_.sandbox.path() / *name))) continue;
      has_last |= is_dump != image.open;
      names.push_back(*name);
    }
    if (!has_last) throw unfinished(image);
    return names;
  }

  HeapHistory history_in(const std::string& name) const {
    std::ifstream in(session_.sandbox.path() / name);
    return read_heap_history(in, name);
  }

  // Gives the useful bytes that were live at the end.
  std::uint64_t add_allocations(const Image& image, const HeapAttributor& charger,
                                SiteTotals& totals) {
    const auto sites_in = [&](std::string_view prefix) {
      const std::string name = file_of(image, prefix);
      if (!files_.contains(name)) throw unfinished(image);
      std::ifstream in(session_.sandbox.path() / name);
      return charger.allocation_sites(in, name, target_.region.kind == RegionKind::test);
    };
    std::vector<Site> sites =
        sites_in(image.open ? allocations_at_exit : protocol::allocations_at_close);
    const std::vector<Site> inherited =
        image.depth > 0 ? sites_in(protocol::allocations_at_open) : std::vector<Site>();
    std::uint64_t live = 0;
    for (const Counter counter :
         {Counter::allocations, Counter::allocated_bytes, Counter::leaked_bytes}) {
      const Cost cost = *named_in<Cost>(cost_names, name_in(counter_names, counter));
      std::uint64_t& total = figures_.counters[counter];
      for (Site& site : sites) {
        if (cost == Cost::leaked_bytes) live += site.costs[cost];
        const auto before = std::ranges::find_if(inherited, [&](const Site& old) {
          return old.function == site.function && old.object == site.object;
        });
        if (before != inherited.end())
          site.costs[cost] -= std::min(site.costs[cost], before->costs[cost]);
        total += site.costs[cost];
      }
    }
    totals.add(sites);
    return live;
  }

  // The floor is the level at the region's start, with the probe's ballast, at the image's start.
  std::pair<HeapSample, std::uint64_t> floor_and_peak(const Image& image,
                                                      const HeapHistory& history,
                                                      std::uint64_t live) {
    HeapSample floor =
        history_in(file_of(trace_.images[image.origin], protocol::heap_at_open)).largest.sample;
    // A whole program's stack is empty at its start, but for the loader's frames and the probe's.
    if (target_.region.kind != RegionKind::test) floor.stacks = 0;
    floor.useful += image.ballast;
    floor.extra += image.depth * (target_.massif.pages_as_heap ? 0 : target_.massif.heap_admin);
    const std::uint64_t base = Snapshot{floor}.total();
    const Snapshot start = history_in(file_of(image, protocol::heap_at_open)).largest;
    floor.time = start.sample.time;
    if (!image.open && history.peak.total() < start.total()) {
      throw refusal(
          "massif's profile lacks its peak, as happens when the disk is full; free some space in "
          "/tmp");
    }
    const std::uint64_t highest = std::max({history.largest.total(), start.total(), base}) - base;
    if (!image.open) return {floor, highest};
    figures_.notes.push_back(fmt::format(
        "A signal ended \"{}\", so its heap peak may lack the extra bytes of its last blocks.",
        image.label));
    return {floor, std::max(highest, live)};
  }

  void chart(const HeapHistory& history, const HeapSample& floor) {
    const auto above = [](std::uint64_t value, std::uint64_t level) {
      return value - std::min(value, level);
    };
    detail_.time_unit = history.header.time_unit;
    detail_.heap = {{}};
    detail_.peak = 0;
    for (std::size_t i = 0; i < history.samples.size(); ++i) {
      const HeapSample& sample = history.samples[i];
      if (sample.time < floor.time) continue;
      if (i == history.largest_index) detail_.peak = detail_.heap.size();
      detail_.heap.push_back({sample.time - floor.time, above(sample.useful, floor.useful),
                              above(sample.extra, floor.extra),
                              above(sample.stacks, floor.stacks)});
    }
  }

  void keep(const std::string& name, std::string_view stem) {
    detail_.files.push_back(fmt::format("{}.{}", stem, ++kept_));
    fs::copy_file(session_.sandbox.path() / name, folder_ / detail_.files.back(),
                  fs::copy_options::overwrite_existing);
  }

  const Session& session_;
  const Trace& trace_;
  const Target& target_;
  CodeIndex& index_;
  const fs::path& folder_;
  Detail& detail_;
  std::set<std::string> files_;
  std::vector<const Image*> images_;  // those that count
  Figures figures_;
  int kept_ = 0;
};

}  // namespace

Figures collect(const Session& session, CodeIndex& index, const fs::path& folder, Detail& detail) {
  Collector collector(session, index, folder, detail);
  try {
    return session.plan.tool == Tool::callgrind ? collector.under_callgrind()
                                                : collector.under_massif();
  } catch (const Error& error) {
    if (!contains(error.what(), "cut short")) throw;
    throw refusal("{}. Valgrind leaves such a file when the disk is full; free some space in /tmp",
                  error.what());
  }
}

}  // namespace grindgate
