#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <istream>
#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "model/metrics.h"

namespace grindgate {

// Callgrind's nine events, in the order of Counter.
using Events = std::array<std::uint64_t, 9>;
// Instructions, D1 misses and LL misses, in the order of Cost.
using CallCost = std::array<std::uint64_t, 3>;

struct CalledFunction;

// An instruction or a source line of a function: its own cost, or that of a call from there.
struct Place {
  std::uint64_t address = 0;  // in its object; 0 without --dump-instr
  const std::string* file = nullptr;
  int line = 0;
  const CalledFunction* callee = nullptr;

  auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Totals {
  CallCost effort{};        // inclusive for a call
  std::uint64_t calls = 0;  // 0 for a call that was under way when counting began
};

struct CalledFunction {
  std::size_t index = 0;  // in CallProfile::functions
  const std::string* object = nullptr;
  const std::string* name = nullptr;
  const std::string* file = nullptr;
  Events self{};
  std::vector<std::pair<Place, Totals>> places;  // sorted
};

// The sum of any number of callgrind files. It grows with the code that ran, not with their size.
class CallProfile {
 public:
  CallProfile() = default;
  CallProfile(const CallProfile&) = delete;
  CallProfile& operator=(const CallProfile&) = delete;

  // Adds a file and gives its totals. Refuses one that is damaged or cut short.
  Events read(std::istream& in, const std::string& name);

  std::deque<CalledFunction> functions;
  std::vector<Counter> events;  // those that the files have
  // cmd, pid, creator, and I1, D1, LL as "size,ways,line".
  std::map<std::string, std::string> headers;

 private:
  class Parser;
  std::unordered_set<std::string> names_;
  std::unordered_multimap<const std::string*, CalledFunction*> by_name_;
};

}  // namespace grindgate
