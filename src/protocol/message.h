#pragma once

// The lines that the probe writes to events_file, as the runner sees them.

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "protocol/protocol.h"

namespace grindgate::protocol {

// The probe has stopped, and waits for an Answer.
struct Question {
  pid_t pid = 0;
  Point point = Point::main;
  Hazard lost_by_fork = Hazard::none;
  std::string name;  // of the suite or the test
};

// The child of the latest fork that the runner asked for has ended, with all its descendants.
struct ForkExit {
  int wait_status = 0;
};

// Something that happened in a process and needs no answer.
struct TraceEvent {
  pid_t pid = 0;
  int image = 0;  // how many times the process has called exec
  Event event{};
  std::string path;  // for the events whose text is a path
  // The load bias for object, the parent's pid for fork, and bytes for open and untracked.
  std::uint64_t number = 0;
};

using Message = std::variant<Question, ForkExit, TraceEvent>;

// `line` has no newline. Returns nothing if it is not a message.
std::optional<Message> parse_message(std::string_view line);

}  // namespace grindgate::protocol
