"""The result cache: what makes it miss, what it keeps out, and what a reused result still has."""

import glob
import json
import os
import shutil
import signal
import subprocess
import uuid
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import pytest

from git_project import BUILD, Repo, source
from harness import (DEADLINE, GRINDGATE, GTEST, Argument, Gate, Run, build, in_background,
                     wait_until)


def module(rounds: int, *flags: str) -> Path:
    return build("inputs.c", f"-DROUNDS={rounds}", *flags)


def library(rounds: int) -> Path:
    return module(rounds, "-shared", "-fPIC", "-Wl,-soname,librounds.so")


def configure(gate: Gate, uses: dict[str, list[Argument]], env: dict[str, str] | None = None,
              **keys: object) -> None:
    """A target for each entry of `uses`, which holds the arguments of inputs.c."""
    linked = build("inputs.c", "-Wl,--no-as-needed", library(1))
    targets = [{"name": name,
                "command": [str(linked if arguments[0] == "library" else build("inputs.c")),
                            *map(str, arguments)]} for name, arguments in uses.items()]
    gate.write("grindgate.yml", json.dumps({
        "targets": targets, "tools": ["callgrind"], "cache": "cache", **keys,
        "env": {"LD_LIBRARY_PATH": "first:lib", "PATH": "first:bin", **(env or {})}}))


def reused(run: Run) -> set[str]:
    return {name for name, test in run.tests.items() if test.get("reused")}


def entries(gate: Gate) -> list[Path]:
    return sorted((gate.folder / "cache").glob("*.grindgate"))


def replace_content(path: Path, content: bytes) -> None:
    """Changes a file, and leaves it its time stamp."""
    before = path.stat()
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_each_way_of_reading_the_world_makes_its_own_test_miss(gate: Gate) -> None:
    here = gate.folder
    for name in "open", "data/openat", "syscall", "mmap", "stat", "linked", "list/a", "one/n":
        gate.write(name, "1")
    gate.write("two/n", "2")
    for folder in "lib", "bin", "first":
        (here / folder).mkdir()
    for name in "lib/librounds.so", "lib/plugin.so", "lib/searched.so":
        shutil.copy(library(1), here / name)
    for name in "bin/child", "bin/searched":
        shutil.copy(module(1), here / name)
    (here / "link").symlink_to("a")
    (here / "current").symlink_to("one")

    def edit(name: str, content: bytes = b"2") -> Callable[[], object]:
        return lambda: replace_content(here / name, content)

    def relink(name: str, target: str) -> None:
        (here / name).unlink()
        (here / name).symlink_to(target)

    cases: dict[str, tuple[list[Argument], Callable[[], object]]] = {
        "data file": (["open", "open"], edit("open")),
        "directory descriptor": (["openat", "openat"], edit("data/openat")),
        "raw system call": (["syscall", "syscall"], edit("syscall")),
        "mapped file": (["mmap", "mmap"], edit("mmap")),
        "size": (["stat", "stat"], edit("stat", b"11")),
        "new file": (["access", "new"], lambda: gate.write("new", "")),
        "listing": (["list", "list"], lambda: gate.write("list/b", "")),
        "link": (["readlink", "link"], lambda: relink("link", "ab")),
        "linked directory": (["chdir", "current"], lambda: relink("current", "two")),
        "link in TMPDIR": (["symlink", here / "linked"], edit("linked")),
        "shared library": (["library", ""], edit("lib/librounds.so", library(2).read_bytes())),
        "plugin": (["dlopen", "lib/plugin.so"], edit("lib/plugin.so", library(2).read_bytes())),
        "loader's search": (["dlopen", "searched.so"],
                            lambda: shutil.copy(library(2), here / "first/searched.so")),
        "child": (["exec", "bin/child"], edit("bin/child", module(2).read_bytes())),
        "search of PATH": (["exec", "searched"],
                           lambda: shutil.copy(module(2), here / "first/searched")),
    }
    configure(gate, {"temporary": ["temporary", "file"],
                     **{name: arguments for name, (arguments, _) in cases.items()}})
    first = gate("run").expect(0)
    before = {name: first.counters(name) for name in first.tests}
    assert reused(first) == set() and "not cached" not in first.output

    # A new time stamp and a new inode change nothing.
    (here / "open").unlink()
    gate.write("open", "1")
    assert reused(gate("run").expect(0, "Reused from the cache: 16 of 16 tests.")) == set(before)

    for name, (_, change) in cases.items():
        change()
        run = gate("run").expect(0)
        assert reused(run) == set(before) - {name}
        assert run.counters(name)["Ir"] > before[name]["Ir"] + 100_000, name


