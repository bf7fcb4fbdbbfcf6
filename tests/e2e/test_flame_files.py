"""grindgate show --flame."""

import re
from xml.etree import ElementTree

from flame_project import changed_project
from harness import Gate
from sample_results import HOSTILE, hostile_run, measured, results_file

SVG = "{http://www.w3.org/2000/svg}"


def folded(gate: Gate, *flags: str, says: str) -> dict[str, list[int]]:
    gate("show", "work", "--flame", "stacks.txt", *flags).expect(0, says)
    lines = re.findall(r"(.+?)((?: \d+)+)\n", (gate.folder / "stacks.txt").read_text())
    return {stack: [int(cost) for cost in costs.split()] for stack, costs in lines}


def test_stacks_against_a_merge_base_a_baseline_and_nothing(gate: Gate) -> None:
    run = changed_project(gate)
    stacks = folded(gate, says="against the merge base")
    once = stacks["main;render;spin"][0]
    assert once >= 100_000
    assert stacks["main;render;spin"] == [once, once]
    assert stacks["main;parse;spin"] == [once, 3 * once]
    assert sum(now for _, now in stacks.values()) == run.counters("work")["Ir"]
    heap = folded(gate, "--cost", "peak_heap", says="peak heap")
    assert heap["main;parse;keep"] == [100_000, 300_000]

    gate("show", "work", "--flame", "graph.svg").expect(0)
    boxes = {(group.findtext(f"{SVG}title") or "").split("\n")[0]: group[1].attrib
             for group in ElementTree.parse(gate.folder / "graph.svg").iter(f"{SVG}g")}
    assert round(float(boxes["parse"]["width"]) / float(boxes["render"]["width"])) == 3
    assert float(boxes["parse"]["y"]) < float(boxes["main"]["y"])

    gate("accept", "--from", run.out / "base.json", "--baseline", "old.json").expect(0)
    stored = folded(gate, "--baseline", "old.json", says="against the baseline")
    assert stored["main;parse;spin"] == [once, 3 * once]

    results_file(gate, "no_calls.json", [{
        "id": "work", "outcome": "measured", "counters": {"Ir": 2 * once},
        "sites": [{"function": "spin", "ir": 2 * once}]}])
    flat = folded(gate, "--baseline", "no_calls.json", says="this graph is flat")
    assert flat["spin"] == [2 * once, 4 * once] and ";" not in "".join(flat)

    (run.out / "base.json").unlink()
    assert folded(gate, says="There is no baseline")["main;parse;spin"] == [3 * once]


def test_names_stay_text_in_the_svg(gate: Gate) -> None:
    results = hostile_run(gate)
    for name in HOSTILE:
        gate("show", f"unit::{name}", "--from", results, "--flame", "graph.svg").expect(0)
        nodes = list(ElementTree.parse(gate.folder / "graph.svg").iter())
        assert {node.tag.removeprefix(SVG) for node in nodes} == {
            "svg", "title", "text", "g", "rect"}
        assert name in [(node.text or "").split("\n")[0] for node in nodes]


def test_a_graph_that_cannot_be_made(gate: Gate) -> None:
    show = ["show", "A", "--from", results_file(gate, "results.json", [measured("A")])]
    gate(*show, "--cost", "ir").expect(2, "--cost needs --flame")
    gate(*show, "--flame", "a.svg", "--cost", "time").expect(2, "peak_heap")
    gate(*show, "--flame", "a.svg", "--cost", "allocations").expect(2, "was not measured")
    gate(*show, "--flame", "a.svg", "--baseline", "absent.json").expect(2, "does not exist")
    assert not (gate.folder / "a.svg").exists()
