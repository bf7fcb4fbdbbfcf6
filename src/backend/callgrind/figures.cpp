// Turns callgrind's files into figures, both for a run and for an import.

#include <algorithm>
#include <filesystem>

#include "backend/callgrind/callgrind.h"
#include "backend/callgrind/parser.h"
#include "backend/common.h"
#include "backend/setup.h"
#include "profile/calls.h"
#include "profile/system_calls.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Refuses a marked region whose work is partly done where callgrind does not count. A program that
// the region starts begins with counting off. A toggle also covers only the thread that calls it,
// and none of that thread's signal handlers.
void check_is_self_contained(const CallProfile& profile, bool uses_toggle) {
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
    if (origin_of_object(*function.object) != Origin::library || function.positions.empty())
      continue;
    const std::string name = plain_name(*function.name);
    if (glob_match_any(programs, name))
      throw refusal(
          "the region calls {}, and the program that this starts would not be counted; set "
          "\"region: process\"",
          name);
    if (!uses_toggle || !glob_match_any(threads, name)) continue;
    throw refusal(
        "the region calls {}, so another thread or a signal handler works for it and would not be "
        "counted; mark it with CALLGRIND_START_INSTRUMENTATION and CALLGRIND_STOP_INSTRUMENTATION "
        "alone, or set \"region: process\"",
        name);
  }
}

// The names of the files that hold an image's costs. The dumps that the probe asks for have a
// number. The file without a number is written when the process ends, so it is part of the region
// only if a signal ended the process inside it. With --separate-threads, each name also has a
// suffix for its thread.
std::vector<std::string> callgrind_files(const Image& image, const ProfileFiles& files) {
  const std::string stem = std::string(CallgrindBackend::file_prefix) + image.key();
  std::vector<std::string> names;
  bool has_last = false;
  for (auto file = files.sizes.lower_bound(stem);
       file != files.sizes.end() && file->first.starts_with(stem); ++file) {
    const auto& [name, size] = *file;
    const bool is_dump = name[stem.size()] == '.';
    if (!is_dump && (!image.region_is_open || size == 0)) continue;
    has_last |= is_dump != image.region_is_open;
    names.push_back(name);
  }
  if (!has_last) throw missing_profile(image);
  return names;
}

void add_call_figures(const CallProfile& profile, const std::string& program, CodeIndex& index,
                      Figures& figures) {
  figures.counters = counters_of(profile);
  auto [sites, lines] = attribute_calls(profile, program, index);
  figures.sites = std::move(sites);
  figures.detail.lines = std::move(lines);
  figures.detail.functions = function_details(profile, program, index);
}

// The framework's work decides what the caches hold when the project's code runs, so a set-up's
// misses would move whenever a test is added. Only its instructions are reported.
void add_setup_figures(CallProfile& profile, const std::string& program, CodeIndex& index,
                       Figures& figures) {
  remove_framework_calls(profile, index);
  add_call_figures(profile, program, index, figures);
  const Site unowned = SiteTotals(program).site(program, {});
  std::erase_if(figures.sites, [&](const Site& site) { return site.function == unowned.function; });
  figures.counters = {{Counter::Ir, 0}};
  for (Site& site : figures.sites) {
    figures.counters[Counter::Ir] += site.costs[Cost::ir];
    site.costs = {{site.costs[Cost::ir]}};
  }
  figures.processes.clear();
}

void add_peak_stack(const FinishedRun& run, const CallProfile& profile, Figures& figures) {
  if (!run.images[0]->peak_stack) return;
  std::uint64_t& peak = figures.counters[Counter::peak_stack];
  for (const Image* image : run.images) peak = std::max(peak, image->peak_stack.value_or(0));
  if (std::ranges::any_of(run.images, &Image::region_is_open))
    figures.warnings.emplace_back(
        "A signal ended one of its processes, and peak_stack leaves out that process's stack.");
  if (std::ranges::any_of(profile.functions, [](const CalledFunction& function) {
        return function.name->starts_with("pthread_create") && !function.positions.empty();
      }))
    figures.warnings.emplace_back(
        "It starts a thread, and peak_stack covers only the main thread's stack.");
}

}  // namespace

Figures CallgrindBackend::collect(const FinishedRun& run, CodeIndex& index) const {
  Figures figures;
  CallProfile profile;
  for (const Image* image : run.images) {
    const std::uint64_t before = counters_of(profile)[Counter::Ir];
    for (const std::string& name : callgrind_files(*image, run.files)) {
      const EventCounts totals = read_callgrind(*run.files.open(name), name, profile);
      if (totals[static_cast<std::size_t>(Counter::Ir)] > 0) figures.files_to_keep.push_back(name);
    }
    figures.processes.push_back(
        {image->label, {{Counter::Ir, counters_of(profile)[Counter::Ir] - before}}});
  }
  const ToolSettings wanted = settings(run.target);
  for (const char* cache : {"I1", "D1", "LL"}) {
    if (profile.headers[cache] != wanted.at(cache))
      throw refusal("callgrind did not simulate the {} cache that was asked for", cache);
  }
  if (run.target.callgrind.dump_instr) recount_system_calls(profile, index);
  const Region& region = run.target.region;
  if (region.is_marked())
    check_is_self_contained(profile, run.markers != MarkerConvention::start_and_stop);
  if (region.kind == RegionKind::markers && run.markers != MarkerConvention::toggle)
    figures.notes.emplace_back(
        "CALLGRIND_START_INSTRUMENTATION empties the caches, so data that was read before it "
        "misses again.");
  if (region.kind == RegionKind::setup) {
    add_setup_figures(profile, run.images[0]->path, index, figures);
  } else {
    add_call_figures(profile, run.images[0]->path, index, figures);
    add_peak_stack(run, profile, figures);
  }
  return figures;
}

std::optional<ProfileOrigin> CallgrindBackend::recognise(std::string_view start) const {
  if (!start.starts_with("events:") && !contains(start, "\nevents:")) return std::nullopt;
  return ProfileOrigin{header_value(start, "cmd:").value_or(""), header_value(start, "pid:")};
}

Figures CallgrindBackend::import_files(const std::vector<std::string>& names,
                                       const ProfileFiles& files, ImportedTest& test,
                                       CodeIndex& index) const {
  CallProfile profile;
  for (const std::string& name : names) read_callgrind(*files.open(name), name, profile);
  if (counters_of(profile)[Counter::Ir] == 0)
    throw refusal("the profiles of {} count no instruction; its region was never entered", test.id);
  const auto in_program = std::ranges::find_if(profile.functions, [&](const auto& function) {
    return std::filesystem::path(*function.object).filename() == test.program_name;
  });
  if (in_program != profile.functions.end()) test.program_path = *in_program->object;
  for (const char* cache : {"I1", "D1", "LL"}) {
    if (profile.headers.contains(cache)) test.conditions.settings[cache] = profile.headers[cache];
  }
  test.conditions.toolchain["valgrind"] = clean_line(profile.headers["creator"]);
  Figures figures;
  add_call_figures(profile, test.program_path, index, figures);
  return figures;
}

}  // namespace grindgate
