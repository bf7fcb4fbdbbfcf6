#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace grindgate {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();
  int get() const { return fd_; }

 private:
  int fd_;
};

// The text of the current `errno`.
std::string last_error();

// Reads the whole file. Throws an Error if it is unreadable or larger than `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit = 1 << 30);

// Replaces the file in one step: a reader sees the old content or the new, whatever happens.
// A symbolic link is followed, and the file's permissions are kept.
void write_atomically(const std::filesystem::path& path, std::string_view content);

// Removes what a killed write_atomically left in a folder. The caller holds the folder's lock.
void remove_temporary_files(const std::filesystem::path& folder);

// Holds an exclusive lock on a folder while it lives. Waits for another holder if `wait` is set,
// and otherwise throws an Error.
Descriptor lock_folder(const std::filesystem::path& folder, bool wait);

// Removes a file or a folder with its content, also where its permissions forbid that. It does what
// it can, and never follows a symbolic link.
void remove_tree(const std::filesystem::path& path) noexcept;

using FileTime = std::chrono::nanoseconds;

// The time that the kernel would give a file that changed now. It lags the system's clock.
FileTime file_time_now();

// What a program that copies or splits the path pays for, as "3 levels deep, 24 characters".
std::string path_shape(const std::filesystem::path& path);

// A new private folder, removed with its content at the end of the scope.
class TempFolder {
 public:
  // The X's at the end of `pattern`, at least three, become a name that is not in use. With a
  // `seed`, that is the same name each time, as long as it is free.
  explicit TempFolder(const std::filesystem::path& pattern, std::string_view seed = "");
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace grindgate
