"""keep_profiles chooses whose profiles stay in the output folder."""

import json
from pathlib import Path

from git_project import BUILD, Repo, source
from harness import Gate, Run, build


def kept(run: Run) -> set[str]:
    """The tests with profiles, after checking that the results and the disk agree."""
    folders = {name: test["profiles"] for name, test in run.tests.items() if "profiles" in test}
    assert {run.out / folder for folder in folders.values()} == set(run.out.glob("profiles/*"))
    return set(folders)


def test_only_the_chosen_profiles_stay(gate: Gate) -> None:
    for name in "ab":
        gate.write(name, "1")
    gate.write("grindgate.yml", json.dumps({
        "tools": ["callgrind"], "keep_profiles": "changed", "reruns": 0,
        "targets": [{"name": name, "command": [str(build("inputs.c")), "open", name]}
                    for name in "ab"]}))
    assert kept(gate("run").expect(0)) == {"a", "b"}
    gate("accept").expect(0)
    assert kept(gate("compare").expect(0)) == {"a", "b"}
    gate.write("b", "2")
    assert kept(gate("run").expect(1)) == {"b"}
    assert kept(gate("run", "--keep-profiles", "all").expect(1)) == {"a", "b"}

    run = gate("run", "--keep-profiles", "none").expect(1, "inputs.c:")
    assert kept(run) == set()
    assert "profiles" not in (run.out / "grindgate-files.txt").read_text()
    page = (run.out / "report.html").read_text()
    assert "result * 100000" in page and "callgrind.out.1" not in page


def test_the_merge_base_keeps_the_same_profiles(tmp_path: Path) -> None:
    repo = Repo.start(tmp_path / "repo")
    for factor, code, folders in (1, 0, 0), (2, 1, 2):
        repo.branch({"src/work.c": source(factor)})
        run = Gate(repo.build().folder)("run", "--against", "main", "--build-command", BUILD,
                                        "--keep-profiles", "changed").expect(code)
        assert len(list(run.out.glob("profiles/*"))) == folders
        base = json.loads((run.out / "base.json").read_text())["tests"][0]
        assert ("profiles" in base) == (folders > 0)
