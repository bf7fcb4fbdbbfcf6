"""Known loops and blocks read as what they are."""

import os
from pathlib import Path

import pytest
from harness import GTEST, Argument, Gate, build

GOOGLETEST = Path("/usr/src/googletest/googletest")
GTEST_SOURCES = (f"-I{GOOGLETEST}", f"-I{GOOGLETEST}/include", GOOGLETEST / "src/gtest_main.cc",
                 "-pthread")
BUILDS = [("g++", "-O0", "static"), ("clang++", "-O2", "shared"), ("g++", "-flto", "static")]
if os.environ.get("GRINDGATE_ALL_COMBINATIONS"):
    BUILDS = [(compiler, level, linking) for compiler in ("g++", "clang++")
              for level in ("-O0", "-O2", "-flto") for linking in ("static", "shared")]


def gtest_for(compiler: str, level: str, linking: str) -> tuple[Argument, ...]:
    whole = str(GOOGLETEST / "src/gtest-all.cc")
    if linking == "shared":
        library = build(whole, "-O0", "-g0", "-shared", "-fPIC", *GTEST_SOURCES, name="libgtest.so",
                        compiler=compiler)
        return (library, "-pthread")
    # Optimised together with the tests, GoogleTest's own functions get inlined.
    return (whole, *GTEST_SOURCES) if level == "-flto" else GTEST


