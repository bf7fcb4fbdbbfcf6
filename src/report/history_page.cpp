#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>
#include <sstream>

#include "report/comparison_text.h"
#include "report/history_text.h"
#include "util/text.h"

// The page is plain HTML and SVG. Its script only filters and switches the theme.
namespace grindgate {
namespace {

constexpr std::string_view history_frame =
#include "embedded/history.html.inc"
    ;
constexpr std::string_view history_style =
#include "embedded/history.css.inc"
#include "embedded/report.css.inc"
    ;
constexpr std::string_view history_script =
#include "embedded/history.js.inc"
    ;

constexpr std::size_t steps_on_page = 5000;
constexpr std::size_t open_trends = 12;

pugi::xml_node add_element(pugi::xml_node parent, const char* tag, const char* classes = "",
                           std::string_view text = {}) {
  pugi::xml_node node = parent.append_child(tag);
  if (*classes != '\0') node.append_attribute("class") = classes;
  if (!text.empty()) node.text() = clean_line(text).c_str();
  return node;
}

const char* tone_of(double before, double after) {
  return std::abs(after - before) <= before * 0.005 ? "unchanged"
         : after > before                           ? "regressed"
                                                    : "improved";
}

// A trend in a box of 1000 by 100, with the commits at equal distances.
struct Plot {
  std::size_t first;
  std::size_t last;
  double low = 0;
  double high = 0;
  std::string path;

