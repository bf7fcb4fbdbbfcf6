#include "model/sites.h"

#include <algorithm>
#include <charconv>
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
  if (!site.object.empty()) bytes += field_bytes("object", site.object);
  for (std::size_t i = 0; i < cost_names.size(); ++i) {
    bytes += field_bytes(cost_names[i], site.costs.values[i]);
  }
  return bytes;
}

// Each site's largest share of any cost.
std::vector<double> largest_shares(const std::vector<Site>& sites) {
  std::vector<double> shares(sites.size());
  for (std::size_t cost = 0; cost < cost_names.size(); ++cost) {
    double total = 0;
    for (const Site& site : sites) total += static_cast<double>(site.costs.values[cost]);
    for (std::size_t i = 0; i < sites.size() && total > 0; ++i) {
      shares[i] = std::max(shares[i], static_cast<double>(sites[i].costs.values[cost]) / total);
    }
  }
  return shares;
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
    std::array<char, key_digits> key{};
    const char* end = std::to_chars(key.data(), key.data() + key.size(), site.key, key_base).ptr;
    const auto digits = static_cast<std::size_t>(end - key.data());
    if (!text.empty()) text += ' ';
    text.append(key_digits - digits, '0').append(key.data(), digits);
    text.append(1, ':').append(std::to_string(site.ir));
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

Attribution largest_sites(Attribution attribution, std::size_t bytes) {
  if (fits(attribution, bytes)) return attribution;
  const std::size_t small_bytes = std::min(bytes / 3, most_small_bytes);
  bytes -= small_bytes;

  std::vector<Site> sites = std::move(attribution.sites);
  const auto shares = largest_shares(sites);
  std::vector<std::size_t> order(sites.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](auto a, auto b) { return shares[a] > shares[b]; });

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
      attribution.small.push_back({key_of(sites[index]), ir});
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
