#include "exec/native.h"

#include <algorithm>

#include "discover/corpus.h"
#include "discover/sandbox.h"
#include "exec/outcome.h"

namespace grindgate {

bool passes_natively(const Job& job) {
  const Program& program = *job.test->program;
  const Case& wanted = *job.test->test_case;
  const Sandbox sandbox;
  const Target target = with_input(program.target, wanted);
  Arguments arguments(target.command.begin() + 1, target.command.end());
  if (program.framework != nullptr)
    arguments = program.framework->run_arguments(arguments, wanted, sandbox.report_path());
  Command command = sandbox.command(target, arguments);
  if (!target.standard_input.empty())
    command.argv.insert(command.argv.begin(),
                        {"/bin/sh", "-c", R"(exec "$@" <"$0")", target.standard_input});
  const auto [status, output] =
      run_and_capture(command, target.timeout, output_limit_for(target.rules));
  TestRun run{.plan = {&program}, .test_case = wanted, .status = status};
  run.output = output;
  run.report = sandbox.take_report();
  return passed_natively(run);
}

std::string with_native_result(const Job& job, bool passed) {
  std::string cause = job.report.message;
  cause.insert(std::min(cause.find('\n'), cause.size()),
               passed ? " (only under Valgrind: it passes natively)" : " (it fails natively too)");
  if (!passed || job.valgrind_crashed) return cause;
  return cause +
         "\nValgrind computes long double with only 64 bits, ignores rounding modes in most "
         "arithmetic, raises no floating-point exceptions, runs one thread at a time and is many "
         "times slower. If the test depends on one of these, make it skip itself when "
         "RUNNING_ON_VALGRIND (valgrind/valgrind.h) is true, or leave it out of the target.";
}

}  // namespace grindgate
