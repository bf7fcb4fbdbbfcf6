"""grindgate audit: its figures are tried against the real gate."""

import math
import re
from pathlib import Path

import pytest
from git_project import Repo
from harness import Gate, Run, check

LIBRARY = """\
#include "rounds.h"
static volatile long sum;
static inline __attribute__((always_inline)) void checksum(void) {
  for (long i = 0; i < CHECKSUM; ++i) sum += i;
}
void parse(void) { for (long i = 0; i < PARSE; ++i) sum += i; checksum(); }
void escape(void) { for (long i = 0; i < ESCAPE; ++i) sum ^= i; }
void unused(void) { sum = 7; }
"""
TESTS = """\
void parse(void), escape(void);
static volatile long filler;
int main(int argc, char** argv) {
  if (argv[1][0] == 'e') escape(); else parse();
  for (long i = 0; argv[1][0] == 'd' && i < 300000; ++i) filler += i;
}
"""
CONFIG = """\
tools: [callgrind]
reruns: 0
targets:
  - {name: parse, command: [build/tests, parse]}
  - {name: diluted, command: [build/tests, diluted]}
  - {name: "escape[1]", command: [build/tests, escape]}
"""
ROUNDS = {"parse": 100_000, "checksum": 20_000, "escape": 2_000}


def build_with(gate: Gate, rounds: dict[str, int], *compiler: str) -> None:
    gate.write("src/rounds.h", "".join(f"#define {n.upper()} {v}\n" for n, v in rounds.items()))
    (gate.folder / "build").mkdir(exist_ok=True)
    check(*(compiler or ["gcc"]), "-O1", "-g", "src/library.c", "tests/main.c", "-o", "build/tests",
          cwd=gate.folder)


@pytest.fixture
def project(tmp_path: Path) -> Gate:
    gate = Gate(Repo.start(tmp_path / "project", {
        "src/library.c": LIBRARY, "tests/main.c": TESTS, "grindgate.yml": CONFIG}).folder)
    build_with(gate, ROUNDS)
    gate("run").expect(0)
    gate("accept").expect(0)
    return gate


def figure(audit: Run, function: str) -> float:
    row = re.search(rf"^ +([\d,.]+)%  {function} +src/library.c:\d", audit.output, re.MULTILINE)
    assert row, audit.output
    return float(row[1].replace(",", ""))


def try_figure(gate: Gate, function: str, rounds: dict[str, int], percent: float) -> None:
    """A slowdown of 1.02 times the figure must fail, and one of 0.97 times must pass."""
    for factor, code in ((1.02, 1), (0.97, 0)):
        slower = rounds[function] * (1 + factor * percent / 100)
        build_with(gate, {**rounds, function: math.ceil(slower)})
        gate("run", "--out", "trial").expect(code, *([function] if code else []))


def test_a_slowdown_just_above_a_figure_is_red_and_one_just_below_is_green(project: Gate) -> None:
    audit = project("audit").expect(0)
    # The first two meet max_increase, one of them inlined, and the last meets the noise floor.
    for function in ROUNDS:
        try_figure(project, function, ROUNDS, figure(audit, function))


def test_the_figures_count_from_the_baseline_and_follow_a_ceiling(project: Gate) -> None:
    fresh = figure(project("audit"), "parse")
    crept = {**ROUNDS, "parse": ROUNDS["parse"] + 1500}
    build_with(project, crept)
    ceiling = project("run").expect(0).counters("escape[1]")["Ir"] + 1000
    project.write("grindgate.yml", CONFIG + f'budgets: [{{tests: "escape*", ir: {ceiling}}}]')
    audit = project("audit").expect(0)
    assert figure(audit, "parse") == pytest.approx(fresh - 1.5, abs=0.1)
    for function in ("parse", "escape"):
        try_figure(project, function, crept, figure(audit, function))


def test_the_fewest_tests_can_be_pasted_and_still_guard(project: Gate) -> None:
    audit = project("audit").expect(
        0, "1 of 4 src/library.c unused", "no function in a test program file src/work.c",
        "are 2 of 3")
    assert "main" not in audit.output
    project.write("grindgate.yml", CONFIG + audit.output[audit.output.index("filter:"):])
    assert list(project("run").expect(0, "2 unchanged").tests) == ["escape[1]", "parse"]
    assert figure(project("audit"), "parse") == figure(audit, "parse")
    project("run", "--filter", "diluted").expect(0, "1 unchanged")
    project("run", "diluted").expect(0, "1 unchanged")
    try_figure(project, "escape", ROUNDS, figure(audit, "escape"))


def test_a_gate_that_cannot_fail_and_programs_that_are_gone(project: Gate) -> None:
    project.write("grindgate.yml", CONFIG + 'budgets: [{tests: "*", ir: {severity: warn}}]')
    project("audit").expect(0, "This gate cannot fail", "3 tests: only warns",
                            "3 run only in tests that cannot fail")
    project.write("grindgate.yml", CONFIG)
    project("audit", "--product", "tests/*").expect(0, "main tests/main.c")
    project("audit", "--product", "nowhere/*").expect(2, "matches no source file")
    project("audit", "--filter", "absent").expect(3, "no such test")
    (project.folder / "build/tests").unlink()
    (project.folder / "grindgate.baseline.json").unlink()
    audit = project("audit").expect(0, "There is no baseline", "build/tests does not exist")
    assert figure(audit, "parse") < 5 and "src/work.c" not in audit.output


@pytest.mark.parametrize("compiler", [
    ("clang", "-gdwarf-4"), ("gcc", "-gsplit-dwarf", "-gdwarf-4")])
def test_other_debug_information_gives_the_same_functions(
        project: Gate, compiler: tuple[str]) -> None:
    build_with(project, ROUNDS, *compiler)
    project("run")
    project("accept", "--all").expect(0)
    audit = project("audit").expect(0, "1 of 4 src/library.c unused")
    assert figure(audit, "parse") < figure(audit, "checksum")
