#include "vcs/git.h"

#include <algorithm>

#include "util/error.h"
#include "util/text.h"
#include "vcs/git_command.h"

namespace grindgate {
namespace fs = std::filesystem;
namespace {

// The commit's own text names its parents even where a shallow clone hides them.
bool is_parent_of_head(const fs::path& root, const std::string& commit) {
  const std::string head = git_output(root, {"cat-file", "commit", "HEAD"});
  return contains(head.substr(0, head.find("\n\n")), "\nparent " + commit);
}

// In a shallow clone, either history may end before the two meet, which hides the true merge base.
bool history_is_incomplete(const fs::path& root, const std::string& commit) {
  return is_shallow(root) &&
         !git_line(root, {"rev-list", "--max-parents=0", "HEAD..." + commit, "--"}).empty();
}

// Gives a new repository the objects, history, tags and origin that a build may ask git for.
void share_history(const fs::path& root, const fs::path& folder) {
  const auto own = [&](const char* name) {
    return root / git_line(root, {"rev-parse", "--git-path", name});
  };
  write_atomically(folder / ".git/objects/info/alternates", own("objects").string() + '\n');
  if (is_shallow(root)) fs::copy_file(own("shallow"), folder / ".git/shallow");
  git_output(folder, {"fetch", "--quiet", root, "refs/tags/*:refs/tags/*", "HEAD"});
  if (const auto url = git_line_if_any(root, {"config", "remote.origin.url"}); !url.empty())
    git_output(folder, {"remote", "add", "--", "origin", url});
}

}  // namespace

Environment environment_outside_git(Environment env) {
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
                           "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"}) {
    env.erase(name);
  }
  return env;
}

Repository::Repository(const fs::path& folder) {
  const CommandResult done = try_git(folder, {"rev-parse", "--show-toplevel"});
  if (!done.status.succeeded()) {
    throw bad_input("git finds no work tree at {}: {}", fs::absolute(folder).string(),
                    trim(done.output));
  }
  root_ = fs::canonical(without_newline(done.output));
}

std::optional<fs::path> Repository::inside(const fs::path& path) const {
  const fs::path relative = fs::weakly_canonical(fs::absolute(path)).lexically_relative(root_);
  if (relative.empty() || *relative.begin() == "..") return std::nullopt;
  return relative;
}

bool Repository::has_origin() const {
  return !git_line_if_any(root_, {"config", "remote.origin.url"}).empty();
}

std::string Repository::commit_named(const std::string& ref) const {
  if (std::string commit = local_commit(root_, ref); !commit.empty()) return commit;
  if (ref.find_first_of(":*^~ ") != std::string::npos) {
    throw bad_input("\"{}\" names no commit in this clone; name a branch, or fetch more history",
                    ref);
  }
  std::string_view name = ref;
  consume(name, "origin/");
  // In any deeper clone, --depth could cut off history that it has.
  const bool one_commit = is_shallow(root_) && local_commit(root_, "HEAD^").empty();
  const CommandResult done =
      try_git(root_, fetch_arguments(one_commit ? "--depth=1" : "", std::string(name)));
  if (!done.status.succeeded()) {
    throw bad_input("\"{}\" names no commit in this clone, and fetching it from origin failed: {}",
                    ref, abridge(trim(done.output), 600));
  }
  return git_line(root_, {"rev-parse", "--verify", "FETCH_HEAD^{commit}"});
}

std::string Repository::merge_base(const std::string& ref) const {
  std::string commit = commit_named(ref);
  if (is_parent_of_head(root_, commit)) return commit;
  for (const char* depth : {"--deepen=100", "--unshallow"}) {
    if (history_is_incomplete(root_, commit)) git_output(root_, fetch_arguments(depth, commit));
  }
  std::string base = git_line_if_any(root_, {"merge-base", "HEAD", commit});
  if (base.empty()) throw bad_input("HEAD and \"{}\" have no commit in common", ref);
  return base;
}

FileVersion Repository::file_at(const std::string& commit, const fs::path& path) const {
  const auto relative = inside(path);
  if (!relative) return {};
  if (git_output(root_, {"ls-tree", commit, "--", *relative}).empty())
    return {.in_git = !git_output(root_, {"ls-files", "--", *relative}).empty()};
  return {true, git_output(root_, {"cat-file", "--filters", commit + ':' + relative->string()})};
}

std::string Repository::clean_head() const {
  const bool is_clean =
      git_output(root_, {"status", "--porcelain", "--untracked-files=no"}).empty();
  return is_clean ? local_commit(root_, "HEAD") : "";
}

std::string Repository::last_change(const fs::path& path) const {
  const auto relative = inside(path);
  if (!relative || !git_output(root_, {"status", "--porcelain", "--", *relative}).empty())
    return "";
  const std::string commit = git_line_if_any(root_, {"rev-list", "-1", "HEAD", "--", *relative});
  // The first commit of a shallow clone seems to have added every file.
  const bool is_known = !is_shallow(root_) || !local_commit(root_, commit + '^').empty();
  return is_known ? commit : "";
}

std::optional<SourceDiff> Repository::diff_since(const std::string& commit) const {
  const std::string found = local_commit(root_, commit);
  if (found.empty()) return std::nullopt;
  SourceDiff diff{parse_hunks(git_output(root_, {"-c", "core.quotePath=false", "diff-index",
                                                 "--patch", "--find-renames", found, "--"}))};
  // Each entry is "ADDED<tab>DELETED<tab>PATH". Unlike --name-only, this compares the content.
  const std::string entries = git_output(root_, {"diff-index", "--numstat", "-z", found, "--"});
  for (const std::string_view entry : split(entries, '\0')) {
    if (!entry.empty())
      diff.files.push_back(clean_line(entry.substr(entry.find('\t', entry.find('\t') + 1) + 1)));
  }
  return diff;
}

void Repository::copy_commit(const std::string& commit, const fs::path& folder) const {
  const std::string hash = git_line(root_, {"rev-parse", "--show-object-format"});
  git_output(folder, {"init", "--quiet", "--template=", "--object-format=" + hash});
  share_history(root_, folder);
  // This repository writes the files, since it has the filters, and can fetch what a partial clone
  // lacks. "git archive" would leave out whatever is marked export-ignore, as tests often are.
  git_output(folder, {"read-tree", "--reset", "-u", commit},
             {{"GIT_DIR", git_line(root_, {"rev-parse", "--absolute-git-dir"})},
              {"GIT_WORK_TREE", folder},
              {"GIT_INDEX_FILE", folder / ".git/index"}});
  git_output(folder, {"update-ref", "--no-deref", "HEAD", commit});

  const std::string entries = git_output(root_, {"ls-tree", "-r", "-z", commit});
  for (std::string_view entry : split(entries, '\0')) {
    if (!consume(entry, "160000 commit ")) continue;
    const std::size_t tab = entry.find('\t');
    const fs::path path = entry.substr(tab + 1);
    if (!fs::exists(root_ / path / ".git")) continue;
    const Repository submodule(root_ / path);
    submodule.copy_commit(submodule.commit_named(std::string(entry.substr(0, tab))), folder / path);
  }
}

}  // namespace grindgate
