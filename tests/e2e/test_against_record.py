"""run --against with a recorded merge base: when the record is used, and when it must not be."""

import json
from pathlib import Path

import pytest

from git_project import BUILD, CONFIG, SOURCE, Repo, source
from harness import Run
from history_project import (HISTORY, add_remote, edit_history, gate, measure_and_record,
                             records_in)

TWO = "tools: [callgrind]\ntargets: [{name: a, command: build/work}%s]\n"
SECOND = ", {name: b, command: [build/work, data/rounds.txt]}"


@pytest.fixture
def repo(tmp_path: Path) -> Repo:
    return Repo.start(tmp_path / "the repo")


def against(repo: Repo, *arguments: str, build: str = BUILD) -> Run:
    return gate(repo.build(build), "run", "--against", "main", *arguments)


def test_a_shallow_clone_elsewhere_uses_the_record_and_builds_nothing(
        repo: Repo, tmp_path: Path) -> None:
    remote = add_remote(repo)
    measure_and_record(repo)
    gate(repo, "record", "--push").expect(0)
    repo.branch({"src/work.c": source(10), "grindgate.yml": CONFIG + "on_missing: fail"})
    repo.git("push", "origin", "change")
    clone = remote.checkout(tmp_path / "a/deeper/clone", "change")
    against(clone).expect(1, "REGRESSED work", "spin", "recorded results of the merge base")
    against(clone, "--build-command", "false").expect(1, "recorded results")
    gate(clone, "compare").expect(1, "REGRESSED work")


def test_a_backfilled_record_is_what_a_run_gives(repo: Repo) -> None:
    repo.commit({})
    gate(repo, "record", "--backfill", "HEAD^..", "--build-command", BUILD).expect(0)
    run = against(repo).expect(0, "recorded results", "1 unchanged")
    [base] = json.loads((run.out / "base.json").read_text())["tests"]
    assert base["counters"]["Ir"] == run.counters("work")["Ir"]
    gate(repo, "record").expect(0)
    assert len(records_in(repo)) == 1


def test_another_commits_record_is_never_taken(repo: Repo) -> None:
    against(repo).expect(2, "--against needs --build-command", "has no history")
    measure_and_record(repo)
    base = repo.commit({})
    repo.branch({})
    against(repo).expect(2, base[:10], "it was not recorded")
    against(repo, "--build-command", BUILD).expect(0, "was built, since it was not recorded")


@pytest.mark.parametrize("arguments, build, reason", [
    (["--env", "A=1"], BUILD, "command, environment or options"),
    (["work", "--", "data/large.txt"], BUILD, "command, environment or options"),
    (["--config", "other.yml"], BUILD, "command, environment or options"),
    ([], BUILD.replace("-O1", "-O0"), "flags was"),
    (["--filter", "w*"], BUILD, "other filters")])
def test_a_record_of_another_kind_of_run_hides_no_regression(
        repo: Repo, arguments: list[str], build: str, reason: str) -> None:
    repo.commit({"data/large.txt": "9000000", "other.yml": CONFIG.replace("rounds", "large")})
    measure_and_record(repo, *arguments, build=build)
    repo.branch({"src/work.c": source(2)})
    against(repo).expect(2, "does not fit this run", reason)


def test_a_record_with_a_failed_or_lost_test_is_not_used(repo: Repo) -> None:
    repo.commit({"grindgate.yml": TWO % SECOND.replace("data/rounds.txt", "/dev/null")})
    measure_and_record(repo)
    against(repo).expect(2, "b could not be measured there")
    against(repo, "--filter", "a").expect(0, "recorded results")

    repo.commit({"grindgate.yml": TWO % SECOND})
    measure_and_record(repo)
    files = repo.git("ls-tree", "-r", "--name-only", HISTORY).splitlines()
    head = repo.git("rev-parse", "HEAD")
    edit_history(repo, {next(name for name in files if head in name and "/sites/" in name): None})
    repo.branch({"src/work.c": source(2)})
    against(repo).expect(2, "does not have the tests that it lists")
    against(repo, "--build-command", BUILD).expect(1, "2 regressed", "cannot be read")


