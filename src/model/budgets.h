#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/growth.h"
#include "model/metrics.h"

namespace grindgate {

enum class Severity { fail, warn, off };
inline constexpr std::array<std::string_view, 3> severity_names = {"fail", "warn", "off"};

// How far a figure may rise.
struct Margin {
  double amount = 0;      // in the figure's own unit (points for a rate), unless `relative`
  bool relative = false;  // percent of the baseline

  bool operator==(const Margin&) const = default;
};

// What a rule says about one metric. An absent part is left to earlier rules, and an infinite
// `max`, `max_increase` or `max_drift` removes the earlier one.
struct Limit {
  std::optional<double> max;
  std::optional<Margin> max_increase;
  std::optional<std::vector<Margin>> noise_floor;  // growth must exceed all; for a rate, in misses
  std::optional<Severity> severity;
  std::string origin;  // "FILE:LINE" of one of those three; empty for a built-in default
  std::optional<Margin> max_drift;  // over the value at the config's `drift_since`
  std::optional<Growth> growth;     // of a series that the rule's patterns match as a whole

  bool operator==(const Limit&) const = default;
};

using Limits = std::map<const Metric*, Limit>;

struct Rule {
  std::vector<std::string> tests;  // globs over ids
  Limits limits;
  std::string origin;  // "FILE:LINE"; empty for a built-in default

  bool operator==(const Rule&) const = default;
};

struct Budgets {
  std::vector<Rule> rules;               // the built-in defaults first; later ones override
  Severity on_missing = Severity::warn;  // never `off`

  bool operator==(const Budgets&) const = default;
};

// Whether a rule's pattern applies to an id. Only a pattern that spells out "(set-up)" applies to a
// set-up, so that a rule for all tests does not. A "{n}" in it matches a whole number.
bool pattern_applies(const std::string& pattern, const std::string& id);

// The limits that all the rules together set for a test. A metric is absent if it is off, or has
// no `max`, `max_increase` or `max_drift`. A limit that follows "off" applies, but earlier ones do
// not. A set-up's limits only warn, unless a rule gives them a severity.
Limits limits_for(const Budgets& budgets, const std::string& id);

// Whether the rule applies to each of the ids.
bool applies_to_all(const Rule& rule, const std::vector<std::string>& ids);

// What the rules that apply to each of the ids say about any metric, even one that is off.
Limits merged_limits(const Budgets& budgets, const std::vector<std::string>& ids);

}  // namespace grindgate
