#pragma once

#include "backend/backend.h"

namespace grindgate {

// Measures the heap.
class MassifBackend final : public Backend {
 public:
  std::vector<std::string> arguments(const Target& target, const RegionSwitch& region,
                                     const std::string& folder) const override;
  protocol::Meter meter(const Target& target) const override;
  ToolSettings settings(const Target& target) const override;
  double relative_cost() const override { return 1.0 / 8; }
  std::string why_unmeasured(const Metric& metric, const Target& target) const override;
  Figures collect(const FinishedRun& run, CodeIndex& index) const override;
  void copy_for_viewers(std::istream& in, std::ostream& out) const override;
  std::optional<ProfileOrigin> recognise(std::string_view start) const override;
  Figures import_files(const std::vector<std::string>& names, const ProfileFiles& files,
                       ImportedTest& test, CodeIndex& index) const override;

  // The prefixes of the files that massif writes by itself when a process ends. Those that the
  // probe asks for are named in protocol.h.
  static constexpr std::string_view heap_at_exit = "heap-at-exit.";
  static constexpr std::string_view allocations_at_exit = "allocations-at-exit.";
};

}  // namespace grindgate
