"""The action from checkout to verdict, with real git, builds and Valgrind."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import pytest

from git_project import BUILD, CONFIG, SPIN_LINE, Repo, source
from harness import Gate, check
from mock_github import TOKEN, serve
from runner import COMMAND_FILES, Event, Job, Runner, commands_in, pull_request

BASELINE = "grindgate.baseline.json"
SLOWER: dict[str, str | None] = {"src/work.c": source(10)}


@pytest.fixture
def runner(tmp_path: Path) -> Iterator[Runner]:
    with serve() as github:
        yield Runner(tmp_path, github)


@pytest.fixture
def origin(tmp_path: Path) -> Repo:
    return Repo.start(tmp_path / "origin")


def job_for(runner: Runner, origin: Repo, event: Event, **inputs: str) -> Job:
    """Checks out one commit, builds it and uses the action, which must leave no trace there."""
    work = runner.checkout(origin, event.ref).build()
    job = runner(work, event, **inputs)
    assert work.git("status", "--porcelain", "--ignored") == "!! build/"
    return job


def accept(runner: Runner, origin: Repo, job: Job, branch: str) -> None:
    """Follows the report's advice on a branch, with the artifact as if it were downloaded."""
    advice = re.search(r"gh run download 42 .* --name (\S+) --dir (\S+) && grindgate (.*)",
                       job.summary)
    assert advice, job.summary
    origin.git("checkout", branch)
    Gate(origin.folder)(*advice[3].replace(advice[2], str(runner.artifacts / advice[1])).split())
    origin.commit({})


def test_a_stored_baseline_from_the_first_run_to_an_accepted_regression(
        runner: Runner, origin: Repo) -> None:
    origin.branch({"README": "first"})
    job = job_for(runner, origin, pull_request(origin)).expect("passed")
    assert job.says("notice", f"There is no {BASELINE} yet") and runner.github.comments == []
    accept(runner, origin, job, "main")
    offered = runner.artifacts / "grindgate" / BASELINE
    assert offered.read_text() == (origin.folder / BASELINE).read_text()

    origin.branch({"README": "second"})
    job = job_for(runner, origin, pull_request(origin)).expect("passed")
    assert commands_in(job.log) == [] and runner.github.comments == [] and not offered.exists()
    assert job.outputs["regressions"] == "0" and job.summary.startswith("## ✅")

    origin.branch(SLOWER)
    job = job_for(runner, origin, pull_request(origin)).expect("regressed")
    assert job.annotations("error")[0].properties == {
        "file": "src/work.c", "line": str(SPIN_LINE), "title": "grindgate: Over budget: spin"}
    assert job.outputs["regressions"] == "1" and "`spin`" in job.summary
    assert job.summary in runner.github.comments[0]["body"]
    assert ElementTree.parse(job.outputs["junit"]).getroot().get("failures") == "1"
    assert all(Path(job.outputs[name]).exists() for name in ("results", "markdown", "html"))

    accept(runner, origin, job, "change")
    job = job_for(runner, origin, pull_request(origin)).expect("passed")
    assert job.annotations("warning")[0].properties["title"] == "grindgate: Accepted: spin"
    [comment] = runner.github.comments
    assert "✅" in comment["body"] and "pass only because the baseline" in comment["body"]


def test_a_pull_request_is_compared_with_what_it_was_merged_into(
        runner: Runner, origin: Repo) -> None:
    fork_point = origin.git("rev-parse", "main")
    origin.branch({"README": ""})
    origin.git("checkout", "main")
    tip = origin.commit(SLOWER)
    event = pull_request(origin)
    job = job_for(runner, origin, event, base_build_command=BUILD).expect("passed")
    assert job.says("notice", tip[:10]) and runner.github.comments == []

    event.ref = "change"
    job = job_for(runner, origin, event, base_build_command=BUILD).expect("passed")
    assert job.says("notice", fork_point[:10])


@pytest.mark.parametrize("case", ["pull_request", "merge_group", "push", "branch", "manual"])
def test_each_event_finds_its_base(runner: Runner, origin: Repo, case: str) -> None:
    base = origin.git("rev-parse", "main")
    first = origin.branch(SLOWER)
    if case != "manual":
        origin.commit({"README": ""})
    on_main = {"repository": {"default_branch": "change"}}
    event = {
        "pull_request": pull_request(origin),
        "merge_group": Event("merge_group", "change", {"merge_group": {"base_sha": base}}),
        "push": Event("push", "refs/heads/change", {"before": base, **on_main}),
        "branch": Event("push", "refs/heads/change", {"before": first}),
        "manual": Event("workflow_dispatch", "refs/heads/change", on_main),
    }[case]
    job = job_for(runner, origin, event, base_build_command=BUILD).expect("regressed")
    assert job.says("notice", base[:10]) and "grindgate accept" not in job.summary
    assert "Grindgate-Accept: work" in job.summary
    assert len(runner.github.comments) == (case == "pull_request")


