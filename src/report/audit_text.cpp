#include "report/audit_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "model/metrics.h"
#include "report/log_safe.h"
#include "report/terminal_writer.h"
#include "report/wording.h"
#include "util/format.h"
#include "util/text.h"

namespace grindgate {
namespace {

using AuditRows = std::vector<std::vector<std::string>>;

// A gate that lets the product's cost double is not worth much.
constexpr double weak_slowdown = 100;

std::string share_text(std::uint64_t part, std::uint64_t whole) {
  const double share =
      whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
  return share > 0 && share < 1 ? "<1%" : fmt::format("{:.0f}%", std::floor(share));
}

std::string_view no_limit_text(NoLimit reason) {
  constexpr std::array<std::string_view, 5> texts = {
      "not measured or not comparable", "not in the baseline", "only warns",
      "only its drift is limited", "no limit on instructions"};
  return name_in(texts, reason);
}

std::size_t count_reach(const std::vector<CodeAudit>& list, Reach reach) {
  return std::ranges::count(list, reach, &CodeAudit::reach);
}

std::string tests_summary(const Audit& audit) {
  std::map<NoLimit, std::size_t> unlimited;
  std::vector<double> slowdowns;
  std::size_t without_product = 0;
  std::uint64_t ir = 0;
  std::uint64_t product_ir = 0;
  for (const TestAudit& test : audit.tests) {
    ir += test.ir;
    product_ir += test.product_ir;
    if (test.slowdown) {
      slowdowns.push_back(*test.slowdown);
    } else {
      ++(test.failing_rise ? without_product : unlimited[test.why_not]);
    }
  }
  std::vector<std::string> reasons;
  if (without_product > 0)
    reasons.push_back(counted(without_product, "test") + ": none of the product's code");
  for (const auto& [reason, count] : unlimited)
    reasons.push_back(fmt::format("{}: {}", counted(count, "test"), no_limit_text(reason)));
  if (slowdowns.empty()) {
    return fmt::format("This gate cannot fail, however slow the product's code gets ({}).\n{}",
                       join(reasons, "; "),
                       without_product == 0 ? ""
                                            : "If some of what they run is the product, name its "
                                              "files with \"grindgate audit --product GLOB\".\n");
  }
  std::ranges::sort(slowdowns);
  std::string text = fmt::format("The product's code runs {} of the tests' instructions.\n",
                                 share_text(product_ir, ir));
  if (slowdowns.size() == 1) {
    text += fmt::format("A test fails once that code grows by {}.\n", slowdown_text(slowdowns[0]));
  } else {
    text +=
        fmt::format("The first test fails once that code grows by {}, and the median test at {}.\n",
                    slowdown_text(slowdowns[0]), slowdown_text(slowdowns[slowdowns.size() / 2]));
  }
  if (slowdowns[0] > weak_slowdown)
    text += "This gate can hardly fail: that code may double, and pass. Add larger tests.\n";
  if (!reasons.empty()) text += fmt::format("No slowdown fails these ({}).\n", join(reasons, "; "));
  return text;
}

std::string functions_summary(const Audit& audit) {
  if (audit.functions.empty()) return "";
  const auto between = [&](double low, double high) -> std::size_t {
    return std::ranges::count_if(audit.functions, [&](const CodeAudit& function) {
      return function.slowdown && *function.slowdown > low && *function.slowdown <= high;
    });
  };
  const std::vector<std::pair<std::size_t, std::string_view>> lines = {
      {between(-1, 10), "caught at a slowdown of 10% or less"},
      {between(10, 100), "caught at 10% to 100%"},
      {between(100, INFINITY), "caught only above 100%"},
      {count_reach(audit.functions, Reach::unguarded), "run only in tests that cannot fail"},
      {count_reach(audit.functions, Reach::below_cutoff),
       "not reached, or below the results' cut-off"},
      {count_reach(audit.functions, Reach::unreached), "reached by no test"}};
  std::string text = fmt::format("Of the product's {} in the test programs:\n",
                                 counted(audit.functions.size(), "function"));
  for (const auto& [count, meaning] : lines) {
    if (count > 0) text += fmt::format("  {:>6} {}\n", format_count(count), meaning);
  }
  return text;
}

std::string audit_caveats(const Audit& audit) {
  std::string text;
  if (const std::size_t files = count_reach(audit.files, Reach::not_built); files > 0)
    text += fmt::format("No test program has a function from {}.\n", counted(files, "source file"));
  const std::size_t red = std::ranges::count(audit.tests, 0U, &TestAudit::failing_rise);
  if (red > 0)
    text += fmt::format("The figure is 0% for the code of {} over budget already.\n",
                        counted(red, "test"));
  if (audit.is_partial)
    text += "The results have only some of the tests; the others may reach more.\n";
  if (!audit.gaps.empty()) {
    text += fmt::format(
        "Code that no test reaches may be missing here ({}{}).\n", audit.gaps[0],
        audit.gaps.size() > 1 ? fmt::format("; and {} more", audit.gaps.size() - 1) : "");
  }
  return text;
}

std::string figure_text(const CodeAudit& code) {
  return (code.is_upper_bound() ? "≤ " : "") + slowdown_text(code.slowdown.value_or(0));
}

class AuditWriter {
 public:
  AuditWriter(const Audit& audit, const AuditLayout& layout)
      : audit_(audit), layout_(layout), out_(layout.terminal) {}

