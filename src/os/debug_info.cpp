#include "os/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "util/demangle.h"

namespace grindgate {

// Finds a DWARF entry by an address in its code. The entries' address ranges do not overlap.
class CodeMap {
 public:
  void add(Dwarf_Die& die) {
    for_each_range(die, [&](Dwarf_Addr start, Dwarf_Addr end) {
      // The linker leaves discarded code at address 0.
      if (start != 0 && start < end) ranges_.try_emplace(start, end, die);
    });
  }

  std::optional<Dwarf_Die> find(Dwarf_Addr address) const {
    auto range = ranges_.upper_bound(address);
    if (range == ranges_.begin() || address >= (--range)->second.first) return std::nullopt;
    return range->second.second;
  }

 private:
  static void for_each_range(Dwarf_Die& die, const auto& visit) {
    Dwarf_Addr unit_start = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (std::ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &unit_start, &start, &end)) > 0;)
      visit(start, end);
  }

  std::map<Dwarf_Addr, std::pair<Dwarf_Addr, Dwarf_Die>> ranges_;
};

struct CompilationUnit {
  CodeMap functions;
  std::unordered_map<const void*, Dwarf_Die> parents;  // of scopes and functions
};

namespace {

void for_each_child(Dwarf_Die& parent, const auto& visit) {
  Dwarf_Die child;
  for (int more = dwarf_child(&parent, &child); more == 0; more = dwarf_siblingof(&child, &child))
    visit(child);
}

void index_scope(CompilationUnit& unit, Dwarf_Die& scope, const Dwarf_Die* named_scope) {
  for_each_child(scope, [&](Dwarf_Die& child) {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_lexical_block) return index_scope(unit, child, named_scope);
    if (tag != DW_TAG_subprogram && tag != DW_TAG_namespace && tag != DW_TAG_class_type &&
        tag != DW_TAG_structure_type && tag != DW_TAG_union_type) {
      return;
    }
    if (named_scope != nullptr) unit.parents.emplace(child.addr, *named_scope);
    if (tag == DW_TAG_subprogram) unit.functions.add(child);
    index_scope(unit, child, &child);
  });
}

// The entry that declares what `die` defines or is an instance of.
Dwarf_Die declaration_of(Dwarf_Die die) {
  Dwarf_Attribute link;
  for (int step = 0; step < 8; ++step) {
    if (dwarf_attr(&die, DW_AT_abstract_origin, &link) == nullptr &&
        dwarf_attr(&die, DW_AT_specification, &link) == nullptr) {
      break;
    }
    if (Dwarf_Die next; dwarf_formref_die(&link, &next) != nullptr) die = next;
  }
  return die;
}

Dwarf_Word number_of(Dwarf_Die& die, unsigned attribute) {
  Dwarf_Attribute found;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(&die, attribute, &found), &value);
  return value;
}

std::string source_path(Dwarf_Die& unit, const char* file) {
  if (file == nullptr) return "";
  if (*file == '/') return file;
  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  return folder == nullptr ? file : std::string(folder) + '/' + file;
}

// With -gsplit-dwarf, the program has only a skeleton of each unit, with its addresses and lines.
// This returns the entry that has the unit's functions, or nothing if its .dwo file is missing.
std::optional<Dwarf_Die> full_unit(Dwarf_Die& unit) {
  std::uint8_t type = 0;
  Dwarf_Die split{};
  dwarf_cu_info(unit.cu, nullptr, &type, nullptr, nullptr, nullptr, nullptr, nullptr);
  if (type != DW_UT_skeleton) return unit;
  dwarf_cu_info(unit.cu, nullptr, nullptr, nullptr, &split, nullptr, nullptr, nullptr);
  return split.addr != nullptr ? std::optional(split) : std::nullopt;
}

std::optional<bool> describes_call_sites(Dwarf_Die& scope) {
  Dwarf_Die child;
  for (int more = dwarf_child(&scope, &child); more == 0; more = dwarf_siblingof(&child, &child)) {
    if (dwarf_tag(&child) == DW_TAG_subprogram && dwarf_hasattr(&child, DW_AT_low_pc) != 0) {
      return dwarf_hasattr(&child, DW_AT_call_all_calls) != 0 ||
             dwarf_hasattr(&child, DW_AT_GNU_all_call_sites) != 0;
    }
    if (dwarf_tag(&child) != DW_TAG_namespace) continue;
    if (const auto found = describes_call_sites(child)) return found;
  }
  return std::nullopt;
}

void add_inlined_calls(CodeMap& calls, Dwarf_Die& scope) {
  for_each_child(scope, [&](Dwarf_Die& child) {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_inlined_subroutine) calls.add(child);
    if (tag == DW_TAG_lexical_block) add_inlined_calls(calls, child);
  });
}