def test_targets_that_the_change_adds_drops_or_renames(repo: Repo) -> None:
    repo.commit({"grindgate.yml": TWO % SECOND + "on_missing: fail", "a.yml": TWO % ""})
    measure_and_record(repo, "--config", "a.yml")
    against(repo).expect(2, "it lacks b")
    measure_and_record(repo)
    against(repo, "a").expect(0, "1 unchanged")
    repo.branch({"grindgate.yml": TWO % "" + "on_missing: fail"})
    against(repo).expect(1, "MISSING b")
    repo.branch({"grindgate.yml": TWO % (SECOND + ", {name: c, command: build/work}")})
    against(repo).expect(0, "1 new", "2 unchanged")

    repo.git("checkout", "main")
    repo.commit({})
    measure_and_record(repo)
    repo.branch({"grindgate.yml": TWO % SECOND.replace("name: b", "name: c")})
    against(repo).expect(2, "it lacks c")
    repo.branch({"grindgate.yml": (TWO % SECOND).replace("callgrind", "massif")})
    against(repo).expect(2, "command, environment or options")


def test_a_record_made_with_the_changes_config_is_not_used(repo: Repo) -> None:
    edited = CONFIG.replace(", data/rounds.txt", "")
    repo.commit({"edited.yml": edited})
    measure_and_record(repo, "--config", "edited.yml")
    repo.branch({"grindgate.yml": edited})
    against(repo).expect(2, "another config than that commit's own")


def test_a_series_needs_a_record_of_the_same_sizes_and_arguments(repo: Repo) -> None:
    def arguments(sizes: str, *more: str) -> list[str]:
        return ["build/work", "--sizes", sizes, "--", "data/{n}", *more]

    repo.commit({"grindgate.yml": "tools: [callgrind]", **{f"data/{n}": n for n in "123"}})
    measure_and_record(repo, *arguments("1,2"))
    against(repo, *arguments("1,2")).expect(0, "recorded results", "2 unchanged")
    for other in (arguments("1,2,3"), arguments("1,2", "more")):
        against(repo, *other).expect(2, "command, environment or options")
    gate(repo, "history", "work").expect(0, "work/n=1", "work/n=2")


def test_a_ctest_selection_must_be_covered(repo: Repo) -> None:
    tests = "add_test(a ../build/work)\nadd_test(b ../build/work ../data/rounds.txt)\n"
    repo.commit({"grindgate.yml": "tools: [callgrind]", "t/CTestTestfile.cmake": tests})
    measure_and_record(repo, "--ctest", "t", "--ctest-tests", "a")
    against(repo, "--ctest", "t").expect(2, "other filters")
    measure_and_record(repo, "--ctest", "t")
    repo.branch({"t/CTestTestfile.cmake": tests + "add_test(c ../build/work)"})
    against(repo, "--ctest", "t").expect(0, "1 new", "2 unchanged")
    against(repo, "--ctest", "t", "--ctest-tests", "b").expect(0, "1 unchanged")


def test_builds_that_differ_only_in_a_macro_are_kept_apart_by_their_variant(repo: Repo) -> None:
    repo.commit({"src/work.c": SOURCE})
    for factor in "12":
        measure_and_record(repo, "--variant", factor, build=f"{BUILD} -DFACTOR={factor}")
    against(repo, "--variant", "1", build=f"{BUILD} -DFACTOR=2").expect(1, "recorded results")
    against(repo, "--variant", "2", build=f"{BUILD} -DFACTOR=2").expect(0, "1 unchanged")


def test_a_record_of_one_binary_leaves_that_of_all_targets(repo: Repo) -> None:
    repo.commit({"grindgate.yml": TWO.replace("name: a", "name: work") % ""})
    measure_and_record(repo)
    measure_and_record(repo, "build/work")
    against(repo).expect(0, "recorded results")
