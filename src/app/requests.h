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
  std::string build_command;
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

struct ShowRequest {
  ResultsRequest results;
  std::optional<std::string> flame;  // the file to write a flame graph to, in place of the report
  std::optional<Cost> cost;          // of the flame graph; the default is instructions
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

struct ImportRequest {
  ProjectPaths paths;
  std::vector<std::string> files;
  std::optional<std::string> id;
};

}  // namespace grindgate
