"""Configures, builds and tests CMake projects the way a user does."""

import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import BUILD, ROOT, Argument, Run, check, run_command

MULTI = "Ninja Multi-Config"


def install(prefix: Path) -> Path:
    """Installs the build under test, and then moves the prefix to where it is wanted."""
    first = prefix.with_name("first prefix")
    check("cmake", "--install", BUILD, "--prefix", first)
    return first.rename(prefix)


@dataclass
class Project:
    """A source folder, with its build folder beside it."""

    source: Path
    generator: str = "Ninja"

    @classmethod
    def copied(cls, name: str, folder: Path, generator: str = "Ninja") -> "Project":
        shutil.copytree(ROOT / "tests/e2e/projects" / name, folder / "the source")
        return cls(folder / "the source", generator)

    @classmethod
    def written(cls, lists: str, folder: Path, generator: str = "Ninja") -> "Project":
        project = cls(folder / "the source", generator)
        project.source.mkdir()
        (project.source / "CMakeLists.txt").write_text(
            f"cmake_minimum_required(VERSION 3.22)\nproject(p NONE)\nenable_testing()\n{lists}")
        return project

    @property
    def build(self) -> Path:
        return self.source.with_name("the build")

    @property
    def out(self) -> Path:
        return self.build / "grindgate-out" / ("Debug" if self.generator == MULTI else "")

    def run(self, *arguments: Argument, out: str = "") -> Run:
        done = run_command(arguments, cwd=self.source.parent, stdout=subprocess.PIPE,
                           stderr=subprocess.STDOUT)
        return Run(done.returncode, done.stdout, self.out / out)

    def configure(self, *options: str) -> Run:
        return self.run("cmake", "-S", self.source, "-B", self.build, "-G", self.generator,
                        *options)

    def make(self, target: str = "all") -> Run:
        return self.run("cmake", "--build", self.build, "--config", "Debug", "-j2",
                        "--target", target, out="report")

    def ctest(self, *options: str) -> Run:
        return self.run("ctest", "--test-dir", self.build, "-C", "Debug", *options)

    def listed(self) -> dict[str, Any]:
        """CTest's tests by name, each as its properties and its "command"."""
        listing = json.loads(check("ctest", "-C", "Debug", "--show-only=json-v1", cwd=self.build))
        return {test["name"]: {"command": test.get("command"),
                               **{one["name"]: one["value"] for one in test["properties"]}}
                for test in listing["tests"]}

    def baseline_ids(self, name: str = "grindgate.baseline.json") -> list[str]:
        return [test["id"] for test in json.loads((self.source / name).read_text())["tests"]]
