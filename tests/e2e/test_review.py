"""--review against real git histories. Stored results stand in for measuring."""

import json
from pathlib import Path

import pytest

from git_project import Repo, stored
from harness import Gate, Run

BASELINE = "grindgate.baseline.json"
EDITED = "this change edits the gate itself"


@pytest.fixture
def origin(tmp_path: Path) -> Repo:
    return Repo.start(tmp_path / "origin", {"grindgate.yml": "", BASELINE: stored(a=100_000)})


def review(repo: Repo, ref: str, *arguments: str, folder: str = "") -> Run:
    repo.write({"build/results.json": stored(a=200_000)})
    return Gate(repo.folder / folder)(
        "compare", repo.folder / "build/results.json", "--review", ref, *arguments)


def test_an_accepted_regression_passes_and_is_shown_in_every_report(origin: Repo) -> None:
    origin.branch({BASELINE: stored(a=200_000)})
    run = review(origin, "main").expect(0, EDITED, "ACCEPTED a instructions 100,000 → 200,000")
    for name in ("report.md", "junit.xml", "report.html"):
        assert "+100.0%" in (run.out / name).read_text()
    assert json.loads((run.out / "summary.json").read_text())["accepted"] == 1


def test_what_the_base_branch_did_later_is_no_edit(origin: Repo) -> None:
    origin.commit({BASELINE: stored(a=200_000)})
    origin.branch({"README": ""})
    origin.git("checkout", "main")
    origin.commit({BASELINE: stored(a=100_000)})
    origin.git("checkout", "change")
    assert EDITED not in review(origin, "main").expect(0).output


@pytest.mark.parametrize("files, phrase", [
    ({BASELINE: None}, "the baseline is deleted"),
    ({BASELINE: stored(b=1)}, "the baseline no longer has figures for a"),
    ({"grindgate.yml": "baseline: other.json", "other.json": stored(a=200_000)}, "+100.0%"),
    ({"grindgate.yml": "budgets: [{tests: a, ir: off}]"}, "ir is no longer checked for a"),
])
def test_other_ways_past_the_gate_are_shown(origin: Repo, files: dict[str, str | None],
                                            phrase: str) -> None:
    origin.branch(files)
    review(origin, "main").expect(0, phrase, "ACCEPTED a")


def test_a_deleted_config_is_an_edit(origin: Repo) -> None:
    origin.commit({"grindgate.yml": "budgets: [{tests: a, ir: 150k}]", BASELINE: None})
    origin.branch({"grindgate.yml": None})
    review(origin, "main").expect(0, "ir: max goes from 150,000 to none for a", "ACCEPTED a")


def test_paths_may_start_in_a_subfolder(origin: Repo) -> None:
    origin.commit({"ci/[gcc] *.json": stored(a=100_000)})
    origin.branch({"ci/[gcc] *.json": stored(a=200_000)})
    review(origin, "main", "--baseline", "../ci/[gcc] *.json", folder="src").expect(0, "ACCEPTED a")


def test_a_baseline_outside_git_is_no_edit(origin: Repo) -> None:
    origin.write({"build/downloaded.json": stored(a=200_000)})
    run = review(origin, "main", "--baseline", "build/downloaded.json").expect(0)
    assert EDITED not in run.output


@pytest.mark.parametrize("commits", [3, 120])
def test_a_shallow_clone_finds_the_merge_base(origin: Repo, tmp_path: Path, commits: int) -> None:
    base = origin.commit({"README": ""})
    origin.branch({BASELINE: stored(a=200_000)})
    origin.git("checkout", "main")
    origin.commit({BASELINE: stored(a=200_001)})
    for _ in range(commits):
        origin.git("commit", "--allow-empty", "--message", "Later")
    clone = origin.checkout(tmp_path / "clone", "change")
    review(clone, "origin/main").expect(0, f"{base[:10]} of origin/main", "ACCEPTED a")
    assert clone.git("for-each-ref") == ""


@pytest.mark.parametrize("ref, phrase", [
    ("mian", '"mian" names no commit'), ("HEAD~9", "fetch more history"),
    ("main", "grindgate.yml:1")])
def test_a_review_that_cannot_be_made_says_so(origin: Repo, ref: str, phrase: str) -> None:
    origin.commit({"grindgate.yml": "nonsense: 1"})
    origin.branch({"grindgate.yml": ""})
    review(origin, ref).expect(1, "could not be checked", phrase)
