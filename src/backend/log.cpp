#include "backend/log.h"

#include <algorithm>
#include <array>

#include "protocol/protocol.h"
#include "util/demangle.h"
#include "util/error.h"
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
    {"disInstr(arm64): unhandled instruction",
     "it uses an instruction that Valgrind lacks, such as one of SVE; build without -mcpu=native "
     "and -march=native, for example with -march=armv8-a"},
    {"Possibly corrupted debuginfo file",
     "this Valgrind cannot read the program's debug information, as happens before Valgrind 3.20 "
     "with DWARF 5 "
     "from clang or with -gsplit-dwarf; build with -gdwarf-4, or use a newer Valgrind"},
    {"No space left on device", "the disk is full; free some space in /tmp"},
    {"Valgrind's memory management: out of memory",
     "Valgrind ran out of memory; lower -j, or give the machine more"},
    {"Can't execute setuid/setgid/setcap executable",
     "it starts a setuid program, which Valgrind cannot follow"},
    {"valgrind: Bad option",
     "Valgrind turned down an option; check the target's callgrind and massif keys"},
});

struct KnownWarning {
  std::string_view sign;
  std::string_view effect;  // empty if the program normally behaves as it does natively
};

constexpr std::string_view float_effect =
    "Valgrind ignores this setting, so floating-point code may take another path than it does "
    "natively; build without -ffast-math, or keep the test from depending on the setting";

constexpr auto known_warnings = std::to_array<KnownWarning>({
    {"-linux syscall: ",
     "The call failed with ENOSYS, so the figures may be those of a fall-back; use a newer "
     "Valgrind"},
    {"unimplemented fcntl command",
     "The call failed, so the figures may be those of a fall-back; use a newer Valgrind"},
    {"tried to modify addresses",
     "The call failed because Valgrind uses those addresses; let the system choose the address"},
    {"Setting %mxcsr", float_effect},
    {"FP exceptions", float_effect},
    {"x87 FP precision", float_effect},
    {"Setting %eflags.ac",
     "Valgrind ignores this flag, so unaligned accesses do not trap; keep the test from depending "
     "on it"},
    // Valgrind hands an ioctl that it does not know to the kernel unchanged.
    {"unhandled ioctl", ""},
    {"client switching stacks", ""},
    {"Stack overflow in thread", ""},
    {"overflow during signal delivery", ""},
    {"Can't extend stack", ""},
    {"Unsupported clone() flags", ""},
});

// glibc itself tries rseq and clone3 in every program, and does as well without them.
bool is_routine(std::string_view message) {
  return message.ends_with("amd64-linux syscall: 334") ||
         message.ends_with("arm64-linux syscall: 293") || message.ends_with("syscall: 435");
}

// A line of the log without the process id, which Valgrind writes as "==12==" or "--12--".
std::string_view message_of(std::string_view line) {
  if (line.starts_with("==") || line.starts_with("--"))
    line.remove_prefix(std::min(line.find(' '), line.size()));
  line = trim(line);
  if (!consume(line, "Warning: ")) consume(line, "WARNING: ");
  return line;
}

// The first few different warnings, each with its effect.
std::vector<std::pair<std::string, std::string_view>> find_warnings(std::string_view log,
                                                                    bool only_with_effect) {
  constexpr std::size_t most = 5;
  std::vector<std::pair<std::string, std::string_view>> found;
  for (const std::string_view line : split(log, '\n')) {
    const std::string_view message = message_of(line);
    const auto* known = std::ranges::find_if(known_warnings, [&](const KnownWarning& warning) {
      return contains(message, warning.sign);
    });
    if (known == known_warnings.end() || is_routine(message) || message.starts_with("Command: ") ||
        (only_with_effect && known->effect.empty()))
      continue;
    std::pair entry(clean_line(abridge(message, 200)), known->effect);
    if (found.size() < most && std::ranges::count(found, entry) == 0)
      found.push_back(std::move(entry));
  }
  return found;
}

}  // namespace

bool shows_too_many_threads(std::string_view log) {
  return contains(log, "Max number of threads is too low");
}

std::string diagnose_log(std::string_view log, const Target& target) {
  if (shows_too_many_threads(log)) {
    return fmt::format("it runs more than {} threads at once; raise the target's \"max_threads\"",
                       target.max_threads);
  }
  const auto* found = std::ranges::find_if(
      symptoms, [&](const Symptom& symptom) { return contains(log, symptom.sign); });
  if (found != symptoms.end()) return std::string(found->diagnosis);
  const std::string crash = valgrind_crash_in(log);
  if (crash.empty()) return "";
  return fmt::format(
      "Valgrind itself crashed\nValgrind said: {}\n{}Try a newer Valgrind, or set \"tools\" to the "
      "one that works.",
      crash,
      contains(crash, "Callgrind: threads.c")
          ? "Callgrind can lose track of a signal handler that is left with siglongjmp. "
          : "");
}

std::string valgrind_crash_in(std::string_view log) {
  const auto lines = split(log, '\n');
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    // The process id comes before all lines but these, and before the program's own arguments.
    if (line->starts_with("==")) continue;
    if (contains(*line, ": Assertion '")) return abridge(trim(*line), 300);
    if (contains(*line, "the 'impossible' happened")) {
      const std::string_view detail = line + 1 == lines.end() ? "" : trim(line[1]);
      return abridge(trim(fmt::format("{} {}", *line, detail)), 300);
    }
  }
  return "";
}

bool shows_stack_overflow(std::string_view log) {
  return contains(log, "Stack overflow in thread #1:");
}

std::string diagnose_missing_symbols(std::string_view log) {
  std::string_view file;
  for (const std::string_view line : split(log, '\n')) {
    std::string_view message = message_of(line);
    if (consume(message, "When reading debug info from ")) {
      file = message.substr(0, message.rfind(':'));
    } else if (message == "Compression type is unsupported") {
      return fmt::format(
          "this Valgrind reads no symbol of {}, because its debug sections are compressed with "
          "zstd; link with -Wl,--compress-debug-sections=zlib, or use a newer Valgrind",
          file);
    }
  }
  return "";
}

std::vector<std::string> warnings_in(std::string_view log) {
  std::vector<std::string> messages;
  for (auto& [message, effect] : find_warnings(log, false)) messages.push_back(std::move(message));
  return messages;
}

std::vector<std::string> behaviour_changes_in(std::string_view log) {
  std::vector<std::string> changes;
  for (const auto& [message, effect] : find_warnings(log, true))
    changes.push_back(fmt::format("Valgrind warned \"{}\". {}.", message, effect));
  return changes;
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
    if (contains(line, protocol::probe_library) || contains(line, protocol::heap_library)) continue;
    const std::string_view symbol = line.substr(0, line.find(' '));
    frames.push_back("  at " + abridge(demangle(symbol).append(line.substr(symbol.size())), 300));
    // Under massif the trace goes on into libc's start-up.
    if (symbol == "main") break;
  }
  return join(frames, "\n");
}

std::optional<std::uint64_t> translated_block_in(std::string_view line) {
  // "==== SB 2107 (evchecks 51234) [tid 1] 0x10915a main+10 /build/program+0x115a"
  constexpr std::string_view before_address = "] 0x";
  const auto start = line.starts_with("==== SB ") ? line.find(before_address) : line.npos;
  if (start == line.npos) return std::nullopt;
  line.remove_prefix(start + before_address.size());
  return whole_number(line.substr(0, line.find(' ')), 16);
}

}  // namespace grindgate
