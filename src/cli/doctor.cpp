#include "cli/commands.h"
namespace grindgate {
ExitCode doctor_command(const Options&) { throw bad_input("not written yet"); }
}  // namespace grindgate