def test_arguments_environment_and_settings_are_in_the_key(gate: Gate) -> None:
    def misses(variable: str = "A", a: str = "1", **keys: object) -> bool:
        configure(gate, {"t": ["getenv", variable]}, {"A": a, "B": "1"}, **keys)
        return not reused(gate("run").expect(0))

    assert misses() and not misses()
    assert misses(variable="B") and misses(a="2") and misses(tools=["massif"])
    assert misses(callgrind={"collect_jumps": True})
    assert not misses(reruns=0)


def test_forked_tests_have_their_own_inputs_and_those_of_their_set_up(gate: Gate) -> None:
    for name in "start", "suite", "first", "second":
        gate.write(name, "10000")
    program = build("cached.cpp", *GTEST)
    plain = gate("run", program, "--out", "plain").expect(0)
    cold = gate("run", program, "--cache", "cache").expect(0)
    assert {name: cold.counters(name) for name in cold.tests} == {
        name: plain.counters(name) for name in plain.tests}

    def stored(run: Run) -> object:
        results = run.results
        return ([{**test, "seconds": 0, "reused": 0} for test in
                 results["tests"] + results["setups"]],
                {path: path.read_bytes() for path in run.out.glob("profiles/*/*")})

    measured = stored(cold)
    warm = gate("run", program, "--cache", "cache").expect(0, "4 of 4 tests")
    assert stored(warm) == measured and "Measuring" not in warm.output
    assert json.loads((warm.out / "summary.json").read_text())["reused"] == 4
    assert "Reused from the cache" in (warm.out / "report.md").read_text()

    gate.write("second", "20000")
    assert reused(gate("run", program, "--cache", "cache")) == set(plain.tests) - {"Own.Second"}
    for name, case in ("suite", "Suite.SetUp"), ("start", "Own.Start"):
        gate.write(name, "20000")
        run = gate("run", program, "--cache", "cache", "--filter", f"*::{case}").expect(0)
        assert run.counters(case)["Ir"] > 1.5 * plain.counters(case)["Ir"]


def test_a_forked_set_up_depends_on_what_its_server_has_loaded(gate: Gate) -> None:
    for name in "start", "suite", "first", "second":
        gate.write(name, "10000")
    shutil.copy(library(1), gate.folder / "librounds.so")
    gate.configure([build("cached.cpp", *GTEST, "-Wl,--no-as-needed", library(1))],
                   tools=["callgrind"], env={"LD_LIBRARY_PATH": "."})

    def reuses() -> tuple[bool, int]:
        run = gate("run", "-j", "1", "--cache", "cache").expect(0)
        return bool(run.results["setups"][0].get("reused")), len(reused(run))

    assert [reuses(), reuses()] == [(False, 0), (True, 4)]
    shutil.copy(library(2), gate.folder / "librounds.so")
    assert reuses() == (False, 0)


@pytest.mark.parametrize("arguments, code, reason", [
    (["write", "left"], 0, "which is outside $TMPDIR"),
    (["socket", ""], 0, "t uses the network"),
    (["access", "/proc/1/status"], 0, "t uses /proc/1/status"),
    (["fail", ""], 3, "exit code 1")])
def test_some_results_are_never_cached(gate: Gate, arguments: list[Argument], code: int,
                                       reason: str) -> None:
    configure(gate, {"t": arguments}, {"DIGIT": "1"})
    gate("run").expect(code, reason)
    assert entries(gate) == []


