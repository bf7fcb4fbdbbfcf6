// Makes a profile readable for callgrind_annotate and KCachegrind. No cost changes.

#include <set>
#include <string>
#include <string_view>

#include "backend/callgrind/callgrind.h"
#include "profile/names.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Follows the lines of a profile, and knows which object each name of a file belongs to.
class ProbeObjects {
 public:
  // Whether the line gives the unknown file of one of grindgate's own libraries.
  bool names_unknown_file(std::string_view line) {
    if (consume(line, "ob=")) {
      in_caller_ = in_callee_ = is_probe(line);
    } else if (consume(line, "cob=")) {
      in_callee_ = is_probe(line);
    } else if (line.starts_with("cfn=")) {
      in_callee_ = in_caller_;
    } else if (line.ends_with(") ???")) {
      return line.starts_with("cfi=") ? in_callee_ : line.starts_with("fl=") && in_caller_;
    }
    return false;
  }

 private:
  // "(7) path" defines an id, and "(7)" uses it.
  bool is_probe(std::string_view object) {
    const std::string id(object.substr(0, object.find(' ')));
    if (origin_of_object(object) == Origin::probe) ids_.insert(id);
    return ids_.contains(id);
  }

  std::set<std::string> ids_;
  bool in_caller_ = false;
  bool in_callee_ = false;
};

}  // namespace

void CallgrindBackend::copy_for_viewers(std::istream& in, std::ostream& out) const {
  ProbeObjects probe;
  for (std::string text; std::getline(in, text);) {
    // Callgrind gets the summary wrong around markers and dumps. Without one, viewers take their
    // percentages from the totals at the end of the file.
    if (text.starts_with("summary:")) continue;
    // A call that was under way when counting began has a count of 0. callgrind_annotate then takes
    // the call's inclusive cost for the caller's own.
    if (text.starts_with("calls=0 ")) text.replace(0, text.find(' '), "calls=1");
    // A wrapper in the probe has the name of the function that it wraps. callgrind_annotate tells
    // functions apart only by their files, so it would count the two as one with twice the cost.
    if (probe.names_unknown_file(text)) text.replace(text.rfind(' '), text.size(), " <grindgate>");
    out << text << '\n';
  }
}

}  // namespace grindgate
