#include "model/sites.h"

#include <algorithm>
#include <numeric>

namespace grindgate {
namespace {

// The bytes of `"key": value, ` in a baseline, or more.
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

}  // namespace

Attribution largest_sites(Attribution attribution, std::size_t bytes) {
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
    for (std::size_t cost = 0; cost < cutoff.size(); ++cost) {
      cutoff[cost] = std::max(cutoff[cost], sites[index].costs.values[cost]);
    }
  }
  std::ranges::sort(kept);
  attribution.sites.clear();
  for (const std::size_t index : kept) attribution.sites.push_back(std::move(sites[index]));
  return attribution;
}

}  // namespace grindgate
