#include "config/config.h"

#include <algorithm>
#include <map>

#include "config/builds.h"
#include "config/rules.h"
#include "config/targets.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {
namespace {

using yaml::Node;

constexpr std::size_t max_items = 1000;

std::vector<Rule> default_rules() {
  const Node root = yaml::parse(
#include "embedded/defaults.yml.inc"
      , "defaults.yml");
  std::vector<Rule> rules;
  for (const Node& item : root.items.front().items) {
    Rule& rule = rules.emplace_back(yaml::rule_of(item));
    rule.origin.clear();
    for (auto& [metric, limit] : rule.limits) limit.origin.clear();
  }
  return rules;
}

const std::vector<Node>& bounded_items(const Node& list) {
  if (yaml::items_of(list).size() <= max_items) return list.items;
  throw yaml::error_at(list, "\"{}\" may have {} items at most", list.key, format_count(max_items));
}

// A ref has no space in it.
std::string drift_since_of(const Node& node) {
  const auto words = split(yaml::name_of(node), ' ');
  if (words.size() == 1 ||
      (words.size() == 2 && whole_number(words[0]) && (words[1] == "days" || words[1] == "day")))
    return node.text;
  throw yaml::error_at(node,
                       "drift_since: {} is not a ref, a glob such as v*, or an age such as 90 days",
                       yaml::quote(node.text));
}

std::uint64_t result_cache_size_of(const Node& node) {
  const auto [value, dimension] = yaml::quantity_of(node);
  if (dimension > Dimension::bytes || value < 1 << 20 || value > 1e15) {
    throw yaml::error_at(node, "cache_size: {} is not a size of at least 1 MiB, such as 500 MiB",
                         yaml::quote(node.text));
  }
  return static_cast<std::uint64_t>(value);
}

std::vector<std::string> filter_of(const Node& node) {
  std::vector<std::string> patterns = yaml::names_of(node);
  if (patterns.empty())
    throw yaml::error_at(node, "\"filter\" is empty; leave it out to measure every test");
  return patterns;
}

void read_targets(const Node& list, const yaml::ConfigFolder& folder, Config& config) {
  std::map<std::string, int> lines;
  for (const Node& item : bounded_items(list)) {
    if (auto build = yaml::read_build(item, folder)) {
      config.builds.push_back(std::move(*build));
      continue;
    }
    const Target& target =
        config.targets.emplace_back(yaml::read_target(item, config.defaults, folder));
    if (const auto [first, is_new] = lines.emplace(target.name, item.line); !is_new) {
      throw yaml::error_at(item, "the target on line {} is also named {}; give each its own name",
                           first->second, yaml::quote(target.name));
    }
  }
}

bool has_rule_for(const Budgets& budgets, Cost cost) {
  return std::ranges::any_of(budgets.rules, [&](const Rule& rule) {
    const auto limit = rule.limits.find(&metric_of(cost));
    return !rule.origin.empty() && limit != rule.limits.end() &&
           limit->second.severity != Severity::off;
  });
}

}  // namespace

Config parse_config(std::string_view text, const std::filesystem::path& path,
                    const FileTest& is_file) {
  const std::string file = path.string();
  if (text.size() > max_config_bytes) {
    throw bad_input("{} is larger than the limit of {}", file, format_bytes(max_config_bytes));
  }
  Node root = yaml::parse(text, file);
  // Keys that start with "x-" are ignored, so that users can put YAML anchors there.
  std::erase_if(root.items, [](const Node& entry) { return entry.key.starts_with("x-"); });

  Config config;
  config.budgets.rules = default_rules();
  const yaml::ConfigFolder folder{path.parent_path(), is_file};
  const Node* targets = nullptr;
  auto fields = yaml::target_fields(config.defaults, folder);
  fields.insert(
      fields.begin(),
      {
          {"targets", [&](const Node& n) { targets = &n; }},
          {"filter", [&](const Node& n) { config.filter = filter_of(n); }},
          {"budgets",
           [&](const Node& n) {
             for (const Node& item : bounded_items(n))
               config.budgets.rules.push_back(yaml::rule_of(item));
           }},
          {"on_missing",
           [&](const Node& n) {
             config.budgets.on_missing =
                 static_cast<Severity>(yaml::choice_of(n, std::span(severity_names).first(2)));
           }},
          {"on_improved",
           [&](const Node& n) {
             static constexpr std::array<std::string_view, 2> choices = {"pass", "fail"};
             config.fail_on_improved = yaml::choice_of(n, choices) == 1;
           }},
          {"drift_since", [&](const Node& n) { config.drift_since = drift_since_of(n); }},
          {"reruns", [&](const Node& n) { config.reruns = yaml::integer_of(n, 0, 100); }},
          {"accept",
           [&](const Node& n) {
             config.accept = static_cast<AcceptMode>(yaml::choice_of(n, accept_mode_names));
           }},
          {"baseline", [&](const Node& n) { config.baseline = folder.path(n); }},
          {"valgrind", [&](const Node& n) { config.valgrind = folder.program(n); }},
          {"jobs", [&](const Node& n) { config.jobs = yaml::integer_of(n, 1, 1024); }},
          {"keep_profiles",
           [&](const Node& n) {
             config.keep_profiles =
                 static_cast<KeepProfiles>(yaml::choice_of(n, keep_profiles_names));
           }},
          {"cache", [&](const Node& n) { config.cache = folder.path(n); }},
          {"cache_size", [&](const Node& n) { config.cache_size = result_cache_size_of(n); }},
      });
  yaml::read_map(root, fields);
  config.defaults.callgrind.measures_branches = has_rule_for(config.budgets, Cost::branch_misses);
  config.defaults.callgrind.measures_stack = has_rule_for(config.budgets, Cost::peak_stack);

  // The targets are read last, since the defaults that they inherit may come later in the file.
  if (targets != nullptr) read_targets(*targets, folder, config);
  yaml::check_limits_are_measured(config);
  return config;
}

}  // namespace grindgate
