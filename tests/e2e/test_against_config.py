"""run --against, where the change edits what is measured, and where only the path differs."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest
from git_project import BUILD, CONFIG, GIT_ENV, Repo, source
from harness import GTEST, Gate, Run

CASES = """\
#include <gtest/gtest.h>
volatile long sink;
TEST(Fast, Works) {}
TEST(Slow, Works) { for (long i = 0; i < 100000 * FACTOR; ++i) sink = sink + i; }
"""
BUILD_CASES = f"mkdir -p build; g++ -O1 -g cases.cpp {' '.join(GTEST)} -o build/t"
BOTH_TOOLS = CONFIG.replace("tools: [callgrind]", "on_missing: fail")
READS_ITS_PATH = """\
#include <filesystem>
int main() {
  for (int i = 0; i < 20; ++i) std::filesystem::canonical(__FILE__).parent_path();
}
"""


def against(repo: Repo, build: str = BUILD, *arguments: str) -> Run:
    return Gate(repo.build(build).folder)(
        "run", "--against", "main", "--build-command", build, *arguments,
        env={**GIT_ENV, "TMPDIR": "/tmp"})


def test_a_case_that_the_change_filters_out_is_missing(tmp_path: Path) -> None:
    config = "on_missing: fail\ntools: [callgrind]\ntargets: [{command: [build/t%s]}]"
    repo = Repo.start(tmp_path / "repo", {"cases.cpp": CASES.replace("FACTOR", "1"),
                                          "grindgate.yml": config % ""})
    repo.branch({"cases.cpp": CASES.replace("FACTOR", "10"),
                 "grindgate.yml": config % ", --gtest_filter=-Slow.*"})
    against(repo, BUILD_CASES).expect(1, "MISSING t::Slow.Works", "edits the gate")


def test_a_tool_that_the_change_drops_is_missing(tmp_path: Path) -> None:
    repo = Repo.start(tmp_path / "repo", {"grindgate.yml": BOTH_TOOLS})
    repo.branch({"src/work.c": source(10), "grindgate.yml": BOTH_TOOLS + "tools: [massif]"})
    against(repo).expect(1, "MISSING work", "callgrind", "edits the gate")
    shards = [against(repo, BUILD, "--shard", f"{i}/2", "--out", f"s/{i}").code for i in (1, 2)]
    assert sorted(shards) == [0, 1]
    Gate(repo.folder)("compare", "s").expect(1, "MISSING work")


def test_a_target_that_the_change_deletes_is_missing_and_a_renamed_one_is_not(
        tmp_path: Path) -> None:
    config = "on_missing: fail\ntools: [callgrind]\ntargets: [{name: %s, command: build/work}%s]"
    large = ", {name: large, command: [build/work, data/rounds.txt]}"
    repo = Repo.start(tmp_path / "repo", {"grindgate.yml": config % ("small", large)})
    repo.branch({"grindgate.yml": config % ("renamed", large)})
    assert "MISSING" not in against(repo).expect(0, "2 unchanged").output
    repo.branch({"grindgate.yml": config % ("small", "")})
    against(repo).expect(1, "MISSING large")


def test_a_program_that_the_change_renames_is_compared(tmp_path: Path) -> None:
    config = "tools: [callgrind]\ntargets: [{command: build/%s}]"
    repo = Repo.start(tmp_path / "repo", {"cases.cpp": CASES.replace("FACTOR", "1"),
                                          "name": "old", "grindgate.yml": config % "old"})
    repo.branch({"cases.cpp": CASES.replace("FACTOR", "10"), "name": "new",
                 "grindgate.yml": config % "new"})
    against(repo, BUILD_CASES.replace("build/t", "build/$(cat name)")).expect(
        1, "REGRESSED new::Slow.Works", "probably renamed")


def test_a_config_that_cannot_list_the_bases_tests_gives_a_notice(tmp_path: Path) -> None:
    config = "tools: [callgrind]\ntargets: [{command: build/work}%s]"
    repo = Repo.start(tmp_path / "repo", {"grindgate.yml": config % ", {command: build/other}"})
    repo.branch({"grindgate.yml": config % ""})
    against(repo).expect(0, "own config could not list its tests: other:")


def test_equal_configs_list_the_bases_tests_once(tmp_path: Path) -> None:
    counter = f'int started = system("pwd >> {tmp_path}/starts");'
    cases = "#include <gtest/gtest.h>\n" + counter + "\nTEST(A, B) {}"
    config = "tools: [callgrind]\ntargets: [{command: build/t}]\n"
    repo = Repo.start(tmp_path / "repo", {"cases.cpp": cases, "grindgate.yml": config})
    repo.branch({"grindgate.yml": config + "budgets: [{tests: '*', ir: 1G}]"})
    against(repo, BUILD_CASES).expect(0)
    starts = (tmp_path / "starts").read_text().splitlines()
    assert 2 * starts.count(str(repo.folder)) == len(starts) > 0


@pytest.fixture
def shallow() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        yield Path(name)


@pytest.mark.parametrize("path", ["r", "work/repo/repo", "a-folder-with-a-long-name/b/c/d/e"])
def test_an_unchanged_tree_costs_the_same_at_any_depth(shallow: Path, path: str) -> None:
    repo = Repo.start(shallow / path, {
        "t.cpp": READS_ITS_PATH, "grindgate.yml": "tools: [callgrind]\ntargets: [{command: ./t}]"})
    run = against(repo, "g++ -O1 -g $PWD/t.cpp -o t").expect(0)
    [before] = json.loads((run.out / "base.json").read_text())["tests"]
    assert run.counters("t")["Ir"] == before["counters"]["Ir"]
    assert " path" not in run.output
