#include "backend/log.h"

#include <algorithm>
#include <array>

#include "protocol/protocol.h"
#include "util/text.h"

namespace grindgate {
namespace {

struct Symptom {
  std::string_view sign;
  std::string_view diagnosis;
};

// The first symptom that a log shows decides its diagnosis.
constexpr auto symptoms = std::to_array<Symptom>({
    {"unhandled instruction bytes: 0x62",
     "it uses an AVX-512 instruction, which Valgrind lacks; build without -march=native and "
     "-mavx512*, for example with -march=x86-64-v3"},
    {"unhandled instruction bytes",
     "it uses an instruction that Valgrind lacks; build without -march=native, or use a newer "
     "Valgrind"},
    {"Possibly corrupted debuginfo file",
     "this Valgrind cannot read the program's debug information, as happens with clang's DWARF 5 "
     "before Valgrind 3.20; build with -gdwarf-4, or use a newer Valgrind"},
    {"No space left on device", "the disk is full; free some space in /tmp"},
    {"Valgrind's memory management: out of memory",
     "Valgrind ran out of memory; lower -j, or give the machine more"},
    {"Max number of threads is too low", "it runs more than the 500 threads that Valgrind allows"},
    {"Can't execute setuid/setgid/setcap executable",
     "it starts a setuid program, which Valgrind cannot follow"},
    {"the 'impossible' happened", "Valgrind itself crashed; try a newer Valgrind"},
    {"valgrind: Bad option",
     "Valgrind turned down an option; check the target's callgrind and massif keys"},
});

}  // namespace

std::string diagnose_log(std::string_view log) {
  const auto* found = std::ranges::find_if(
      symptoms, [&](const Symptom& symptom) { return contains(log, symptom.sign); });
  return found == symptoms.end() ? "" : std::string(found->diagnosis);
}

std::string backtrace_in(std::string_view log) {
  const auto start = log.find("Process terminating with default action");
  if (start == std::string_view::npos) return "";
  std::vector<std::string> frames;
  for (std::string_view line : split(log.substr(start), '\n')) {
    // "==12==    at 0x10915A: stuck (f.c:9)"
    const auto address = std::min(line.find("==    at 0x"), line.find("==    by 0x"));
    if (address == std::string_view::npos) {
      if (frames.empty()) continue;
      break;
    }
    line.remove_prefix(std::min(line.find(": ", address) + 2, line.size()));
    if (!contains(line, protocol::probe_library) && !contains(line, protocol::heap_library))
      frames.push_back("  at " + abridge(line, 300));
  }
  return join(frames, "\n");
}

}  // namespace grindgate
