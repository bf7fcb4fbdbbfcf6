"""Tests that change their name or their program, and `accept` after such changes."""

import json
import shlex
import shutil
from typing import Any

from harness import GTEST, Gate, build
from sample_results import measured, results_file


def install(gate: Gate, program: str, name: str = "Parse", work: str = "parse(10000)") -> str:
    built = build("renamed.cpp", f"-DNAME={name}", f"-DWORK={work}", *GTEST)
    shutil.copy(built, gate.folder / program)
    return f"./{program}"


def stored(gate: Gate) -> dict[str, Any]:
    tests = json.loads((gate.folder / "grindgate.baseline.json").read_text())["tests"]
    return {test["id"]: test for test in tests}


def with_baseline(gate: Gate, *programs: str) -> None:
    gate("run", *[install(gate, program) for program in programs]).expect(0)
    gate("accept").expect(0)


def test_a_renamed_test_is_judged_and_its_command_reproduces_that(gate: Gate) -> None:
    with_baseline(gate, "t")
    run = gate("run", install(gate, "t", "Reads", "parse(280000)")).expect(
        1, "REGRESSED t::Csv.Reads probably renamed from t::Csv.Parse")
    gate(*shlex.split(run.tests["Csv.Reads"]["reproduce"])[1:]).expect(1, "probably renamed")

    before = stored(gate)["t::Csv.Parse"]["counters"]
    gate("accept", "--rename", "t::Csv.Parse", "t::Csv.Reads").expect(0, "1 test renamed")
    assert stored(gate)["t::Csv.Reads"]["counters"] == before
    assert "probably" not in gate("compare").expect(1).output


def test_an_unrelated_test_beside_a_deleted_one_passes(gate: Gate) -> None:
    with_baseline(gate, "t")
    run = gate("run", install(gate, "t", "Draws", "render(280000)")).expect(0, "1 new, 1 missing")
    assert "renamed" not in run.output


def test_a_renamed_program_is_judged(gate: Gate) -> None:
    with_baseline(gate, "t")
    gate("run", install(gate, "u")).expect(0, "All 2 tests are within budget; 2 probably renamed")
    gate("run", install(gate, "u", work="parse(280000)")).expect(1, "REGRESSED u::Csv.Parse")
    gate("accept", "--rename", "t", "u").expect(0, "2 tests renamed")
    assert list(stored(gate)) == ["u::Csv.Parse", "u::Csv.Trivial"]


def test_accept_keeps_a_program_that_the_run_did_not_name(gate: Gate) -> None:
    with_baseline(gate, "a", "b")
    gate("run", "./a").expect(0, "b is not in this run")
    gate("accept").expect(0, "0 dropped", "kept b", "grindgate accept 'b::*'")
    gate("run", install(gate, "b", work="parse(280000)")).expect(1, "REGRESSED b::Csv.Parse")
    gate("accept", "a::*").expect(0, "2 dropped")
    assert list(stored(gate)) == ["b::Csv.Parse", "b::Csv.Trivial"]


def test_accept_changed_leaves_small_rises_out_and_prints_the_figures(gate: Gate) -> None:
    def instructions() -> list[int]:
        return [test["counters"]["Ir"] for test in stored(gate).values()]

    gate("accept", "--from", results_file(gate, "r.json", [measured("A"), measured("B")])).expect(0)
    later = results_file(gate, "r.json", [measured("A", ir=10_000), measured("B", ir=200_000)])
    run = gate("compare", later).expect(1, "grindgate accept --changed")
    for report in ("report.md", "report.html"):
        assert "grindgate accept --changed" in (run.out / report).read_text()
    gate("accept", "--changed").expect(
        0, "1 updated", "unit::B: instructions 1,000,000 → 1,200,000 (+20.0%)")
    assert instructions() == [1_000_000, 1_200_000]

    gate.write("grindgate.yml", "accept: changed")
    gate("accept").expect(0, "0 updated")
    gate("accept", "--all").expect(0, "unit::A: instructions 1,000,000 → 1,010,000 (+1.00%)")
    assert instructions() == [1_010_000, 1_200_000]


def test_init_makes_changed_the_default(gate: Gate) -> None:
    gate("init", install(gate, "t")).expect(0)
    assert "\naccept: changed\n" in (gate.folder / "grindgate.yml").read_text()


def test_accept_refuses_flags_that_contradict_each_other(gate: Gate) -> None:
    gate("accept", "--changed", "--all").expect(2, "not both")
    gate("accept", "--rename", "a").expect(2, "--rename OLD NEW")
    gate("accept", "--rename", "a", "b", "--all").expect(2, "reads no results")
    gate("accept", "--rename", "a", "b").expect(2, "grindgate.baseline.json does not exist")
