#include "backend/common.h"
#include "backend/massif/massif.h"
#include "backend/massif/parser.h"
#include "profile/heap.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

// Massif records a peak only at a free, and by default only to within 1%.
void check_has_peak(const HeapHistory& history, const std::string& name) {
  const auto largest = static_cast<double>(history.largest.total());
  if (largest == 0)
    throw refusal(
        "{} shows no heap at all, as happens with a static program or an allocator that massif "
        "cannot see",
        name);
  if (largest > static_cast<double>(history.peak.total()) * 1.02) {
    throw refusal(
        "{} lacks the true peak: the program never freed after it, or the file is cut short; "
        "measure it with \"grindgate run\"",
        name);
  }
}

std::string options_that_change_the_peak(const MassifHeader& header) {
  std::vector<std::string> options;
  for (const auto option : split(header.options, ' ')) {
    if (glob_match_any({"--pages-as-heap=yes", "--stacks=yes", "--heap-admin=*", "--ignore-fn=*",
                        "--alloc-fn=*"},
                       std::string(option)))
      options.push_back(clean_line(option));
  }
  return join(options, " ");
}

}  // namespace

std::optional<ProfileOrigin> MassifBackend::recognise(std::string_view start) const {
  if (!start.starts_with("desc:") || !contains(start, "\ntime_unit:")) return std::nullopt;
  return ProfileOrigin{header_value(start, "cmd:").value_or("")};
}

Figures MassifBackend::import_files(const std::vector<std::string>& names,
                                    const ProfileFiles& files, ImportedTest& test,
                                    CodeIndex& index) const {
  HeapHistory highest;
  for (const std::string& name : names) {
    HeapHistory history = read_heap_history(*files.open(name), name);
    check_has_peak(history, name);
    if (history.largest.total() > highest.largest.total()) highest = std::move(history);
  }
  test.conditions.settings["massif options"] = options_that_change_the_peak(highest.header);
  const HeapAttributor attributor(index, test.program_path, {});
  Figures figures{.counters = {{Counter::peak_heap, highest.largest.total()}},
                  .sites = attributor.peak_sites(highest.peak.tree),
                  .detail = {.time_unit = highest.header.time_unit,
                             .heap = highest.samples,
                             .peak = highest.largest_index,
                             .peak_tree = attributor.peak_rows(highest.peak.tree)}};
  if (!contains(highest.header.options + ' ', "--peak-inaccuracy=0 "))
    figures.notes.emplace_back(
        "Without --peak-inaccuracy=0, massif's peak may be up to 1% too low.");
  return figures;
}

}  // namespace grindgate
