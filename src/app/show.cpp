#include <algorithm>
#include <cctype>
#include <filesystem>
#include <iterator>

#include "app/output.h"
#include "app/use_cases.h"
#include "report/profile_text.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

using Candidates = std::vector<const TestResult*>;

std::string case_name_of(const std::string& id) {
  const auto colons = id.find("::");
  return colons == std::string::npos ? id : id.substr(colons + 2);
}

std::string lower_case(std::string text) {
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
  // A pattern such as "*" means tests, unless it matches nothing else.
  const auto is_setup = [](const TestResult* test) { return is_setup_id(test->id); };
  if (!std::ranges::all_of(found, is_setup)) std::erase_if(found, is_setup);
  if (found.size() == 1) return *found[0];
  if (found.size() > 1) {
    throw bad_input("\"{}\" matches {}; name one of them:{}", name, counted(found.size(), "test"),
                    candidate_lines(found));
  }
  const auto like = tests_whose_id(results, [part = lower_case(name)](const auto& id) {
    return contains(lower_case(id), part);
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

ExitCode show_test(const ResultsRequest& request, const std::string& name, Console& console) {
  Joined joined = join_stored(load_and_announce(request, console));
  Results& results = joined.results;
  // One shard is enough to show its tests, so an error in joining matters only if nothing was read.
  if (results.tests.empty() && !joined.errors.empty()) throw bad_input("{}", joined.errors.back());
  std::ranges::move(results.setups, std::back_inserter(results.tests));
  if (!request.filters.empty()) {
    std::erase_if(results.tests,
                  [&](const auto& test) { return !glob_match_any(request.filters, test.id); });
  }
  const TestResult& test = test_named(results, name);

  const auto out = output_path(request.paths);
  Terminal terminal = console.terminal();
  terminal.cuts = console.is_terminal();
  console.print('\n' + profile_report(test, load_detail(out, test),
                                      path_to_print(out / test.profiles), terminal));
  return ExitCode::passed;
}

}  // namespace grindgate
