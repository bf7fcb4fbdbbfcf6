#include "judge/audit.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "judge/failing_rise.h"
#include "judge/fewest_tests.h"
#include "judge/judge.h"
#include "judge/root_cause.h"
#include "model/selection.h"
#include "model/sizes.h"
#include "util/glob.h"

namespace grindgate {
namespace {

double percent_of(std::uint64_t part, std::uint64_t whole) {
  return 100 * static_cast<double>(part) / static_cast<double>(whole);
}

// Tells the product's code from that of the tests, their harness and third parties.
class ProductFilter {
 public:
  explicit ProductFilter(const AuditInput& input) : globs_(input.product) {
    for (const TestResult& test : input.results.tests) {
      for (const Site& site : test.attribution.sites)
        has_own_files_ |= !site.file.empty() && !site.file.starts_with('/');
    }
  }

  bool accepts(const Site& site) const {
    static const std::vector<std::string> functions = {"test_*", "BM_*", "_GLOBAL__*", "(*"};
    static const std::vector<std::string> files = {
        "*/third?party/*", "*/thirdparty/*", "*/3rdparty/*",      "*/vendor/*",
        "*/external/*",    "*/extern/*",     "*/deps/*",          "*/_deps/*",
        "*/subprojects/*", "*/CMakeFiles/*", "*/meson-private/*", "*/unity.[ch]",
        "*/unittests/*",   "*/testsuite/*",  "*/bench/*",         "*/benchmark/*",
        "*/benchmarks/*",  "*/bench_*",      "*_bench.*",         "*_benchmark.*",
        "*/fuzz/*",        "*/fuzzing/*",    "*/unittest*.c*",    "*/check_*.c"};
    // Of code without debug information, a name that is only a sign comes from some template.
    if (site.file.empty() && !glob_match("[A-Za-z_]*", site.function)) return false;
    if (!globs_.empty())
      return glob_match_any(globs_, site.file) && !is_test_code({.function = site.function});
    if (is_test_code(site) || glob_match_any(functions, site.function)) return false;
    // Code outside the repository is a dependency, unless all of it was built elsewhere.
    if (site.file.starts_with('/')) return !has_own_files_;
    return !glob_match_any(files, '/' + site.file);
  }

 private:
  std::vector<std::string> globs_;
  bool has_own_files_ = false;
};

// What one test or set-up spent in the product.
struct ProductCosts {
  TestAudit audit;
  std::uint64_t cutoff = 0;
  std::map<std::size_t, std::uint64_t> by_function;  // by the function's index

  // The slowdown that fails the test, of code that costs it `ir`.
  std::optional<double> slowdown(std::uint64_t ir) const {
    if (!audit.failing_rise || ir == 0) return std::nullopt;
    return percent_of(*audit.failing_rise, ir);
  }
};

void add_guard(CodeAudit& code, const ProductCosts& test, std::uint64_t ir) {
  code.reach = std::min(code.reach, Reach::unguarded);
  const auto slowdown = test.slowdown(ir);
  if (!slowdown || (code.slowdown && *code.slowdown <= *slowdown)) return;
  code.reach = Reach::guarded;
  code.slowdown = slowdown;
  code.test = test.audit.id;
}

// A test is also worth keeping for a growth budget, or for a ceiling that was written for it.
std::set<std::string> tests_with_own_limits(const Verdict& verdict, const Budgets& budgets) {
  std::set<std::string> ids;
  for (const SeriesVerdict& series : verdict.series) {
    for (const TestResult* test : series.tests) ids.insert(test->id);
  }
  for (const Rule& rule : budgets.rules) {
    const auto has_ceiling = [](const auto& entry) {
      return entry.second.max && !std::isinf(*entry.second.max);
    };
    if (std::ranges::count(rule.tests, "*") > 0 || std::ranges::none_of(rule.limits, has_ceiling))
      continue;
    for (const TestVerdict* test : verdict.tests_and_setups()) {
      if (applies_to_all(rule, {test->id})) ids.insert(test->id);
    }
  }
  return ids;
}

class Auditor {
 public:
  explicit Auditor(const AuditInput& input) : input_(input), product_(input) {
    for (const CodeListing::Object& object : input.code.objects) {
      ByKey& by_key = objects_.emplace_back();
      for (const Site& site : object.functions) {
        // A program that a script starts is named in its sites, as a library is.
        for (const std::string& name : {std::string(), object.name})
          by_key.emplace(key_of({name, site.function}), &site);
        index_of(site);
      }
    }
    for (const TestResult& test : input.results.tests) {
      for (const Site& site : test.attribution.sites) named_.emplace(key_of(site), &site);
    }
  }

