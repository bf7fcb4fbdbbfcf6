// Makes a profile small, and readable in ms_print. No snapshot's sizes change.

#include <algorithm>
#include <vector>

#include "backend/massif/massif.h"
#include "backend/massif/parser.h"
#include "protocol/protocol.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Writes a node, and those of its branches that hold at least `least` bytes.
void write_branch(const std::vector<StackNode>& tree, std::size_t node, std::uint64_t least,
                  std::string& text) {
  std::vector<std::size_t> shown;
  std::uint64_t folded_bytes = 0;
  std::size_t folded = 0;
  for (std::size_t at = node + 1; at < tree.size() && tree[at].depth > tree[node].depth; ++at) {
    if (tree[at].depth > tree[node].depth + 1) continue;
    if (tree[at].address != 0 && tree[at].amount >= least) {
      shown.push_back(at);
    } else {
      folded_bytes += tree[at].amount;
      ++folded;
    }
  }
  const StackNode& row = tree[node];
  const StackFrame& frame = *row.frame;
  text +=
      fmt::format("{:{}}n{}: {} ", "", row.depth, shown.size() + (folded > 0 ? 1 : 0), row.amount);
  if (row.address != 0) text += fmt::format("0x{:X}: ", row.address);
  // The name of a nested template can take hundreds of kilobytes, and stands in many rows.
  text += abridge(frame.function, 500);
  if (!frame.file.empty()) text += fmt::format(" ({}:{})", frame.file, frame.line);
  if (!frame.object.empty()) text += fmt::format(" (in {})", frame.object);
  text += '\n';
  for (const std::size_t child : shown) write_branch(tree, child, least, text);
  if (folded == 0) return;
  text += fmt::format("{:{}}n0: {} in {}, {}below massif's threshold (1.00%)\n", "", row.depth + 1,
                      folded_bytes, counted(folded, "place"), folded > 1 ? "all " : "");
}

// A hundredth of the tree without its ballast. By default, ms_print folds smaller branches too.
std::uint64_t least_shown(const std::vector<StackNode>& tree) {
  std::uint64_t bytes = tree[0].amount;
  for (const StackNode& node : tree) {
    if (node.frame->function == protocol::ballast_function) bytes -= std::min(bytes, node.amount);
  }
  return std::max<std::uint64_t>(bytes / 100, 1);
}

}  // namespace

void MassifBackend::copy_for_viewers(std::istream& in, std::ostream& out) const {
  // Massif leaves a tree at each earlier peak, even if it was asked for no other trees.
  const std::string peak_only = fmt::format("--detailed-freq={}", MassifOptions().detailed_freq);
  MassifHeader header;
  const auto is_kept = [&](const Snapshot& snapshot) {
    return snapshot.is_peak || !contains(header.options, peak_only);
  };
  std::string text;
  std::size_t number = 0;
  const auto write = [&](const Snapshot& snapshot) {
    const HeapSample& sample = snapshot.sample;
    const bool has_tree = is_kept(snapshot) && !snapshot.tree.empty();
    text += fmt::format(
        "#-----------\nsnapshot={}\n#-----------\ntime={}\nmem_heap_B={}\nmem_heap_extra_B={}\n"
        "mem_stacks_B={}\nheap_tree={}\n",
        number++, sample.time, sample.useful, sample.extra, sample.stacks,
        !has_tree          ? "empty"
        : snapshot.is_peak ? "peak"
                           : "detailed");
    if (has_tree) write_branch(snapshot.tree, 0, least_shown(snapshot.tree), text);
  };
  read_massif(in, "massif's profile", header, is_kept, write);
  out << "desc: " << header.options << "\ncmd: " << header.command
      << "\ntime_unit: " << header.time_unit << '\n'
      << text;
}

}  // namespace grindgate
