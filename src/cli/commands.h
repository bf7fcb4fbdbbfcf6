#pragma once

#include <functional>

#include "app/use_cases.h"
#include "cli/flags.h"

namespace grindgate {

struct Action {
  // Called once the flags are parsed.
  std::function<ExitCode(Console&)> run;
  // Called if parsing or `run` fails. It may be empty.
  std::function<void()> clean_up;
};

// Each declares a command's flags. It has a file in cli/ and a row in the table in main.cpp.
Action define_run(Flags& flags);
Action define_accept(Flags& flags);
Action define_compare(Flags& flags);
Action define_list(Flags& flags);
Action define_show(Flags& flags);
Action define_audit(Flags& flags);
Action define_record(Flags& flags);
Action define_history(Flags& flags);
Action define_bisect(Flags& flags);
Action define_import(Flags& flags);
Action define_init(Flags& flags);
Action define_doctor(Flags& flags);
// `commands` is read when the action runs.
Action define_generate(Flags& flags, const std::vector<CommandHelp>& commands);

}  // namespace grindgate
