#pragma once

#include <optional>
#include <string>

#include "app/project.h"
#include "app/requests.h"
#include "vcs/git.h"

namespace grindgate {

struct RecordedBase {
  std::optional<Results> results;
  std::string why_not;      // if there are no results
  bool has_history = true;  // false if the repository has none at all
};

// The recorded results of exactly this commit, if they are what building and measuring it for this
// request would give. A damaged history is a reason like any other.
RecordedBase find_recorded_base(const Repository& repository, const std::string& commit,
                                const Project& project, const MeasureRequest& request);

}  // namespace grindgate
