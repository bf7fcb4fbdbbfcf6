"""Only a change in the code's cost moves a number."""

import shutil

from harness import GTEST, Gate, Run, build


def figures(run: Run) -> dict[str, tuple[int, int]]:
    """A death test's Ir is its child's: the parent's mkstemp now and then draws again."""
    return {case: (test.get("processes", [test])[-1]["counters"]["Ir"],
                   test["counters"]["peak_heap"])
            for case, test in run.expect(0).tests.items() if case.startswith("Sized")}


def test_nothing_around_a_test_moves_it(gate: Gate) -> None:
    program = build("steady.cpp", *GTEST)
    before = figures(gate("run", program, "-j", "1"))
    assert len(set(before.values())) == 41

    moved = gate.folder / ("long" * 40) / "steady"
    moved.parent.mkdir()
    shutil.copy(build("steady.cpp", "-DUNRELATED", *GTEST), moved)
    gate.write(".valgrindrc", "--collect-atstart=no\n")
    noise = {f"NOISE_{i}": "x" * i for i in range(300)} | {
        "VALGRIND_OPTS": "--instr-atstart=no", "GTEST_TOTAL_SHARDS": "9", "GTEST_SHARD_INDEX": "1",
        "LC_ALL": "C.utf8", "TMPDIR": str(moved.parent), "HOME": str(gate.folder)}
    assert figures(gate("run", moved, "-j", "3", env=noise)) == before

    some = figures(gate("run", program, "--filter", "*/3[7-9]", "--isolation", "process"))
    assert len(some) == 3 and some.items() <= before.items()


def test_joined_shards_equal_one_run(gate: Gate) -> None:
    arguments = ("run", build("kinds.cpp", *GTEST), "--filter", "*::[PST]*")
    whole = gate(*arguments).expect(0).tests
    gate("accept").expect(0)
    sizes = [len(gate(*arguments, "--shard", f"{i}/3", "--out", f"shards/{i}").expect(0).tests)
             for i in (1, 2, 3)]
    assert sum(sizes) == len(whole) == 8 and min(sizes) >= 2
    joined = gate("compare", "shards").expect(0, "6 unchanged").tests
    assert {c: t.get("counters") for c, t in joined.items()} == {
        c: t.get("counters") for c, t in whole.items()}
    gate("compare", "shards/1", "shards/3").expect(3, "shard")
    gate("run", build("plain.c"), "--shard", "2/2").expect(0)
    gate("run", build("plain.c"), "--shard", "0/2").expect(2, "I from 1")


def test_a_test_sees_a_sealed_environment(gate: Gate) -> None:
    gate.configure([build("plain.c"), "environment"], env={"GIVEN": "1"}, tools=["massif"],
                   pass_env=["PASSED_*", "G*"])
    outer = {"PASSED_ON": "2", "SECRET": "3", "GITHUB_TOKEN": "4", "GTEST_FILTER": "5",
             "DEBUGINFOD_URLS": "6"}
    printed = gate("run", env=outer).expect(3).tests["t"]["output"]
    seen = dict(line.split("=", 1) for line in printed.splitlines())
    assert [seen[name] for name in ("GIVEN", "PASSED_ON", "LC_ALL", "LD_BIND_NOW", "terminal")] == [
        "1", "2", "C", "1", "0"]
    assert seen.keys() & outer.keys() == {"PASSED_ON"}
    assert "-ERMS" in seen["GLIBC_TUNABLES"] and seen["TMPDIR"].startswith("/tmp/grindgate-")


def test_an_unsteady_test_is_judged_on_its_best_run(gate: Gate) -> None:
    config = f"targets: [{{name: t, command: [{build('plain.c')}, unsteady], tools: callgrind}}]\n"
    gate.write("grindgate.yml", config + "budgets: [{tests: t, ir: 2M}]")
    run = gate("run").expect(0, "unsteady", "in 2 runs")
    assert run.counters("t")["Ir"] < 1_100_000

    (gate.folder / "runs").unlink()
    gate.write("grindgate.yml", config + "budgets: [{tests: t, ir: 0.5M}]")
    assert len(gate("run").expect(1, "in 3 runs").tests["t"]["runs"]) == 3

    (gate.folder / "runs").unlink()
    gate.write("grindgate.yml", config + "budgets: [{tests: t, ir: 2M}]\nreruns: 0")
    gate("run").expect(1)
