// A profile has no stacks, only each call site's inclusive cost. So the cost of library code is
// split among its callers in proportion to those, until it reaches a project function. That is
// exact for a callee that never calls back into the project, and an estimate otherwise.

#include "profile/calls.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "profile/call_graph.h"

namespace grindgate {
namespace {

constexpr std::size_t most_lines = 60;

void add_to(CallCost& sum, const CallCost& more) {
  std::ranges::transform(sum, more, sum.begin(), std::plus());
}

struct Edge {
  const CalledFunction* caller;
  const CodePosition* position;
  const PositionTotals* totals;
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
        sites_(program),
        graph_(profile, sites_),
        unattributed_(profile.functions.size()),
        callers_(unattributed_.size()),
        callees_(unattributed_.size()) {
    for (const CalledFunction& function : profile.functions) visit(function);
  }

  CallAttribution attribute() {
    graph_.finish();
    for (const auto& component : components_of(callees_)) split_among_callers(component);
    for (const auto& [function, count] : call_counts_) {
      const Owner owner = index_.owner_of(*function->object, {*function->name, *function->file});
      if (!owner.function.empty() && !is_lambda(*function->name))
        sites_.site(*function->object, owner).calls += count;
    }

    // The lines are sorted so that a site ends up with the file and number of its costliest one.
    std::vector<std::pair<LineKey, CallCost>> lines(lines_.begin(), lines_.end());
    std::ranges::stable_sort(lines, {}, [](const auto& line) { return line.second; });
    CallAttribution result;
    for (const auto& [key, cost] : lines) {
      const auto& [object, function, file, line] = key;
      sites_.add_cost(std::string(object), {function, file, line}, costs_of(cost));
      Site& site = sites_.site(std::string(object), {function});
      if (file.empty() || cost == CallCost{}) continue;
      site.file = file;
      site.line = line;
      result.lines.push_back({site.file, line, site.function, "", amount_of(cost, Cost::ir),
                              amount_of(cost, Cost::d1_misses), amount_of(cost, Cost::ll_misses)});
    }
    std::ranges::reverse(result.lines);
    result.lines.resize(std::min(result.lines.size(), most_lines));
    result.sites = sites_.sorted();
    return result;
  }

 private:
  using LineKey = std::tuple<std::string_view, std::string_view, std::string_view, int>;

  void add_to_line(const std::string& object, const Owner& owner, const CallCost& cost) {
    add_to(lines_[{object, owner.function, owner.file, owner.line}], cost);
  }

  void visit(const CalledFunction& function) {
    const Origin origin = origin_of_object(*function.object);
    const Owner whole = origin == Origin::project
                            ? index_.owner_of(*function.object, {*function.name, *function.file})
                            : Owner{};
    std::vector<Owner> owners;
    owners.reserve(function.positions.size());
    for (const auto& [position, totals] : function.positions) {
      Owner& owner = owners.emplace_back(whole);
      if (origin == Origin::project) {
        // Without the inlining, a line of another file cannot be placed in this function.
        if (position.file == function.file) owner.line = position.line;
        owner = index_.owner_at(*function.object, position.address).value_or(owner);
      }
      const Edge edge{&function, &position, &totals, owner};
      if (position.callee == nullptr) {
        if (edge.is_owned()) add_to_line(*function.object, owner, totals.cost);
        if (!edge.is_owned() && origin != Origin::probe)
          add_to(unattributed_[function.index], totals.cost);
      } else if (totals.calls > 0) {
        callers_[position.callee->index].push_back(edge);
        call_counts_[position.callee] += totals.calls;
        if (!edge.is_owned()) callees_[function.index].push_back(position.callee->index);
      }
    }
    graph_.add_function(function, owners);
  }

  // Passes the cost of library functions that call each other on to their callers outside the
  // group.
  void split_among_callers(const std::vector<std::size_t>& component) {
    const std::set<std::size_t> members(component.begin(), component.end());
    std::vector<const Edge*> edges;
    CallCost to_split{};
    CallCost inclusive{};
    for (const std::size_t member : component) {
      add_to(to_split, unattributed_[member]);
      for (const Edge& edge : callers_[member]) {
        if (!edge.is_owned() && members.contains(edge.caller->index)) continue;
        edges.push_back(&edge);
        add_to(inclusive, edge.totals->cost);
      }
    }
    CallCost left = to_split;
    for (const Edge* edge : edges) {
      CallCost share = edge->totals->cost;
      for (std::size_t i = 0; i < share.size(); ++i) {
        __extension__ using Wide = unsigned __int128;
        if (inclusive[i] > to_split[i])
          share[i] = static_cast<std::uint64_t>(Wide{share[i]} * to_split[i] / inclusive[i]);
        left[i] -= share[i];
      }
      if (edge->is_owned()) {
        add_to_line(*edge->caller->object, edge->owner, share);
      } else {
        add_to(unattributed_[edge->caller->index], share);
      }
    }
    add_to(lines_[{}], left);
  }

  CodeIndex& index_;
  SiteTotals sites_;
  CallGraphBuilder graph_;
  std::vector<CallCost> unattributed_;  // by function: the cost that still has no owner
  std::vector<std::vector<Edge>> callers_;
  std::vector<std::vector<std::size_t>> callees_;  // by function: the calls that library code makes
  std::map<const CalledFunction*, std::uint64_t> call_counts_;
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
  return CostAttributor(profile, program, index).attribute();
}

}  // namespace grindgate
