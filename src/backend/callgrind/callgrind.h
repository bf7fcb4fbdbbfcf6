#pragma once

#include "backend/backend.h"

namespace grindgate {

// Counts instructions and simulates caches.
class CallgrindBackend final : public Backend {
 public:
  std::vector<std::string> arguments(const Target& target, const RegionSwitch& region,
                                     const std::string& folder) const override;
  protocol::Meter meter(const Target& target) const override;
  ToolSettings settings(const Target& target) const override;
  double relative_cost() const override { return 1; }
  std::string why_unmeasured(const Metric& metric, const Target& target) const override;
  Figures collect(const FinishedRun& run, CodeIndex& index) const override;
  void copy_for_viewers(std::istream& in, std::ostream& out) const override;
  std::optional<ProfileOrigin> recognise(std::string_view start) const override;
  Figures import_files(const std::vector<std::string>& names, const ProfileFiles& files,
                       ImportedTest& test, CodeIndex& index) const override;

  // The names of its profiles are this prefix, Image::key(), and the suffixes that callgrind adds.
  static constexpr std::string_view file_prefix = "callgrind.out.";
};

}  // namespace grindgate
