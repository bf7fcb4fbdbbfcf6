#include <sstream>

#include "fuzzer.h"
#include "profile/heap.h"

void grindgate::fuzz(std::string_view input) {
  std::istringstream in{std::string(input)};
  const HeapHistory history = read_heap_history(in, "input");
  require(history.largest.total() >= history.peak.total());
  CodeIndex index([](const std::string&, std::uint64_t) { return std::vector<Frame>(); }, "/repo");
  const HeapAttributor charger(index, "/build/program", {{0x1000, "/build/program"}});
  charger.peak_sites(history.peak.tree);
  charger.peak_rows(history.peak.tree);
  in = std::istringstream(std::string(input));
  charger.allocation_sites(in, "input", true);
}
