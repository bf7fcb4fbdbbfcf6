#include "model/test_id.h"

#include <algorithm>

#include "util/text.h"

namespace grindgate {

std::string case_of(const std::string& id) {
  const auto colons = id.find("::");
  return colons == std::string::npos ? "" : id.substr(colons + 2);
}

std::optional<IndexedId> split_index(const std::string& id) {
  const auto slash = id.rfind('/');
  if (slash == std::string::npos || slash < id.find("::")) return std::nullopt;
  const auto start = slash + (id[slash + 1] == '_' ? 2 : 1);
  const auto end = std::min(id.find('.', start), id.size());
  const auto index = whole_number(std::string_view(id).substr(start, end - start));
  if (!index) return std::nullopt;
  return IndexedId{id.substr(0, start), *index, id.substr(end)};
}

std::string group_of(const std::string& id) {
  const auto indexed = split_index(id);
  return indexed ? indexed->group() : id;
}

}  // namespace grindgate
