#include "exec/collect.h"

#include <fstream>

#include "backend/backend.h"
#include "backend/lines.h"
#include "backend/log.h"
#include "discover/allocators.h"
#include "discover/launchers.h"
#include "os/elf.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

// For a script, Valgrind reports the script's own path and not that of its interpreter.
bool is_wrapper_or_system_program(const std::string& path, const Target& target) {
  const auto file = std::filesystem::path(target.working_directory) / path;
  std::error_code ignored;
  return glob_match_any({"/bin/*", "/sbin/*", "/usr/bin/*", "/usr/sbin/*", "/usr/lib/cargo/bin/*",
                         "*/bin/cmake"},
                        path) ||
         equivalent(file, target.command.at(0), ignored) || (exists(file) && !ElfFile::open(file));
}

// Every process under Valgrind has a log, even one that the probe has not reported.
void check_all_followed(const Trace& trace, const ProfileFiles& files) {
  for (const auto& file : files.sizes) {
    std::string_view name = file.first;
    if (!consume(name, log_prefix) || name.empty()) continue;
    const auto parts = split(name, '.');
    const auto pid = static_cast<pid_t>(whole_number(parts.front()).value_or(0));
    const auto number = static_cast<int>(whole_number(parts.back()).value_or(0));
    if (trace.find(pid, number) != nullptr || trace.find(pid, number - 1) != nullptr) continue;
    throw refusal(
        "it starts a process through a raw system call, which cannot be counted; use fork, "
        "clone or posix_spawn from libc");
  }
  for (const Image& image : trace.test_images()) {
    if (image.exec_path.empty() || trace.find(image.pid, image.number + 1) != nullptr) continue;
    throw refusal("it runs {}, which cannot be counted: it is linked statically, or did not start",
                  image.exec_path);
  }
}

// The images that count. Under a wrapper, that leaves out the wrapper and the system's programs
// unless `with_launchers` is set.
std::vector<const Image*> counted_images(const Program& program, const Trace& trace,
                                         bool with_launchers) {
  const Target& target = program.target;
  const bool counts_all =
      with_launchers || !program.is_wrapper || target.region.kind == RegionKind::test;
  std::vector<const Image*> images;
  for (const Image& image : trace.test_images()) {
    if (image.counted && (counts_all || !is_wrapper_or_system_program(image.path, target)))
      images.push_back(&image);
  }
  return images;
}

// A launcher such as "cmake -P" may be the test itself, which a script or a shell never is.
bool is_compiled_launcher(const Program& program) {
  const std::string& path = program.target.command.at(0);
  return program.is_wrapper && !is_shell(path) && ElfFile::open(path);
}

void add_warnings(const SessionPlan& plan, const TestEvents& events, Figures& figures) {
  if (events.thread_cut_off) {
    figures.warnings.emplace_back(
        "A thread that it started was still running at its end, so the rest of that thread's work "
        "is not counted. Join the thread before the test ends.");
  }
  if (events.others_ran_in_pause) {
    figures.warnings.emplace_back(
        "Another thread or a process worked while its timing was paused. That work is counted, and "
        "can hide a slowdown of the rest. Do it before the loop, or in the benchmark's own "
        "thread.");
  }
  if (!plan.program->warning.empty()) figures.warnings.push_back(plan.program->warning);
  constexpr std::uint64_t default_noise_floor = 5000;
  if (const auto ir = figures.counters.find(Counter::Ir);
      plan.program->framework == &google_benchmark() && !plan.measures_setup() &&
      ir != figures.counters.end() && ir->second < default_noise_floor) {
    figures.warnings.emplace_back(
        "Its loop takes fewer instructions than the default noise floor of 5,000, so even twice "
        "the cost may pass. Raise \"iterations\".");
  }
  if (!figures.counters.contains(Counter::untracked_bytes)) return;
  if (!plan.program->heap_warning.empty()) figures.warnings.push_back(plan.program->heap_warning);
  // A library comes before those that it needs, so the first is the one to build differently.
  for (const std::string& library : events.late_libraries) {
    if (std::string warning = late_allocator_warning(library); !warning.empty())
      return figures.warnings.push_back(std::move(warning));
  }
}

}  // namespace

ProfileFiles files_in(const std::filesystem::path& folder) {
  ProfileFiles files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.is_regular_file()) files.sizes[entry.path().filename()] = entry.file_size();
  }
  files.open = [folder](const std::string& name) {
    return std::make_unique<std::ifstream>(folder / name);
  };
  return files;
}

Figures collect(const SessionPlan& plan, const Trace& trace, const ProfileFiles& files,
                CodeIndex& index) {
  const Program& program = *plan.program;
  check_all_followed(trace, files);
  std::vector<const Image*> images = counted_images(program, trace, false);
  const bool measures_launcher = images.empty() && is_compiled_launcher(program);
  if (measures_launcher) images = counted_images(program, trace, true);
  if (images.empty())
    throw refusal(
        "the script starts no program but the system's own; make the program to measure the "
        "command");
  const FinishedRun run{program.target, plan.markers, images, trace.events.heap_unseen, files};
  try {
    Figures figures = backend_for(plan.tool).collect(run, index);
    if (measures_launcher) {
      figures.warnings.push_back(fmt::format(
          "It starts no program of the project, so the figures are those of {} and the system's "
          "programs. Make the program to measure the command, or leave this test out.",
          object_name(program.target.command.at(0))));
    } else if (program.is_wrapper) {
      figures.notes.emplace(
          figures.notes.begin(),
          "The figures leave out the wrapper and the system's programs that it ran.");
    }
    add_warnings(plan, trace.events, figures);
    figures.used_files = trace.events.files;
    return figures;
  } catch (const DamagedProfile& error) {
    throw refusal("{}. Valgrind leaves such a file when the disk is full; free some space in /tmp",
                  error.what());
  }
}

}  // namespace grindgate
