"""run --against, with real git, builds and Valgrind."""

import json
import os
import signal
from pathlib import Path

import pytest

from git_project import BUILD, CONFIG, GIT_ENV, SPIN_LINE, Repo, source
from harness import GRINDGATE, Argument, Gate, Run, in_background, wait_until

CMAKE = "cmake -S . -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo && cmake --build build"
LISTS = """\
cmake_minimum_required(VERSION 3.22)
project(work C)
enable_testing()
add_executable(work src/work.c)
add_test(NAME work COMMAND work ${CMAKE_SOURCE_DIR}/data/rounds.txt)
"""


@pytest.fixture
def repo(tmp_path: Path) -> Repo:
    (tmp_path / "temp").mkdir()
    return Repo.start(tmp_path / "the user's work tree")


def against(repo: Repo, *arguments: Argument, build: str = BUILD, ref: str = "main",
            folder: str = "", **env: str) -> Run:
    temp = repo.folder.parent / "temp"
    run = Gate(repo.folder / folder)("run", "--against", ref, "--build-command", build, *arguments,
                                     env={**GIT_ENV, "TMPDIR": str(temp), **env})
    assert list(temp.iterdir()) == []
    return run


def growth(run: Run) -> float:
    [before] = json.loads((run.out / "base.json").read_text())["tests"]
    return float(run.counters("work")["Ir"] / before["counters"]["Ir"])


def files_in(folder: Path) -> dict[Path, tuple[bytes, int]]:
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*")
            if path.is_file() and "grindgate-out" not in path.parts}


def test_a_regression_is_found_against_the_merge_base_and_nothing_is_touched(repo: Repo) -> None:
    base = repo.git("rev-parse", "main")
    repo.branch({"README": ""})
    repo.git("checkout", "main")
    repo.commit({"src/work.c": source(50)})
    repo.git("checkout", "change")
    repo.write({"src/work.c": source(10), "staged": ""})
    repo.git("add", "staged")
    before = files_in(repo.build().folder)

    # As in a git hook.
    run = against(repo, build=f"{BUILD}; git rm -q grindgate.yml; git stash -q",
                  GIT_DIR=f"{repo.folder}/.git", GIT_INDEX_FILE=f"{repo.folder}/.git/index")
    run.expect(1, f"merge base, {base[:10]}", f"spin src/work.c:{SPIN_LINE}")
    assert 7 < growth(run) < 10 and "grindgate accept" not in run.output
    assert files_in(repo.folder) == before
    [test] = json.loads((run.out / "base.json").read_text())["tests"]
    assert {site["file"] for site in test["sites"] if site["function"] == "spin"} == {"src/work.c"}

    Gate(repo.folder)("compare").expect(1, "merge base")
    Gate(repo.folder)("run").expect(0, "only ceilings")
    assert not (run.out / "base.json").exists()


@pytest.mark.parametrize("name", ["a" * 13, "a" * 40, "short"])
def test_an_unchanged_tree_gives_the_same_figures(repo: Repo, name: str) -> None:
    repo.folder = repo.folder.rename(repo.folder.with_name(name))
    program = "#include <string.h>\nint main(int argc, char** argv) { return !strdup(argv[1]); }"
    repo.commit({"grindgate.yml": "baseline: absent.json", ".gitattributes": "src export-ignore",
                 "src/work.c": program})
    run = against(repo.build(), repo.folder / "build/work", "--", repo.folder / "data/rounds.txt")
    [before] = json.loads((run.expect(0).out / "base.json").read_text())["tests"]
    same_length = name != "short"
    assert (run.counters("work") == before["counters"]) == same_length
    assert ("longer path" not in " ".join(run.output.split())) == same_length


def test_paths_into_the_work_tree_lead_into_the_base(repo: Repo, tmp_path: Path) -> None:
    link = tmp_path / "link"
    link.symlink_to(repo.folder)
    repo.commit({"grindgate.yml": "tools: [callgrind]"})
    repo.branch({"data/rounds.txt": "1000000"})
    repo.write({"build/ignored.h": ""})
    build = f'cd "$WORKSPACE"; {BUILD} -include "$GRINDGATE_WORK_TREE/build/ignored.h" -I{link}/src'
    run = against(repo.build(), "--config", link / "grindgate.yml", link / "build/work", "--",
                  link / "data/rounds.txt", folder="src", build=build, PWD=str(link / "src"),
                  WORKSPACE=str(repo.folder))
    assert 7 < growth(run.expect(1)) < 10


def test_a_passed_library_path_leads_to_the_bases_library(repo: Repo) -> None:
    build = ("mkdir -p build; gcc -O1 -g -shared -fPIC src/work.c -o build/libwork.so;"
             "gcc -Lbuild -lwork -o build/work")
    repo.commit({"grindgate.yml": CONFIG + "pass_env: [LD_LIBRARY_PATH]"})
    repo.branch({"src/work.c": source(10)})
    run = against(repo.build(build), build=build, LD_LIBRARY_PATH=f"/none:{repo.folder}/build")
    assert 7 < growth(run.expect(1)) < 10


