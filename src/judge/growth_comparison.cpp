#include "judge/growth_comparison.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "judge/growth_fit.h"

namespace grindgate {
namespace {

using Tests = std::vector<const TestResult*>;
using KnownCosts = std::vector<std::optional<double>>;

constexpr std::size_t most_curves = 8;

const Site* same_site(const TestResult& test, const Site& site) {
  const auto name = [](const Site& one) { return std::tie(one.object, one.function); };
  const auto& sites = test.attribution.sites;
  const auto found = std::ranges::lower_bound(sites, name(site), {}, name);
  return found != sites.end() && name(*found) == name(site) ? &*found : nullptr;
}

// A term counts if it adds a tenth of the amount in the metric's noise floor. The percentage in it
// does not apply, because a term that matters may be tiny beside the rest of the test.
double noise_of(const Limit& limit) {
  double noise = 2;
  for (const Margin& margin : limit.noise_floor.value_or(std::vector<Margin>{})) {
    if (!margin.relative) noise = std::max(noise, margin.amount / 10);
  }
  return noise;
}

GrowthRange highest(const GrowthRange& a, const GrowthRange& b) {
  const auto proved = [](const GrowthRange& one) { return std::pair(one.least, !one.is_between); };
  GrowthRange range = proved(a) >= proved(b) ? a : b;
  range.most = std::max(a.most, b.most);
  return range;
}

class GrowthJudge {
 public:
  GrowthJudge(const Metric& metric, const Limit& limit, const std::vector<std::uint64_t>& sizes,
              const Tests& tests, const Tests& entries)
      : metric_(metric),
        limit_(limit),
        sizes_(sizes),
        tests_(tests),
        entries_(entries),
        noise_(noise_of(limit)) {}

  GrowthComparison run() {
    found_.total = curve_of(nullptr);
    found_.growth = found_.total.growth;
    found_.growth_before = baseline_growth();
    found_.limit = limit_.growth;
    if (!found_.limit && found_.growth_before) {
      found_.limit = found_.growth_before->most;
      found_.limit_is_baseline = true;
    }
    if (found_.limit == Growth::faster) found_.limit.reset();

    set_status(found_.total);
    for (const Site& site : tests_.back()->attribution.sites) add_function(site);
    const auto rank = [](const GrowthCurve& curve) {
      return std::tuple(curve.status, curve.growth.least, curve.costs.back());
    };
    std::ranges::stable_sort(found_.functions, std::greater(), rank);
    if (found_.functions.size() > most_curves) found_.functions.resize(most_curves);
    found_.status = found_.first_curve().status;
    if (limit_.severity == Severity::warn) found_.status = std::min(found_.status, Status::warned);
    return std::move(found_);
  }

 private:
  // What a site costs in a test, or the whole test if the site is null.
  std::optional<double> cost_in(const TestResult* test, const Site* site) const {
    if (test == nullptr) return std::nullopt;
    const auto total = value_of(metric_, test->counters);
    if (site == nullptr || !total) return total;
    if (const Site* same = same_site(*test, *site)) return same->costs[metric_.cost];
    if (const auto ir = small_ir(test->attribution, *site); ir && metric_.cost == Cost::ir)
      return *ir;
    return test->attribution.cutoff[metric_.cost] == 0 ? std::optional(0.0) : std::nullopt;
  }

  KnownCosts costs_in(const Tests& tests, const Site* site) const {
    KnownCosts costs;
    for (const TestResult* test : tests) costs.push_back(cost_in(test, site));
    return costs;
  }

  // With `like`, only at the sizes at which that is known too.
  CostsBySize known(const KnownCosts& costs, const KnownCosts* like = nullptr) const {
    CostsBySize points;
    for (std::size_t i = 0; i < sizes_.size(); ++i) {
      if (const auto cost = costs[i]; cost && (like == nullptr || (*like)[i]))
        points.push_back({static_cast<double>(sizes_[i]), *cost});
    }
    return points;
  }

  std::optional<GrowthRange> growth_of(const CostsBySize& costs) const {
    return costs.size() < fewest_sizes ? std::nullopt : std::optional(fit_growth(costs, noise_));
  }

  GrowthCurve curve_of(const Site* site) const {
    GrowthCurve curve{.costs = costs_in(tests_, site), .costs_before = costs_in(entries_, site)};
    curve.growth = growth_of(known(curve.costs)).value_or(GrowthRange{});
    curve.growth_before = growth_of(known(curve.costs_before));
    return curve;
  }