@pytest.mark.parametrize("build", ["", BUILD])
def test_shards_are_joined_into_one_verdict(runner: Runner, origin: Repo, build: str) -> None:
    def config(*names: str) -> str:
        targets = [{"name": name, "command": ["build/work", f"data/{name}"]} for name in names]
        return json.dumps({"tools": ["callgrind"], "targets": targets})

    origin.commit({"grindgate.yml": config(*"bcd"), **{f"data/{name}": "50000" for name in "abcd"}})
    if not build:
        gate = Gate(origin.build().folder)
        gate("run").expect(0)
        gate("accept").expect(0)
        origin.commit({})
    origin.branch({"grindgate.yml": config(*"abcd"), "data/c": "500000"})
    event = pull_request(origin)
    shards = [job_for(runner, origin, event, shard=f"{i}/2", base_build_command=build)
              for i in (1, 2)]
    assert sorted(job.outputs["verdict"] for job in shards) == ["passed", "regressed"]
    assert runner.github.requests == []

    work = runner.checkout(origin, event.ref)
    shutil.copytree(runner.artifacts, work.folder / "shards")
    job = runner(work, event, results="shards").expect("regressed")
    tally = "1 regressed, 3 unchanged" if build else "1 regressed, 1 new, 2 unchanged"
    assert tally in runner.github.comments[0]["body"]
    Gate(work.folder)("accept", "--from", runner.artifacts / "grindgate").expect(0)

    shutil.rmtree(work.folder / "shards/grindgate-shard-2")
    job = runner(work, event, results="shards", fail_on_regression="false").expect("error")
    assert job.says("error", "missing shard 2/2")


def test_tests_and_the_bases_build_see_no_token_and_give_no_commands(
        runner: Runner, origin: Repo, tmp_path: Path) -> None:
    program = """#include <stdio.h>
        extern char** environ;
        int main() {
          puts("::add-mask::x\\n  ::stop-commands::x\\rx ##[error]x\\r::set-output name=a::b");
          while (*environ) printf("%s ", *environ++);
          return 1;
        }"""
    origin.commit({"src/work.c": program, "grindgate.yml": CONFIG + 'pass_env: ["*"]'})
    origin.branch({})
    runner.env = {"GITHUB_TOKEN": TOKEN, "GH_TOKEN": TOKEN}
    job = job_for(runner, origin, pull_request(origin),
                  base_build_command=f"env > {tmp_path}/env; {BUILD}; build/work").expect("error")
    [test] = json.loads(Path(job.outputs["results"]).read_text())["tests"]
    for seen in (test["output"], (tmp_path / "env").read_text()):
        assert "CI=true" in seen and TOKEN not in seen
        assert not any(f"{name}=" in seen for name in COMMAND_FILES)
    assert {command.name for command in commands_in(job.log)} == {"error"}


def give_away(runner: Runner, work: Repo) -> Repo:
    """Makes the checkout another user's, as it is for a job in a container."""
    if os.geteuid() == 0:
        check("chown", "-R", "65534", work.folder)
    else:
        # Only root can do that. This is git's own way to pretend it.
        runner.env = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    return work


def test_a_job_in_a_container_has_its_base_its_review_and_its_history(
        runner: Runner, origin: Repo) -> None:
    def job_in_container(event: Event, **inputs: str) -> Job:
        work = runner.checkout(origin, event.ref).build()
        return runner(give_away(runner, work), event, **inputs)

    def accept_and_commit() -> None:
        gate = Gate(origin.build().folder)
        gate("run")
        gate("accept").expect(0)
        origin.commit({})

    job = job_in_container(Event("push", "refs/heads/main", {}), history="true").expect("passed")
    assert not job.annotations("warning") and origin.git("for-each-ref", "refs/grindgate")
    accept_and_commit()
    origin.branch(SLOWER)
    accept_and_commit()
    event = pull_request(origin)
    job_in_container(event).expect("passed")
    assert "pass only because the baseline" in runner.github.comments[0]["body"]
    job_in_container(event, base_build_command=BUILD).expect("regressed")


def test_binaries_are_globs_from_the_working_directory(runner: Runner, origin: Repo) -> None:
    origin.branch({"sub folder/ci.yml": "tools: [callgrind]"})
    job = job_for(runner, origin, pull_request(origin), binaries="../build/w*\n", config="ci.yml",
                  working_directory="sub folder", baseline="gcc.json",
                  args="--name 'two words' -- ../data/rounds.txt").expect("error")
    assert job.says("error", "gcc.json does not exist")
    assert "cd sub\\ folder/ && grindgate accept" in job.summary
    offered = json.loads((runner.artifacts / "grindgate" / BASELINE).read_text())
    assert [test["id"] for test in offered["tests"]] == ["two words"]


def test_build_dir_takes_the_tests_from_ctest(runner: Runner, origin: Repo) -> None:
    origin.branch({"grindgate.yml": "tools: [callgrind]\nbudgets: [{tests: listed, ir: 1000}]",
                   "tests/CTestTestfile.cmake": "add_test(listed ../build/work)"})
    job_for(runner, origin, pull_request(origin), build_dir="tests").expect("regressed")


def test_build_dir_takes_the_tests_from_meson(runner: Runner, origin: Repo) -> None:
    origin.branch({"grindgate.yml": "tools: [callgrind]\nbudgets: [{tests: listed, ir: 1000}]",
                   "meson.build": "project('p', 'c')\n"
                                  "test('listed', executable('w', 'src/work.c'))"})
    event = pull_request(origin)
    work = runner.checkout(origin, event.ref).build("meson setup build && ninja -C build")
    runner(work, event, build_dir="build").expect("regressed")
