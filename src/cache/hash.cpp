#include "cache/hash.h"

#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <memory>

#include "os/files.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

std::string digits_of(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::string hash_of(std::string_view bytes) {
  return digits_of(XXH3_128bits(bytes.data(), bytes.size()));
}

std::optional<std::string> hash_of_file(const std::string& path, std::size_t limit) {
  // Some files in /proc never end, but wait for more.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       &XXH3_freeState);
  if (XXH3_128bits_reset(state.get()) != XXH_OK) return std::nullopt;
  std::array<char, 1 << 16> block;
  for (std::size_t size = 0; size <= limit;) {
    const ssize_t count = read(file.get(), block.data(), block.size());
    if (count < 0) break;
    if (count == 0) return digits_of(XXH3_128bits_digest(state.get()));
    XXH3_128bits_update(state.get(), block.data(), count);
    size += count;
  }
  return std::nullopt;
}

void add_field(std::string& text, std::string_view field) {
  text.append(std::to_string(field.size())).append(1, ' ').append(field).append(1, '\n');
}

std::string_view take_field(std::string_view& text) {
  const std::size_t space = text.find(' ');
  const auto size = whole_number(text.substr(0, space));
  if (space == std::string_view::npos || !size || *size >= text.size() - space - 1)
    throw bad_input("a field is cut off");
  const std::string_view field = text.substr(space + 1, *size);
  text.remove_prefix(space + *size + 2);
  return field;
}

}  // namespace grindgate
