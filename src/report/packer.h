#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace grindgate {

// Writes compact JSON in which each string and each set of keys is stored once, because tests share
// most of their names. `unpack` in html/data.js reads it. A string is its quoted index in the table
// of strings; a list is [0, items...]; an object is [n, values...], where string n holds its keys.
class Packer {
 public:
  struct Value {
    std::string json = "null";
  };
  struct Field {
    std::string_view key;
    Value value;
  };

  Value text(std::string_view text);
  static Value number(double number);
  static Value number(std::uint64_t number) { return {std::to_string(number)}; }
  static Value number(std::optional<double> number);
  static Value flag(bool flag) { return {flag ? "true" : "false"}; }
  Value object(std::initializer_list<Field> fields);

  template <typename Items, typename Pack>
  static Value list(const Items& items, Pack pack) {
    Value list{"[0"};
    for (const auto& item : items) list.json.append(",").append(pack(item).json);
    list.json += ']';
    return list;
  }
  Value texts(const std::vector<std::string>& texts);

  // The current size of the table of strings, in bytes.
  std::size_t table_size() const { return table_.size(); }
  // {"strings": [...], "root": ...}. The result contains no "<", so it is safe inside a script
  // element.
  std::string finish(const Value& root) const;

 private:
  std::size_t index_of(std::string_view text);

  std::unordered_map<std::string, std::size_t> indexes_ = {{"", 0}};
  std::string table_ = "\"\"";
};

}  // namespace grindgate
