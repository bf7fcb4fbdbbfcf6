"""Google Benchmark programs are measured loop by loop, at a fixed number of iterations."""

import json
from pathlib import Path

import pytest
from harness import ROOT, Gate, build, check


def benchmarks(*flags: str) -> Path:
    return build("benchmarks.cpp", *flags, "-lbenchmark", "-pthread")


def newer_flags() -> list[str]:
    prefix = check(ROOT / "scripts/conda-prefix", "benchmark=1.9").strip()
    return ["-DHAS_SKIP", f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]


@pytest.mark.parametrize("version", ["system", "newer"])
def test_only_the_timed_loop_counts(gate: Gate, version: str) -> None:
    program = benchmarks(*(newer_flags() if version == "newer" else []))
    gate.configure([program, "--benchmark_filter=-square|loop/[248]"], iterations=50)
    run = gate("run").expect(3, "the device is missing", 'Raise "iterations"')
    for case, instructions in {
            "loop/1024": 51_200, "loop/16384": 819_200, "own[1]/10000/iterations:3": 30_000,
            "timed/1000/min_time:0.010/repeats:2": 50_000,
            "threads/10000/threads:2": 1_000_000}.items():
        assert instructions <= run.counters(case)["Ir"] <= instructions + 1500, case
        assert run.counters(case)["allocations"] == 0
    paused = run.counters("paused")
    assert 50_000 < paused["Ir"] < 70_000
    assert (paused["allocations"], paused["allocated_bytes"]) == (50, 250_000)
    assert 5000 <= paused["peak_heap"] < 5100
    assert run.counters("prepares_a_vector")["allocations"] == 0
    assert {case for case, test in run.tests.items() if "was paused" in str(test.get("warnings"))
            } == {"pauses_for_a_thread/iterations:2", "pauses_for_a_child/iterations:2"}
    others = {case: test["outcome"] for case, test in run.tests.items()
              if test["outcome"] != "measured"}
    assert others == {"fails": "failed", **({"skips": "skipped"} if version == "newer" else {})}


def test_a_range_is_a_series(gate: Gate) -> None:
    gate.write("grindgate.yml", json.dumps({
        "tools": ["callgrind"], "budgets": [{"tests": "*", "ir": {"growth": "n"}}]}))
    run = gate("run", benchmarks(), "--filter", "*::loop/*", "--filter", "*::square/*")
    run.expect(1, "GROWS TOO FAST benchmarks::square/size:{n}", "spin grows as n²")
    assert "GROWS TOO FAST  benchmarks::loop" not in run.output


def test_a_baseline_of_the_whole_program_must_be_replaced(gate: Gate) -> None:
    arguments = ["--benchmark_filter=loop/1024", "--benchmark_min_time=0.01"]
    gate.configure([benchmarks(), *arguments], tools=["callgrind"], framework="none")
    gate("run").expect(0, "runs it for a fixed time")
    gate("accept").expect(0)
    gate.configure([benchmarks(), *arguments], tools=["callgrind"])
    gate("run").expect(3, "could show no slowdown", 'run "grindgate accept"')
    gate("accept").expect(0)
    gate.configure([benchmarks("-DFACTOR=3"), *arguments], tools=["callgrind"])
    assert list(gate("run").expect(1, "work").tests) == ["loop/1024"]
    gate.configure([benchmarks(), *arguments], tools=["callgrind"], iterations=10)
    gate("run").expect(3, 'iterations was "100" and is now "10"')


def test_the_main_threads_stack_is_measured_beside_other_threads(gate: Gate) -> None:
    gate.write("grindgate.yml", "tools: [callgrind]\nbudgets: [{tests: '*', peak_stack: 1 MiB}]")
    for _ in range(3):
        gate("run", benchmarks(), "--filter", "*::threads/*").expect(0)


def test_a_second_listing_that_stops_early_drops_no_benchmark(gate: Gate) -> None:
    gate("run", benchmarks("-DLISTS_ONCE")).expect(3, "another number of lines")
