#include <algorithm>

#include "cli/commands.h"
#include "cli/publish.h"
#include "cli/stored_results.h"

namespace grindgate {

ExitCode compare_command(const Options& options) {
  OutputFolder out(options, kept_by_compare(options));
  const Project project = load_project(options);
  StoredResults stored = load_stored(options.operands, project.out);

  const std::filesystem::path own = project.out / results_name;
  const auto is_own = [&](const std::filesystem::path& file) {
    std::error_code absent;
    return std::filesystem::equivalent(file, own, absent);
  };
  if (std::ranges::none_of(stored.parts, is_own, &Part::file)) {
    out.release_results();
  } else if (stored.parts.size() > 1) {
    throw bad_input(
        "the joined results would replace {}, which is one of their parts; choose another --out",
        own.string());
  }
  const Results results = join_stored(std::move(stored)).results;
  return publish(verdict_on(project, options, results, options.filters), results, out);
}

}  // namespace grindgate
