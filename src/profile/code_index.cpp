#include "profile/code_index.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "util/text.h"

namespace grindgate {

std::optional<Owner> CodeIndex::owner_at(const std::string& object, std::uint64_t address) {
  if (address == 0) return std::nullopt;
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = owners_[object].try_emplace(address);
  if (!is_new || origin_of_object(object) != Origin::project) return entry->second;
  std::vector<Frame> frames = lookup_(object, address);
  if (frames.empty()) return std::nullopt;
  if (frames != latest_frames_) {
    latest_owner_ = owner_among(object, frames);
    latest_frames_ = std::move(frames);
  }
  return entry->second = latest_owner_;
}

std::optional<Owner> CodeIndex::callee_at(const std::string& object, std::uint64_t address) {
  if (!call_target_) return std::nullopt;
  const std::lock_guard lock(mutex_);
  const auto owner = owner_at(object, call_target_(object, address));
  if (!owner || owner->function.empty() || owner->outermost().is_inlined) return std::nullopt;
  // Code that was inlined at the function's start is not what it ends with.
  return owner->outermost();
}

Owner CodeIndex::owner_of(const std::string& object, const Frame& frame) {
  const Origin origin = origin_of_object(object);
  if (origin == Origin::library || origin == Origin::probe) return {};
  const std::lock_guard lock(mutex_);
  return owner_among(object, {frame});
}

const std::vector<std::uint64_t>& CodeIndex::system_calls_in(const std::string& object) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = system_calls_.try_emplace(object);
  if (is_new && find_system_calls_ && origin_of_object(object) != Origin::probe)
    entry->second = find_system_calls_(object);
  return entry->second;
}

const std::string& CodeIndex::name_of(const std::string& function) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = names_.try_emplace(function);
  if (is_new) entry->second = plain_name(function);
  return entry->second;
}

const CodeIndex::Code& CodeIndex::code_at(const std::string& object, const Frame& frame) {
  const auto [entry, is_new] =
      code_.try_emplace(object + '\0' + frame.file + '\0' + frame.function);
  Code& code = entry->second;
  if (!is_new) return code;
  const std::string& name = name_of(frame.function);
  code = {name, shown_path(frame.file), origin_of(object, name, frame.file),
          is_lambda(frame.function)};
  // A package manager puts Boost's headers anywhere. They are the project's only if it holds them.
  if (code.origin == Origin::project && contains(frame.file, "/include/boost/") &&
      code.file.starts_with('/'))
    code.origin = Origin::library;
  return code;
}

const Owner* CodeIndex::caller_among(const std::string& object, const std::vector<Frame>& frames,
                                     std::size_t from) {
  for (std::size_t i = from; i < frames.size(); ++i) {
    const Code& code = code_at(object, frames[i]);
    if (code.origin != Origin::project) continue;
    Owner owner{code.function, code.file, frames[i].line};
    owner.is_inlined = i + 1 < frames.size();
    owner.is_lambda = code.is_lambda;
    owner.caller = caller_among(object, frames, i + 1);
    const std::tuple key(owner.caller, owner.function, owner.file, owner.line, owner.is_inlined,
                         owner.is_lambda);
    return &callers_.try_emplace(key, owner).first->second;
  }
  return nullptr;
}

Owner CodeIndex::owner_among(const std::string& object, const std::vector<Frame>& frames) {
  Owner owner;
  for (const Frame& frame : frames) {
    const auto& [name, file, origin, is_in_lambda] = code_at(object, frame);
    if (origin == Origin::project) {
      if (owner.function.empty()) {
        owner.function = name;
        owner.file = file;
        owner.line = frame.line;
        owner.is_inlined = &frame != &frames.back();
        owner.is_lambda = is_in_lambda;
        owner.caller = caller_among(object, frames, &frame - frames.data() + 1);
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

void SiteTotals::add_cost(const std::string& object, const Owner& owner, const Costs& costs) {
  Site& its = site(object, owner);
  its.costs += costs;
  if (!owner.file.empty())
    its.lines.push_back({std::string(owner.file), owner.line, std::nullopt, costs});
}

void SiteTotals::add_call(const std::string& caller_object, const Owner& caller,
                          const std::string& callee_object, const Owner& callee, const Call& call) {
  const Site& called = site(callee_object, callee);
  Site& calling = site(caller_object, caller);
  calling.lines.push_back({std::string(caller.file), caller.line, key_of(called),
                           &called == &calling ? Costs{} : call.costs, call.count,
                           call.is_estimate});
}

void SiteTotals::add(const std::vector<Site>& sites) {
  for (const Site& site : sites) {
    const auto [entry, is_new] = sites_.try_emplace({site.object, site.function}, site);
    if (is_new) continue;
    Site& sum = entry->second;
    sum.calls += site.calls;
    sum.inlined_calls += site.inlined_calls;
    sum.costs += site.costs;
    sum.lines.insert(sum.lines.end(), site.lines.begin(), site.lines.end());
  }
}

std::vector<Site> SiteTotals::sorted() const {
  const auto place = [](const LineCost& line) {
    return std::tie(line.line, line.callee, line.file);
  };
  std::vector<Site> sites;
  for (const auto& [key, site] : sites_) {
    const auto has_cost = [](const LineCost& line) { return line.costs != Costs{}; };
    if (site.costs == Costs{} && std::ranges::none_of(site.lines, has_cost)) continue;
    std::vector<LineCost>& lines = sites.emplace_back(site).lines;
    std::ranges::sort(lines, {}, place);
    for (LineCost& line : std::exchange(lines, {})) {
      if (lines.empty() || place(lines.back()) != place(line)) {
        lines.push_back(std::move(line));
        continue;
      }
      lines.back().costs += line.costs;
      lines.back().calls += line.calls;
      lines.back().is_estimate |= line.is_estimate;
    }
  }
  return sites;
}

}  // namespace grindgate
