"""Unity, cmocka, Check and a program's own harness are measured case by case."""

import json
import os
from pathlib import Path

import pytest
from harness import PROGRAMS, Gate, Run, build, check

UNITY = Path(os.environ.get("GRINDGATE_UNITY_SOURCE", PROGRAMS / "unity"))
FUNCTIONS = {"function": "test_*"}


def c_cases(harness: str, *flags: str) -> Path:
    if harness == "check":
        libraries = check("pkg-config", "--libs", "check").split()
    else:
        libraries = ["-lcmocka"] if harness == "cmocka" else [f"-I{UNITY}", f"{UNITY}/unity.c"]
    return build("c_cases.c", f"-D{harness.upper()}", *flags, *libraries)


def assert_instructions(run: Run, known: dict[str, int], slack: int = 200) -> None:
    for case, instructions in known.items():
        assert instructions <= run.counters(case)["Ir"] <= instructions + slack, case


def not_measured(run: Run) -> dict[str, str]:
    return {case: test["outcome"] for case, test in run.tests.items()
            if test["outcome"] != "measured"}


@pytest.mark.parametrize("harness", ["unity", "cmocka"])
def test_each_case_has_its_own_figures(gate: Gate, harness: str) -> None:
    run = gate("run", c_cases(harness)).expect(0)
    assert_instructions(run, {"small": 100_000, "large": 1_000_000, "needs_heap": 200_000})
    assert_instructions(run, {"small #2": 100_000 if harness == "unity" else 3_100_000}, 3000)
    assert 1_000_000 <= run.counters("heap")["peak_heap"] < 1_000_100
    assert (run.counters("heap")["allocations"], run.counters("large")["allocations"]) == (1, 0)
    assert not_measured(run) == {"skips": "skipped"}
    assert [case for case, test in run.tests.items()
            if "not isolated" in str(test.get("notes"))] == ["needs_heap"]
    assert 3_000_000 <= run.results["setups"][0]["counters"]["Ir"] < 3_010_000


def test_check(gate: Gate) -> None:
    run = gate("run", c_cases("check")).expect(0)
    assert_instructions(run, {"core/small": 100_000, "core/large": 1_000_000,
                              "core/looped/1": 100_000, "core/looped/2": 200_000})
    assert 1_000_000 <= run.counters("core/heap")["peak_heap"] < 1_000_100
    assert 4_000_000 <= run.counters("core/threads")["allocated_bytes"] < 4_002_000
    assert not_measured(run) == {"core/aborts": "skipped"}


@pytest.mark.parametrize("harness", ["unity", "cmocka", "check"])
def test_a_failure_is_that_of_one_case(gate: Gate, harness: str) -> None:
    gate.configure([c_cases(harness, "-DHAS_FAILURE")], tools=["callgrind"])
    run = gate("run", "--filter", "*fails", "--filter", "*large").expect(3, "fails natively too")
    assert sorted(test["outcome"] for test in run.tests.values()) == ["failed", "measured"]


def test_functions_as_cases(gate: Gate) -> None:
    gate.configure([build("own_harness.c")], cases=FUNCTIONS)
    run = gate("run").expect(0)
    assert_instructions(run, {"test_first": 100_000, "test_repeated": 200_020, "test_arguments": 1})
    assert_instructions(run, {"test_second": 200_000, "test_often": 150_000}, 1500)
    assert_instructions(run, {"test_thread": 400_000}, 10_000)
    assert 1_000_000 <= run.counters("test_second")["peak_heap"] < 1_000_100
    assert not_measured(run) == {"test_helper": "skipped"}
    assert "not isolated" in run.tests["test_second"]["notes"][0]
    # The set-up includes the thread of test_thread.
    assert 3_400_000 <= run.results["setups"][0]["counters"]["Ir"] < 3_410_000
    apart = gate("run", "--isolation", "process", "--filter", "*second", "--out", "apart")
    for counter in ("Ir", "peak_heap"):
        assert apart.counters("test_second")[counter] == run.counters("test_second")[counter]


def test_functions_that_cannot_be_cases(gate: Gate) -> None:
    gate.configure([build("own_harness.c", "-DCASE=")], cases=FUNCTIONS)
    gate("run").expect(3, "has inlined", "test_first", "-fno-inline")
    gate.configure([build("own_harness.c")], cases={"function": "tset_*"})
    gate("run").expect(3, "no function that matches tset_*")
    gate.configure([build("own_harness.c"), "fail"], cases=FUNCTIONS, tools=["callgrind"])
    gate("run", "--filter", "*first").expect(3, "it failed with exit code 1")


def test_the_whole_is_judged_until_the_cases_are_accepted(gate: Gate) -> None:
    def run(*flags: str, **keys: object) -> Run:
        gate.configure([c_cases("cmocka", *flags), "x"], tools=["callgrind"], **keys)
        return gate("run")

    def baseline_ids() -> list[str]:
        baseline = json.loads((gate.folder / "grindgate.baseline.json").read_text())
        return [test["id"] for test in baseline["tests"]]

    run(framework="none").expect(0)
    gate("accept").expect(0)
    assert "t" in run().expect(0, "the whole program is still what is compared").tests
    gate("accept", "t::small").expect(3, "cannot accept only a part")
    gate("accept", "t").expect(0)
    assert baseline_ids() == ["t"]
    run("-DFACTOR=3").expect(1, "spin")
    gate("accept").expect(0)
    assert "t" not in baseline_ids() and "t::large" in baseline_ids()
    assert "t" not in run("-DFACTOR=5").expect(1, "t::large", "spin").tests
