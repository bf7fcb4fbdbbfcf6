"""The order of the tests, regressions that are told early, and --fail-fast."""

import json
from pathlib import Path

from git_project import BUILD, Repo, source
from harness import GTEST, Gate, build


def test_a_stopped_run_fails_and_is_never_taken_for_a_whole_one(gate: Gate) -> None:
    for name in "start", "suite", "first", "second":
        gate.write(name, "10000")
    gate.configure([build("cached.cpp", *GTEST)])
    gate("run").expect(0)
    gate("accept").expect(0)
    assert len(gate("run", "--fail-fast").expect(0, "All 4 tests").tests) == 4

    gate.write("first", "20000")
    run = gate("run", "--fail-fast", "-j", "1").expect(
        1, "Over budget: t::Own.First: instructions",
        "1 of 1 test is over budget; --fail-fast stopped the run with 3 tests not measured")
    assert list(run.tests) == ["Own.First"] and len(run.tests["Own.First"]["runs"]) == 3
    assert "missing" not in run.output.lower()
    assert json.loads((run.out / "summary.json").read_text())["exit_code"] == 1
    gate("compare").expect(1, "3 tests not measured")

    gate("run", "--filter", "*Second", "--out", "other").expect(0)
    gate("compare", "grindgate-out", "other", "--out", "joined").expect(3, "is incomplete")
    gate("accept", "--from", "grindgate-out", "--from", "other").expect(3, "nothing was accepted")

    gate("accept").expect(0)
    baseline = json.loads((gate.folder / "grindgate.baseline.json").read_text())
    assert len(baseline["tests"]) == 4 and len(baseline["setups"]) == 1
    gate("compare").expect(3, "The run is incomplete", "3 tests not measured")


def test_a_broken_test_stops_the_run_too(gate: Gate) -> None:
    program = str(build("inputs.c"))
    gate.write("grindgate.yml", json.dumps({"targets": [
        {"name": way, "command": [program, way, "x"]} for way in ("fail", "access")]}))
    run = gate("run", "--fail-fast", "-j", "1").expect(3, "Error: fail:", "1 test not measured")
    assert list(run.tests) == ["fail"]


def program(function: str, rounds: int) -> str:
    return (f"__attribute__((noinline)) void {function}(void) {{\n"
            f"  for (volatile long i = 0; i < {rounds}; ++i) {{}}\n}}\n"
            f"int main(void) {{ {function}(); }}\n")


def test_tests_of_changed_files_go_first_and_their_regression_is_told_at_once(
        tmp_path: Path) -> None:
    # The longest test would otherwise start first. This one is long enough to be worth delaying.
    repo = Repo.start(tmp_path / "repo", {
        "long.c": program("slow", 40_000_000), "short.c": program("quick", 100_000),
        "grindgate.yml": json.dumps({"tools": ["callgrind"], "targets": [
            {"name": name, "command": [f"build/{name}"]} for name in ("long", "short")]})})
    command = "mkdir -p build; for name in long short; do gcc -O1 -g $name.c -o build/$name; done"
    gate = Gate(repo.build(command).folder)
    gate("run").expect(0)
    gate("accept").expect(0)
    repo.commit({})
    repo.write({"short.c": program("quick", 200_000)})
    repo.build(command)
    assert list(gate("run", "-j", "1", "--fail-fast").expect(1).tests) == ["short"]
    run = gate("run", "-j", "1").expect(1, "Over budget: short: instructions", "1 of 2 tests")
    assert "not measured" not in run.output


def test_neither_an_accepted_rise_nor_the_merge_base_stops_the_run(tmp_path: Path) -> None:
    config = {"tools": ["callgrind"], "reruns": 0,
              "targets": [{"name": name, "command": ["build/work"]} for name in "ab"]}
    repo = Repo.start(tmp_path / "repo", {"grindgate.yml": json.dumps(config)})
    repo.branch({"src/work.c": source(2)})
    repo.git("commit", "--allow-empty", "-m", "Accept", "--trailer", "Grindgate-Accept: *")
    gate = Gate(repo.build().folder)
    arguments = ["run", "--against", "main", "--build-command", BUILD, "--fail-fast", "-j", "1"]
    assert len(gate(*arguments).expect(0).tests) == 2

    repo.write({"grindgate.yml": json.dumps(
        {**config, "budgets": [{"tests": "*", "ir": {"max": 1}}]})})
    run = gate(*arguments).expect(1, "1 test not measured")
    assert len(json.loads((run.out / "base.json").read_text())["tests"]) == 2
