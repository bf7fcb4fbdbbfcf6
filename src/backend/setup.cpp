#include "backend/setup.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "backend/massif/parser.h"
#include "frameworks/framework.h"
#include "profile/heap.h"
#include "protocol/protocol.h"

namespace grindgate {
namespace {

// A macro such as TEST expands to code of the project that builds the arguments for registering the
// test. All of that code has the macro's line, and that line also calls the framework.
class RegistrationLines {
 public:
  void add_if_it_registers(const Owner& calls_framework) {
    if (calls_framework.line > 0 && may_register_tests(calls_framework.function))
      lines_.insert(key(calls_framework));
  }
  bool has(const Owner& owner) const { return lines_.contains(key(owner)); }

 private:
  using Key = std::pair<std::string_view, int>;
  static Key key(const Owner& owner) { return {owner.file, owner.line}; }

  std::set<Key> lines_;
};

Owner owner_of_position(const CalledFunction& function, const CodePosition& position,
                        CodeIndex& index) {
  const Owner whole = index.owner_of(*function.object, {*function.name, *function.file});
  return index.owner_at(*function.object, position.address).value_or(whole);
}

// A call into another object goes through a stub, which callgrind assigns to no object.
bool is_framework_function(const CalledFunction& function, CodeIndex& index) {
  const CalledFunction* real = &function;
  if (*function.object == "???" && !function.positions.empty() &&
      function.positions.back().first.callee != nullptr)
    real = function.positions.back().first.callee;
  return index.owner_of(*real->object, {*real->name, *real->file}).through_framework;
}

std::uint64_t sum_of(const std::vector<HeapShare>& shares) {
  std::uint64_t sum = 0;
  for (const HeapShare& share : shares) sum += share.amount;
  return sum;
}

// Splits the massif trees of one process between the project and the framework.
class ProjectHeap {
 public:
  ProjectHeap(const Image& image, CodeIndex& index)
      : attributor_(index, image.path, image.objects) {}

  // Reads a file that --xtree-memory wrote.
  void read_allocations(const std::string& name, const ProfileFiles& files) {
    const auto trees = read_allocation_trees(*files.open(name), name);
    for (const auto& [cost, tree] : trees) find_registration_lines(tree);
    for (const auto& [cost, tree] : trees) shares[cost] = project_shares(tree);
  }

  // The project's peak need not be the process's, so this looks at every snapshot. It must come
  // after read_allocations().
  void read_history(const std::string& name, const ProfileFiles& files) {
    std::vector<HeapShare>& peak = shares[Cost::peak_heap];
    MassifHeader header;
    const auto every_tree = [](const Snapshot&) { return true; };
    read_massif(*files.open(name), name, header, every_tree, [&](const Snapshot& snapshot) {
      if (auto held = project_shares(snapshot.tree); sum_of(held) > sum_of(peak))
        peak = std::move(held);
    });
  }

  std::map<Cost, std::vector<HeapShare>> shares;

 private:
  std::vector<HeapShare> project_shares(const std::vector<StackNode>& tree) const {
    std::vector<HeapShare> found = attributor_.shares_of(tree, true);
    std::erase_if(found, [&](const HeapShare& share) {
      const Owner& owner = share.owner;
      return owner.function.empty() || owner.through_framework || registration_.has(owner);
    });
    return found;
  }

  // A call that has a share only when the framework's frames are passed over leads through them.
  void find_registration_lines(const std::vector<StackNode>& tree) {
    std::set<std::uint64_t> direct_calls;
    for (const HeapShare& share : project_shares(tree)) direct_calls.insert(share.address);
    for (const HeapShare& share : attributor_.shares_of(tree, false)) {
      if (!direct_calls.contains(share.address)) registration_.add_if_it_registers(share.owner);
    }
  }

  HeapAttributor attributor_;
  RegistrationLines registration_;
};

}  // namespace

void remove_framework_calls(CallProfile& profile, CodeIndex& index) {
  RegistrationLines registration;
  for (const CalledFunction& function : profile.functions) {
    for (const auto& [position, totals] : function.positions) {
      const Owner owner = owner_of_position(function, position, index);
      if (owner.through_framework ||
          (position.callee != nullptr && is_framework_function(*position.callee, index)))
        registration.add_if_it_registers(owner);
    }
  }
  for (CalledFunction& function : profile.functions) {
    std::erase_if(function.positions, [&](const auto& entry) {
      const Owner owner = owner_of_position(function, entry.first, index);
      return owner.through_framework || registration.has(owner);
    });
  }
}

void keep_project_heap(Figures& figures, const Target& target, const std::vector<Image>& images,
                       const ProfileFiles& files, CodeIndex& index) {
  // A page belongs to no single caller.
  if (target.massif.pages_as_heap) return;
  std::optional<SiteTotals> totals;
  for (const Image& image : images) {
    const std::string history_file = protocol::heap_at_close + image.key() + ".ms";
    if (image.forks_in_region > 0 || std::ranges::count(figures.files_to_keep, history_file) == 0)
      continue;
    if (!totals) totals.emplace(image.path);
    ProjectHeap heap(image, index);
    heap.read_allocations(protocol::allocations_at_close + image.key() + ".ms", files);
    heap.read_history(history_file, files);
    for (const auto& [cost, shares] : heap.shares) {
      for (const HeapShare& share : shares)
        totals->site(share.object, share.owner).costs[cost] += share.amount;
    }
  }
  if (!totals) return;
  std::vector<Site> sites = totals->sorted();
  for (const auto& [counter, cost] : {std::pair(Counter::peak_heap, Cost::peak_heap),
                                      std::pair(Counter::allocations, Cost::allocations),
                                      std::pair(Counter::allocated_bytes, Cost::allocated_bytes),
                                      std::pair(Counter::leaked_bytes, Cost::leaked_bytes)}) {
    for (Site& site : figures.sites) site.costs[cost] = 0;
    const bool is_measured = figures.counters.contains(counter);
    std::uint64_t sum = 0;
    for (Site& site : sites) {
      if (!is_measured) site.costs[cost] = 0;
      sum += site.costs[cost];
    }
    if (is_measured) figures.counters[counter] = sum;
  }
  SiteTotals all("");
  all.add(sites);
  all.add(figures.sites);
  figures.sites = all.sorted();
  figures.processes.clear();
}

}  // namespace grindgate
