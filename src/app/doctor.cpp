#include <algorithm>
#include <cstdio>

#include "app/commands.h"
#include "app/ctest.h"
#include "discover/plan.h"
#include "exec/collect.h"
#include "exec/measure.h"
#include "model/selection.h"
#include "os/child.h"
#include "report/log_safe.h"
#include "util/text.h"

namespace grindgate {
namespace {

class Checklist {
 public:
  static void passed(const std::string& text) { print("ok", text); }
  static void advise(const std::string& text) { print("note", text); }
  void failed(const std::string& text) {
    print("PROBLEM", text);
    ++problems_;
  }
  std::size_t problems() const { return problems_; }

 private:
  static void print(std::string_view mark, const std::string& text) {
    for (const auto line : split(text, '\n'))
      fmt::print("{}\n", log_safe(fmt::format("{:8} {}", std::exchange(mark, ""), line)));
    std::fflush(stdout);
  }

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
  const Program program = discover(target);
  const std::string kind =
      program.framework == nullptr
          ? "one plain program"
          : counted(program.cases.size(), std::string(program.framework->title) + " case");
  const TestResult test =
      context ? try_first_test(program, *context) : TestResult{.outcome = Outcome::skipped};
  if (has_error(test)) {
    list.failed(
        fmt::format("{}{}{}: {}", target.name, test.id.empty() ? "" : "::", test.id, test.cause));
  } else {
    Checklist::passed(
        fmt::format("{}: {}{}", target.name, kind,
                    test.outcome == Outcome::measured ? "; a trial run was measured" : ""));
  }
  for (const std::string& notice : program.notices) Checklist::advise(notice);
}

}  // namespace

ExitCode doctor_command(const Options& options) {
  const DeferredInterrupts interrupts;
  const Project project = load_project(options);
  Checklist list;
  const auto attempt = [&](const std::string& subject, const auto& check) {
    try {
      check();
    } catch (const Error& error) {
      if (DeferredInterrupts::is_pending()) throw;
      list.failed(subject + error.what());
    }
  };
  if (!project.config_path.empty()) Checklist::passed(project.config_path.string());
  if (project.baseline)
    Checklist::passed(project.baseline_path.string() + ": " +
                      counted(project.baseline->tests.size(), "test"));

  const auto index = make_code_index("");
  std::optional<ExecContext> context;
  attempt("", [&] {
    const ExecContext found{find_installation(options.valgrind.value_or(project.config.valgrind)),
                            *index, 1, [](const Progress&) {}};
    Checklist::passed(fmt::format("Valgrind {} at {}", found.installation.valgrind_version,
                                  found.installation.valgrind));
    Target trivial;
    trivial.command = {"true"};
    const TestResult test = try_first_test(discover(trivial), found);
    if (has_error(test))
      throw refusal("the probe does not work under this Valgrind: {}\n{}", test.cause, test.output);
    Checklist::passed("the probe in " + found.installation.probes.string());
    context.emplace(found);
  });

  const auto has_command = [](const Target& target) { return !target.command.empty(); };
  if (options.ctest || !options.operands.empty() ||
      std::ranges::any_of(project.config.targets, has_command)) {
    const Results results = with_workload(project, options, [&](const Workload& workload) {
      for (const Target& target : workload.targets)
        attempt(target.name + ": ", [&] { check_target(target, context, list); });
      return Results{.tests = workload.settled, .problems = workload.problems};
    });
    for (const std::string& problem : results.problems) list.failed(problem);
    for (const TestResult& test : results.tests) {
      if (has_error(test)) list.failed(test.id + ": " + test.cause);
    }
  }
  fmt::print("\n{}\n", list.problems() == 0 ? "No problem found."
                                            : counted(list.problems(), "problem") + " found.");
  return list.problems() == 0 ? ExitCode::passed : ExitCode::not_measured;
}

}  // namespace grindgate