  long x(std::size_t commit) const {
    return last == first ? 1000 : static_cast<long>((commit - first) * 1000 / (last - first));
  }
  // As in a sparkline, a range of under 2% does not use the full height.
  long y(double value) const {
    const double range = std::max({high - low, low * 0.02, 1e-9});
    return std::lround(50 - 100 * (value - (low + high) / 2) / range);
  }
};

Plot plot_of(const Trend& trend) {
  const std::vector<HistoryPoint>& points = trend.test->points;
  Plot plot{points.front().commit, points.back().commit, trend.first, trend.first};
  std::vector<std::pair<std::size_t, double>> values;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (i > 0 && points[i].counters == points[i - 1].counters) continue;
    const auto value = value_of(*trend.metric, points[i].counters.unpacked());
    if (!value) continue;
    values.emplace_back(points[i].commit, *value);
    plot.low = std::min(plot.low, *value);
    plot.high = std::max(plot.high, *value);
  }
  long y = plot.y(trend.first);
  plot.path = fmt::format("M0 {}", y);
  for (const auto& [commit, value] : values) {
    if (std::exchange(y, plot.y(value)) != plot.y(value))
      plot.path += fmt::format("H{}V{}", plot.x(commit), y);
  }
  plot.path += "H1000";
  return plot;
}

pugi::xml_node add_plot(pugi::xml_node parent, const char* classes, const Plot& plot) {
  pugi::xml_node svg = add_element(parent, "svg", classes);
  svg.append_attribute("viewBox") = "0 0 1000 100";
  svg.append_attribute("preserveAspectRatio") = "none";
  svg.append_attribute("aria-hidden") = "true";
  add_element(svg, "path").append_attribute("d") = plot.path.c_str();
  return svg;
}

// Adds the chart's axes, and returns the chart.
pugi::xml_node add_chart(pugi::xml_node parent, const History& history, const Trend& trend,
                         const Plot& plot) {
  const pugi::xml_node figure = add_element(parent, "div", "figure");
  const pugi::xml_node values = add_element(figure, "div", "values");
  for (const double value : {plot.high, plot.low}) {
    add_element(values, "span", "", format_value(trend.metric->unit, value))
        .append_attribute("style") = fmt::format("top: {}%", plot.y(value)).c_str();
    if (plot.y(plot.low) - plot.y(plot.high) < 15) break;
  }
  const pugi::xml_node svg = add_plot(figure, "plot", plot);
  const pugi::xml_node dates = add_element(figure, "div", "dates");
  for (const std::size_t i : {plot.first, plot.last}) {
    add_element(dates, "span", "",
                history.commits[i].commit.substr(0, 10) + " · " + date_text(history.commits[i]));
  }
  return svg;
}

void add_steps(pugi::xml_node card, const History& history, const Trend& trend, const Plot& plot) {
  const Unit unit = trend.metric->unit;
  const pugi::xml_node chart = add_chart(card, history, trend, plot);
  const auto is_listed = [](const Step& step) { return step.rank < steps_on_page; };
  const std::size_t listed = std::ranges::count_if(trend.steps, is_listed);
  pugi::xml_node body;
  if (listed > 0) {
    const pugi::xml_node table = add_element(card, "table");
    const pugi::xml_node head = add_element(add_element(table, "thead"), "tr");
    for (const char* title : {"Commit", "Subject", "Culprit"}) add_element(head, "th", "", title);
    for (const char* title : {"Value", "Change"}) add_element(head, "th", "number", title);
    body = add_element(table, "tbody");
  }
  for (const Step& step : trend.steps) {
    if (!is_listed(step)) continue;
    const HistoryPoint& point = trend.test->points[step.to];
    const HistoryCommit& commit = history.commits[point.commit];
    const std::string change = change_text(unit, step.before, step.after);
    const char* tone = point.conditions_changed   ? "skipped"
                       : step.after > step.before ? "regressed"
                                                  : "improved";
    pugi::xml_node mark = add_element(chart, "path", tone);
    mark.append_attribute("d") =
        fmt::format("M{} {}h0", plot.x(point.commit), plot.y(step.after)).c_str();
    add_element(mark, "title", "", change + ' ' + commit.subject);

    const pugi::xml_node row = add_element(body, "tr");
    const pugi::xml_node name = add_element(row, "td", "commit");
    add_element(name, "code", "", commit.commit.substr(0, 10));
    add_element(name, "span", "place muted", date_text(commit));
    const pugi::xml_node subject = add_element(row, "td", "", commit.subject);
    if (const std::string remarks = step_remarks(history, trend, step); !remarks.empty())
      add_element(subject, "small", "", remarks);
    add_element(add_element(row, "td"), "code", "", step_cause_text(trend, step));
    add_element(row, "td", "number", format_value(unit, step.after));
    add_element(add_element(add_element(row, "td", "number"), "span", tone), "span", "badge",
                change);
  }
  if (listed < trend.steps.size()) {
    add_element(card, "p", "controls muted",
                counted(trend.steps.size() - listed, "smaller step") + " can be seen with: " +
                    shell_command({"grindgate", "history", trend.test->id}));
  }
}

void add_trend(pugi::xml_node parent, const History& history, const Trend& trend, bool is_open) {
  const Unit unit = trend.metric->unit;
  const Plot plot = plot_of(trend);
  pugi::xml_node card = add_element(parent, "details", "card trend");
  if (is_open) card.append_attribute("open") = "";
  const pugi::xml_node summary = add_element(card, "summary", "branch");
  const pugi::xml_node name = add_element(summary, "span", "name");
  add_element(name, "code", "", trend.test->id);
  std::vector<std::string> facts = {std::string(trend.metric->label),
                                    counted(trend.steps.size(), "step")};
  if (spans_conditions(trend)) facts.emplace_back("under changing conditions");
  if (!trend.test->label.empty()) facts.push_back(trend.test->label);
  add_element(name, "small", "", join(facts, " · "));
  add_plot(summary, "plot spark", plot);
  add_element(summary, "span", "number ends",
              format_value(unit, trend.first) + " → " + format_value(unit, trend.last));
  add_element(add_element(add_element(summary, "span", "number change"), "span",
                          tone_of(trend.first, trend.last)),
              "span", "badge", change_text(unit, trend.first, trend.last));
  add_steps(card, history, trend, plot);
}

}  // namespace

std::string history_page(const History& history, const std::vector<Trend>& trends) {
  std::vector<const Trend*> order;
  order.reserve(trends.size());
  std::size_t steps = 0;
  for (const Trend& trend : trends) {
    order.push_back(&trend);
    steps += trend.steps.size();
  }
  std::ranges::stable_sort(order, std::greater(), [](const Trend* trend) {
    return std::pair(!trend->steps.empty(),
                     (trend->last - trend->first) / std::max(trend->first, 1e-3));
  });
  std::ostringstream cards;
  for (std::size_t i = 0; i < order.size(); ++i) {
    pugi::xml_document card;
    add_trend(card, history, *order[i], i < open_trends && !order[i]->steps.empty());
    card.first_child().print(cards, "", pugi::format_raw | pugi::format_no_empty_element_tags);
    cards << '\n';
  }
  const std::string note =
      steps > steps_with_culprits
          ? fmt::format(" Only the {} largest steps have a culprit.", steps_with_culprits)
          : "";
  return fmt::format(
      fmt::runtime(history_frame), fmt::arg("style", history_style),
      fmt::arg("script", history_script), fmt::arg("cards", cards.str()),
      fmt::arg("headline", counted(steps, "step") + " in " + counted(history.tests.size(), "test")),
      fmt::arg("coverage", coverage_text(history) + note));
}

}  // namespace grindgate
