#include "history/exchange.h"

#include <chrono>
#include <random>
#include <thread>

#include "history/records.h"
#include "util/error.h"
#include "util/text.h"
#include "vcs/git_command.h"

namespace grindgate {
namespace {

bool is_ancestor(const Repository& repository, const std::string& older, const std::string& newer) {
  return try_git(repository.root(), {"merge-base", "--is-ancestor", older, newer})
      .status.succeeded();
}

void set_ref(const Repository& repository, std::string_view ref, const std::string& commit) {
  git_output(repository.root(), {"update-ref", std::string(ref), commit});
}

// Fetches origin's history without moving a ref. Returns its tip, or an empty text if it has none.
std::string fetch_tip(const Repository& repository) {
  const std::string ref(history_ref);
  const CommandResult listed = try_git(repository.root(), {"ls-remote", "origin", ref});
  if (!listed.status.succeeded())
    throw refusal("cannot reach origin's history: {}", abridge(trim(listed.output), 600));
  for (const std::string_view line : split(listed.output, '\n')) {
    const auto fields = split(line, '\t');
    if (fields.size() != 2 || fields[1] != ref) continue;
    std::string tip(fields[0]);
    // A partial clone would otherwise fetch each of the history's files when it is first read.
    if (tip != local_commit(repository.root(), std::string(origin_history_ref)))
      git_output(repository.root(), fetch_arguments("--no-filter", ref));
    return tip;
  }
  return "";
}

// Puts the records that were made here since `known` on top of origin's. So the history stays
// linear, and a push is always a fast-forward.
void rebase_on(const Repository& repository, const Records& theirs, const Records& known) {
  const Records ours(repository);
  if (!ours.tip().empty() && is_ancestor(repository, theirs.tip(), ours.tip())) return;
  CommitContent content{.parent = theirs.tip()};
  if (!ours.tip().empty() && !is_ancestor(repository, ours.tip(), theirs.tip())) {
    for (const auto& [path, id] : ours.trees()) {
      const auto has_it = [&path = path, &id = id](const Records& other) {
        return other.trees().contains(path) && other.trees().at(path) == id;
      };
      if (!has_it(theirs) && !has_it(known)) content.trees.emplace(path, id);
    }
  }
  if (content.trees.empty()) return set_ref(repository, history_ref, theirs.tip());
  content.message = "Add " + counted(content.trees.size(), "record");
  write_commit(repository, std::string(history_ref), content);
}

// The caller holds the lock. Returns origin's tip.
std::string fetch_and_rebase(const Repository& repository) {
  const std::string known = local_commit(repository.root(), std::string(origin_history_ref));
  std::string tip = fetch_tip(repository);
  if (!known.empty() && (tip.empty() || !is_ancestor(repository, known, tip))) {
    throw bad_input(
        "origin's history was {0} since it was last fetched. To accept that, drop this clone's "
        "copy with \"git update-ref -d {1}; git update-ref -d {2}\". To undo it, run \"git push "
        "--force origin {1}\"",
        tip.empty() ? "deleted" : "rewritten", history_ref, origin_history_ref);
  }
  if (tip.empty()) return tip;
  rebase_on(repository, Records(repository, tip), Records(repository, origin_history_ref));
  set_ref(repository, origin_history_ref, tip);
  return tip;
}

}  // namespace

bool fetch_history(const Repository& repository) {
  const Descriptor lock = lock_history(repository);
  return !fetch_and_rebase(repository).empty();
}

bool push_history(const Repository& repository) {
  // Each lost race is another job's success, so this many jobs can push at once.
  constexpr int most_attempts = 256;
  // Origin may refuse while another push holds its ref's lock, and has not moved it yet.
  constexpr int most_refusals = 3;
  const Descriptor lock = lock_history(repository);
  std::random_device random;
  std::string theirs = fetch_and_rebase(repository);
  for (int attempt = 1, refusals = 0;; ++attempt) {
    const std::string ours = Records(repository).tip();
    if (ours == theirs) return false;
    const CommandResult done = try_git(
        repository.root(), {"push", "--quiet", "--no-follow-tags", "--recurse-submodules=no",
                            "origin", fmt::format("{}:{}", ours, history_ref)});
    if (done.status.succeeded()) {
      set_ref(repository, origin_history_ref, ours);
      return true;
    }
    std::this_thread::sleep_for(
        std::chrono::milliseconds(random() % (100U << std::min(attempt, 5))));
    const std::string before = std::exchange(theirs, fetch_and_rebase(repository));
    refusals = theirs == before ? refusals + 1 : 0;
    if (refusals == most_refusals || attempt == most_attempts) {
      throw refusal("origin refused the history, which is kept here for a later push: {}",
                    abridge(trim(done.output), 600));
    }
  }
}

}  // namespace grindgate
