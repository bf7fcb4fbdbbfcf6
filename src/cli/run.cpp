#include "cli/commands.h"
#include "cli/shared_flags.h"

namespace grindgate {
namespace {

struct AgainstFlags {
  std::optional<std::string> ref;
  std::optional<std::string> build_command;
};

std::optional<MergeBaseRequest> merge_base_request(const AgainstFlags& given,
                                                   const ProjectPaths& paths) {
  if (!given.ref && !given.build_command) return std::nullopt;
  if (!given.ref) throw bad_input("--build-command needs --against, such as --against main");
  if (paths.baseline) throw bad_input("--against measures its own baseline; leave out --baseline");
  return MergeBaseRequest{*given.ref, given.build_command};
}

}  // namespace

Action define_run(Flags& flags) {
  auto& request = flags.make<RunRequest>();
  auto& against = flags.make<AgainstFlags>();
  const auto measure = add_measure_flags(flags, request.paths);
  flags.section("Comparing");
  flags.option("--against", "REF",
               "Compare with the merge base of this commit: its record, or a new build",
               against.ref);
  flags.option("--build-command", "CMD", "The shell command that builds the merge base's tests",
               against.build_command);
  add_report_flags(flags, request.report);
  flags.section("Saving time and disk");
  const auto& cache = add_cache_flag(flags);
  auto& fail_fast = flags.make<bool>();
  flags.flag("--fail-fast", "Stop at the first test that fails the gate", fail_fast);
  flags.choice("--keep-profiles", "Whose profiles stay (default: all)", {"all", "changed", "none"},
               [&request](const std::string& name) {
                 request.report.keep_profiles = named_in<KeepProfiles>(keep_profiles_names, name);
               });
  flags.section("Options");
  flags.flag("--cdash", "Also print the totals as CTest measurements", request.cdash);
  return {[&request, &against, &cache, &fail_fast, measure](Console& console) {
            request.against = merge_base_request(against, request.paths);
            request.measure = measure();
            request.measure.cache = cache;
            request.measure.fail_fast = fail_fast;
            return run_gate(request, console);
          },
          [&flags] { remove_stale_reports(typed_paths(flags)); }};
}

}  // namespace grindgate
