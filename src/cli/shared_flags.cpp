#include "cli/shared_flags.h"

#include "model/selection.h"
#include "model/sizes.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

struct SourceFlags {
  BinarySource binaries;
  BuildSource ctest;
  BuildSource meson{BuildSystem::meson};
};

void add_build_flags(Flags& flags, BuildSource& ctest, BuildSource& meson) {
  flags.section("Tests from a build folder");
  flags.option("--ctest", "DIR", "Take the tests from CTest in this build folder",
               [&ctest](const std::string& folder) { ctest.folder = folder; });
  flags.option("--ctest-config", "NAME", "The configuration, as for ctest -C", ctest.config);
  flags.option("--ctest-tests", "REGEX", "Select tests, as ctest -R does", ctest.filter.tests);
  flags.option("--ctest-exclude", "REGEX", "Leave out tests, as ctest -E does",
               ctest.filter.exclude);
  flags.list("--ctest-label", "REGEX", "Select labels, as ctest -L does", ctest.filter.labels);
  flags.list("--ctest-exclude-label", "REGEX", "Leave out labels, as ctest -LE does",
             ctest.filter.exclude_labels);
  flags.option("--meson", "DIR", "Take the tests from Meson in this build folder",
               [&meson](const std::string& folder) { meson.folder = folder; });
  flags.option("--meson-tests", "REGEX", "Select tests by name", meson.filter.tests);
  flags.option("--meson-exclude", "REGEX", "Leave out tests by name", meson.filter.exclude);
  flags.list("--meson-suite", "NAME", "Select a suite", meson.filter.labels);
  flags.list("--meson-exclude-suite", "NAME", "Leave out a suite", meson.filter.exclude_labels);
  flags.section("Options");
}

TestSource source_of(const SourceFlags& given) {
  const auto& [binaries, arguments, name] = given.binaries;
  for (const BuildSource* build : {&given.ctest, &given.meson}) {
    if (build->folder.empty() && (build->config || build->filter != BuildFilter{}))
      throw bad_input("the --{0}-* options need --{0} BUILD_DIR", build->key());
  }
  const bool is_meson = !given.meson.folder.empty();
  if (is_meson && !given.ctest.folder.empty())
    throw bad_input("give --ctest or --meson, or list both under \"targets\" in the config");
  if (const BuildSource& build = is_meson ? given.meson : given.ctest; !build.folder.empty()) {
    if (binaries.empty() && arguments.empty() && !name) return build;
    throw bad_input("--{} takes every command from {}, so give no binary, --name or arguments",
                    build.key(), is_meson ? "Meson" : "CTest");
  }
  if (name && binaries.size() != 1) throw bad_input("--name needs exactly one binary");
  if (!arguments.empty() && binaries.empty())
    throw bad_input("the arguments after -- need a binary before it");
  return given.binaries;
}

MeasureRequest request_of(MeasureRequest request, TestSource source,
                          const std::vector<std::string>& env) {
  request.tests.source = std::move(source);
  for (const std::string& entry : env) {
    const auto sign = entry.find('=');
    if (sign == 0 || sign == std::string::npos) throw bad_input("--env {}: give NAME=VALUE", entry);
    request.tests.overrides.env[entry.substr(0, sign)] = entry.substr(sign + 1);
  }
  // The id of a series selects its tests.
  for (const std::string& filter : std::vector(request.tests.filters)) {
    if (filter.find(size_placeholder) != std::string::npos)
      request.tests.filters.push_back(replace_all(filter, size_placeholder, "[0-9]*"));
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

std::function<TestSource()> add_source_flags(Flags& flags) {
  auto& given = flags.make<SourceFlags>();
  flags.operands("BINARY",
                 "Test programs (default: the config's targets); their arguments go after --",
                 given.binaries.binaries);
  flags.option("--name", "NAME", "The binary's target name (default: its file name)",
               given.binaries.name);
  add_build_flags(flags, given.ctest, given.meson);
  return [&given, &arguments = flags.arguments()] {
    given.binaries.arguments = arguments;
    return source_of(given);
  };
}

std::function<MeasureRequest()> add_measure_flags(Flags& flags, ProjectPaths& paths) {
  auto& request = flags.make<MeasureRequest>();
  auto& env = flags.make<std::vector<std::string>>();
  TargetOverrides& overrides = request.tests.overrides;
  const auto source = add_source_flags(flags);
  flags.section("Measuring");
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
  flags.option("--working-directory", "DIR", "Where the tests run", overrides.working_directory);
  flags.option("--sizes", "N,N,...", "Run once for each size, which replaces {n} in the arguments",
               [&overrides](const std::string& text) { overrides.sizes = parse_sizes(text); });
  flags.list("--env", "NAME=VALUE", "Set a variable for the tests; may be repeated", env);
  flags.list("--other-target", "NAME",
             "A target of this baseline that another run measures; may be repeated",
             request.tests.other_targets, ';');
  flags.option("--variant", "NAME", "Keep this build's records apart from those of other builds",
               [&request](const std::string& name) { request.tests.variant = name; });
  flags.section("Options");
  add_project_flags(flags, paths, request.tests.filters);
  return [&request, &env, source] { return request_of(request, source(), env); };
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
