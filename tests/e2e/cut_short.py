"""Stops grindgate in the middle of a write, at the same byte every time."""

import resource
import signal
import subprocess

from harness import GRINDGATE, Gate, Run, run_command


def with_writes_cut_short(gate: Gate, limit: int, killed: bool, *arguments: str) -> Run:
    """Past `limit` bytes of a file, the kernel kills it, or fails the write as a full disk does."""
    def restrict() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if killed else signal.SIG_IGN)

    done = run_command([GRINDGATE, *arguments], cwd=gate.folder, preexec_fn=restrict,
                       stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    run = Run(done.returncode, done.stdout, gate.folder / "grindgate-out")
    return run.expect(-signal.SIGXFSZ if killed else 3)
