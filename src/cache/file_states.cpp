#include "cache/file_states.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <set>
#include <thread>

#include "cache/hash.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

// The kernel makes up these files as they are read, so their times and sizes say nothing.
bool is_made_up(const std::string& path) {
  return path.starts_with("/proc/") || path.starts_with("/sys/");
}

// The order of the names is left out, since it differs between two copies of a directory.
std::optional<std::string> hash_of_listing(const std::string& path) {
  std::set<std::pair<std::string, fs::file_type>> entries;
  std::error_code error;
  for (fs::directory_iterator entry(path, error), end; entry != end; entry.increment(error)) {
    std::error_code gone;
    entries.emplace(entry->path().filename(), entry->symlink_status(gone).type());
  }
  if (error) return std::nullopt;
  std::string text;
  for (const auto& [name, type] : entries)
    add_field(text, fmt::format("{} {}", static_cast<int>(type), name));
  return hash_of(text);
}

std::optional<std::string> hash_of_content(const Input& input) {
  constexpr std::size_t longest_made_up = 1 << 20;
  if (input.kind == Access::Kind::list) return hash_of_listing(input.path);
  return hash_of_file(input.path, is_made_up(input.path) ? longest_made_up : SIZE_MAX);
}

// Whether a later change is sure to give the file another time. Some file systems count only whole
// seconds, or even two.
bool is_settled(FileTime changed, FileTime start) {
  using namespace std::chrono_literals;
  return changed + (changed % 1s == 0s ? 2s : 0s) < start;
}

}  // namespace

Stamp stamp_of(const Input& input) {
  Stamp stamp;
  std::error_code ignored;
  add_field(stamp.description, fs::read_symlink(input.path, ignored).native());
  struct stat file {};
  if (stat(input.path.c_str(), &file) != 0) {
    const int error = errno;
    stamp.description += fmt::format("error {}", error);
    return stamp;
  }
  const bool is_file = S_ISREG(file.st_mode);
  stamp.is_special = !is_file && !S_ISDIR(file.st_mode);
  stamp.needs_reading =
      input.kind == Access::Kind::list || (is_file && input.kind == Access::Kind::read);
  stamp.description += fmt::format("{} {} {} {} ", file.st_mode, file.st_uid, file.st_gid,
                                   is_file ? file.st_size : 0);
  if (is_made_up(input.path)) {
    if (!stamp.needs_reading) return stamp;
    const auto hash = hash_of_content(input);
    stamp.description += hash.value_or("");
    stamp.needs_reading = !hash;
    return stamp;
  }
  stamp.description += fs::canonical(input.path, ignored).native();
  stamp.identity = fmt::format("{} {}", file.st_dev, file.st_ino);
  // A directory's time moves with each of its entries, which matter only to a listing.
  if (is_file || stamp.needs_reading)
    stamp.changed = std::chrono::seconds(file.st_ctim.tv_sec) + FileTime(file.st_ctim.tv_nsec);
  return stamp;
}

FileStates::FileStates() {
  constexpr int most_milliseconds = 50;  // in case the clock is set back
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  for (int waited = 0; (start_ = file_time_now()) <= now && waited < most_milliseconds; ++waited)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

std::optional<std::string> FileStates::read_state(const Input& input, const Stamp& stamp) const {
  if (!is_settled(stamp.changed, start_)) return std::nullopt;
  if (!stamp.needs_reading) return hash_of(stamp.description);
  const auto content = hash_of_content(input);
  if (!content || stamp_of(input) != stamp) return std::nullopt;
  return hash_of(*content + stamp.description);
}

std::optional<std::string> FileStates::state_of(const Input& input, const Stamp* seen) {
  const auto [found, is_new] = stamps_.try_emplace(input);
  Stamp& stamp = found->second;
  if (is_new) stamp = stamp_of(input);
  if (seen != nullptr && *seen != stamp) return std::nullopt;
  Known& known = known_[input];
  if (known.stamp != stamp) known = {stamp, read_state(input, stamp)};
  return known.state;
}

}  // namespace grindgate
