"""Files and threads that outlive a test, and launchers that are no part of it."""

import shutil

import pytest

from harness import GTEST, Gate, build


def warnings_of(gate: Gate, cases: str, tools: list[str]) -> dict[str, list[str]]:
    gate.write("input.txt", "text")
    program = build("leftovers.cpp", "-fopenmp", *GTEST)
    gate.configure([program, f"--gtest_filter={cases}"], tools=tools)
    run = gate("run", "-j", "1").expect(0)
    return {case: test.get("warnings", []) for case, test in run.tests.items()}


@pytest.mark.parametrize("tools", [["callgrind", "massif"], ["massif"], ["callgrind"]])
def test_a_file_that_is_left_behind_is_named(gate: Gate, tools: list[str]) -> None:
    warnings = warnings_of(gate, "Files.*", tools)
    cached = "It reads" if "massif" in tools else "It leaves"
    for case, start in {"Cache": f"{cached} index.cache", "Marker": f"{cached} marker",
                        "Log": "It leaves test.log", "Renamed": "It leaves published"}.items():
        [warning] = warnings[f"Files.{case}"]
        assert warning.startswith(start) and "$TMPDIR" in warning
    assert (gate.folder / "index.cache").exists()


@pytest.mark.parametrize("tools", [["callgrind", "massif"], ["callgrind"]])
def test_a_tidy_test_gets_no_warning(gate: Gate, tools: list[str]) -> None:
    assert list(warnings_of(gate, "Tidy.*", tools).values()) == [[]] * 7


@pytest.mark.parametrize("tool", ["callgrind", "massif"])
def test_a_thread_that_is_cut_off_is_warned_of(gate: Gate, tool: str) -> None:
    warnings = warnings_of(gate, "Threads.*", [tool])
    assert len(warnings) == 3
    for [warning] in warnings.values():
        assert "Join the thread" in warning


def test_a_launcher_is_left_out_wherever_it_is_installed(gate: Gate) -> None:
    program = build("plain.c")
    gate.configure([program], tools=["callgrind"])
    alone = gate("run").expect(0).counters("t")["Ir"]
    shutil.copy("/bin/dash", gate.folder / "dash")
    gate.configure([gate.folder / "dash", "-c", f"{program}; true"], tools=["callgrind"])
    assert gate("run").expect(0).counters("t")["Ir"] == pytest.approx(alone, rel=0.01)


def test_a_launcher_that_starts_nothing_is_measured_with_a_warning(gate: Gate) -> None:
    gate.configure(["cmake", "-P", gate.write("check.cmake", "message(fine)")], tools=["massif"])
    run = gate("run").expect(0)
    assert run.counters("t")["peak_heap"] > 100_000
    [warning] = run.tests["t"]["warnings"]
    assert "the figures are those of cmake" in warning
