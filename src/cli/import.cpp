#include "cli/commands.h"
#include "cli/shared_flags.h"

namespace grindgate {

Action define_import(Flags& flags) {
  auto& request = flags.make<ImportRequest>();
  flags.operands("FILE", "callgrind.out.* and massif.out.* files", request.files,
                 Flags::Count::at_least_one);
  flags.option("--name", "ID", "The test's id", request.id);
  // Like every command it takes --filter, which has no effect here.
  add_project_flags(flags, request.paths, flags.make<std::vector<std::string>>());
  return {[&request](Console& console) { return import_files(request, console); }};
}

}  // namespace grindgate
