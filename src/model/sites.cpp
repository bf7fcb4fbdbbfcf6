#include "model/sites.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "util/text.h"

namespace grindgate {
namespace {

constexpr int key_base = 36;
constexpr std::size_t key_digits = 6;
constexpr std::uint64_t key_count = 2'176'782'336;  // 36^6
// Small sites get a third of the space, but no more than this, which is all that a baseline keeps.
constexpr std::size_t most_small_bytes = 1000;

// What results keep of a test. A line also needs this share of some cost.
constexpr std::size_t result_site_bytes = 24 << 10;
constexpr std::size_t result_call_bytes = 12 << 10;
constexpr std::size_t most_result_lines = 150;
constexpr double least_line_share = 0.001;

std::string in_key_base(std::uint64_t number) {
  std::array<char, 16> digits{};
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number, key_base).ptr;
  return {digits.data(), end};
}

std::string call_text(const Call& call) {
  std::string text = key_text(call.caller) + (call.is_estimate ? '~' : '>') + key_text(call.callee);
  const auto add = [&](std::uint64_t number) {
    text += ':';
    if (number > 0) text += in_key_base(number);
  };
  add(call.count);
  std::ranges::for_each(call.costs.values, add);
  return text.erase(text.find_last_not_of(':') + 1);
}

void sort_by_ends(std::vector<Call>& calls) {
  std::ranges::sort(calls, {}, [](const Call& call) { return std::tie(call.caller, call.callee); });
}

// An upper bound on the size of `"key": value, ` in a baseline.
std::size_t field_bytes(std::string_view key, std::uint64_t value) {
  return value == 0 ? 0 : key.size() + 6 + std::to_string(value).size();
}

std::size_t field_bytes(std::string_view key, std::string_view text) {
  const auto escaped =
      std::ranges::count_if(text, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; });
  return key.size() + 8 + text.size() + 5 * escaped;
}

std::size_t line_bytes(const Site& site) {
  std::size_t bytes = 6 + field_bytes("function", site.function) + field_bytes("calls", site.calls);
  bytes += field_bytes("inlined_calls", site.inlined_calls);
  if (!site.object.empty()) bytes += field_bytes("object", site.object);
  for (std::size_t i = 0; i < cost_names.size(); ++i) {
    bytes += field_bytes(cost_names[i], site.costs.values[i]);
  }
  return bytes;
}

Costs total_of(const std::vector<Site>& sites) {
  Costs total;
  for (const Site& site : sites) total += site.costs;
  return total;
}

double largest_share(const Costs& part, const Costs& total) {
  double share = 0;
  for (std::size_t i = 0; i < part.values.size(); ++i) {
    if (total.values[i] > 0)
      share = std::max(share,
                       static_cast<double>(part.values[i]) / static_cast<double>(total.values[i]));
  }
  return share;
}

// Each site's largest share of any cost. Its callees count a little, so that a function which only
// passes costly work on is named where there is room.
std::vector<double> largest_shares(const std::vector<Site>& sites) {
  const Costs total = total_of(sites);
  std::vector<double> shares;
  for (const Site& site : sites) {
    double& share = shares.emplace_back(largest_share(site.costs, total));
    for (const LineCost& line : site.lines)
      share = std::max(share, largest_share(line.costs, total) / 100);
  }
  return shares;
}

std::vector<std::size_t> largest_first(const std::vector<double>& shares) {
  std::vector<std::size_t> order(shares.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](auto a, auto b) { return shares[a] > shares[b]; });
  return order;
}

// Moves the counts from a site's lines to the calls, and notes which lines the site ran.
void take_calls(Site& site, const Costs& total, std::vector<Call>& calls) {
  const std::uint32_t key = key_of(site);
  std::map<std::uint32_t, Call> by_callee;
  for (LineCost& line : site.lines) {
    // Recursion can count an inclusive cost several times.
    const auto limit = [&](Costs& costs) {
      for (std::size_t i = 0; i < costs.values.size(); ++i)
        costs.values[i] = std::min(costs.values[i], total.values[i]);
    };
    limit(line.costs);
    if (line.file == site.file && line.line > 0) {
      site.first_line = site.first_line == 0 ? line.line : std::min(site.first_line, line.line);
      site.last_line = std::max(site.last_line, line.line);
    }
    if (!line.callee) continue;
    Call& call = by_callee.try_emplace(*line.callee, Call{key, *line.callee}).first->second;
    call.count += std::exchange(line.calls, 0);
    call.is_estimate |= std::exchange(line.is_estimate, false);
    limit(call.costs += line.costs);
  }
  for (const auto& [callee, call] : by_callee) calls.push_back(call);
}

