#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string>

#include "os/files.h"
#include "os/system_calls.h"

namespace grindgate {

// A path that a test looked at, read or listed.
struct Input {
  Access::Kind kind = Access::Kind::look;
  std::string path;

  auto operator<=>(const Input&) const = default;  // NOLINT(modernize-use-nullptr)
};

// What can be told about an input without reading it. Stamps are only compared within one run, to
// see whether a file changed meanwhile.
struct Stamp {
  std::string description;  // where the path leads, with its type, size and permissions
  std::string identity;     // the device and inode
  FileTime changed{};
  bool is_special = false;     // it is a device, a FIFO or a socket
  bool needs_reading = false;  // the test may know more of it than the description

  bool operator==(const Stamp&) const = default;
};

Stamp stamp_of(const Input& input);

// Hashes all that a test can learn from an input, except for its times and its inode. Each file is
// read only once, as long as it does not change.
class FileStates {
 public:
  // Waits a few milliseconds, until the clock of the file systems has passed all earlier changes.
  FileStates();

  // Nothing if the input cannot be read, or has changed since this object was made. If `seen` is
  // given, the input must also still have that stamp.
  std::optional<std::string> state_of(const Input& input, const Stamp* seen = nullptr);
  // Until this is called, state_of trusts the stamp that it first found for an input.
  void look_again() { stamps_.clear(); }

 private:
  std::optional<std::string> read_state(const Input& input, const Stamp& stamp) const;

  struct Known {
    Stamp stamp;
    std::optional<std::string> state;
  };
  FileTime start_{};
  std::map<Input, Stamp> stamps_;
  std::map<Input, Known> known_;
};

}  // namespace grindgate
