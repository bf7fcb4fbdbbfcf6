#include "backend/massif/parser.h"

#include <algorithm>
#include <memory>
#include <unordered_map>

#include "backend/lines.h"
#include "util/demangle.h"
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
void read_frame(std::string_view text, StackFrame& frame) {
  frame.function = text;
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
    frame.object = location;
  } else if (const auto line = whole_number(location.substr(colon + 1))) {
    frame.file = location.substr(0, colon);
    frame.line = static_cast<int>(*line);
  } else {
    return;
  }
  frame.function = text.substr(0, open - 1);
}

// A file repeats a few frames very many times, so each is parsed and demangled once.
class KnownFrames {
 public:
  const std::shared_ptr<const StackFrame>& find(std::uint64_t address, std::string_view text) {
    auto& texts = by_address_[address];
    const auto known = std::ranges::find(texts, text, &Entry::first);
    if (known != texts.end()) return known->second;
    // The rows without an address count their places, so their texts hardly repeat.
    if (texts.size() == most_at_an_address) texts.clear();
    auto frame = std::make_shared<StackFrame>();
    read_frame(text, *frame);
    frame->function = demangle(frame->function);
    return texts.emplace_back(text, std::move(frame)).second;
  }

 private:
  using Entry = std::pair<std::string, std::shared_ptr<const StackFrame>>;
  static constexpr std::size_t most_at_an_address = 32;  // inlined frames share theirs

  std::unordered_map<std::uint64_t, std::vector<Entry>> by_address_;
};

// Rows are "nCHILDREN: AMOUNT 0xADDRESS: frame", indented by their depth.
void read_tree(LineReader& lines, KnownFrames& frames,
               const std::function<bool(const Snapshot&)>& wants_tree, Snapshot& snapshot) {
  bool is_wanted = true;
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
    const std::uint64_t amount = needed_number(lines, take_until(text, " "));
    if (!is_wanted) continue;
    const std::uint64_t address =
        consume(text, "0x") ? needed_number(lines, take_until(text, ": "), 16) : 0;
    snapshot.tree.push_back({static_cast<int>(depth), amount, address, frames.find(address, text)});
    if (depth == 0) is_wanted = wants_tree(snapshot);
  }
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

void read_massif(std::istream& in, const std::string& name, MassifHeader& header,
                 const std::function<bool(const Snapshot&)>& wants_tree,
                 const std::function<void(Snapshot)>& take) {
  LineReader lines(in, name);
  KnownFrames frames;
  header = read_massif_header(lines);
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
      read_tree(lines, frames, wants_tree, snapshot);
    } else if (kind != "empty") {
      throw lines.damaged("a tree is of an unknown kind");
    }
    take(std::move(snapshot));
    std::string_view line;
    do {
      if (!lines.next(line)) return;
    } while (trim(line).empty());
    if (line != snapshot_rule) throw lines.damaged("a snapshot does not start where it should");
  }
}

HeapHistory read_heap_history(std::istream& in, const std::string& name) {
  HeapHistory history;
  const auto is_peak = [](const Snapshot& snapshot) { return snapshot.is_peak; };
  read_massif(in, name, history.header, is_peak, [&](Snapshot snapshot) {
    if (snapshot.total() + (snapshot.is_peak ? 1 : 0) > history.largest.total()) {
      history.largest = {snapshot.sample, snapshot.is_peak};
      history.largest_index = history.samples.size();
    }
    history.samples.push_back(snapshot.sample);
    if (snapshot.is_peak) history.peak = std::move(snapshot);
  });
  return history;
}

std::map<Cost, std::vector<StackNode>> read_allocation_trees(std::istream& in,
                                                             const std::string& name) {
  // The file has six snapshots, each with a tree whose root names what it counts.
  static const std::map<std::string, Cost> costs = {
      {"curB", Cost::leaked_bytes}, {"totB", Cost::allocated_bytes}, {"totBk", Cost::allocations}};
  const auto title_of = [](const Snapshot& snapshot) {
    const std::string root = snapshot.tree.empty() ? "" : snapshot.tree[0].frame->function;
    return root.substr(0, root.find(' '));
  };
  const auto is_cost = [&](const Snapshot& snapshot) { return costs.contains(title_of(snapshot)); };
  std::map<Cost, std::vector<StackNode>> trees;
  std::size_t snapshots = 0;
  MassifHeader header;
  read_massif(in, name, header, is_cost, [&](Snapshot snapshot) {
    ++snapshots;
    if (const auto cost = costs.find(title_of(snapshot)); cost != costs.end())
      trees[cost->second] = std::move(snapshot.tree);
  });
  if (snapshots != 6 || trees.size() != costs.size())
    throw DamagedProfile(name + ": the profile is damaged or cut short");
  return trees;
}

std::vector<Site> read_allocation_sites(std::istream& in, const std::string& name,
                                        const HeapAttributor& attributor, bool without_framework) {
  std::map<Cost, std::vector<HeapShare>> shares;
  for (const auto& [cost, tree] : read_allocation_trees(in, name))
    shares[cost] = attributor.shares_of(tree, without_framework);
  return attributor.allocation_sites(std::move(shares), without_framework);
}

}  // namespace grindgate
