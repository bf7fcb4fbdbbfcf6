"""--out holds no stale or partial report, and nothing of the user's is lost."""

import fcntl
import os
import shutil
from pathlib import Path

import pytest
from cut_short import with_writes_cut_short
from harness import Gate
from sample_results import measured, results_file

MANIFEST = "grindgate-files.txt"
LASTING = {MANIFEST, ".gitignore"}
REPORTS = {"results.json", "junit.xml", "report.md", "report.html"}


def files_in(folder: Path) -> dict[str, bytes]:
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def passed(gate: Gate) -> Path:
    """The folder of a run that passed, whose results came from r.json."""
    return gate("compare", results_file(gate, "r.json", [measured("Old")])).expect(0).out


@pytest.mark.parametrize("arguments", [
    ["r.json", "--config", "typo.yml"], ["r.json", "--bogus"], ["typo.json"],
    ["r.json", "--baseline", "."]])
def test_a_command_that_fails_leaves_no_stale_report(gate: Gate, arguments: list[str]) -> None:
    out = passed(gate)
    gate("compare", *arguments).expect(2)
    assert set(files_in(out)) == LASTING


def test_a_compare_that_fails_keeps_the_results_that_it_was_to_read(gate: Gate) -> None:
    out = passed(gate)
    results = (out / "results.json").read_bytes()
    gate("compare", "--config", "typo.yml").expect(2)
    assert set(files_in(out)) == {*LASTING, "results.json"}
    gate("compare", out, "r.json").expect(2, "which is one of their parts")
    gate("compare", "r.json", "--baseline", out / "results.json").expect(2, "would be replaced")
    gate("compare").expect(0)
    assert (out / "results.json").read_bytes() == results


@pytest.mark.parametrize("mistake", [["--config", "typo.yml"], ["--bogus"]])
def test_a_run_that_cannot_start_keeps_the_last_results(gate: Gate, mistake: list[str]) -> None:
    out = passed(gate)
    gate.write("typo.yml", "budgts: []")
    gate("run", "true", *mistake).expect(2)
    assert set(files_in(out)) == {*LASTING, "results.json"}
    gate("accept").expect(0, "1 added")


def test_a_config_cannot_take_the_last_results_for_its_baseline(gate: Gate) -> None:
    passed(gate)
    gate.write("grindgate.yml", "baseline: grindgate-out/results.json")
    gate("compare", "r.json").expect(2, "the baseline is the file that each run replaces")


def test_only_a_folder_that_grindgate_made_is_ignored_by_git(gate: Gate) -> None:
    ignore = passed(gate) / ".gitignore"
    assert ignore.read_text() == "*\n"
    ignore.write_text("profiles/\n")
    passed(gate)
    assert ignore.read_text() == "profiles/\n"
    (gate.folder / "mine").mkdir()
    for out in ("mine", "absent/.."):
        gate("compare", "r.json", "--out", out).expect(0)
        assert not (gate.folder / out / ".gitignore").exists()


def test_the_users_files_in_the_folder_stay(gate: Gate) -> None:
    for name in ("notes.txt", "profiles/mine.txt", "profiles/a/callgrind.out", ".hidden"):
        gate.write(name, name)
    results_file(gate, "r.json", [measured("A")])
    before = files_in(gate.folder)
    for _ in range(2):
        gate("compare", "r.json", "--out", ".").expect(0)
    gate("compare", "r.json", "--out", ".", "--bogus").expect(2)
    assert files_in(gate.folder) == before


@pytest.mark.parametrize("name", sorted({MANIFEST, *REPORTS}))
def test_a_users_file_with_the_name_of_a_report_is_refused(gate: Gate, name: str) -> None:
    gate.write(f"grindgate-out/{name}", "mine")
    run = gate("compare", results_file(gate, "r.json", [measured("A")]))
    run.expect(2, f"{name} is in the way, and grindgate did not write it")
    assert files_in(run.out) == {name: b"mine"}


def test_a_link_in_the_place_of_a_report_is_not_followed(gate: Gate) -> None:
    out = passed(gate)
    mine = gate.write("mine.md", "mine")
    (out / "report.md").unlink()
    (out / "report.md").symlink_to(mine)
    gate("compare", "r.json").expect(2, "report.md is in the way")
    assert (out / "report.md").is_symlink() and mine.read_text() == "mine"


def test_a_copy_of_the_folder_or_of_its_results_can_be_used_again(gate: Gate) -> None:
    out = passed(gate)
    shutil.copytree(out, gate.folder / "artifact")
    gate.write("alone/results.json", (out / "results.json").read_text())
    for copy in ("artifact", "alone"):
        assert REPORTS <= set(files_in(gate("compare", "r.json", "--out", copy).expect(0).out))


def test_an_out_that_cannot_be_a_folder_is_exit_2(gate: Gate) -> None:
    passed(gate)
    gate("compare", "r.json", "--out", "r.json").expect(2, "cannot make the --out folder r.json")


def test_a_second_run_at_once_is_refused_and_touches_nothing(gate: Gate) -> None:
    out = passed(gate)
    before = files_in(out)
    first_run = os.open(out, os.O_RDONLY)
    fcntl.flock(first_run, fcntl.LOCK_EX)
    gate("compare", "r.json").expect(3, "another grindgate is writing to grindgate-out")
    os.close(first_run)
    assert files_in(out) == before


# The smaller limit stops results.json, and the larger one report.html.
@pytest.mark.parametrize("limit", [300, 10_000])
@pytest.mark.parametrize("killed", [False, True], ids=["no room", "killed"])
def test_a_write_that_is_cut_short_leaves_no_old_or_partial_report(
        gate: Gate, limit: int, killed: bool) -> None:
    out = passed(gate)
    results_file(gate, "r.json", [measured("New")])
    run = with_writes_cut_short(gate, limit, killed, "compare", "r.json")
    left = files_in(out)
    assert killed or ("cannot write" in run.output and set(left) == LASTING)

    gate("compare", "r.json").expect(0)
    whole = files_in(out)
    assert [name for name in whole if name.startswith(".")] == [".gitignore"]
    assert "report.html" not in left
    assert all(left[name] == whole[name] for name in REPORTS & set(left))
