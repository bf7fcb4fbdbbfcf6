#include <algorithm>

#include "store/json.h"
#include "store/json_tree.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CallDetail, function, calls, ir)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FunctionDetail, object, function, file, line, calls, self_ir,
                                   inclusive_ir, d1_misses, ll_misses, callers, callees)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineDetail, file, line, function, text, ir, d1_misses, ll_misses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HeapSample, time, useful, extra, stacks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HeapRow, depth, bytes, function, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Detail, functions, lines, time_unit, heap, peak, peak_tree,
                                   files)

std::string detail_to_json(const Detail& detail) {
  Json root = detail;
  root["format"] = results_format;
  return root.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Detail detail_from_json(std::string_view text, const std::string& file) {
  try {
    auto detail = parse_stored(text).get<Detail>();
    const auto misplaced = [](const HeapRow& row) { return row.depth < 0 || row.depth > 1000; };
    if (detail.peak >= std::max<std::size_t>(detail.heap.size(), 1) ||
        std::ranges::any_of(detail.peak_tree, misplaced)) {
      throw bad_input("its heap profile is damaged");
    }
    return detail;
  } catch (const std::exception& error) {
    throw bad_input("{}: {}", file, clean_line(error.what()));
  }
}

}  // namespace grindgate
