"""Build folders in the config, and Meson."""

import json
from pathlib import Path

import pytest
from git_project import BUILD, Repo, source
from harness import Gate, Run, check, run_command
from history_project import gate as gate_in
from history_project import measure_and_record

MESON = """\
project('p', 'c')
work = executable('work', 'src/work.c')
test('spins', work, args: ['rounds.txt'], workdir: meson.current_source_dir() / 'data',
     suite: 'fast')
test('other', work, suite: 'slow')
"""
MESON_BUILD = "meson setup --buildtype=debugoptimized build && ninja -C build"
SAYS = """\
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  if (getenv("SAYS")) puts(getenv("SAYS"));
  return getenv("CODE") ? atoi(getenv("CODE")) : 0;
}
"""
CTEST_BUILD = BUILD + """
printf 'add_test(%s ./work)\\n' one two > build/CTestTestfile.cmake"""
MIXED = """\
tools: [callgrind]
reruns: 0
on_missing: fail
targets:
  - ctest: build
  - {name: direct, command: [build/work, data/rounds.txt]}
"""


def outcomes(run: Run) -> dict[str, str]:
    return {test["id"]: test["outcome"] for test in run.results["tests"]}


@pytest.fixture
def mixed(tmp_path: Path) -> Repo:
    return Repo.start(tmp_path / "repo", {"grindgate.yml": MIXED}).build(CTEST_BUILD)


def test_init_keeps_the_build_folder_and_its_selection(mixed: Repo) -> None:
    gate_in(mixed, "init", "--ctest", "build", "--ctest-exclude", "^two$", "--config",
            "src/gate.yml").expect(0, "grindgate run --config src/gate.yml")
    for flags in ((), ("--ctest", "build")):
        assert list(gate_in(mixed, "run", "--config", "src/gate.yml", *flags).expect(
            0, "1 unchanged").tests) == ["one"]
    assert gate_in(mixed, "list", "--config", "src/gate.yml", "--ctest", "build", "--ctest-tests",
                   "two").output == "two\n"


def test_a_build_folder_and_a_command_make_one_gate(mixed: Repo) -> None:
    assert gate_in(mixed, "list").output == "direct\none\ntwo\n"
    gate_in(mixed, "doctor").expect(0, "direct: one plain", "two: one plain")
    run = gate_in(mixed, "run").expect(0, "3 new")
    gate_in(mixed, "accept").expect(0)
    # A run of one part does not take the other's tests for missing.
    gate_in(mixed, "run", "direct").expect(0, "1 unchanged")
    gate_in(mixed, "run", "--ctest", "build").expect(0, "2 unchanged")
    assert list(gate_in(mixed, *run.tests["two"]["reproduce"].split()[1:]).tests) == ["two"]
    # What the config leaves out is missing.
    mixed.write({"grindgate.yml": MIXED.replace(" build\n", " {build: build, exclude: two}\n")})
    gate_in(mixed, "run").expect(1, "1 missing")


def test_the_merge_base_is_built_or_recorded_with_the_configs_folder(mixed: Repo) -> None:
    against = ("run", "--against", "main")
    measure_and_record(mixed, build=CTEST_BUILD)
    mixed.branch({"src/work.c": source(2)})
    mixed.build(CTEST_BUILD)
    gate_in(mixed, *against).expect(1, "3 regressed", "recorded results")
    gate_in(mixed, "bisect", "two", "--good", "main", "--build-command", CTEST_BUILD).expect(
        0, "Change src/work.c")
    for config in (MIXED.replace(" build\n", " {build: build, exclude: two}\n"),
                   MIXED + "filter: [one, direct]"):
        mixed.branch({"grindgate.yml": config})
        mixed.build(CTEST_BUILD)
        gate_in(mixed, *against, "--build-command", CTEST_BUILD).expect(
            1, "2 unchanged", "1 missing", "The merge base was built")


