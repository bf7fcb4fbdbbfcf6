"""A scratch git repository with a small C program, whose cost each commit can set."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from harness import Argument, check, run_command

BUILD = "mkdir -p build && gcc -O1 -g src/work.c -o build/work"
CONFIG = "targets: [{name: work, command: [build/work, data/rounds.txt]}]\ntools: [callgrind]\n"
SPIN_LINE = 4
SOURCE = """\
#include <stdio.h>

static volatile long sum;
__attribute__((noinline)) void spin(long n) { for (long i = 0; i < n * FACTOR; ++i) sum += i; }

int main(int argc, char** argv) {
  long rounds = 100000;
  FILE* file = argc > 1 ? fopen(argv[1], "r") : NULL;
  if (argc > 1 && (!file || fscanf(file, "%ld", &rounds) != 1)) return puts("no data"), 1;
  spin(rounds);
}
"""
# The developer's own git settings must not matter.
GIT_ENV = {
    "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER")
       for what in ("NAME", "EMAIL")}}


def source(factor: int) -> str:
    return SOURCE.replace("FACTOR", str(factor))


def stored(**ir: int) -> str:
    """Results or a baseline with these instruction counts, by test."""
    return json.dumps({"format": 1, "conditions": {}, "tests": [
        {"id": name, "outcome": "measured", "counters": {"Ir": count}}
        for name, count in ir.items()]})


@dataclass
class Repo:
    folder: Path

    @staticmethod
    def start(folder: Path, files: dict[str, str | None] | None = None) -> "Repo":
        """One commit on main, with the program, its data and its config, and then `files`."""
        folder.mkdir(parents=True)
        repo = Repo(folder)
        repo.git("init", "--initial-branch=main")
        repo.commit({"src/work.c": source(1), "data/rounds.txt": "100000", "grindgate.yml": CONFIG,
                     ".gitignore": "build/\ngrindgate-out/\n", **(files or {})})
        return repo

    def git(self, *arguments: Argument) -> str:
        done = run_command(["git", "-c", "protocol.file.allow=always", *arguments],
                           cwd=self.folder, env={**os.environ, **GIT_ENV}, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files: dict[str, str | None]) -> None:
        """None deletes a file."""
        for name, text in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if text is None:
                path.unlink(missing_ok=True)
            else:
                path.write_text(text)

    def commit(self, files: dict[str, str | None]) -> str:
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Change " + " ".join(files))
        return self.git("rev-parse", "HEAD")

    def branch(self, files: dict[str, str | None]) -> str:
        """Starts the branch "change" from main with one commit, and stays on it."""
        self.git("checkout", "-B", "change", "main")
        return self.commit(files)

    def checkout(self, folder: Path, ref: str, depth: int = 1) -> "Repo":
        """A detached, shallow clone of one ref, as CI systems make."""
        folder.mkdir(parents=True)
        clone = Repo(folder)
        clone.git("init")
        clone.git("remote", "add", "origin", self.folder.as_uri())
        clone.git("fetch", "--no-tags", f"--depth={depth}", "--refmap=", "origin", ref)
        clone.git("checkout", "--detach", "FETCH_HEAD")
        return clone

    def build(self, command: str = BUILD) -> "Repo":
        check("bash", "-ec", command, cwd=self.folder)
        return self
