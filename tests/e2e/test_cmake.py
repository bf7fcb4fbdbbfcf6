"""The arguments, options and build targets of the CMake module, with an installed grindgate."""

import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

import pytest

from cmake_projects import MULTI, Project, install
from harness import ROOT, build

Maker = Callable[..., Project]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return install(tmp_path_factory.mktemp("installed") / "moved prefix")


@pytest.fixture
def project_with(prefix: Path, tmp_path: Path) -> Maker:
    """Makes a project whose executables "a" and "b" save how they were started in seen.txt."""
    def make(lists: str, generator: str = "Ninja") -> Project:
        start = f'find_package(grindgate REQUIRED PATHS "{prefix}" NO_DEFAULT_PATH)\n'
        for name in "ab":
            program = shutil.copy(build("witness.c"), tmp_path / name)
            start += (f"add_executable({name} IMPORTED)\n"
                      f'set_property(TARGET {name} PROPERTY IMPORTED_LOCATION "{program}")\n')
        return Project.written(start + lists, tmp_path, generator)
    return make


def test_arguments_reach_the_test_as_they_were_written(project_with: Maker) -> None:
    project = project_with(r"""
        file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/work here")
        grindgate_add_tests(a ARGS "" "a b" "c;d" "[" "\${e}" "\"f\\" --help $<UPPER_CASE:g>
          ENVIRONMENT "WITNESS=h;i=j" WORKING_DIRECTORY "work here" LABELS one two TIMEOUT 77)""")
    project.configure().expect(0)
    project.ctest("--output-on-failure").expect(0)
    assert (project.build / "work here/seen.txt").read_text().splitlines() == [
        "WITNESS=h;i=j", "", "a b", "c;d", "[", "${e}", '"f\\', "--help", "G"]
    gate = project.listed()["grindgate.a"]
    assert gate["LABELS"] == ["grindgate", "one", "two"]
    assert gate["RUN_SERIAL"]
    assert gate["command"][gate["command"].index("--timeout") + 1] == "77"


def test_a_filter_names_cases_or_whole_ids(project_with: Maker) -> None:
    project = project_with('grindgate_add_tests(a NAME n FILTER "Sum.*" "n::Big")')
    project.configure().expect(0)
    arguments = project.listed()["grindgate.n"]["command"]
    assert [arguments[i + 1] for i, flag in enumerate(arguments) if flag == "--filter"] == [
        "*::Sum.*", "n::Big"]


def test_totals_reach_cdash(project_with: Maker) -> None:
    project = project_with("include(CTest)\ngrindgate_add_tests(a)")
    project.configure().expect(0)
    project.ctest("-T", "Test").expect(0)
    [xml] = project.build.glob("Testing/*/Test.xml")
    values = {one.get("name"): one.findtext("Value")
              for one in ElementTree.parse(xml).iter("NamedMeasurement")}
    [test] = json.loads((project.out / "gates/a/results.json").read_text())["tests"]
    assert values["measured_tests"] == "1"
    assert values["ir"] == str(test["counters"]["Ir"])
    assert values["peak_heap"] == str(test["counters"]["peak_heap"])


def test_only_fresh_results_are_accepted_or_reported(project_with: Maker, tmp_path: Path) -> None:
    project = project_with("grindgate_add_tests(a)\ngrindgate_add_tests(b)")
    project.configure().expect(0)
    project.make("grindgate-accept").expect(1, "nothing to accept")
    project.ctest().expect(0)
    project.make("grindgate-accept").expect(0, "2 added")

    (tmp_path / "b").touch()
    project.make("grindgate-report").expect(1, "b, which was built again", "missing results")
    project.make("grindgate-accept").expect(0, "b has no results", "0 dropped")
    assert project.baseline_ids() == ["a", "b"]


def test_gates_may_have_files_of_their_own(project_with: Maker) -> None:
    project = project_with("""
        grindgate_add_tests(a CONFIG "sub folder/tight.yml")
        grindgate_add_tests(a NAME again BASELINE own.json)""")
    (project.source / "sub folder").mkdir()
    (project.source / "sub folder/tight.yml").write_text("budgets: [{tests: a, ir: 100}]")
    project.configure().expect(0)
    project.ctest("--output-on-failure").expect(
        8, "over budget", "own.json does not exist", "2 tests failed")
    project.make("grindgate-accept").expect(0)
    assert project.baseline_ids("sub folder/grindgate.baseline.json") == ["a"]
    assert project.baseline_ids("own.json") == ["again"]
    project.make("grindgate-report").expect(1, "over budget", "within budget")
    assert (project.out / "report-again/report.html").exists()


def test_a_missing_valgrind_fails_the_test(
        project_with: Maker, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    project = project_with("grindgate_add_tests(a)")
    (tmp_path / "bin").mkdir()
    for tool in "cmake", "ctest", "ninja":
        (tmp_path / "bin" / tool).symlink_to(os.path.realpath(shutil.which(tool) or tool))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.delenv("CMAKE_PREFIX_PATH", raising=False)
    project.configure("-DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF").expect(0, "GRINDGATE_ENABLE=OFF")
    assert "valgrind" in project.ctest("--output-on-failure").expect(8).output.lower()


def test_switched_off_it_adds_and_builds_nothing(tmp_path: Path) -> None:
    project = Project.written(
        f'add_subdirectory("{ROOT}" grindgate)\ngrindgate_add_tests(a FILTER x)', tmp_path)
    project.configure("-DGRINDGATE_ENABLE=OFF").expect(0)
    project.make().expect(0, "no work to do")
    assert project.listed() == {}


def test_ctest_without_a_configuration_does_not_pass(project_with: Maker) -> None:
    project = project_with("grindgate_add_tests(a)", MULTI)
    project.configure().expect(0)
    project.run("ctest", "--test-dir", project.build, "-L", "grindgate").expect(8, "-C <config>")
    assert list(project.listed()) == ["grindgate.a"]


@pytest.mark.parametrize("lists, code, message", [
    ("grindgate_add_tests(c)", 1, 'there is no target "c"'),
    ("add_library(c INTERFACE)\ngrindgate_add_tests(c)", 1, '"c" is not an executable'),
    ("grindgate_add_tests(a b)", 1, 'unknown argument "b"'),
    ("grindgate_add_tests(a CONFIG)", 1, "CONFIG needs a value"),
    ("grindgate_add_tests(a NAME ../x)", 1, 'NAME "../x" must be a word'),
    ("grindgate_add_tests(a)\ngrindgate_add_tests(a)", 1, "another NAME"),
    ("grindgate_add_tests(a)\nunset(CMAKE_TESTING_ENABLED)", 0, "without enable_testing()"),
])
def test_misuse_is_named(project_with: Maker, lists: str, code: int, message: str) -> None:
    project_with(lists).configure().expect(code, message)
