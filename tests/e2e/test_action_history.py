"""The action with `history: true`, and its result cache."""

import json
from collections.abc import Iterator
from pathlib import Path

import pytest

from git_project import BUILD, Repo, source
from history_project import records_in
from mock_github import serve
from runner import Event, Job, Runner, pull_request

PUSH = Event("push", "refs/heads/main", {})


@pytest.fixture
def runner(tmp_path: Path) -> Iterator[Runner]:
    with serve() as github:
        yield Runner(tmp_path, github)


@pytest.fixture
def origin(tmp_path: Path) -> Repo:
    return Repo.start(tmp_path / "origin")


def job_for(runner: Runner, origin: Repo, event: Event, **inputs: str) -> Job:
    return runner(runner.checkout(origin, event.ref).build(), event, history="true", **inputs)


def test_a_push_records_and_a_pull_request_only_reads(runner: Runner, origin: Repo) -> None:
    origin.branch({"src/work.c": source(10)})
    event = pull_request(origin)
    assert job_for(runner, origin, event).expect("error").says("error", "has no history")

    job = job_for(runner, origin, PUSH).expect("passed")
    assert (runner.artifacts / "grindgate/history.html").exists()
    assert "To start the gate" not in job.summary
    job = job_for(runner, origin, event, base_build_command="false").expect("regressed")
    assert job.says("notice", "recorded results") and "`spin`" in job.summary
    job_for(runner, origin, Event("push", "refs/heads/change", {})).expect("regressed")
    work = runner.checkout(origin, "change")
    runner(work, Event("workflow_run", PUSH.ref, {}), history="true",
           results=str(runner.artifacts / "grindgate")).expect("regressed")
    assert len(records_in(origin)) == 1

    # A regression that was merged anyway is recorded too.
    origin.git("branch", "--force", "main", "change")
    job_for(runner, origin, PUSH, base_build_command=BUILD).expect("regressed")
    assert len(records_in(origin)) == 2


def test_each_job_of_a_matrix_has_its_own_record(runner: Runner, origin: Repo) -> None:
    for name in "debug", "release":
        job_for(runner, origin, PUSH, name=name).expect("passed")
    assert len(records_in(origin)) == 2


def test_a_refused_push_is_a_warning(runner: Runner, origin: Repo) -> None:
    origin.git("config", "receive.hideRefs", "refs/grindgate")
    assert job_for(runner, origin, PUSH).expect("passed").says("warning", "contents: write")
    assert job_for(runner, origin, PUSH, baseline="b.json").says("error", "not both")


def test_results_are_cached_between_runs_and_unchanged_profiles_stay_out(
        runner: Runner, origin: Repo) -> None:
    work = runner.checkout(origin, "main").build()
    artifact = runner.artifacts / "grindgate"

    def is_reused(**inputs: str) -> bool:
        runner.env["GITHUB_RUN_ID"] = str(len(list(runner.cache.glob("*"))))
        runner(work, PUSH, history="true", **inputs).expect("passed")
        return "reused" in json.loads((artifact / "results.json").read_text())["tests"][0]

    assert not is_reused() and list(artifact.glob("profiles/*"))
    assert is_reused(base_build_command="false") and not list(artifact.glob("profiles/*"))
    assert not is_reused(cache="false", args="--keep-profiles all")


def test_the_joining_job_records_and_shards_read_their_part(runner: Runner, origin: Repo) -> None:
    targets = ", ".join(f"{{name: {name}, command: [build/work, data/{name}]}}" for name in "abcd")
    origin.commit({"grindgate.yml": f"tools: [callgrind]\ntargets: [{targets}]",
                   **{f"data/{name}": "50000" for name in "abcd"}})

    def join(event: Event) -> Job:
        for i in (1, 2):
            job_for(runner, origin, event, shard=f"{i}/2")
        return job_for(runner, origin, event, name="joined", results="\n".join(
            str(runner.artifacts / f"grindgate-shard-{i}") for i in (1, 2)))

    join(PUSH).expect("passed")
    assert len(records_in(origin)) == 1
    origin.branch({"data/c": "500000"})
    assert "1 regressed, 3 unchanged" in join(pull_request(origin)).expect("regressed").summary
