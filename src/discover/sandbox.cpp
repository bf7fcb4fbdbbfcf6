#include "discover/sandbox.h"

#include <algorithm>

#include "util/glob.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

// glibc picks its string routines and their thresholds by the CPU's maker and cache sizes. Those
// that use "rep" count an instruction for each byte. A fixed mmap threshold no longer follows what
// was freed earlier.
constexpr const char* pinned_tunables =
    "glibc.cpu.hwcaps=-ERMS,-FSRM,-RTM:glibc.cpu.x86_data_cache_size=0x8000:"
    "glibc.cpu.x86_shared_cache_size=0x800000:glibc.cpu.x86_non_temporal_threshold=0x600000:"
    "glibc.cpu.x86_rep_movsb_threshold=0x600000:glibc.cpu.x86_rep_stosb_threshold=0x7fffffffffff:"
    "glibc.malloc.mmap_threshold=0x2000000:glibc.malloc.trim_threshold=0x4000000";

// A framework would obey these even against its flags, and Valgrind would go to the network.
const std::vector<std::string>& never_passed() {
  static const std::vector<std::string> names = {"GTEST_*",       "TESTBRIDGE_*",    "TEST_*SHARD*",
                                                 "BAZEL_TEST",    "XML_OUTPUT_FILE", "BOOST_TEST_*",
                                                 "VALGRIND_OPTS", "DEBUGINFOD_URLS", "GRINDGATE_*"};
  return names;
}

}  // namespace

Sandbox::Sandbox() : folder_("/tmp/grindgate-XXXXXX") { fs::create_directory(path() / "tmp"); }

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
  for (const auto& [name, value] : current_environment()) {
    // Only a pattern that spells out a token's name lets it through.
    const bool is_runners = glob_match_any({"GITHUB_*", "ACTIONS_*", "GH_TOKEN"}, name);
    const bool wanted = is_runners ? std::ranges::count(target.pass_env, name) > 0
                                   : glob_match_any(target.pass_env, name);
    if (name == "VALGRIND_LIB" || (wanted && !glob_match_any(never_passed(), name)))
      env[name] = value;
  }
  for (const auto& [name, value] : target.env) env[name] = value;
  env.erase("DEBUGINFOD_URLS");
  env["GLIBC_TUNABLES"] =
      pinned_tunables + (env.contains("GLIBC_TUNABLES") ? ':' + env["GLIBC_TUNABLES"] : "");
  return command;
}

void Sandbox::remember_temporary_files() {
  std::error_code ignored;
  temporary_files_ = {fs::recursive_directory_iterator(path() / "tmp", ignored), {}};
}

void Sandbox::remove_new_temporary_files() const {
  std::error_code ignored;
  for (const fs::path& file :
       std::set<fs::path>{fs::recursive_directory_iterator(path() / "tmp", ignored), {}}) {
    if (!temporary_files_.contains(file)) fs::remove_all(file, ignored);
  }
  fs::create_directory(path() / "tmp", ignored);
}

}  // namespace grindgate
