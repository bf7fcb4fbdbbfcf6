"""A target with `inputs` has a test for each file."""

import json
from pathlib import Path

import pytest
from harness import Gate, build

GLOB = "corpus/**/*.txt"
FILES = {"corpus/a.txt": 100_000, "corpus/deep/er/b c.txt": 300_000, "corpus/deep/z.txt": 500_000}


@pytest.fixture
def tool(gate: Gate) -> Path:
    for name, instructions in FILES.items():
        gate.write(name, f"{instructions} 0")
    gate.write("corpus/.hidden.txt", "no input")
    gate.write("corpus/other.md", "no input")
    return build("corpus_tool.c")


@pytest.mark.parametrize("way", ["command", "env", "stdin", "script"])
def test_each_file_is_a_run_of_the_whole_program(gate: Gate, tool: Path, way: str) -> None:
    if way == "command":
        gate.configure([tool, "{input}"], inputs=GLOB, working_directory="corpus/deep")
    elif way == "env":
        gate.configure([tool], inputs=GLOB, env={"FILE": "{input}"}, tools=["callgrind"])
    else:
        command = [tool] if way == "stdin" else ["sh", "-c", f"{tool}; true"]
        gate.configure(command, inputs=GLOB, stdin="{input}", tools=["callgrind"])
    run = gate("run").expect(0)
    assert [test["id"] for test in run.results["tests"]] == [f"t::{name}" for name in FILES]
    for name, instructions in FILES.items():
        assert 0 < run.counters(name)["Ir"] - instructions - 1_000_000 < 10_000
        isolation = "process" if way == "script" else "fork before main"
        assert run.tests[name]["isolation"] == isolation
    if way == "command":
        assert 300_000 < run.counters("corpus/deep/er/b c.txt")["peak_heap"] < 310_000
        apart = gate("run", "--isolation", "process", "--filter", "*z.txt", "--out", "apart")
        for counter in ("Ir", "peak_heap"):
            assert (apart.counters("corpus/deep/z.txt")[counter] ==
                    run.counters("corpus/deep/z.txt")[counter])


def test_exit_code_names_the_status_that_passes(gate: Gate, tool: Path) -> None:
    gate.write("corpus/a.txt", "100 4")
    gate.configure([tool], inputs=["corpus/*.txt", "corpus/*/z.txt"], stdin="{input}", exit_code=4,
                   tools=["callgrind"])
    run = gate("run").expect(3, "it failed with exit code 0, not 4 (it fails natively too)")
    assert [test["outcome"] for test in run.tests.values()] == ["measured", "failed"]


def test_the_cache_knows_the_content_of_inputs(gate: Gate, tool: Path) -> None:
    gate.write("grindgate.yml", json.dumps({"cache": "cache", "tools": ["callgrind"], "targets": [
        {"name": "each", "command": [str(tool), "{input}"], "inputs": GLOB},
        {"name": "piped", "command": [str(tool)], "stdin": "{input}", "inputs": GLOB},
        {"name": "one", "command": [str(tool)], "stdin": "corpus/a.txt"}]}))
    gate("run").expect(0)
    gate("accept").expect(0)
    gate.write("corpus/a.txt", "900000 0")
    tests = gate("run").expect(1, "work").results["tests"]
    assert [test["id"] for test in tests if not test.get("reused")] == [
        "each::corpus/a.txt", "one", "piped::corpus/a.txt"]


def test_mistakes_are_named(gate: Gate, tool: Path) -> None:
    gate.configure([tool, "{input}"], inputs=[GLOB, "corpus/*.json"])
    gate("run").expect(2, '"corpus/*.json" matches no file')
    gate.configure([tool], inputs=GLOB)
    gate("run").expect(2, 'no "{input}" in its command, env or stdin')
    gate.configure([tool], stdin="{input}")
    gate("run").expect(2, 'has no "inputs"')
    gate.configure([tool], exit_code=1, framework="gtest")
    gate("run").expect(2, "for runs of a whole program")
    gate.configure([tool], stdin="absent.txt")
    gate("run").expect(3, "absent.txt, is not a file that can be read")


def test_another_file_is_no_rename(gate: Gate, tool: Path) -> None:
    gate.configure([tool, "{input}"], inputs="corpus/deep/*.txt", tools=["callgrind"])
    gate("run").expect(0)
    gate("accept").expect(0)
    (gate.folder / "corpus/deep/z.txt").unlink()
    gate.write("corpus/deep/y.txt", "900000 0")
    gate("run").expect(0, "1 new", "1 missing")
