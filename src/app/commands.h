#pragma once

#include "app/options.h"
#include "util/error.h"

namespace grindgate {

// Each is one file here and one row of the table in main.cpp.
ExitCode run_command(const Options& options);
ExitCode accept_command(const Options& options);
ExitCode compare_command(const Options& options);
ExitCode list_command(const Options& options);
ExitCode show_command(const Options& options);
ExitCode import_command(const Options& options);
ExitCode init_command(const Options& options);
ExitCode doctor_command(const Options& options);

}  // namespace grindgate
