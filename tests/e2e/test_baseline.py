"""`grindgate accept`, and the baseline as a file that lives in git."""

import difflib
import json
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from cut_short import with_writes_cut_short
from harness import DEADLINE, GRINDGATE, ROOT, Gate, in_background
from sample_results import Entry, broken, measured, results_file

FORMAT_1 = ROOT / "tests/fixtures/format-1"


def baseline(gate: Gate) -> Path:
    return gate.folder / "grindgate.baseline.json"


def accepted(gate: Gate, tests: list[Entry], *patterns: str, **keys: object) -> dict[str, int]:
    """Accepts results, and returns the instructions that the baseline then has for each case."""
    gate("accept", *patterns, "--from", results_file(gate, "r.json", tests, **keys)).expect(0)
    stored = json.loads(baseline(gate).read_text())["tests"]
    return {test["id"].removeprefix("unit::"): test["counters"]["Ir"] for test in stored}


def changed_lines(before: str, after: str) -> list[str]:
    diff = difflib.unified_diff(before.splitlines(), after.splitlines(), n=0)
    return [line for line in list(diff)[2:] if not line.startswith("@@")]


def test_red_then_accepted_then_green(gate: Gate) -> None:
    accepted(gate, [measured("A")])
    slower = results_file(gate, "slower.json", [measured("A", ir=100_000)])
    gate("compare", slower).expect(1, "grindgate accept")
    gate("accept").expect(0, "0 added, 1 updated, 0 dropped")
    gate("compare", slower).expect(0, "1 test is within budget")


def test_it_is_sorted_and_free_of_times_and_paths_and_accepting_twice_changes_no_byte(
        gate: Gate) -> None:
    tests = [{**measured(case), "profiles": "/tmp/x", "notes": ["slow"]} for case in "CAB"]
    assert list(accepted(gate, tests, seconds=12)) == ["A", "B", "C"]
    once = baseline(gate).read_text()
    assert not [word for word in ("seconds", "/tmp", "csv.cpp", "line", "slow") if word in once]
    gate("accept", "--from", "r.json").expect(0, "0 added, 0 updated, 0 dropped, 3 unchanged")
    assert baseline(gate).read_text() == once


def test_accepting_one_test_changes_only_its_lines(gate: Gate) -> None:
    accepted(gate, [measured(case) for case in "ABC"])
    before = baseline(gate).read_text()
    later = [measured(case, heap=7) for case in "ABCD"]
    accepted(gate, later, "unit::B")
    after = baseline(gate).read_text()
    assert [line[0] for line in changed_lines(before, after)] == list("-+-+")
    assert [test["counters"]["peak_heap"] for test in json.loads(after)["tests"]] == [
        65_536, 65_543, 65_536]
    accepted(gate, later, "unit::D")
    assert {line[0] for line in changed_lines(after, baseline(gate).read_text())} == {"+"}


def test_a_filtered_run_keeps_the_other_tests_and_a_full_one_drops_them(gate: Gate) -> None:
    accepted(gate, [measured("A"), measured("B")])
    one = [measured("A", ir=1)]
    assert accepted(gate, one, selections=[{"filters": ["*A"]}]) == {"A": 1_000_001, "B": 1_000_000}
    assert list(accepted(gate, one, problems=["other does not exist"])) == ["A", "B"]
    assert list(accepted(gate, one)) == ["A"]


def test_only_measured_tests_are_accepted(gate: Gate) -> None:
    accepted(gate, [measured("A")])
    failed = {**measured("A", ir=-900_000), "outcome": "failed"}
    tests = [failed, measured("B"), broken("C", "timed_out", "slow")]
    assert accepted(gate, tests) == {"A": 1_000_000, "B": 1_000_000}
    gate("accept", "--from", "r.json").expect(0, "not accepted unit::A (failed)")
    gate("accept", "unit::C", "--from", "r.json").expect(3, "nothing to accept")
    gate("accept", "Typo", "--from", "r.json").expect(3, '"Typo" matches no test')
    gate("accept").expect(2, "there are no results in grindgate-out")


def test_accepting_never_lifts_a_ceiling(gate: Gate) -> None:
    gate.write("grindgate.yml", 'budgets: [{tests: "*", ir: 900k}]')
    results = results_file(gate, "r.json", [measured("A")])
    gate("accept", "--from", results).expect(0, "does not lift a ceiling", "still over unit::A")
    gate("compare", results).expect(1, "max 900,000")


