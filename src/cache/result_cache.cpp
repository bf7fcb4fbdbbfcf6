#include "cache/result_cache.h"

#include <algorithm>
#include <chrono>
#include <fstream>

#include "cache/entry.h"
#include "cache/hash.h"
#include "os/files.h"
#include "util/error.h"
#include "util/format.h"
#include "util/glob.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

// An entry is held in memory whole.
constexpr std::uint64_t largest_entry = 256 << 20;
constexpr std::size_t entries_to_try = 16;

struct CacheFile {
  fs::path path;
  fs::file_time_type used;
  std::uint64_t size = 0;
};

// An entry's name is its key, a hash of its inputs, and a suffix.
constexpr std::string_view entry_suffix = ".grindgate";
bool is_entry(const std::string& name) {
  return name.size() == 2 * hash_size + entry_suffix.size() && name.ends_with(entry_suffix);
}

bool is_unfinished(const std::string& name) { return glob_match(".grindgate-[0-9]*.tmp", name); }

// Newest first. Another run may remove any of them at any time.
std::vector<CacheFile> cache_files(const fs::path& folder, bool (*is_wanted)(const std::string&)) {
  std::vector<CacheFile> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (!is_wanted(entry->path().filename())) continue;
    std::error_code no_file;
    CacheFile file{entry->path(), entry->last_write_time(no_file), entry->file_size(no_file)};
    if (!no_file) files.push_back(std::move(file));
  }
  std::ranges::sort(files, std::greater(), &CacheFile::used);
  return files;
}

std::optional<Entry> read_entry(const fs::path& file) {
  try {
    return entry_from_bytes(read_file(file, 2 * largest_entry));
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool write_profiles(const Entry& entry, const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  return std::ranges::all_of(entry.profiles, [&](const auto& file) {
    return (std::ofstream(folder / file.first) << file.second).flush().good();
  });
}

fs::path made_folder(fs::path folder) {
  std::error_code error;
  const bool is_new = fs::create_directories(folder, error);
  const bool is_empty = !error && fs::is_empty(folder, error);
  if (error) throw bad_input("cannot use {} for the cache: {}", folder.string(), error.message());
  if (is_new && is_empty) std::ofstream(folder / ".gitignore") << "*\n";
  return folder;
}

}  // namespace

ResultCache::ResultCache(fs::path folder, std::uint64_t size_limit)
    : folder_(made_folder(std::move(folder))), size_limit_(size_limit) {
  for (CacheFile& file : cache_files(folder_, is_entry)) {
    auto& same_key = entries_[file.path.filename().string().substr(0, hash_size)];
    if (same_key.size() < entries_to_try) same_key.push_back(std::move(file.path));
  }
}

bool ResultCache::holds(const States& states) {
  return std::ranges::all_of(
      states, [&](const auto& input) { return files_.state_of(input.first) == input.second; });
}

std::optional<TestResult> ResultCache::find(const std::string& key, const fs::path& profiles) {
  for (const fs::path& file : entries_[key]) {
    auto entry = read_entry(file);
    if (!entry || entry->key != key || !holds(entry->states)) continue;
    if (!write_profiles(*entry, profiles)) return std::nullopt;
    std::error_code error;
    if (const auto size = fs::file_size(file, error); !error) size_used_ += size;
    fs::last_write_time(file, fs::file_time_type::clock::now(), error);
    Found& found = found_[key] = {file};
    for (const auto& state : entry->states)
      found.states.push_back(&*found_states_.insert(state).first);
    entry->result.profiles = profiles;
    entry->result.reused = true;
    return std::move(entry->result);
  }
  return std::nullopt;
}

bool ResultCache::still_holds(const std::string& key) {
  return std::ranges::all_of(found_.at(key).states, [&](const auto* input) {
    return files_.state_of(input->first) == input->second;
  });
}

void ResultCache::remove(const std::string& key) {
  std::error_code ignored;
  fs::remove(found_.at(key).file, ignored);
}

std::string ResultCache::store(const std::string& key, const TestResult& test,
                               const Recordings& recordings) {
  Entry entry{key, {}, test};
  entry.result.profiles.clear();
  entry.result.runs.clear();
  entry.result.seconds = 0;
  for (const auto& recording : recordings) {
    if (!recording->obstacle.empty()) return recording->obstacle;
    for (const auto& [input, stamp] : recording->inputs) {
      const auto state = files_.state_of(input, &stamp);
      if (!state) return "uses " + input.path + ", which changed during the run or is unreadable";
      entry.states[input] = *state;
    }
  }
  // Every run reads at least its program.
  if (entry.states.empty()) return "was not watched";
  std::string inputs;
  for (const auto& [input, state] : entry.states) add_field(inputs, state + input.path);
  try {
    std::uint64_t size = 0;
    for (const auto& file : fs::directory_iterator(test.profiles)) {
      if ((size += file.file_size()) > largest_entry)
        return "has more than " + format_bytes(largest_entry) + " of profiles";
      entry.profiles[file.path().filename()] = read_file(file.path());
    }
    const std::string bytes = entry_to_bytes(entry);
    // Otherwise a suite that is larger than the cache would push out its own entries in each run.
    if (size_used_ + bytes.size() > size_limit_)
      return "does not fit into the cache_size of " + format_bytes(size_limit_);
    write_atomically(folder_ / (key + hash_of(inputs)).append(entry_suffix), bytes);
    size_used_ += bytes.size();
    return "";
  } catch (const std::runtime_error& error) {
    return std::string("could not be stored: ") + error.what();
  }
}

void ResultCache::trim() const {
  std::error_code ignored;
  std::uint64_t size = 0;
  for (const CacheFile& file : cache_files(folder_, is_entry)) {
    if ((size += file.size) > size_limit_) fs::remove(file.path, ignored);
  }
  // A recent one may be that of a run that is still writing it.
  for (const CacheFile& file : cache_files(folder_, is_unfinished)) {
    if (fs::file_time_type::clock::now() - file.used > std::chrono::hours(1))
      fs::remove(file.path, ignored);
  }
}

}  // namespace grindgate
