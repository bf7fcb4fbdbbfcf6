#include <algorithm>

#include <filesystem>

#include "app/output.h"
#include "app/project.h"
#include "app/use_cases.h"
#include "judge/judge.h"
#include "os/files.h"
#include "report/flame_files.h"
#include "report/profile_text.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

using Candidates = std::vector<const TestResult*>;

std::string case_name_of(const std::string& id) {
  const auto colons = id.find("::");
  return colons == std::string::npos ? id : id.substr(colons + 2);
}

template <typename Accept>
Candidates tests_whose_id(const Candidates& tests, Accept accept) {
  Candidates found;
  for (const TestResult* test : tests) {
    if (accept(test->id)) found.push_back(test);
  }
  return found;
}

std::string candidate_lines(const Candidates& tests) {
  constexpr std::size_t most = 10;
  std::string lines;
  for (std::size_t i = 0; i < std::min(tests.size(), most); ++i) {
    lines += "\n  " + clean_line(tests[i]->id);
  }
  if (tests.size() > most) lines += "\n  and " + counted(tests.size() - most, "more test");
  return lines;
}

// An id wins over a case's name, and both over a pattern.
const TestResult& test_named(const Candidates& tests, const std::string& name) {
  auto found = tests_whose_id(tests, [&](const auto& id) { return id == name; });
  if (found.empty()) {
    found = tests_whose_id(tests, [&](const auto& id) { return case_name_of(id) == name; });
  }
  if (found.empty()) {
    found = tests_whose_id(tests, [&](const auto& id) {
      return glob_match(name, id) || glob_match(name, case_name_of(id));
    });
  }
  // A pattern such as "*" means tests, unless it matches nothing else.
  const auto is_setup = [](const TestResult* test) { return is_setup_id(test->id); };
  if (!std::ranges::all_of(found, is_setup)) std::erase_if(found, is_setup);
  if (found.size() == 1) return *found[0];
  if (found.size() > 1) {
    throw bad_input("\"{}\" matches {}; name one of them:{}", name, counted(found.size(), "test"),
                    candidate_lines(found));
  }
  const auto like = tests_whose_id(
      tests, [part = lower_case(name)](const auto& id) { return contains(lower_case(id), part); });
  if (!like.empty()) {
    throw bad_input("\"{}\" matches no test; did you mean:{}", name, candidate_lines(like));
  }
  throw bad_input("\"{}\" matches no test; the results have {}{}", name,
                  tests.empty() ? "none" : "these:", candidate_lines(tests));
}

// Relative where it lies inside the current directory.
std::filesystem::path path_to_print(const std::filesystem::path& path) {
  const auto whole = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  const auto relative = std::filesystem::proximate(whole);
  return *relative.begin() == ".." ? whole : relative;
}

// The graph compares the test with the entry that "grindgate compare" would judge it against.
void write_flame_graph(const ShowRequest& request, const std::string& file, const Results& results,
                       const TestResult& test, std::optional<Results> base, Console& console) {
  Project project = load_project(request.results.paths, architecture_of(results));
  if (base) project.compare_with_base(std::move(*base));
  if (project.baseline_named && !project.baseline)
    throw bad_input("the baseline {} does not exist", project.baseline_path.string());
  const Verdict verdict = judge(results, project.baseline_or_null(), project.config.budgets, {});
  const TestResult* baseline = nullptr;
  for (const TestVerdict* judged : verdict.tests_and_setups()) {
    if (judged->result == &test) baseline = compared_baseline(*judged);
  }

  const Metric& metric = metric_of(request.cost.value_or(Cost::ir));
  const auto graph = flame_graph(metric.cost, test, baseline);
  if (!graph) {
    throw bad_input(
        "{} has no flame graph of {}: {}", clean_line(test.id), metric.label,
        count_of(metric, test.counters) ? "that figure is zero" : "that was not measured");
  }
  write_atomically(file, lower_case(file).ends_with(".svg") ? flame_svg(*graph, test.id)
                                                            : folded_stacks(*graph));
  console.print(fmt::format("Wrote {}: the {} of {}{}.\n", clean_line(file), metric.label,
                            clean_line(test.id),
                            !graph->is_differential    ? ""
                            : project.baseline_is_base ? ", against the merge base"
                                                       : ", against the baseline"));
  for (const std::string& note : flame_notes(*graph)) console.print(note + '\n');
}

}  // namespace

ExitCode show_test(const ShowRequest& request, const std::string& name, Console& console) {
  if (request.cost && !request.flame) throw bad_input("--cost needs --flame FILE");
  const ProjectPaths& paths = request.results.paths;
  const auto out = output_path(paths);
  StoredResults stored = load_and_announce(request.results, console);
  auto base = request.flame && !paths.baseline ? load_base_beside(stored, out) : std::nullopt;
  const Joined joined = join_stored(std::move(stored));
  const Results& results = joined.results;
  // One shard is enough to show its tests, so an error in joining matters only if nothing was read.
  if (results.tests.empty() && !joined.errors.empty()) throw bad_input("{}", joined.errors.back());
  Candidates tests;
  const auto& filters = request.results.filters;
  for (const auto* list : {&results.tests, &results.setups}) {
    for (const TestResult& test : *list) {
      if (filters.empty() || glob_match_any(filters, test.id)) tests.push_back(&test);
    }
  }
  const TestResult& test = test_named(tests, name);

  if (request.flame) {
    write_flame_graph(request, *request.flame, results, test, std::move(base), console);
    return ExitCode::passed;
  }
  Terminal terminal = console.terminal();
  terminal.cuts = console.is_terminal();
  console.print('\n' + profile_report(test, load_detail(out, test),
                                      path_to_print(out / test.profiles), terminal));
  return ExitCode::passed;
}

}  // namespace grindgate
