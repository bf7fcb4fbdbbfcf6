#pragma once

// What a backend is told about a run under its tool, and what it makes of the run.

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <istream>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/detail.h"
#include "model/results.h"
#include "model/target.h"

namespace grindgate {

// Which of callgrind's markers a program uses for "region: markers". Each needs other options, so
// they are tried in this order until one counts something. Under an earlier convention, a program
// that follows a later one counts exactly nothing.
enum class MarkerConvention { both_kinds, start_and_stop, toggle };

// The convention to try after `tried`; nothing after the last.
inline std::optional<MarkerConvention> next_convention(MarkerConvention tried) {
  if (tried == MarkerConvention::toggle) return std::nullopt;
  return static_cast<MarkerConvention>(static_cast<int>(tried) + 1);
}

// What switches counting on and off in a region that the program's own code delimits.
struct RegionSwitch {
  std::string function;  // the pattern for --toggle-collect; empty unless the region is a function
  MarkerConvention markers = MarkerConvention::both_kinds;
};

// One program in one process: from a start or a fork to an exit or an exec.
struct Image {
  pid_t pid = 0;
  int number = 0;  // how many times the process had called exec
  std::string path;
  std::map<std::uint64_t, std::string> objects;  // the program and its libraries, by load address
  std::string label = "test";                    // as in ProcessShare
  std::string region_opener;  // the key of the image that opened its region, which may be itself
  int forks_in_region = 0;    // between that image and this one
  std::uint64_t ballast = 0;  // the bytes of ballast that the probe added at those forks
  bool counted = false;       // the region was open at some time
  bool region_is_open = false;
  std::string exec_path;              // the program that it became inside the region
  std::uint64_t untracked_bytes = 0;  // the peak of the memory that massif could not see
  std::optional<std::uint64_t> peak_stack;

  // "<pid>.<number>", as in the names of its files.
  std::string key() const;
};

// Read access to the files that Valgrind wrote, or that the user imports.
struct ProfileFiles {
  std::map<std::string, std::uintmax_t> sizes;  // of every file, by name
  // A file that does not exist reads as empty.
  std::function<std::unique_ptr<std::istream>(const std::string& name)> open;
};

// A test that has passed under a tool.
struct FinishedRun {
  const Target& target;
  MarkerConvention markers = MarkerConvention::both_kinds;
  std::vector<const Image*> images;  // those that count, the test's own first; never empty
  bool heap_unseen = false;          // its operator new took memory that bypassed the probe
  const ProfileFiles& files;
};

// The files outside its temporary directory that one run of a test used, by absolute path.
struct UsedFiles {
  std::set<std::string> written;
  std::set<std::string> looked_up;  // read or looked for before the run wrote them, if it did
};

// One tool's figures for one test.
struct Figures {
  Counters counters;
  std::vector<Site> sites;
  std::vector<ProcessShare> processes;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;       // as in TestResult
  Detail detail;                           // the tool's part, without source text or file names
  std::vector<std::string> files_to_keep;  // for the user, named as in ProfileFiles
  UsedFiles used_files;
};

// A test that is being put together from files that the user made. Each tool adds to it in turn.
struct ImportedTest {
  std::string id;
  std::string program_name;  // the file name in the profiles' command
  std::string program_path;  // empty until a tool finds it in a profile
  Conditions& conditions;
};

}  // namespace grindgate
