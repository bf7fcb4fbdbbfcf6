"""Runs the real grindgate command, and builds the programs that it measures."""

import fcntl
import hashlib
import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "tests/e2e/programs"
BUILD = Path(os.environ.get("GRINDGATE_BUILD", ROOT / "build/dev")).resolve()
GRINDGATE = BUILD / "bin/grindgate"
GTEST = ("-lgtest_main", "-lgtest", "-pthread")

Argument = str | Path


# The seconds after which any wait fails its test. This only catches a hang, and times nothing.
DEADLINE = 900


def wait_until(is_done: Callable[[], object], what: str, seconds: float = DEADLINE,
               pause: float = 0.02) -> None:
    """Calls `is_done` until it returns a true value, and fails the test at the deadline."""
    deadline = time.monotonic() + seconds
    while not is_done():
        assert time.monotonic() < deadline, f"waited {seconds} s in vain for {what}"
        time.sleep(pause)


def run_command(arguments: Sequence[Argument], **options: Any) -> subprocess.CompletedProcess[str]:
    """subprocess.run in text mode, with the deadline."""
    return subprocess.run(arguments, text=True, timeout=DEADLINE, **options)


@contextmanager
def in_background(arguments: Sequence[Argument],
                  **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """Starts a process, and kills it if it is still running at the end of the block."""
    with subprocess.Popen(arguments, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def check(*arguments: Argument, cwd: Path | None = None) -> str:
    """Runs a command that must succeed, and returns its standard output."""
    done = run_command(arguments, cwd=cwd, capture_output=True, errors="replace")
    assert done.returncode == 0, f"{arguments} gave {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def build(source: str, *flags: Argument, compiler: str = "", name: str = "") -> Path:
    """Compiles a file of programs/ with -O2 -g and then `flags`, once for all tests and workers."""
    path = PROGRAMS / source
    arguments = [compiler or ("gcc" if path.suffix == ".c" else "g++"), "-O2", "-g", path, *flags]
    inputs = [path, *sorted(PROGRAMS.glob("*.h"))]
    key = hashlib.sha256(repr(arguments).encode() + b"".join(p.read_bytes() for p in inputs))
    program = BUILD / "programs" / key.hexdigest()[:12] / (name or path.stem)
    program.parent.mkdir(parents=True, exist_ok=True)
    with open(program.parent / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not program.exists():
            check(*arguments, "-o", program)
    return program


def unpacked(path: Path) -> Path:
    """Decompresses a kept profile beside itself."""
    check("gunzip", "--keep", "--force", path)
    return path.with_suffix("")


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
    program: Path = GRINDGATE
    user: int | None = None  # the user and group id to run as, if not those of the tests

    def __call__(self, *arguments: Argument, env: Mapping[str, str] | None = None) -> Run:
        done = run_command(
            [self.program, *arguments], cwd=self.folder, env={**os.environ, **(env or {})},
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, user=self.user, group=self.user,
            extra_groups=None if self.user is None else [])
        out = arguments[arguments.index("--out") + 1] if "--out" in arguments else "grindgate-out"
        return Run(done.returncode, done.stdout, self.folder / out)

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def configure(self, command: Sequence[Argument], **keys: object) -> None:
        """Writes a grindgate.yml with one target, named "t"."""
        target = {"name": "t", "command": [str(argument) for argument in command], **keys}
        self.write("grindgate.yml", json.dumps({"targets": [target]}))
