// Most of a short test's time goes into translating its code, and a fork's translations end with
// it. So each fork logs what Valgrind translates for it, the runner lists the blocks that several
// forks needed, and the fork server has those translated once for all the tests that follow.
//
// The server must not run any of that code, and Valgrind has no request to only translate. But it
// translates a block as soon as a jump reaches it, and delivers a pending signal when a time slice
// ends. A slice is a number of blocks. So the server makes the jump as the last block of a slice,
// and the handler of the signal returns to the server in place of the translated block.

#include <fcntl.h>
#include <ucontext.h>

#include <csignal>
#include <cstdint>
#include <utility>

#include "probe/probe.h"

namespace grindgate::probe {

#ifdef __x86_64__

namespace {

constexpr int interrupt = SIGURG;
// More jumps than the slice can have left after a pause.
constexpr unsigned long most_jumps = 5000;

constinit arch::CountedJump jump{};
bool is_logging = false;
bool was_stopped_at_target = false;
unsigned long jumps_left = 0;  // when the signal came

void set_logging(bool on) {
  if (std::exchange(is_logging, on) == on) return;
  // Valgrind names each block whatever its number, but describes only those from this number on.
  VALGRIND_CLO_CHANGE("--trace-notbelow=2000000000");
  VALGRIND_CLO_CHANGE(on ? "--trace-flags=10000000" : "--trace-flags=00000000");
}

void on_interrupt(int, siginfo_t*, void* context) {
  auto& interrupted = *static_cast<ucontext_t*>(context);
  auto& address = arch::instruction_pointer(interrupted);
  const auto at = static_cast<std::uintptr_t>(address);
  if (jump.is_under_way) {
    jumps_left = arch::jumps_left(interrupted);
    was_stopped_at_target = at == jump.target && jumps_left == 0;
    // Some of the program's code has run, so no fork of this process can be trusted. The runner
    // measures the remaining tests in other processes.
    if (!was_stopped_at_target && (at < jump.begin || at > jump.end))
      raw_syscall(SYS_kill, raw_syscall(SYS_getpid), SIGKILL);
    if (was_stopped_at_target) address = static_cast<greg_t>(jump.end);
  }
  // If the slice ended early, no signal is left to stop the target from running.
  jump.target = jump.end;
}

void jump_with_signal_pending(std::uintptr_t target, unsigned long jumps) {
  was_stopped_at_target = false;
  jumps_left = 0;
  jump.target = target;
  // Valgrind would deliver the signal at once if it saw this system call.
  run_natively(
      [] { raw_syscall(SYS_tgkill, raw_syscall(SYS_getpid), raw_syscall(SYS_gettid), interrupt); });
  arch::make_counted_jump(jump, jumps);
}

// Returns how many jumps end a slice, or 0 if this Valgrind does not stop at the target.
unsigned long measure_slice() {
  arch::make_counted_jump(jump, 0);
  unsigned long jumps = 0;
  // The first attempt may begin near the end of a slice, but it leaves a whole one for the second.
  for (int attempt = 0; attempt < 2; ++attempt) {
    jump_with_signal_pending(jump.end, most_jumps);
    if (jumps_left == 0) return 0;
    jumps = most_jumps - jumps_left;
  }
  // This target is harmless. It is new to Valgrind the first time, and translated the second.
  for (int attempt = 0; attempt < 2; ++attempt) {
    jump_with_signal_pending(jump.trial_target, jumps);
    if (!was_stopped_at_target) return 0;
  }
  return jumps;
}

void translate(std::span<const std::uint64_t> blocks) {
  sigset_t others;
  sigset_t program_mask;
  sigfillset(&others);
  sigdelset(&others, interrupt);
  struct sigaction action {};
  struct sigaction program_action {};
  action.sa_sigaction = on_interrupt;
  action.sa_flags = SA_SIGINFO;
  sigaction(interrupt, &action, &program_action);
  sigprocmask(SIG_SETMASK, &others, &program_mask);
  const bool was_logging = is_logging;
  set_logging(false);
  static const unsigned long jumps = measure_slice();
  for (std::size_t i = 0; jumps > 0 && i < blocks.size(); ++i) {
    set_logging((blocks[i] & protocol::first_block_of_object) != 0);
    jump_with_signal_pending(blocks[i] & ~protocol::first_block_of_object, jumps);
  }
  set_logging(was_logging);
  // If no slice ended, the signal is still pending, and this call delivers it.
  sigprocmask(SIG_SETMASK, &others, nullptr);
  sigaction(interrupt, &program_action, nullptr);
  sigprocmask(SIG_SETMASK, &program_mask, nullptr);
}

// In the other modes, massif would count the stack that the signals use.
bool shares_translations() {
  return state.mode.meter == Meter::calls || state.mode.meter == Meter::heap;
}

}  // namespace

void log_translations() {
  if (shares_translations()) set_logging(true);
}

void translate_shared_blocks() {
  static std::array<std::uint64_t, 256> blocks;
  static long bytes_done = 0;
  const long fd = raw_syscall(SYS_openat, AT_FDCWD,
                              reinterpret_cast<long>(path_of(protocol::shared_blocks_file).c_str()),
                              O_RDONLY | O_CLOEXEC);
  for (long size = 0; (size = raw_syscall(SYS_pread64, fd, reinterpret_cast<long>(blocks.data()),
                                          sizeof blocks, bytes_done)) > 0;) {
    bytes_done += size;
    translate(std::span(blocks).first(size / sizeof blocks[0]));
  }
  raw_syscall(SYS_close, fd);
}

#else

// Other CPUs have no counted jump yet, so each fork translates its own code.
void log_translations() {}
void translate_shared_blocks() {}

#endif

}  // namespace grindgate::probe
