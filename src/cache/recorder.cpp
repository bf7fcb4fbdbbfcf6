#include "cache/recorder.h"

#include <fmt/format.h>

#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

// The devices that hold no state, and the process's own descriptors. Valgrind falls back on /tmp
// for its copies of two files of /proc in a process that has no TMPDIR.
bool is_stateless(const std::string& path) {
  static const std::vector<std::string> patterns = {
      "/dev/null",  "/dev/zero",   "/dev/full",   "/dev/random", "/dev/urandom",        "/dev/tty",
      "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd",     "/tmp/valgrind_proc_*"};
  return glob_match_any(patterns, path);
}

// For a path in the /proc folder of some process, that process and the rest of the path.
std::optional<std::pair<std::string_view, std::string_view>> in_process_folder(
    std::string_view path) {
  if (path.starts_with("/dev/fd/")) return std::pair("self", path.substr(sizeof "/dev"));
  if (!consume(path, "/proc/")) return std::nullopt;
  const std::string_view process = path.substr(0, path.find('/'));
  if (!process.ends_with("self") && !whole_number(process)) return std::nullopt;
  path.remove_prefix(process.size());
  consume(path, "/");
  return std::pair(process, path);
}

bool describes_only_itself(pid_t thread, std::string_view process, std::string_view rest) {
  static const std::vector<std::string> leads_out = {"*cwd/*", "*root/*", "*fd/*/*", "*..*",
                                                     "net*"};
  std::error_code ignored;
  return !glob_match_any(leads_out, std::string(rest)) &&
         (process.ends_with("self") ||
          fs::exists(fmt::format("/proc/{}/task/{}", thread, process), ignored));
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  return (path.native() + '/').starts_with(folder.native() + '/');
}

// Returns the obstacle, if the access is one.
std::string add_access(Recording& recording, pid_t thread, const Access& access,
                       const fs::path& sandbox) {
  using Kind = Access::Kind;
  if (access.kind == Kind::other) return access.path;
  std::string path = access.path;
  const std::string normal = fs::path(path).lexically_normal();
  if (is_stateless(normal)) return "";
  if (const auto folder = in_process_folder(contains(path, "..") ? path : normal))
    return describes_only_itself(thread, folder->first, folder->second) ? "" : "uses " + path;

  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  if (is_inside(error ? fs::path(normal) : real, sandbox)) return "";
  // The sandbox has another name in each run, so a link in it stands for its target.
  if (!error && contains(path, sandbox.filename().native())) path = real;
  // A link to /proc/self leads elsewhere for grindgate than for the test.
  if (!path.starts_with("/proc/") && in_process_folder(real.native())) return "uses " + path;

  const bool exists = fs::exists(path, error);
  if (access.kind == Kind::write || (access.kind == Kind::mkdir && !exists))
    return "writes " + normal + ", which is outside $TMPDIR";
  if (access.kind == Kind::connect && exists) return "connects to " + normal;
  const bool reads = access.kind == Kind::read || access.kind == Kind::list;
  const Input input{reads ? access.kind : Kind::look, path};
  const Stamp stamp = stamp_of(input);
  if (reads && stamp.is_special) return "opens " + normal + ", which is not a regular file";
  if (recording.inputs.emplace(input, stamp).first->second != stamp)
    return "uses " + normal + ", which changed during the run";
  return "";
}

}  // namespace

void record_access(Recording& recording, pid_t thread, const Access& access,
                   const fs::path& sandbox) {
  if (recording.obstacle.empty())
    recording.obstacle = add_access(recording, thread, access, sandbox);
}

void Recorder::watch(Command& command, const fs::path& sandbox) {
  watcher_.emplace([this, real = fs::canonical(sandbox)](pid_t thread, const Access& access) {
    const std::lock_guard lock(mutex_);
    if (running_.empty() || thread == 0) record_access(shared_, thread, access, real);
    for (const std::size_t test : running_) record_access(own_[test], thread, access, real);
  });
  command.watcher = watcher_->socket();
}

void Recorder::begin_test(std::size_t test) {
  const std::lock_guard lock(mutex_);
  own_.try_emplace(test);
  running_.insert(test);
}

void Recorder::end_test(std::size_t test) {
  const std::lock_guard lock(mutex_);
  running_.erase(test);
}

std::map<std::size_t, Recordings> Recorder::finish() {
  watcher_.reset();
  const auto shared = std::make_shared<const Recording>(std::move(shared_));
  std::map<std::size_t, Recordings> tests;
  for (auto& [test, own] : own_)
    tests[test] = {shared, std::make_shared<const Recording>(std::move(own))};
  return tests;
}

}  // namespace grindgate
