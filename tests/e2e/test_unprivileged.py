"""grindgate works for a user other than root, who cannot write where it is installed."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest
from cmake_projects import install
from git_project import BUILD, GIT_ENV, Repo, source
from harness import GTEST, Gate, Run, build, check

NOBODY = 65534


@pytest.fixture
def gate() -> Iterator[Gate]:
    """An installed grindgate. It avoids pytest's directories, which only their owner can enter."""
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        top.chmod(0o755)
        prefix = install(top / "prefix")
        check("chmod", "-R", "a+rX,a-w", prefix)
        yield Gate(top / "project", prefix / "bin/grindgate", NOBODY if os.geteuid() == 0 else None)
        check("chmod", "-R", "u+w", prefix)


def as_user(gate: Gate, *arguments: str) -> Run:
    """Gives the project's files to the user, and runs grindgate as that user."""
    if gate.user is not None:
        check("chown", "-R", f"{gate.user}:{gate.user}", gate.folder)
    run = gate(*arguments, env={**GIT_ENV, "HOME": str(gate.folder)})
    assert (run.out / "results.json").stat().st_uid != 0, run.output
    return run


def test_run_and_accept(gate: Gate) -> None:
    gate.folder.mkdir()
    shutil.copy(build("kinds.cpp", *GTEST), gate.folder)
    arguments = ("run", "./kinds", "--filter", "*::Suite.Fixture")
    run = as_user(gate, *arguments).expect(0)
    assert run.tests["Suite.Fixture"]["isolation"] == "fork at test"
    assert 300_000 < run.counters("Suite.Fixture")["Ir"] < 305_000
    assert "peak_heap" in run.counters("Suite.Fixture")
    as_user(gate, "accept").expect(0, "1 added")
    as_user(gate, *arguments).expect(0, "1 unchanged")


def test_against_the_merge_base(gate: Gate) -> None:
    repo = Repo.start(gate.folder)
    repo.branch({"src/work.c": source(2)})
    repo.build()
    as_user(gate, "run", "--against", "main", "--build-command", BUILD).expect(1, "spin")


def test_a_ctest_project(gate: Gate) -> None:
    gate.write("work.c", source(1))
    gate.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.22)\nproject(p C)\n"
               "enable_testing()\nadd_executable(work work.c)\nadd_test(NAME work COMMAND work)\n")
    check("cmake", "-B", "build", "-DCMAKE_BUILD_TYPE=RelWithDebInfo", cwd=gate.folder)
    check("cmake", "--build", "build", cwd=gate.folder)
    assert as_user(gate, "run", "--ctest", "build").expect(0).counters("work")["Ir"] > 100_000


def test_a_folder_that_a_test_locks_is_removed(gate: Gate) -> None:
    gate.write("t.cpp", """
        #include <gtest/gtest.h>
        #include <sys/stat.h>
        void lock_a_folder() {
          const std::string folder = testing::TempDir() + "locked";
          ASSERT_EQ(mkdir(folder.c_str(), 0700), 0);
          ASSERT_EQ(mkdir((folder + "/inner").c_str(), 0), 0);
          ASSERT_EQ(chmod(folder.c_str(), 0), 0);
          FILE* file = fopen("folders", "a");
          fprintf(file, "%s\\n", testing::TempDir().c_str());
          fclose(file);
        }
        TEST(Locks, First) { lock_a_folder(); }
        TEST(Locks, Second) { lock_a_folder(); }""")
    check("g++", "-g", "t.cpp", *GTEST, "-o", "t", cwd=gate.folder)
    run = as_user(gate, "run", "./t", "-j", "1").expect(0, "2 tests")
    assert {test["isolation"] for test in run.tests.values()} == {"fork at test"}
    folders = (gate.folder / "folders").read_text().split()
    assert len(folders) == 4 and not any(Path(folder).exists() for folder in folders)
