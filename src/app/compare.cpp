#include <algorithm>
#include <future>

#include "app/against.h"
#include "app/commands.h"
#include "app/publish.h"
#include "app/stored_results.h"

namespace grindgate {

ExitCode compare_command(const Options& options) {
  OutputFolder out(options, kept_by_compare(options));
  // Parsing the results and the baseline is most of the time that this takes.
  auto loading = std::async(std::launch::async, load_stored, options.operands, out.path());
  Project project = load_project(options);
  StoredResults stored = loading.get();

  const auto is_own = [&](const Part& part) { return is_in(project.out, part); };
  if (std::ranges::none_of(stored.parts, is_own)) {
    out.release_results();
  } else if (stored.parts.size() > 1) {
    throw bad_input(
        "the joined results would replace {}, which is one of their parts; choose another --out",
        (project.out / results_name).string());
  }
  use_stored_base(project, options, stored, out);
  const Results results = join_stored(std::move(stored)).results;
  return publish(project, options, results, out, options.filters);
}

}  // namespace grindgate
