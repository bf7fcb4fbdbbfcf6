#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "model/history.h"

// The files of the history, which docs/history.md describes. Released versions must stay readable.
namespace grindgate {

inline constexpr std::string_view history_ref = "refs/grindgate/history";
// Where origin's history was when it was last fetched or pushed.
inline constexpr std::string_view origin_history_ref = "refs/grindgate/origin";

inline constexpr const char* format_file = "format";
inline constexpr const char* records_folder = "records";
inline constexpr const char* outline_file = "run.json";
inline constexpr const char* ids_file = "ids.txt";
inline constexpr const char* counters_folder = "counters";
inline constexpr const char* sites_folder = "sites";

std::string format_text();
// Throws an Error unless the text names a format that this version reads.
void check_format(std::string_view text);

// Empty for a test without a parameter.
std::string parameter_digest(const TestResult& test);

// Tells apart the records of one commit. Results of the same tests under the same conditions have
// the same key.
std::string record_key(const Results& results);
// The record's folder, from the history's root.
std::string record_path(const std::string& commit, const std::string& key);
// The files of a record, by their paths in its folder. A test that has not moved gives the same
// text as before, so git stores only what changed.
std::map<std::string, std::string> record_files(const Results& results);

// The name of a test's file in the folders of counters and of sites. Tests are spread over 256
// files, so that one test can be read without the rest.
std::string bucket_of(std::string_view id);

struct CountersLine {
  std::string_view id;
  std::string_view parameter;  // a digest
  std::string_view counters;
};
// These two throw an Error if the text is not valid.
void read_counters_file(std::string_view text,
                        const std::function<void(const CountersLine&)>& take);
Counters parse_counters(std::string_view text);

}  // namespace grindgate
