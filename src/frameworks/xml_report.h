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
  // Refuses a text that is not whole XML.
  explicit XmlReport(std::string_view text);
  // Every element of this name, in order.
  std::vector<pugi::xml_node> all(std::string_view name) const;

 private:
  pugi::xml_document document_;
};

inline std::string attribute_of(pugi::xml_node node, const char* name) {
  return node.attribute(name).value();
}

// Refuses unless the cases that ran are the wanted one alone.
void expect_only(const Case& wanted, const std::vector<pugi::xml_node>& tests,
                 std::string (*name_of)(pugi::xml_node));

Arguments operator+(Arguments own, Arguments more);

}  // namespace grindgate
