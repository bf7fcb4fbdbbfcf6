#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/detail.h"
#include "model/source_diff.h"
#include "model/verdict.h"

// Every report turns the same Verdict into text. None decides anything or writes a file.
namespace grindgate {

struct Terminal {
  int columns = 80;
  bool colour = false;
  bool cuts = true;  // whether names in tables and trees are shortened to fit
};

// Loads a test's detailed profile, or returns nothing if its files are not available.
using DetailSource = std::function<std::optional<Detail>(const TestResult&)>;

struct ReportInput {
  const Verdict& verdict;
  DetailSource details;
  std::optional<std::string> out = std::nullopt;  // the value of --out, if it was given
  const SourceDiff* diff = nullptr;  // since the code that the baseline measured, if that is known
};

// A report that is written to the output directory.
struct ReportFormat {
  std::string_view file;
  std::string (*write)(const ReportInput&);  // returns the file's contents
};

// All the report files. To add a format, add a row to the table in reports.cpp.
std::span<const ReportFormat> report_formats();

// `out` is the value of --out, if it was given. The suggested "grindgate show" command repeats it.
std::string console_report(const Verdict& verdict, const Terminal& terminal,
                           const std::optional<std::string>& out = std::nullopt);
std::string junit_report(const Verdict& verdict);
// The result is under 60,000 bytes, however many tests fail.
std::string markdown_report(const Verdict& verdict);
// JSON for scripts: the exit code, the counts, and annotations for source lines, the worst first.
std::string summary_report(const Verdict& verdict);
std::string html_report(const ReportInput& input);

}  // namespace grindgate
