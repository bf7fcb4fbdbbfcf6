#include "exec/import.h"
#include "app/commands.h"
#include "app/output_folder.h"
#include "exec/collect.h"
#include "report/log_safe.h"
#include "store/json.h"
#include "util/text.h"

namespace grindgate {

ExitCode import_command(const Options& options) {
  OutputFolder out(options);
  if (options.name && clean_line(*options.name) != *options.name)
    throw bad_input("--name must be one line of plain text");
  Results results =
      import_profiles(options.operands, options.name, *make_code_index(""), out.scratch());
  out.keep_profiles(results);
  out.write(results_name, results_to_json(results));
  for (const TestResult& test : results.tests) fmt::print("{}\n", log_safe(test.id));
  fmt::print("Imported {} into {}. Next: grindgate show TEST, compare or accept.\n",
             counted(results.tests.size(), "test"), log_safe((out.path() / results_name).string()));
  return ExitCode::passed;
}

}  // namespace grindgate
