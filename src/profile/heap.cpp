#include "profile/heap.h"

#include <algorithm>
#include <climits>

#include "protocol/protocol.h"

namespace grindgate {
namespace {

constexpr std::size_t most_rows = 200;

// The index after a node's last descendant.
std::size_t end_of_branch(const std::vector<StackNode>& tree, std::size_t node) {
  std::size_t end = node + 1;
  while (end < tree.size() && tree[end].depth > tree[node].depth) ++end;
  return end;
}

bool is_ballast(const StackNode& node) {
  return node.frame->function == protocol::ballast_function;
}

void add_share(SiteTotals& totals, const HeapShare& share, Cost cost) {
  Costs costs;
  costs[cost] = share.amount;
  totals.add_cost(share.object, share.owner, costs);
  for (const HeapCall& call : share.calls) {
    costs[cost] = call.amount;
    totals.add_call(call.caller_object, call.caller, call.callee_object, call.callee,
                    {.costs = costs});
  }
}

}  // namespace

const HeapAttributor::ObjectAndOwner& HeapAttributor::owner_of(const StackNode& node) const {
  const auto [entry, is_new] = owners_.try_emplace(node.frame);
  if (is_new) entry->second = find_owner(node);
  return entry->second;
}

HeapAttributor::ObjectAndOwner HeapAttributor::find_owner(const StackNode& node) const {
  if (node.address == 0) return {};
  // Massif names the object only where it knows no source file, so the object is otherwise taken to
  // be the nearest one below the address. That is wrong for a library that was loaded later, but
  // then the debug information does not describe the address, and massif's own names are used.
  auto below = objects_.upper_bound(node.address);
  std::string object = !node.frame->object.empty() ? node.frame->object : program_;
  if (node.frame->object.empty() && below != objects_.begin()) {
    object = (--below)->second;
    if (const auto owner = index_.owner_at(object, node.address - below->first))
      return {object, *owner};
  }
  if (node.frame->object.empty() && node.frame->file.empty()) return {};
  return {object,
          index_.owner_of(object, {node.frame->function, node.frame->file, node.frame->line})};
}

std::uint64_t HeapAttributor::called_by_framework(const std::vector<StackNode>& tree,
                                                  std::size_t node) const {
  std::uint64_t amount = 0;
  for (std::size_t at = node + 1, end = end_of_branch(tree, node); at < end;) {
    const Owner& owner = owner_of(tree[at]).second;
    if (!owner.through_framework && (owner.function.empty() || owner.depends_on_caller)) {
      ++at;
      continue;
    }
    if (owner.through_framework && !owner.calls_test && !owner.makes_fixture)
      amount += tree[at].amount;
    at = end_of_branch(tree, at);
  }
  return std::min(amount, tree[node].amount);
}

std::optional<Owner> HeapAttributor::tail_caller(const StackNode& node) const {
  auto below = objects_.upper_bound(node.address);
  if (!has_whole_stacks_ || !node.frame->object.empty() || below == objects_.begin())
    return std::nullopt;
  --below;
  return index_.callee_at(below->second, node.address - below->first);
}

HeapShare HeapAttributor::share_of(const std::vector<StackNode>& tree, std::size_t node,
                                   std::uint64_t amount) const {
  const auto& [object, owner] = owner_of(tree[node]);
  HeapShare share{object, owner, tree[node].address, amount};
  if (owner.function.empty()) return share;

  // The project's frames on the stack that is being followed, innermost first.
  struct Called {
    int depth;
    const std::string* object;
    const Owner* owner;
  };
  std::vector<Called> stack;
  // Many stacks make the same call, and each call gets one entry.
  std::map<std::pair<const Owner*, const Owner*>, std::size_t> known_calls;
  // The node is the innermost project frame, so a project function that it calls left no frame.
  const auto callee = tail_caller(tree[node]);
  if (callee) {
    share.owner.function = callee->function;
    share.owner.file = callee->file;
    share.owner.line = callee->line;
    for (const Owner* at = &*callee; at != nullptr; at = at->caller) {
      if (at->caller != nullptr) share.calls.push_back({object, *at->caller, object, *at, amount});
    }
    stack.push_back({tree[node].depth - 1, &object, &callee->outermost()});
  }
  for (std::size_t at = node, end = end_of_branch(tree, node); at < end;) {
    const int depth = tree[at].depth;
    while (!stack.empty() && stack.back().depth >= depth) stack.pop_back();
    const auto& [its_object, its] = owner_of(tree[at]);
    if (tree[at].amount == 0 || (its.function.empty() && its.through_framework)) {
      at = end_of_branch(tree, at);
      continue;
    }
    for (const Owner* frame = &its; frame != nullptr && !frame->function.empty();
         frame = frame->caller) {
      // A block counts once for a recursive function, at the innermost call that enters it.
      const auto is_same = [&](const Called& one) {
        return one.owner->function == frame->function;
      };
      if (!stack.empty() && !stack.back().owner->is_lambda &&
          std::ranges::none_of(stack, is_same)) {
        const Called& called = stack.back();
        const auto [call, is_new] =
            known_calls.try_emplace({frame, called.owner}, share.calls.size());
        if (is_new) share.calls.push_back({its_object, *frame, *called.object, *called.owner});
        share.calls[call->second].amount += std::min(amount, tree[at].amount);
      }
      stack.push_back({depth, &its_object, frame});
    }
    ++at;
  }
  return share;
}

std::vector<HeapShare> HeapAttributor::shares_of(const std::vector<StackNode>& tree,
                                                 bool stop_at_framework) const {
  if (tree.empty()) return {};
  std::vector<HeapShare> shares;
  int framework_depth = INT_MAX;  // of the innermost framework function on this stack
  std::uint64_t unowned = tree[0].amount;
  for (std::size_t at = 1; at < tree.size();) {
    const StackNode& node = tree[at];
    if (node.amount > 0 && !is_ballast(node)) {
      auto [object, owner] = owner_of(node);
      if (node.depth <= framework_depth) framework_depth = INT_MAX;
      if (owner.through_framework) framework_depth = std::min(framework_depth, node.depth);
      // Memory that a framework holds for itself is not attributed to the main that started it.
      if (owner.function == "main" && node.depth >= framework_depth)
        owner = {.through_framework = true};
      if (owner.function.empty() && !(stop_at_framework && owner.through_framework)) {
        ++at;
        continue;
      }
      const std::uint64_t frameworks = owner.depends_on_caller ? called_by_framework(tree, at) : 0;
      if (frameworks > 0)
        shares.push_back({object, {.through_framework = true}, node.address, frameworks});
      if (frameworks < node.amount) {
        shares.push_back(owner.function.empty()
                             ? HeapShare{object, owner, node.address, node.amount - frameworks}
                             : share_of(tree, at, node.amount - frameworks));
      }
    }
    unowned -= std::min(unowned, node.amount);
    at = end_of_branch(tree, at);
  }
  // The first share of a site gives it its line.
  std::ranges::stable_sort(shares, std::greater(), &HeapShare::amount);
  shares.push_back({.amount = unowned});
  return shares;
}

std::vector<Site> HeapAttributor::peak_sites(const std::vector<StackNode>& tree) const {
  SiteTotals totals(program_);
  for (const HeapShare& share : shares_of(tree, false)) add_share(totals, share, Cost::peak_heap);
  return totals.sorted();
}

std::vector<HeapRow> HeapAttributor::peak_rows(const std::vector<StackNode>& tree) const {
  std::vector<HeapRow> rows;
  std::vector<int> shown;  // the depths of the rows above this one
  for (std::size_t at = 1; at < tree.size();) {
    const StackNode& node = tree[at];
    while (!shown.empty() && shown.back() >= node.depth) shown.pop_back();
    const auto& [object, owner] = owner_of(node);
    const bool is_owned = !owner.function.empty();
    const bool is_probe = origin_of_object(object) == Origin::probe;
    if (node.amount == 0 || is_ballast(node) ||
        (!shown.empty() && (is_probe || (!is_owned && owner.through_framework)))) {
      at = end_of_branch(tree, at);
      continue;
    }
    // What lies beyond main is the same for every program.
    at = node.frame->function == "main" ? end_of_branch(tree, at) : at + 1;
    if (is_probe) continue;
    HeapRow& row = rows.emplace_back(HeapRow{static_cast<int>(shown.size()), node.amount});
    row.function = is_owned            ? owner.function
                   : node.address == 0 ? "(smaller sites)"
                                       : index_.name_of(node.frame->function);
    row.file = owner.file;
    row.line = owner.line;
    shown.push_back(node.depth);
  }
  if (rows.size() <= most_rows) return rows;
  // No row is larger than its parent, so what stays is still a tree.
  std::vector<std::uint64_t> sizes;
  std::ranges::transform(rows, std::back_inserter(sizes), &HeapRow::bytes);
  std::ranges::sort(sizes, std::greater());
  std::size_t ties = std::count(sizes.begin(), sizes.begin() + most_rows, sizes[most_rows]);
  std::erase_if(rows, [&](const HeapRow& row) {
    if (row.bytes != sizes[most_rows] || ties == 0) return row.bytes <= sizes[most_rows];
    --ties;
    return false;
  });
  return rows;
}

std::vector<Site> HeapAttributor::allocation_sites(std::map<Cost, std::vector<HeapShare>> shares,
                                                   bool without_framework) const {
  // The function that creates a test's object allocates that object first. Any other block that
  // seems to be its own comes from a constructor that was inlined into it.
  std::uint64_t test_object = UINT64_MAX;
  for (const HeapShare& share : shares[Cost::allocations]) {
    if (share.owner.makes_fixture) test_object = std::min(test_object, share.address);
  }
  SiteTotals totals(program_);
  for (const Cost cost : {Cost::allocated_bytes, Cost::allocations, Cost::leaked_bytes}) {
    for (const HeapShare& share : shares[cost]) {
      const Owner& owner = share.owner;
      const bool is_frameworks = owner.through_framework && !owner.calls_test &&
                                 (!owner.makes_fixture || share.address == test_object);
      if (!without_framework || !is_frameworks) add_share(totals, share, cost);
    }
  }
  return totals.sorted();
}

}  // namespace grindgate
