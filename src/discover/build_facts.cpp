#include "discover/build_facts.h"

#include <fmt/format.h>

#include <set>

#include "os/debug_info.h"
#include "profile/names.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

std::string debug_notice(const std::string& file, DebugProblem problem) {
  const auto notice = [&](std::string_view cause, std::string_view remedy) {
    return fmt::format("{} {}, so culprits lack files, lines and inlined functions; {}.", file,
                       cause, remedy);
  };
  switch (problem) {
    case DebugProblem::absent: return notice("has no debug information", "build with -g");
    case DebugProblem::zstd:
      return notice(
          "has debug sections that are compressed with zstd, which this machine's libdw cannot "
          "read",
          "an older Valgrind then finds none of its symbols either. Build with -gz=zlib, or link "
          "with --compress-debug-sections=zlib");
    case DebugProblem::separate_file_missing:
      return notice(
          "has its debug information in a separate file, which is missing or is from another build",
          "put the file that .gnu_debuglink names beside it");
    case DebugProblem::split_files_missing:
      return notice("was built with -gsplit-dwarf, and some of its .dwo files are missing",
                    "keep them where the compiler wrote them, or build without -gsplit-dwarf");
    default:
      return notice("has debug information that this machine's libdw cannot read",
                    "build with -gdwarf-4");
  }
}

// A unit's compiler and flags. clang records no flags by default, but -O0 still shows.
std::string settings_of(const CompiledUnit& unit) {
  const std::string text = code_generation_of(unit.producer);
  const bool has_flags = contains(unit.producer, " -");
  return has_flags || unit.is_optimised.value_or(true) ? text : text + " -O0";
}

}  // namespace

std::string code_generation_of(const std::string& producer) {
  static const std::vector<std::string> kept = {"-O*", "-m*", "-f*"};
  // These differ from one folder or terminal to the next, and leave the code as it is.
  static const std::vector<std::string> ignored = {
      "-f*prefix-map=*", "-frandom-seed=*", "-f*diagnostics*", "-fmessage-length=*",
      "-f*debug*",       "-fmax-errors=*",  "-f*record-*",     "-fmodule*",
      "-fdeps-*",        "-fpch-*",         "-f*/*",           "-fltrans*",
      "-fresolution=*",  "-flto=*",         "-fwpa*"};
  const std::size_t first_flag = producer.find(" -");
  if (first_flag == std::string::npos) return clean_line(producer);
  std::vector<std::string> parts;
  // clang puts the path of its own program before the flags.
  for (const std::string_view word : split(std::string_view(producer).substr(0, first_flag), ' ')) {
    if (!word.starts_with('/')) parts.emplace_back(word);
  }
  bool has_level = false;
  for (const std::string_view view : split(std::string_view(producer).substr(first_flag), ' ')) {
    const std::string flag(view);
    if (!glob_match_any(kept, flag) || glob_match_any(ignored, flag)) continue;
    has_level |= flag.starts_with("-O");
    parts.push_back(flag);
  }
  if (!has_level) parts.emplace_back("-O0");
  return clean_line(join(parts, " "));
}

void add_build_facts(Program& program, const Binary& binary) {
  Conditions& conditions = program.conditions;
  conditions.toolchain["compiler"] = binary.compiler();
  if (std::string libc = binary.libc(); !libc.empty())
    conditions.toolchain["libc"] = std::move(libc);
  conditions.context["cores"] = std::to_string(usable_cores());
  conditions.context["program's path"] = path_shape(program.target.command[0]);
  conditions.context["working directory"] = path_shape(program.target.working_directory);

  const std::vector<std::string> files = binary.own_files();
  for (const std::string& path : files) {
    const bool is_program = path == files[0];
    DebugInfo info(ElfFile::open(path));
    // A library without debug information is often a third party's, and not worth a notice.
    if (const auto problem = info.problem();
        problem && (is_program || problem != DebugProblem::absent))
      program.notices.push_back(
          debug_notice(is_program ? program.target.name : object_name(path), *problem));
    std::set<std::string> settings;
    for (const CompiledUnit& unit : info.compiled_units()) {
      if (unit.producer.starts_with("GNU AS")) continue;
      settings.insert(settings_of(unit));
      // This path is what __FILE__ gives.
      if (is_program && unit.source.starts_with('/'))
        conditions.context.emplace("source folder",
                                   path_shape(std::filesystem::path(unit.source).parent_path()));
    }
    conditions.toolchain[is_program ? "flags" : "flags of " + object_name(path)] =
        settings.empty() ? "unknown, without debug information"
                         : join({settings.begin(), settings.end()}, " and ");
  }
}

}  // namespace grindgate
