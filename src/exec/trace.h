#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "backend/run.h"
#include "protocol/message.h"

namespace grindgate {

// What the probe has reported since the current test's processes began.
struct TestEvents {
  int started = 0;   // how often the framework began a test's own code
  int finished = 0;  // how often that code ran to its end
  bool failed = false;
  bool skipped = false;
  bool called_exit = false;                 // the test's own code called exit()
  bool called_raw_exit = false;             // some process left through _exit()
  bool heap_unseen = false;                 // an operator new took memory that massif cannot see
  bool thread_cut_off = false;              // a thread still had work to do when the region ended
  bool others_ran_in_pause = false;         // as for Event::unpaused
  std::vector<std::string> late_libraries;  // loaded with dlopen, in order; only under massif
  UsedFiles files;
};

// What the probe has reported about the processes of one run of Valgrind.
class Trace {
 public:
  // The probe reports a library by the path that the loader used, which may be relative to the
  // program's working directory.
  explicit Trace(std::filesystem::path working_directory)
      : working_directory_(std::move(working_directory)) {}

  void record(const protocol::TraceEvent& message);
  // The images that are recorded from now on belong to a test, and `events` starts afresh.
  void begin_test();
  // Forgets the test's images, and keeps those of the fork servers.
  void end_test();
  // The same for a suite, whose process serves its tests.
  void begin_suite() { count_before_suite_ = images_.size(); }
  void end_suite() { images_.resize(server_count_ = count_before_suite_); }

  // Null if there is no such image.
  const Image* find(pid_t pid, int number) const;
  // In the order in which they began.
  const std::vector<Image>& images() const { return images_; }
  // Without those of the fork servers. The first is the test's own.
  std::span<const Image> test_images() const { return std::span(images_).subspan(server_count_); }
  // Those since the suite began. The first is the suite's own.
  std::span<const Image> suite_images() const {
    return std::span(images_).subspan(count_before_suite_);
  }

  TestEvents events;

 private:
  void add_image(const protocol::TraceEvent& message);

  std::filesystem::path working_directory_;
  std::vector<Image> images_;
  std::size_t server_count_ = 0;
  std::size_t count_before_suite_ = 0;
  int forks_ = 0;
  std::set<std::string> written_by_set_up_;
  std::optional<pid_t> test_pid_;  // the process in which the framework began the test
};

}  // namespace grindgate
