"""grindgate run --ctest, on the cases that the frameworks' CMake modules discover."""

from pathlib import Path

from cmake_projects import Project
from harness import Gate


def test_cases_are_regrouped_by_binary(gate: Gate, tmp_path: Path) -> None:
    gate.write("grindgate.yml", "tools: [callgrind]\non_missing: fail\n")
    project = Project.copied("suite", tmp_path)
    project.configure("-DCMAKE_CXX_COMPILER_LAUNCHER=ccache").expect(0)
    project.make("unit").expect(0)
    # No label can tell whether the cases of a binary that is not built were wanted.
    gate("run", "--ctest", project.build, "--ctest-label", "slow").expect(3, "doc_NOT_BUILT")
    gate("run", "--ctest", project.build, "--ctest-label", "slow",
         "--ctest-exclude", "_NOT_BUILT").expect(0)

    project.make().expect(0)
    run = gate("run", "--ctest", project.build).expect(0)
    listed = gate("list", *(project.build / name for name in ["catch", "doc", "unit"])).expect(0)
    assert [test["id"] for test in run.results["tests"]] == sorted(
        [*listed.output.splitlines(), "unit::Plain.DISABLED_Fails"])
    assert len(run.results["tests"]) == 10
    skipped = [name for name, test in run.tests.items() if test["outcome"] != "measured"]
    assert skipped == ["Plain.DISABLED_Fails", "Plain.Skips"]
    assert run.tests["Typed/0.Works"]["isolation"] == "fork at test"
    assert not list(project.build.glob("xml/*"))

    gate("accept").expect(0, "8 added")
    assert list(gate("run", "--ctest", project.build, "--ctest-label", "slow").expect(0).tests) == [
        "Slow.HasItsVariable"]
    gate("run", project.build / "unit", "--filter", "*Works*").expect(0, "All 2 tests")

    gate.configure([project.build / "unit"])
    gate("list", "--ctest", project.build).expect(0, "t::Plain.Passes")

    (project.build / "doc").unlink()
    gate("run", "--ctest", project.build, "--ctest-tests", "three").expect(3, "program of three")