void keep_largest_lines(std::vector<Site>& sites, const Costs& total) {
  std::vector<double> shares;
  for (const Site& site : sites) {
    for (const LineCost& line : site.lines) shares.push_back(largest_share(line.costs, total));
  }
  std::ranges::sort(shares, std::greater());
  const double least =
      std::max(least_line_share, shares.size() > most_result_lines ? shares[most_result_lines] : 0);
  for (Site& site : sites) {
    // Every site keeps the line of each of its costs.
    Costs most;
    for (const LineCost& line : site.lines) {
      for (std::size_t i = 0; i < most.values.size() && !line.callee; ++i)
        most.values[i] = std::max(most.values[i], line.costs.values[i]);
    }
    const bool is_noticeable = largest_share(site.costs, total) >= least_line_share;
    std::erase_if(site.lines, [&](const LineCost& line) {
      if (line.line <= 0) return true;
      if (is_noticeable && !line.callee && largest_share(line.costs, most) >= 1) return false;
      return largest_share(line.costs, total) < least;
    });
  }
}

std::size_t entry_bytes(const SmallSite& site) {
  return key_digits + 2 + std::to_string(site.ir).size();
}

bool fits(const Attribution& attribution, std::size_t bytes) {
  std::size_t size = 0;
  for (const Site& site : attribution.sites) size += line_bytes(site);
  for (const SmallSite& site : attribution.small) size += entry_bytes(site);
  return size <= bytes;
}

void sort_by_key(std::vector<SmallSite>& sites) {
  std::ranges::sort(sites, {}, [](const SmallSite& site) { return std::tie(site.key, site.ir); });
}

void cut_small_sites(Attribution& attribution, std::size_t bytes) {
  auto& small = attribution.small;
  std::ranges::sort(small, std::greater(),
                    [](const SmallSite& site) { return std::tie(site.ir, site.key); });
  auto end = small.begin();
  for (; end != small.end() && entry_bytes(*end) <= bytes; ++end) bytes -= entry_bytes(*end);
  if (end != small.end())
    attribution.cutoff[Cost::ir] = std::max(attribution.cutoff[Cost::ir], end->ir);
  small.erase(end, small.end());
  sort_by_key(small);
}

}  // namespace

std::uint32_t key_of(const Site& site) {
  const auto hash = whole_number(digest(site.object + '\n' + site.function), 16);
  return static_cast<std::uint32_t>(hash.value_or(0) % key_count);
}

std::optional<std::uint64_t> small_ir(const Attribution& attribution, const Site& site) {
  if (attribution.small.empty()) return std::nullopt;
  const std::uint32_t key = key_of(site);
  const auto found = std::ranges::lower_bound(attribution.small, key, {}, &SmallSite::key);
  if (found == attribution.small.end() || found->key != key) return std::nullopt;
  return found->ir;
}

std::string small_sites_text(const std::vector<SmallSite>& sites) {
  std::string text;
  for (const SmallSite& site : sites) {
    if (!text.empty()) text += ' ';
    text.append(key_text(site.key)).append(1, ':').append(std::to_string(site.ir));
  }
  return text;
}

std::optional<std::vector<SmallSite>> small_sites_from(std::string_view text) {
  std::vector<SmallSite> sites;
  for (const std::string_view entry : split(text, ' ')) {
    if (entry.find(':') != key_digits) return std::nullopt;
    const auto key = whole_number(entry.substr(0, key_digits), key_base);
    const auto ir = whole_number(entry.substr(key_digits + 1));
    if (!key || !ir) return std::nullopt;
    sites.push_back({static_cast<std::uint32_t>(*key), *ir});
  }
  sort_by_key(sites);
  return sites;
}

std::string key_text(std::uint32_t key) {
  const std::string digits = in_key_base(key);
  return std::string(key_digits - std::min(digits.size(), key_digits), '0') + digits;
}

std::optional<std::uint32_t> key_from(std::string_view text) {
  const auto key = text.size() == key_digits ? whole_number(text, key_base) : std::nullopt;
  return key ? std::optional(static_cast<std::uint32_t>(*key)) : std::nullopt;
}

std::string small_calls_text(const std::vector<SmallSite>& sites) {
  if (std::ranges::count(sites, 0U, &SmallSite::calls) == std::ssize(sites)) return "";
  std::string text;
  for (const SmallSite& site : sites)
    text.append(text.empty() ? "" : " ") += in_key_base(site.calls);
  return text;
}

