"""What a fork server saves shows in no figure."""

from pathlib import Path

import pytest

from harness import Gate, Run, build

TABLE = ("--filter", "*Table.*")
SETUP = ("--filter", "*(set-up)")


def program() -> Path:
    return build("forks.cpp", "-lgtest", "-pthread")


def setup_counters(run: Run) -> dict[str, int]:
    (setup,) = run.results["setups"]
    assert setup["outcome"] == "measured", setup
    return dict(setup["counters"])


@pytest.mark.parametrize("caches, lines", [
    ({}, 1000),
    ({"LL": "3 MiB,12,128"}, 500),
    ({"LL": "1 MiB,1,64"}, 1000),
    ({"LL": "128 KiB,32,64"}, 1000),
    ({"D1": "128 KiB,8,64", "LL": "256 KiB,8,128"}, 500)],
    ids=["default", "long-lines", "direct", "few-sets", "same-shape"])
def test_a_test_starts_with_empty_caches(gate: Gate, caches: dict[str, str], lines: int) -> None:
    gate.configure([program()], tools=["callgrind"], callgrind=caches)
    run = gate("run", *TABLE).expect(0)
    none, once, twice = (run.counters(f"Table.{case}")["DLmr"]
                         for case in ("Untouched", "ReadOnce", "ReadTwice"))
    assert [once - none, twice - none] == pytest.approx([lines, lines], abs=10)


@pytest.mark.parametrize("jobs", ["1", "4"])
def test_many_threads_need_no_slower_mode(gate: Gate, jobs: str) -> None:
    run = gate("run", program(), "-j", jobs, *TABLE, "--filter", "*Threads.*").expect(0)
    for case in "Many", "ManyInAChild":
        assert 4_000_000 < run.counters(f"Threads.{case}")["Ir"] < 4_400_000
    assert [test["isolation"] for test in run.tests.values()] == ["fork at test"] * 6
    assert not run.results.get("notices")


@pytest.mark.parametrize("place", ["THREADS_AT_START", "THREADS_IN_SUITE"])
def test_a_set_up_may_run_many_threads(gate: Gate, place: str) -> None:
    gate.configure([program()], tools=["callgrind"], env={place: "1"})
    run = gate("run", "-j", "1", *TABLE, *SETUP).expect(0)
    assert [test["isolation"] for test in run.tests.values()] == ["fork at test"] * 3
    assert setup_counters(run)["Ir"] > 4_000_000
    assert not run.results.get("notices")


def test_a_set_up_and_its_tests_have_the_same_figures_together_and_apart(gate: Gate) -> None:
    gate.configure([program(), "an argument" * 50], tools=["callgrind"])
    together = gate("run", "-j", "1", *TABLE, *SETUP).expect(0)
    setup = setup_counters(together)
    tests = {case: together.counters(case) for case in together.tests}
    assert setup_counters(gate("run", *SETUP).expect(0)) == setup
    apart = gate("run", *TABLE).expect(0)
    assert {case: apart.counters(case) for case in tests} == tests


def test_a_daemon_does_not_become_the_server_s_child(gate: Gate) -> None:
    gate.configure([program()], tools=["callgrind"], env={"DAEMON": "1"})
    run = gate("run", "-j", "1", *TABLE, *SETUP).expect(0)
    assert {test["isolation"] for test in run.tests.values()} == {"fork at test"}
    assert setup_counters(run)["Ir"] > 0


def test_a_set_up_may_signal_its_process_group(gate: Gate) -> None:
    gate.configure([program()], tools=["callgrind"], env={"SIGNAL": "1"})
    run = gate("run", "-j", "1", *TABLE, *SETUP).expect(0)
    assert setup_counters(run)["Ir"] > 0 and not run.results.get("notices")
