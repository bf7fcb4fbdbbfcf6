"""init and doctor."""

import shutil

import pytest
from harness import GRINDGATE, GTEST, Gate, build, check


@pytest.mark.quick
def test_init_writes_a_gate_that_passes(gate: Gate) -> None:
    shutil.copy(build("exact.cpp", *GTEST), gate.folder / 'odd: "name"')
    arguments = ("init", 'odd: "name"', "--name", "unit", "--env", "A=b: c", "--",
                 "--gtest_filter=*InBody")
    run = gate(*arguments).expect(0, "with 1 test", "The gate takes about",
                                  "grindgate_add_tests(unit)", "uses: OWNER/grindgate",
                                  "history: true")
    assert "too small" not in run.output
    gate("run").expect(0, "1 unchanged")
    config = gate.write("grindgate.yml", "mine: [")
    gate(*arguments).expect(2, "grindgate.yml exists; give --force")
    assert config.read_text() == "mine: ["


def test_init_marks_unsteady_and_small_tests(gate: Gate) -> None:
    gate("init", build("plain.c"), "--", "unsteady").expect(0, "set to warn only: plain")
    (gate.folder / "runs").unlink()
    gate.write("grindgate.yml", (gate.folder / "grindgate.yml").read_text() + "reruns: 0\n")
    gate("run").expect(0, "warnings")
    gate("init", "--force", build("plain.c"), "--", "idle").expect(0, "too small")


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
