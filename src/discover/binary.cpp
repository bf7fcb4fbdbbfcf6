#include "discover/binary.h"

#include <algorithm>
#include <set>

#include "discover/allocators.h"
#include "discover/launchers.h"
#include "discover/sandbox.h"
#include "os/debug_info.h"
#include "profile/names.h"
#include "util/architecture.h"
#include "util/demangle.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

// With this variable, glibc's loader prints what it would load and runs none of it.
std::vector<std::string> libraries_of(const Target& target) {
  const Sandbox sandbox;
  Command command = sandbox.command(target, {});
  command.env["LD_TRACE_LOADED_OBJECTS"] = "1";
  const std::string listing = run_and_capture(command, 60).output;
  std::vector<std::string> paths;
  for (std::string_view line : split(listing, '\n')) {
    if (line.ends_with("=> not found")) {
      throw refusal(
          "its library {} is not found in the cleared environment; link with an rpath, or set "
          "LD_LIBRARY_PATH with \"env\" or \"pass_env\"",
          trim(line.substr(0, line.find("=>"))));
    }
    if (!consume(line, "\t") || !contains(line, "/")) continue;
    if (const auto arrow = line.find(" => "); arrow != std::string_view::npos)
      line.remove_prefix(arrow + 4);
    paths.push_back(std::filesystem::path(target.working_directory) /
                    line.substr(0, line.rfind(" (0x")));
  }
  return paths;
}

}  // namespace

Binary::Binary(const Target& target) {
  const std::filesystem::path path = target.command.at(0);
  auto program = ElfFile::open(path);
  if (!program || is_launcher(target.command)) return;
  if (program->architecture() != own_architecture) {
    throw refusal("it is not an {} program, and this build of grindgate measures no other",
                  own_architecture);
  }
  if (program->interpreter().empty()) {
    throw refusal(
        "it is linked statically, so massif would see no heap and the probe cannot be loaded; link "
        "without -static");
  }
  if (!contains(program->interpreter(), "ld-linux"))
    throw refusal("it does not use glibc, which the probe needs");
  files_.push_back({.elf = std::move(program), .is_own = true});
  for (const std::string& library : libraries_of(target)) {
    if (auto file = ElfFile::open(library))
      files_.push_back(
          {.elf = std::move(file), .is_own = origin_of_object(library) == Origin::project});
  }
  for (File& file : files_) {
    file.symbols = file.elf->symbols();
    if (file.is_own) file.debug_file = file.elf->separate_debug_file();
    if (file.debug_file)
      std::ranges::copy(file.debug_file->symbols(), std::back_inserter(file.symbols));
  }
  check_runtime(target);
}

std::string_view Binary::find(const std::vector<std::string>& globs, Where where) const {
  for (const std::string& glob : globs) {
    const std::string_view fixed = std::string_view(glob).substr(0, glob.find('*'));
    for (const File& file : files_) {
      if (where == Where::in_own_files
              ? !file.is_own
              : where == Where::defined_in_program && &file != files_.data())
        continue;
      for (const Symbol& symbol : file.symbols) {
        if (!symbol.name.starts_with(fixed) || (!symbol.defined && where != Where::in_own_files))
          continue;
        if (glob_match(glob, std::string(symbol.name.substr(0, symbol.name.find('@')))))
          return symbol.name;
      }
    }
  }
  return {};
}

void Binary::check_runtime(const Target& target) const {
  const auto sanitizer = find({"__asan_init", "__tsan_init", "__msan_init", "__hwasan_init",
                               "__lsan_init", "__ubsan_handle_add_overflow*"},
                              Where::defined_anywhere);
  if (!sanitizer.empty()) {
    throw refusal(
        "it is a sanitizer build (it has {}), whose figures would be the sanitizer's; build "
        "without -fsanitize",
        sanitizer);
  }
  if (!target.tools.contains(Tool::massif) || target.massif.pages_as_heap) return;
  auto unseen = find({"malloc"}, Where::defined_in_program);
  if (unseen.empty()) unseen = find(own_allocator_functions(), Where::in_own_files);
  for (const File& file : std::span(files_).subspan(1)) {
    if (file.is_own && replaces_only_new(file.symbols)) {
      throw refusal(
          "its library {} replaces operator new, which would not run under massif; link that "
          "operator into the program itself, or set \"tools: [callgrind]\"",
          file.elf->path());
    }
  }
  if (!unseen.empty()) {
    throw refusal(
        "it has an allocator of its own ({}), which massif cannot see; build the tests with the "
        "system's, or set \"massif: {{pages_as_heap: true}}\" or \"tools: [callgrind]\"",
        unseen);
  }
}

