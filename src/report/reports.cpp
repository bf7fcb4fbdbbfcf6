#include "report/reports.h"

#include <array>

namespace grindgate {

std::span<const ReportFormat> report_formats() {
  static constexpr std::array formats = {
      ReportFormat{"junit.xml", [](const ReportInput& in) { return junit_report(in.verdict); }},
      ReportFormat{"report.md", [](const ReportInput& in) { return markdown_report(in.verdict); }},
      ReportFormat{"report.html", html_report},
      ReportFormat{"summary.json",
                   [](const ReportInput& in) { return summary_report(in.verdict); }},
  };
  return formats;
}

}  // namespace grindgate
