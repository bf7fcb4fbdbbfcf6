"""CTest's regular expressions give each case the verdict that CTest gives it."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from cmake_projects import Project
from harness import GTEST, Gate, build

PLACES = ["initialiser", "global-up", "global-down", "suite-up", "suite-down", "middle"]


@pytest.mark.parametrize("kind, pattern, place", [
    *[("FAIL", "marker", place) for place in PLACES],
    *[("SKIP", "marker", place) for place in ["suite-up", "global-down", "middle"]],
    *[("PASS", "marker", place) for place in ["initialiser", "suite-down"]],
    ("PASS", "PASSED  . 1 test", "none"), ("FAIL", "2 tests", "none")])
def test_a_pattern_covers_the_set_up_and_tear_down(
        gate: Gate, tmp_path: Path, kind: str, pattern: str, place: str) -> None:
    program = build("prints.cpp", *GTEST)
    project = Project.written(
        f"add_test(A.One {program} --gtest_filter=A.One)\n"
        f"add_test(B.Two {program} --gtest_filter=B.Two)\n"
        f"set_tests_properties(A.One B.Two PROPERTIES ENVIRONMENT WHERE={place}\n"
        f'  {kind}_REGULAR_EXPRESSION "{pattern}")\n', tmp_path)
    project.run("cmake", "-S", project.source, "-B", project.build).expect(0)
    project.run("ctest", "--test-dir", project.build, "--output-junit", tmp_path / "ctest.xml")
    outcomes = {"run": "measured", "fail": "failed", "notrun": "skipped"}
    expected = {case.attrib["name"]: outcomes[case.attrib["status"]]
                for case in ElementTree.parse(tmp_path / "ctest.xml").iter("testcase")}
    gate.write("grindgate.yml", "tools: [massif]\n")
    run = gate("run", "--ctest", project.build, "--filter", "*.*")
    assert {case: test["outcome"] for case, test in run.tests.items()} == expected
    assert len(expected) == 2
