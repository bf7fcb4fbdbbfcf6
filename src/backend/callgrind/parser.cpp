#include "backend/callgrind/parser.h"

#include <algorithm>
#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <optional>
#include <unordered_map>
#include <utility>

#include "backend/lines.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Adds each event to the cost that the table of counters gives for it. This runs for every line of
// a file, so the table is read at compile time.
template <std::size_t... Event>
void add_events(CallCost& cost, const EventCounts& counts, std::index_sequence<Event...>) {
  const auto add = [&]<std::size_t Index>() {
    if constexpr (constexpr auto target = counter_table[Index].cost; target.has_value())
      std::get<static_cast<std::size_t>(*target)>(cost) += std::get<Index>(counts);
  };
  (add.template operator()<Event>(), ...);
}

class CallgrindParser {
 public:
  CallgrindParser(CallProfile& profile, std::istream& in, const std::string& name)
      : profile_(profile),
        lines_(in, name),
        object_(profile_.intern("???")),
        file_(object_),
        function_file_(object_) {}

  EventCounts parse() {
    for (std::string_view line; lines_.next(line);) {
      if (line.empty() || line[0] == '#' || (line[0] <= ' ' && trim(line).empty())) continue;
      const char first = line[0];
      if ((first >= '0' && first <= '9') || first == '+' || first == '-' || first == '*') {
        read_costs(line);
        continue;
      }
      if (calls_) throw lines_.damaged("a call has no cost");
      const std::size_t end =
          std::ranges::find_if(line, [](char c) { return c == '=' || c == ':'; }) - line.begin();
      if (end == line.size()) throw lines_.damaged("this is no line of a callgrind file");
      if (line[end] == '=') {
        read_specification(line.substr(0, end), line.substr(end + 1));
      } else {
        read_header(line.substr(0, end), trim(line.substr(end + 1)));
      }
    }
    if (!ends_with_totals_) throw lines_.damaged("it does not end with its totals");
    return file_total_;
  }

 private:
  using Ids = std::unordered_map<std::uint64_t, const std::string*>;

  // "(7) name" defines an id, and "(7)" uses it. "(below main)" is a plain name.
  const std::string* name_in_table(Ids& ids, std::string_view text) {
    const auto close = text.find(')');
    const auto id = text.starts_with('(') ? whole_number(text.substr(1, close - 1)) : std::nullopt;
    if (!id || close == std::string_view::npos) return profile_.intern(text);
    if (const auto name = trim(text.substr(close + 1)); !name.empty())
      return ids[*id] = profile_.intern(name);
    const auto found = ids.find(*id);
    if (found == ids.end()) throw lines_.damaged("a name is used before it is defined");
    return found->second;
  }

  PositionTotals& totals_at(const CodePosition& position) {
    auto& positions = function_->positions;
    if (next_position_ == positions.size() || positions[next_position_].first != position) {
      const auto at = std::ranges::lower_bound(positions, position, {},
                                               &std::pair<CodePosition, PositionTotals>::first);
      next_position_ = at - positions.begin();
      if (at == positions.end() || at->first != position) positions.insert(at, {position, {}});
    }
    return positions[next_position_++].second;
  }

  // Takes a number and the spaces after it from the front of `text`.
  std::uint64_t take_number(std::string_view& text) const {
    const bool hex = text.size() > 2 && text[1] == 'x' && text[0] == '0';
    const char* end = text.data() + text.size();
    std::uint64_t value = 0;
    auto [at, error] = hex ? std::from_chars(text.data() + 2, end, value, 16)
                           : std::from_chars(text.data(), end, value);
    if (error != std::errc() || (at != end && *at != ' '))
      throw lines_.damaged("a number is unreadable");
    while (at != end && *at == ' ') ++at;
    text = {at, end};
    return value;
  }

  void take_position(std::string_view& text, std::uint64_t& position) const {
    const char sign = text.empty() ? '\0' : text[0];
    if (sign == '*' || sign == '+' || sign == '-') text.remove_prefix(1);
    if (sign == '*') {
      text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
      return;
    }
    const std::uint64_t value = take_number(text);
    position = sign == '+' ? position + value : sign == '-' ? position - value : value;
  }

  // Callgrind leaves out the zeros at the end of a line.
  EventCounts take_events(std::string_view text) const {
    EventCounts costs{};
    for (std::size_t column = 0; !text.empty(); ++column) {
      if (column >= columns_.size())
        throw lines_.damaged("a line has more costs than there are events");
      const std::uint64_t value = take_number(text);
      if (columns_[column] < costs.size()) costs[columns_[column]] = value;
    }
    return costs;
  }

