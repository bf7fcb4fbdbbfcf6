#include "config/values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <numeric>

#include "util/format.h"
#include "util/text.h"

namespace grindgate::yaml {
namespace {

std::string subject(const Node& node) { return node.key.empty() ? "the config" : quote(node.key); }

std::size_t edit_distance(std::string_view typed, std::string_view known) {
  std::vector<std::size_t> row(known.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char c : typed) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t swap = std::tolower(c) == std::tolower(known[i - 1]) ? 0 : 1;
      diagonal = std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + swap}));
    }
  }
  return row.back();
}

std::string suggestion(std::string_view typed, std::span<const std::string_view> known) {
  const auto distance = [&](std::string_view one) {
    return edit_distance(typed.substr(0, 60), one);
  };
  const std::string_view nearest = std::ranges::min(known, {}, distance);
  if (distance(nearest) <= (nearest.size() + 1) / 3) {
    return fmt::format("did you mean \"{}\"?", nearest);
  }
  return fmt::format("expected one of: {}", fmt::join(known, ", "));
}

Error unknown_key(const Node& entry, const std::vector<Field>& fields) {
  if (entry.kind == Kind::empty && contains(entry.key, ":")) {
    return error_at(entry, "{} needs a space after the colon", quote(entry.key));
  }
  std::vector<std::string_view> keys(fields.size());
  std::ranges::transform(fields, keys.begin(), &Field::key);
  return error_at(entry, "unknown key {}; {}", quote(entry.key), suggestion(entry.key, keys));
}

}  // namespace

std::string quote(std::string_view text) { return '"' + abridge(clean_line(text), 60) + '"'; }

bool says(const Node& node, std::string_view word) {
  return node.text.size() == word.size() &&
         strncasecmp(node.text.data(), word.data(), word.size()) == 0;
}

void read_map(const Node& node, const std::vector<Field>& fields) {
  // All keys are checked before any value. In "{max: 1,5 MiB}", the stray key shows the real
  // mistake.
  for (const Node& entry : entries_of(node)) {
    if (std::ranges::count(fields, entry.key, &Field::key) == 0) throw unknown_key(entry, fields);
  }
  for (const Node& entry : node.items)
    std::ranges::find(fields, entry.key, &Field::key)->read(entry);
}

const std::vector<Node>& entries_of(const Node& map) {
  if (map.kind == Kind::map || map.kind == Kind::empty) return map.items;
  throw error_at(map, "expected \"key: value\" pairs in {}, but found {}", subject(map),
                 map.kind == Kind::list ? "a list" : quote(map.text));
}

const std::vector<Node>& items_of(const Node& list) {
  if (list.kind == Kind::list || list.kind == Kind::empty) return list.items;
  throw error_at(list, "{} must be a list; start each item with \"- \"", subject(list));
}

std::span<const Node> one_or_more(const Node& node) {
  return node.kind == Kind::list ? std::span(node.items) : std::span(&node, 1);
}

const std::string& text_of(const Node& node) {
  if (node.kind == Kind::empty) {
    throw error_at(node,
                   "{} has no value; one that is null or ~, or starts with # or &, needs quotes",
                   subject(node));
  }
  if (node.kind != Kind::scalar) {
    throw error_at(node, "{} takes a single value; one with brackets or \": \" needs quotes",
                   subject(node));
  }
  if (node.text.find('\0') != std::string::npos)
    throw error_at(node, "{} holds a NUL", subject(node));
  return node.text;
}

const std::string& name_of(const Node& node) {
  const std::string& text = text_of(node);
  if (text.empty()) throw error_at(node, "{} is empty", subject(node));
  if (clean_line(text) != text) {
    throw error_at(node, "{} is not one line of UTF-8 text; is the file saved as UTF-8?",
                   quote(text));
  }
  if (text.starts_with("“") || text.starts_with("‘")) {
    throw error_at(node, "{} is in typographic quotes; use plain ones", quote(text));
  }
  return text;
}

std::vector<std::string> names_of(const Node& node) {
  std::vector<std::string> names;
  for (const Node& item : one_or_more(node)) names.push_back(name_of(item));
  return names;
}

bool flag_of(const Node& node) {
  constexpr std::array<std::string_view, 6> words = {"true", "false", "yes", "no", "on", "off"};
  return choice_of(node, words) % 2 == 0;
}

Quantity quantity_of(const Node& node) {
  const std::string& text = text_of(node);
  try {
    return parse_quantity(text);
  } catch (const Error& error) {
    throw error_at(node, "{}: {}", node.key, error.what());
  }
}

int integer_of(const Node& node, int least, int most) {
  const auto [value, dimension] = quantity_of(node);
  const bool is_number = dimension == Dimension::plain || dimension == Dimension::count;
  if (!is_number || value != std::floor(value) || value < least || value > most) {
    throw error_at(node, "{} must be a whole number from {} to {}, not {}", subject(node), least,
                   format_count(most), quote(node.text));
  }
  return static_cast<int>(value);
}

std::size_t choice_of(const Node& node, std::span<const std::string_view> names) {
  const std::string& text = text_of(node);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (says(node, names[i])) return i;
  }
  throw error_at(node, "{} cannot be {}; {}", subject(node), quote(text), suggestion(text, names));
}

}  // namespace grindgate::yaml
