#include "cli/commands.h"
namespace grindgate {
ExitCode init_command(const Options&) { throw bad_input("not written yet"); }
}  // namespace grindgate
