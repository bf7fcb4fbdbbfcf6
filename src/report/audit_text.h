#pragma once

#include <string>

#include "model/audit.h"
#include "report/reports.h"

namespace grindgate {

// "2.01%", "45.3%" or "1,250%". It is rounded up, so that a slowdown of that size does fail.
std::string slowdown_text(double percent);

// A few lines on what the gate guards. They say so if it cannot fail.
std::string audit_summary(const Audit& audit);

struct AuditLayout {
  Terminal terminal;
  bool shows_all = false;   // otherwise each table has only its first rows
  std::string subset_yaml;  // the config's lines that select the audit's `subset`
};

// All that "grindgate audit" prints, safe for a CI log.
std::string audit_text(const Audit& audit, const AuditLayout& layout);

}  // namespace grindgate
