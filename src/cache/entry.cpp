#include "cache/entry.h"

#include "cache/hash.h"
#include "store/json.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {

// The bytes are a hash of the rest, and then the fields: the key, the inputs, the result, and the
// name and content of each profile.
std::string entry_to_bytes(const Entry& entry) {
  std::string inputs;
  for (const auto& [input, state] : entry.states) {
    add_field(inputs, static_cast<char>(input.kind) + input.path);
    add_field(inputs, state);
  }
  std::string bytes(hash_size, ' ');
  add_field(bytes, entry.key);
  add_field(bytes, inputs);
  add_field(bytes, results_to_json({.tests = {entry.result}}));
  for (const auto& [name, content] : entry.profiles) {
    add_field(bytes, name);
    add_field(bytes, content);
  }
  bytes.replace(0, hash_size, hash_of(std::string_view(bytes).substr(hash_size)));
  return bytes;
}

std::optional<Entry> entry_from_bytes(std::string_view bytes) {
  if (bytes.size() < hash_size || !consume(bytes, hash_of(bytes.substr(hash_size))))
    return std::nullopt;
  try {
    Entry entry{std::string(take_field(bytes))};
    for (std::string_view inputs = take_field(bytes); !inputs.empty();) {
      const std::string_view input = take_field(inputs);
      if (input.empty()) return std::nullopt;
      entry.states[{static_cast<Access::Kind>(input[0]), std::string(input.substr(1))}] =
          take_field(inputs);
    }
    Results results = results_from_json(take_field(bytes), "");
    if (results.tests.size() != 1) return std::nullopt;
    entry.result = std::move(results.tests[0]);
    while (!bytes.empty()) {
      const std::string name(take_field(bytes));
      if (contains(name, "/")) return std::nullopt;
      entry.profiles[name] = take_field(bytes);
    }
    return entry;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace grindgate
