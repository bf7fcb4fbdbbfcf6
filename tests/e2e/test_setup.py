"""A program's set-up is measured as a figure of its own."""

from pathlib import Path
from typing import Any

import pytest
from cmake_projects import Project
from catch2 import prefix_of
from harness import Gate, Run, build

GOOGLETEST = ("-lgtest", "-pthread")
EVERY_PLACE = ["initialiser", "in_main", "global_up", "global_down", "suite_up", "suite_down"]
WITH_A_TEST = ("--filter", "*::(set-up)", "--filter", "*first")


def only_setup(run: Run) -> Any:
    (setup,) = run.results["setups"]
    assert (setup["id"], setup["outcome"]) == ("setup::(set-up)", "measured"), setup
    return setup


@pytest.mark.parametrize("compiler, flags, places", [
    ("g++", GOOGLETEST, EVERY_PLACE),
    ("clang++", ("-O0", "-gdwarf-4", *GOOGLETEST), EVERY_PLACE),
    ("g++", ("-DCATCH2", "-O0"), EVERY_PLACE[:4]),
    ("g++", ("-DDOCTEST", "-O0"), EVERY_PLACE[:2]),
    ("g++", ("-DBOOST", "-O0", "-lboost_unit_test_framework"), ["initialiser", *EVERY_PLACE[2:]])],
    ids=["gtest", "gtest-clang", "catch2", "doctest", "boost"])
def test_it_is_the_projects_work_however_many_tests_there_are(
        gate: Gate, compiler: str, flags: tuple[str, ...], places: list[str]) -> None:
    if "-DCATCH2" in flags:
        flags += (f"-I{prefix_of(2)}/include",)
    few, many = (
        only_setup(gate("run", build("setup.cpp", *more, *flags, compiler=compiler),
                        *WITH_A_TEST).expect(0))["counters"] for more in ([], ["-DMORE"]))
    assert 0 <= few["Ir"] - len(places) * 1_000_000 < 100_000  # libstdc++ sets up its streams
    assert 0 <= few["allocated_bytes"] - len(places) * 100_000 < 2_000
    assert abs(many["Ir"] - few["Ir"]) < 5_000
    # For every 32 static objects with a destructor, such as Catch2's, libc allocates 1 KiB.
    assert 0 <= many["allocations"] - few["allocations"] <= 4
    assert 100_000 <= few["peak_heap"] < 101_000 and 100_000 <= many["peak_heap"] < 105_000


def test_ten_times_the_cost_warns_with_its_culprit(gate: Gate) -> None:
    program = build("setup.cpp", *GOOGLETEST)
    first = gate("run", program).expect(0, "Measuring 2 tests")
    assert sorted(first.tests) == ["Plain.first", "Suite.inner"]
    gate("accept").expect(0)
    for place in ["initialiser", "global_up", "suite_down"]:
        run = gate("run", program, *WITH_A_TEST, "--env", f"{place}=10")
        run.expect(0, "(set-up)", place)
        setup = only_setup(run)
        assert len(setup["runs"]) > 1
        assert 15_000_000 < setup["counters"]["Ir"] < 15_030_000
        assert 1_000_000 <= setup["counters"]["peak_heap"] < 1_001_000
    dearer_tests = gate("run", program, *WITH_A_TEST, "--env", "body=10").expect(1)
    assert abs(only_setup(dearer_tests)["counters"]["Ir"]
               - only_setup(first)["counters"]["Ir"]) < 1_000


def test_it_is_selected_like_a_test_but_not_listed(gate: Gate) -> None:
    gate.configure([build("setup.cpp", *GOOGLETEST)], tools=["massif"])
    assert gate("list").expect(0).output == "t::Plain.first\nt::Suite.inner\n"
    assert not gate("run", "--filter", "*first").expect(0).results.get("setups")
    gate("run", "--filter", "t::(set-up)").expect(0, "only set-ups")
    gate("run", "--filter", "*set*").expect(3, "no test was selected")
    shards = [gate("run", "--shard", f"{i}/2").expect(0).results.get("setups", []) for i in (1, 2)]
    assert [setup["id"] for shard in shards for setup in shard] == ["t::(set-up)"]
    gate.configure([build("setup.cpp", *GOOGLETEST)], tools=["massif"], region="process")
    assert not gate("run").expect(0).results.get("setups")


def test_a_failing_setup_fails_no_test(gate: Gate) -> None:
    gate.configure([build("setup.cpp", *GOOGLETEST)], tools=["massif"], env={"FAIL": "1"})
    run = gate("run", *WITH_A_TEST).expect(0)
    assert run.tests["Plain.first"]["outcome"] == "measured"
    (setup,) = run.results["setups"]
    assert setup["outcome"] == "failed" and "exit code 1" in setup["cause"]


def test_a_wrapper_is_no_part_of_it(gate: Gate) -> None:
    program = build("setup.cpp", *GOOGLETEST)
    gate.write("setup", f'#!/bin/sh\nexec {program} "$@"\n').chmod(0o755)
    gate.configure(["./setup"], name="setup", framework="gtest")
    counters = only_setup(gate("run", *WITH_A_TEST).expect(0))["counters"]
    assert 6_000_000 < counters["Ir"] < 6_030_000
    assert 600_000 <= counters["allocated_bytes"] < 602_000


def test_ctest_cases_with_different_properties_share_one(gate: Gate, tmp_path: Path) -> None:
    program = build("setup.cpp", *GOOGLETEST)
    project = Project.written(
        f"add_test(Plain.first {program} --gtest_filter=Plain.first)\n"
        f"add_test(Suite.inner {program} --gtest_filter=Suite.inner)\n"
        "set_tests_properties(Suite.inner PROPERTIES TIMEOUT 50)\n", tmp_path)
    project.run("cmake", "-S", project.source, "-B", project.build).expect(0)
    run = gate("run", "--ctest", project.build).expect(0)
    assert 6_000_000 < only_setup(run)["counters"]["Ir"] < 6_030_000


def test_a_series_has_the_set_up_of_its_largest_size(gate: Gate) -> None:
    gate.configure([build("setup.cpp", *GOOGLETEST)], name="setup", env={"initialiser": "{n}"},
                   sizes=[1, 3], tools=["callgrind"])
    run = gate("run", "--filter", "*::(set-up)", "--filter", "*first*").expect(0)
    assert only_setup(run)["counters"]["Ir"] // 1_000_000 == len(EVERY_PLACE) + 2
