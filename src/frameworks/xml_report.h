#pragma once

#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "frameworks/framework.h"

namespace grindgate {

// A framework's list or report.
class XmlReport {
 public:
  // Throws an Error if the text is not complete XML.
  explicit XmlReport(std::string_view text);
  // Every element of this name, in order.
  std::vector<pugi::xml_node> all(std::string_view name) const;

 private:
  pugi::xml_document document_;
};

inline std::string attribute_of(pugi::xml_node node, const char* name) {
  return node.attribute(name).value();
}

// Throws an Error unless the wanted case is the only one among `tests`, the cases that ran.
void expect_only(const Case& wanted, const std::vector<pugi::xml_node>& tests,
                 std::string (*name_of)(pugi::xml_node));

Arguments operator+(Arguments own, Arguments more);

}  // namespace grindgate
