"""The tutorial's commands run as they are written, and print what it shows."""

import os
import re

import yaml
from git_project import GIT_ENV, Repo
from harness import GRINDGATE, ROOT, Gate, run_command
from mock_github import serve
from runner import Runner, pull_request

END = "The block has ended."


def without_figures(text: str) -> str:
    return " ".join(re.sub(r"(?<!:)\b\d[\d,.]*", "N", text).split())


def test_the_tutorial(gate: Gate) -> None:
    page = (ROOT / "docs/tutorial.md").read_text()
    steps = re.findall(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", page, re.M | re.S)
    script = "".join(f"{commands}echo {END}\n" for commands, _ in steps)
    script = re.sub(r"^(.*)# exit (\d)$", r"if \1; then false; else test $? = \2; fi", script,
                    flags=re.M)
    done = run_command(["bash", "-ec", script], cwd=gate.folder, capture_output=True, env={
        **os.environ, **GIT_ENV, "PATH": f"{GRINDGATE.parent}:{os.environ['PATH']}"})
    assert done.returncode == 0, done.stdout + done.stderr
    assert sum(shown != "" for _, shown in steps) == 4
    for (_, shown), printed in zip(steps, done.stdout.split(END)):
        assert without_figures(shown) in without_figures(printed), printed

    # Its workflow fails the pull request as it was before the fix.
    origin = Repo(gate.folder / "words")
    job = yaml.safe_load((origin.folder / ".github/workflows/grindgate.yml").read_text())["jobs"]
    build = job["gate"]["env"]["BUILD"]
    assert job["gate"]["steps"][-1]["with"] == {"history": True,
                                                "base-build-command": "${{ env.BUILD }}"}
    origin.git("branch", "change", "keep-order~")
    event = pull_request(origin)
    with serve() as github:
        runner = Runner(gate.folder, github)
        failed = runner(runner.checkout(origin, event.ref).build(build), event, history="true",
                        base_build_command=build).expect("regressed")
    assert failed.annotations("error")[0].properties["line"] == "11"
    assert "count_distinct" in github.comments[0]["body"]