bool read_small_calls(std::string_view text, std::vector<SmallSite>& sites) {
  if (text.empty()) return true;
  const auto entries = split(text, ' ');
  if (entries.size() != sites.size()) return false;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    const auto calls = whole_number(entries[i], key_base);
    if (!calls) return false;
    sites[i].calls = *calls;
  }
  return true;
}

std::string calls_text(const std::vector<Call>& calls) {
  std::string text;
  for (const Call& call : calls) text.append(text.empty() ? "" : " ") += call_text(call);
  return text;
}

std::optional<std::vector<Call>> calls_from(std::string_view text) {
  std::vector<Call> calls;
  for (const std::string_view entry : split(text, ' ')) {
    if (entry.find_first_of(">~") != key_digits) return std::nullopt;
    const auto fields = split(entry.substr(key_digits + 1), ':');
    const auto caller = key_from(entry.substr(0, key_digits));
    const auto callee = fields.empty() ? std::nullopt : key_from(fields[0]);
    if (!caller || !callee) return std::nullopt;
    Call& call = calls.emplace_back(Call{*caller, *callee, 0, entry[key_digits] == '~'});
    // A later version may add costs at the end.
    for (std::size_t i = 1; i < std::min(fields.size(), cost_names.size() + 2); ++i) {
      if (fields[i].empty()) continue;
      const auto number = whole_number(fields[i], key_base);
      if (!number) return std::nullopt;
      (i == 1 ? call.count : call.costs.values[i - 2]) = *number;
    }
  }
  sort_by_ends(calls);
  return calls;
}

Attribution attribution_of(std::vector<Site> sites) {
  const Costs total = total_of(sites);
  Attribution attribution{std::move(sites)};
  for (Site& site : attribution.sites) take_calls(site, total, attribution.calls);
  sort_by_ends(attribution.calls);
  keep_largest_calls(attribution, result_call_bytes);
  attribution = largest_sites(std::move(attribution), result_site_bytes);
  keep_largest_lines(attribution.sites, total);
  return attribution;
}

const LineCost* costliest_line(const Site& site, Cost cost) {
  const LineCost* best = nullptr;
  for (const LineCost& line : site.lines) {
    if (!line.callee && line.costs[cost] > (best != nullptr ? best->costs[cost] : 0)) best = &line;
  }
  return best;
}

void keep_largest_calls(Attribution& attribution, std::size_t bytes) {
  const Costs total = total_of(attribution.sites);
  const std::vector<Call> calls = std::exchange(attribution.calls, {});
  std::vector<double> shares;
  shares.reserve(calls.size());
  for (const Call& call : calls) shares.push_back(largest_share(call.costs, total));
  for (const std::size_t index : largest_first(shares)) {
    const Call& call = calls[index];
    if (const std::size_t size = call_text(call).size() + 1; size <= bytes) {
      bytes -= size;
      attribution.calls.push_back(call);
    } else {
      attribution.calls_cutoff =
          std::max({attribution.calls_cutoff, call.costs[Cost::ir], std::uint64_t{1}});
    }
  }
  sort_by_ends(attribution.calls);
}

Attribution largest_sites(Attribution attribution, std::size_t bytes) {
  if (fits(attribution, bytes)) return attribution;
  const std::size_t small_bytes = std::min(bytes / 3, most_small_bytes);
  bytes -= small_bytes;

  std::vector<Site> sites = std::move(attribution.sites);
  const auto order = largest_first(largest_shares(sites));

  std::vector<std::size_t> kept;
  auto& cutoff = attribution.cutoff.values;
  for (const std::size_t index : order) {
    if (const auto size = line_bytes(sites[index]); size <= bytes) {
      bytes -= size;
      kept.push_back(index);
      continue;
    }
    Costs lost = sites[index].costs;
    if (const auto ir = std::exchange(lost[Cost::ir], 0); ir > 0)
      attribution.small.push_back(
          {key_of(sites[index]), ir, sites[index].calls + sites[index].inlined_calls});
    for (std::size_t cost = 0; cost < cutoff.size(); ++cost) {
      cutoff[cost] = std::max(cutoff[cost], lost.values[cost]);
    }
  }
  cut_small_sites(attribution, small_bytes + bytes);
  std::ranges::sort(kept);
  attribution.sites.clear();
  for (const std::size_t index : kept) attribution.sites.push_back(std::move(sites[index]));
  return attribution;
}

}  // namespace grindgate
