// The fork server. It stops at each Point, and the runner says what to run from there.

#include <alloca.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "probe/probe.h"

namespace grindgate::probe {
namespace {

using protocol::Answer;
using protocol::Hazard;
using protocol::Point;

bool has_posix_timer() {
  char first = 0;
  const int fd = open("/proc/self/timers", O_RDONLY | O_CLOEXEC);
  const bool is_listed = read(fd, &first, 1) == 1;
  close(fd);
  return is_listed;
}

Hazard hazard_of_forking() {
  if (has_other_threads()) return Hazard::thread;
  for (const auto clock : {ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF}) {
    // A timer that fires once, as from alarm(), is a watchdog, and grindgate's timeout replaces it.
    if (itimerval timer{}; getitimer(clock, &timer) == 0 && timerisset(&timer.it_interval))
      return Hazard::timer;
  }
  if (has_posix_timer()) return Hazard::timer;
  siginfo_t child;
  return waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0 ? Hazard::child
                                                                             : Hazard::none;
}

Answer ask(Point point, const char* name) {
  LongText question;
  question << static_cast<char>(point) << static_cast<char>(hazard_of_forking()) << name;
  // Otherwise a child would print the buffered output again, and it would look like the child's.
  fflush(nullptr);
  const int fd = open(path_of(protocol::answers_file).c_str(), O_RDONLY | O_CLOEXEC);
  send_event(Event::ask, question.c_str());
  Answer answer = Answer::pass_over;
  while (read(fd, &answer, 1) < 0 && errno == EINTR) {
  }
  close(fd);
  return answer;
}

// Memory shared with the children. A child that ends itself with SIGKILL first stores here the wait
// status that an exit would have given.
int* child_wait_status = nullptr;
// The pid of the child that the server forked inside main, which exits when its test is done.
pid_t forked_child_pid = 0;

// Returns true in the child, and false in the parent once the child and its descendants have ended.
bool fork_and_wait() {
  translate_shared_blocks();
  // Otherwise each child would zero the same counts, and so copy the pages that hold them.
  if (state.mode.meter == Meter::calls) VALGRIND_MONITOR_COMMAND("zero");
  // A child shares its parent's file offsets, and must not move them for the next one.
  std::array<off_t, 64> offsets{};
  // Valgrind would make several system calls of its own for each of these.
  run_natively([&] {
    for (int fd = 0; fd < static_cast<int>(offsets.size()); ++fd)
      offsets[fd] = raw_syscall(SYS_lseek, fd, 0, SEEK_CUR);
  });
  struct sigaction default_action {};
  struct sigaction program_action {};
  sigaction(SIGCHLD, &default_action, &program_action);
  prctl(PR_SET_CHILD_SUBREAPER, 1);

  if (child_wait_status == nullptr)
    child_wait_status = static_cast<int*>(
        mmap(nullptr, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  *child_wait_status = -1;
  const pid_t child = _Fork();  // unlike fork(), runs none of the program's atfork handlers
  if (child == 0) return sigaction(SIGCHLD, &program_action, nullptr) == 0;
  int result = W_EXITCODE(126, 0);
  for (int status = 0;;) {
    const pid_t ended = waitpid(-1, &status, __WALL);
    if (ended < 0 && errno != EINTR) break;
    if (ended == child) result = status;
  }
  if (*child_wait_status >= 0) result = std::exchange(*child_wait_status, -1);
  sigaction(SIGCHLD, &program_action, nullptr);
  for (int fd = 0; fd < static_cast<int>(offsets.size()); ++fd) {
    if (offsets[fd] >= 0) lseek(fd, offsets[fd], SEEK_SET);
  }
  send_event(Event::done, ShortText().number(result).c_str());
  return false;
}

// Returns a null-terminated array of `first` and the strings in one of the protocol's files.
std::span<char*> read_strings(const char* file, char* first) {
  const int fd = open(path_of(file).c_str(), O_RDONLY | O_CLOEXEC);
  const std::size_t size = lseek(fd, 0, SEEK_END);
  const std::size_t table = (size + 2) * sizeof(char*);
  auto** arguments = static_cast<char**>(
      mmap(nullptr, table + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  char* text = reinterpret_cast<char*>(arguments) + table;
  if (arguments == MAP_FAILED || pread(fd, text, size, 0) != static_cast<ssize_t>(size)) abort();
  close(fd);
  std::size_t count = 0;
  arguments[count++] = first;
  for (char* at = text; at < text + size; at += strlen(at) + 1) arguments[count++] = at;
  return {arguments, count};
}

using Main = int (*)(int, char**, char**);
Main program_main = nullptr;

int serve_main(int, char** arguments, char**) {
  // GoogleTest's forks come later, so its start-up can still run uninstrumented.
  if (state.mode.scope != Scope::gtest_asking) prepare_to_serve();
  if (!should_run(Point::main, "")) return 0;
  const auto wanted = read_strings(protocol::arguments_file, arguments[0]);
  // This must stay a tail call. A frame here would move every test's stack, and its cache misses.
  return program_main(static_cast<int>(wanted.size()), wanted.data(), environ);
}

std::span<char*> setup_arguments;

int setup_main(int, char**, char**) {
  return program_main(static_cast<int>(setup_arguments.size()), setup_arguments.data(), environ);
}

__attribute__((noinline)) Main replacement_for(Main main) {
  program_main = main;
  if (!setup_arguments.empty()) return setup_main;
  return state.mode.asks_before_main && state.mode.scope != Scope::whole ? serve_main : main;
}

}  // namespace

void prepare_to_serve() {
  static bool prepared = false;
  if (std::exchange(prepared, true)) return;
  start_instrumentation();
  reset_heap_and_caches(Phase::set_up);
}

Answer serve(Point point, const char* name) {
  const int saved_errno = errno;
  Answer answer = ask(point, name);
  while (answer == Answer::run_forked && !fork_and_wait()) answer = ask(point, name);
  if (answer == Answer::run_forked && point != Point::start) {
    log_translations();
    if (point != Point::main) forked_child_pid = getpid();
  }
  errno = saved_errno;
  return answer;
}

bool should_run(Point point, const char* name) { return serve(point, name) != Answer::pass_over; }

// An input changes no argument's position and no variable's name, so the arrays that the kernel
// made can be changed in place. The program's initialisers and main then get them as usual.
void serve_inputs(char** arguments, char** environment) {
  prepare_to_serve();
  if (!should_run(Point::main, "")) raw_syscall(SYS_exit_group, 0);
  for (char* argument : read_strings(protocol::arguments_file, arguments[0]))
    *arguments++ = argument;
  for (char* entry : read_strings(protocol::variables_file, nullptr).subspan(1)) {
    for (char** old = environment; *old != nullptr; ++old) {
      if (strncmp(*old, entry, strcspn(entry, "=") + 1) == 0) *old = entry;
    }
  }
}

void serve_setup(char* program) {
  const bool is_setup = state.mode.skips_tests || serve(Point::start, "") == Answer::run_forked;
  // Neither the set-up nor the tests may depend on whether there was a fork here.
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  if (child_wait_status != nullptr) munmap(std::exchange(child_wait_status, nullptr), sizeof(int));
  if (!is_setup) return;
  state.mode.scope = Scope::whole;
  state.mode.skips_tests = true;
  state.mode.asks_before_main = false;
  setup_arguments = read_strings(protocol::arguments_file, program);
}

void exit_if_forked_child(int code) {
  if (getpid() != forked_child_pid) return;
  fflush(nullptr);
  // After exit() or kill(), Valgrind would write each profile once more. After sigqueue() it does
  // not.
  *child_wait_status = W_EXITCODE(code & 0xff, 0);
  sigqueue(getpid(), SIGKILL, {});
  _exit(code);
}

static std::size_t padding_below(void* frame) {
  return reinterpret_cast<std::uintptr_t>(frame) % (64 << 10) + 16;
}

// This is a function of its own so that its caller's frame, which lies under every test, keeps its
// size.
__attribute__((noinline)) static void prepare_for_main(void* frame) {
  // Valgrind reads the original environment after each fork, so the program gets a copy to change.
  environ = copy_to_fresh_pages(environ);
  if (!state.in_region) return;
  report_stack();
  watch_stack(padding_below(frame));
}

using StartMain = int (*)(Main, int, char**, void*, void*, void*, void*);
StartMain libc_start_main = nullptr;

// This runs before any region opens, because the cost of dlsym depends on the loaded libraries.
__attribute__((constructor(101))) static void find_libc_start_main() {
  libc_start_main = reinterpret_cast<StartMain>(dlsym(RTLD_NEXT, "__libc_start_main"));
}

// NOLINTNEXTLINE(readability-identifier-naming)
GRINDGATE_EXPORT int __libc_start_main(Main main, int count, char** arguments, void* init,
                                       void* fini, void* loader_fini, void* stack_end) {
  if (state.active) prepare_for_main(__builtin_frame_address(0));
  if (state.active && (state.mode.meter == Meter::calls || state.mode.meter == Meter::marked)) {
    // The arguments and the environment lie on the stack, so their size would shift every frame.
    // This padding puts main's frame at the same address, modulo 64 KiB, whatever their size.
    asm volatile("" : : "r"(alloca(padding_below(__builtin_frame_address(0)))) : "memory");
  }
  const int code =
      libc_start_main(replacement_for(main), count, arguments, init, fini, loader_fini, stack_end);
  asm volatile("");  // a tail call would release the padding
  return code;
}

}  // namespace grindgate::probe
