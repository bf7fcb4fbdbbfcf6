// Follows the program through fork, exec and exit, so that each process is counted once.

#include <alloca.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

#include <algorithm>
#include <csignal>
#include <cstdarg>

#include "probe/probe.h"

namespace grindgate::probe {
namespace {

// The number of calls to posix_spawn in progress. No fork hook sees a spawned child, but the child
// inherits this count and so can recognise itself.
std::atomic<int> spawns = 0;
bool is_exiting = false;

void announce_child() {
  const long parent = state.pid;
  state.pid = raw_syscall(SYS_getpid);
  state.allocator_lock.clear();
  send_event(Event::fork, ShortText().number(parent).c_str());
}

void begin_child() {
  spawns = 0;
  announce_child();
  if (state.in_region) reopen_in_child();
}

// False in a child made by a raw system call. The runner finds that child's log and refuses the
// test.
bool is_followed() { return state.active && raw_syscall(SYS_getpid) == state.pid; }

// GoogleTest's "threadsafe" death tests start the program again, only to get back to the same test.
bool is_death_test(char* const* arguments) {
  for (; arguments != nullptr && *arguments != nullptr; ++arguments) {
    if (after_prefix(*arguments, "--gtest_internal_run_death_test=") != nullptr) return true;
  }
  return false;
}

// The variables that the probe needs, as they were at start-up.
constexpr std::array kept_variables = {"LD_PRELOAD=", "LD_BIND_NOW=", "GLIBC_TUNABLES="};
std::array<char*, kept_variables.size()> kept_entries;

__attribute__((constructor(101))) void keep_variables(int, char**, char** environment) {
  for (; *environment != nullptr; ++environment) {
    for (std::size_t i = 0; i < kept_variables.size(); ++i) {
      if (after_prefix(*environment, kept_variables[i]) != nullptr) kept_entries[i] = *environment;
    }
  }
}

long exec_with_probe(OrigFn original, const char* path, char* const* arguments,
                     char* const* environment, Scope scope) {
  protocol::Mode next = state.mode;
  next.scope = scope;
  next.asks_before_main = false;
  ShortText mode;
  mode << protocol::mode_variable << '=' << protocol::to_text(next).c_str();
  ShortText image;
  (image << protocol::image_variable << '=').number(state.image + 1, 3);

  std::size_t count = 0;
  while (environment != nullptr && environment[count] != nullptr) ++count;
  auto** entries = static_cast<char**>(alloca((count + 3 + kept_entries.size()) * sizeof(char*)));
  char** end = entries;
  *end++ = mode.c_str();
  *end++ = image.c_str();
  auto missing = kept_entries;
  for (std::size_t i = 0; i < count; ++i) {
    const auto is = [&](const char* name) { return after_prefix(environment[i], name) != nullptr; };
    if (is(protocol::mode_variable) || is(protocol::image_variable)) continue;
    for (std::size_t k = 0; k < missing.size(); ++k) {
      if (is(kept_variables[k])) missing[k] = nullptr;
    }
    *end++ = environment[i];
  }
  *std::remove_copy(missing.begin(), missing.end(), end, nullptr) = nullptr;
  long result = 0;
  CALL_FN_W_WWW(result, original, path, arguments, entries);
  return result;
}

struct CloneCall {
  int (*function)(void*);
  void* argument;
};

int run_clone(void* call) {
  begin_child();
  const auto [function, argument] = *static_cast<CloneCall*>(call);
  const int code = function(argument);
  close_region();
  return code;
}

using Word = unsigned long;

long spawn(OrigFn original, Word pid, Word path, Word actions, Word attributes, Word arguments,
           Word environment) {
  long result = 0;
  ++spawns;
  CALL_FN_W_6W(result, original, pid, path, actions, attributes, arguments, environment);
  --spawns;
  return result;
}

}  // namespace

// Valgrind's wrappers, unlike symbols, also catch libc's calls to itself.
#define GRINDGATE_WRAP_LIBC(name) I_WRAP_SONAME_FNNAME_ZZ(libcZdsoZa, name)

GRINDGATE_EXPORT int GRINDGATE_WRAP_LIBC(ZuFork)() {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  int child = 0;
  // Signals are blocked so that a child which is signalled at once can still announce itself.
  const unsigned long all = ~0UL;
  unsigned long before = 0;
  raw_syscall(SYS_rt_sigprocmask, SIG_BLOCK, reinterpret_cast<long>(&all),
              reinterpret_cast<long>(&before), sizeof all);
  CALL_FN_W_v(child, original);
  if (child == 0 && state.active) begin_child();
  raw_syscall(SYS_rt_sigprocmask, SIG_SETMASK, reinterpret_cast<long>(&before), 0, sizeof all);
  return child;
}

// Valgrind turns a vfork into a fork anyway.
GRINDGATE_EXPORT pid_t vfork() noexcept { return _Fork(); }

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
GRINDGATE_EXPORT int clone(int (*function)(void*), void* stack, int flags, void* argument,
                           ...) noexcept {
  va_list rest;
  va_start(rest, argument);
  auto* parent_tid = va_arg(rest, void*);
  auto* tls = va_arg(rest, void*);
  auto* child_tid = va_arg(rest, void*);
  va_end(rest);
  const auto next = reinterpret_cast<decltype(&clone)>(dlsym(RTLD_NEXT, "clone"));
  CloneCall call{function, argument};
  const bool is_process = state.active && ((flags & CLONE_VM) == 0 || (flags & CLONE_VFORK) != 0);
  return next(is_process ? run_clone : function, stack, flags, is_process ? &call : argument,
              parent_tid, tls, child_tid);
}

// The symbols carry their version only where libc's debug information is installed.
#define GRINDGATE_WRAP_SPAWN(name)                                                        \
  GRINDGATE_EXPORT long GRINDGATE_WRAP_LIBC(name)(Word a, Word b, Word c, Word d, Word e, \
                                                  Word f) {                               \
    OrigFn original;                                                                      \
    VALGRIND_GET_ORIG_FN(original);                                                       \
    return spawn(original, a, b, c, d, e, f);                                             \
  }
GRINDGATE_WRAP_SPAWN(posixZuspawn)
GRINDGATE_WRAP_SPAWN(posixZuspawnZAZa)
GRINDGATE_WRAP_SPAWN(posixZuspawnp)
GRINDGATE_WRAP_SPAWN(posixZuspawnpZAZa)

GRINDGATE_EXPORT long GRINDGATE_WRAP_LIBC(execve)(const char* path, char* const* arguments,
                                                  char* const* environment) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  // A spawned child reports no figures before its exec, since it has only a copy of its parent's.
  static bool is_spawned = false;
  static bool counted = false;
  if (state.active && !is_followed() && spawns > 0) {
    announce_child();
    is_spawned = true;
    counted = state.in_region;
    state.in_region = false;
  }
  // A search of PATH tries many files that are not there.
  if (!is_followed() ||
      raw_syscall(SYS_faccessat, AT_FDCWD, reinterpret_cast<long>(path), X_OK) != 0) {
    long result = 0;
    CALL_FN_W_WWW(result, original, path, arguments, environment);
    return result;
  }
  if (!is_spawned) counted = state.in_region;
  // A wrapper script has no test of its own, so the program that it starts inherits its scope.
  Scope scope =
      state.mode.asks_before_main || region_was_opened() ? Scope::nothing : state.mode.scope;
  if (counted) {
    close_region();
    send_event(Event::exec, path);
    scope =
        is_death_test(arguments) && state.mode.scope != Scope::whole ? Scope::gtest : Scope::whole;
  }
  const long result = exec_with_probe(original, path, arguments, environment, scope);
  if (counted) send_event(Event::no_exec);
  if (counted && !is_spawned) open_region();
  return result;
}

// The region ends when a test calls exit(). Some frameworks crash afterwards, which would hide the
// cause. In a test's child process, exit() also destroys the framework's record of every other
// test, which is not a cost of this test.
GRINDGATE_EXPORT void GRINDGATE_WRAP_LIBC(exit)(int code) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  is_exiting = true;
  if (state.in_region && state.mode.scope != Scope::whole && is_followed()) {
    send_event(Event::exit);
    close_region();
  }
  CALL_FN_v_W(original, code);
}

GRINDGATE_EXPORT void GRINDGATE_WRAP_LIBC(Zuexit)(int code) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  if (is_followed()) {
    resume_region();
    close_region();
    if (!is_exiting) send_event(Event::quit);
  } else if (state.active && spawns > 0) {
    announce_child();
  }
  CALL_FN_v_W(original, code);
}

}  // namespace grindgate::probe
