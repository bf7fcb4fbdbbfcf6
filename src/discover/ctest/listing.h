#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/target.h"

namespace grindgate::ctest {

// One test as CTest lists it.
struct Entry {
  std::string name;
  std::vector<std::string> command;  // empty where CTest cannot find the program
  bool discovered = false;           // added when CTest starts, and not by a CMakeLists.txt
  std::string working_directory;
  std::vector<std::string> environment;    // NAME=VALUE
  std::vector<std::string> modifications;  // NAME=OPERATION:VALUE
  std::vector<std::string> labels;
  bool disabled = false;
  ExitRules rules;
  double timeout = 0;  // 0: none
  std::vector<std::string> required_files;
  std::vector<std::string> sets_up;  // this and the next two name fixtures
  std::vector<std::string> needs;
  std::vector<std::string> cleans_up;
  std::vector<std::string> after;  // the tests that it depends on, also through fixtures
  std::vector<std::string> locks;
  bool serial = false;

  bool is_fixture() const { return !sets_up.empty() || !cleans_up.empty(); }
};

// Reads what `ctest --show-only=json-v1` printed, messages around the JSON included.
std::vector<Entry> read_listing(std::string_view output);

// For each of `all`, whether it is in `some`, a listing of the same build with a selection.
std::vector<bool> listed_in(const std::vector<Entry>& all, const std::vector<Entry>& some);

// What a test's properties do to the environment.
struct Variables {
  std::map<std::string, std::string> set;
  std::vector<std::string> unset;
};
Variables variables_of(const Entry& test, const std::map<std::string, std::string>& inherited);

// The value of an entry in the text of a CMakeCache.txt; empty if there is none.
std::string cache_entry(std::string_view cache, std::string_view name);

}  // namespace grindgate::ctest
