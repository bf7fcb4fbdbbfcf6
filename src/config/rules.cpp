#include "config/rules.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "backend/backend.h"
#include "config/values.h"
#include "model/sizes.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate::yaml {
namespace {

constexpr double no_limit = std::numeric_limits<double>::infinity();

// A whole number of things, or of bytes.
double amount_of(const Node& node, Unit unit, std::string_view or_else) {
  const auto [value, dimension] = quantity_of(node);
  const bool fits = dimension == Dimension::plain || dimension == Dimension::count ||
                    (dimension == Dimension::bytes && unit == Unit::bytes);
  if (fits && value == std::floor(value)) return value;
  throw error_at(
      node, "{}: {} is not {}{}", node.key, quote(node.text),
      unit == Unit::bytes ? "a size such as 4096 or 2 MiB" : "a count such as 5000 or 40M",
      or_else);
}

double ceiling_of(const Node& node, Unit unit) {
  if (says(node, "none")) return no_limit;
  if (unit != Unit::rate) return amount_of(node, unit, "; for growth, use max_increase");
  const auto [value, dimension] = quantity_of(node);
  if ((dimension == Dimension::percent && value <= 100) || value == 0) return value;
  throw error_at(node, "{}: {} is not a rate from 0% to 100%, such as 3%", node.key,
                 quote(node.text));
}

Margin margin_of(const Node& node, Unit unit) {
  const auto [value, dimension] = quantity_of(node);
  if (dimension == Dimension::percent) return {value, true};
  if (unit != Unit::rate) return {amount_of(node, unit, ", or a percentage such as 5%"), false};
  if (dimension == Dimension::points || value == 0) return {value, false};
  throw error_at(node, "{}: {} needs a unit: pp for percentage points, or % of the baseline's rate",
                 node.key, quote(node.text));
}

std::vector<Margin> noise_floor_of(const Node& node, Unit unit) {
  std::vector<Margin> floor;
  if (says(node, "none")) return floor;
  const Node* previous = nullptr;
  for (const Node& item : one_or_more(node)) {
    const Margin margin = margin_of(item, unit == Unit::rate ? Unit::count : unit);
    const bool cut_at_comma = previous != nullptr && whole_number(previous->text) &&
                              previous->offset + std::ssize(previous->text) + 1 == item.offset;
    if (cut_at_comma || std::ranges::count(floor, margin.relative, &Margin::relative) > 0) {
      throw error_at(item,
                     "noise_floor takes one percentage and one amount at most, as in [10%, 1000], "
                     "and a number in it cannot hold a comma");
    }
    floor.push_back(margin);
    previous = &item;
  }
  return floor;
}

Growth growth_of(const Node& node, Unit unit) {
  if (unit == Unit::rate)
    throw error_at(node, "growth applies to counts and sizes, not to a rate; limit its misses");
  if (says(node, "none")) return Growth::faster;
  if (const auto growth = parse_growth(text_of(node))) return *growth;
  throw error_at(node, "growth: {} is not one of 1, log n, n, n log n, n^2, n^3 and none",
                 quote(node.text));
}

Limit limit_of(const Node& node, Unit unit) {
  Limit limit;
  if (says(node, "off")) {
    limit.severity = Severity::off;
  } else if (node.kind != Kind::map) {
    limit.max = ceiling_of(node, unit);
  } else {
    read_map(
        node,
        {
            {"max", [&](const Node& n) { limit.max = ceiling_of(n, unit); }},
            {"max_increase",
             [&](const Node& n) {
               limit.max_increase = says(n, "none") ? Margin{no_limit} : margin_of(n, unit);
             }},
            {"max_drift",
             [&](const Node& n) {
               limit.max_drift = says(n, "none") ? Margin{no_limit} : margin_of(n, unit);
             }},
            {"noise_floor", [&](const Node& n) { limit.noise_floor = noise_floor_of(n, unit); }},
            {"growth", [&](const Node& n) { limit.growth = growth_of(n, unit); }},
            {"severity",
             [&](const Node& n) {
               limit.severity = static_cast<Severity>(choice_of(n, severity_names));
             }},
        });
  }
  if (limit == Limit{}) throw error_at(node, "{} sets no limit", quote(node.key));
  if (limit.max.value_or(no_limit) < no_limit ||
      limit.max_increase.value_or(Margin{no_limit}).amount < no_limit ||
      limit.max_drift.value_or(Margin{no_limit}).amount < no_limit) {
    limit.origin = node.origin();
  }
  return limit;
}

// Why the target does not measure the metric; empty if it does.
std::string why_unmeasured(const Metric& metric, const Target& target) {
  if (!target.tools.contains(metric.tool)) {
    return fmt::format("\"tools\" leaves out {}", name_in(tool_names, metric.tool));
  }
  return backend_for(metric.tool).why_unmeasured(metric, target);
}

bool is_about(const Rule& rule, const Target& target) {
  return target.name.empty() || std::ranges::any_of(rule.tests, [&](const std::string& pattern) {
           return pattern.starts_with(target.name + "::") || glob_match(pattern, target.name);
         });
}

void check_limit(const Budgets& budgets, const Metric& metric, const Target& target) {
  const std::string cause = why_unmeasured(metric, target);
  if (cause.empty()) return;
  std::string origin;
  for (const Rule& rule : budgets.rules) {
    const auto found = rule.limits.find(&metric);
    if (found == rule.limits.end()) continue;
    const Limit& limit = found->second;
    if (!limit.origin.empty() && is_about(rule, target)) origin = limit.origin;
    const bool removes_limit = limit.origin.empty() && (limit.max || limit.max_increase);
    const bool may_apply =
        is_about(rule, target) || std::ranges::any_of(rule.tests, [&](auto& pattern) {
          return globs_may_overlap(pattern, glob_escape(target.name) + "::*");
        });
    if (may_apply && (removes_limit || limit.severity == Severity::off)) origin.clear();
  }
  if (origin.empty()) return;
  throw bad_input(
      "{}: {} has a limit but is not measured{}, since {}; narrow the rule, or follow it with one "
      "that says \"{}: off\"",
      origin, metric.key, target.name.empty() ? "" : " for " + quote(target.name), cause,
      metric.key);
}

}  // namespace

Rule rule_of(const Node& node) {
  Rule rule{.origin = node.origin()};
  std::vector<Field> fields = {{"tests", [&](const Node& n) {
                                  rule.tests = names_of(n);
                                  rule.origin = n.origin();
                                }}};
  for (const Metric& metric : metrics()) {
    fields.push_back(
        {metric.key, [&](const Node& n) { rule.limits[&metric] = limit_of(n, metric.unit); }});
  }
  read_map(node, fields);
  for (const std::string& pattern : rule.tests) {
    if (pattern.find(size_placeholder) != pattern.rfind(size_placeholder))
      throw error_at(node, "the pattern {} may have only one {}", quote(pattern), size_placeholder);
  }
  if (rule.tests.empty())
    throw error_at(node, "this rule names no tests; add tests: \"*\" for all");
  if (rule.limits.empty()) throw error_at(node, "this rule sets no limit; check its indentation");
  return rule;
}

void check_limits_are_measured(const Config& config) {
  for (const Metric& metric : metrics()) {
    bool any_measures = false;
    for (const Target& target : config.targets) {
      check_limit(config.budgets, metric, target);
      any_measures = any_measures || why_unmeasured(metric, target).empty();
    }
    if (!any_measures) check_limit(config.budgets, metric, config.defaults);
  }
}

}  // namespace grindgate::yaml
