"""Stored results and profiles with known figures, for the reports to show."""

import json
import shlex
from typing import Any

from harness import Gate

Entry = dict[str, Any]

# Each acts in some format that a report is written in.
HOSTILE = [
    "</script><script>document.title='taken'</script><!--",
    "<img src=x onerror=alert(1)> &amp; ]]> \"quoted\"",
    "a|b \\| `c` ``d`` \\",
    "**bold** __init__ ~~gone~~ [link](https://example.com) ![i](x) $x$",
    "@octocat #12 GH-12 www.example.com me@example.com :tada:",
    "##[error]x <CTestMeasurement> {style} größe 日本",
    "`" * 90,
]


def site(function: str, line: int, calls: int, **costs: int) -> Entry:
    return {"function": function, "file": "src/csv.cpp", "line": line, "calls": calls, **costs}


def measured(case: str, ir: int = 0, heap: int = 0, misses: int = 0,
             culprit: str = "csv::split_row") -> Entry:
    """A test of 1,000,000 instructions and a 64 KiB peak, and then what `culprit` adds."""
    return {
        "id": f"unit::{case}", "outcome": "measured", "seconds": 0.25,
        "reproduce": "grindgate run --filter " + shlex.quote(f"unit::{case}"),
        "counters": {
            "Ir": 1_000_000 + ir, "Dr": 300_000, "Dw": 100_000, "I1mr": 90, "D1mr": 4000 + misses,
            "D1mw": 0, "ILmr": 90, "DLmr": 1000, "DLmw": 0, "peak_heap": 65_536 + heap},
        "sites": [
            site(culprit, 42, 4000 if ir else 100, ir=600_000 + ir * 9 // 10,
                 peak_heap=49_152 + heap, d1_misses=3000 + misses),
            site("csv::Table::load", 88, 1, ir=390_000 + ir // 20, peak_heap=16_384)],
    }


def broken(case: str, outcome: str, cause: str, output: str = "") -> Entry:
    return {"id": f"unit::{case}", "outcome": outcome, "cause": cause, "output": output}


def profile(culprit: str = "csv::split_row", source: str = "cells.push_back(cell);") -> Entry:
    """Its heap peaks at sample 12 with 96 KiB useful, 4 KiB extra and 2 KiB of stacks."""
    def function(name: str, own: int, callers: list[str], callees: list[str]) -> Entry:
        return {
            "object": "", "function": name, "file": "src/csv.cpp", "line": 42, "calls": 4000,
            "self_ir": own, "inclusive_ir": own + 70_000 * len(callees), "d1_misses": own // 200,
            "ll_misses": own // 900,
            "callers": [{"function": f, "calls": 4000, "ir": own} for f in callers],
            "callees": [{"function": f, "calls": 8000, "ir": 70_000} for f in callees]}

    def line(number: int, text: str, ir: int) -> Entry:
        return {"file": "src/csv.cpp", "line": number, "function": culprit, "text": text, "ir": ir,
                "d1_misses": ir // 300, "ll_misses": ir // 2000}

    def row(depth: int, size: int, name: str) -> Entry:
        return {"depth": depth, "bytes": size, "function": name, "file": "src/csv.cpp", "line": 47}

    return {
        "format": 1, "time_unit": "i", "peak": 12, "files": ["callgrind.out", "massif.out"],
        "functions": [function(culprit, 610_000, ["csv::Table::load"], ["malloc"]),
                      function("csv::Table::load", 390_000, ["main"], [culprit]),
                      function("malloc", 70_000, [culprit], [])],
        "lines": [line(47, source, 450_000), line(45, "for (char c : row) {", 160_000)],
        "heap": [{"time": i * 50_000, "useful": 8192 * (12 - abs(12 - i)),
                  "extra": 4096 if i else 0, "stacks": 2048} for i in range(21)],
        "peak_tree": [row(0, 81_920, culprit), row(1, 81_920, "csv::Table::load"),
                      row(2, 81_920, "main"), row(0, 16_384, "csv::Table::load")],
    }


def with_profile(gate: Gate, test: Entry, detail: Entry, folder: str = "profiles/a") -> Entry:
    gate.write(f"stored/{folder}/detail.json", json.dumps(detail))
    return {**test, "profiles": folder}


def results_file(gate: Gate, name: str, tests: list[Entry], **keys: object) -> str:
    """Writes results, and returns their path."""
    gate.write(name, json.dumps({"format": 1, "conditions": {}, "tests": tests, **keys}))
    return name


def store(gate: Gate, before: list[Entry], after: list[Entry], **keys: object) -> str:
    """Writes a baseline and results, and returns the path of the results."""
    results_file(gate, "grindgate.baseline.json", before)
    return results_file(gate, "stored/results.json", after, **keys)


def mixed_run(gate: Gate) -> str:
    """A test in every state."""
    gate.write("grindgate.yml", 'budgets: [{tests: "unit::Pool.*", peak_heap: {severity: warn}}]')
    cases = ["Csv.Large", "Csv.Quoted", "Csv.Columns", "Csv.Hangs", "Csv.Old", "Csv.Small",
             "Pool.Grow", "Sort.Ints"]
    processes = [{"process": "test", "counters": {"Ir": 900_000, "peak_heap": 102_400}},
                 {"process": "fork 1, exec sort", "counters": {"Ir": 300_000}}]
    large = {**measured("Csv.Large", ir=200_000, heap=36_864), "processes": processes}
    return store(gate, [measured(case) for case in cases], [
        with_profile(gate, large, profile()),
        measured("Csv.Quoted", ir=50_000),
        measured("Csv.Columns", misses=12_000, culprit="csv::sum_columns"),
        broken("Csv.Hangs", "timed_out",
               "it ran for over 600 s; raise --timeout if it is only slow\n"
               "  at csv::skip_blanks (csv.cpp:17)\n  by csv::split_row (csv.cpp:44)",
               "[ RUN      ] Csv.Hangs\nreading row 17\n"),
        measured("Csv.Fresh"), measured("Csv.Small", ir=5000), measured("Pool.Grow", heap=8192),
        measured("Sort.Ints", ir=-100_000), broken("Net.Fetch", "skipped", "no network"),
    ], notices=["One test ran in a process of its own."], seconds=12)


def hostile_run(gate: Gate) -> str:
    """A regression named after each of HOSTILE, and a failure that prints them all."""
    output = "\n".join(["```", "::error::x", "  ::add-mask::x", "\x1b[31mred\x1b[0m \0 \uffff end",
                        *HOSTILE])
    after = [with_profile(gate, measured(name, ir=100_000, culprit=name), profile(name, name),
                          f"profiles/{i}") for i, name in enumerate(HOSTILE)]
    after.append(broken("colour\x1b[1m\0\n::error::x", "failed", " ".join(HOSTILE), output))
    return store(gate, [measured(name, culprit=name) for name in HOSTILE], after, notices=HOSTILE)
