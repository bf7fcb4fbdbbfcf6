#include "report/packer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "util/text.h"

namespace grindgate {

std::size_t Packer::index_of(std::string_view text) {
  const auto [entry, added] = indexes_.try_emplace(std::string(text), indexes_.size());
  if (added) {
    // A "<" could end the script element that holds the JSON, so it is written as an escape.
    const std::string json = nlohmann::json(clean_text(text)).dump();
    table_ += fmt::format(",{}", fmt::join(split(json, '<'), "\\u003c"));
  }
  return entry->second;
}

Packer::Value Packer::text(std::string_view text) {
  return {'"' + std::to_string(index_of(text)) + '"'};
}

Packer::Value Packer::number(double number) {
  if (!std::isfinite(number)) return {};
  return {fmt::format("{:.15g}", std::round(number * 1e4) / 1e4)};
}

Packer::Value Packer::number(std::optional<double> number) {
  return number ? Packer::number(*number) : Value{};
}

Packer::Value Packer::object(std::initializer_list<Field> fields) {
  std::string keys;
  std::string values;
  for (const auto& field : fields) {
    keys.append(keys.empty() ? "" : " ").append(field.key);
    values.append(",").append(field.value.json);
  }
  return {'[' + std::to_string(index_of(keys)) + values + ']'};
}

Packer::Value Packer::texts(const std::vector<std::string>& texts) {
  return list(texts, [&](const auto& one) { return text(one); });
}

std::string Packer::finish(const Value& root) const {
  return fmt::format(R"({{"strings":[{}],"root":{}}})", table_, root.json);
}

}  // namespace grindgate