bool has_code(Dwarf_Die& die) {
  Dwarf_Addr unit_start = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &unit_start, &start, &end)) > 0;) {
    if (start != 0 && start < end) return true;
  }
  return false;
}

// The file of a function's definition. dwarf_decl_file is not used, since it knows neither split
// units nor the file number 0 of DWARF 5.
std::string defining_file(Dwarf_Die& function, Dwarf_Die unit) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  if (dwarf_formudata(dwarf_attr_integrate(&function, DW_AT_decl_file, &attribute), &number) != 0)
    return "";
  // After link-time optimisation, the definition is in another unit than the code.
  if (attribute.cu != function.cu)
    dwarf_cu_die(attribute.cu, &unit, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
  Dwarf_Files* files = nullptr;
  if (dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return "";
  return source_path(unit, dwarf_filesrc(files, number, nullptr, nullptr));
}

}  // namespace

struct DebugInfo::Index {
  std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf{nullptr, &dwarf_end};
  std::vector<Dwarf_Die> unit_entries;
  CodeMap unit_code;
  std::map<const void*, CompilationUnit> units;
  std::unordered_map<const void*, std::string> names;
  // A function's code, or an inlined copy of it.
  struct Instance {
    const std::string* name = nullptr;
    Dwarf_Word call_file = 0;
    int call_line = 0;
    CodeMap inlined_calls;
  };
  std::unordered_map<const void*, Instance> instances;

  const Instance& instance_of(Dwarf_Die& die) {
    const auto [entry, is_new] = instances.try_emplace(die.addr);
    Instance& instance = entry->second;
    if (!is_new) return instance;
    instance = {&name_of(die), number_of(die, DW_AT_call_file),
                static_cast<int>(number_of(die, DW_AT_call_line))};
    add_inlined_calls(instance.inlined_calls, die);
    return instance;
  }

  CompilationUnit& unit_of(Dwarf_Die die) {
    Dwarf_Die top{};
    dwarf_diecu(&die, &top, nullptr, nullptr);
    const auto [unit, is_new] = units.try_emplace(top.addr);
    if (is_new && top.addr != nullptr) index_scope(unit->second, top, nullptr);
    return unit->second;
  }

  const std::string& name_of(Dwarf_Die instance) {
    Dwarf_Die die = declaration_of(instance);
    const auto [entry, is_new] = names.try_emplace(die.addr);
    std::string& name = entry->second;
    if (!is_new) return name;
    Dwarf_Attribute attribute;
    if (const char* symbol =
            dwarf_formstring(dwarf_attr_integrate(&instance, DW_AT_linkage_name, &attribute)))
      return name = demangle(symbol);
    auto& parents = unit_of(die).parents;
    if (const auto parent = parents.find(die.addr); parent != parents.end()) {
      name = name_of(parent->second);
      // As in a symbol, parentheses tell a function from a namespace or a class.
      const bool is_function = dwarf_tag(&parent->second) == DW_TAG_subprogram;
      name += is_function ? "()::" : "::";
    }
    const char* own = dwarf_diename(&die);
    const bool is_namespace = dwarf_tag(&die) == DW_TAG_namespace;
    return name += own != nullptr ? own : is_namespace ? "(anonymous namespace)" : "{lambda()#1}";
  }
};

DebugInfo::DebugInfo(std::unique_ptr<ElfFile> file)
    : code_(std::move(file)), file_(code_), index_(std::make_unique<Index>()) {
  if (auto separate = file_->separate_debug_file()) file_ = std::move(separate);
  index_->dwarf.reset(dwarf_begin_elf(file_->handle(), DWARF_C_READ, nullptr));
  Dwarf_CU* unit = nullptr;
  // clang writes no .debug_aranges, so libdw's own search by address would find nothing.
  for (Dwarf_Die die; index_->dwarf && dwarf_get_units(index_->dwarf.get(), unit, &unit, nullptr,
                                                       nullptr, &die, nullptr) == 0;) {
    index_->unit_entries.push_back(die);
    index_->unit_code.add(die);
  }
}

DebugInfo::~DebugInfo() = default;

std::optional<DebugProblem> DebugInfo::problem() {
  if (!index_->unit_entries.empty()) {
    const auto is_whole = [](Dwarf_Die& unit) { return full_unit(unit).has_value(); };
    if (std::ranges::all_of(index_->unit_entries, is_whole)) return std::nullopt;
    return DebugProblem::split_files_missing;
  }
  if (file_->has_zstd_sections()) return DebugProblem::zstd;
  if (!file_->section(".debug_info").empty()) return DebugProblem::unreadable;
  return file_->section(".gnu_debuglink").empty() ? DebugProblem::absent
                                                  : DebugProblem::separate_file_missing;
}

