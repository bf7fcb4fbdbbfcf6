"""Drift over the history, trailers that accept a change, and gains that must be accepted."""

import json
import shlex
from pathlib import Path

from git_project import BUILD, CONFIG, GIT_ENV, Repo, source, stored
from harness import Gate
from history_project import add_remote, commit, gate as gate_in, record, write_results

DRIFT = CONFIG + "drift_since: v*\nbudgets: [{tests: '*', ir: {max_drift: 5%}}]\n"


def with_rounds(repo: Repo, rounds: float, *message: str) -> str:
    repo.write({"data/rounds.txt": str(round(rounds))})
    repo.git("commit", "--all", "--message", f"Run {round(rounds)} rounds", *message)
    return repo.git("rev-parse", "HEAD")


def test_ten_small_rises_go_red_on_the_third(tmp_path: Path) -> None:
    repo = Repo.start(tmp_path / "repo", {"grindgate.yml": DRIFT}).build()
    Repo(tmp_path).git("init", "--bare", "--initial-branch=main", "origin.git")
    repo.git("remote", "add", "origin", tmp_path / "origin.git")
    repo.git("tag", "v1")
    gate = Gate(repo.folder)
    gate("run").expect(3, "max_drift cannot be checked", "has no history")
    gate("record", "--push", env=GIT_ENV).expect(0)
    commits = []
    for step in range(1, 11):
        commits.append(with_rounds(repo, 100_000 * 1.019 ** step)[:10])
        run = gate("run", "--against", "HEAD^").expect(0 if step < 3 else 1)
        if step == 3:
            run.expect(1, "over max_drift 5%", *commits[:2], "Run 101900 rounds", "this change")
            assert commits[0] in (run.out / "report.md").read_text()
        gate("record", "--push", env=GIT_ENV).expect(0)
    gate("history", "work").expect(0, *(commit[:7] for commit in commits))

    repo.commit({"README": "Nothing that costs"})
    gate("run", "--against", "HEAD^").expect(0, "1 test drifted")
    gate("record", env=GIT_ENV).expect(0)
    with_rounds(repo, 150_000, "--message", "Grindgate-Accept: work")
    gate("run", "--against", "HEAD^").expect(0, "ACCEPTED work", "Grindgate-Accept: work")
    gate("record", "--push", env=GIT_ENV).expect(0)
    with_rounds(repo, 152_000)
    repo.git("push", "origin", "main", "v1")
    clone = Repo(tmp_path / "origin.git").checkout(tmp_path / "clone", "main", depth=2).build()
    assert "drifted" not in Gate(clone.folder)("run", "--against", "HEAD^").expect(0).output


def test_the_suggested_trailer_accepts_once_and_lifts_no_ceiling(tmp_path: Path) -> None:
    repo = Repo.start(tmp_path / "repo")
    gate = Gate(repo.folder)
    against = ("run", "--against", "main", "--build-command", BUILD)
    repo.branch({"src/work.c": source(2)})
    repo.build()
    command = gate(*against).expect(1).output.split("To accept these figures:")[1].strip()
    repo.git(*shlex.split(command.splitlines()[0])[1:])
    run = gate(*against).expect(0, "ACCEPTED work", "in spin")
    assert "a commit accepts them" in (run.out / "report.md").read_text()
    repo.write({"grindgate.yml": CONFIG + "budgets: [{tests: work, ir: 700k}]"})
    gate(*against).expect(1, "max 700,000")
    repo.git("checkout", "--force", "-B", "main")
    repo.branch({"src/work.c": source(3)})
    repo.build()
    gate(*against).expect(1)


def test_on_improved_fails_until_the_gain_is_accepted(gate: Gate) -> None:
    gate.write("grindgate.baseline.json", stored(work=1_000_000))
    gate.write("results.json", stored(work=830_000))
    gate("compare", "results.json").expect(0, "1 improved")
    gate.write("grindgate.yml", "on_improved: fail")
    run = gate("compare", "results.json").expect(1, "1 test improved, which must be accepted")
    assert 'type="improved"' in (run.out / "junit.xml").read_text()
    gate("accept", "--from", "results.json").expect(0)
    gate("compare", "results.json").expect(0, "1 unchanged")


