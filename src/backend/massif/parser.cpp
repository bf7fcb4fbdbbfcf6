#include "backend/massif/parser.h"

#include <map>

#include "backend/lines.h"
#include "util/text.h"

namespace grindgate {
namespace {

constexpr std::string_view snapshot_rule = "#-----------";
constexpr std::size_t max_tree_depth = 1000;

std::string_view needed_line(LineReader& lines) {
  std::string_view line;
  if (!lines.next(line)) throw lines.damaged("it ends inside a snapshot");
  return line;
}

std::uint64_t needed_number(const LineReader& lines, std::string_view text, int radix = 10) {
  const auto value = whole_number(text, radix);
  if (!value) throw lines.damaged("a number is unreadable");
  return *value;
}

std::string_view needed_field(LineReader& lines, std::string_view key) {
  std::string_view line = needed_line(lines);
  if (!consume(line, key)) throw lines.damaged(fmt::format("\"{}\" is missing", key));
  return line;
}

// Takes the text before `separator`, and the separator.
std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), piece.size() + separator.size()));
  return piece;
}

// "function (file:line)" or "function (in object)". Both parts may hold brackets.
void read_frame(std::string_view text, StackNode& node) {
  node.function = text;
  if (!text.ends_with(')')) return;
  std::size_t open = text.size() - 1;
  for (int depth = 1; depth > 0 && open > 0;) {
    const char c = text[--open];
    depth += c == ')' ? 1 : c == '(' ? -1 : 0;
  }
  if (open == 0 || text[open - 1] != ' ') return;
  std::string_view location = text.substr(open + 1, text.size() - open - 2);
  const auto colon = location.rfind(':');
  if (consume(location, "in ")) {
    node.object = location;
  } else if (const auto line = whole_number(location.substr(colon + 1))) {
    node.file = location.substr(0, colon);
    node.line = static_cast<int>(*line);
  } else {
    return;
  }
  node.function = text.substr(0, open - 1);
}

// Rows are "nCHILDREN: AMOUNT 0xADDRESS: frame", indented by their depth.
std::vector<StackNode> read_tree(LineReader& lines) {
  std::vector<StackNode> tree;
  for (std::vector<std::uint64_t> unread = {1}; !unread.empty();) {
    if (unread.back()-- == 0) {
      unread.pop_back();
      continue;
    }
    std::string_view text = needed_line(lines);
    const std::size_t depth = unread.size() - 1;
    if (depth > max_tree_depth) throw lines.damaged("a tree is more than 1,000 levels deep");
    if (text.find_first_not_of(' ') != depth || text[depth] != 'n')
      throw lines.damaged("a tree lacks a row");
    text.remove_prefix(depth + 1);
    unread.push_back(needed_number(lines, take_until(text, ": ")));
    StackNode& node = tree.emplace_back();
    node.depth = static_cast<int>(depth);
    node.amount = needed_number(lines, take_until(text, " "));
    if (consume(text, "0x")) node.address = needed_number(lines, take_until(text, ": "), 16);
    read_frame(text, node);
  }
  return tree;
}

// The command is not escaped, so it may hold anything, on several lines.
MassifHeader read_massif_header(LineReader& lines) {
  MassifHeader header;
  std::string_view line;
  if (!lines.next(line) || !consume(line, "desc:"))
    throw lines.damaged("it does not start as a massif file does");
  header.options = trim(line);
  while ((line = needed_line(lines)) != snapshot_rule || header.time_unit.empty()) {
    if (header.command.empty() && consume(line, "cmd:")) header.command = trim(line);
    header.time_unit = consume(line, "time_unit: ") ? line : "";
  }
  return header;
}

}  // namespace

MassifHeader read_massif(std::istream& in, const std::string& name,
                         const std::function<void(Snapshot)>& take) {
  LineReader lines(in, name);
  MassifHeader header = read_massif_header(lines);
  const auto number = [&](std::string_view key) {
    return needed_number(lines, needed_field(lines, key));
  };
  for (std::uint64_t index = 0;; ++index) {
    if (number("snapshot=") != index) throw lines.damaged("a snapshot is missing");
    needed_field(lines, snapshot_rule);
    Snapshot snapshot{{number("time="), number("mem_heap_B="), number("mem_heap_extra_B="),
                       number("mem_stacks_B=")}};
    const std::string_view kind = needed_field(lines, "heap_tree=");
    snapshot.is_peak = kind == "peak";
    if (snapshot.is_peak || kind == "detailed") {
      snapshot.tree = read_tree(lines);
    } else if (kind != "empty") {
      throw lines.damaged("a tree is of an unknown kind");
    }
    take(std::move(snapshot));
    std::string_view line;
    do {
      if (!lines.next(line)) return header;
    } while (trim(line).empty());
    if (line != snapshot_rule) throw lines.damaged("a snapshot does not start where it should");
  }
}

HeapHistory read_heap_history(std::istream& in, const std::string& name) {
  HeapHistory history;
  history.header = read_massif(in, name, [&](Snapshot snapshot) {
    if (snapshot.total() + (snapshot.is_peak ? 1 : 0) > history.largest.total()) {
      history.largest = {snapshot.sample, snapshot.is_peak};
      history.largest_index = history.samples.size();
    }
    history.samples.push_back(snapshot.sample);
    if (snapshot.is_peak) history.peak = std::move(snapshot);
  });
  return history;
}

std::vector<Site> read_allocation_sites(std::istream& in, const std::string& name,
                                        const HeapAttributor& attributor, bool without_framework) {
  // The file has six snapshots, each with a tree whose root names what it counts.
  static const std::map<std::string_view, Cost> costs = {
      {"curB", Cost::leaked_bytes}, {"totB", Cost::allocated_bytes}, {"totBk", Cost::allocations}};
  std::map<Cost, std::vector<HeapShare>> shares;
  std::size_t snapshots = 0;
  read_massif(in, name, [&](const Snapshot& snapshot) {
    ++snapshots;
    const std::string title = snapshot.tree.empty() ? "" : snapshot.tree[0].function;
    if (const auto cost = costs.find(title.substr(0, title.find(' '))); cost != costs.end())
      shares[cost->second] = attributor.shares_of(snapshot.tree, without_framework);
  });
  if (snapshots != 6 || shares.size() != costs.size())
    throw DamagedProfile(name + ": the profile is damaged or cut short");
  return attributor.allocation_sites(std::move(shares), without_framework);
}

}  // namespace grindgate
