#include "exec/import.h"

#include <algorithm>
#include <fstream>
#include <set>

#include "exec/collect.h"
#include "exec/measure.h"
#include "profile/calls.h"
#include "profile/heap.h"
#include "store/json.h"
#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"

namespace grindgate {
namespace {

struct FoundProfile {
  std::string path;
  Tool tool = Tool::callgrind;
  std::string command;
  std::string process;  // files of one process are parts of one run
};

FoundProfile identify(const std::string& path) {
  std::ifstream in(path);
  if (!in || std::filesystem::is_directory(path))
    throw bad_input("cannot read {}: {}", path, in ? "it is a folder" : last_error());
  std::string start(64 << 10, '\0');
  start.resize(in.read(start.data(), std::ssize(start)).gcount());
  const bool is_massif = start.starts_with("desc:") && contains(start, "\ntime_unit:");
  if (!is_massif && !contains('\n' + start, "\nevents:")) {
    throw bad_input("{} is {}", path,
                    start.empty() ? "empty, as Valgrind leaves it after a kill or an exec"
                                  : "neither a callgrind nor a massif file");
  }
  FoundProfile profile{path, is_massif ? Tool::massif : Tool::callgrind, "", path};
  for (auto line : split(start, '\n')) {
    if (profile.command.empty() && consume(line, "cmd:")) profile.command = trim(line);
    if (!is_massif && consume(line, "pid:")) profile.process = trim(line);
  }
  return profile;
}

// "./build/sort big.txt" gives "sort::big.txt".
std::string id_of_command(const std::string& command) {
  const auto space = std::min(command.find(' '), command.size());
  const std::string program = std::filesystem::path(command.substr(0, space)).filename();
  return clean_line(space == command.size() ? program : program + "::" + command.substr(space + 1));
}

class Importer {
 public:
  Importer(const std::string& id, CodeIndex& index) : test_{id, Outcome::measured}, index_(index) {}

  void add(const FoundProfile& file) {
    std::ifstream in(file.path);
    program_name_ =
        std::filesystem::path(file.command.substr(0, file.command.find(' '))).filename();
    if (file.tool == Tool::callgrind) {
      calls_.read(in, file.path);
    } else {
      add_heap(read_heap_history(in, file.path), file.path);
    }
    detail_.files.push_back(
        fmt::format("{}.out.{}", name_in(tool_names, file.tool), detail_.files.size() + 1));
    sources_.emplace_back(file.path);
  }

  TestResult finish(Conditions& conditions, const std::filesystem::path& folder) {
    // The profiles hold no figure of the program's start-up apart, so they match no measured run.
    conditions.settings["region"] = "imported";
    const auto program =
        std::ranges::find_if(calls_.functions, [&](const CalledFunction& function) {
          return std::filesystem::path(*function.object).filename() == program_name_;
        });
    const std::string path = program == calls_.functions.end() ? "" : *program->object;
    SiteTotals sites(path);
    if (!calls_.events.empty()) sites.add(call_sites(path, conditions));
    if (heap_) sites.add(heap_sites(path, conditions));
    test_.attribution = largest_sites({sites.sorted()}, result_site_bytes);
    create_directories(folder);
    for (std::size_t i = 0; i < sources_.size(); ++i)
      copy_file(sources_[i], folder / detail_.files[i]);
    write_atomically(folder / "detail.json", detail_to_json(detail_));
    test_.profiles = folder;
    return test_;
  }

 private:
  // Massif records a peak only at a free, and by default only to within 1%.
  void add_heap(HeapHistory history, const std::string& path) {
    const auto largest = static_cast<double>(history.largest.total());
    if (largest == 0)
      throw refusal(
          "{} shows no heap at all, as happens with a static program or an allocator that massif "
          "cannot see",
          path);
    if (largest > static_cast<double>(history.peak.total()) * 1.02) {
      throw refusal(
          "{} lacks the true peak: the program never freed after it, or the file is cut short; "
          "measure it with \"grindgate run\"",
          path);
    }
    if (!heap_ || history.largest.total() > heap_->largest.total()) heap_ = std::move(history);
  }

  std::vector<Site> call_sites(const std::string& program, Conditions& conditions) {
    test_.counters.merge(counters_of(calls_));
    if (test_.counters[Counter::Ir] == 0)
      throw refusal("the profiles of {} count no instruction; its region was never entered",
                    test_.id);
    for (const char* cache : {"I1", "D1", "LL"}) {
      if (calls_.headers.contains(cache)) conditions.settings[cache] = calls_.headers[cache];
    }
    conditions.toolchain["valgrind"] = clean_line(calls_.headers["creator"]);
    auto [sites, lines] = attribute_calls(calls_, program, index_);
    read_source(lines, index_);
    detail_.lines = std::move(lines);
    detail_.functions = function_details(calls_, program, index_);
    return sites;
  }

  std::vector<Site> heap_sites(const std::string& program, Conditions& conditions) {
    test_.counters[Counter::peak_heap] = heap_->largest.total();
    std::vector<std::string> options;
    for (const auto word : split(heap_->header.options, ' ')) {
      if (glob_match_any({"--pages-as-heap=yes", "--stacks=yes", "--heap-admin=*", "--ignore-fn=*",
                          "--alloc-fn=*"},
                         std::string(word)))
        options.push_back(clean_line(word));
    }
    conditions.settings["massif options"] = join(options, " ");
    if (!contains(heap_->header.options + ' ', "--peak-inaccuracy=0 "))
      test_.notes.emplace_back(
          "Without --peak-inaccuracy=0, massif's peak may be up to 1% too low.");
    const HeapAttributor charger(index_, program, {});
    detail_.time_unit = heap_->header.time_unit;
    detail_.heap = heap_->samples;
    detail_.peak = heap_->largest_index;
    detail_.peak_tree = charger.peak_rows(heap_->peak.tree);
    return charger.peak_sites(heap_->peak.tree);
  }

  TestResult test_;
  CodeIndex& index_;
  Detail detail_;
  std::string program_name_;
  std::vector<std::filesystem::path> sources_;
  CallProfile calls_;
  std::optional<HeapHistory> heap_;
};

}  // namespace

Results import_profiles(const std::vector<std::string>& files, const std::optional<std::string>& id,
                        CodeIndex& index, const std::filesystem::path& folder) {
  std::map<std::string, std::vector<FoundProfile>> tests;
  std::set<std::filesystem::path> seen;
  for (const std::string& path : files) {
    FoundProfile profile = identify(path);
    if (!seen.insert(std::filesystem::canonical(path)).second) continue;
    auto& others = tests[id.value_or(id_of_command(profile.command))];
    if (!id && profile.command.empty())
      throw bad_input("{} names no command; give the test's id with --name", path);
    for (const FoundProfile& other : others) {
      if (id || other.tool != profile.tool || other.process == profile.process) continue;
      throw bad_input(
          "{} and {} are of the same command; import one of them or, if they are processes of one "
          "run, join them with --name",
          other.path, path);
    }
    others.push_back(std::move(profile));
  }
  Results results{.selections = {{}}};
  for (const auto& [name, profiles] : tests) {
    Importer importer(name, index);
    for (const FoundProfile& profile : profiles) importer.add(profile);
    results.tests.push_back(importer.finish(results.conditions[target_of(name)],
                                            folder / std::to_string(results.tests.size())));
    results.selections[0].filters.push_back(glob_escape(name));
  }
  return results;
}

}  // namespace grindgate
