"""Regions other than a framework's test."""

import pytest
from harness import GTEST, Gate, build, unpacked


@pytest.mark.parametrize("letters, most", [
    ("i", 400_200), ("t", 400_200), ("it", 400_200), ("itd", 400_200), ("iw", 420_000)])
def test_markers_of_every_convention(gate: Gate, letters: str, most: int) -> None:
    gate.configure([build("markers.c"), letters], region="markers")
    run = gate("run").expect(0)
    assert 400_000 <= run.counters("t")["Ir"] < most
    assert run.counters("t")["peak_heap"] >= 500_000
    assert "heap figures are the whole process's" in run.tests["t"]["notes"][-1]
    assert ("empties the caches" in run.tests["t"]["notes"][0]) == ("i" in letters)


@pytest.mark.parametrize("letters, region, cause", [
    ("", "markers", "the region is never entered"),
    ("itw", "markers", "another thread or a signal handler"),
    ("is", "markers", "the program that this starts"),
    ("i", "process", 'set "region: markers"'),
    ("i", "test", "CALLGRIND_ markers")])
def test_markers_that_would_mislead(gate: Gate, letters: str, region: str, cause: str) -> None:
    gate.configure([build("markers.c"), letters], region=region, tools=["callgrind"])
    gate("run").expect(3, cause)


@pytest.mark.parametrize("function, loop", [
    ("work::inner", 200_000), ("work::outer", 400_000), ("work::recursive", 600_000),
    ("work::overloaded(long)", 400_000), ("work::on_fiber", 200_000)])
def test_a_function(gate: Gate, function: str, loop: int) -> None:
    gate.configure([build("functions.cpp")], region={"function": function}, tools=["callgrind"])
    run = gate("run").expect(0)
    assert loop <= run.counters("t")["Ir"] < loop * 1.01
    assert run.results["conditions"]["t"]["settings"]["region"] == f"function {function}"


@pytest.mark.parametrize("function, cause", [
    ("work::unused", "never entered"), ("work::otuer", "no function work::otuer"),
    ("work::partly_inlined", "inlined in places"), ("work::overloaded", "work::overloaded(long)"),
    ("work::delegating", "another thread")])
def test_a_function_that_would_mislead(gate: Gate, function: str, cause: str) -> None:
    gate.configure([build("functions.cpp"), "x"], region={"function": function},
                   tools=["callgrind"])
    gate("run").expect(3, cause)


def test_a_case_s_whole_process_includes_start_up(gate: Gate) -> None:
    gate.configure([build("kinds.cpp", "-s", *GTEST)], region="process")
    counters = gate("run", "--filter", "*Fixture").expect(0).counters("Suite.Fixture")
    assert counters["Ir"] > 8_300_000 and counters["peak_heap"] > 9_000_000


def test_callgrind_s_options_change_the_profiles_and_no_count(gate: Gate) -> None:
    figures = []
    for options in ({}, {"separate_threads": True, "collect_jumps": True, "dump_instr": False}):
        gate.configure([build("exact.cpp", *GTEST)], tools=["callgrind"], callgrind=options)
        run = gate("run", "--filter", "*InThread").expect(0)
        figures.append(run.counters("Loop.InThread")["Ir"])
    profiles = [unpacked(path).read_text() for path in run.out.glob("profiles/*/callgrind.*.gz")]
    assert len(profiles) == 2 and all("jump=" in text for text in profiles)
    assert figures[0] == pytest.approx(figures[1], abs=500)


def test_other_settings_are_not_comparable(gate: Gate) -> None:
    gate.configure([build("plain.c")])
    gate("run").expect(0)
    gate("accept").expect(0)
    gate.configure([build("plain.c")], callgrind={"D1": "16 KiB,4,64"})
    gate("run").expect(3, 'D1 was "32768,8,64"')
