"""The whole gate on the example: measure, accept, judge and report."""

import re
import shlex
import shutil
from xml.etree import ElementTree

from harness import GTEST, ROOT, Gate, build, check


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
    gate("run").expect(0, "9 unchanged", "instructions n, peak heap n")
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
        if regression == "instructions":
            gate("run", "--filter", "*::Sizes/*").expect(1, "text::add_posting grows as n² (was n)")
    assert run.counters(case)["Ir"] == before[case]["counters"]["Ir"]


def flags_in(text: str) -> set[str]:
    return set(re.findall(r"--[a-z][a-z-]+", text))


def test_the_readme_s_first_steps_work(gate: Gate) -> None:
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / "README.md").read_text(), re.M | re.S)
    block = next(block for block in blocks if "grindgate init" in block)
    steps = [shlex.split(line, comments=True)[1:] for line in block.splitlines()
             if line.startswith("grindgate ")]
    assert [step[0] for step in steps] == ["init", "run", "accept"]
    program = gate.folder / steps[0][1]
    program.parent.mkdir(exist_ok=True)
    shutil.copy(build("exact.cpp", *GTEST), program)
    runs = [gate(*step).expect(0) for step in steps]
    runs[1].expect(0, "5 unchanged")


def test_the_readme_names_only_commands_and_flags_that_exist(gate: Gate) -> None:
    readme = (ROOT / "README.md").read_text()
    lines = re.findall(r"^```sh\n(.*?)^```", readme, re.M | re.S) + re.findall(r"`(.+?)`", readme)
    uses = re.findall(r"^grindgate ([a-z]+)([^#\n]*)", "\n".join(lines), re.M)
    assert uses
    usage = gate("--help").output
    for command, arguments in uses:
        assert re.search(rf"^  {command}  ", usage, re.M), command
        assert flags_in(arguments.split(" -- ")[0]) <= flags_in(gate(command, "--help").output)


def test_the_command_line_reference_names_every_flag_and_no_other(gate: Gate) -> None:
    commands = re.findall(r"^  ([a-z]+)  ", gate("--help").output, re.M)
    known = flags_in("".join(gate(command, "--help").output for command in commands))
    page = (ROOT / "docs/cli.md").read_text()
    named = flags_in(" ".join(re.findall(r"(?:^grindgate |^\| `-).*?(?: -- |$)", page, re.M)))
    assert known and named - {"--version", "--help"} == known - {"--help"}
