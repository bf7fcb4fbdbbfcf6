#include <sstream>

#include "backend/massif/parser.h"
#include "fuzzer.h"
#include "profile/heap.h"

void grindgate::fuzz(std::string_view input) {
  std::istringstream in{std::string(input)};
  const HeapHistory history = read_heap_history(in, "input");
  require(history.largest.total() >= history.peak.total());
  CodeIndex index([](const std::string&, std::uint64_t) { return std::vector<Frame>(); }, "/repo");
  const HeapAttributor attributor(index, "/build/program", {{0x1000, "/build/program"}});
  attributor.peak_sites(history.peak.tree);
  attributor.peak_rows(history.peak.tree);
  in = std::istringstream(std::string(input));
  read_allocation_sites(in, "input", attributor, true);
}
