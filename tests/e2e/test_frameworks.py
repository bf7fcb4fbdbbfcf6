"""One contract for every test framework."""

import pytest
from catch2 import catch2_flags
from harness import GTEST, Gate, build

FLAGS = {
    "gtest": GTEST,
    "doctest": ("-DDOCTEST", "-O0"),
    "boost": ("-DBOOST", "-O0", "-lboost_unit_test_framework"),
}


@pytest.mark.parametrize("framework", [*FLAGS, "catch2", "catch3"])
def test_the_contract(gate: Gate, framework: str) -> None:
    flags = FLAGS.get(framework) or catch2_flags(int(framework[-1]))
    program = build("contract.cpp", *flags)
    run = gate("run", program).expect(3, "left in mid-test")
    # Boost.Test itself replaces a comma.
    tests = {case.removeprefix("c.").replace("_", ","): test for case, test in run.tests.items()}
    outcomes = {"one, [two] très": "measured", "one": "measured", "fails": "failed",
                "exits": "failed"} | ({} if framework == "catch2" else {"skips": "skipped"})
    assert {case: test["outcome"] for case, test in tests.items()} == outcomes
    for case, calls in [("one, [two] très", 1), ("one", 2)]:
        counters = tests[case]["counters"]
        assert 0 <= counters["Ir"] - calls * 1_000_000 < 50_000
        assert 100_000 <= counters["peak_heap"] < 104_000
        # A case that is registered with GoogleTest at run time makes its own object.
        assert counters["allocations"] == calls + (framework == "gtest" and case != "one")
        assert tests[case]["isolation"] == "fork at test"

    named = tests["one, [two] très"]
    alone = gate("run", program, "--filter", named["id"], "--isolation", "process").expect(0)
    assert [test["counters"] for test in alone.tests.values()] == [named["counters"]]


@pytest.mark.parametrize("trouble, outcome, isolation", [
    ("none", "measured", "fork at test"),
    ("thread", "measured", "fork before main"),
    ("tear-down", "failed", "process")])
def test_a_main_of_the_programs_own(gate: Gate, trouble: str, outcome: str, isolation: str) -> None:
    run = gate("run", build("own_main.cpp", "-O0", "-pthread"), "-j1", "--", trouble)
    assert [(test["outcome"], test["isolation"]) for test in run.tests.values()] == [
        (outcome, isolation)] * 2


def test_another_allocator_falls_back_to_a_fork_before_main(gate: Gate) -> None:
    run = gate("run", build("contract.cpp", *FLAGS["boost"]), "--filter", "*::one",
               "--env=LD_PRELOAD=libjemalloc.so.2").expect(0, "fell back to a fork before main")
    assert 2_000_000 <= run.counters("one")["Ir"] < 2_050_000


def test_the_config_overrides_the_guess(gate: Gate) -> None:
    gate.configure([build("exact.cpp", *GTEST)], framework="none")
    assert gate("list").expect(0).output == "t\n"
    gate.configure([build("plain.c")], framework="doctest", region="process")
    gate("list").expect(3, "did not list its doctest cases")


def test_an_unknown_program_is_not_run_to_list_it(gate: Gate) -> None:
    gate("list", build("plain.c"), "--", "unsteady").expect(0, "plain")
    assert not (gate.folder / "runs").exists()
