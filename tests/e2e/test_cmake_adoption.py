"""An outside project adopts grindgate by each method, then passes, accepts and fails."""

import os
import re
import shutil
from pathlib import Path

import pytest

from cmake_projects import MULTI, Project, install
from harness import BUILD, ROOT, check

METHODS = [("package", "Unix Makefiles"), ("package", MULTI), ("fetch", "Ninja")]
if os.environ.get("GRINDGATE_ALL_COMBINATIONS"):
    # For scripts/compat, since with Makefiles grindgate is compiled anew.
    METHODS += [("package", "Ninja"), ("fetch", MULTI), ("subdirectory", "Unix Makefiles")]
CTEST_FAILED = 8
NEST = BUILD.parent.relative_to(ROOT) if ROOT in BUILD.parents else Path()


def repository(folder: Path) -> Path:
    """A git repository of the work tree's sources, committed or not."""
    for part in "cmake", "config", "docs", "src":
        shutil.copytree(ROOT / part, folder / part)
    shutil.copy(ROOT / "CMakeLists.txt", folder)
    (folder / NEST).mkdir(parents=True, exist_ok=True)
    (folder / NEST / ".keep").touch()
    check("git", "init", "-q", "-b", "main", cwd=folder)
    check("git", "add", ".", cwd=folder)
    check("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
          "commit", "-qm", "Sources", cwd=folder)
    return folder


def tool_options(via: str) -> list[str]:
    """For a fetched grindgate, those of the build under test, whose objects ccache then reuses."""
    if via != "fetch":
        return ["-DCMAKE_CXX_FLAGS_RELEASE=-O0"]
    names = ("CMAKE_(?:BUILD_TYPE|CXX_COMPILER|CXX_FLAGS)|GRINDGATE_(?:UNITY|WERROR)|fmt_DIR|"
             "yaml-cpp_DIR")
    cache = (BUILD / "CMakeCache.txt").read_text()
    return ["-D" + entry for entry in re.findall(f"^(?:{names}):.*", cache, re.MULTILINE)]


@pytest.mark.parametrize("via, generator", METHODS)
def test_green_accept_red(
        via: str, generator: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("CCACHE_BASEDIR", str(tmp_path))
    monkeypatch.setenv("CCACHE_NOHASHDIR", "1")
    origin = (install if via == "package" else repository)(tmp_path / "the origin")
    project = Project.copied("gated", tmp_path, generator)
    project.configure(f"-DVIA={via}", f"-DFROM={origin}", f"-DNEST={NEST}",
                      "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache",
                      "-DGRINDGATE_CMAKE_ARGS=" + ";".join(tool_options(via))).expect(0)
    project.make().expect(0)

    assert sorted(project.listed()) == ["grindgate.tool", "grindgate.unit"]
    project.run("cmake", "--install", project.build, "--config", "Debug",
                "--prefix", tmp_path / "staged").expect(0)
    assert not (tmp_path / "staged").exists()

    (project.source / "grindgate.yml").write_text(
        'on_missing: fail\nbudgets:\n  - {tests: "unit::Sum.*", ir: 9M}\n'
        '  - {tests: tool, ir: 9M}\n')
    project.ctest("-L", "grindgate", "-j2").expect(0, "100% tests passed", "out of 2")
    project.make("grindgate-accept").expect(0, "3 added")
    assert project.baseline_ids() == ["tool", "unit::Sum.Empty", "unit::Sum.Large"]

    work = project.source / "work.c"
    work.write_text(work.read_text().replace("sum += 1", "sum += 2, sum -= 1"))
    project.make().expect(0)
    red = project.ctest("-L", "grindgate", "--output-on-failure")
    red.expect(CTEST_FAILED, "1 tests failed out of 2", "unit::Sum.Large", "add_up",
               "--target grindgate-accept")

    report = project.make("grindgate-report")
    assert report.code != 0 and "1 of 3 tests is over budget" in report.output, report.output
    assert sorted(report.tests) == ["Sum.Empty", "Sum.Large", "tool"]
    assert "add_up" in (report.out / "report.md").read_text()

    project.make("grindgate-accept").expect(0, "1 updated, 0 dropped")
    project.make("grindgate-report").expect(0, "All 3 tests are within budget")
