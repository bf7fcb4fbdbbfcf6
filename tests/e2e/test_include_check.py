"""The build enforces which folder of src/ may include which."""

import shutil
from pathlib import Path

import pytest
from cmake_projects import Project
from harness import ROOT, check


@pytest.fixture(scope="module")
def project(tmp_path_factory: pytest.TempPathFactory) -> Project:
    """A configured copy of grindgate's sources."""
    copy = Project(tmp_path_factory.mktemp("includes") / "source")
    for part in "cmake", "config", "docs", "src":
        shutil.copytree(ROOT / part, copy.source / part)
    shutil.copy(ROOT / "CMakeLists.txt", copy.source)
    copy.configure().expect(0)
    return copy


def test_every_folder_is_checked(project: Project) -> None:
    commands = check("ninja", "-C", project.build, "-t", "commands")
    folders = [path for path in (project.source / "src").iterdir() if path.is_dir()]
    assert folders and [path for path in folders if f"-DFOLDER={path} " not in commands] == []


@pytest.mark.parametrize("folder, include, error", [
    ("util", '"model/metrics.h"', "util/ may not use model/"),
    ("util", '"../model/metrics.h"', "util/ may not use ../"),
    ("util", "<CLI/CLI.hpp>", "util/ may not use CLI/"),
    ("probe", '"util/text.h"', "probe/ may not use util/")])
def test_a_forbidden_include_fails_the_build(
        project: Project, folder: str, include: str, error: str) -> None:
    target = f"src/{folder}/includes.checked"
    project.make(target).expect(0)
    header: Path = project.source / "src" / folder / "added.h"
    header.write_text(f"#include {include}\n")
    try:
        # A failed check must not leave a file that lets the next build pass.
        for _ in range(2):
            project.make(target).expect(1, "added.h", error)
    finally:
        header.unlink()
