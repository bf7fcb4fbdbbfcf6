#include "report/series_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/sizes.h"
#include "report/findings_text.h"
#include "report/text_width.h"
#include "report/wording.h"
#include "util/format.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace series_text {
namespace {

constexpr std::size_t most_curves = 3;

std::string describe(const TooFewSizes& cause) {
  if (cause.is_partial_run) return "this run has too few of its sizes to judge its growth";
  return fmt::format(
      "growth takes at least four sizes to judge, and it has {}{}", cause.measured,
      cause.measured < cause.listed ? " that were measured, are distinct and are above 0" : "");
}

std::string describe(const SizesUnknown&) {
  return "its ids only count the cases, and its parameters are not whole numbers; put the size in "
         "each case's name";
}

std::string describe(const SizesTooClose&) {
  return "its sizes are too close together to rule out a higher class";
}

std::string describe(const TooFewSizesInBaseline&) {
  return "the baseline has fewer than four of its sizes, so its growth is not compared";
}

std::string describe(const LimitedMetricNotMeasured& cause) {
  return grindgate::describe(Cause(cause));
}

// A share that is not exactly 0 or 1 must not be rounded to that.
std::string share_text(double share) {
  if (share > 0.995 && share < 1) return "over 99%";
  return fmt::format("{:.{}f}%", 100 * share, share < 0.001 ? 2 : share < 0.01 ? 1 : 0);
}

std::string how_it_grows(const SeriesVerdict& series) {
  std::vector<std::string> parts;
  for (const GrowthComparison& one : series.comparisons) {
    const bool is_steep = one.growth.least > Growth::linearithmic;
    if (!is_main(*one.metric) && !is_steep && (!one.limit || one.limit_is_baseline)) continue;
    const std::string& function = one.first_curve().function;
    parts.push_back(
        fmt::format("{} {}{}", one.metric->label, growth_text(one.growth),
                    is_steep && !function.empty() ? " in " + shorten(function, 70) : ""));
  }
  return join(parts, ", ");
}

}  // namespace
}  // namespace series_text

std::string series_cause_text(const SeriesCause& cause) {
  return std::visit([](const auto& one) { return series_text::describe(one); }, cause);
}

std::string growth_text(const GrowthRange& range) {
  std::string most(name_in(growth_names, range.most));
  if (range.is_between)
    return fmt::format("more than {}", growth_names.at(static_cast<std::size_t>(range.least) - 1));
  if (range.least == range.most) return most;
  // Work that comes in steps proves no class, and below n the difference hardly matters.
  if (range.most <= Growth::linear) return "at most " + most;
  return fmt::format("{} to {}", name_in(growth_names, range.least), most);
}

std::string growth_heading(const GrowthComparison& comparison) {
  std::string text =
      fmt::format("{}: {}", comparison.metric->label, growth_text(comparison.growth));
  if (!comparison.limit) return text;
  return fmt::format("{} ({} {})", text, comparison.limit_is_baseline ? "baseline" : "limit",
                     name_in(growth_names, *comparison.limit));
}

std::string curve_text(const SeriesVerdict& series, const GrowthComparison& comparison,
                       const GrowthCurve& curve) {
  const bool is_doubt = curve.status == Status::warned;
  std::string text = fmt::format(
      "{} {} as {}", curve.function.empty() ? "the whole test" : shorten(curve.function, 100),
      is_doubt ? "may grow" : "grows",
      is_doubt ? growth_text({curve.growth.most, curve.growth.most})
               : growth_text({curve.growth.least, curve.growth.least, curve.growth.is_between}));
  const auto& before = curve.costs_before;
  if (std::ranges::count(before, 0.0) == std::ssize(before)) {
    text += " (new)";
  } else if (curve.growth_before) {
    text += fmt::format(" (was {})", growth_text(*curve.growth_before));
  }
  const double total = comparison.total.costs.back().value_or(0);
  if (curve.function.empty() || total == 0) return text;
  text += fmt::format(": {} of the test at n={}",
                      series_text::share_text(curve.costs.back().value_or(0) / total),
                      format_count(series.sizes.back()));
  if (!curve.forecast) return text;
  const std::string share = series_text::share_text(curve.forecast->share);
  return fmt::format("{}, {}{} at n={} (extrapolated)", text,
                     share.starts_with("over") ? "" : "about ", share,
                     format_count(curve.forecast->size));
}

std::vector<const GrowthComparison*> deciding_growths(const SeriesVerdict& series) {
  std::vector<const GrowthComparison*> found;
  for (const Status status : {Status::broken, Status::warned}) {
    if (!found.empty()) break;
    for (const GrowthComparison& one : series.comparisons) {
      if (one.status == status) found.push_back(&one);
    }
  }
  return found;
}

std::vector<const GrowthCurve*> deciding_curves(const GrowthComparison& comparison) {
  std::vector<const GrowthCurve*> found = {&comparison.first_curve()};
  for (const GrowthCurve& curve : comparison.functions) {
    if (&curve != found[0] && curve.status == found[0]->status &&
        found.size() < series_text::most_curves)
      found.push_back(&curve);
  }
  return found;
}

std::string summary_of(const SeriesVerdict& series) {
  if (const auto deciding = deciding_growths(series); !deciding.empty()) {
    const GrowthComparison& first = *deciding.front();
    return growth_heading(first) + "; " + curve_text(series, first, first.first_curve());
  }
  return series.cause ? series_cause_text(*series.cause) : series_text::how_it_grows(series);
}

std::string advice_for(const SeriesVerdict& series) {
  if (!series.better_sizes.empty()) {
    return fmt::format("These sizes cannot tell the classes apart. Try sizes: [{}].",
                       fmt::join(series.better_sizes, ", "));
  }
  const auto breaks_rule = [](const GrowthComparison& one) {
    return one.status == Status::broken && !one.limit_is_baseline;
  };
  return std::ranges::any_of(series.comparisons, breaks_rule)
             ? "Accepting does not lift a growth limit: fix the code, or raise it in the config."
             : "";
}

std::string reproduce_series(const SeriesVerdict& series) {
  if (series.tests.empty()) return "";
  const TestResult& test = *series.tests.back();
  return replace_all(test.reproduce, shell_command({"--filter", glob_escape(test.id)}),
                     shell_command({"--filter", glob_of_series(series.id)}));
}

void write_series(TerminalWriter& writer, std::size_t indent, const SeriesVerdict& series) {
  if (series.cause) writer.paragraph(indent, series_cause_text(*series.cause));
  for (const GrowthComparison* comparison : deciding_growths(series)) {
    writer.paragraph(indent, growth_heading(*comparison));
    for (const GrowthCurve* curve : deciding_curves(*comparison)) {
      writer.paragraph(indent + 2, curve_text(series, *comparison, *curve));
      std::vector<Span> figures = {{shorten(place_of(curve->file, curve->line, curve->object),
                                            writer.columns_left(indent + 4))}};
      for (std::size_t i = 0; i < series.sizes.size(); ++i) {
        if (const auto cost = curve->costs[i]) {
          figures.push_back({fmt::format("n={}: {}", format_count(series.sizes[i]),
                                         format_value(comparison->metric->unit, *cost)),
                             Style::dim});
        }
      }
      writer.spans(indent + 4, figures, indent + 4);
    }
  }
  writer.paragraph(indent, advice_for(series));
  if (const std::string command = reproduce_series(series); !command.empty())
    writer.spans(indent, {{"reproduce:", Style::dim}, {command}}, indent + 2);
}

}  // namespace grindgate