  std::string text() {
    write_tests();
    write_guarded("Files: the smallest slowdown that fails a test", audit_.files);
    write_guarded("Functions: the smallest slowdown that fails a test", audit_.functions);
    write_unguarded("Run only in tests that cannot fail", Reach::unguarded);
    write_unguarded("Not reached, or below the results' cut-off", Reach::below_cutoff);
    write_unguarded("Reached by no test", Reach::unreached);
    AuditRows rows = {{"file"}};
    for (const CodeAudit& file : audit_.files) {
      if (file.reach == Reach::not_built) rows.push_back({file.file});
    }
    write_table("Source files with no function in a test program", "l", std::move(rows));
    out_.blank_line();
    return out_.text() + audit_summary(audit_) + subset_text();
  }

 private:
  void write_table(const std::string& title, std::string_view columns, AuditRows rows) {
    constexpr std::size_t most_rows = 12;
    if (rows.size() == 1) return;
    const std::size_t hidden =
        layout_.shows_all || rows.size() <= most_rows + 2 ? 0 : rows.size() - most_rows - 1;
    rows.resize(rows.size() - hidden);
    out_.blank_line();
    out_.spans(0, {{title, Style::bold}});
    out_.table(2, columns, std::move(rows));
    if (hidden > 0)
      out_.spans(
          2, {{fmt::format("and {} more; --all lists them", format_count(hidden)), Style::dim}});
  }

  void write_tests() {
    AuditRows rows = {{"fails at", "product", "instructions", "test", "why"}};
    for (const TestAudit& test : audit_.tests) {
      const std::string_view why = test.slowdown       ? ""
                                   : test.failing_rise ? "none of the product's code"
                                                       : no_limit_text(test.why_not);
      rows.push_back({test.slowdown ? slowdown_text(*test.slowdown) : "never",
                      test.ir > 0 ? share_text(test.product_ir, test.ir) : "",
                      test.ir > 0 ? format_count(test.ir) : "", test.id, std::string(why)});
    }
    write_table("Tests: the growth of the product's code that fails each, weakest first", "rrr~l",
                std::move(rows));
  }

  void write_guarded(const std::string& title, const std::vector<CodeAudit>& list) {
    AuditRows rows = {{"fails at", "function", "file", "test"}};
    for (const CodeAudit& code : list) {
      if (code.reach == Reach::guarded)
        rows.push_back(
            {figure_text(code), code.function, place_of(code.file, code.line), code.test});
    }
    write_table(title, "r~~~", std::move(rows));
  }

  // A row for each file, those with the most such functions first.
  void write_unguarded(const std::string& title, Reach reach) {
    std::map<std::string, std::vector<const CodeAudit*>> by_file;
    std::map<std::string, std::size_t> totals;
    for (const CodeAudit& function : audit_.functions) {
      ++totals[function.file];
      if (function.reach == reach) by_file[function.file].push_back(&function);
    }
    std::vector<std::pair<std::string, std::vector<const CodeAudit*>>> files(by_file.begin(),
                                                                             by_file.end());
    std::ranges::stable_sort(files, std::greater(),
                             [](const auto& file) { return file.second.size(); });
    AuditRows rows = {{"functions", "passes below", "file", "names"}};
    for (const auto& [file, functions] : files) {
      std::vector<std::string> names;
      double least = INFINITY;
      for (const CodeAudit* function : functions) {
        if (layout_.shows_all || names.size() < 4)
          names.push_back(layout_.shows_all || names.size() < 3 ? function->function : "…");
        least = std::min(least, function->cutoff_slowdown.value_or(least));
      }
      rows.push_back(
          {fmt::format("{} of {}", functions.size(), totals[file]),
           std::isinf(least) ? "" : format_count(static_cast<std::uint64_t>(least)) + '%', file,
           join(names, ", ")});
    }
    write_table(title, "rr~~", std::move(rows));
  }

  std::string subset_text() const {
    std::size_t chosen = 0;
    std::uint64_t chosen_ir = 0;
    std::uint64_t ir = 0;
    for (const TestAudit& test : audit_.tests) {
      ir += test.ir;
      if (!std::ranges::binary_search(audit_.subset, test.id)) continue;
      ++chosen;
      chosen_ir += test.ir;
    }
    // The functions of a test that is over budget have the figure 0, which no other test comes
    // near.
    if (chosen == 0 || std::ranges::count(audit_.tests, 0U, &TestAudit::failing_rise) > 0)
      return "";
    if (chosen == audit_.tests.size()) return "\nNo fewer tests guard nearly as much.\n";
    return fmt::format(
        "\nThe fewest tests that guard nearly as much are {} of {}, with {} of the instructions.\n"
        "With them, no function's figure of up to {} grows by more than a factor of {}.\n"
        "To measure only these, add this to the config:\n\n{}",
        format_count(chosen), format_count(audit_.tests.size()), share_text(chosen_ir, ir),
        slowdown_text(subset_largest_slowdown), subset_tolerance, layout_.subset_yaml);
  }

  const Audit& audit_;
  const AuditLayout& layout_;
  TerminalWriter out_;
};

}  // namespace

std::string slowdown_text(double percent) {
  if (percent == 0) return "0%";
  const int decimals = std::clamp(2 - static_cast<int>(std::floor(std::log10(percent))), 0, 6);
  const double scale = std::pow(10, decimals);
  const double rounded = std::ceil(percent * scale) / scale;
  return decimals > 0 ? fmt::format("{:.{}f}%", rounded, decimals)
                      : format_count(static_cast<std::uint64_t>(rounded)) + '%';
}

std::string audit_summary(const Audit& audit) {
  return tests_summary(audit) + functions_summary(audit) + audit_caveats(audit);
}

std::string audit_text(const Audit& audit, const AuditLayout& layout) {
  return log_safe(AuditWriter(audit, layout).text());
}

}  // namespace grindgate