def test_ctest_tests_come_from_the_bases_build(repo: Repo) -> None:
    repo.commit({"CMakeLists.txt": LISTS, "grindgate.yml": "tools: [callgrind]"})
    repo.branch({"data/rounds.txt": "1000000"})
    run = against(repo.build(CMAKE), "--ctest", repo.folder / "build", build=CMAKE)
    assert 7 < growth(run.expect(1)) < 10


def test_the_base_has_its_own_submodules_and_tags(repo: Repo, tmp_path: Path) -> None:
    library = Repo.start(tmp_path / "library")
    repo.git("submodule", "add", library.folder.as_uri(), "vendor/library")
    repo.commit({})
    repo.git("tag", "--annotate", "--message", "First", "v1")
    library.commit({"src/work.c": source(10)})
    repo.git("submodule", "update", "--remote")
    repo.branch({})
    build = BUILD.replace("src/", "vendor/library/src/")
    check = '[ "$(git describe --dirty)" = v1 ]; git submodule update --init; '
    assert 7 < growth(against(repo.build(build), build=check + build).expect(1)) < 10


def test_a_partial_clone_fetches_the_bases_files(repo: Repo, tmp_path: Path) -> None:
    repo.branch({"src/work.c": source(10)})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--filter=blob:none", repo.folder.as_uri(), tmp_path / "clone")
    against(Repo(tmp_path / "clone").build(), ref="origin/main").expect(1)


def test_a_failed_build_fails_the_gate_and_is_reported(repo: Repo) -> None:
    run = against(repo.build(), build=f"echo ::error:: no compiler; false | cat\n{BUILD}")
    run.expect(3, "at the merge base: the build command ended with exit code 1")
    assert "no compiler" in (run.out / "report.md").read_text() and "\n::error" not in run.output


def test_a_test_that_fails_at_the_base_is_an_error(repo: Repo) -> None:
    repo.commit({"data/rounds.txt": None})
    repo.write({"data/rounds.txt": "100000"})
    against(repo.build()).expect(3, "work could not be measured at the merge base", "no data")


def test_a_program_may_be_new_or_move_but_not_go_unbuilt(repo: Repo) -> None:
    targets = "tools: [callgrind]\ntargets: [{command: build/moved/work}, {command: build/other}]"
    repo.branch({"grindgate.yml": targets, "src/work.c": source(10)})
    repo.build(f"{BUILD}; mkdir build/moved; cp build/work build/other; mv build/work build/moved")
    against(repo).expect(1, "REGRESSED work", "NEW other", "base's build has no build/other")
    against(repo, build="true").expect(3, "merge base")
    against(repo, "build/other").expect(3, "the build command did not make build/other")
    against(repo, "work").expect(1)
    against(repo, "--filter", "other").expect(0, "NEW other")


@pytest.mark.parametrize("how", ["operand", "config", "wrapped", "link"])
def test_a_program_is_never_compared_with_itself(repo: Repo, tmp_path: Path, how: str) -> None:
    outside = (repo.build().folder / "build").rename(tmp_path / "outside")
    (repo.folder / "build").symlink_to(outside)
    command = {"config": f"{outside}/work", "wrapped": f"[env, {outside}/work]"}.get(how)
    if command:
        repo.write({"grindgate.yml": f"tools: [callgrind]\ntargets: [{{command: {command}}}]"})
    run = against(repo, *[outside / "work"] * (how == "operand"), build=f"ln -s {outside} build")
    run.expect(3, "would be compared with itself")


def test_a_build_may_lie_beside_the_repository(repo: Repo) -> None:
    build = BUILD.replace("build", "../build")
    repo.branch({"src/work.c": source(10), "grindgate.yml": "tools: [callgrind]"})
    assert 7 < growth(against(repo.build(build), "../build/work", build=build).expect(1)) < 10


def test_a_loosened_budget_is_shown(repo: Repo) -> None:
    repo.branch({"src/work.c": source(2),
                 "grindgate.yml": CONFIG + "budgets: [{tests: work, ir: {max_increase: 200%}}]"})
    against(repo.build()).expect(0, "max_increase goes from 2% to 200%", "ACCEPTED work")


def test_an_interrupt_leaves_nothing_behind(repo: Repo, tmp_path: Path) -> None:
    started = tmp_path / "started"
    arguments = ["run", "--against", "main", "--build-command", f"touch {started}; sleep 100"]
    with in_background([GRINDGATE, *arguments], cwd=repo.build().folder,
                       env={**os.environ, "TMPDIR": str(tmp_path / "temp")}) as process:
        wait_until(lambda: started.exists() or process.poll() is not None, "the build to start")
        process.terminate()
        assert process.wait(timeout=50) == -signal.SIGTERM
    assert list((tmp_path / "temp").iterdir()) == []


def test_bad_usage_is_named(repo: Repo, tmp_path: Path) -> None:
    gate = Gate(repo.build().folder)
    gate("run", "--against", "main").expect(2, "needs --build-command")
    gate("run", "--build-command", "make").expect(2, "needs --against")
    against(repo, "--baseline", "b.json").expect(2, "leave out --baseline")
    against(repo, ref="mian").expect(2, '"mian" names no commit')
    against(repo, folder="..", GIT_CEILING_DIRECTORIES=str(tmp_path.parent)).expect(
        2, "no work tree")
    repo.git("checkout", "--orphan", "unrelated")
    repo.commit({})
    against(repo).expect(2, "no commit in common")
