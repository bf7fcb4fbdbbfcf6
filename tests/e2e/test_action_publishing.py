"""What the action does with a verdict. Stored results stand in for measuring."""

import re
import shutil
import socket
import time
from collections.abc import Iterator
from pathlib import Path

import pytest

from git_project import Repo, stored
from harness import BUILD, GRINDGATE, Gate, check, run_command
from sample_results import hostile_run, measured, store
from mock_github import BOT, PERSON, GitHub, Reply, serve
from runner import Event, Job, Runner, commands_in, pull_request

MARKER = "<!-- grindgate: grindgate -->"


class Pull:
    """A pull request whose base branch has a baseline of 100,000 instructions."""

    def __init__(self, folder: Path, github: GitHub) -> None:
        origin = Repo.start(folder / "origin",
                            {"grindgate.yml": None, "grindgate.baseline.json": stored(a=100_000)})
        origin.branch({"README": "text"})
        self.github, self.runner, self.event = github, Runner(folder, github), pull_request(origin)
        self.work = self.runner.checkout(origin, self.event.ref)

    def run(self, ir: int = 200_000, **inputs: str) -> Job:
        self.work.write({"stored/results.json": stored(a=ir)})
        return self.join(**inputs)

    def join(self, **inputs: str) -> Job:
        return self.runner(self.work, self.event, **{"results": "stored", **inputs})


@pytest.fixture
def pull(tmp_path: Path) -> Iterator[Pull]:
    with serve() as github:
        yield Pull(tmp_path, github)


def test_one_comment_starts_when_something_moves_and_is_then_kept_current(pull: Pull) -> None:
    pull.run(100_000).expect("passed")
    assert pull.github.comments == []
    pull.run(200_000).expect("regressed")
    [comment] = pull.github.comments
    assert comment["body"].startswith(f"{MARKER}\n## ❌")
    assert pull.event.payload["pull_request"]["head"]["sha"] in comment["body"]
    pull.run(100_000).expect("passed")
    assert pull.github.comments == [comment] and comment["body"].startswith(f"{MARKER}\n## ✅")


def test_comment_and_name_inputs(pull: Pull) -> None:
    pull.run(comment="False").expect("regressed")
    assert pull.github.requests == []
    pull.run(100_000, comment="always", name="gcc-12").expect("passed")
    pull.run(50_000, name="gcc").expect("passed")
    assert [comment["body"].split("\n")[0] for comment in pull.github.comments] == [
        "<!-- grindgate: gcc-12 -->", "<!-- grindgate: gcc -->"]
    assert (pull.runner.artifacts / "gcc-12/report.html").exists()


@pytest.mark.parametrize("owner, other", [(BOT, PERSON), (PERSON, BOT)])
def test_its_own_comment_is_found_on_the_second_page(
        pull: Pull, owner: dict[str, str], other: dict[str, str]) -> None:
    github = pull.github
    github.owner = owner
    github.add(f"{MARKER} pasted", other)
    github.add(f"> {MARKER} quoted", owner)
    for _ in range(120):
        github.add("chat", other)
    ours = github.add(f"{MARKER}\nold", owner)
    pull.run().expect("regressed")
    assert github.requests[-2][1].endswith("page=2") and github.count("POST") == 0
    assert [comment for comment in github.comments if "❌" in comment["body"]] == [ours]


@pytest.mark.parametrize("ir, verdict", [(50_000, "passed"), (200_000, "regressed")])
def test_a_read_only_token_is_a_warning(pull: Pull, ir: int, verdict: str) -> None:
    pull.github.read_only = True
    job = pull.run(ir).expect(verdict)
    assert job.says("warning", "HTTP 403") and job.says("warning", "pull-requests: write")
    assert pull.github.count("POST") == 1 and "grindgate" in job.summary


def test_a_rate_limit_is_waited_out(pull: Pull) -> None:
    pull.github.errors = {"POST": [(429, {"Retry-After": "1"}, {})], "GET": [
        (403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time()))}, {})]}
    started = time.monotonic()
    job = pull.run(50_000).expect("passed")
    assert time.monotonic() - started >= 2
    assert len(pull.github.comments) == 1 and job.annotations("warning") == []


@pytest.mark.parametrize("method, reply, tries, phrase", [
    ("POST", (429, {"retry-after": "0"}, {}), 3, "rate limit"),
    ("GET", (403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "9999999999"}, {}), 1,
     "rate limit"),
    ("POST", (502, {}, b"::error::from the proxy"), 1, "HTTP 502"),
    ("GET", (200, {}, b"<html>"), 1, "JSON"),
])
def test_an_api_failure_is_a_warning(pull: Pull, method: str, reply: Reply, tries: int,
                                     phrase: str) -> None:
    pull.github.errors = {method: [reply] * 9}
    job = pull.run(50_000).expect("passed")
    assert job.says("warning", phrase) and job.annotations("error") == []
    assert pull.github.count(method) == tries and pull.github.comments == []


def test_neither_a_dead_api_nor_a_failed_upload_changes_the_verdict(pull: Pull) -> None:
    pull.runner.broken = ("actions/upload-artifact",)
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        pull.github.url = f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        job = pull.run(50_000).expect("passed")
    assert job.says("warning", "did not answer") and "Reports and results" not in job.summary


