#pragma once

#include <functional>
#include <thread>

#include "os/files.h"
#include "os/system_calls.h"

namespace grindgate {

// Sees every access of one command and its descendants to the world outside them. The kernel stops
// each call that is not harmless until the handler has seen it (seccomp's user notification). So
// nothing runs inside the command, and static programs and raw system calls are seen too.
class Watcher {
 public:
  // It is called from the watcher's own thread, before the access takes place, and must not throw.
  // If the kernel does not allow watching, it gets one Access::Kind::other and the command runs.
  using Handler = std::function<void(pid_t thread, const Access&)>;

  explicit Watcher(Handler handler);
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  // The command must have ended.
  ~Watcher();

  // The value for Command::watcher.
  int socket() const { return theirs_.get(); }

 private:
  void serve() const;

  Handler handler_;
  Descriptor ours_;
  Descriptor theirs_;
  std::thread thread_;
};

// Puts the calling thread, and every process that it starts, under the Watcher with this socket.
void submit_to_watcher(int socket);

}  // namespace grindgate
