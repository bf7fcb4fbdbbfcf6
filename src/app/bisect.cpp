#include <cmath>
#include <map>

#include "app/commit_samples.h"
#include "app/use_cases.h"
#include "history/search.h"
#include "judge/blame.h"
#include "judge/comparison.h"
#include "model/conditions.h"
#include "os/child.h"
#include "report/comparison_text.h"
#include "report/history_text.h"
#include "util/text.h"
#include "vcs/commits.h"

namespace grindgate {
namespace {

std::vector<HistoryCommit> commits_to_bisect(const Repository& repository,
                                             const BisectRequest& request) {
  const auto good = resolve_since(repository, request.good, request.bad);
  if (!good) throw bad_input("--good {}: no such tag is before {}", request.good, request.bad);
  auto commits = first_parents(repository, {.newest = request.bad, .oldest = *good});
  if (commits.size() < 2) throw bad_input("{} is not older than {}", request.good, request.bad);
  return commits;
}

const Sample& end_sample(CommitSamples& samples, std::size_t index, std::string_view which) {
  const Sample& sample = samples.at(index);
  if (sample.test) return sample;
  throw refusal("the {} commit, {}, has no figures: {}", which,
                samples.commits()[index].commit.substr(0, 10), sample.cause);
}

// The first metric whose limit the bad commit breaks and the good one does not.
std::pair<const Metric*, Limit> broken_limit(const BisectRequest& request, const Budgets& budgets,
                                             const TestResult& good, const TestResult& bad) {
  Limits limits = limits_for(budgets, bad.id);
  std::vector<std::string> figures;
  for (const Metric& metric : metrics()) {
    if (request.metric != nullptr ? &metric != request.metric : !limits.contains(&metric)) continue;
    Limit limit = limits[&metric];
    const auto at_good = compare_metric(metric, limit, good, nullptr);
    if (!at_good) continue;
    if (at_good->over_ceiling) limit.max.reset();
    const auto at_bad = compare_metric(metric, limit, bad, &good);
    if (!at_bad) continue;
    if (at_bad->over_ceiling || at_bad->over_increase) return {&metric, limit};
    const std::string applied = labelled_limits_text(*at_bad);
    figures.push_back(fmt::format("{} {} ({})", metric.label, values_text(*at_bad),
                                  at_good->over_ceiling ? "over its ceiling at both"
                                  : applied.empty()     ? "it has no limit"
                                                        : applied));
  }
  throw bad_input("{} breaks no limit between {} and {}: {}", bad.id, request.good, request.bad,
                  figures.empty() ? "it has no such metric" : join(figures, ", "));
}

// Finds the first record that breaks the limit. A bisection could miss it, if the test was later
// within its limit for a while. The records at which the metric moved are added to `points`.
Bracket narrow_by_records(const CommitSamples& samples, const Metric& metric, const Limit& limit,
                          const Sample& good, std::map<std::size_t, BisectPoint>& points) {
  constexpr double noticeable = 0.005;
  Bracket bracket{0, samples.commits().size() - 1};
  double shown = value_of(metric, good.test.value().counters).value_or(0);
  for (std::size_t i = 1; i < bracket.bad; ++i) {
    const auto counters = samples.recorded_counters(i);
    const auto comparison =
        counters ? compare_metric(metric, limit, {.counters = *counters}, &good.test.value())
                 : std::nullopt;
    if (!comparison) continue;
    (comparison->over_ceiling || comparison->over_increase ? bracket.bad : bracket.good) = i;
    if (std::abs(comparison->current - shown) <= shown * noticeable) continue;
    shown = comparison->current;
    points[i] = {samples.commits()[i], shown, true};
  }
  return bracket;
}

Bisection search_commits(const BisectRequest& request, const Budgets& budgets,
                         CommitSamples& samples) {
  const std::vector<HistoryCommit>& commits = samples.commits();
  const std::size_t last = commits.size() - 1;
  const Sample& bad = end_sample(samples, last, "bad");
  const Sample& good = end_sample(samples, 0, "good");
  if (const auto changes = differences(good.conditions.settings, bad.conditions.settings);
      !changes.empty())
    throw refusal("the two commits cannot be compared: {}", describe_differences(changes));
  if (good.test.value().parameter != bad.test.value().parameter) {
    throw refusal("the two commits cannot be compared: the parameter of {} was {}, and is now {}",
                  bad.test.value().id, good.test.value().parameter, bad.test.value().parameter);
  }
  const auto broken = broken_limit(request, budgets, good.test.value(), bad.test.value());
  const Metric& metric = *broken.first;
  const auto compare = [&](const Sample& sample, const Sample& with) {
    return sample.test && sample.conditions.settings == with.conditions.settings
               ? compare_metric(metric, broken.second, *sample.test, &with.test.value())
               : std::nullopt;
  };

  std::map<std::size_t, BisectPoint> points;
  const auto is_bad = [&](std::size_t i) -> std::optional<bool> {
    const Sample& sample = samples.at(i);
    const auto comparison = compare(sample, good);
    points[i] = {.commit = commits[i], .is_recorded = sample.is_recorded, .cause = sample.cause};
    if (!comparison) {
      if (sample.test) points[i].cause = "its figures cannot be compared";
      return std::nullopt;
    }
    points[i].value = comparison->current;
    return comparison->over_ceiling || comparison->over_increase;
  };
  is_bad(0);
  is_bad(last);
  const Bracket recorded = narrow_by_records(samples, metric, broken.second, good, points);
  // Records that do not fit a build are found out only if they were sampled.
  is_bad(recorded.good);
  is_bad(recorded.bad);
  const Bracket found = bisect_range(recorded, is_bad);

  const Sample& before = samples.at(found.good);
  const Sample& after = samples.at(found.bad);
  Bisection bisection{
      .id = bad.test.value().id,
      .since_good = compare(after, good).value(),
      .step = compare(after, before).value(),
      .toolchain_changes = differences(before.conditions.toolchain, after.conditions.toolchain),
      .builds = samples.builds()};
  bisection.step.blame =
      blame_for(metric, after.test.value().counters, after.test.value(), &before.test.value());
  for (auto& [index, point] : points) bisection.points.push_back(std::move(point));
  for (std::size_t i = found.good + 1; i <= found.bad; ++i)
    bisection.suspects.push_back(commits[i]);
  return bisection;
}

}  // namespace

ExitCode bisect_test(const BisectRequest& request, Console& console) {
  const DeferredInterrupts interrupts;
  const Project project = load_config(request.paths);
  const Repository repository(".");
  CommitSamples samples(repository, project, request, commits_to_bisect(repository, request),
                        console);
  Bisection bisection;
  try {
    bisection = search_commits(request, project.config.budgets, samples);
  } catch (const RecordsDoNotFit&) {
    bisection = search_commits(request, project.config.budgets, samples);
  }
  console.print(bisection_text(bisection, console.terminal()));
  return bisection.suspects.size() == 1 ? ExitCode::passed : ExitCode::not_measured;
}

}  // namespace grindgate