  void read_costs(std::string_view text) {
    if (function_ == nullptr) throw lines_.damaged("a cost belongs to no function");
    ends_with_totals_ = false;
    for (std::uint64_t* column : position_columns_) take_position(text, *column);
    const auto calls = std::exchange(calls_, std::nullopt);
    if (text.empty() && !calls) return;
    const EventCounts costs = take_events(text);
    const CodePosition position{address_, file_, static_cast<int>(line_),
                                calls ? callee_ : nullptr};
    PositionTotals& totals = totals_at(position);
    add_events(totals.cost, costs, std::make_index_sequence<callgrind_event_count>());
    totals.calls += calls.value_or(0);
    for (std::size_t i = 0; !calls && i < costs.size(); ++i) {
      function_->self[i] += costs[i];
      part_total_[i] += costs[i];
    }
  }

  void read_specification(std::string_view key, std::string_view value) {
    ends_with_totals_ = false;
    if (key == "ob") {
      object_ = name_in_table(object_ids_, value);
    } else if (key == "fl") {
      file_ = function_file_ = name_in_table(file_ids_, value);
    } else if (key == "fi" || key == "fe") {
      file_ = name_in_table(file_ids_, value);
    } else if (key == "fn") {
      function_ = profile_.function_in(object_, name_in_table(function_ids_, value));
      function_->file = file_ = function_file_;
      next_position_ = 0;
    } else if (key == "cob") {
      callee_object_ = name_in_table(object_ids_, value);
    } else if (key == "cfi" || key == "cfl" || key == "jfi") {
      name_in_table(file_ids_, value);
    } else if (key == "cfn") {
      const std::string* object = std::exchange(callee_object_, nullptr);
      callee_ = profile_.function_in(object != nullptr ? object : object_,
                                     name_in_table(function_ids_, value));
    } else if (key == "jfn" || key == "frfn") {
      name_in_table(function_ids_, value);
    } else if (key == "calls" && callee_ != nullptr) {
      calls_ = take_number(value);
    } else if (key != "jump" && key != "jcnd" && key != "rec") {
      throw lines_.damaged("this is no line of a callgrind file");
    }
  }

  void read_events(std::string_view names) {
    columns_.clear();
    std::vector<Counter> known;
    for (const auto name : split(names, ' ')) {
      const std::size_t index = std::ranges::find(counter_names, name) - counter_names.begin();
      if (!name.empty()) columns_.push_back(std::min(index, callgrind_event_count));
      if (index < callgrind_event_count) known.push_back(static_cast<Counter>(index));
    }
    if (std::ranges::count(known, Counter::Ir) != 1) throw lines_.damaged("it does not count Ir");
    if (!profile_.events.empty() && profile_.events != known)
      throw lines_.damaged("its events differ from those of the test's other files");
    profile_.events = known;
  }

  // "D1 cache: 32768 B, 64 B, 8-way associative", or "direct-mapped".
  void read_description(const std::string& text) {
    std::uint64_t size = 0;
    std::uint64_t line = 0;
    std::uint64_t ways = 1;
    // NOLINTNEXTLINE(cert-err34-c)
    if (std::sscanf(text.c_str(), "%*2s cache: %" SCNu64 " B, %" SCNu64 " B, %" SCNu64, &size,
                    &line, &ways) >= 2)
      profile_.headers[text.substr(0, 2)] = fmt::format("{},{},{}", size, ways, line);
  }

  void read_header(std::string_view key, std::string_view value) {
    ends_with_totals_ = key == "totals";
    if (key == "events") {
      read_events(value);
    } else if (key == "positions") {
      position_columns_.clear();
      for (const auto name : split(value, ' '))
        position_columns_.push_back(name == "instr"  ? &address_
                                    : name == "line" ? &line_
                                                     : &block_);
    } else if (key == "desc") {
      read_description(std::string(value));
    } else if (key == "totals") {
      // "summary:" is not checked: callgrind gets it wrong around markers and dumps.
      if (take_events(value) != part_total_)
        throw lines_.damaged("its costs do not add up to its totals");
      for (std::size_t i = 0; i < file_total_.size(); ++i)
        file_total_[i] += std::exchange(part_total_[i], 0);
    } else if (key == "cmd" || key == "pid" || key == "creator") {
      profile_.headers[std::string(key)] = value;
    }
  }

  CallProfile& profile_;
  LineReader lines_;
  Ids object_ids_;
  Ids file_ids_;
  Ids function_ids_;
  std::vector<std::size_t> columns_;  // indexes into EventCounts; its size for an unknown event
  std::uint64_t address_ = 0;
  std::uint64_t line_ = 0;
  std::uint64_t block_ = 0;
  std::vector<std::uint64_t*> position_columns_ = {&line_};
  const std::string* object_;
  const std::string* file_;
  const std::string* function_file_;
  const std::string* callee_object_ = nullptr;
  CalledFunction* function_ = nullptr;
  std::size_t next_position_ = 0;  // tried first, because positions mostly come in order
  CalledFunction* callee_ = nullptr;
  std::optional<std::uint64_t> calls_;  // set between "calls=" and its cost line
  EventCounts part_total_{};
  EventCounts file_total_{};
  bool ends_with_totals_ = false;
};

}  // namespace

EventCounts read_callgrind(std::istream& in, const std::string& name, CallProfile& profile) {
  return CallgrindParser(profile, in, name).parse();
}

}  // namespace grindgate
