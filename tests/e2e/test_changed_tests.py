"""Real runs of tests that a change renames or shifts, or that cache their work."""

import json

from harness import GTEST, Gate, check

CASES = """\
#include <gtest/gtest.h>
extern int factor;
extern const std::vector<int> sizes;
volatile long sink;
__attribute__((noinline)) void work(long n) { for (long i = 0; i < n * factor; ++i) sink = i; }
struct Sort : testing::TestWithParam<int> {};
TEST_P(Sort, Runs) { work(GetParam()); }
INSTANTIATE_TEST_SUITE_P(Sizes, Sort, testing::ValuesIn(sizes));
"""
CACHES = """\
#include <stdio.h>
#include <stdlib.h>
volatile long sink;
__attribute__((noinline)) void fill(long n) { for (long i = 0; i < n; ++i) sink = i; }
int main(void) {
  if (fopen("cache", "r")) return 0;
  fill(atol(getenv("N")));
  return fclose(fopen("cache", "w"));
}
"""


def test_parameterised_cases_are_matched_by_their_values(gate: Gate) -> None:
    check("g++", "-O1", "-g", "-c", gate.write("t.cpp", CASES), cwd=gate.folder)
    gate.configure(["./t"], tools=["callgrind"])

    def link(factor: int, sizes: str) -> None:
        gate.write("k.cpp", f"#include <vector>\nint factor = {factor};\n"
                   f"extern const std::vector<int> sizes{{{sizes}}};\n")
        check("g++", "-O1", "-g", "k.cpp", "t.o", *GTEST, "-o", "t", cwd=gate.folder)

    link(1, "1000, 10000, 100000")
    gate("run").expect(0)
    gate("accept").expect(0)
    link(1, "10000, 100000")
    gate("run").expect(0, "2 unchanged")
    link(5, "100, 1000, 10000, 100000")
    gate("run").expect(1, "3 regressed", "1 new")


def test_a_rerun_that_finds_a_cache_does_not_clear_a_regression(gate: Gate) -> None:
    check("gcc", "-O1", "-g", gate.write("t.c", CACHES), "-o", "t", cwd=gate.folder)
    gate.configure(["./t"], tools=["callgrind"], env={"N": "100000"})
    gate("run").expect(0, "cache")
    gate("accept").expect(0)
    (gate.folder / "cache").unlink()
    gate.configure(["./t"], tools=["callgrind"], env={"N": "999999"})
    assert gate("run").expect(1, "fill").counters("t")["Ir"] > 3_000_000


def test_an_unrelated_test_of_the_same_function_is_not_a_rename(gate: Gate) -> None:
    def link(test: str, rounds: int) -> None:
        gate.write("t.cpp", CASES[:CASES.index("struct")]
                   + f"int factor = 1;\nTEST({test}) {{ work({rounds}); }}\nTEST(Z, Stays) {{}}")
        check("g++", "-O1", "-g", "t.cpp", *GTEST, "-o", "t", cwd=gate.folder)

    gate.configure(["./t"], tools=["callgrind"])
    link("A, Small", 10_000)
    gate("run").expect(0)
    gate("accept").expect(0)
    link("B, HugeInput", 1_000_000)
    gate("run").expect(0, "1 new", "t::A.Small")
    link("A, OtherName", 280_000)
    gate("run").expect(1, "probably renamed")


def test_accepting_changes_fills_in_what_an_older_baseline_lacks(gate: Gate) -> None:
    def store(name: str, **keys: object) -> None:
        test = {"id": "t::A.B/0", "outcome": "measured", **keys}
        gate.write(name, json.dumps({"format": 1, "tests": [test]}))

    store("grindgate.baseline.json", counters={"Ir": 1_000_000})
    store("r.json", counters={"Ir": 1_000_100, "untracked_bytes": 7}, parameter="42")
    gate("accept", "--changed", "--from", "r.json").expect(0)
    [entry] = json.loads((gate.folder / "grindgate.baseline.json").read_text())["tests"]
    assert (entry["counters"], entry["parameter"]) == (
        {"Ir": 1_000_000, "untracked_bytes": 7}, "42")
