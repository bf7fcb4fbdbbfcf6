"""Series of sizes, and limits on how their costs grow."""

import json
import os
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import GTEST, Gate, Run, build

BUILDS = [("g++", "-O2"), ("clang++", "-O0")]
if os.environ.get("GRINDGATE_ALL_COMBINATIONS"):
    BUILDS += [("g++", "-O0"), ("clang++", "-O2")]
PATTERN_RULES = """\
budgets:
  - tests: "*/{n}"
    ir: {growth: n log n}
    peak_heap: {growth: n}
    allocated_bytes: {growth: n}
  - tests: "*/Linear.*/{n}"
    ir: {growth: n}
"""
SIZED = 'targets: [{name: load, command: [./load, "{n}"], sizes: {from: 16, to: 256}}]\n'


def series_of(run: Run) -> dict[str, str]:
    return dict(json.loads((run.out / "summary.json").read_text())["series"])


def failures_of(run: Run) -> dict[str, str]:
    return {case.attrib["name"]: failure.attrib["message"]
            for case in ElementTree.parse(run.out / "junit.xml").iter("testcase")
            for failure in case.iter("failure")}


def patterns(compiler: str, level: str) -> Path:
    return build("growth.cpp", level, "-std=c++17", "-gdwarf-4", *GTEST, compiler=compiler)


def install(gate: Gate, *flags: str) -> None:
    shutil.copy(build("sized.c", *flags), gate.folder / "load")


def test_quadratic_patterns_are_red_with_their_function(gate: Gate) -> None:
    gate.write("grindgate.yml", PATTERN_RULES.split('  - tests: "*/Linear')[0])
    run = gate("run", patterns("g++", "-O2"), "--filter", "*/Quadratic.*",
               "--filter", "*/Hidden.*").expect(1)
    failures = {name.split(".")[1].split("/")[0]: text for name, text in failures_of(run).items()}
    guilty = {name: name for name in [
        "remove_duplicates", "erase_front", "strlen_of_lines", "concatenate", "index_list",
        "degenerate_hash", "reserve_one_more"]}
    guilty |= {"recursive_copy": "sum_rest", "check_duplicates": "has_duplicate",
               "append_to_list": "append_link"}
    for case, function in guilty.items():
        assert f"; {function} grows as n²" in failures[case], failures[case]
    for case in "check_duplicates", "append_to_list":
        assert int(failures[case].split("n²: ")[1].split("%")[0]) < 5
    # The C library moves and scans so few bytes in too few instructions for a proof.
    for case in "erase_front_numbers", "strlen_in_loop":
        assert series_of(run)[f"growth::Sizes/Quadratic.{case}/{{n}}"] in ("warned", "regressed")


@pytest.mark.parametrize("compiler, level", BUILDS)
def test_containers_and_sorts_are_green(gate: Gate, compiler: str, level: str) -> None:
    gate.write("grindgate.yml", PATTERN_RULES)
    program = patterns(compiler, level)
    states = list(series_of(gate("run", program, "--filter", "*/Linear*").expect(0)).values())
    assert len(states) == 16 and states.count("new") >= 14, states


def test_a_series_is_held_to_its_baseline_until_it_is_accepted(gate: Gate) -> None:
    gate.write("grindgate.yml", SIZED + "accept: changed\n")
    install(gate)
    assert list(gate("run").expect(0).tests) == sorted(f"load/n={2 ** i}" for i in range(4, 9))
    gate("accept").expect(0)
    install(gate, "-DSEARCH")
    run = gate("run", "--filter", "load/n={n}").expect(
        1, "is_new grows as n² (was n)", "sized.c:12", "(extrapolated)", "1 series grows too fast")
    assert "load/n={n}" in failures_of(run)
    gate("accept", "load/n=256").expect(3, "only a part of the series", "'load/n=*'")
    gate("accept").expect(0)
    gate("compare").expect(0, "instructions n² in is_new")
    gate.write("grindgate.yml", SIZED + "budgets: [{tests: '*', ir: {growth: n}}]")
    run = gate("run", "--keep-profiles", "changed").expect(1, "5 unchanged")
    assert len(list(run.out.glob("profiles/*"))) == 5


def test_sizes_need_no_config_and_the_report_reproduces_them(gate: Gate) -> None:
    install(gate, "-DSEARCH")
    gate.write("rule.yml", "tools: callgrind\nbudgets: [{tests: 'load*', ir: {growth: O(n)}}]")
    gate("run", "--sizes", "16,32,64,128", "load", "--", "{n}").expect(0, "n² in is_new")
    run = gate("run", "--config", "rule.yml", "--sizes", "16,32,64,128", "load", "--", "{n}")
    command = run.expect(1).output.split("reproduce:")[1].strip().splitlines()[0]
    assert len(gate(*shlex.split(command)[1:]).expect(1, "is_new grows as n²").tests) == 4
    gate("run", "--config", "rule.yml", "--sizes", "16,32,64", "load", "--", "{n}").expect(
        2, "at least four sizes")
    gate("run", "--sizes", "16,32", "load").expect(2, "no {n} in its arguments or environment")
    assert list(gate("run", "load", "--", "{n}").expect(0).tests) == ["load"]


def test_init_keeps_the_sizes(gate: Gate) -> None:
    install(gate)
    gate("init", "--sizes", "16,32,64,128", "load", "--", "{n}").expect(0)
    gate("run").expect(0, "4 unchanged")


def test_a_size_reaches_a_framework_through_the_environment(gate: Gate) -> None:
    program = build("renamed.cpp", '-DWORK=parse(atol(getenv("N")))', "-DNAME=Parse", *GTEST)
    gate.configure([program], env={"N": "{n}"}, sizes=[1000, 2000, 4000, 8000], tools="callgrind")
    run = gate("run").expect(
        0, "t::Csv.Parse/n={n} instructions n", "t::Csv.Trivial/n={n} instructions 1")
    counts = [run.counters(f"Csv.Parse/n={size}")["Ir"] for size in (1000, 2000, 4000)]
    assert counts[2] - counts[1] == 2 * (counts[1] - counts[0]) > 0


def test_a_series_stays_in_one_shard(gate: Gate) -> None:
    gate.write("grindgate.yml",
               SIZED + "tools: callgrind\nbudgets: [{tests: '*', ir: {growth: n}}]")
    install(gate, "-DSEARCH")
    runs = [gate("run", "--shard", f"{i}/2", "--out", f"out{i}") for i in (1, 2)]
    assert sorted((run.code, len(run.tests)) for run in runs) == [(0, 0), (1, 5)]
    gate("compare", "out1", "out2").expect(1, "is_new grows as n²")