std::vector<CompiledUnit> DebugInfo::compiled_units() {
  std::vector<CompiledUnit> units;
  for (Dwarf_Die& entry : index_->unit_entries) {
    auto unit = full_unit(entry);
    Dwarf_Attribute attribute;
    const char* producer =
        unit ? dwarf_formstring(dwarf_attr(&*unit, DW_AT_producer, &attribute)) : nullptr;
    if (producer == nullptr) continue;
    const char* source = dwarf_diename(&*unit);
    units.push_back({source != nullptr ? source : "", producer, describes_call_sites(*unit)});
  }
  return units;
}

std::vector<Frame> DebugInfo::frames_at(std::uint64_t address) {
  auto unit = index_->unit_code.find(address);
  const auto full = unit ? full_unit(*unit) : std::nullopt;
  if (!full) return {};
  auto function = index_->unit_of(*full).functions.find(address);
  Dwarf_Line* row = dwarf_getsrc_die(&*unit, address);
  Dwarf_Files* files = nullptr;
  if (!function || row == nullptr || dwarf_getsrcfiles(&*unit, &files, nullptr) != 0) return {};
  std::vector<const Index::Instance*> chain;
  for (; function; function = chain.back()->inlined_calls.find(address))
    chain.push_back(&index_->instance_of(*function));

  const char* file = dwarf_linesrc(row, nullptr, nullptr);
  int line = 0;
  dwarf_lineno(row, &line);
  std::vector<Frame> frames;
  frames.reserve(chain.size());
  std::ranges::reverse(chain);
  for (const Index::Instance* instance : chain) {
    frames.push_back({*instance->name, source_path(*unit, file), line});
    file = dwarf_filesrc(files, instance->call_file, nullptr, nullptr);
    line = instance->call_line;
  }
  return frames;
}

std::uint64_t DebugInfo::call_target(std::uint64_t last_byte) const {
  if (code_->architecture() == "aarch64") {
    // "bl" has six bits of opcode, and then its distance in instructions from itself.
    std::uint32_t word = 0;
    const std::uint64_t start = last_byte + 1 - sizeof word;
    code_->bytes_at(start, sizeof word).copy(reinterpret_cast<char*>(&word), sizeof word);
    return word >> 26 == 0b100101 ? start + (static_cast<std::int32_t>(word << 6) >> 4) : 0;
  }
  // An x86-64 direct call is E8 and a 32-bit distance from the next instruction.
  constexpr std::size_t call_bytes = 5;
  const std::uint64_t start = last_byte + 1 - call_bytes;
  const std::string_view code = code_->bytes_at(start, call_bytes);
  if (code_->architecture() != "x86-64" || !code.starts_with('\xe8')) return 0;
  std::int32_t distance = 0;
  std::memcpy(&distance, code.data() + 1, sizeof distance);
  return last_byte + 1 + distance;
}

std::vector<Frame> DebugInfo::functions() {
  std::vector<Frame> found;
  std::set<const void*> seen;
  // What was inlined into a function that the linker discarded may still have addresses.
  const auto search = [&](const auto& self, Dwarf_Die& unit, Dwarf_Die& die, bool is_kept) -> void {
    const int tag = dwarf_tag(&die);
    if (tag == DW_TAG_subprogram) is_kept = has_code(die);
    if (is_kept &&
        (tag == DW_TAG_subprogram || (tag == DW_TAG_inlined_subroutine && has_code(die))) &&
        dwarf_hasattr_integrate(&die, DW_AT_artificial) == 0 &&
        seen.insert(declaration_of(die).addr).second) {
      Frame& function = found.emplace_back(Frame{index_->name_of(die), defining_file(die, unit)});
      dwarf_decl_line(&die, &function.line);
    }
    for_each_child(die, [&](Dwarf_Die& child) { self(self, unit, child, is_kept); });
  };
  for (Dwarf_Die& entry : index_->unit_entries) {
    if (auto unit = full_unit(entry)) search(search, entry, *unit, false);
  }
  return found;
}

bool DebugInfo::inlines(const std::function<bool(const std::string&)>& accept) {
  bool found = false;
  std::set<const void*> seen;
  const std::function<void(Dwarf_Die&)> search = [&](Dwarf_Die& die) {
    if (dwarf_tag(&die) == DW_TAG_inlined_subroutine &&
        seen.insert(declaration_of(die).addr).second)
      found = found || accept(index_->name_of(die));
    if (!found) for_each_child(die, search);
  };
  for (Dwarf_Die& entry : index_->unit_entries) {
    if (auto unit = full_unit(entry)) search(*unit);
  }
  return found;
}

}  // namespace grindgate
