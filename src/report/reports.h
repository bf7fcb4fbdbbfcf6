#pragma once

#include <functional>
#include <optional>
#include <string>

#include "model/detail.h"
#include "model/verdict.h"

namespace grindgate {

// Reports compute nothing: each shows the same Verdict, and returns text.

struct Terminal {
  int columns = 80;
  bool colour = false;
  bool cuts = true;  // names in tables and trees are shortened to fit
};

// A test's detail, where its profiles are still there.
using DetailSource = std::function<std::optional<Detail>(const TestResult&)>;

// `out` is the --out that was given, which "grindgate show" needs too.
std::string console_report(const Verdict& verdict, const Terminal& terminal,
                           const std::optional<std::string>& out = std::nullopt);
std::string junit_report(const Verdict& verdict);
// Under 60,000 bytes, however many tests fail.
std::string markdown_report(const Verdict& verdict);
// For scripts: the verdict, the counts, and annotations for source lines, the worst first.
std::string summary_report(const Verdict& verdict, bool has_baseline);
std::string html_report(const Verdict& verdict, const DetailSource& details);

}  // namespace grindgate
