#pragma once

#include <sys/types.h>

#include <csignal>
#include <set>
#include <string>

#include "os/files.h"
#include "os/process.h"

namespace grindgate {

// Keeps the start and the end of a text of any length, in bounded memory.
class BoundedText {
 public:
  explicit BoundedText(std::size_t limit) : half_(limit / 2) {}
  void append(std::string_view text);
  // Appends a text whose limit is at least this one's, and counts what that has dropped already.
  void append(const BoundedText& other);
  bool is_cut() const { return dropped_ > 0 || tail_.size() > half_; }
  std::string text() const;
  void clear() { *this = BoundedText(half_ * 2); }

 private:
  std::size_t half_;
  std::string head_;
  std::string tail_;
  std::size_t dropped_ = 0;
};

// A running command and all that descends from it. None of it outlives this object or grindgate,
// not even a daemon: a supervisor process adopts every orphan, and kills them when its socket
// closes.
class Child {
 public:
  // The command gets no input and no terminal. Throws an Error if it cannot be started.
  Child(const Command& command, bool wait_for_orphans);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Waits until it has printed or ended, `other` is readable, or the time is up.
  void wait(BoundedText& output, double seconds, int other = -1);
  // Waits until it has ended or the time is up. `keep` is as for run_and_capture.
  CommandResult finish(double timeout_seconds, std::size_t keep);
  // Takes what it has printed so far.
  void drain(BoundedText& output);
  const std::optional<ExitStatus>& exit_status() const { return exit_status_; }
  void signal_all(int signal, const std::set<pid_t>& except = {}) const;

 private:
  pid_t supervisor_ = 0;
  Descriptor socket_;
  Descriptor output_;
  std::optional<ExitStatus> exit_status_;
};

// While this lives, SIGINT, SIGTERM and SIGHUP make Child::wait throw, so that everything is
// cleaned up. The signal is delivered at the end of the scope. Create it before starting any
// thread.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
  ~DeferredInterrupts();
  static bool is_pending();

 private:
  sigset_t before_{};
};

// Inside a DeferredInterrupts: sets aside an interrupt that has arrived, so that commands can run
// to clean up. A further interrupt stops those too. The first is pending again at the end of the
// scope.
class PostponedInterrupt {
 public:
  PostponedInterrupt();
  PostponedInterrupt(const PostponedInterrupt&) = delete;
  PostponedInterrupt& operator=(const PostponedInterrupt&) = delete;
  ~PostponedInterrupt();

 private:
  int signal_;  // -1 if there was none
};

}  // namespace grindgate
