#include "vcs/commits.h"

#include <strings.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "util/error.h"
#include "util/glob.h"
#include "util/text.h"
#include "vcs/git_command.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view accept_trailer = "Grindgate-Accept:";

// Deepens a shallow clone until `is_enough` holds. Returns git's error if that fails.
std::optional<std::string> try_to_deepen(const fs::path& root, const std::vector<std::string>& tips,
                                         const std::function<bool()>& is_enough) {
  for (const char* depth : {"--deepen=100", "--deepen=1000", "--unshallow"}) {
    std::optional<std::string> error;
    bool fetched = false;
    for (const std::string& tip : tips) {
      if (!is_shallow(root) || is_enough()) return std::nullopt;
      // Origin may lack one of the tips, such as a commit that was not pushed.
      const CommandResult done = try_git(root, fetch_arguments(depth, tip));
      fetched |= done.status.succeeded();
      error = abridge(trim(done.output), 600);
    }
    if (!fetched) return error;
  }
  return std::nullopt;
}

void deepen(const fs::path& root, const std::vector<std::string>& tips,
            const std::function<bool()>& is_enough) {
  if (const auto error = try_to_deepen(root, tips, is_enough)) {
    throw refusal("this clone is shallow, and fetching its older commits from origin failed: {}",
                  *error);
  }
}

// A commit at which a shallow clone ends seems to have no parents.
void complete_range(const fs::path& root, const std::string& base, const std::string& newest) {
  deepen(root, {newest, base, "HEAD"}, [&] {
    return git_line(root, {"rev-list", "--max-parents=0", newest, '^' + base, "--"}).empty();
  });
}

// The lines that "git log" prints for a format, whatever the user's configuration says.
std::string git_log(const fs::path& root, const std::string& format, const GitArguments& more) {
  GitArguments arguments = {"log", "--no-show-signature", "--no-notes", "--encoding=UTF-8",
                            "-z",  "--format=" + format};
  arguments.insert(arguments.end(), more.begin(), more.end());
  arguments.emplace_back("--");
  return git_output(root, arguments);
}

std::vector<AcceptTrailer> trailers_in(const fs::path& root, const std::string& base,
                                       const std::string& newest) {
  const std::string log = git_log(root, "%H%n%B",
                                  {"--reverse", "--regexp-ignore-case", "--fixed-strings",
                                   "--grep=" + std::string(accept_trailer), newest, '^' + base});
  std::vector<AcceptTrailer> trailers;
  for (const std::string_view message : split(log, '\0')) {
    const auto lines = split(message, '\n');
    for (const std::string_view whole_line : lines) {
      // "git merge --squash" indents the messages that it joins.
      const std::string_view line = trim(whole_line);
      if (line.size() <= accept_trailer.size() ||
          strncasecmp(line.data(), accept_trailer.data(), accept_trailer.size()) != 0)
        continue;
      const std::string_view pattern = trim(line.substr(accept_trailer.size()));
      if (!pattern.empty()) trailers.push_back({std::string(lines[0]), clean_line(pattern)});
    }
  }
  return trailers;
}

// Gives each trailer to the first of the commits that contains the trailer's own.
void add_trailers(const fs::path& root, std::vector<HistoryCommit>& commits) {
  const std::string& base = commits.front().commit;
  const auto trailers = trailers_in(root, base, commits.back().commit);
  if (trailers.empty()) return;
  const std::string graph =
      git_output(root, {"rev-list", "--parents", commits.back().commit, '^' + base, "--"});
  std::map<std::string_view, std::vector<std::string_view>> parents;
  for (const std::string_view line : split(trim(graph), '\n')) {
    const auto words = split(line, ' ');
    parents[words[0]].assign(words.begin() + 1, words.end());
  }
  std::map<std::string_view, HistoryCommit*> merged_by;
  for (HistoryCommit& commit : commits) {
    for (std::vector<std::string_view> open = {commit.commit}; !open.empty();) {
      const std::string_view next = open.back();
      open.pop_back();
      if (merged_by.emplace(next, &commit).second)
        open.insert(open.end(), parents[next].begin(), parents[next].end());
    }
  }
  for (const AcceptTrailer& trailer : trailers)
    merged_by.at(trailer.commit)->accepts.push_back(trailer);
}

std::vector<HistoryCommit> logged(const fs::path& root, GitArguments selection) {
  selection.insert(selection.begin(), {"--first-parent", "--reverse"});
  const std::string log = git_log(root, "%H%n%ct%n%P%n%s", selection);
  std::vector<HistoryCommit> commits;
  for (const std::string_view entry : split(log, '\0')) {
    const auto lines = split(entry, '\n');
    if (lines.size() < 4) continue;
    commits.push_back({std::string(lines[0]), clean_line(lines[3]),
                       static_cast<std::int64_t>(whole_number(lines[1]).value_or(0)),
                       contains(lines[2], " ")});
  }
  return commits;
}