def test_a_result_is_not_reused_if_another_test_then_rewrites_its_input(gate: Gate) -> None:
    uses: dict[str, list[Argument]] = {"reader": ["open", "n"], "writer": ["write", "n"]}
    gate.write("n", "1")
    configure(gate, uses, {"DIGIT": "2"})
    before = gate("run", "--filter", "reader").expect(0).counters("reader")
    run = gate("run").expect(0)
    assert reused(run) == set() and run.counters("reader")["Ir"] > before["Ir"] + 100_000


def test_a_file_that_changes_during_the_run_is_not_cached(gate: Gate) -> None:
    name = uuid.uuid4().hex
    gate.write(name, "1")
    configure(gate, {"t": ["wait", name]})

    def waiting() -> list[Path]:
        return [Path(path) for path in glob.glob(f"/tmp/grindgate-??????/tmp/{name}")]

    with in_background([GRINDGATE, "run"], cwd=gate.folder, stdout=subprocess.PIPE) as process:
        wait_until(waiting, "the test to read its file")
        replace_content(gate.folder / name, b"2")
        waiting()[0].unlink()
        output = process.communicate(timeout=DEADLINE)[0].decode()
    Run(process.returncode, output, gate.folder).expect(0, "which changed during the run")
    assert entries(gate) == []

    # A killed run leaves neither an entry nor a process.
    with in_background([GRINDGATE, "run"], cwd=gate.folder) as process:
        wait_until(waiting, "the test to read its file")
        sandbox = waiting()[0].parents[1]
        process.send_signal(signal.SIGKILL)
    wait_until(lambda: not any(works_in(path, sandbox) for path in Path("/proc").glob("[0-9]*")),
               "the test's process to end")
    shutil.rmtree(sandbox)
    assert entries(gate) == []


def works_in(process: Path, sandbox: Path) -> bool:
    try:
        return (process / "cwd").readlink().is_relative_to(sandbox)
    except OSError:
        return False


def test_a_reused_regression_is_measured_again_and_keeps_its_culprit(gate: Gate) -> None:
    gate.write("n", "1")
    configure(gate, {"t": ["open", "n"]})
    gate("run").expect(0)
    gate("accept").expect(0)
    gate.write("n", "2")
    gate("run").expect(1)
    again = gate("run").expect(1, "Measuring 1 test over budget again")
    assert len(again.tests["t"]["runs"]) == 3 and reused(again) == set()
    configure(gate, {"t": ["open", "n"]}, reruns=0)
    assert reused(gate("run").expect(1, "main", "inputs.c:")) == {"t"}
    gate("show", "t").expect(0, "result * 100000")


def test_an_unsteady_result_is_not_cached(gate: Gate) -> None:
    configure(gate, {"t": ["random", ""]}, budgets=[{"tests": "*", "ir": {"max": 1}}])
    gate("run").expect(1, "t gave different figures in its runs")
    assert entries(gate) == []


def test_runs_share_the_cache_and_a_damaged_entry_is_a_miss(gate: Gate) -> None:
    configure(gate, {name: ["access", name] for name in "abc"})
    with ExitStack() as stack:
        runs = [stack.enter_context(in_background([GRINDGATE, "run", "--out", out],
                                                  cwd=gate.folder)) for out in "xy"]
        assert [run.wait(DEADLINE) for run in runs] == [0, 0]
    cut, edited, _ = entries(gate)
    cut.write_bytes(cut.read_bytes()[:5000])
    edited.write_bytes(edited.read_bytes().replace(b'"Ir": ', b'"Ir":1'))
    assert len(reused(gate("run").expect(0))) == 1
    assert len(reused(gate("run").expect(0))) == 3
    gate("run", "--cache", "grindgate.yml").expect(2, "cannot use grindgate.yml for the cache")


def test_the_merge_base_is_reused(tmp_path: Path) -> None:
    repo = Repo.start(tmp_path / "a project")
    gate = Gate(repo.folder)
    arguments: list[Argument] = ["run", "--against", "main", "--build-command", BUILD,
                                 "--cache", tmp_path / "cache"]
    repo.branch({"README": "text"})
    repo.build()
    assert "Reused" not in gate(*arguments).expect(0).output
    repo.commit({"src/work.c": source(2)})
    repo.build()
    gate(*arguments).expect(1, "Reused from the cache: 1 of 1 test at the merge base.", "spin")
