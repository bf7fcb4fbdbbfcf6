"""What keeps a run cheap must leave its figures as they are."""

from pathlib import Path

import pytest

from harness import GTEST, ROOT, Gate, build, check


@pytest.fixture(params=["installed", "newest"])
def valgrind(request: pytest.FixtureRequest) -> str | Path:
    if request.param == "newest":
        return Path(check(ROOT / "scripts/conda-prefix", "valgrind").strip()) / "bin/valgrind"
    return check("sh", "-c", "command -v valgrind").strip()


@pytest.mark.parametrize("tool", ["callgrind", "massif"])
def test_code_that_the_first_test_ran_is_not_translated_again(gate: Gate, tool: str,
                                                              valgrind: str | Path) -> None:
    gate.configure([build("shared_code.cpp", *GTEST)], tools=[tool], env={"REPORT": "1"})
    run = gate("run", "-j1", "--filter", "*.?", "--valgrind", valgrind).expect(0)
    assert [test["isolation"] for test in run.tests.values()] == ["fork at test"] * 5
    assert (gate.folder / "translated").read_text() == "10000"


def test_shared_translations_change_no_counter(gate: Gate) -> None:
    gate.configure([build("shared_code.cpp", *GTEST)])
    shared = gate("run", "-j1", "--filter", "*.?").expect(0).counters("Second.B")
    assert gate("run", "--filter", "*Second.B").expect(0).counters("Second.B") == shared


def test_a_test_that_patches_code_runs_its_patch(gate: Gate) -> None:
    gate.configure([build("shared_code.cpp", "-DPATCHES", *GTEST)], tools=["callgrind"])
    run = gate("run", "-j1", "--filter", "*.*").expect(0)
    assert run.tests["Third.Patches"]["isolation"] == "fork at test"


def test_a_recursive_tree_has_exact_figures_and_a_small_profile(gate: Gate,
                                                                valgrind: str | Path) -> None:
    gate.configure([build("recursive_tree.cpp", *GTEST)], tools=["massif"])
    run = gate("run", "--filter", "*Tree.*", "--valgrind", valgrind).expect(0)
    for case, nodes in (("Tree.Small", 255), ("Tree.Large", 131_071)):
        test = run.tests[case]
        [site] = (site for site in test["sites"] if site["function"] == "build")
        assert (site["allocations"], site["allocated_bytes"]) == (nodes, 16 * nodes)
        assert 0 <= run.counters(case)["peak_heap"] - 24 * nodes < 400
        assert ("leave out recursion" in str(test.get("notes"))) == (case == "Tree.Large")
        profile = run.out / test["profiles"] / "massif.out.1"
        assert profile.stat().st_size < 200_000
        assert "build(int)" in check("ms_print", profile)


def test_detailed_freq_keeps_more_trees(gate: Gate) -> None:
    trees = []
    for options in ({}, {"detailed_freq": 5}):
        gate.configure([build("recursive_tree.cpp", *GTEST)], tools=["massif"], massif=options)
        run = gate("run", "--filter", "*Small").expect(0)
        profile = run.out / run.tests["Tree.Small"]["profiles"] / "massif.out.1"
        assert "(peak)" in check("ms_print", profile)
        trees.append(profile.read_text().count("heap_tree=detailed"))
    assert trees[0] == 0 and trees[1] > 5


def test_massif_survives_the_short_stacks_of_a_whole_doctest_process(gate: Gate) -> None:
    gate.configure([build("doctest_process.cpp", "-O0")], tools=["massif"], region="process")
    assert gate("run").expect(0).counters("allocates")["peak_heap"] > 500_000
