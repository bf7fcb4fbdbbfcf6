#include "cli/commands.h"
#include "cli/shared_flags.h"

namespace grindgate {

Action define_init(Flags& flags) {
  auto& request = flags.make<InitRequest>();
  const auto measure = add_measure_flags(flags, request.paths);
  flags.flag("--force", "Replace a config and baseline that exist", request.force);
  return {[&request, measure](Console& console) {
    request.measure = measure();
    const BinarySource* source = request.measure.tests.binaries();
    if (source != nullptr && source->binaries.empty())
      throw bad_input("name the test binaries, or give --ctest or --meson BUILD_DIR");
    if (request.measure.shard) throw bad_input("init measures all tests, so it takes no --shard");
    return init_project(request, console);
  }};
}

}  // namespace grindgate