  Audit run() {
    const Verdict verdict = judge(input_.results, &input_.baseline, input_.budgets, input_.only);
    for (const TestVerdict* test : verdict.tests_and_setups()) {
      if (test->result != nullptr && test->result->outcome != Outcome::skipped) add_test(*test);
    }
    std::ranges::sort(tests_, {}, [](const ProductCosts& test) { return test.audit.id; });
    for (const ProductCosts& test : tests_) {
      for (const auto& [function, ir] : test.by_function) add_guard(functions_[function], test, ir);
    }
    add_cutoffs();

    Audit audit{.files = files(), .subset = subset(verdict), .gaps = input_.code.gaps};
    for (const ProductCosts& test : tests_) {
      if (!is_setup_id(test.audit.id)) audit.tests.push_back(test.audit);
    }
    for (std::size_t i = 0; i < functions_.size(); ++i) {
      if (!is_only_namesake(i)) audit.functions.push_back(functions_[i]);
    }
    return audit;
  }

 private:
  using ByKey = std::unordered_multimap<std::uint32_t, const Site*>;

  // Nothing for a function that is not the product's.
  std::optional<std::size_t> index_of(const Site& site) {
    const auto [entry, is_new] = indices_.try_emplace({site.file, site.function});
    if (is_new && product_.accepts(site)) {
      entry->second = functions_.size();
      functions_.push_back({site.file, site.function, site.line});
    }
    return entry->second;
  }

  const std::vector<std::size_t>& objects_of(const std::string& id) const {
    static const std::vector<std::size_t> none;
    const auto found = input_.code.objects_of.find(target_of(without_size(id)));
    return found != input_.code.objects_of.end() ? found->second : none;
  }

  // `site` is null where the results have only the function's key.
  void add_cost(ProductCosts& test, std::uint32_t key, const Site* site, std::uint64_t ir) {
    if (site == nullptr && named_.contains(key)) site = named_.at(key);
    const Site* listed = nullptr;
    for (const std::size_t object : objects_of(test.audit.id)) {
      const auto [first, last] = objects_[object].equal_range(key);
      for (auto entry = first; entry != last; ++entry) {
        const Site& one = *entry->second;
        if (listed == nullptr || (site != nullptr && one.file == site->file)) listed = &one;
        if (const auto index = index_of(one)) namesakes_.insert(*index);
      }
    }
    if (listed != nullptr) site = listed;
    // A function that only passes control on has no instructions that could grow by a percentage.
    if (site == nullptr || ir == 0) return;
    // An interpreter has no debug information, which the project's modules in it may have.
    if (site->file.empty() &&
        input_.code.interpreters.contains(target_of(without_size(test.audit.id))))
      return;
    const auto index = index_of(*site);
    if (!index) return;
    test.by_function[*index] += ir;
    test.audit.product_ir += ir;
  }

  void add_test(const TestVerdict& verdict) {
    const Attribution& attribution = verdict.result->attribution;
    ProductCosts& test = tests_.emplace_back(
        ProductCosts{find_failing_rise(verdict, input_.budgets), attribution.cutoff[Cost::ir]});
    for (const Site& site : attribution.sites)
      add_cost(test, key_of(site), &site, site.costs[Cost::ir]);
    for (const SmallSite& site : attribution.small) add_cost(test, site.key, nullptr, site.ir);
    test.audit.slowdown = test.slowdown(test.audit.product_ir);
  }

  // Functions of one name in one program share a site, so the results cannot tell which of them
  // ran.
  bool is_only_namesake(std::size_t function) const {
    return functions_[function].reach > Reach::unguarded && namesakes_.contains(function);
  }

  // A test whose results were cut may run any function of its programs that they do not list.
  void add_cutoffs() {
    std::map<std::string, std::vector<const ProductCosts*>> by_target;
    for (const ProductCosts& test : tests_) by_target[target_of(test.audit.id)].push_back(&test);
    for (auto& [target, tests] : by_target) {
      std::set<std::size_t> functions;
      for (const ProductCosts* test : tests) {
        for (const auto& [function, ir] : test->by_function) functions.insert(function);
      }
      std::erase_if(tests, [](const ProductCosts* test) { return test->cutoff == 0; });
      if (tests.empty()) continue;
      for (const std::size_t object : objects_of(target)) {
        for (const Site& site : input_.code.objects[object].functions) {
          if (const auto index = index_of(site)) functions.insert(*index);
        }
      }
      std::ranges::sort(tests, {}, [](const ProductCosts* test) {
        return test->slowdown(test->cutoff).value_or(INFINITY);
      });
      for (const std::size_t function : functions) {
        const auto first = std::ranges::find_if(
            tests, [&](const ProductCosts* test) { return !test->by_function.contains(function); });
        if (first != tests.end()) add_cutoff(functions_[function], **first);
      }
    }
  }

