"""Runs the steps of action.yml as GitHub's runner does. The cache and artifacts are folders."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import yaml

from git_project import GIT_ENV, Repo
from harness import GRINDGATE, ROOT
from mock_github import NUMBER, REPOSITORY, TOKEN, GitHub

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
COMMAND_FILES = [f"GITHUB_{name}" for name in ("OUTPUT", "ENV", "PATH", "STATE", "STEP_SUMMARY")]


def evaluate(expression: str, context: dict[str, str]) -> str:
    """The part of the expression language that action.yml uses. The empty string is false."""
    if "||" in expression:
        return next(filter(None, (evaluate(e, context) for e in expression.split("||"))), "")
    if "&&" in expression:
        return "true" if all(evaluate(e, context) for e in expression.split("&&")) else ""
    if match := re.fullmatch(r"(.*)([=!])=(.*)", expression):
        same = evaluate(match[1], context).lower() == evaluate(match[3], context).lower()
        return "true" if same == (match[2] == "=") else ""
    token = expression.strip()
    if token.startswith("'"):
        return token[1:-1]
    # Any other name that is unknown is a misspelling, which no validator finds.
    if step := re.fullmatch(r"steps\.(\w+)\.(outcome|outputs\.[\w-]+)", token):
        assert step[1] in [one.get("id") for one in ACTION["runs"]["steps"]], token
        return context.get(token, "")
    return context[token]


def expand(value: object, context: dict[str, str]) -> str:
    return re.sub(r"\$\{\{(.*?)\}\}", lambda match: evaluate(match[1], context), str(value))


@dataclass
class Command:
    """A line of the log that the runner would obey."""

    name: str
    properties: dict[str, str]
    message: str


def commands_in(log: str) -> list[Command]:
    commands = []
    for line in re.split(r"[\r\n]", log):
        if match := re.match(r"\s*::([\w-]+) ?(.*?)::(.*)", line):
            pairs = [pair.split("=", 1) for pair in match[2].split(",") if pair]
            commands.append(Command(match[1], {k: unquote(v) for k, v in pairs}, unquote(match[3])))
        elif match := re.search(r"##\[(.*?)\](.*)", line):
            commands.append(Command("##" + match[1], {}, match[2]))
    return commands


@dataclass
class Event:
    name: str
    ref: str
    payload: dict[str, Any]


def pull_request(origin: Repo) -> Event:
    """Merges "change" into main as GitHub does. `base.sha` is as stale as it can be there."""
    origin.git("checkout", "--detach", "main")
    origin.git("merge", "--no-ff", "change")
    origin.git("update-ref", f"refs/pull/{NUMBER}/merge", "HEAD")
    return Event("pull_request", f"refs/pull/{NUMBER}/merge", {"pull_request": {
        "number": NUMBER, "head": {"sha": origin.git("rev-parse", "change")},
        "base": {"sha": origin.git("merge-base", "main", "change")}}})


def context_for(event: Event, inputs: dict[str, str], repository: str = "") -> dict[str, str]:
    context = {"github.token": TOKEN, "github.event_name": event.name,
               "github.action_repository": repository}
    for name, spec in ACTION["inputs"].items():
        default = expand(spec["default"], context)
        context[f"inputs.{name}"] = inputs.pop(name.replace("-", "_"), default)
    assert not inputs
    return context


def settings_of(step: dict[str, Any], context: dict[str, str]) -> dict[str, str]:
    """A step's `with` or `env`."""
    return {key: expand(value, context) for key, value in step.get("with", step.get("env")).items()}


@dataclass
class Job:
    """One finished use of the action."""

    failed: bool = False
    log: str = ""
    summary: str = ""
    outputs: dict[str, str] = field(default_factory=dict)
    used: list[str] = field(default_factory=list)  # the other actions that it ran

    def expect(self, verdict: str, failed: bool | None = None) -> "Job":
        assert self.outputs["verdict"] == verdict, self.log
        assert self.failed == (verdict != "passed" if failed is None else failed), self.log
        return self

    def annotations(self, level: str) -> list[Command]:
        return [command for command in commands_in(self.log) if command.name == level]

    def says(self, level: str, phrase: str) -> bool:
        return any(phrase in command.message for command in self.annotations(level))


