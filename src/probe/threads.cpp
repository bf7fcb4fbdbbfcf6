// Notices a thread that the test started and whose work the end of the region cuts off.

#include <dirent.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/syscall.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "probe/probe.h"

namespace grindgate::probe {
namespace {

constexpr long millisecond = 1'000'000;
// A pool's worker needs some CPU time to get from its last task to its wait, mostly for Valgrind to
// translate that code. A thread that needs more than this was still at work.
constexpr long time_to_fall_idle = 40 * millisecond;
// The most milliseconds to wait, for a thread that the kernel does not get round to running.
constexpr int most_polls = 5000;

struct Threads {
  std::array<int, 4096> ids;
  std::size_t count = 0;

  std::span<const int> all() const { return {ids.data(), count}; }
};
constinit Threads at_open{};
constinit Threads started{};

using ProcText = std::array<char, 256>;

// Reads the start of a file in the thread's directory of /proc. It is empty if the thread is gone.
void read_thread_file(int id, const char* name, ProcText& text) {
  ShortText path;
  (path << "/proc/self/task/").number(id) << '/' << name;
  const long fd =
      raw_syscall(SYS_openat, AT_FDCWD, reinterpret_cast<long>(path.c_str()), O_RDONLY | O_CLOEXEC);
  const long size =
      raw_syscall(SYS_read, fd, reinterpret_cast<long>(text.data()), std::ssize(text) - 1);
  text[std::max(size, 0L)] = '\0';
  raw_syscall(SYS_close, fd);
}

// A thread that has just been joined can still be listed, but the kernel has marked it as exiting.
bool has_ended(int id) {
  constexpr unsigned long exiting = 4;
  ProcText text;
  read_thread_file(id, "stat", text);
  // The flags are the seventh field after the thread's name, which may hold any character.
  const char* flags = nullptr;
  int spaces = 0;
  for (const char* at = text.data(); *at != '\0'; ++at) {
    if (*at == ')') spaces = 0;
    if (*at == ' ' && ++spaces == 7) flags = at + 1;
  }
  return flags == nullptr || (protocol::leading_number(flags) & exiting) != 0;
}

// Lists the live threads other than the calling one and those in `known`.
void list_threads(Threads& threads, std::span<const int> known) {
  threads.count = 0;
  const long self = raw_syscall(SYS_gettid);
  const long fd = raw_syscall(SYS_openat, AT_FDCWD, reinterpret_cast<long>("/proc/self/task"),
                              O_RDONLY | O_CLOEXEC);
  alignas(dirent64) std::array<char, 4096> entries;
  for (long size = 0; (size = raw_syscall(SYS_getdents64, fd, reinterpret_cast<long>(&entries),
                                          entries.size())) > 0;) {
    for (long at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(&entries[at]);
      at += entry->d_reclen;
      const auto id = static_cast<int>(protocol::leading_number(entry->d_name));
      if (id != 0 && id != self && threads.count < threads.ids.size() &&
          std::ranges::find(known, id) == known.end() && !has_ended(id))
        threads.ids[threads.count++] = id;
    }
  }
  raw_syscall(SYS_close, fd);
}

// The system call in which a thread is blocked. Its fields are 0 if there is none.
struct SystemCall {
  long number = 0;
  std::array<long, 6> arguments{};
  long stack = 0;
  long instruction = 0;
};

SystemCall system_call_of(int id) {
  ProcText text;
  read_thread_file(id, "syscall", text);
  char* at = text.data();
  const auto next = [&] { return static_cast<long>(strtoul(at, &at, 0)); };
  return {next(), {next(), next(), next(), next(), next(), next()}, next(), next()};
}

// Whether the call waits, without a time limit, for something that another party must do.
bool waits_for_work(const SystemCall& call) {
  const auto& arguments = call.arguments;
  switch (call.number) {
    case SYS_futex: {
      const long operation = arguments[1] & FUTEX_CMD_MASK;
      return (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET) && arguments[3] == 0;
    }
#ifdef SYS_poll  // Newer architectures have only the successors of these calls.
    case SYS_poll: return static_cast<int>(arguments[2]) < 0;
    case SYS_select: return arguments[4] == 0;
    case SYS_pause: return true;
    case SYS_epoll_wait:
#endif
    case SYS_epoll_pwait: return static_cast<int>(arguments[3]) < 0;
    case SYS_ppoll:
    case SYS_rt_sigtimedwait: return arguments[2] == 0;
    case SYS_pselect6: return arguments[4] == 0;
    case SYS_read:
    case SYS_recvfrom:
    case SYS_recvmsg:
    case SYS_accept:
    case SYS_accept4: return true;
    default: return false;
  }
}

// This is how the kernel numbers the clock of one thread's CPU time.
long cpu_time_of(int id) { return cpu_time_on(~id * 8 + 6); }

void sleep_briefly() {
  const timespec time = {0, millisecond};
  raw_syscall(SYS_nanosleep, reinterpret_cast<long>(&time));
}

// Lets the threads run until all of them wait for work, or one turns out to have work left.
bool all_fall_idle() {
  // Valgrind makes each of the program's blocking calls from one instruction, as it does this
  // thread's read. A thread that is blocked anywhere else is only waiting for its turn to run.
  const long blocking_instruction =
      system_call_of(static_cast<int>(raw_syscall(SYS_gettid))).instruction;
  if (blocking_instruction == 0) return false;
  static std::array<long, std::tuple_size_v<decltype(Threads::ids)>> time_at_close;
  std::ranges::transform(started.all(), time_at_close.begin(), cpu_time_of);
  for (int poll = 0; poll < most_polls; ++poll) {
    bool all_wait = true;
    for (std::size_t i = 0; i < started.count; ++i) {
      const int id = started.ids[i];
      const SystemCall call = system_call_of(id);
      if (has_ended(id) || cpu_time_of(id) - time_at_close[i] > time_to_fall_idle) return false;
      const bool is_blocked = call.instruction == blocking_instruction;
      if (is_blocked && (call.number == SYS_nanosleep || call.number == SYS_clock_nanosleep))
        return false;
      if (is_blocked && poll > 100 && !waits_for_work(call)) return false;
      all_wait &= is_blocked && waits_for_work(call);
    }
    if (all_wait) return true;
    sleep_briefly();
  }
  return false;
}

[[noreturn]] void stop_this_thread(int) {
  for (;;) sleep_briefly();
}

}  // namespace

long cpu_time_on(clockid_t clock) {
  timespec time{};
  raw_syscall(SYS_clock_gettime, clock, reinterpret_cast<long>(&time));
  return time.tv_sec * 1000 * millisecond + time.tv_nsec;
}

bool has_other_threads() {
  run_natively([] { list_threads(started, {}); });
  return started.count > 0;
}

void remember_threads() {
  run_natively([] { list_threads(at_open, {}); });
}

void report_running_threads() {
  run_natively([] { list_threads(started, at_open.all()); });
  if (started.count == 0) return;
  // The threads may now use objects that the test has destroyed. Without this wait the process
  // would have ended first, so such a crash must not fail the test.
  constexpr std::array crashes = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};
  std::array<struct sigaction, crashes.size()> before;
  struct sigaction stop {};
  stop.sa_handler = stop_this_thread;
  for (std::size_t i = 0; i < crashes.size(); ++i) sigaction(crashes[i], &stop, &before[i]);
  if (!all_fall_idle()) send_event(Event::thread);
  for (std::size_t i = 0; i < crashes.size(); ++i) sigaction(crashes[i], &before[i], nullptr);
}

}  // namespace grindgate::probe
