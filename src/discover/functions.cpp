#include "discover/functions.h"

#include <algorithm>
#include <map>
#include <set>

#include "os/debug_info.h"
#include "profile/names.h"
#include "util/demangle.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

// The name of a function of the project, or nothing for any other and for a lambda.
std::optional<std::string> case_name_of(const std::string& function) {
  std::string name = plain_name(function);
  if (is_lambda(function) || origin_of("", name, "") != Origin::project) return std::nullopt;
  return name;
}

std::map<std::string, std::set<std::pair<std::uint64_t, std::string_view>>> symbols_by_function(
    const Binary& binary) {
  std::map<std::string, std::set<std::pair<std::uint64_t, std::string_view>>> functions;
  for (const Symbol& symbol : binary.program_symbols()) {
    // A cold part is reached by a jump from the middle of its function, and is never called.
    if (!symbol.defined || contains(symbol.name, ".cold")) continue;
    if (const auto name = case_name_of(demangle(symbol.name)))
      functions[*name].emplace(symbol.address, symbol.name);
  }
  return functions;
}

std::set<std::string> inlined_functions(const Binary& binary) {
  std::set<std::string> names;
  DebugInfo(ElfFile::open(binary.own_files().at(0))).inlines([&](const std::string& function) {
    if (const auto name = case_name_of(function)) names.insert(*name);
    return false;
  });
  return names;
}

}  // namespace

std::vector<Case> list_function_cases(const Binary& binary, const std::vector<std::string>& globs) {
  if (binary.is_wrapper())
    throw refusal("\"cases\" needs the program itself as the command, not a script");
  std::vector<std::string> inlined;
  for (const std::string& name : inlined_functions(binary)) {
    if (glob_match_any(globs, name)) inlined.push_back(name);
  }
  if (!inlined.empty()) {
    throw refusal(
        "the compiler has inlined {} of \"cases\", which could not be counted: {}. Compile the "
        "tests' file with -fno-inline, mark them __attribute__((noinline)), or narrow the glob",
        counted(inlined.size(), "function"), abridge(join(inlined, ", "), 200));
  }
  std::vector<Case> cases;
  for (const auto& [name, symbols] : symbols_by_function(binary)) {
    if (!glob_match_any(globs, name)) continue;
    Case& test = cases.emplace_back(Case{name});
    for (const auto& [address, symbol] : symbols) {
      test.selector += fmt::format("{}{}", test.selector.empty() ? "" : "\n", address);
      test.symbols.emplace_back(symbol);
    }
  }
  if (cases.empty()) {
    throw refusal(
        "it has no function that matches {}. Check the spelling, with the namespace; a function "
        "that is inlined or stripped has no name",
        join(globs, " or "));
  }
  return cases;
}

TestLikeFunctions find_test_like_functions(const Binary& binary) {
  if (binary.is_wrapper()) return {};
  const std::set<std::string> inlined = inlined_functions(binary);
  std::set<std::string> names = inlined;
  for (const auto& [name, symbols] : symbols_by_function(binary)) names.insert(name);
  TestLikeFunctions best;
  for (const char* glob :
       {"test_*", "test[A-Z]*", "Test[A-Z_]*", "*_test", "*_tests", "*::test_*", "bench_*"}) {
    TestLikeFunctions found{glob};
    for (const std::string& name : names) {
      if (!glob_match(glob, name)) continue;
      found.names.push_back(name);
      found.any_is_inlined |= inlined.contains(name);
    }
    if (found.names.size() > std::max<std::size_t>(best.names.size(), 1)) best = std::move(found);
  }
  return best;
}

}  // namespace grindgate