def test_a_named_baseline_that_is_missing_is_exit_2_until_accept_makes_it(gate: Gate) -> None:
    results = results_file(gate, "r.json", [measured("A")])
    gate("compare", results).expect(0, "but has no baseline")
    run = gate("compare", results, "--baseline", "ci/b.json").expect(2, "ci/b.json does not exist")
    for name in ("junit.xml", "report.md"):
        assert "ci/b.json" in (run.out / name).read_text()
    gate("accept", "--baseline", "ci/b.json").expect(0, "1 added")
    gate("compare", results, "--baseline", "ci/b.json").expect(0)


@pytest.mark.parametrize("text, cause", [
    ('{\n<<<<<<< HEAD\n "format": 1,\n=======\n>>>>>>> main\n', "line 2 starts a merge conflict"),
    ('{"format": 2, "tests": []}', "it has format 2, from a newer grindgate"),
    ('{"format": 1, "tests": [{"id"', "it is cut off"),
    ("", "it is empty"),
])
def test_a_damaged_baseline_says_so_and_is_left_alone(gate: Gate, text: str, cause: str) -> None:
    results = results_file(gate, "r.json", [measured("A")])
    baseline(gate).write_text(text)
    gate("compare", results).expect(2, f"grindgate.baseline.json: {cause}")
    gate("accept", "--from", results).expect(2, f"grindgate.baseline.json: {cause}")
    assert baseline(gate).read_text() == text


def test_a_linked_baseline_stays_a_link_with_its_permissions(gate: Gate) -> None:
    accepted(gate, [measured("A")])
    real = baseline(gate).rename(gate.folder / "real.json")
    real.chmod(0o640)
    baseline(gate).symlink_to("real.json")
    assert accepted(gate, [measured("A", ir=1)]) == {"A": 1_000_001}
    assert baseline(gate).is_symlink() and real.stat().st_mode & 0o777 == 0o640
    real.unlink()
    gate("compare", "r.json").expect(2, "cannot read grindgate.baseline.json")


@pytest.mark.parametrize("killed", [False, True], ids=["no room", "killed"])
def test_a_write_that_is_cut_short_leaves_the_old_baseline(gate: Gate, killed: bool) -> None:
    accepted(gate, [measured("A")])
    before = baseline(gate).read_text()
    results = results_file(gate, "r.json", [measured(str(i)) for i in range(100)])
    run = with_writes_cut_short(gate, 4096, killed, "accept", "--from", results)
    assert killed or "cannot write grindgate.baseline.json" in run.output
    assert baseline(gate).read_text() == before
    gate("accept", "--from", results).expect(0, "100 added")
    assert sorted(path.name for path in gate.folder.iterdir()) == [baseline(gate).name, "r.json"]


def test_accepts_at_once_lose_no_test(gate: Gate) -> None:
    results = results_file(gate, "r.json", [measured(f"{i}.{j}") for i in range(6) for j in "abc"])
    with ExitStack() as stack:
        runs = [stack.enter_context(in_background(
            [GRINDGATE, "accept", f"unit::{i}.*", "--from", results], cwd=gate.folder))
            for i in range(6)]
        assert [run.wait(DEADLINE) for run in runs] == [0] * 6
    assert len(json.loads(baseline(gate).read_text())["tests"]) == 18


@pytest.mark.quick
def test_files_of_format_1_open_whole(gate: Gate) -> None:
    shutil.copytree(FORMAT_1, gate.folder, dirs_exist_ok=True)
    run = gate("compare", "results.json").expect(
        3, "instructions 1,000,000 → 1,200,000 +20.0%", "+180,000 csv::split_row src/csv.cpp:42")
    stored = json.loads((FORMAT_1 / "results.json").read_text())
    for test in stored["tests"]:
        if "profiles" in test:
            test["profiles"] = "../" + test["profiles"]
    assert run.tests == {test["id"].split("::")[-1]: test for test in stored["tests"]}
    assert run.results["conditions"] == stored["conditions"]

    gate("accept", "--from", baseline(gate), "--baseline", "again.json").expect(0)
    assert (gate.folder / "again.json").read_text() == baseline(gate).read_text()
