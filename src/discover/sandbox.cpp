#include "discover/sandbox.h"

#include <algorithm>

#include "util/glob.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

// glibc picks its string routines and their thresholds by the CPU's maker and cache sizes, and the
// routines that use "rep" count an instruction for each byte. malloc's mmap threshold, unless it is
// fixed, depends on what was freed earlier. These settings remove both effects.
constexpr const char* pinned_tunables =
    "glibc.cpu.hwcaps=-ERMS,-FSRM,-RTM:glibc.cpu.x86_data_cache_size=0x8000:"
    "glibc.cpu.x86_shared_cache_size=0x800000:glibc.cpu.x86_non_temporal_threshold=0x600000:"
    "glibc.cpu.x86_rep_movsb_threshold=0x600000:glibc.cpu.x86_rep_stosb_threshold=0x7fffffffffff:"
    "glibc.malloc.mmap_threshold=0x2000000:glibc.malloc.trim_threshold=0x4000000";

// These would override a framework's flags, change Valgrind's options or make it use the network.
const std::vector<std::string>& never_passed() {
  static const std::vector<std::string> names = {"GTEST_*",       "TESTBRIDGE_*",    "TEST_*SHARD*",
                                                 "BAZEL_TEST",    "XML_OUTPUT_FILE", "BOOST_TEST_*",
                                                 "VALGRIND_OPTS", "DEBUGINFOD_URLS", "GRINDGATE_*"};
  return names;
}

// All that lies in a folder. A subfolder that cannot be read is listed without its content.
std::set<fs::path> entries_under(const fs::path& folder) {
  std::set<fs::path> entries;
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::skip_permission_denied, error),
       end;
       entry != end; entry.increment(error)) {
    entries.insert(entry->path());
  }
  return entries;
}

}  // namespace

void pass_environment(const Environment& inherited, Target& target) {
  for (const auto& [name, value] : inherited) {
    // A CI runner's variables may hold tokens, so a glob is not enough to let them through.
    const bool is_from_runner = glob_match_any({"GITHUB_*", "ACTIONS_*", "GH_TOKEN"}, name);
    const bool wanted = is_from_runner ? std::ranges::count(target.pass_env, name) > 0
                                       : glob_match_any(target.pass_env, name);
    if (name == "VALGRIND_LIB" || (wanted && !glob_match_any(never_passed(), name)))
      target.env.emplace(name, value);
  }
}

void pin_openmp(Target& target) {
  target.env.insert({{"OMP_NUM_THREADS", "2"}, {"OMP_WAIT_POLICY", "passive"}});
}

fs::path probe_folder() {
  return fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib/grindgate";
}

Sandbox::Sandbox() : folder_("/tmp/grindgate-XXXXXX") { fs::create_directory(path() / "tmp"); }

fs::path Sandbox::link_libraries() const {
  fs::create_directory_symlink(probe_folder(), path() / "lib");
  return path() / "lib";
}

std::string Sandbox::take_report() const {
  if (!fs::exists(report_path())) return "";
  std::string report = read_file(report_path());
  fs::resize_file(report_path(), 0);
  return report;
}

Command Sandbox::command(const Target& target, const std::vector<std::string>& arguments) const {
  const std::string temporary = path() / "tmp";
  Command command{{target.command.at(0)},
                  target.working_directory,
                  {{"PATH", "/usr/local/bin:/usr/bin:/bin"},
                   {"LC_ALL", "C"},
                   {"TZ", "UTC"},
                   {"HOME", temporary},
                   {"TMPDIR", temporary},
                   {"TEST_TMPDIR", temporary + '/'},
                   {"GTEST_RANDOM_SEED", "1"},
                   {"LD_BIND_NOW", "1"}}};
  command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
  Environment& env = command.env;
  for (const auto& [name, value] : target.env) env[name] = value;
  env.erase("DEBUGINFOD_URLS");
  env["GLIBC_TUNABLES"] =
      pinned_tunables + (env.contains("GLIBC_TUNABLES") ? ':' + env["GLIBC_TUNABLES"] : "");
  return command;
}

void Sandbox::remember_temporary_files() { temporary_files_ = entries_under(path() / "tmp"); }

void Sandbox::remove_new_temporary_files() const {
  for (const fs::path& file : entries_under(path() / "tmp")) {
    if (!temporary_files_.contains(file)) remove_tree(file);
  }
  std::error_code ignored;
  fs::create_directory(path() / "tmp", ignored);
}

}  // namespace grindgate
