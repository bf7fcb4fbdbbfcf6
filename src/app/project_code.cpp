#include "app/project_code.h"

#include <set>

#include "discover/code_listing.h"
#include "discover/discover.h"
#include "exec/sources.h"
#include "model/sizes.h"
#include "os/child.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"
#include "vcs/git_command.h"

namespace grindgate {
namespace {

// Outside a repository there are none.
std::vector<std::string> tracked_sources(const std::string& root) {
  std::vector<std::string> sources;
  try {
    const std::string files = git_output(root, {"ls-files", "-z"});
    for (const std::string_view file : split(files, '\0')) {
      if (glob_match_any({"*.c", "*.cc", "*.cpp", "*.cxx"}, std::string(file)))
        sources.push_back(clean_line(file));
    }
  } catch (const Error&) {
    if (DeferredInterrupts::is_pending()) throw;
  }
  return sources;
}

}  // namespace

CodeListing list_project_code(const Config& config, const TestRequest& request,
                              const Results& results) {
  const Workspace workspace;
  std::vector<Target> targets;
  try {
    targets = find_workload({config, request, workspace}).targets;
  } catch (const Error& error) {
    // Only the config's own targets may be absent, as they are where results were only downloaded.
    if (DeferredInterrupts::is_pending() || request.build() != nullptr) throw;
    if (!config.builds.empty()) return {.gaps = {clean_line(error.what())}};
  }
  std::set<std::string> measured;
  for (const TestResult& test : results.tests) {
    if (test.outcome == Outcome::measured) measured.insert(target_of(without_size(test.id)));
  }
  std::erase_if(targets, [&](const Target& target) { return !measured.contains(target.name); });

  const auto index = make_code_index("");
  CodeListing listing = list_code(targets, workspace, *index);
  for (const std::string& name : measured) {
    if (!listing.objects_of.contains(name))
      listing.gaps.push_back(name +
                             ": its program is not in the config; name it, or its build folder");
  }
  listing.sources = tracked_sources(index->root());
  return listing;
}

}  // namespace grindgate
