"""The whole gate on the example: measure, accept, judge and report."""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import ROOT, Gate, check


def build_example(gate: Gate, regression: str) -> None:
    check("cmake", "-B", "build", f"-DREGRESSION={regression}", cwd=gate.folder)
    check("cmake", "--build", "build", cwd=gate.folder)


def test_each_regression_alone_fails_the_gate(gate: Gate) -> None:
    shutil.copytree(ROOT / "examples", gate.folder, dirs_exist_ok=True,
                    ignore=shutil.ignore_patterns("build", "grindgate-out", "*.json"))
    build_example(gate, "")
    before = gate("run").expect(0).tests
    gate("accept").expect(0)
    baseline = (gate.folder / "grindgate.baseline.json").read_text()
    assert str(gate.folder) not in baseline and "seconds" not in baseline
    gate("run").expect(0, "4 unchanged")
    gate("accept").expect(0)
    assert (gate.folder / "grindgate.baseline.json").read_text() == baseline

    for regression, case, metric, culprit in [
            ("instructions", "Index.SearchesThousandsOfDocuments", "instructions", "add_posting"),
            ("heap", "Index.SearchesThousandsOfDocuments", "peak heap", "Index::add"),
            ("cache", "Similarity.FindsTheCentralDocument", "D1 miss rate", "centrality")]:
        build_example(gate, regression)
        run = gate("run", "--filter", f"*::{case}").expect(1, culprit)
        failure = ElementTree.parse(run.out / "junit.xml").find(".//testcase/failure")
        assert failure is not None and metric in failure.attrib["message"]
        assert re.search(rf"^\|.*{case}.*\| {metric} \|", (run.out / "report.md").read_text(), re.M)
    assert run.counters(case)["Ir"] == before[case]["counters"]["Ir"]


@pytest.mark.parametrize("page", [ROOT / "README.md", ROOT / "docs/cli.md"], ids=lambda p: p.name)
def test_the_docs_name_only_flags_that_exist(gate: Gate, page: Path) -> None:
    commands = "run accept compare list show import init doctor".split()
    known = set(re.findall(r"--[a-z-]+", "".join(gate(c, "--help").output for c in commands)))
    lines = re.findall(r"(?:^grindgate |^\| `-).*?(?: -- |$)", page.read_text(), re.M)
    named = set(re.findall(r"--[a-z][a-z-]+", " ".join(lines)))
    assert named <= known | {"--version"}
    assert page.name == "README.md" or known - {"--help"} <= named
