#include "os/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <random>
#include <system_error>

#include "util/error.h"
#include "util/format.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace fs = std::filesystem;

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

std::string last_error() { return std::generic_category().message(errno); }

std::string read_file(const fs::path& path, std::size_t limit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) throw bad_input("cannot read {}: {}", path.string(), last_error());
  std::error_code no_size;
  const auto size = fs::file_size(path, no_size);
  std::string content;
  std::array<char, 1 << 16> block;
  while ((no_size ? content.size() : size) <= limit) {
    const auto count = read(file.get(), block.data(), block.size());
    if (count < 0) throw bad_input("cannot read {}: {}", path.string(), last_error());
    if (count == 0) return content;
    content.append(block.data(), count);
  }
  throw bad_input("{} is larger than the limit of {}", path.string(), format_bytes(limit));
}

void write_atomically(const fs::path& path, std::string_view content) {
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  const fs::path temporary = target.parent_path() / fmt::format(".grindgate-{}.tmp", gettid());
  const Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  bool is_ok = file.get() >= 0;
  if (struct stat old{}; is_ok && stat(target.c_str(), &old) == 0) fchmod(file.get(), old.st_mode);
  while (is_ok && !content.empty()) {
    const auto count = write(file.get(), content.data(), content.size());
    is_ok = count > 0;
    if (is_ok) content.remove_prefix(count);
  }
  if (is_ok && fsync(file.get()) == 0 && rename(temporary.c_str(), target.c_str()) == 0) return;
  const std::string cause = last_error();
  unlink(temporary.c_str());
  throw refusal("cannot write {}: {}", path.string(), cause);
}

void remove_temporary_files(const fs::path& folder) {
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (glob_match(".grindgate-[0-9]*.tmp", entry.path().filename())) fs::remove(entry);
  }
}

Descriptor lock_folder(const fs::path& folder, bool wait) {
  Descriptor handle(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (handle.get() < 0) throw bad_input("cannot open {}: {}", folder.string(), last_error());
  if (flock(handle.get(), LOCK_EX | (wait ? 0 : LOCK_NB)) == 0) return handle;
  if (errno != EWOULDBLOCK) throw refusal("cannot lock {}: {}", folder.string(), last_error());
  throw refusal("another grindgate is writing to {}; wait for it, or give this run its own --out",
                folder.string());
}

void remove_tree(const fs::path& path) noexcept {
  std::error_code error;
  if (fs::is_directory(fs::symlink_status(path, error))) {
    fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, error);
    for (fs::directory_iterator entry(path, error), end; entry != end; entry.increment(error))
      remove_tree(entry->path());
  }
  fs::remove(path, error);
}

FileTime file_time_now() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return std::chrono::seconds(now.tv_sec) + FileTime(now.tv_nsec);
}

std::string path_shape(const fs::path& path) {
  fs::path normal = path.lexically_normal();
  if (!normal.has_filename()) normal = normal.parent_path();
  const fs::path relative = normal.relative_path();
  return fmt::format("{} deep, {}",
                     counted(std::distance(relative.begin(), relative.end()), "level"),
                     counted(normal.native().size(), "character"));
}

// Unlike mkdtemp, this takes any number of X's, for a path that must have a certain length.
TempFolder::TempFolder(const fs::path& pattern, std::string_view seed) {
  // Anyone can foresee the seed's names and take them, so the later tries are random.
  const int seeded_tries = seed.empty() ? 0 : 20;
  std::seed_seq sequence(seed.begin(), seed.end());
  std::mt19937 seeded(sequence);
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz0123456789";
  std::string name = pattern.string();
  const auto start = name.begin() + static_cast<std::ptrdiff_t>(name.find_last_not_of('X') + 1);
  std::random_device random;
  for (int tries = 0; tries < 1000; ++tries) {
    std::generate(start, name.end(), [&] {
      return letters[(tries < seeded_tries ? seeded() : random()) % letters.size()];
    });
    path_ = name;
    if (mkdir(name.c_str(), 0700) == 0) return;
    if (errno != EEXIST) break;
  }
  throw refusal("cannot make a folder in {}: {}", pattern.parent_path().string(), last_error());
}

TempFolder::~TempFolder() { remove_tree(path_); }

}  // namespace grindgate
