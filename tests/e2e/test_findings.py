"""Warnings, set-ups and a changed toolchain reach every report."""

import json
from xml.etree import ElementTree

from harness import Gate, Run
from sample_results import measured, results_file

REPORTS = ("report.md", "report.html", "junit.xml", "summary.json")


def assert_in_every_report(run: Run, phrase: str) -> None:
    run.expect(run.code, phrase)
    for name in REPORTS:
        assert phrase in (run.out / name).read_text(), name


def test_a_passing_tests_warnings_are_grouped_by_text(gate: Gate) -> None:
    warning = "a thread was still running at the end of the test"
    tests = [{**measured(case), "warnings": [warning]} for case in "AB"]
    run = gate("compare", results_file(gate, "r.json", [*tests, measured("C")]))
    run.expect(0, f"warning: unit::A and unit::B: {warning}")
    assert_in_every_report(run, warning)
    summary = json.loads((run.out / "summary.json").read_text())
    assert [one["level"] for one in summary["annotations"] if warning in one["message"]] == [
        "warning"]
    gate("show", "A").expect(0, f"warning: {warning}")


def test_a_set_up_warns_until_a_rule_makes_it_fail(gate: Gate) -> None:
    def with_setup(ir: int) -> str:
        setup = measured("(set-up)", ir=ir, culprit="load_tables")
        return results_file(gate, "r.json", [measured("A")], setups=[setup])

    gate("accept", "--from", with_setup(0)).expect(0, "1 added", "added unit::(set-up)")
    gate("compare", "r.json").expect(0, "SET-UP unit instructions 1,000,000 → 1,000,000")
    run = gate("compare", with_setup(9_000_000)).expect(0, "WARNING unit::(set-up)", "1 unchanged")
    assert_in_every_report(run, "load_tables")
    assert len(ElementTree.parse(run.out / "junit.xml").findall(".//testcase")) == 1
    gate("show", "(set-up)").expect(0, "10,000,000")

    gate.write("grindgate.yml", 'budgets: [{tests: "*::(set-up)", ir: {severity: fail}}]')
    run = gate("compare", "r.json").expect(1, "1 set-up is over budget")
    assert len(ElementTree.parse(run.out / "junit.xml").findall(".//failure")) == 1
    gate("accept", "--changed").expect(0, "unit::(set-up): instructions 1,000,000 → 10,000,000")
    gate("compare", "r.json").expect(0)


def test_other_flags_lead_every_report_and_accept_warns(gate: Gate) -> None:
    def built_with(flags: str, ir: int) -> str:
        conditions = {"unit": {"settings": {}, "toolchain": {"flags": flags}}}
        return results_file(gate, "r.json", [measured("A", ir=ir)], conditions=conditions)

    assert "Warning" not in gate("accept", "--from", built_with("-O2", 0)).expect(0).output
    run = gate("compare", built_with("-O0", 5_000_000)).expect(1)
    assert run.output.startswith("notice: The toolchain differs")
    assert_in_every_report(run, "the toolchain differs from the")
    summary = json.loads((run.out / "summary.json").read_text())
    assert summary["annotations"][0]["title"] == "The toolchain differs"
    gate("accept").expect(0, "Warning: the toolchain differs", 'flags was "-O2" and is now "-O0"')