def test_drift_outlasts_a_new_record_and_a_squashed_trailer_accepts_it(tmp_path: Path) -> None:
    repo = Repo.start(tmp_path / "repo", {"grindgate.yml": DRIFT}).build()
    repo.git("tag", "v1")
    gate = Gate(repo.folder)

    def record() -> None:
        gate("run")
        gate("record", env=GIT_ENV).expect(0)

    record()
    with_rounds(repo, 104_000)
    record()
    repo.build(BUILD + " -fno-strict-aliasing")
    record()
    repo.git("checkout", "-b", "change")
    with_rounds(repo, 105_900)
    gate("run", "--against", "main").expect(1, "over max_drift 5%")

    gate("accept").expect(0)
    gate("run", "--review", "main").expect(1, "Grindgate-Accept: work")
    repo.git("commit", "--allow-empty", "-m", "Accept", "--trailer", "Grindgate-Accept: work")
    gate("run", "--review", "main").expect(0)
    repo.git("checkout", "main")
    repo.git("merge", "--squash", "change")
    repo.git("commit", "--no-edit")
    record()
    with_rounds(repo, 107_000)
    gate("run", "--against", "HEAD^").expect(0)


def test_a_parameterised_case_is_followed_to_its_new_index(tmp_path: Path) -> None:
    repo = Repo.start(tmp_path / "repo", {"grindgate.yml": DRIFT})

    def commit_cases(**ir: int) -> str:
        made = commit(repo, "Edit")
        write_results(repo, {"t::": 0}, tests=[
            {"id": f"t::Sizes/Sort.Runs/{i}", "outcome": "measured", "parameter": parameter,
             "counters": {"Ir": count}} for i, (parameter, count) in enumerate(ir.items())])
        gate_in(repo, "record").expect(0)
        return made

    repo.git("tag", "v1", commit_cases(a=1_000_000))
    commit_cases(a=1_038_000)
    commit_cases(big=9_000_000, a=1_038_000)
    gate_in(repo, "compare", "--review", "HEAD^").expect(0)
    gate_in(repo, "bisect", "*/0", "--good", "v1").expect(3, "was a, and is now big")
    results = repo.folder / "grindgate-out/results.json"
    results.write_text(results.read_text().replace("1038000", "1057000"))
    gate_in(repo, "compare").expect(1, "Sort.Runs/1", "drift +5.70%", "1 of 2 tests")


def test_a_clone_with_only_old_records_fetches_the_new_ones(tmp_path: Path) -> None:
    repo = Repo.start(tmp_path / "repo", {"grindgate.yml": DRIFT})
    remote = add_remote(repo)
    record(repo, {"work": 1_000_000}, "--push").expect(0)
    clone = remote.checkout(tmp_path / "clone", "main", depth=9)
    gate_in(clone, "record", "--fetch").expect(0)
    repo.git("tag", "v2", commit(repo, "Release"))
    record(repo, {"work": 2_000_000}, "--push").expect(0)
    repo.git("push", "origin", "main", "v2")
    clone.git("pull", "--tags", "origin", "main")
    write_results(clone, {"work": 2_200_000})
    gate_in(clone, "compare").expect(1, "drift +10.0%")


def test_a_warning_does_not_hide_a_gain_that_must_be_accepted(gate: Gate) -> None:
    for name, ir, heap in ("grindgate.baseline.json", 2, 1), ("results.json", 1, 2):
        results = json.loads(stored(work=ir * 1_000_000))
        results["tests"][0]["counters"]["peak_heap"] = heap * 1_000_000
        gate.write(name, json.dumps(results))
    gate.write("grindgate.yml",
               "on_improved: fail\nbudgets: [{tests: '*', peak_heap: {severity: warn}}]")
    gate("compare", "results.json").expect(1, "must be accepted", "peak heap")