  static void add_cutoff(CodeAudit& function, const ProductCosts& test) {
    function.reach = std::min(function.reach, Reach::below_cutoff);
    if (const auto least = test.slowdown(test.cutoff))
      function.cutoff_slowdown = std::min(*least, function.cutoff_slowdown.value_or(*least));
  }

  std::vector<CodeAudit> files() const {
    std::map<std::string, CodeAudit> by_name;
    for (std::size_t i = 0; i < functions_.size(); ++i) {
      const CodeAudit& function = functions_[i];
      CodeAudit& file = by_name.try_emplace(function.file, CodeAudit{function.file}).first->second;
      if (function.reach == Reach::below_cutoff || is_only_namesake(i))
        file.reach = Reach::below_cutoff;
    }
    for (const ProductCosts& test : tests_) {
      std::map<std::string, std::uint64_t> sums;
      for (const auto& [function, ir] : test.by_function) sums[functions_[function].file] += ir;
      for (const auto& [file, ir] : sums) add_guard(by_name.at(file), test, ir);
    }
    by_name.erase("");
    for (const std::string& source : input_.code.sources) {
      if (input_.code.gaps.empty() && product_.accepts({.file = source}))
        by_name.try_emplace(source, CodeAudit{.file = source, .reach = Reach::not_built});
    }
    // A file whose functions are all tests is built, though none of them is the product's.
    for (const auto& [name, index] : indices_) {
      const auto file = by_name.find(name.first);
      if (file != by_name.end() && file->second.reach == Reach::not_built) by_name.erase(file);
    }
    std::vector<CodeAudit> all;
    all.reserve(by_name.size());
    for (auto& [name, file] : by_name) all.push_back(std::move(file));
    return all;
  }

  std::vector<std::string> subset(const Verdict& verdict) const {
    const std::set<std::string> required = tests_with_own_limits(verdict, input_.budgets);
    std::vector<Candidate> candidates;
    for (const ProductCosts& test : tests_) {
      Candidate& candidate =
          candidates.emplace_back(Candidate{{}, test.audit.ir, required.contains(test.audit.id)});
      for (const auto& [function, ir] : test.by_function) {
        const double best = functions_[function].slowdown.value_or(INFINITY);
        if (best <= subset_largest_slowdown &&
            test.slowdown(ir).value_or(INFINITY) <= best * subset_tolerance)
          candidate.functions.push_back(function);
      }
    }
    const std::vector<bool> is_chosen = fewest_tests(candidates, functions_.size());
    std::vector<std::string> ids;
    for (std::size_t i = 0; i < tests_.size(); ++i) {
      if (is_chosen[i]) ids.push_back(tests_[i].audit.id);
    }
    return ids;
  }

  const AuditInput& input_;
  ProductFilter product_;
  std::vector<ByKey> objects_;                            // in the order of the listing's
  std::unordered_map<std::uint32_t, const Site*> named_;  // the sites that some test names
  std::map<std::pair<std::string, std::string>, std::optional<std::size_t>> indices_;
  std::vector<CodeAudit> functions_;
  std::set<std::size_t> namesakes_;  // the functions that have the name of a site
  std::vector<ProductCosts> tests_;
};

}  // namespace

Audit audit_gate(const AuditInput& input) {
  Audit audit = Auditor(input).run();
  const auto is_narrowed = [](const Selection& selection) { return !selection.filters.empty(); };
  audit.is_partial = !input.only.empty() || is_lone_shard(input.results) ||
                     !input.results.problems.empty() ||
                     std::ranges::any_of(input.results.selections, is_narrowed);
  std::ranges::stable_sort(audit.tests, std::greater(),
                           [](const TestAudit& test) { return test.slowdown.value_or(INFINITY); });
  for (auto* list : {&audit.files, &audit.functions}) {
    std::ranges::sort(*list, {}, [](const CodeAudit& code) {
      return std::tie(code.reach, code.slowdown, code.file, code.line, code.function);
    });
  }
  return audit;
}

}  // namespace grindgate
