#pragma once

#include <istream>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "backend/run.h"
#include "model/target.h"
#include "profile/code_index.h"
#include "protocol/protocol.h"

namespace grindgate {

using ToolSettings = std::map<std::string, std::string>;

// What the start of a profile says about its origin.
struct ProfileOrigin {
  std::string command;
  std::optional<std::string> pid;  // given if one process may write several such files
};

// All that grindgate knows about one Valgrind tool. No member has side effects.
class Backend {
 public:
  virtual ~Backend() = default;

  // The tool's own options, for a run that writes into `folder`, whose path holds no "%".
  virtual std::vector<std::string> arguments(const Target& target, const RegionSwitch& region,
                                             const std::string& folder) const = 0;
  // What the probe has to do at the start and the end of a region.
  virtual protocol::Meter meter(const Target& target) const = 0;
  // The target's options that change a figure of this tool's.
  virtual ToolSettings settings(const Target& target) const = 0;
  // Roughly how long an instruction takes under the tool, where callgrind takes 1.
  virtual double relative_cost() const = 0;
  // Why the target's options keep the tool from measuring one of its metrics; empty if they do not.
  virtual std::string why_unmeasured(const Metric& metric, const Target& target) const = 0;

  // Reads a run's figures from its files. Refuses figures that may be incomplete.
  virtual Figures collect(const FinishedRun& run, CodeIndex& index) const = 0;
  // Copies a profile in the form in which it is kept for the tool's own viewers.
  virtual void copy_for_viewers(std::istream& in, std::ostream& out) const = 0;

  // Nothing unless `start` is the start of one of this tool's profiles.
  virtual std::optional<ProfileOrigin> recognise(std::string_view start) const = 0;
  // Reads the figures of the named profiles, and adds what they were measured under to `test`.
  virtual Figures import_files(const std::vector<std::string>& names, const ProfileFiles& files,
                               ImportedTest& test, CodeIndex& index) const = 0;
};

const Backend& backend_for(Tool tool);

// All of Valgrind's options for a run: the tool's own, and those that every tool gets.
std::vector<std::string> valgrind_arguments(Tool tool, const Target& target,
                                            const RegionSwitch& region, const std::string& folder);

// The settings of every tool, for Conditions::settings.
ToolSettings option_settings(const Target& target);

}  // namespace grindgate
