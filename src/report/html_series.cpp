#include "report/html_series.h"

#include <span>

#include "report/series_text.h"
#include "report/text_width.h"
#include "report/wording.h"

namespace grindgate {
namespace {

constexpr std::size_t most_series = 500;
constexpr std::size_t most_series_with_curves = 100;

Packer::Value pack_curve(Packer& p, const SeriesVerdict& series, const GrowthComparison& comparison,
                         const GrowthCurve& curve) {
  const auto pack_cost = [](std::optional<double> cost) { return Packer::number(cost); };
  const bool is_over = curve.status != Status::unchanged;
  return p.object(
      {{"name", p.text(shorten(curve.function, 300))},
       {"place", p.text(shorten(place_of(curve.file, curve.line, curve.object), 300))},
       {"status", p.text(name_in(status_names, curve.status))},
       {"growth", p.text(growth_text(curve.growth))},
       {"growthBefore", p.text(curve.growth_before ? growth_text(*curve.growth_before) : "")},
       {"finding", p.text(is_over ? curve_text(series, comparison, curve) : "")},
       {"costs", Packer::list(curve.costs, pack_cost)},
       {"costsBefore", Packer::list(curve.costs_before, pack_cost)}});
}

Packer::Value pack_growth(Packer& p, const SeriesVerdict& series,
                          const GrowthComparison& comparison) {
  std::vector<const GrowthCurve*> curves = {&comparison.total};
  for (const GrowthCurve& curve : comparison.functions) curves.push_back(&curve);
  return p.object({{"metric", p.text(comparison.metric->key)},
                   {"heading", p.text(growth_heading(comparison))},
                   {"status", p.text(name_in(status_names, comparison.status))},
                   {"curves", Packer::list(curves, [&](const GrowthCurve* curve) {
                      return pack_curve(p, series, comparison, *curve);
                    })}});
}

}  // namespace

Packer::Value pack_series(Packer& p, const Verdict& verdict) {
  std::size_t count = 0;
  const auto pack = [&](const SeriesVerdict& series) {
    const std::span plotted(series.comparisons.data(),
                            ++count <= most_series_with_curves ? series.comparisons.size() : 0);
    return p.object(
        {{"id", p.text(shorten(series.id, 2000))},
         {"state", p.text(name_in(test_state_names, series.state))},
         {"summary", p.text(summary_of(series))},
         {"advice", p.text(advice_for(series))},
         {"reproduce", p.text(reproduce_series(series))},
         {"sizes",
          Packer::list(series.sizes, [](std::uint64_t size) { return Packer::number(size); })},
         {"growths", Packer::list(plotted, [&](const GrowthComparison& comparison) {
            return pack_growth(p, series, comparison);
          })}});
  };
  return Packer::list(std::span(verdict.series).first(std::min(verdict.series.size(), most_series)),
                      pack);
}

}  // namespace grindgate
