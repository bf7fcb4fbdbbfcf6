#include "judge/culprit_lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <optional>
#include <tuple>

#include "util/text.h"

namespace grindgate {
namespace {

constexpr std::size_t hunk_lines_around = 6;

std::vector<SourceEdit> edits_of(const Hunk& hunk) {
  std::vector<SourceEdit> edits;
  int line = hunk.new_start;
  for (std::size_t i = 0; i < hunk.lines.size(); ++i) {
    const std::string& text = hunk.lines[i];
    const std::string_view code = trim(std::string_view(text).substr(1));
    const bool is_comment = code.starts_with("//") || code.starts_with("* ") || code == "*/" ||
                            code == "*" ||
                            (code.starts_with("/*") && code.find("*/") >= code.size() - 2);
    if (text[0] != ' ' && !code.empty() && !is_comment) edits.push_back({&hunk, i, line});
    if (text[0] != '-') ++line;
  }
  return edits;
}

// The part of the hunk around an edit, under a header of its own.
std::vector<std::string> hunk_around(const SourceEdit& edit) {
  const Hunk& hunk = *edit.hunk;
  const auto at = [&](std::size_t index) {
    return hunk.lines.begin() + static_cast<std::ptrdiff_t>(std::min(index, hunk.lines.size()));
  };
  const auto first = at(edit.index - std::min(edit.index, hunk_lines_around));
  const auto last = at(edit.index + hunk_lines_around + 1);
  const auto range = [&](int start, char absent) {
    const auto is_there = [&](const std::string& text) { return text[0] != absent; };
    return fmt::format("{},{}", start + std::count_if(at(0), first, is_there),
                       std::count_if(first, last, is_there));
  };
  std::vector<std::string> lines = {fmt::format("@@ -{} +{} @@ {}", range(hunk.old_start, '+'),
                                                range(hunk.new_start, '-'), hunk.file)};
  lines.insert(lines.end(), first, last);
  return lines;
}

// A line, and how much of its function's change arose there.
struct LineChange {
  const LineCost* line;
  double amount;
};
using LineChanges = std::vector<LineChange>;

LineChanges lines_calling(const Site* site, std::optional<std::uint32_t> callee, Cost cost) {
  LineChanges lines;
  if (site == nullptr) return lines;
  for (const LineCost& line : site->lines) {
    if (line.callee == callee && line.costs[cost] > 0)
      lines.push_back({&line, static_cast<double>(line.costs[cost])});
  }
  return lines;
}

// Takes from each line what it cost before. Lines move, so those that the diff does not place are
// paired by the nearest cost.
void subtract_old_lines(LineChanges& lines, LineChanges old, const SourceDiff* diff) {
  std::vector<LineChange*> unpaired;
  for (LineChange& now : lines) {
    const auto number =
        diff != nullptr ? diff->old_line(now.line->file, now.line->line) : std::nullopt;
    if (!number) {
      unpaired.push_back(&now);
      continue;
    }
    const auto same = std::ranges::find(old, *number, [](auto& one) { return one.line->line; });
    if (same == old.end()) continue;
    now.amount -= same->amount;
    old.erase(same);
  }
  std::ranges::stable_sort(old, std::greater(), &LineChange::amount);
  for (const LineChange& before : old) {
    const auto nearest = std::ranges::min_element(
        unpaired, {}, [&](const LineChange* now) { return std::abs(now->amount - before.amount); });
    if (nearest == unpaired.end()) break;
    (*nearest)->amount -= before.amount;
    unpaired.erase(nearest);
  }
}

// A baseline has no lines. But if some neighbouring lines together cost just what was added, they
// are probably new, and the others are dropped.
void keep_lines_that_cost(LineChanges& lines, double change) {
  double least_error = change / 100;
  LineChanges best = lines;
  for (auto first = lines.begin(); first != lines.end(); ++first) {
    double sum = 0;
    for (auto last = first; last != lines.end(); ++last) {
      sum += last->amount;
      if (std::abs(sum - change) >= least_error) continue;
      least_error = std::abs(sum - change);
      best.assign(first, last + 1);
    }
  }
  lines = std::move(best);
}

// Shares `change` among the function's lines that call `callee`, or else among its own.
void add_line_changes(LineChanges& all, const FunctionChange& function,
                      std::optional<std::uint32_t> callee, std::int64_t change, Cost cost,
                      const SourceDiff* diff) {
  const auto size = std::abs(static_cast<double>(change));
  LineChanges lines = lines_calling(function.after.site, callee, cost);
  const auto is_unchanged = [&](const LineChange& one) {
    return !diff->is_changed(one.line->file, one.line->line);
  };
  if (LineChanges old = lines_calling(function.before.site, callee, cost); !old.empty()) {
    subtract_old_lines(lines, std::move(old), diff);
    for (LineChange& line : lines)
      line.amount = std::max(change > 0 ? line.amount : -line.amount, 0.0);
  } else if (change > 0) {
    LineChanges changed = diff != nullptr ? lines : LineChanges();
    std::erase_if(changed, is_unchanged);
    if (std::ranges::any_of(changed, [&](auto& one) { return one.amount >= size / 10; })) {
      lines = std::move(changed);
    } else if (diff == nullptr) {
      keep_lines_that_cost(lines, size);
    }
  }
  double total = 0;
  for (const LineChange& line : lines) total += line.amount;
  for (const LineChange& line : lines) {
    if (line.amount > 0) all.push_back({line.line, size * line.amount / total});
  }
}

}  // namespace

std::vector<std::vector<SourceEdit>> find_edits(GraphDiff& graph, const SourceDiff& diff) {
  std::vector<std::vector<SourceEdit>> edits(graph.functions.size());
  for (const Hunk& hunk : diff.hunks) {
    std::vector<std::size_t> in_file;
    for (std::size_t i = 0; i < graph.functions.size(); ++i) {
      const Site* site = graph.functions[i].after.site;
      if (site != nullptr && (site->file == hunk.file ||
                              std::ranges::count(site->lines, hunk.file, &LineCost::file) > 0))
        in_file.push_back(i);
    }
    if (in_file.empty()) continue;
    for (const SourceEdit& edit : edits_of(hunk)) {
      // Overloads are one site, whose range may enclose other functions. So an edit belongs to the
      // sites that have a cost on its line, or else to the one with the narrowest range.
      std::optional<std::size_t> narrowest;
      int least_width = INT_MAX;
      bool is_placed = false;
      for (const std::size_t i : in_file) {
        const Site& site = *graph.functions[i].after.site;
        const auto is_here = [&](const LineCost& one) {
          return one.line == edit.line && one.file == hunk.file;
        };
        if (!edit.is_removal() && std::ranges::any_of(site.lines, is_here)) {
          edits[i].push_back(edit);
          is_placed = true;
        } else if (site.file == hunk.file && site.first_line <= edit.line &&
                   edit.line <= site.last_line && site.last_line - site.first_line < least_width) {
          narrowest = i;
          least_width = site.last_line - site.first_line;
        }
      }
      if (!is_placed && narrowest) edits[*narrowest].push_back(edit);
    }
  }
  for (std::size_t i = 0; i < edits.size(); ++i) graph.functions[i].is_edited = !edits[i].empty();
  return edits;
}

void choose_line(Culprit& culprit, const GraphDiff& graph, const FunctionChange& function,
                 const SourceDiff* diff, const std::vector<SourceEdit>& edits) {
  const auto is_along = [&](std::int64_t part) {
    return part != 0 && (part > 0) == (function.change > 0);
  };
  LineChanges lines;
  if (is_along(function.own_change))
    add_line_changes(lines, function, std::nullopt, function.own_change, graph.cost, diff);
  for (const std::size_t index : function.callees) {
    const CallChange& call = graph.calls[index];
    if (is_along(call.moved))
      add_line_changes(lines, function, graph.functions[call.callee].key, call.moved, graph.cost,
                       diff);
  }
  std::ranges::stable_sort(lines, std::greater(), &LineChange::amount);
  const LineCost* best =
      lines.empty() ? costliest_line(*function.site(), graph.cost) : lines[0].line;
  if (best != nullptr) {
    culprit.file = best->file;
    culprit.line = best->line;
  }
  if (edits.empty()) return;

  // An edited line that holds a good part of the change is best. Failing that it is the nearest
  // edit, such as the bound of the loop around the costly line.
  const auto rank = [&](const SourceEdit& edit) {
    const auto costly = std::ranges::find_if(lines, [&](const LineChange& one) {
      return !edit.is_removal() && one.line->line == edit.line &&
             one.line->file == edit.hunk->file && 10 * one.amount >= lines[0].amount;
    });
    return std::tuple(costly - lines.begin(), edit.hunk->file != culprit.file,
                      std::abs(edit.line - culprit.line) + (edit.is_removal() ? 3 : 0));
  };
  const SourceEdit& edit = *std::ranges::min_element(edits, {}, rank);
  culprit.hunk = hunk_around(edit);
  if (edit.is_removal()) return;
  culprit.file = edit.hunk->file;
  culprit.line = edit.line;
  culprit.line_changed = true;
}

void note_changes_elsewhere(Blame& blame, const SourceDiff& diff) {
  // The diff says nothing about code outside the repository.
  if (blame.culprits.empty()) return;
  Culprit& first = blame.culprits.front();
  if (first.file.empty() || first.file.starts_with('/')) return;
  blame.changed_elsewhere = diff.files;
  std::erase_if(blame.changed_elsewhere, [](const std::string& file) {
    return file.ends_with(".baseline.json") || file.ends_with(".md");
  });
  std::stable_partition(blame.changed_elsewhere.begin(), blame.changed_elsewhere.end(),
                        [&](const std::string& file) { return file == first.file; });
  std::vector<SourceEdit> places;
  for (const Hunk& hunk : diff.hunks) {
    if (hunk.file.empty() || std::ranges::count(blame.changed_elsewhere, hunk.file) == 0) continue;
    if (const auto edits = edits_of(hunk); !edits.empty()) places.push_back(edits.front());
  }
  if (places.size() == 1 && blame.changed_elsewhere.size() == 1)
    first.hunk = hunk_around(places[0]);
}

}  // namespace grindgate
