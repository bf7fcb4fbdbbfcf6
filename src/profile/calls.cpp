// A profile has no stacks, only each call site's inclusive cost. So library code hands its cost up
// to its callers in proportion to those, until it reaches a project function. That is exact for a
// callee that never calls back into the project, and an estimate otherwise.

#include "profile/calls.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace grindgate {
namespace {

constexpr std::size_t most_lines = 60;

void add_to(CallCost& sum, const CallCost& more) {
  std::ranges::transform(sum, more, sum.begin(), std::plus());
}

struct Edge {
  const CalledFunction* caller;
  const Place* place;
  const Totals* tally;
  Owner owner;

  bool is_owned() const { return !owner.function.empty(); }
};

// The strongly connected components of the calls that library code makes, callees first (Tarjan).
std::vector<std::vector<std::size_t>> components_of(
    const std::vector<std::vector<std::size_t>>& callees) {
  constexpr std::size_t done = SIZE_MAX;
  std::vector<std::vector<std::size_t>> components;
  std::vector<std::size_t> lowest(callees.size(), 0);  // a position on `open`, from 1
  std::vector<std::size_t> open;
  struct Visit {
    std::size_t node, position, next;
  };
  std::vector<Visit> path;
  const auto enter = [&](std::size_t node) {
    open.push_back(node);
    path.push_back({node, lowest[node] = open.size(), 0});
  };
  for (std::size_t root = 0; root < callees.size(); ++root) {
    if (lowest[root] == 0) enter(root);
    while (!path.empty()) {
      auto& [node, position, next] = path.back();
      if (next < callees[node].size()) {
        const std::size_t callee = callees[node][next];
        if (lowest[callee] == 0) {
          enter(callee);
        } else {
          lowest[node] = std::min(lowest[node], lowest[callee]);
          ++next;
        }
        continue;
      }
      if (lowest[node] == position) {
        components.emplace_back(open.begin() + static_cast<std::ptrdiff_t>(position) - 1,
                                open.end());
        open.resize(position - 1);
        for (const std::size_t member : components.back()) lowest[member] = done;
      }
      path.pop_back();
    }
  }
  return components;
}

class CostAttributor {
 public:
  CostAttributor(const CallProfile& profile, const std::string& program, CodeIndex& index)
      : index_(index),
        totals_(program),
        pools_(profile.functions.size()),
        callers_(pools_.size()),
        callees_(pools_.size()) {
    for (const CalledFunction& function : profile.functions) visit(function);
  }

  CallAttribution charges() {
    for (const auto& component : components_of(callees_)) hand_up(component);
    for (const auto& [function, count] : entries_) {
      const Owner owner = index_.owner_of(*function->object, {*function->name, *function->file});
      if (!owner.function.empty() && !is_lambda(*function->name))
        totals_.site(*function->object, owner).calls += count;
    }

    // The costliest line comes last, and so becomes its site's.
    std::vector<std::pair<LineKey, CallCost>> lines(lines_.begin(), lines_.end());
    std::ranges::stable_sort(lines, {}, [](const auto& line) { return line.second; });
    CallAttribution result;
    for (const auto& [key, effort] : lines) {
      const auto& [object, function, file, line] = key;
      Site& site = totals_.site(std::string(object), {function});
      for (std::size_t i = 0; i < effort.size(); ++i) site.costs.values[i] += effort[i];
      if (file.empty() || effort == CallCost{}) continue;
      site.file = file;
      site.line = line;
      result.lines.push_back({site.file, line, site.function, "", effort[0], effort[1], effort[2]});
    }
    std::ranges::reverse(result.lines);
    result.lines.resize(std::min(result.lines.size(), most_lines));
    result.sites = totals_.sorted();
    return result;
  }

 private:
  using LineKey = std::tuple<std::string_view, std::string_view, std::string_view, int>;

  void charge(const std::string& object, const Owner& owner, const CallCost& effort) {
    add_to(lines_[{object, owner.function, owner.file, owner.line}], effort);
  }

  void visit(const CalledFunction& function) {
    const Origin origin = origin_of_object(*function.object);
    const Owner whole = origin == Origin::project
                            ? index_.owner_of(*function.object, {*function.name, *function.file})
                            : Owner{};
    for (const auto& [place, tally] : function.places) {
      Owner owner = whole;
      if (origin == Origin::project) {
        // Without the inlining, a line of another file cannot be placed in this function.
        if (place.file == function.file) owner.line = place.line;
        owner = index_.owner_at(*function.object, place.address).value_or(owner);
      }
      const Edge edge{&function, &place, &tally, owner};
      if (place.callee == nullptr) {
        if (edge.is_owned()) charge(*function.object, owner, tally.effort);
        if (!edge.is_owned() && origin != Origin::probe)
          add_to(pools_[function.index], tally.effort);
      } else if (tally.calls > 0) {
        callers_[place.callee->index].push_back(edge);
        entries_[place.callee] += tally.calls;
        if (!edge.is_owned()) callees_[function.index].push_back(place.callee->index);
      }
    }
  }

  void hand_up(const std::vector<std::size_t>& component) {
    const std::set<std::size_t> members(component.begin(), component.end());
    std::vector<const Edge*> edges;
    CallCost pool{};
    CallCost inclusive{};
    for (const std::size_t member : component) {
      add_to(pool, pools_[member]);
      for (const Edge& edge : callers_[member]) {
        if (!edge.is_owned() && members.contains(edge.caller->index)) continue;
        edges.push_back(&edge);
        add_to(inclusive, edge.tally->effort);
      }
    }
    CallCost left = pool;
    for (const Edge* edge : edges) {
      CallCost share = edge->tally->effort;
      for (std::size_t i = 0; i < share.size(); ++i) {
        __extension__ using Wide = unsigned __int128;
        if (inclusive[i] > pool[i])
          share[i] = static_cast<std::uint64_t>(Wide{share[i]} * pool[i] / inclusive[i]);
        left[i] -= share[i];
      }
      if (edge->is_owned()) {
        charge(*edge->caller->object, edge->owner, share);
      } else {
        add_to(pools_[edge->caller->index], share);
      }
    }
    add_to(lines_[{}], left);
  }

  CodeIndex& index_;
  SiteTotals totals_;
  std::vector<CallCost> pools_;  // by function: what no project function has been charged with yet
  std::vector<std::vector<Edge>> callers_;
  std::vector<std::vector<std::size_t>> callees_;  // of library code alone
  std::map<const CalledFunction*, std::uint64_t> entries_;
  std::map<LineKey, CallCost> lines_;
};

}  // namespace

Counters counters_of(const CallProfile& profile) {
  Counters counters;
  for (const Counter event : profile.events) counters[event] = 0;
  for (const CalledFunction& function : profile.functions) {
    if (origin_of_object(*function.object) == Origin::probe) continue;
    for (auto& [event, count] : counters) count += function.self[static_cast<std::size_t>(event)];
  }
  return counters;
}

CallAttribution attribute_calls(const CallProfile& profile, const std::string& program,
                                CodeIndex& index) {
  return CostAttributor(profile, program, index).charges();
}

}  // namespace grindgate
