"""One contract for every test framework."""

import os

import pytest
from harness import GTEST, Gate, build

FLAGS = {
    "gtest": GTEST,
    "catch2": ("-DCATCH2", "-lCatch2WithMain"),
    "doctest": ("-DDOCTEST", "-O0"),
    "boost": ("-DBOOST", "-O0", "-lboost_unit_test_framework"),
}
# Debian 12 has no Catch2 3.
if prefix := os.environ.get("GRINDGATE_CATCH3"):
    FLAGS["catch3"] = ("-DCATCH3", f"-I{prefix}/include", f"-L{prefix}/lib",
                       f"-Wl,-rpath,{prefix}/lib", "-lCatch2Main", "-lCatch2")


@pytest.mark.parametrize("framework", FLAGS)
def test_the_contract(gate: Gate, framework: str) -> None:
    program = build("contract.cpp", *FLAGS[framework])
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
        assert tests[case]["isolation"].startswith("fork")

    named = tests["one, [two] très"]
    alone = gate("run", program, "--filter", named["id"], "--isolation", "process").expect(0)
    assert [test["counters"] for test in alone.tests.values()] == [named["counters"]]


def test_the_config_overrides_the_guess(gate: Gate) -> None:
    gate.configure([build("exact.cpp", *GTEST)], framework="none")
    assert gate("list").expect(0).output == "t\n"
    gate.configure([build("plain.c")], framework="doctest", region="process")
    gate("list").expect(3, "did not list its doctest cases")


def test_an_unknown_program_is_not_run_to_list_it(gate: Gate) -> None:
    gate("list", build("plain.c"), "--", "unsteady").expect(0, "plain")
    assert not (gate.folder / "runs").exists()
