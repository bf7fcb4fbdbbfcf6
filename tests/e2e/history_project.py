"""Repositories with a bare remote, and records that need no Valgrind."""

import json
from pathlib import Path

from git_project import BUILD, GIT_ENV, Repo
from harness import Argument, Gate, Run

HISTORY = "refs/grindgate/history"


def gate(repo: Repo, *arguments: Argument) -> Run:
    return Gate(repo.folder)(*arguments, env={**GIT_ENV, "TMPDIR": "/tmp"})


def add_remote(repo: Repo) -> Repo:
    """Pushes main to a new bare repository, which becomes origin."""
    remote = Repo(repo.folder.with_name("origin.git"))
    repo.git("init", "--bare", "--initial-branch=main", remote.folder)
    repo.git("remote", "add", "origin", remote.folder.as_uri())
    repo.git("push", "origin", "main")
    return remote


def measure_and_record(repo: Repo, *arguments: Argument, build: str = BUILD) -> None:
    gate(repo.build(build), "run", *arguments)
    gate(repo, "record").expect(0, "Recorded")


def write_results(repo: Repo, ir: dict[str, int], compiler: str = "gcc 12", **keys: object) -> Path:
    """Results for HEAD, in which the function "hot" has all instructions but 1,000."""
    tests = [{"id": name, "outcome": "measured", "counters": {"Ir": count}, "sites": [
        {"function": "hot", "ir": count - 1000}, {"function": "main", "ir": 1000}]}
        for name, count in ir.items()]
    conditions = {name.split("::")[0]: {"toolchain": {"compiler": compiler}} for name in ir}
    repo.write({"grindgate-out/results.json": json.dumps({
        "format": 1, "commit": repo.git("rev-parse", "HEAD"), "conditions": conditions,
        "tests": tests, **keys})})
    return repo.folder / "grindgate-out/results.json"


def record(repo: Repo, ir: dict[str, int], *flags: str, compiler: str = "gcc 12") -> Run:
    write_results(repo, ir, compiler)
    return gate(repo, "record", *flags)


def commit(repo: Repo, message: str) -> str:
    """Commits all changes, and returns the short id that reports show."""
    repo.git("commit", "--all", "--allow-empty", "--message", message)
    return repo.git("rev-parse", "HEAD")[:10]


def records_in(repo: Repo) -> list[str]:
    files = repo.git("ls-tree", "-r", "--name-only", HISTORY).splitlines()
    return [name.removesuffix("/run.json") for name in files if name.endswith("/run.json")]


def edit_history(repo: Repo, files: dict[str, str | None]) -> None:
    """Adds a commit to the history, as someone might by hand."""
    branch = repo.git("branch", "--show-current")
    repo.git("checkout", "--detach", HISTORY)
    repo.write(files)
    repo.git("add", "--", *files)
    commit(repo, "Edit")
    repo.git("update-ref", HISTORY, "HEAD")
    repo.git("checkout", branch)
