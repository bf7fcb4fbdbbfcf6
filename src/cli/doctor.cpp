#include "cli/commands.h"
#include "cli/shared_flags.h"

namespace grindgate {

Action define_doctor(Flags& flags) {
  auto& paths = flags.make<ProjectPaths>();
  const auto measure = add_measure_flags(flags, paths);
  return {[&paths, measure](Console& console) { return check_setup(paths, measure(), console); }};
}

}  // namespace grindgate
