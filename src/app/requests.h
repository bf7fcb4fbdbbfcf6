#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/config.h"
#include "model/results.h"
#include "model/test_request.h"

namespace grindgate {

// Where a project's files are. An absent path is left to the config or to the default.
struct ProjectPaths {
  std::optional<std::string> config;
  std::optional<std::string> baseline;
  std::optional<std::string> out;
};

struct MeasureRequest {
  TestRequest tests;
  std::optional<Shard> shard;
  std::optional<int> jobs;
  std::optional<std::string> valgrind;
  std::optional<std::string> cache;  // the folder of the result cache, in place of the config's
  bool fail_fast = false;
};

struct ReportRequest {
  std::optional<std::string> review;          // a ref, whose merge base's gate is compared
  std::optional<std::string> accept_command;  // for the reports to show
  std::optional<KeepProfiles> keep_profiles;  // in place of the config's
};

// Asks for a comparison with the merge base of HEAD and `ref`, in place of a stored baseline.
struct MergeBaseRequest {
  std::string ref;
  std::optional<std::string> build_command;  // needed unless the merge base has a record that fits
};

struct RunRequest {
  ProjectPaths paths;
  MeasureRequest measure;
  ReportRequest report;
  std::optional<MergeBaseRequest> against;
  bool cdash = false;
};

struct InitRequest {
  ProjectPaths paths;
  MeasureRequest measure;
  bool force = false;
};

// Chooses stored results.
struct ResultsRequest {
  ProjectPaths paths;
  std::vector<std::string> places;   // files, or folders to search; none means the last results
  std::vector<std::string> filters;  // globs over ids; none selects everything
};

// The benchmark trackers whose JSON "compare --export" prints.
enum class ExportFormat { bencher, github_benchmark };
inline constexpr std::array<std::string_view, 2> export_format_names = {"bencher",
                                                                        "github-benchmark"};

struct ShowRequest {
  ResultsRequest results;
  std::optional<std::string> flame;  // the file to write a flame graph to, in place of the report
  std::optional<Cost> cost;          // of the flame graph; the default is instructions
};

struct AuditRequest {
  ResultsRequest results;
  TestSource source;                 // where the programs are that the results are of
  std::vector<std::string> product;  // globs over the product's files
  bool all = false;                  // print every row
};

struct AcceptRequest {
  ResultsRequest results;
  std::optional<AcceptMode> mode;  // in place of the config's
};

// Moves a test's baseline entry, or all those of a target, to another name.
struct RenameRequest {
  ProjectPaths paths;
  std::string from;
  std::string to;
};

// Asks for past commits to be built, measured and recorded.
struct BackfillRequest {
  std::string range;  // "A..B"
  std::string build_command;
  MeasureRequest measure;
};

struct RecordRequest {
  ResultsRequest results;  // they are recorded, unless `backfill` or `fetch` is set
  std::optional<BackfillRequest> backfill;
  bool fetch = false;
  bool push = false;
};

struct HistoryRequest {
  ProjectPaths paths;
  std::vector<std::string> patterns;  // globs over ids, or names of cases or targets
  std::string ref = "HEAD";
  std::optional<std::string> since;    // a ref, a glob over tags, or "90 days"
  std::vector<const Metric*> metrics;  // the default is instructions and peak heap
  std::optional<std::string> html;     // where to write the page
};

struct BisectRequest {
  ProjectPaths paths;
  MeasureRequest measure;
  std::string test;  // an id, a case's name or a glob
  std::string good;  // as `since` above
  std::string bad = "HEAD";
  const Metric* metric = nullptr;  // the default is the first whose limit is broken
  std::optional<std::string> build_command;
};

struct ImportRequest {
  ProjectPaths paths;
  std::vector<std::string> files;
  std::optional<std::string> id;
};

}  // namespace grindgate