@dataclass
class Runner:
    folder: Path
    github: GitHub
    path: str = f"{GRINDGATE.parent}:{os.environ['PATH']}"
    env: dict[str, str] = field(default_factory=dict)  # of the job
    broken: tuple[str, ...] = ()  # other actions that fail
    action_repository: str = ""  # empty for an action that is used by its path

    @property
    def artifacts(self) -> Path:
        return self.folder / "artifacts"

    @property
    def cache(self) -> Path:
        return self.folder / "cache"

    def checkout(self, origin: Repo, ref: str) -> Repo:
        return origin.checkout(Path(tempfile.mkdtemp(dir=self.folder)) / "work space", ref)

    def use_other(self, action: str, given: dict[str, str]) -> tuple[bool, dict[str, str]]:
        if action in self.broken:
            return False, {}
        if action == "actions/upload-artifact":
            assert not re.search(r'[":<>|*?\r\n\\/]', given["name"])
            shutil.rmtree(self.artifacts / given["name"], ignore_errors=True)
            shutil.copytree(given["path"], self.artifacts / given["name"],
                            ignore=shutil.ignore_patterns(".*"))
            return True, {"artifact-url": "https://github.example/artifacts/1"}
        if action == "actions/cache/save":
            if (self.cache / given["key"]).exists():
                return False, {}
            shutil.copytree(given["path"], self.cache / given["key"])
        else:
            assert action == "actions/cache/restore"
            saved = [*sorted(self.cache.glob(given.get("restore-keys", given["key"]) + "*"),
                             key=lambda path: path.stat().st_ctime_ns), self.cache / given["key"]]
            if found := [path for path in saved if path.exists()]:
                shutil.copytree(found[-1], given["path"])
        return True, {}

    def run_script(self, script: str, env: dict[str, str], job: Job) -> tuple[bool, dict[str, str]]:
        assert "${{" not in script
        files = Path(tempfile.mkdtemp(dir=env["RUNNER_TEMP"]))
        for name in COMMAND_FILES:
            (files / name).touch()
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-e", "-o", "pipefail", "-c", script],
            env={**env, "PATH": self.path, **{name: str(files / name) for name in COMMAND_FILES}},
            cwd=env["GITHUB_WORKSPACE"], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, text=True, timeout=1200)
        job.log += done.stdout
        job.summary += (files / "GITHUB_STEP_SUMMARY").read_text()
        assert (files / "GITHUB_ENV").read_text() == ""
        self.path = ":".join([*(files / "GITHUB_PATH").read_text().splitlines(), self.path])
        lines = (files / "GITHUB_OUTPUT").read_text().split("\n")[:-1]
        return done.returncode == 0, dict(line.split("=", 1) for line in lines)

    def environment(self, workspace: Repo, event: Event) -> dict[str, str]:
        temp = Path(tempfile.mkdtemp(dir=self.folder))
        (temp / "event.json").write_text(
            json.dumps({"repository": {"default_branch": "main"}, **event.payload}))
        return {
            **GIT_ENV, "HOME": str(temp), "CI": "true", "LANG": "C.UTF-8", "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": str(ROOT), "GITHUB_API_URL": self.github.url,
            "GITHUB_SERVER_URL": "https://github.example", "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_EVENT_NAME": event.name, "GITHUB_EVENT_PATH": str(temp / "event.json"),
            "GITHUB_REF": event.ref,
            "GITHUB_SHA": workspace.git("--git-dir=.git", "rev-parse", "HEAD"),
            "GITHUB_RUN_ID": "42", "GITHUB_RUN_ATTEMPT": "1",
            "GITHUB_WORKSPACE": str(workspace.folder), "RUNNER_TEMP": str(temp),
            "RUNNER_OS": "Linux", "RUNNER_ARCH": "X64", "ImageOS": "ubuntu24",
            "ImageVersion": "1.0", **self.env}

    def cache_key(self, workspace: Repo, event: Event) -> str:
        first = ACTION["runs"]["steps"][0]
        env = self.environment(workspace, event) | settings_of(first, context_for(event, {}))
        return self.run_script(first["run"], env, Job())[1]["cache-key"]

    def __call__(self, workspace: Repo, event: Event, **inputs: str) -> Job:
        """Uses the action. An underscore in an input's name stands for a hyphen."""
        job, env = Job(), self.environment(workspace, event)
        context = context_for(event, inputs, self.action_repository)
        for step in ACTION["runs"]["steps"]:
            outcome = "skipped"
            if not job.failed and evaluate(step.get("if", "'true'"), context):
                given = settings_of(step, context)
                if "uses" in step:
                    job.used.append(step["uses"].split("@")[0])
                    passed, outputs = self.use_other(job.used[-1], given)
                else:
                    passed, outputs = self.run_script(step["run"], {**env, **given}, job)
                context |= {f"steps.{step.get('id')}.outputs.{k}": v for k, v in outputs.items()}
                outcome = "success" if passed else "failure"
                job.failed = not passed and not step.get("continue-on-error")
                assert not job.failed or step is ACTION["runs"]["steps"][-1]
            context[f"steps.{step.get('id')}.outcome"] = outcome
        job.outputs = {name: expand(spec["value"], context)
                       for name, spec in ACTION["outputs"].items()}
        return job
