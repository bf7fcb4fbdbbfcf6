#include "profile/code_index.h"

#include <filesystem>
#include <utility>

#include "util/text.h"

namespace grindgate {

std::optional<Owner> CodeIndex::owner_at(const std::string& object, std::uint64_t address) {
  if (address == 0) return std::nullopt;
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = owners_[object].try_emplace(address);
  if (is_new && origin_of_object(object) == Origin::project) {
    if (const auto frames = lookup_(object, address); !frames.empty())
      entry->second = owner_among(object, frames);
  }
  return entry->second;
}

Owner CodeIndex::owner_of(const std::string& object, const Frame& frame) {
  const Origin origin = origin_of_object(object);
  if (origin == Origin::library || origin == Origin::probe) return {};
  const std::lock_guard lock(mutex_);
  return owner_among(object, {frame});
}

const std::string& CodeIndex::name_of(const std::string& function) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = names_.try_emplace(function);
  if (is_new) entry->second = plain_name(function);
  return entry->second;
}

Owner CodeIndex::owner_among(const std::string& object, const std::vector<Frame>& frames) {
  Owner owner;
  for (const Frame& frame : frames) {
    const std::string& name = name_of(frame.function);
    const Origin origin = origin_of(object, name, frame.file);
    if (origin == Origin::project) {
      if (owner.function.empty()) {
        owner.function = name;
        owner.file = shown_path(frame.file);
        owner.line = frame.line;
      }
      owner.depends_on_caller = is_framework_dependency(name);
      if (!owner.depends_on_caller) break;
    }
    if (origin == Origin::framework && std::exchange(owner.depends_on_caller, false)) {
      if (calls_tests(name) || creates_fixture(name)) break;
      owner = {};
    }
    if (origin == Origin::framework && !owner.through_framework) {
      owner.through_framework = true;
      owner.makes_fixture = creates_fixture(name);
      owner.calls_test = calls_tests(name);
    }
  }
  return owner;
}

std::string_view CodeIndex::shown_path(const std::string& file) {
  if (file.empty() || file == "???") return "";
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = paths_.try_emplace(file);
  if (is_new) {
    const std::string whole = std::filesystem::path(file).lexically_normal();
    std::string_view shown = whole;
    consume(shown, root_ + '/');
    entry->second = clean_line(shown);
  }
  return entry->second;
}

Site& SiteTotals::site(const std::string& object, const Owner& owner) {
  const bool owned = !owner.function.empty();
  Site fresh{owned ? object_of(object) : "",
             std::string(owned ? owner.function : "(framework and libraries)"),
             std::string(owner.file), owner.line};
  return sites_.try_emplace({fresh.object, fresh.function}, fresh).first->second;
}

void SiteTotals::add(const std::vector<Site>& sites) {
  for (const Site& site : sites) {
    const auto [entry, is_new] = sites_.try_emplace({site.object, site.function}, site);
    if (is_new) continue;
    entry->second.calls += site.calls;
    for (std::size_t i = 0; i < site.costs.values.size(); ++i)
      entry->second.costs.values[i] += site.costs.values[i];
  }
}

std::vector<Site> SiteTotals::sorted() const {
  std::vector<Site> sites;
  for (const auto& [key, site] : sites_) {
    if (site.costs != Costs{}) sites.push_back(site);
  }
  return sites;
}

}  // namespace grindgate