const Framework* Binary::framework() const {
  for (const Framework* candidate : frameworks()) {
    if (!find(candidate->identifying_symbols, Where::in_own_files).empty()) return candidate;
  }
  if (is_wrapper() || !files_[0].elf->section(".symtab").empty()) return nullptr;
  for (const Framework* candidate : frameworks()) {
    const std::string_view text = candidate->identifying_text;
    if (!text.empty() && contains(files_[0].elf->section(".rodata"), text)) return candidate;
  }
  return nullptr;
}

bool Binary::defines_all(const std::vector<std::string>& globs) const {
  return std::ranges::none_of(globs, [&](const std::string& glob) {
    return find({glob}, Where::defined_anywhere).empty();
  });
}

std::uint64_t Binary::address_in_program(std::string_view symbol) const {
  for (const Symbol& one : program_symbols()) {
    if (one.defined && one.name == symbol) return one.address;
  }
  return 0;
}

bool Binary::has_markers() const {
  using namespace std::string_view_literals;
  // Looks for the last two instructions of Valgrind's client request sequence, together with the
  // request code of ZERO_STATS, TOGGLE_COLLECT or STOP_INSTRUMENTATION.
  constexpr auto request = "\x48\xc1\xc7\x33\x48\x87\xdb"sv;
  return std::ranges::any_of(files_, [&](const File& file) {
    const std::string_view code = file.is_own ? file.elf->section(".text") : "";
    return contains(code, request) &&
           (contains(code, "\x01\x00TC"sv) || contains(code, "\x02\x00TC"sv) ||
            contains(code, "\x05\x00TC"sv));
  });
}

std::string Binary::heap_warning() const {
  return is_wrapper() ? "" : inlined_new_warning(*files_[0].elf, files_[0].symbols);
}

bool Binary::uses_openmp() const {
  return !find({"GOMP_parallel*", "__kmpc_fork_call"}, Where::defined_anywhere).empty();
}

std::vector<std::string> Binary::own_files() const {
  std::vector<std::string> paths;
  for (const File& file : files_) {
    if (file.is_own) paths.push_back(file.elf->path());
  }
  return paths;
}

std::string Binary::libc() const {
  for (const File& file : files_) {
    if (object_name(file.elf->path()) != "libc.so") continue;
    // Its banner reads "GNU C Library (...) stable release version 2.36.".
    std::string_view text = file.elf->section(".rodata");
    constexpr std::string_view lead = " release version ";
    text.remove_prefix(std::min(text.find(lead), text.size()));
    if (consume(text, lead))
      return "glibc " + clean_line(text.substr(0, text.find(".\n")).substr(0, 20));
  }
  return "";
}

std::string Binary::compiler() const {
  std::set<std::string> names;
  for (const auto name : split(is_wrapper() ? "" : files_[0].elf->section(".comment"), '\0')) {
    if (!name.empty()) names.insert(clean_line(name));
  }
  return join({names.begin(), names.end()}, ", ");
}

std::string Binary::toggle_for(const std::string& function) const {
  if (is_wrapper())
    throw refusal("a function region needs the program itself as the command, not a script");
  const std::string plain =
      function.ends_with(')') || function.ends_with(" const") || contains(function, "<")
          ? ""
          : plain_name(function);
  const auto is_named = [&](const std::string& name) {
    return name == function || (plain_name(name) == plain && !is_lambda(name));
  };
  std::map<std::uint64_t, std::string> copies;
  for (const File& file : files_) {
    if (!file.is_own) continue;
    for (const Symbol& symbol : file.symbols) {
      if (!symbol.defined || contains(symbol.name, ".cold")) continue;
      const std::string name = demangle(symbol.name);
      if (is_named(name) || name.starts_with(function + " [clone"))
        copies.emplace(symbol.address, name);
    }
    if (DebugInfo(ElfFile::open(file.elf->path())).inlines(is_named)) {
      throw refusal(
          "the function {} is inlined in places, where it would not be counted; mark it "
          "__attribute__((noinline))",
          function);
    }
  }
  if (copies.empty()) {
    throw refusal(
        "the region is never entered: the program has no function {}. Check the spelling, with the "
        "namespace; a function that is inlined or stripped has no name",
        function);
  }
  std::string name = copies.begin()->second;
  if (copies.size() > 1 || contains(name, ".part")) {
    std::vector<std::string> names;
    names.reserve(copies.size());
    for (const auto& [address, copy] : copies) names.push_back(copy);
    throw refusal(
        "the function {} is in several pieces or overloads: {}. Give its parameters too, or mark "
        "it __attribute__((noinline, noclone))",
        function, abridge(join(names, "; "), 400));
  }
  std::ranges::replace(name, '*', '?');  // callgrind's wildcards cannot be escaped
  return name;
}

}  // namespace grindgate
