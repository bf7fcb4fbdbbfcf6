#include "discover/allocators.h"

#include <fmt/format.h>

#include <algorithm>

#include "os/debug_info.h"
#include "profile/names.h"
#include "util/glob.h"

namespace grindgate {
namespace {

bool defines_function(const std::vector<Symbol>& symbols, std::string_view name) {
  return std::ranges::any_of(
      symbols, [&](const Symbol& symbol) { return symbol.defined && symbol.name == name; });
}

bool defines_new(const std::vector<Symbol>& symbols) {
  return std::ranges::any_of(symbols, [](const Symbol& symbol) {
    return symbol.defined &&
           (symbol.name.starts_with("_Znwm") || symbol.name.starts_with("_Znam")) &&
           !symbol.name.ends_with("Pv");  // placement new allocates nothing
  });
}

}  // namespace

const std::vector<std::string>& own_allocator_functions() {
  static const std::vector<std::string> globs = {"mallocx", "je_malloc*", "mi_*alloc*",
                                                 "mi_new*", "tc_*alloc*", "tc_new*"};
  return globs;
}

bool replaces_only_new(const std::vector<Symbol>& symbols) {
  return (defines_function(symbols, "_Znwm") || defines_function(symbols, "_Znam")) &&
         !defines_function(symbols, "_ZSt15get_new_handlerv") &&
         !defines_function(symbols, "malloc");
}

std::string late_allocator_warning(const std::string& library) {
  const auto file = ElfFile::open_if_present(library);
  if (!file) return "";
  const std::vector<Symbol> symbols = file->symbols();
  const bool is_own = origin_of_object(library) == Origin::project;
  const auto found = std::ranges::find_if(symbols, [&](const Symbol& symbol) {
    if (!symbol.defined && !is_own) return false;
    const std::string name(symbol.name.substr(0, symbol.name.find('@')));
    return (symbol.defined && name == "malloc") || glob_match_any(own_allocator_functions(), name);
  });
  if (found == symbols.end() && !(is_own && replaces_only_new(symbols))) return "";
  return fmt::format(
      "It loads {} with dlopen, which has an allocator of its own ({}). Massif cannot see its "
      "blocks, so the heap figures may lack them. Build the library with the system's allocator, "
      "or set \"massif: {{pages_as_heap: true}}\".",
      object_name(library),
      found == symbols.end() ? "operator new" : found->name.substr(0, found->name.find('@')));
}

std::string inlined_new_warning(const ElfFile& program, const std::vector<Symbol>& symbols) {
  // An operator that only counts its calls, as many tests have, needs no such room.
  constexpr std::uint64_t smallest_pool = 1 << 20;
  if (program.section_size(".bss") + program.section_size(".data") < smallest_pool ||
      !defines_new(symbols) || defines_function(symbols, "_ZSt15get_new_handlerv"))
    return "";
  DebugInfo info(ElfFile::open(program.path()));
  const auto is_new = [](const std::string& name) {
    return name.starts_with("operator new") && !name.ends_with("void*)");
  };
  if (!info.problem() && !info.inlines(is_new)) return "";
  return "Its own operator new may be inlined, where the blocks that it takes from a static pool "
         "are in neither peak_heap nor untracked_bytes. Mark the operator "
         "__attribute__((noinline)), and build with -g.";
}

}  // namespace grindgate
