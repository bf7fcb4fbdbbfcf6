#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/yaml.h"
#include "util/error.h"
#include "util/units.h"

// Each function returns a node's value as one type, or throws an Error with its file and line.
namespace grindgate::yaml {

template <typename... Args>
Error error_at(const Node& at, fmt::format_string<Args...> format, Args&&... args) {
  return bad_input("{}: {}", at.origin(), fmt::format(format, std::forward<Args>(args)...));
}

// A user's text, short and in quotes, for a message.
std::string quote(std::string_view text);

// Whether the node is this word, whatever its case.
bool says(const Node& node, std::string_view word);

// A key that a map may hold, and what to do with its value.
struct Field {
  std::string_view key;
  std::function<void(const Node&)> read;
};

// Hands each entry to its field. An empty value is an empty map.
void read_map(const Node& node, const std::vector<Field>& fields);
const std::vector<Node>& entries_of(const Node& map);
const std::vector<Node>& items_of(const Node& list);
// A list's items, or else the node itself.
std::span<const Node> one_or_more(const Node& node);

// May be empty; never holds NUL.
const std::string& text_of(const Node& node);
// One line of valid UTF-8 that is not empty.
const std::string& name_of(const Node& node);
std::vector<std::string> names_of(const Node& node);
bool flag_of(const Node& node);
Quantity quantity_of(const Node& node);
int integer_of(const Node& node, int least, int most);
// The index of the node's text among `names`, whatever its case.
std::size_t choice_of(const Node& node, std::span<const std::string_view> names);

}  // namespace grindgate::yaml
