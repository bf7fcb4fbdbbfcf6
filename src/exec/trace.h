#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/protocol.h"

namespace grindgate {

// A line from the probe.
struct Message {
  pid_t pid = 0;
  int image = 0;
  protocol::Event event{};
  std::string text;

  static std::optional<Message> parse(std::string_view line);
};

// One program in one process: from a start or a fork to an exit or an exec.
struct Image {
  pid_t pid = 0;
  int number = 0;
  std::string path;
  std::map<std::uint64_t, std::string> objects;  // by load address
  std::string label = "test";                    // as in ProcessShare
  std::size_t origin = 0;                        // the image that opened its region, maybe itself
  int depth = 0;                                 // forks since then
  std::uint64_t ballast = 0;                     // the bytes that those added
  bool counted = false;                          // the region was open at some time
  bool open = false;
  std::string exec;  // the program that it became inside the region

  // "<pid>.<number>", as in the names of its files.
  std::string key() const;
};

// What the probe has told of the processes of one Valgrind start.
class Trace {
 public:
  void record(const Message& message);
  // The images from here on are a test's, and the flags below start afresh.
  void begin_test();
  // Forgets the test's images.
  void end_test();
  const Image* find(pid_t pid, int number) const;

  std::vector<Image> images;
  std::size_t first = 0;  // the test's own image, if it has started

  int started = 0;
  int finished = 0;
  bool failed = false;
  bool skipped = false;
  bool called_exit = false;  // inside the test
  bool has_quit = false;     // a process left through _exit
  bool heap_unseen = false;

 private:
  void add_image(const Message& message);

  int forks_ = 0;
  std::optional<pid_t> tester_;  // the process in which the framework began the test
};

}  // namespace grindgate
