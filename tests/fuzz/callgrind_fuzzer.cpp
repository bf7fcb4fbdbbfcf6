#include <sstream>

#include "backend/callgrind/parser.h"
#include "fuzzer.h"
#include "profile/calls.h"

void grindgate::fuzz(std::string_view input) {
  std::istringstream in{std::string(input)};
  CallProfile profile;
  read_callgrind(in, "input", profile);
  CodeIndex index([](const std::string&, std::uint64_t) { return std::vector<Frame>(); }, "/repo");
  std::uint64_t attributed = 0;
  for (const Site& site : attribute_calls(profile, "/build/program", index).sites)
    attributed += site.costs[Cost::ir];
  require(attributed == counters_of(profile)[Counter::Ir]);
  function_details(profile, "/build/program", index);
}
