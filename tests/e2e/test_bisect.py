"""bisect, with real git, builds and Valgrind."""

from pathlib import Path

import pytest

from git_project import BUILD, Repo, source
from harness import Run
from history_project import commit, gate, measure_and_record, record


@pytest.fixture
def repo(tmp_path: Path) -> Repo:
    repo = Repo.start(tmp_path / "repo")
    repo.git("tag", "good")
    return repo


def bisect(repo: Repo, *arguments: str) -> Run:
    return gate(repo, "bisect", "work", "--good", "good", *arguments)


def add_commits(repo: Repo, count: int, edits: dict[int, str]) -> list[str]:
    """`edits` gives the source of some commits, by their index."""
    commits = []
    for i in range(count):
        if i in edits:
            repo.write({"src/work.c": edits[i]})
        commits.append(commit(repo, f"Commit {i}"))
    return commits


def test_a_planted_commit_among_64_is_found_in_8_builds(repo: Repo, tmp_path: Path) -> None:
    commits = add_commits(repo, 64, {42: source(3)})
    repo.write({"src/work.c": "uncommitted"})
    run = bisect(repo, "--build-command", f"echo >> {tmp_path}/builds; {BUILD}").expect(
        0, f"at this commit (8 builds): {commits[42]}", "spin")
    assert len((tmp_path / "builds").read_text()) == 8 and "gradual" not in run.output
    assert repo.git("status", "--porcelain", "--ignored") == "M src/work.c"


def test_commits_that_do_not_build_are_passed_over(repo: Repo) -> None:
    commits = add_commits(repo, 8, {3: "broken", 5: source(1), 6: source(3)})
    bisect(repo, "--build-command", BUILD).expect(0, f"builds): {commits[6]}", "Passed over")
    repo.git("reset", "--hard", commits[4])
    [last] = add_commits(repo, 1, {0: source(3)})
    bisect(repo, "--build-command", BUILD).expect(3, f"one of 3 commits (5 builds): {commits[3]}",
                                                  last)
    bisect(repo, "--bad", "HEAD^", "--build-command", BUILD).expect(3, "the bad commit")


def test_records_spare_builds_unless_their_conditions_differ(repo: Repo) -> None:
    measure_and_record(repo)
    add_commits(repo, 6, {})
    measure_and_record(repo)
    commits = add_commits(repo, 2, {0: source(3)})
    measure_and_record(repo)
    bisect(repo).expect(3, "one of 2 commits (0 builds)", "no --build-command")
    bisect(repo, "--build-command", BUILD).expect(0, f"(1 build): {commits[0]}")
    run = bisect(repo, "--build-command", BUILD.replace("-O1", "-O0")).expect(
        0, "under other conditions", f"builds): {commits[0]}")
    assert " record " not in run.output


def test_gradual_growth_is_called_so(repo: Repo) -> None:
    commits = []
    for i in range(11):
        commits.append(commit(repo, f"Grow {i}"))
        record(repo, {"t::work": round(1e6 * 1.009 ** i), "t::other": 9000})
    repo.git("tag", "--force", "good", commits[0])
    bisect(repo).expect(0, f"(0 builds): {commits[3]}", "The growth was gradual", "hot")
    bisect(repo, "--bad", commits[2]).expect(2, "breaks no limit", "1,000,000 → 1,018,081")
    bisect(repo, "--bad", "good").expect(2, "not older")
    gate(repo, "bisect", "t::*", "--good", "good").expect(2, "matches 2 tests")
    gate(repo, "bisect", "work").expect(2, "give --good")


def test_the_first_recorded_breach_is_found_although_the_test_recovered(repo: Repo) -> None:
    commits = []
    for count in (100, 110, 100, 100, 100, 100, 110):
        commits.append(commit(repo, "Change"))
        record(repo, {"work": 10000 * count})
    repo.git("tag", "--force", "good", commits[0])
    bisect(repo).expect(0, f"(0 builds): {commits[1]}")


def test_the_records_of_a_matrix_that_show_the_regression_are_used(repo: Repo) -> None:
    for slow in "gcc 12", "clang 14":
        repo.git("tag", "--force", "good", commit(repo, "Good"))
        for compiler in "gcc 12", "clang 14":
            record(repo, {"work": 1_000_000}, compiler=compiler).expect(0)
        bad = commit(repo, "Bad")
        for compiler in "gcc 12", "clang 14":
            ir = 2_000_000 if compiler == slow else 1_000_000
            record(repo, {"work": ir}, compiler=compiler).expect(0)
        bisect(repo).expect(0, bad)
