#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "cache/file_states.h"
#include "model/results.h"

namespace grindgate {

// One file of the cache: a test's result, and what it holds for.
struct Entry {
  std::string key;
  std::map<Input, std::string> states;
  TestResult result;
  std::map<std::string, std::string> profiles;  // the content of each file, by its name

  bool operator==(const Entry&) const = default;
};

std::string entry_to_bytes(const Entry& entry);
// Nothing if the bytes are damaged.
std::optional<Entry> entry_from_bytes(std::string_view bytes);

}  // namespace grindgate
