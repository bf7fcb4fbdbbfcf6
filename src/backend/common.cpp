#include "backend/common.h"

#include "protocol/protocol.h"
#include "util/text.h"

namespace grindgate {

std::string Image::key() const { return fmt::format("{}.{:03}", pid, number); }

std::string file_pattern(const std::string& folder, std::string_view prefix) {
  return fmt::format("{}/{}%p.%q{{{}}}", folder, prefix, protocol::image_variable);
}

std::optional<std::string> header_value(std::string_view text, std::string_view key) {
  for (std::string_view line : split(text, '\n')) {
    if (consume(line, key) && !trim(line).empty()) return std::string(trim(line));
  }
  return std::nullopt;
}

Error missing_profile(const Image& image) {
  if (!image.region_is_open)
    return refusal(
        "Valgrind left no profile, as happens when the disk is full; free some space in /tmp");
  return refusal(
      "its process \"{}\" left no profile: it was killed with SIGKILL, or left through a raw "
      "exec; end it with SIGTERM instead",
      image.label);
}

}  // namespace grindgate
