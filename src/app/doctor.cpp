#include <algorithm>

#include "app/project.h"
#include "app/use_cases.h"
#include "discover/discover.h"
#include "discover/plan.h"
#include "exec/collect.h"
#include "exec/measure.h"
#include "model/selection.h"
#include "os/child.h"
#include "report/commands_text.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Prints each check as it is made, and counts the problems.
class Checklist {
 public:
  explicit Checklist(Console& console) : console_(console) {}

  void passed(const std::string& text) { console_.print(check_text(CheckResult::ok, text)); }
  void advise(const std::string& text) { console_.print(check_text(CheckResult::note, text)); }
  void failed(const std::string& text) {
    console_.print(check_text(CheckResult::problem, text));
    ++problems_;
  }
  std::size_t problems() const { return problems_; }

 private:
  Console& console_;
  std::size_t problems_ = 0;
};

// Some errors, such as debug information that Valgrind cannot read, show only in a real run.
TestResult try_first_test(const Program& program, const ExecContext& context) {
  const auto first = std::ranges::find(program.cases, false, &Case::disabled);
  if (first == program.cases.end()) return {.cause = "all its tests are disabled"};
  const TempFolder folder("/tmp/grindgate-XXXXXX");
  return measure({{first->name, &program, &*first}}, context, folder.path()).tests.at(0);
}

void check_target(const Target& target, const std::optional<ExecContext>& context,
                  Checklist& list) {
  const Program program =
      inspect(target.sizes.empty() ? target : at_size(target, target.sizes[0]), {});
  const std::string kind =
      !target.inputs.empty() ? counted(program.cases.size(), "input")
      : program.framework == nullptr
          ? "one plain program"
          : counted(program.cases.size(), std::string(program.framework->title) + " case");
  const TestResult test =
      context ? try_first_test(program, *context) : TestResult{.outcome = Outcome::skipped};
  if (has_error(test)) {
    list.failed(
        fmt::format("{}{}{}: {}", target.name, test.id.empty() ? "" : "::", test.id, test.cause));
  } else {
    list.passed(fmt::format("{}: {}{}", target.name, kind,
                            test.outcome == Outcome::measured ? "; a trial run was measured" : ""));
  }
  for (const std::string& warning : test.warnings) list.advise(target.name + ": " + warning);
  for (const std::string& notice : program.notices) list.advise(notice);
}

}  // namespace

ExitCode check_setup(const ProjectPaths& paths, const MeasureRequest& request, Console& console) {
  const DeferredInterrupts interrupts;
  const Project project = load_project(paths);
  Checklist list(console);
  const auto attempt = [&](const std::string& subject, const auto& check) {
    try {
      check();
    } catch (const Error& error) {
      if (DeferredInterrupts::is_pending()) throw;
      list.failed(subject + error.what());
    }
  };
  if (!project.config_path.empty()) list.passed(project.config_path.string());
  if (project.baseline)
    list.passed(project.baseline_path.string() + ": " +
                counted(project.baseline->tests.size(), "test"));

  const auto index = make_code_index("");
  std::optional<ExecContext> context;
  attempt("", [&] {
    const ExecContext found{find_installation(request.valgrind.value_or(project.config.valgrind)),
                            *index, 1, [](const Progress&) {}};
    list.passed(fmt::format("Valgrind {} at {}", found.installation.valgrind_version,
                            found.installation.valgrind));
    Target trivial;
    trivial.command = {"true"};
    const TestResult test = try_first_test(inspect(trivial, {}), found);
    if (has_error(test))
      throw refusal("the probe does not work under this Valgrind: {}\n{}", test.cause, test.output);
    list.passed("the probe in " + found.installation.probes.string());
    context.emplace(found);
  });

  const BinarySource* binaries = request.tests.binaries();
  const auto has_command = [](const Target& target) { return !target.command.empty(); };
  if (binaries == nullptr || !binaries->binaries.empty() || !project.config.builds.empty() ||
      std::ranges::any_of(project.config.targets, has_command)) {
    const Results results =
        with_workload({project.config, request.tests, {}}, [&](const Workload& workload) {
          for (const Target& target : workload.targets)
            attempt(target.name + ": ", [&] { check_target(target, context, list); });
          return Results{.tests = workload.settled, .problems = workload.problems};
        });
    for (const std::string& problem : results.problems) list.failed(problem);
    for (const TestResult& test : results.tests) {
      if (has_error(test)) list.failed(test.id + ": " + test.cause);
    }
  }
  console.print(checks_summary(list.problems()));
  return list.problems() == 0 ? ExitCode::passed : ExitCode::not_measured;
}

}  // namespace grindgate
