#include "os/child.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <sstream>
#include <thread>

#include "os/watcher.h"
#include "util/error.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {
namespace {

sigset_t interrupts() {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&set, signal);
  }
  return set;
}

std::vector<pid_t> descendants_of(pid_t root) {
  std::multimap<pid_t, pid_t> children;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; entry != end;
       entry.increment(error)) {
    const auto pid = whole_number(entry->path().filename().native());
    std::string stat;
    if (!pid || !std::getline(std::ifstream(entry->path() / "stat"), stat, '\0')) continue;
    char state = 0;
    pid_t parent = 0;
    std::istringstream(stat.substr(stat.rfind(')') + 1)) >> state >> parent;
    children.emplace(parent, static_cast<pid_t>(*pid));
  }
  std::vector<pid_t> descendants = {root};
  for (std::size_t i = 0; i < descendants.size(); ++i) {
    for (auto [child, end] = children.equal_range(descendants[i]); child != end; ++child)
      descendants.push_back(child->second);
  }
  descendants.erase(descendants.begin());
  return descendants;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Returns an errno value.
int spawn(pid_t& pid, Command command) {
  std::vector<std::string> entries;
  for (const auto& [name, value] : command.env)
    entries.emplace_back(name).append("=").append(value);
  if (!command.directory.empty() && chdir(command.directory.c_str()) != 0) return errno;
  sigset_t none;
  sigset_t all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
  return posix_spawnp(&pid, command.argv[0].c_str(), nullptr, &attributes,
                      pointers_to(command.argv).data(), pointers_to(entries).data());
}

// The watching applies to one thread and what that starts. The supervisor's own thread stays free,
// so that it can still find and kill the command's processes after the watcher has died.
int spawn_watched(pid_t& pid, const Command& command, int watcher) {
  int error = 0;
  std::thread([&] {
    submit_to_watcher(watcher);
    error = spawn(pid, command);
  }).join();
  return error;
}

// Runs in the supervisor process. It sends two numbers over the socket: the errno of starting the
// command, and later the command's wait status.
[[noreturn]] void supervise(const Command& command, bool wait_for_orphans, int socket, int output) {
  constexpr int kept = 3;
  constexpr int kept_watcher = 4;
  setsid();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  socket = fcntl(socket, F_DUPFD, kept_watcher + 1);
  const int watcher = fcntl(command.watcher, F_DUPFD, kept_watcher + 1);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup3(socket, kept, O_CLOEXEC);
  const bool is_watched = dup3(watcher, kept_watcher, O_CLOEXEC) >= 0;
  closefrom((is_watched ? kept_watcher : kept) + 1);
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  std::array<pollfd, 2> watched = {{{kept, POLLIN}, {signalfd(-1, &signals, SFD_CLOEXEC), POLLIN}}};

  pid_t first = 0;
  const int error =
      is_watched ? spawn_watched(first, command, kept_watcher) : spawn(first, command);
  send(kept, &error, sizeof error, MSG_NOSIGNAL);
  int result = 0;
  for (bool is_stopping = false;;) {
    int status = 0;
    const pid_t ended = waitpid(-1, &status, WNOHANG | __WALL);
    if (ended < 0) break;
    if (ended == first) result = status;
    if (ended == first && command.keep_orphans) send(kept, &result, sizeof result, MSG_NOSIGNAL);
    is_stopping |= ended == first && !wait_for_orphans && !command.keep_orphans;
    if (ended > 0) continue;
    if (is_stopping)
      std::ranges::for_each(descendants_of(getpid()), [](pid_t pid) { kill(pid, SIGKILL); });
    poll(watched.data(), watched.size(), is_stopping ? 50 : -1);
    if (signalfd_siginfo info;
        watched[1].revents != 0 && read(watched[1].fd, &info, sizeof info) < 0)
      break;
    if (watched[0].revents != 0) watched[0].fd = -1;
    is_stopping |= watched[0].fd < 0;
  }
  send(kept, &result, sizeof result, MSG_NOSIGNAL);
  _exit(0);
}

}  // namespace

void BoundedText::append(std::string_view text) {
  const std::size_t room = std::min(half_ - head_.size(), text.size());
  head_ += text.substr(0, room);
  tail_ += text.substr(room);
  if (tail_.size() <= 2 * half_) return;
  dropped_ += tail_.size() - half_;
  tail_.erase(0, tail_.size() - half_);
}

