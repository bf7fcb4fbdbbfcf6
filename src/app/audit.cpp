#include "judge/audit.h"

#include <algorithm>

#include "app/output.h"
#include "app/project.h"
#include "app/project_code.h"
#include "app/use_cases.h"
#include "config/writer.h"
#include "os/child.h"
#include "report/audit_text.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {

ExitCode audit_results(const AuditRequest& request, Console& console) {
  const DeferredInterrupts interrupts;
  const ProjectPaths& paths = request.results.paths;
  StoredResults stored = load_and_announce(request.results, console);
  auto base = paths.baseline ? std::nullopt : load_base_beside(stored, output_path(paths));
  const Joined joined = join_stored(std::move(stored));
  const Results& results = joined.results;
  if (results.tests.empty() && !joined.errors.empty()) throw bad_input("{}", joined.errors.back());
  Project project = load_project(paths, architecture_of(results));
  if (base) project.compare_with_base(std::move(*base));
  if (project.baseline_named && !project.baseline)
    throw bad_input("the baseline {} does not exist", project.baseline_path.string());

  const CodeListing code = list_project_code(project.config, {request.source}, results);
  const Audit audit =
      audit_gate({results, project.baseline ? *project.baseline : results, project.config.budgets,
                  code, request.results.filters, request.product});
  if (audit.tests.empty())
    throw refusal("the results have no {}test to audit",
                  request.results.filters.empty() ? "" : "such ");
  if (!request.product.empty() && audit.files.empty())
    throw bad_input("--product {} matches no source file; paths start at the repository's root",
                    join(request.product, " "));
  if (!project.baseline)
    console.print("There is no baseline, so this assumes that these results become one.\n");

  std::vector<std::string> patterns = audit.subset;
  std::ranges::transform(patterns, patterns.begin(), glob_escape);
  AuditLayout layout{console.terminal(), request.all, filter_text(patterns)};
  layout.terminal.cuts = console.is_terminal() && !request.all;
  console.print('\n' + audit_text(audit, layout));
  return ExitCode::passed;
}

}  // namespace grindgate
