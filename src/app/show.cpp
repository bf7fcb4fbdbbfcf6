#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "app/commands.h"
#include "app/stored_results.h"
#include "app/terminal.h"
#include "report/profile_text.h"
#include "store/json.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

using Candidates = std::vector<const TestResult*>;

std::string case_name_of(const std::string& id) {
  const auto colons = id.find("::");
  return colons == std::string::npos ? id : id.substr(colons + 2);
}

std::string without_capitals(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

template <typename Accept>
Candidates tests_whose_id(const Results& results, Accept accept) {
  Candidates found;
  for (const auto& test : results.tests) {
    if (accept(test.id)) found.push_back(&test);
  }
  return found;
}

std::string candidate_lines(const Candidates& tests) {
  constexpr std::size_t most = 10;
  std::string lines;
  for (std::size_t i = 0; i < std::min(tests.size(), most); ++i) {
    lines += "\n  " + clean_line(tests[i]->id);
  }
  if (tests.size() > most) lines += "\n  and " + counted(tests.size() - most, "more test");
  return lines;
}

// An id wins over a case's name, and both over a pattern.
const TestResult& test_named(const Results& results, const std::string& name) {
  auto found = tests_whose_id(results, [&](const auto& id) { return id == name; });
  if (found.empty()) {
    found = tests_whose_id(results, [&](const auto& id) { return case_name_of(id) == name; });
  }
  if (found.empty()) {
    found = tests_whose_id(results, [&](const auto& id) {
      return glob_match(name, id) || glob_match(name, case_name_of(id));
    });
  }
  if (found.size() == 1) return *found[0];
  if (found.size() > 1) {
    throw bad_input("\"{}\" matches {}; name one of them:{}", name, counted(found.size(), "test"),
                    candidate_lines(found));
  }
  const auto like = tests_whose_id(results, [part = without_capitals(name)](const auto& id) {
    return contains(without_capitals(id), part);
  });
  if (!like.empty()) {
    throw bad_input("\"{}\" matches no test; did you mean:{}", name, candidate_lines(like));
  }
  const auto all = tests_whose_id(results, [](const auto&) { return true; });
  throw bad_input("\"{}\" matches no test; the results have {}{}", name,
                  all.empty() ? "none" : "these:", candidate_lines(all));
}

// Relative where it lies inside the current directory.
std::filesystem::path path_to_print(const std::filesystem::path& path) {
  const auto whole = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  const auto relative = std::filesystem::proximate(whole);
  return *relative.begin() == ".." ? whole : relative;
}

}  // namespace

ExitCode show_command(const Options& options) {
  const auto out = output_path(options);
  StoredResults stored = load_stored(options.from, out);
  print_sources(stored);
  auto joined = join_stored(std::move(stored));
  Results& results = joined.results;
  // One shard is enough to show its tests, so an error in joining matters only if nothing was read.
  if (results.tests.empty() && !joined.errors.empty()) throw bad_input("{}", joined.errors.back());
  if (!options.filters.empty()) {
    std::erase_if(results.tests,
                  [&](const auto& test) { return !glob_match_any(options.filters, test.id); });
  }
  const TestResult& test = test_named(results, options.operands.at(0));

  const auto folder = path_to_print(out / test.profiles);
  const auto file = folder / "detail.json";
  std::optional<Detail> detail;
  if (!test.profiles.empty() && std::filesystem::exists(file)) {
    detail = detail_from_json(read_file(file), file.string());
  }
  Terminal terminal = current_terminal();
  terminal.cuts = isatty(STDOUT_FILENO) != 0;
  fmt::print("\n{}", profile_report(test, detail, folder.string(), terminal));
  return ExitCode::passed;
}

}  // namespace grindgate
