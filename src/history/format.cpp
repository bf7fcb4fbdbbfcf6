#include "history/format.h"

#include <algorithm>

#include "store/json.h"
#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

constexpr std::string_view format_name = "grindgate history ";
constexpr std::uint64_t format_version = 1;

// Everything but the figures and what varies from one run or commit to the next.
Results outline_of(const Results& results) {
  Results outline{.conditions = results.conditions, .selections = results.selections};
  for (const auto list : {&Results::tests, &Results::setups}) {
    for (const TestResult& test : results.*list) {
      if (test.outcome == Outcome::measured) continue;
      (outline.*list)
          .push_back({.id = test.id,
                      .outcome = test.outcome,
                      .parameter = test.parameter,
                      .cause = abridge(test.cause.substr(0, test.cause.find('\n')), 300)});
    }
  }
  return outline;
}

// A baseline's entry would not do: it names only the largest functions, and the culprit of a step
// needs its name from one of two records. Line numbers would make each edit change every entry.
TestResult figures_of(const TestResult& test) {
  TestResult figures{test.id, test.outcome, test.counters, test.attribution, test.parameter};
  for (Site& site : figures.attribution.sites) {
    site.line = site.first_line = site.last_line = 0;
    site.lines.clear();
  }
  return figures;
}

std::string counters_line(const TestResult& test) {
  std::vector<std::string> counts;
  for (const auto& [counter, count] : test.counters)
    counts.push_back(fmt::format("{}={}", name_in(counter_names, counter), count));
  return fmt::format("{}\t{}\t{}\n", test.id, parameter_digest(test), join(counts, " "));
}

}  // namespace

std::string format_text() { return fmt::format("{}{}\n", format_name, format_version); }

void check_format(std::string_view text) {
  const auto version = consume(text, format_name) ? whole_number(trim(text)) : std::nullopt;
  if (!version) throw bad_input("its file \"{}\" names no format", format_file);
  if (*version != format_version) {
    throw bad_input("it has format {}, and this grindgate reads format {}; upgrade grindgate",
                    *version, format_version);
  }
}

std::string parameter_digest(const TestResult& test) {
  return test.parameter.empty() ? "" : digest(test.parameter);
}

std::string record_key(const Results& results) {
  std::string text;
  for (const auto& [target, conditions] : results.conditions) {
    text += target + '\n';
    for (const auto* values : {&conditions.settings, &conditions.toolchain, &conditions.context}) {
      for (const auto& [key, value] : *values) {
        if (values != &conditions.context || key == invocation_key)
          text += fmt::format("{}={}\n", key, value);
      }
    }
  }
  for (const Selection& selection : results.selections) {
    text += fmt::format("{}\n{}\n{}", join(selection.filters, "\t"), join(selection.excluded, "\t"),
                        selection.some_targets ? "some targets\n" : "");
  }
  return digest(text);
}

std::string record_path(const std::string& commit, const std::string& key) {
  return fmt::format("{}/{}/{}-{}", records_folder, commit.substr(0, 2), commit, key);
}

std::string bucket_of(std::string_view id) {
  // The remainder by a prime mixes all of the digest's bits.
  return fmt::format("{:02x}", whole_number(digest(id), 16).value_or(0) % 1000003 % 256);
}

std::map<std::string, std::string> record_files(const Results& results) {
  std::map<std::string, std::string> files = {{outline_file, results_to_json(outline_of(results))},
                                              {ids_file, ""}};
  std::map<std::string, Results> buckets;
  for (const auto list : {&Results::tests, &Results::setups}) {
    for (const TestResult& test : results.*list) {
      if (test.outcome != Outcome::measured) continue;
      if (clean_line(test.id) != test.id)
        throw bad_input("the id \"{}\" is not one line of plain text", clean_line(test.id));
      const std::string bucket = bucket_of(test.id);
      files[ids_file] += test.id + '\n';
      files[fmt::format("{}/{}", counters_folder, bucket)] += counters_line(test);
      (buckets[bucket].*list).push_back(figures_of(test));
    }
  }
  for (const auto& [bucket, part] : buckets)
    files[fmt::format("{}/{}", sites_folder, bucket)] = results_to_json(part);
  return files;
}

void read_counters_file(std::string_view text,
                        const std::function<void(const CountersLine&)>& take) {
  if (!text.ends_with('\n')) throw bad_input("a file of counters is cut short");
  for (const std::string_view line : split(text.substr(0, text.size() - 1), '\n')) {
    const auto fields = split(line, '\t');
    if (fields.size() < 3)
      throw bad_input("\"{}\" is no line of counters", abridge(clean_line(line), 60));
    take({fields[0], fields[1], fields[2]});
  }
}

Counters parse_counters(std::string_view text) {
  Counters counters;
  for (const std::string_view pair : split(text, ' ')) {
    const std::size_t sign = pair.find('=');
    const auto count = whole_number(pair.substr(sign + 1));
    if (sign == std::string_view::npos || !count || *count > std::uint64_t{1} << 53)
      throw bad_input("\"{}\" is no counter", abridge(clean_line(pair), 60));
    // A later version may add counters.
    if (const auto counter = named_in<Counter>(counter_names, pair.substr(0, sign)))
      counters[*counter] = *count;
  }
  if (counters.empty()) throw bad_input("a test has no counters");
  return counters;
}

}  // namespace grindgate