// This does not use --min-age, which git reads into 32 bits.
std::string days_before(const fs::path& root, std::uint64_t days, const std::string& commit) {
  constexpr std::uint64_t seconds_per_day = 86400;
  std::string found;
  const auto find = [&] {
    const std::string log =
        git_line(root, {"rev-list", "--first-parent", "--timestamp", commit, "--"});
    const auto time_of = [](std::string_view line) {
      return whole_number(line.substr(0, line.find(' '))).value_or(0);
    };
    for (const std::string_view line : split(log, '\n')) {
      found = line.substr(line.find(' ') + 1);
      const std::uint64_t age = time_of(log) - std::min(time_of(log), time_of(line));
      if (age / seconds_per_day >= days) return true;
    }
    return false;
  };
  deepen(root, {commit, "HEAD"}, find);
  find();
  return found;
}

// `listing` has lines "OBJECT<space or tab>refs/tags/NAME", with "^{}" after a peeled tag's name.
void add_tagged(const std::string& listing, const std::string& pattern,
                std::set<std::string, std::less<>>& objects) {
  for (const std::string_view line : split(trim(listing), '\n')) {
    const std::size_t gap = line.find_first_of(" \t");
    std::string_view name = line.substr(gap + 1);
    if (name.ends_with("^{}")) name.remove_suffix(3);
    if (consume(name, "refs/tags/") && glob_match(pattern, std::string(name)))
      objects.emplace(line.substr(0, gap));
  }
}

std::optional<std::string> newest_tagged(const Repository& repository, const std::string& pattern,
                                         const std::string& commit) {
  const fs::path& root = repository.root();
  std::set<std::string, std::less<>> tagged;
  add_tagged(git_line_if_any(root, {"show-ref", "--tags", "--dereference"}), pattern, tagged);
  // A CI job's clone usually has no tags.
  if ((tagged.empty() || is_shallow(root)) && repository.has_origin())
    add_tagged(git_output(root, {"ls-remote", "--tags", "origin"}), pattern, tagged);
  if (tagged.empty()) return std::nullopt;
  const auto find = [&]() -> std::optional<std::string> {
    const std::string ancestors = git_output(root, {"rev-list", "--date-order", commit, "--"});
    for (const std::string_view ancestor : split(ancestors, '\n')) {
      if (tagged.contains(ancestor)) return std::string(ancestor);
    }
    return std::nullopt;
  };
  deepen(root, {commit, "HEAD"}, [&] { return find().has_value(); });
  return find();
}

}  // namespace

std::vector<HistoryCommit> first_parents(const Repository& repository, const CommitRange& range) {
  const fs::path& root = repository.root();
  const std::string newest = repository.commit_named(range.newest);
  GitArguments selection = {newest};
  if (range.limit > 0) selection.push_back(fmt::format("--max-count={}", range.limit));
  std::vector<HistoryCommit> commits;
  if (range.oldest.empty()) {
    const auto is_enough = [&] {
      return range.limit > 0 && logged(root, selection).size() == range.limit;
    };
    if (range.limit > 0) {
      try_to_deepen(root, {newest, "HEAD"}, is_enough);
    } else {
      deepen(root, {newest, "HEAD"}, is_enough);
    }
    commits = logged(root, selection);
  } else {
    const std::string oldest = repository.commit_named(range.oldest);
    complete_range(root, oldest, newest);
    const std::size_t newer = whole_number(git_line(root, {"rev-list", "--count", "--first-parent",
                                                           newest, '^' + oldest, "--"}))
                                  .value_or(0);
    const std::size_t count = range.limit > 0 ? std::min(range.limit, newer + 1) : newer + 1;
    commits = logged(root, {fmt::format("--max-count={}", count), newest});
  }
  add_trailers(root, commits);
  return commits;
}

std::vector<AcceptTrailer> accept_trailers(const Repository& repository, const std::string& base,
                                           const std::string& newest) {
  const std::string from = repository.commit_named(base);
  const std::string to = repository.commit_named(newest);
  complete_range(repository.root(), from, to);
  return trailers_in(repository.root(), from, to);
}

std::optional<std::string> resolve_since(const Repository& repository, const std::string& since,
                                         const std::string& commit) {
  const fs::path& root = repository.root();
  const std::string newest = repository.commit_named(commit);
  const auto words = split(since, ' ');
  if (const auto days = words.size() == 2 ? whole_number(words[0]) : std::nullopt;
      days && (words[1] == "days" || words[1] == "day"))
    return days_before(root, *days, newest);
  if (since.find_first_of("*?[") != std::string::npos)
    return newest_tagged(repository, since, newest);
  const std::string named = repository.commit_named(since);
  complete_range(root, named, newest);
  std::string found = git_line_if_any(root, {"merge-base", named, newest});
  if (found.empty())
    throw bad_input("\"{}\" and {} have no commit in common", since, newest.substr(0, 10));
  return found;
}

}  // namespace grindgate