@pytest.mark.parametrize("compiler, level, linking", BUILDS)
def test_a_loop_reads_within_one_percent(
        gate: Gate, compiler: str, level: str, linking: str) -> None:
    program = build("exact.cpp", level, "-gdwarf-4", *gtest_for(compiler, level, linking),
                    compiler=compiler)
    run = gate("run", program).expect(0)
    assert len(run.tests) == 5
    for case in run.tests:
        assert 2_000_000 <= run.counters(case)["Ir"] <= 2_020_000, case
        assert run.tests[case]["isolation"].startswith("fork")
    shares = run.tests["Loop.OverFork"]["processes"]
    assert [(s["process"], s["counters"]["Ir"] // 10_000) for s in shares] == [
        ("test", 100), ("fork 1", 100)]


@pytest.mark.quick
def test_every_kind_of_case_is_measured_by_itself(gate: Gate) -> None:
    program = build("kinds.cpp", *GTEST)
    run = gate("run", program).expect(0)
    loops = {"Plain.Empty": 0, "Suite.Fixture": 300_000, "Typed/0.Size": 100_000,
             "Typed/1.Size": 800_000, "Some/Valued.Spin/0": 200_000, "Some/Valued.Spin/1": 400_000}
    for case, loop in loops.items():
        assert loop < run.counters(case)["Ir"] < loop + 3000, case
        assert run.counters(case)["allocations"] == 0
    assert run.tests["Plain.DISABLED_Off"]["outcome"] == "skipped"
    assert run.tests["Plain.Skipped"]["outcome"] == "skipped"
    for case, size, leaked in [("Heap.Small", 3000, 0), ("Heap.NeverFreed", 50_000, 50_000),
                               ("Heap.InTailCall", 5000, 5000),
                               ("Holder.AllocatesInConstructor", 7000, 0)]:
        counters = run.counters(case)
        assert size <= counters["peak_heap"] <= size + 1000
        assert [counters[key] for key in ("allocations", "allocated_bytes", "leaked_bytes")] == [
            1, size, leaked]
    for case in ("Death.Forked", "Death.Threadsafe"):
        assert 1_000_000 < run.counters(case)["Ir"] < 1_200_000
        assert 200_000 <= run.counters(case)["peak_heap"] < 220_000
    assert {t["isolation"] for t in run.tests.values() if "counters" in t and t["counters"]} == {
        "fork at test"}
    listed = gate("list", program).expect(0).output.split()
    assert listed == sorted(f"kinds::{case}" for case in run.tests if "DISABLED" not in case)


def test_a_constructor_s_blocks_count_without_debug_information(gate: Gate) -> None:
    run = gate("run", build("kinds.cpp", "-g0", *GTEST), "--filter", "*::Holder.*")
    counters = run.expect(0, "build with -g").counters("Holder.AllocatesInConstructor")
    assert (counters["allocations"], counters["allocated_bytes"]) == (1, 7000)


@pytest.mark.parametrize("how, labels", [
    ("exec", ["test", "test, exec plain"]),
    ("spawn", ["test", "fork 1, exec plain"]),
    ("system", ["test", "fork 1, exec dash", "fork 1, exec dash, exec plain"]),
    ("daemon", ["test", "fork 1"])])
def test_each_process_is_counted_once(gate: Gate, how: str, labels: list[str]) -> None:
    program = build("plain.c")
    run = gate("run", program, "--env", f"SELF={program}", "--", "process", how).expect(0)
    shares = {s["process"]: s["counters"] for s in run.tests["plain"]["processes"]}
    assert list(shares) == labels
    assert 2_000_000 < shares["test"]["Ir"] < 2_020_000
    assert 1_000_000 < shares[labels[-1]]["Ir"] < 1_020_000
    assert 100_000 <= shares[labels[-1]]["peak_heap"] < 101_000
    assert run.counters("plain")["Ir"] == sum(share["Ir"] for share in shares.values())
    assert 8_000_000 <= run.counters("plain")["peak_heap"] < 8_005_000


@pytest.mark.parametrize("how, options, peak, slack", [
    ("never-free", {}, 10_160_000, 0),
    ("never-free", {"heap_admin": 0, "max_snapshots": 10, "time_unit": "B"}, 10_080_000, 0),
    ("shrink", {}, 2_000_000, 100),
    ("shrink-and-keep", {}, 1_000_144, 100),
    ("pvalloc", {}, 1_048_576, 4200),
    ("mixed", {"depth": 2, "detailed_freq": 1}, 2_500_000, 100),
    ("mixed", {"ignore_fn": ["noise"]}, 2_000_000, 100),
    ("mixed", {"stacks": True}, 3_500_000, 5000),
    ("mixed", {"pages_as_heap": True}, (64 << 20) + 2_500_000, 1_200_000)])
def test_the_heap_s_true_peak(
        gate: Gate, how: str, options: dict[str, object], peak: int, slack: int) -> None:
    gate.configure([build("plain.c", "-O0"), "heap", how], tools=["massif"], massif=options)
    counters = gate("run").expect(0).counters("t")
    assert peak <= counters["peak_heap"] <= peak + slack
    assert "Ir" not in counters
    assert ("leaked_bytes" in counters) == options.keys().isdisjoint({"ignore_fn", "pages_as_heap"})


def test_pages_that_start_up_left_free_still_count(gate: Gate) -> None:
    gate.configure([build("kinds.cpp", *GTEST)], tools=["massif"], massif={"pages_as_heap": True})
    run = gate("run", "--filter", "*NeverFreed").expect(0)
    assert 45_000 < run.counters("Heap.NeverFreed")["peak_heap"] < 250_000


def test_a_program_s_own_operator_new_runs_and_may_throw(gate: Gate) -> None:
    counters = gate("run", build("own_new.cpp")).expect(0).counters("own_new")
    assert 1_004_096 <= counters["peak_heap"] < 1_100_000


def test_the_heap_is_seen_under_jemalloc(gate: Gate) -> None:
    program = build("plain.c", "-Wl,--no-as-needed", "-ljemalloc")
    assert 100_000 <= gate("run", program).expect(0).counters("plain")["peak_heap"] < 180_000


@pytest.mark.parametrize("order, rates", [("rows", (0.8, 0.8, 0.3)), ("columns", (14, 12.2, 4.3))])
def test_the_published_miss_rates_come_out(
        gate: Gate, order: str, rates: tuple[float, ...]) -> None:
    # Below the published size, with the last level shrunk to match.
    size = "5000" if order == "columns" else "2000"
    gate.configure([build("matrix.cpp", "-O0"), order, size], tools=["callgrind"],
                   callgrind={"LL": "2 MiB,16,64"})
    n = gate("run").expect(0).counters("t")
    data, data_misses = n["Dr"] + n["Dw"], n["DLmr"] + n["DLmw"]
    assert [100 * (n["D1mr"] + n["D1mw"]) / data, 100 * data_misses / data,
            100 * (data_misses + n["ILmr"]) / (data + n["Ir"])] == pytest.approx(rates, rel=0.1)
