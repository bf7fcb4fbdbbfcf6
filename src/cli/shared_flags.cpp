#include "cli/shared_flags.h"

#include "model/selection.h"
#include "model/sizes.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

struct MeasureFlags {
  MeasureRequest request;
  BinarySource binaries;
  std::optional<std::string> ctest_build;
  CtestSource ctest;
  std::vector<std::string> env;  // NAME=VALUE
};

void add_ctest_flags(Flags& flags, MeasureFlags& given) {
  CtestFilter& filter = given.ctest.filter;
  flags.option("--ctest", "DIR", "Take the tests from CTest in this build folder",
               given.ctest_build);
  flags.option("--ctest-config", "NAME", "The configuration, as for ctest -C", given.ctest.config);
  flags.option("--ctest-tests", "REGEX", "Select tests, as ctest -R does", filter.tests);
  flags.option("--ctest-exclude", "REGEX", "Leave out tests, as ctest -E does", filter.exclude);
  flags.list("--ctest-label", "REGEX", "Select labels, as ctest -L does", filter.labels);
  flags.list("--ctest-exclude-label", "REGEX", "Leave out labels, as ctest -LE does",
             filter.exclude_labels);
}

std::variant<BinarySource, CtestSource> source_of(const MeasureFlags& given) {
  const auto& [binaries, arguments, name] = given.binaries;
  if (given.ctest_build) {
    if (!binaries.empty() || !arguments.empty() || name)
      throw bad_input(
          "--ctest takes every command from CTest, so give no binary, --name or arguments");
    return CtestSource{*given.ctest_build, given.ctest.config, given.ctest.filter};
  }
  if (given.ctest.config || given.ctest.filter != CtestFilter{})
    throw bad_input("the --ctest-* options need --ctest BUILD_DIR");
  if (name && binaries.size() != 1) throw bad_input("--name needs exactly one binary");
  if (!arguments.empty() && binaries.empty())
    throw bad_input("the arguments after -- need a binary before it");
  return given.binaries;
}

MeasureRequest request_of(const MeasureFlags& given) {
  MeasureRequest request = given.request;
  request.tests.source = source_of(given);
  for (const std::string& entry : given.env) {
    const auto sign = entry.find('=');
    if (sign == 0 || sign == std::string::npos) throw bad_input("--env {}: give NAME=VALUE", entry);
    request.tests.overrides.env[entry.substr(0, sign)] = entry.substr(sign + 1);
  }
  return request;
}

}  // namespace

void add_project_flags(Flags& flags, ProjectPaths& paths, std::vector<std::string>& filters) {
  flags.option("--config", "FILE", "The config (default: grindgate.yml, if it exists)",
               paths.config);
  flags.option("--baseline", "FILE",
               "The baseline (default: grindgate.baseline.json, beside the config)",
               paths.baseline);
  flags.option("--out", "DIR", "The folder of results and reports (default: grindgate-out)",
               paths.out);
  flags.list("--filter", "PATTERN", "Only tests whose id matches this glob; may be repeated",
             filters);
}

ProjectPaths typed_paths(const Flags& flags) {
  const auto last = [&](const char* name) {
    const auto values = flags.typed(name);
    return values.empty() ? std::nullopt : std::optional(values.back());
  };
  return {last("--config"), last("--baseline"), last("--out")};
}

std::function<MeasureRequest()> add_measure_flags(Flags& flags, ProjectPaths& paths) {
  auto& given = flags.make<MeasureFlags>();
  MeasureRequest& request = given.request;
  TargetOverrides& overrides = request.tests.overrides;
  flags.operands("BINARY",
                 "Test programs (default: the config's targets); their arguments go after --",
                 given.binaries.binaries);
  add_ctest_flags(flags, given);
  flags.number("-j,--jobs", "N", "Valgrind runs at a time (default: the usable cores)",
               request.jobs, 1, 1024);
  flags.option("--shard", "I/N", "Only the Ith of N parts of the tests, with I from 1",
               [&request](const std::string& text) { request.shard = parse_shard(text); });
  flags.number("--timeout", "SECONDS", "For one test under one tool (default: 600)",
               overrides.timeout, 0.001, 1e7);
  flags.choice("--isolation", "\"process\" starts Valgrind anew for each test", {"auto", "process"},
               [&overrides](const std::string& name) {
                 overrides.isolation = named_in<Isolation>(isolation_names, name);
               });
  flags.option("--valgrind", "PATH", "The Valgrind to use", request.valgrind);
  flags.option("--name", "NAME", "The binary's target name (default: its file name)",
               given.binaries.name);
  flags.option("--working-directory", "DIR", "Where the tests run", overrides.working_directory);
  flags.option("--sizes", "N,N,...", "Run once for each size, which replaces {n} in the arguments",
               [&overrides](const std::string& text) { overrides.sizes = parse_sizes(text); });
  flags.list("--env", "NAME=VALUE", "Set a variable for the tests; may be repeated", given.env);
  flags.list("--other-target", "NAME",
             "A target of this baseline that another run measures; may be repeated",
             request.tests.other_targets, ';');
  add_project_flags(flags, paths, request.tests.filters);
  return [&given, &arguments = flags.arguments()] {
    given.binaries.arguments = arguments;
    return request_of(given);
  };
}

const std::optional<std::string>& add_cache_flag(Flags& flags) {
  auto& cache = flags.make<std::optional<std::string>>();
  flags.option("--cache", "DIR", "Reuse the results of tests that nothing has changed for", cache);
  return cache;
}

const Metric* metric_named(const std::string& key) {
  if (const Metric* metric = find_metric(key)) return metric;
  std::vector<std::string> keys;
  for (const Metric& metric : metrics()) keys.emplace_back(metric.key);
  throw bad_input("--metric {}: give one of {}", key, join(keys, ", "));
}

void add_report_flags(Flags& flags, ReportRequest& request) {
  flags.option("--review", "REF",
               "Show what passes only because the baseline or budgets differ from this commit's",
               request.review);
  flags.option("--accept-command", "CMD",
               "The command that the reports give for accepting their figures",
               request.accept_command);
}

}  // namespace grindgate
