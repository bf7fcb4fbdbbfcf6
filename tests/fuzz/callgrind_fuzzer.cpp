#include <sstream>

#include "fuzzer.h"
#include "profile/calls.h"

void grindgate::fuzz(std::string_view input) {
  std::istringstream in{std::string(input)};
  CallProfile profile;
  profile.read(in, "input");
  CodeIndex index([](const std::string&, std::uint64_t) { return std::vector<Frame>(); }, "/repo");
  std::uint64_t charged = 0;
  for (const Site& site : attribute_calls(profile, "/build/program", index).sites)
    charged += site.costs[Cost::ir];
  require(charged == counters_of(profile)[Counter::Ir]);
  function_details(profile, "/build/program", index);
}
