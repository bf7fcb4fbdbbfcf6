"""Runs the real grindgate command, and builds the programs that it measures."""

import fcntl
import hashlib
import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "tests/e2e/programs"
BUILD = Path(os.environ.get("GRINDGATE_BUILD", ROOT / "build")).resolve()
GRINDGATE = BUILD / "bin/grindgate"
GTEST = ("-lgtest_main", "-lgtest", "-pthread")

Word = str | Path


def check(*words: Word, cwd: Path | None = None) -> str:
    """Runs a command that must succeed, and returns its standard output."""
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, f"{words} gave {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def build(source: str, *flags: Word, compiler: str = "", name: str = "") -> Path:
    """Compiles a file of programs/ with -O2 -g and then `flags`, once for all tests and workers."""
    path = PROGRAMS / source
    words = [compiler or ("gcc" if path.suffix == ".c" else "g++"), "-O2", "-g", path, *flags]
    inputs = [path, *sorted(PROGRAMS.glob("*.h"))]
    key = hashlib.sha256(repr(words).encode() + b"".join(p.read_bytes() for p in inputs))
    program = BUILD / "programs" / key.hexdigest()[:12] / (name or path.stem)
    program.parent.mkdir(parents=True, exist_ok=True)
    with open(program.parent / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not program.exists():
            check(*words, "-o", program)
    return program


@dataclass
class Run:
    """One finished grindgate command. `output` is its stdout and stderr."""

    code: int
    output: str
    out: Path

    def expect(self, code: int, *phrases: str) -> "Run":
        """Asserts the exit code, and that each phrase was printed, however it was wrapped."""
        assert self.code == code, self.output
        for phrase in phrases:
            assert " ".join(phrase.split()) in " ".join(self.output.split()), self.output
        return self

    @property
    def results(self) -> Any:
        return json.loads((self.out / "results.json").read_text())

    @property
    def tests(self) -> dict[str, Any]:
        """The results by case name, or by target for a plain program."""
        return {test["id"].split("::", 1)[-1]: test for test in self.results["tests"]}

    def counters(self, case: str) -> dict[str, int]:
        test = self.tests[case]
        assert test["outcome"] == "measured", test
        return dict(test["counters"])


@dataclass
class Gate:
    """grindgate, started in a folder of the test's own."""

    folder: Path

    def __call__(self, *words: Word, env: Mapping[str, str] | None = None) -> Run:
        done = subprocess.run(
            [GRINDGATE, *words], cwd=self.folder, env={**os.environ, **(env or {})},
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=600)
        out = words[words.index("--out") + 1] if "--out" in words else "grindgate-out"
        return Run(done.returncode, done.stdout, self.folder / out)

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def configure(self, command: Sequence[Word], **keys: object) -> None:
        """Writes a grindgate.yml with one target, named "t"."""
        target = {"name": "t", "command": [str(word) for word in command], **keys}
        self.write("grindgate.yml", json.dumps({"targets": [target]}))
