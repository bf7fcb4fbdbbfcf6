"""The kept callgrind files, as the real callgrind_annotate reads them."""

import re

import pytest
from harness import GTEST, Gate, Run, build, check, unpacked


def check_annotations(gate: Gate, run: Run, case: str, source: str) -> None:
    total = 0
    for file in map(unpacked, (run.out / run.tests[case]["profiles"]).glob("callgrind.out.*.gz")):
        text = check("callgrind_annotate", "--show=Ir", file, cwd=gate.folder)
        assert "Auto-annotated source" in text and source in text
        inclusive = check("callgrind_annotate", "--show=Ir", "--inclusive=yes", file)
        assert max(map(float, re.findall(r"\( *([\d.]+)%\)", text + inclusive))) == 100
        [counted] = re.findall(r"^ *([\d,]+) .*PROGRAM TOTALS", text, re.MULTILINE)
        total += int(counted.replace(",", ""))
    # The files also hold the probe's few instructions.
    assert 0 <= total - run.counters(case)["Ir"] < 1000


def test_a_forked_test(gate: Gate) -> None:
    source = gate.write("sum_test.cpp", """#include <gtest/gtest.h>
volatile long sum;
TEST(Sum, Adds) {
  for (long i = 0; i < 100000; ++i) sum = sum + i;
}
""")
    check("g++", "-O2", "-g", source, *GTEST, "-o", gate.folder / "sum_test")
    gate.configure([gate.folder / "sum_test"], tools=["callgrind"])
    run = gate("run").expect(0)
    assert run.tests["Sum.Adds"]["isolation"] == "fork at test"
    check_annotations(gate, run, "Sum.Adds", "sum = sum + i;")


@pytest.mark.parametrize("letters", ["i", "t", "itd"])
def test_a_marked_region(gate: Gate, letters: str) -> None:
    gate.configure([build("markers.c"), letters], region="markers", tools=["callgrind"])
    check_annotations(gate, gate("run").expect(0), "t", "void spin(")