def test_fail_on_regression_forgives_only_a_regression(pull: Pull) -> None:
    job = pull.run(fail_on_regression="false").expect("regressed", failed=False)
    assert job.annotations("error") == [] and job.says("warning", "100,000 → 200,000")
    pull.run(fail_on_regression="false", baseline="typo.json").expect("error")


def test_a_run_without_a_report_replaces_a_green_comment(pull: Pull) -> None:
    pull.run(50_000).expect("passed")
    pull.work.write({"grindgate.yml": "'@octocat <b>': 1\n"})
    job = pull.run().expect("error")
    assert job.says("error", "grindgate.yml:1: unknown key") and job.outputs["junit"] == ""
    [comment] = pull.github.comments
    assert "❌" in comment["body"] and "\n    grindgate: grindgate.yml:1:" in comment["body"]


@pytest.mark.parametrize("inputs, phrase", [
    ({"name": "a/b\n::add-mask::x"}, "name takes"),
    ({"comment": "yes"}, "comment takes"),
    ({"fail_on_regression": "no"}, "fail-on-regression takes"),
    ({"shard": "0/2", "results": ""}, "shard takes"),
    ({"binaries": "a"}, "With results"),
    ({"binaries": "a", "build_dir": "b", "results": ""}, "not both"),
    ({"working_directory": "nowhere"}, "not a folder"),
    ({"args": "--filter 'a"}, "quote"),
    ({"args": "--colour"}, "--colour"),
    ({"results": "nothing-*"}, "nothing-* do not exist"),
])
def test_a_bad_input_fails_and_is_named(pull: Pull, inputs: dict[str, str], phrase: str) -> None:
    job = pull.run(100_000, **inputs).expect("error")
    assert job.says("error", phrase), job.log
    assert {command.name for command in commands_in(job.log)} == {"error"}


def test_another_architecture_is_refused_before_any_build(pull: Pull) -> None:
    pull.runner.env = {"RUNNER_ARCH": "ARM"}
    job = pull.run(100_000).expect("error")
    assert job.says("error", "x86-64 or an aarch64 runner, not ARM") and job.used == []


def test_pull_request_target_is_refused(pull: Pull) -> None:
    job = pull.runner(pull.work, Event("pull_request_target", "refs/heads/main", {}))
    assert job.expect("error").says("error", "Use pull_request")


def test_inputs_are_never_run_as_shell(pull: Pull) -> None:
    odd = "-a $(touch ran) `touch ran`; 'b"
    pull.work.write({f"{odd}/results.json": stored(a=200_000), f"{odd}.yml": ""})
    job = pull.join(results=f"\n  {odd}\r\n", config=f"{odd}.yml",
                    args='--filter "$(touch ran)"\r\n--filter *').expect("regressed")
    assert job.outputs["regressions"] == "1" and not (pull.work.folder / "ran").exists()


def test_names_and_output_stay_text(pull: Pull) -> None:
    hostile_run(Gate(pull.work.folder))
    job = pull.join().expect("error")
    commands = commands_in(job.log)
    assert {command.name for command in commands} == {"error", "warning", "notice"}
    assert all(command.properties["title"].startswith("grindgate") for command in commands)
    assert job.says("error", "a|b \\| `c`")
    html = run_command(["cmark-gfm", "-e", "table", "-e", "autolink", "--unsafe"],
                       input=pull.github.comments[0]["body"], capture_output=True).stdout
    assert "@octocat" in html
    outside_code = re.sub(r"<code.*?</code>", "", html, flags=re.DOTALL)
    assert not re.search(r"@|<img|<script|example\.com", outside_code)


def test_annotations_share_a_culprit_and_fit_the_limit(pull: Pull) -> None:
    culprits = {f"T{i}": "f%0A, g::h" if i < 20 else f"f{i}" for i in range(2000)}
    store(Gate(pull.work.folder), [measured(t, culprit=f) for t, f in culprits.items()],
          [measured(t, ir=900_000 - i, culprit=f) for i, (t, f) in enumerate(culprits.items())])
    job = pull.join().expect("regressed")
    first, *others = job.annotations("error")
    assert first.properties == {
        "file": "src/csv.cpp", "line": "42", "title": "grindgate: Over budget: f%0A, g::h"}
    assert first.message.endswith("\nand 15 more") and len(others) == 9
    assert job.outputs["regressions"] == "2000" and len(pull.github.comments) == 1


def test_a_cached_build_is_used_and_is_keyed_by_the_image(pull: Pull) -> None:
    runner = pull.runner
    folders = [Path(folder) for folder in runner.path.split(":")]
    runner.path = ":".join(str(folder) for folder in folders if not (folder / "grindgate").exists())
    keys = [runner.cache_key(pull.work, pull.event)]
    runner.env = {"ImageVersion": "2.0"}
    keys.append(runner.cache_key(pull.work, pull.event))
    assert keys[0] != keys[1]
    check("cmake", "--install", BUILD, "--prefix", runner.cache / keys[1])

    job = pull.run(100_000).expect("passed")
    assert job.used == ["actions/cache/restore", "actions/upload-artifact"]
    assert shutil.which("grindgate", path=runner.path) not in (None, str(GRINDGATE))
    assert pull.run(100_000).expect("passed").used == ["actions/upload-artifact"]
