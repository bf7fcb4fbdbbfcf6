#include "exec/left_files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>
#include <set>

#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

// A directory's time of change moves with each of its entries, so only a new one counts. Not every
// file system records when a file was made, in which case `is_written` has to show it.
bool changed_since(const std::string& path, FileTime start, bool is_written) {
  if (glob_match_any({"/proc/*", "/sys/*", "/dev/*"}, path) && !path.starts_with("/dev/shm/"))
    return false;
  struct statx file {};
  if (statx(AT_FDCWD, path.c_str(), is_written ? AT_SYMLINK_NOFOLLOW : 0,
            STATX_TYPE | STATX_CTIME | STATX_BTIME, &file) != 0)
    return false;
  if (!S_ISREG(file.stx_mode) && !S_ISDIR(file.stx_mode) && !S_ISLNK(file.stx_mode)) return false;
  const bool needs_birth = S_ISDIR(file.stx_mode) && !is_written;
  if (needs_birth && (file.stx_mask & STATX_BTIME) == 0) return false;
  const statx_timestamp& time = needs_birth ? file.stx_btime : file.stx_ctime;
  return std::chrono::seconds(time.tv_sec) + FileTime(time.tv_nsec) >= start;
}

std::string name_some(const std::set<std::string>& paths, const std::string& directory) {
  constexpr std::size_t most_names = 3;
  std::error_code ignored;
  const std::string prefix = std::filesystem::canonical(directory, ignored).string() + '/';
  std::vector<std::string> names;
  for (std::string_view path : paths) {
    if (names.size() == most_names) return join(names, ", ") + " and more";
    if (prefix.size() > 1) consume(path, prefix);
    names.push_back(clean_line(path));
  }
  return join(names, ", ");
}

}  // namespace

void warn_of_left_files(const std::vector<const Job*>& jobs, FileTime start, TestResult& test) {
  if (test.outcome != Outcome::measured) return;
  const auto changed = [&](std::set<std::string> UsedFiles::*list) {
    std::set<std::string> paths;
    for (const Job* job : jobs) {
      for (const std::string& used : job->figures.used_files.*list) {
        const std::string path = std::filesystem::path(used).lexically_normal();
        if (changed_since(path, start, list == &UsedFiles::written)) paths.insert(path);
      }
    }
    return paths;
  };
  const std::set<std::string> read = changed(&UsedFiles::looked_up);
  std::set<std::string> written = changed(&UsedFiles::written);
  for (const std::string& path : read) written.erase(path);
  const std::string& directory = jobs.at(0)->test->program->target.working_directory;
  if (!read.empty()) {
    test.warnings.push_back(fmt::format(
        "It reads {}, which a test wrote and left behind. Each test runs once for each tool, so "
        "some figures may be those of a warm cache and hide a regression. Write under $TMPDIR, "
        "which is emptied after each run.",
        name_some(read, directory)));
  }
  if (!written.empty()) {
    test.warnings.push_back(fmt::format(
        "It leaves {} behind, so a later run may take another path than the first. Write under "
        "$TMPDIR, which is emptied after each run.",
        name_some(written, directory)));
  }
}

}  // namespace grindgate
