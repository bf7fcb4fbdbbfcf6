#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cache/file_states.h"
#include "os/process.h"
#include "os/watcher.h"

namespace grindgate {

// What some processes took from the world outside their sandbox.
struct Recording {
  std::map<Input, Stamp> inputs;  // each as it was just before it was used
  std::string obstacle;           // why their result must not be cached, such as "writes /a/b"
};
// All that one test's result came from. Tests share the recordings of their common set-up.
using Recordings = std::vector<std::shared_ptr<const Recording>>;

// Adds an access of `thread` to the recording, unless it stays within the thread's own process or
// within `sandbox`, whose path holds no links.
void record_access(Recording& recording, pid_t thread, const Access& access,
                   const std::filesystem::path& sandbox);

// Records one start of Valgrind. What happens while no test runs counts for all of its tests.
class Recorder {
 public:
  // Makes the command, which is about to start, report to this object.
  void watch(Command& command, const std::filesystem::path& sandbox);

  void begin_test(std::size_t test);
  void end_test(std::size_t test);
  // The recordings of each test that has begun. The command must have ended.
  std::map<std::size_t, Recordings> finish();

 private:
  std::mutex mutex_;
  Recording shared_;
  std::map<std::size_t, Recording> own_;
  std::set<std::size_t> running_;
  std::optional<Watcher> watcher_;  // last, so that its thread ends first
};

}  // namespace grindgate
