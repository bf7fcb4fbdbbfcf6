#include "exec/import.h"
#include "app/output.h"
#include "app/use_cases.h"
#include "exec/collect.h"
#include "report/commands_text.h"
#include "store/json.h"
#include "util/text.h"

namespace grindgate {

ExitCode import_files(const ImportRequest& request, Console& console) {
  OutputFolder out = open_output(request.paths);
  if (request.id && clean_line(*request.id) != *request.id)
    throw bad_input("--name must be one line of plain text");
  Results results = import_profiles(request.files, request.id, *make_code_index(""), out.scratch());
  out.keep_profiles(results);
  out.write(results_name, results_to_json(results));
  console.print(import_text(results, out.path() / results_name));
  return ExitCode::passed;
}

}  // namespace grindgate
