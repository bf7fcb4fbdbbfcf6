#include <cmath>

#include "config/config.h"
#include "fuzzer.h"
#include "model/results.h"
#include "util/text.h"

void grindgate::fuzz(std::string_view input) {
  Config config;
  try {
    config = parse_config(input, "g.yml");
  } catch (const Error& error) {
    const std::string_view message = error.what();
    require(error.code() == ExitCode::bad_input && message.starts_with("g.yml:") &&
            clean_line(message) == message);
    return;
  }
  const auto is_sound = [](double limit) { return std::isfinite(limit) && limit >= 0; };
  for (const auto& [metric, limit] : limits_for(config.budgets, "unit::Parser.Large")) {
    require(is_sound(limit.max.value_or(0)) &&
            is_sound(limit.max_increase.value_or(Margin{}).amount));
  }
  for (const Target& target : config.targets) {
    require(target_of(target.name + "::case") == target.name && !target.tools.empty());
  }
}
