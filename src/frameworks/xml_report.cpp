#include "frameworks/xml_report.h"

#include <algorithm>

#include "util/error.h"
#include "util/text.h"

namespace grindgate {

XmlReport::XmlReport(std::string_view text) {
  if (text.empty()) throw refusal("the framework wrote no report");
  const auto parsed = document_.load_buffer(text.data(), text.size(),
                                            pugi::parse_default & ~pugi::parse_wconv_attribute);
  if (!parsed)
    throw refusal("the framework's report is damaged or cut short: {}", parsed.description());
}

std::vector<pugi::xml_node> XmlReport::all(std::string_view name) const {
  std::vector<pugi::xml_node> found;
  document_.find_node([&](pugi::xml_node node) {
    if (node.name() == name) found.push_back(node);
    return false;
  });
  return found;
}

void expect_only(const Case& wanted, const std::vector<pugi::xml_node>& tests,
                 std::string (*name_of)(pugi::xml_node)) {
  std::vector<std::string> ran;
  std::ranges::transform(tests, std::back_inserter(ran), name_of);
  if (ran.empty())
    throw refusal(
        "the framework ran no case when asked for this one; check the target's arguments");
  if (ran.size() == 1 && trim(ran[0]) == trim(wanted.name)) return;
  throw refusal("the framework cannot run this case alone, and ran {}; rename it",
                abridge(join(ran, " and "), 300));
}

Arguments operator+(Arguments own, Arguments more) {
  std::ranges::move(more, std::back_inserter(own));
  return own;
}

}  // namespace grindgate
