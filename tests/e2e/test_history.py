"""record, history and the exchange with origin, with real git."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from browser import Browser
from git_project import BUILD, GIT_ENV, Repo, source
from harness import GRINDGATE, run_command
from history_project import (HISTORY, add_remote, commit, edit_history, gate, record, records_in,
                             write_results)


@pytest.fixture
def repo(tmp_path: Path) -> Repo:
    return Repo.start(tmp_path / "repo")


def test_ten_small_steps_are_backfilled_and_listed_with_their_culprit(repo: Repo) -> None:
    remote = add_remote(repo)
    start = commit(repo, "Start")
    commits = []
    for i in range(1, 11):
        repo.write({"data/rounds.txt": str(round(100000 * 1.019 ** i))})
        commits.append(commit(repo, f"Grow {i}"))
    repo.write({"src/work.c": "broken"})
    broken = commit(repo, "Break")
    state = repo.git("status", "--porcelain"), repo.git("for-each-ref", "refs/heads")

    backfill = ("record", "--build-command", BUILD, "--backfill")
    gate(repo, *backfill, "HEAD~3..HEAD~1").expect(0, "(2 of 2", "Recorded 2 of 2 commits")
    run = gate(repo, *backfill, f"{start}^..", "--push").expect(
        0, "Recorded 9 of 12 commits; 2 had been", f"could not be built or measured: {broken}")
    assert commits[-1] not in run.output and len(records_in(remote)) == 11
    gate(repo, *backfill, "HEAD^..HEAD").expect(3, "the build command ended with exit code 1")
    assert state == (repo.git("status", "--porcelain"), repo.git("for-each-ref", "refs/heads"))

    repo.git("push", "origin", "main")
    clone = remote.checkout(repo.folder.with_name("clone"), "main")
    gate(clone, "history").expect(2, "no history", "record --fetch")
    gate(clone, "record", "--fetch").expect(0, "11 records")
    run = gate(clone, "history", "work").expect(0, "11 of the 11 commits", "not the 1 after", "▁▂")
    steps = [line.split() for line in run.output.splitlines() if "Grow" in line]
    assert [step[0] for step in steps] == commits
    assert all(1.8 < float(step[1][:-1]) < 2 and step[-1] == "spin" for step in steps)


def test_eight_pushes_at_once_lose_nothing(repo: Repo, tmp_path: Path) -> None:
    remote = add_remote(repo)
    clones = [remote.checkout(tmp_path / str(i), "main") for i in range(8)]
    with ThreadPoolExecutor(8) as pool:
        for run in pool.map(lambda i: record(clones[i], {"t": 9000}, "--push", compiler=f"cc {i}"),
                            range(8)):
            run.expect(0, "Pushed")
    assert len(records_in(remote)) == 8

    # The same in one clone.
    files = [write_results(repo, {"t": 9000}, f"c++ {i}").rename(tmp_path / f"{i}.json")
             for i in range(8)]
    with ThreadPoolExecutor(8) as pool:
        for run in pool.map(lambda file: gate(repo, "record", "--push", "--from", file), files):
            run.expect(0)
    assert len(records_in(remote)) == 16
    remote.git("fsck", "--strict")


def test_results_that_are_not_a_whole_commits_are_refused(repo: Repo) -> None:
    gate(repo, "record").expect(2, "there are no results")
    write_results(repo, {"t": 9000}, shard={"index": 1, "count": 2})
    gate(repo, "record").expect(2, "only shard 1/2")
    write_results(repo, {"t": 9000}, problems=["it was stopped"])
    gate(repo, "record").expect(3, "incomplete: it was stopped")
    write_results(repo, {})
    gate(repo, "record").expect(3, "no test that was measured")
    write_results(repo, {"t": 9000})
    gate(repo, "record", "--filter", "t").expect(2, "recorded whole")
    commit(repo, "Later")
    gate(repo, "record").expect(2, "and HEAD is")
    repo.write({"src/work.c": source(2), "grindgate-out/results.json": None})
    gate(repo.build(), "run").expect(0)
    gate(repo, "record").expect(2, "clean tree")
    gate(repo, "record", "--backfill", "HEAD", "--build-command", "true").expect(2, "give a range")
    assert repo.git("for-each-ref", "refs/grindgate") == ""


def test_a_matrix_stays_apart_through_an_upgrade(repo: Repo) -> None:
    for gcc, count, clang in (("gcc 12", 100000, 500000), ("gcc 13", 150000, 500000),
                              ("gcc 13", 150000, 600000)):
        commit(repo, f"{gcc} and {clang}")
        record(repo, {"t::a": count, "t::b": count}, compiler=gcc).expect(0)
        record(repo, {"t::a": clang}, compiler="clang 14").expect(0)
    run = gate(repo, "history", "a").expect(
        0, "compiler: gcc 13 instructions ▁██ 100,000 → 150,000", "conditions changed",
        "compiler: clang 14 instructions ▁▁█ 500,000 → 600,000", "+20.0% gcc 13 and 600000 in hot")
    assert run.output.count("in hot") == 1 and "t::b" not in run.output
    gate(repo, "history", "c").expect(2, "no recorded test matches c")
    gate(repo, "history", "--metric", "nope").expect(2, "give one of ir,")


def test_since_takes_tags_and_days_and_steps_show_gaps_and_trailers(
        repo: Repo, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for month in range(1, 7):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2040-0{month}-01T12:00:00Z")
        if month == 6:
            repo.git("checkout", "-b", "side")
            commit(repo, "Slower\n\nGrindgate-Accept: t\n\nOn purpose.")
            repo.git("checkout", "main")
            repo.git("merge", "--no-ff", "side", "--message", "Month 6")
        else:
            commit(repo, f"Month {month}")
        if month in (1, 3):
            repo.git("tag", "--annotate", "--message", "Release", f"v{month}")
        if month != 5:
            record(repo, {"t": 100000 * month}).expect(0)
    remote = add_remote(repo)
    repo.git("push", "--tags", "origin", HISTORY)
    for since, first in (("v*", 3), ("v1", 1), ("100 days", 2), ("9999 days", 1)):
        clone = remote.checkout(tmp_path / since.replace("*", ""), "main")
        gate(clone, "record", "--fetch").expect(0)
        gate(clone, "history", "--since", since).expect(
            0, f"{first}00,000 → 600,000",
            "Month 6 in hot (accepted; or the 1 unrecorded commit before it)")
    gate(repo, "history", "--since", "x*").expect(2, "no such tag")


def test_a_force_pushed_branch_shows_only_its_own_commits(repo: Repo) -> None:
    record(repo, {"t": 100000})
    commit(repo, "Dropped")
    record(repo, {"t": 900000})
    repo.git("commit", "--amend", "--allow-empty", "--message", "Kept")
    record(repo, {"t": 200000})
    assert "Dropped" not in gate(repo, "history").expect(0, "100,000 → 200,000").output
    repo.git("checkout", "--orphan", "other")
    commit(repo, "Unrelated")
    gate(repo, "history").expect(2, "3 records, but none is of", "--backfill")


def test_a_rewritten_deleted_or_read_only_origin_is_reported(repo: Repo) -> None:
    remote = add_remote(repo)
    gate(repo, "record", "--fetch").expect(0, "no history yet")
    for compiler in ("a", "b"):
        record(repo, {"t": 9000}, "--push", compiler=compiler).expect(0)
    remote.git("update-ref", HISTORY, HISTORY + "^")
    gate(repo, "record", "--fetch").expect(2, "was rewritten", "git update-ref -d")
    remote.git("update-ref", "-d", HISTORY)
    gate(repo, "record", "--push").expect(2, "was deleted")
    assert len(records_in(repo)) == 2
    repo.git("push", "--force", "origin", HISTORY)
    gate(repo, "record", "--fetch", "--push").expect(0, "nothing to push")

    remote.git("config", "receive.hideRefs", "refs/grindgate")
    record(repo, {"t": 9000}, "--push", compiler="c").expect(3, "origin refused")
    remote.git("config", "--unset", "receive.hideRefs")
    gate(repo, "record", "--fetch", "--push").expect(0, "Pushed")
    assert len(records_in(remote)) == 3
    repo.git("remote", "set-url", "origin", repo.folder / "absent")
    gate(repo, "record", "--fetch").expect(3, "cannot reach origin")


def test_a_damaged_or_newer_history_is_reported(repo: Repo) -> None:
    record(repo, {"t": 9000})
    good = repo.git("rev-parse", HISTORY)
    [path] = records_in(repo)
    counters = repo.git("ls-tree", "-r", "--name-only", HISTORY, path + "/counters")
    for files, message in (({counters: "t\t\tIr=x\n"}, '"Ir=x" is no counter'),
                           ({path + "/run.json": "{"}, "run.json"),
                           ({path + "/ids.txt": None}, '"ids.txt" is missing'),
                           ({"format": "grindgate history 2\n"}, "upgrade grindgate")):
        repo.git("update-ref", HISTORY, good)
        edit_history(repo, files)
        gate(repo, "history").expect(2, f"the history in {HISTORY} cannot be read", message)
    record(repo, {"t": 9000}).expect(2, "upgrade grindgate")


def test_the_page_works_offline_and_keeps_names_as_text(repo: Repo, tmp_path: Path) -> None:
    name = "t::<img src=x>{a}"
    subject = "</td><script>alert(1)</script> ##[error]"
    record(repo, {name: 100000, "t::quiet": 9000})
    commit(repo, subject)
    record(repo, {name: 150000, "t::quiet": 9000})
    run = gate(repo, "history").expect(0, "Wrote grindgate-out/history.html")
    assert "##[" not in run.output
    browser = Browser(tmp_path / "browser")
    try:
        browser.open(run.out / "history.html")
        assert browser.texts("summary code") == [name, "t::quiet"]
        assert browser.texts("td")[1:] == [subject, "in hot", "150,000", "+50.0%"]
        browser.tab_to("Filter")
        browser.press(*"quiet")
        assert browser.texts("summary code") == ["t::quiet"]
        assert browser.errors == [] and len(browser.requests) == 1
    finally:
        browser.close()


@pytest.mark.parametrize("tracker, expected", [
    ("bencher", {"t::##[a]": {"instructions": {"value": 9000}}}),
    ("github-benchmark", [{"name": "t::##[a] ir", "unit": "instructions", "value": 9000}])])
def test_an_export_is_the_only_output_and_keeps_the_verdict(
        repo: Repo, tracker: str, expected: object) -> None:
    repo.write({"grindgate.yml": "budgets: [{tests: '*', ir: 5000}]"})
    file = write_results(repo, {"t::##[a]": 9000, "u": 2000}).rename(repo.folder / "r.json")
    done = run_command([GRINDGATE, "compare", file, "--export", tracker, "--filter", "t::*"],
                       cwd=repo.folder, env=GIT_ENV, capture_output=True)
    assert done.returncode == 1 and "REGRESSED" in done.stderr
    assert json.loads(done.stdout) == expected and "##[" not in done.stdout
