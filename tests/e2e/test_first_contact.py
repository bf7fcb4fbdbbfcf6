"""init and doctor."""

import shutil
from pathlib import Path

import pytest
import yaml
from cmake_projects import install
from git_project import Repo, source
from harness import GRINDGATE, GTEST, Gate, build, check, run_command
from history_project import gate as gate_in


@pytest.mark.quick
def test_init_writes_a_gate_that_passes(gate: Gate) -> None:
    shutil.copy(build("exact.cpp", *GTEST), gate.folder / 'odd: "name"')
    arguments = ("init", 'odd: "name"', "--name", "unit", "--env", "A=b: c", "--",
                 "--gtest_filter=*InBody")
    run = gate(*arguments).expect(0, "with 1 test", "The gate takes about",
                                  "/grindgate@main", "history: true")
    assert "too small" not in run.output and "grindgate_add_tests" not in run.output
    gate("show", "*InBody").expect(0, "instructions")
    gate("run").expect(0, "1 unchanged")
    config = gate.write("grindgate.yml", "mine: [")
    gate(*arguments).expect(2, "grindgate.yml exists; give --force")
    assert config.read_text() == "mine: ["


def test_init_marks_unsteady_and_small_tests(gate: Gate) -> None:
    run = gate("init", build("plain.c"), "--", "unsteady").expect(
        0, "set to warn only: plain: instructions", "% apart)", "This gate cannot fail")
    assert f"{run.counters('plain')['Ir']:,}" in run.output
    (gate.folder / "runs").unlink()
    gate.write("grindgate.yml", (gate.folder / "grindgate.yml").read_text() + "reruns: 0\n")
    gate("run").expect(0, "warnings")
    gate("init", "--force", build("plain.c"), "--", "idle").expect(0, "too small")


def test_init_suggests_cases_for_a_harness_of_the_programs_own(gate: Gate) -> None:
    gate.write("own.c", "volatile int n;\nvoid test_a(void) { ++n; }\n"
               "void test_b(void) { --n; }\nint main(void) { test_a(); test_b(); }\n")
    check("gcc", "-g", "own.c", "-o", "own", cwd=gate.folder)
    line = '    cases: {function: "test_*"}\n'
    assert line in gate("init", "own").expect(0, "own has 2 such functions").output
    config = (gate.folder / "grindgate.yml").read_text()
    gate.write("grindgate.yml", config.replace("    command:", line + "    command:"))
    assert gate("list").output == "own::test_a\nown::test_b\n"


def test_init_warns_of_an_interpreter(gate: Gate) -> None:
    gate("init", "perl", "--name", "direct", "--", "-e1").expect(
        0, "These run an interpreter", "direct: perl", "This gate cannot fail")
    script = f'#!/usr/bin/env perl\nsystem("{build("plain.c")}", "idle");'
    gate.write("check.pl", script).chmod(0o755)
    gate("init", "--force", "./check.pl").expect(0, "check.pl: perl")


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_the_hints_of_init_gate_when_pasted(tmp_path: Path, generator: str) -> None:
    lists = ("cmake_minimum_required(VERSION 3.22)\nproject(p C)\n"
             "add_executable(the_target src/work.c)\n"
             "set_target_properties(the_target PROPERTIES OUTPUT_NAME other-name)\n")
    repo = Repo.start(tmp_path / "repo", {
        "CMakeLists.txt": lists, "grindgate.yml": None, 'data/a "$b".txt': "200000"})
    repo.build(f"cmake -B build -G '{generator}' -DCMAKE_BUILD_TYPE=Debug && cmake --build build")
    output = gate_in(repo, "init", "build/other-name", "--name", "unit", "--config", "data/g.yml",
                     "--", 'data/a "$b".txt').expect(
        0, "grindgate_add_tests(the_target NAME unit", "A test fails once that code grows by 2."
    ).output

    steps = yaml.safe_load(output[output.index("  name: grindgate"):])["jobs"]["gate"]
    repo.commit({})
    repo.branch({"src/work.c": source(2),
                 "CMakeLists.txt": lists + output.split("CMakeLists.txt:")[1].split("\n\n")[0]})
    repo.build(f"cmake -B build '-DCMAKE_PREFIX_PATH={install(tmp_path / 'prefix')}' && "
               "cmake --build build")
    ctest = run_command(["ctest", "-L", "grindgate", "--output-on-failure"],
                        cwd=repo.folder / "build", capture_output=True)
    assert ctest.returncode != 0 and "REGRESSED  unit" in ctest.stdout, ctest.stdout
    gate_in(repo, "run", "--config", steps["steps"][-1]["with"]["config"], "--against", "main",
            "--build-command", steps["env"]["BUILD"]).expect(1, "REGRESSED unit")


def test_init_writes_nothing_where_nothing_was_measured(gate: Gate) -> None:
    gate("init", build("plain.c", "-static")).expect(3, "link without -static")
    assert not list(gate.folder.glob("grindgate.*"))


def test_doctor_gives_the_fix_for_each_problem(gate: Gate) -> None:
    gate("doctor", build("exact.cpp", *GTEST)).expect(0, "5 GoogleTest cases", "No problem found")
    gate("doctor", build("plain.c", "-static"), "absent", "--valgrind", "/absent").expect(
        3, "apt-get install valgrind", "link without -static", "build it first", "3 problems")


def test_doctor_finds_a_missing_probe(gate: Gate) -> None:
    alone = shutil.copy(GRINDGATE, gate.folder)
    assert "install grindgate whole" in check("sh", "-c", '! "$0" doctor', alone, cwd=gate.folder)