void BoundedText::append(const BoundedText& other) {
  append(other.head_);
  dropped_ += other.dropped_;
  append(other.tail_);
}

std::string BoundedText::text() const {
  if (!is_cut()) return head_ + tail_;
  const std::size_t surplus = tail_.size() - half_;
  return fmt::format("{}\n[{} left out]\n{}", head_, format_bytes(dropped_ + surplus),
                     tail_.substr(surplus));
}

Child::Child(const Command& command, bool wait_for_orphans) {
  const auto failure = [&] {
    return refusal("cannot start {}{}: {}", command.argv.at(0),
                   command.directory.empty() ? "" : " in " + command.directory, last_error());
  };
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw failure();
  socket_ = Descriptor(ends[0]);
  Descriptor their_socket(ends[1]);
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw failure();
  output_ = Descriptor(ends[0]);
  const Descriptor their_output(ends[1]);
  fcntl(output_.get(), F_SETFL, O_NONBLOCK);

  supervisor_ = fork();
  if (supervisor_ < 0) throw failure();
  if (supervisor_ == 0)
    supervise(command, wait_for_orphans, their_socket.get(), their_output.get());
  their_socket = Descriptor();
  int error = ECHILD;
  if (recv(socket_.get(), &error, sizeof error, MSG_WAITALL) > 0 && error == 0) return;
  waitpid(supervisor_, nullptr, 0);
  errno = error;
  throw failure();
}

Child::~Child() {
  shutdown(socket_.get(), SHUT_WR);
  waitpid(supervisor_, nullptr, 0);
}

void Child::wait(BoundedText& output, double seconds, int other) {
  static const Descriptor interrupted = [] {
    const sigset_t set = interrupts();
    return Descriptor(signalfd(-1, &set, SFD_CLOEXEC));
  }();
  std::array<pollfd, 4> watched = {{{interrupted.get(), POLLIN},
                                    {socket_.get(), POLLIN},
                                    {output_.get(), POLLIN},
                                    {other, POLLIN}}};
  poll(watched.data(), watched.size(), static_cast<int>(std::clamp(seconds, 0.001, 60.0) * 1000));
  if (watched[0].revents != 0) throw refusal("interrupted");
  if (watched[1].revents != 0 && !exit_status_) {
    int status = SIGKILL;  // remains if the supervisor itself was killed
    recv(socket_.get(), &status, sizeof status, MSG_WAITALL);
    exit_status_ = ExitStatus::from_wait_status(status);
  }
  drain(output);
}

CommandResult Child::finish(double timeout_seconds, std::size_t keep) {
  const Stopwatch watch;
  BoundedText output(keep);
  while (!exit_status_ && watch.seconds() < timeout_seconds)
    wait(output, timeout_seconds - watch.seconds());
  return {exit_status_.value_or(ExitStatus{.timed_out = true}), output.text()};
}

void Child::drain(BoundedText& output) {
  // This reads more than a pipe holds, but ends even if the program never stops printing.
  std::array<char, 1 << 16> buffer;
  for (int turn = 0; turn < 16; ++turn) {
    const ssize_t size = read(output_.get(), buffer.data(), buffer.size());
    if (size <= 0) return;
    output.append({buffer.data(), static_cast<std::size_t>(size)});
  }
}

void Child::signal_all(int signal, const std::set<pid_t>& except) const {
  for (const pid_t pid : descendants_of(supervisor_)) {
    if (!except.contains(pid)) kill(pid, signal);
  }
}

DeferredInterrupts::DeferredInterrupts() {
  const sigset_t set = interrupts();
  pthread_sigmask(SIG_BLOCK, &set, &before_);
}

bool DeferredInterrupts::is_pending() {
  sigset_t pending = {};
  const sigset_t set = interrupts();
  sigpending(&pending);
  sigandset(&pending, &pending, &set);
  return sigisemptyset(&pending) == 0;
}

DeferredInterrupts::~DeferredInterrupts() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

PostponedInterrupt::PostponedInterrupt() {
  const sigset_t set = interrupts();
  const timespec no_wait{};
  signal_ = sigtimedwait(&set, nullptr, &no_wait);
}

PostponedInterrupt::~PostponedInterrupt() {
  if (signal_ > 0) kill(getpid(), signal_);
}

}  // namespace grindgate