@pytest.mark.parametrize("targets, phrase", [
    ("[{ctest: absent}]", "ctest: absent does not exist"),
    ("[{meson: build}]", "meson: build holds no meson-info/intro-tests.json"),
    ("[{ctest: build, timeout: 5}]", 'grindgate.yml:1: "timeout" cannot stand beside "ctest"'),
    ("[{ctest: {exclude: a}}]", "name the build folder"),
    ("[{meson: {build: b, label: a}}]", 'unknown key "label"'),
    ("[{ctest: build}, {ctest: ./build}]", "have a test named one"),
    ("[{ctest: build}, {name: one, command: /bin/true}]", "have a test named one"),
])
def test_a_mistake_in_a_build_folder_is_named(mixed: Repo, targets: str, phrase: str) -> None:
    mixed.write({"grindgate.yml": "targets: " + targets})
    gate_in(mixed, "list").expect(2, phrase)


def test_meson_from_init_to_a_regression(tmp_path: Path) -> None:
    repo = Repo.start(tmp_path / "repo", {"meson.build": MESON, "grindgate.yml": None})
    repo.build(MESON_BUILD)
    assert gate_in(repo, "list", "--meson", "build").output == "other\nspins\n"
    init = gate_in(repo, "init", "--meson", "build", "--meson-suite", "fast").expect(
        0, "with 1 test", "install -y meson")
    repo.commit({})
    repo.branch({"src/work.c": source(2)})
    check("ninja", "-C", "build", cwd=repo.folder)
    gate_in(repo, "run").expect(1, "REGRESSED spins", "spin src/work.c")
    offered = init.output.split("BUILD: ")[1].splitlines()[0]
    run = gate_in(repo, "run", "--meson", "build", "--against", "main", "--build-command", offered)
    assert "--meson build" in run.expect(1, "1 regressed").tests["spins"]["reproduce"]


def test_each_test_ends_as_meson_says(gate: Gate) -> None:
    gate.write("grindgate.yml", "tools: [callgrind]")
    gate.write("says.c", SAYS)
    gate.write("meson.build", """
        project('p', 'c')
        w = executable('says', 'says.c')
        test('passes', w)
        test('fails', w, env: {'CODE': '1'})
        test('skips', w, env: {'CODE': '77'})
        test('twice', w, suite: 'a')
        test('twice', w, suite: 'b', is_parallel: false, timeout: 0)
        foreach name, says : {'ok': '1..1\\nok 1', 'not_ok': '1..1\\nnot ok 1', 'none': '1..0',
                              'todo': '1..1\\nnot ok 1 # TODO', 'bails': 'ok 1\\nBail out!'}
          test('tap_' + name, w, protocol: 'tap', env: {'SAYS': says})
        endforeach""")
    check("meson", "setup", "build", cwd=gate.folder)
    run_command(["meson", "test", "-C", "build"], cwd=gate.folder, capture_output=True)
    log = (gate.folder / "build/meson-logs/testlog.json").read_text().splitlines()
    said = {"OK": "measured", "EXPECTEDFAIL": "measured", "SKIP": "skipped"}
    expected = {test["name"].replace(" / ", "/").removeprefix("p/"):
                said.get(test["result"], "failed") for test in map(json.loads, log)}
    assert outcomes(gate("run", "--meson", "build").expect(3)) == expected
    assert gate("list", "--meson", "build", "--meson-tests", "^t", "--meson-exclude", "tap",
                "--meson-exclude-suite", "a").output == "p:b/twice\n"
    gate("list", "--meson", "build", "--meson-tests", "(").expect(2, "not a regular expression")
    gate("list", "--meson", "build", "--meson-suite", "x").expect(3, "Meson has no such test")
    gate("list", "--meson-suite", "a").expect(2, "need --meson BUILD_DIR")
    gate("list", "--meson", "build", "--ctest", "build").expect(2, "give --ctest or --meson")
