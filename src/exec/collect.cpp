#include "exec/collect.h"

#include <fstream>

#include "backend/backend.h"
#include "backend/lines.h"
#include "backend/log.h"
#include "os/elf.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

// For a script, Valgrind reports the script's own path and not that of its interpreter.
bool is_script_or_system_program(const std::string& path, const Target& target) {
  const auto file = std::filesystem::path(target.working_directory) / path;
  return glob_match_any({"/bin/*", "/sbin/*", "/usr/bin/*", "/usr/sbin/*", "*/bin/cmake"}, path) ||
         (exists(file) && !ElfFile::open(file));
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

std::vector<const Image*> counted_images(const Program& program, const Trace& trace) {
  std::vector<const Image*> images;
  for (const Image& image : trace.test_images()) {
    const bool is_launcher = program.is_wrapper && program.target.region.kind != RegionKind::test &&
                             is_script_or_system_program(image.path, program.target);
    if (image.counted && !is_launcher) images.push_back(&image);
  }
  if (images.empty())
    throw refusal(
        "the script starts no program but the system's own; make the program to measure the "
        "command");
  return images;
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
  const FinishedRun run{program.target, plan.markers, counted_images(program, trace),
                        trace.events.heap_unseen, files};
  try {
    Figures figures = backend_for(plan.tool).collect(run, index);
    if (program.is_wrapper)
      figures.notes.emplace(
          figures.notes.begin(),
          "The figures leave out the wrapper and the system's programs that it ran.");
    return figures;
  } catch (const DamagedProfile& error) {
    throw refusal("{}. Valgrind leaves such a file when the disk is full; free some space in /tmp",
                  error.what());
  }
}

}  // namespace grindgate