  // The highest class of the baseline's whole test and its functions.
  std::optional<GrowthRange> baseline_growth() const {
    if (!found_.total.growth_before) return std::nullopt;
    GrowthRange range = *found_.total.growth_before;
    const auto largest = std::find_if(entries_.rbegin(), entries_.rend(),
                                      [](const TestResult* entry) { return entry != nullptr; });
    for (const Site& site : (*largest)->attribution.sites)
      range = highest(range, growth_of(known(costs_in(entries_, &site))).value_or(GrowthRange{}));
    return range;
  }

  // A baseline lists few functions, and its sizes may have hidden a term. So a curve exceeds it
  // only if the change really brought the term, at the sizes that both have.
  bool is_new_since_baseline(const GrowthCurve& curve, Growth limit) const {
    const GrowthCurve& total = found_.total;
    const CostsBySize now = known(curve.costs, &total.costs_before);
    if (now.size() < fewest_sizes || fit_growth(now, noise_).most <= limit) return false;
    const bool may_be_as_before =
        !curve.costs_before.back() && entries_.back() != nullptr &&
        curve.costs.back() <=
            static_cast<double>(entries_.back()->attribution.cutoff[metric_.cost]);
    if (may_be_as_before) return false;
    const double change = excess_over(known(total.costs, &total.costs_before), limit) -
                          excess_over(known(total.costs_before), limit);
    return std::abs(change) > std::max(excess_over(now, limit) / 2, noise_);
  }

  void set_status(GrowthCurve& curve) const {
    const Growth limit = found_.limit.value_or(Growth::faster);
    if (curve.growth.most <= limit) return;
    if (found_.limit_is_baseline && !is_new_since_baseline(curve, limit)) return;
    curve.status = curve.growth.least > limit ? Status::broken : Status::warned;
  }

  // The line of the site's own work whose cost outgrew the limit most, between the largest sizes.
  void set_line(GrowthCurve& curve, const Site& site) const {
    const std::size_t last = sizes_.size() - 1;
    const Growth allowed = found_.limit.value_or(Growth::constant);
    const double ratio = growth_at(allowed, static_cast<double>(sizes_[last])) /
                         growth_at(allowed, static_cast<double>(sizes_[last - 1]));
    const Site* smaller = same_site(*tests_[last - 1], site);
    double most = 0;
    for (const LineCost& line : site.lines) {
      if (line.callee) continue;
      auto excess = static_cast<double>(line.costs[metric_.cost]);
      for (const LineCost& other : (smaller != nullptr ? *smaller : site).lines) {
        if (!other.callee && other.line == line.line && other.file == line.file)
          excess -= ratio * static_cast<double>(other.costs[metric_.cost]);
      }
      if (excess <= most) continue;
      most = excess;
      curve.file = line.file;
      curve.line = line.line;
    }
  }

  GrowthCurve::Forecast forecast_of(const GrowthCurve& curve) const {
    std::uint64_t size = 100'000;
    while (size < 10 * sizes_.back()) size *= 10;
    const CostsBySize own = known(curve.costs);
    CostsBySize rest = known(found_.total.costs, &curve.costs);
    for (std::size_t i = 0; i < rest.size(); ++i) rest[i].cost -= own[i].cost;
    // Work that comes in steps proves no class, though it is linear.
    const GrowthRange range = fit_growth(rest, noise_);
    const Growth of_rest = std::max(range.least, std::min(range.most, Growth::linear));
    const double cost = extrapolate(own, curve.growth.least, static_cast<double>(size));
    const double others = extrapolate(rest, of_rest, static_cast<double>(size));
    return {size, cost / (cost + std::max(others, 0.0))};
  }

  void add_function(const Site& site) {
    if (site.costs[metric_.cost] == 0) return;
    GrowthCurve curve = curve_of(&site);
    curve.function = site.function;
    curve.object = site.object;
    curve.file = site.file;
    curve.line = site.line;
    set_status(curve);
    set_line(curve, site);
    if (curve.status == Status::broken && !curve.growth.is_between)
      curve.forecast = forecast_of(curve);
    found_.growth = highest(found_.growth, curve.growth);
    found_.functions.push_back(std::move(curve));
  }

  const Metric& metric_;
  const Limit& limit_;
  const std::vector<std::uint64_t>& sizes_;
  const Tests& tests_;
  const Tests& entries_;
  const double noise_;
  GrowthComparison found_{.metric = &metric_};
};

}  // namespace

GrowthComparison compare_growth(const Metric& metric, const Limit& limit,
                                const std::vector<std::uint64_t>& sizes, const Tests& tests,
                                const Tests& entries) {
  return GrowthJudge(metric, limit, sizes, tests, entries).run();
}

}  // namespace grindgate
