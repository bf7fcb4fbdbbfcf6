#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/sites.h"

// What "grindgate audit" reads and reports. A slowdown is a rise in instructions, in percent.
namespace grindgate {

// The code that there is to guard, whether a test runs it or not.
struct CodeListing {
  // A program, or a library of the project.
  struct Object {
    std::string name;             // as in Site, where it is empty for a test's own program
    std::vector<Site> functions;  // only their names, files and lines
  };

  std::vector<Object> objects;
  std::map<std::string, std::vector<std::size_t>> objects_of;  // indices, by target
  std::map<std::string, std::string> interpreters;  // such as "python3", by the target that runs it
  std::vector<std::string> sources;  // the repository's C and C++ files, without headers
  std::vector<std::string> gaps;     // why some programs' functions are not listed
};

// Why no number of instructions fails a test.
enum class NoLimit { not_measured, no_baseline, only_warns, only_drift, off };

struct TestAudit {
  std::string id;
  std::uint64_t ir = 0;
  std::uint64_t product_ir = 0;
  // The fewest further instructions that fail it. It is 0 if it is over budget already.
  std::optional<std::uint64_t> failing_rise;
  NoLimit why_not = NoLimit::off;  // only without `failing_rise`
  std::optional<double> slowdown;  // of all the product's code that it runs, which fails it
};

// In the order that the report lists them.
enum class Reach {
  guarded,
  unguarded,     // only tests that cannot fail run it
  below_cutoff,  // the results do not have it, but they leave out the smallest functions
  unreached,
  not_built,  // a source file none of whose functions is in a measured program
};

// How well a function or a whole file is guarded.
struct CodeAudit {
  std::string file;
  std::string function;  // empty for a file
  int line = 0;
  Reach reach = Reach::unreached;
  std::optional<double> slowdown;  // the smallest that fails a test; present if it is `guarded`
  std::string test;                // the test that it fails
  // No test whose results leave the function out can catch a slowdown that is smaller than this.
  std::optional<double> cutoff_slowdown;

  // Whether such a test may catch less than `slowdown`.
  bool is_upper_bound() const {
    return slowdown && cutoff_slowdown && *cutoff_slowdown < *slowdown;
  }
};

// The fewest tests catch each function's slowdown at this multiple of its figure, at most.
inline constexpr double subset_tolerance = 1.25;
// They are not chosen for the sake of a function whose figure is above this.
inline constexpr double subset_largest_slowdown = 1000;

struct Audit {
  std::vector<TestAudit> tests;      // the least sensitive first
  std::vector<CodeAudit> files;      // by reach, and then the best guarded first
  std::vector<CodeAudit> functions;  // the same
  std::vector<std::string> subset;   // the ids of the fewest tests, sorted
  std::vector<std::string> gaps;     // as in CodeListing
  bool is_partial = false;           // the results are of only some of the tests
};

}  // namespace grindgate
