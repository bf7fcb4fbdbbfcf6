"""`grindgate compare`: exit codes, and joining shards and targets."""

import pytest
from harness import Gate
from sample_results import Entry, broken, measured, results_file, store

CONDITIONS = {"unit": {"settings": {"LL": "8388608,16,64"}, "toolchain": {"compiler": "gcc 12"}}}
SUITE = [measured("A"), measured("B", ir=100_000), measured("C", heap=8192), measured("D")]


def shard(gate: Gate, index: int, tests: list[Entry], plan: str = "p", **keys: object) -> str:
    keys.setdefault("conditions", CONDITIONS)
    return results_file(gate, f"shards/{index}/results.json", tests,
                        shard={"index": index, "count": 3, "plan": plan}, **keys)


def three_shards(gate: Gate) -> list[str]:
    """SUITE, with the second shard empty, and a baseline that also has a test E."""
    store(gate, [measured(case) for case in "ABCDE"], [])
    return [shard(gate, 1, SUITE[::2]), shard(gate, 2, []), shard(gate, 3, SUITE[1::2])]


@pytest.mark.parametrize("after, code, first_line", [
    ([measured("A", ir=20_000)], 0, "1 test is within budget"),
    ([measured("A", ir=20_001)], 1, "1 of 1 test is over budget"),
    ([measured("A", heap=2048)], 1, "over budget"),
    ([measured("A", misses=2001)], 1, "over budget"),
    ([measured("A", ir=20_001), broken("B", "crashed", "SIGSEGV")], 3, "could not be measured"),
    ([broken("A", "skipped", "")], 3, "Nothing was measured"),
    ([], 3, "Nothing was measured"),
])
def test_the_exit_code_and_every_file_follow_the_verdict(
        gate: Gate, after: list[Entry], code: int, first_line: str) -> None:
    run = gate("compare", store(gate, [measured("A")], after), env={"PATH": ""}).expect(code)
    assert first_line in (run.out / "report.md").read_text().splitlines()[0]
    junit = (run.out / "junit.xml").read_text()
    assert ("<failure" in junit or "<error" in junit) == (code != 0)
    assert len(run.tests) == len(after) and (run.out / "report.html").exists()


@pytest.mark.quick
def test_a_filter_narrows_the_verdict_but_never_to_nothing(gate: Gate) -> None:
    results = store(gate, [measured(case) for case in "ABCD"], SUITE)
    gate("compare", results, "--filter", "*A", "--filter", "*D").expect(0, "All 2 tests")
    gate("compare", results, "--filter", "Typo").expect(3, "no test was selected")


def test_a_pattern_that_matches_no_test_is_exit_2_in_an_unfiltered_run(gate: Gate) -> None:
    shards = three_shards(gate)
    gate.write("grindgate.yml", "budgets:\n  - tests: unit\n    ir: 2M\n")
    gate("compare", *shards).expect(
        2, 'grindgate.yml:2: the pattern "unit" matches no test; did you mean "unit::*"?')
    gate("compare", *shards, "--filter", "*A").expect(0)


def test_other_settings_are_exit_3_and_another_toolchain_heads_every_report(gate: Gate) -> None:
    def under(**changed: dict[str, str]) -> str:
        conditions = {"unit": {**CONDITIONS["unit"], **changed}}
        return results_file(gate, "r.json", SUITE, conditions=conditions)

    gate("accept", "--from", under()).expect(0)
    run = gate("compare", under(toolchain={"compiler": "gcc 13"})).expect(0)
    for report in (run.output, *((run.out / name).read_text()
                                 for name in ("report.md", "junit.xml", "report.html"))):
        assert report.count("The toolchain differs") == 1
    gate("compare", under(settings={"LL": "4194304,16,64"})).expect(
        3, 'LL was "8388608,16,64" and is now "4194304,16,64"')
    gate("accept", "unit::A").expect(3, "cannot accept only a part of unit")
    gate("accept").expect(0)
    gate("compare").expect(0)


def test_three_shards_give_the_counters_and_the_verdict_of_one_run(gate: Gate) -> None:
    shards = three_shards(gate)
    whole = gate("compare", results_file(gate, "whole.json", SUITE, conditions=CONDITIONS))
    expected = whole.results, (whole.out / "report.md").read_text()
    whole.expect(1, "2 of 5 tests are over budget", "unit::E")
    for places in (shards, shards[::-1], ["shards"]):
        run = gate("compare", *places).expect(1)
        assert (run.results, (run.out / "report.md").read_text()) == expected


def test_a_missing_repeated_or_mismatched_shard_is_exit_3_and_is_not_accepted(gate: Gate) -> None:
    one, two, three = three_shards(gate)
    gate("compare", one, three).expect(3, "missing shard 2/3")
    gate("compare").expect(3, "missing shard 2/3")
    gate("compare", one, two, "lost.json").expect(3, "missing shard 3/3", "none at lost.json")
    gate("compare", one, two, three, two).expect(3, "repeated shard")
    gate("accept", "--from", one, "--from", two).expect(3, "nothing was accepted: missing shard")

    shard(gate, 2, [], plan="other")
    gate("compare", "shards").expect(3, "mismatched shards")
    shard(gate, 2, [measured("F")], conditions={"unit": {"settings": {"LL": "1"}}})
    gate("compare", "shards").expect(3, "measured unit under other settings")
    assert "unit::F" not in gate("accept").expect(0, "0 added", "0 dropped").output


def test_a_folder_may_hold_what_compare_made_of_it(gate: Gate) -> None:
    three_shards(gate)
    for out in ("shards/joined", "shards/joined", "elsewhere"):
        gate("compare", "shards", "--out", out).expect(1, "2 of 5 tests")


def test_joined_results_of_another_target_are_not_taken_for_a_copy(gate: Gate) -> None:
    three_shards(gate)
    gate("compare", "shards", "--out", "all/unit").expect(1)
    results_file(gate, "all/tool/results.json", [{**measured(""), "id": "tool"}])
    gate("compare", "all").expect(1, "2 of 6 tests are over budget")


def test_results_that_are_absent_or_damaged_are_exit_2(gate: Gate) -> None:
    gate("compare").expect(2, "there are no results in grindgate-out")
    gate("compare", "typo.json").expect(2, "typo.json do not exist")
    gate("compare", gate.write("cut.json", '{"format": 1,')).expect(2, "cut.json: it is cut off")
