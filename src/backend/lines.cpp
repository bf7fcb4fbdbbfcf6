#include "backend/lines.h"

#include "util/text.h"

namespace grindgate {

bool LineReader::next(std::string_view& line) {
  constexpr std::size_t chunk = 64 << 10;
  ++number_;
  std::size_t end = buffer_.find('\n', start_);
  while (end == std::string::npos) {
    buffer_.erase(0, start_);
    start_ = 0;
    const std::size_t held = buffer_.size();
    if (held > max_line) throw damaged("a line is longer than 16 MiB");
    buffer_.resize(held + chunk);
    buffer_.resize(held + in_.read(&buffer_[held], chunk).gcount());
    // An editor may leave spaces after the last newline.
    if (buffer_.size() == held && trim(buffer_).empty()) return false;
    if (buffer_.size() == held) throw damaged("it ends in the middle of a line");
    end = buffer_.find('\n', held);
  }
  line = std::string_view(buffer_).substr(start_, end - start_);
  if (line.ends_with('\r')) line.remove_suffix(1);
  start_ = end + 1;
  return true;
}

DamagedProfile LineReader::damaged(std::string_view what) const {
  return DamagedProfile(
      fmt::format("{}:{}: the profile is damaged or cut short: {}", name_, number_, what));
}

}  // namespace grindgate
