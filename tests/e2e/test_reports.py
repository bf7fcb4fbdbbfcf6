"""The console, JUnit and markdown reports and `show`, read by independent parsers."""

import os
import re
import time
from typing import Any

import html5lib
import junitparser  # type: ignore
from harness import Gate, Run, check
from sample_results import HOSTILE, hostile_run, measured, mixed_run, store


def junit_cases(run: Run) -> dict[str, Any]:
    check("xmllint", "--noout", "--nonet", run.out / "junit.xml")
    suites = junitparser.JUnitXml.fromfile(str(run.out / "junit.xml"))
    return {case.name: case for suite in suites for case in suite}


def rendered(run: Run) -> Any:
    """report.md as GitHub's parser reads it."""
    html = check("cmark-gfm", "-e", "table", "-e", "autolink", "-e", "strikethrough", "--unsafe",
                 run.out / "report.md")
    return html5lib.parse(html, namespaceHTMLElements=False).find("body")


def table_rows(page: Any) -> list[list[str]]:
    return [["".join(cell.itertext()) for cell in row] for row in page.iter("tr")]


def assert_log_safe(output: str) -> None:
    assert not re.search(r"^\s*::|##\[|<CTest|[\0\x1b]", output, re.MULTILINE), output


def test_console_explains_each_failure_in_80_columns(gate: Gate) -> None:
    run = gate("compare", mixed_run(gate)).expect(
        3, "REGRESSED unit::Csv.Large instructions 1,000,000 → 1,200,000 +20.0% limit +2%",
        "+180,000 csv::split_row src/csv.cpp:42 100 → 4,000 calls",
        "ERROR unit::Csv.Hangs it ran for over 600 s; raise --timeout",
        "at csv::skip_blanks (csv.cpp:17)", "| reading row 17",
        "csv::split_row (src/csv.cpp:42) is the first culprit of 2 tests")
    assert max(map(len, run.output.splitlines())) <= 80, run.output


def test_junit_has_a_case_for_each_test(gate: Gate) -> None:
    run = gate("compare", mixed_run(gate))
    cases = junit_cases(run)
    assert {name: [type(r).__name__ for r in case.result] for name, case in cases.items()} == {
        "unit::Csv.Hangs": ["Error"], "unit::Csv.Large": ["Failure"],
        "unit::Csv.Quoted": ["Failure"], "unit::Csv.Columns": ["Failure"],
        "unit::Csv.Old": ["Skipped"], "unit::Net.Fetch": ["Skipped"], "unit::Csv.Fresh": [],
        "unit::Csv.Small": [], "unit::Pool.Grow": [], "unit::Sort.Ints": []}
    assert 'tests="10" failures="3" errors="1" skipped="2"' in (run.out / "junit.xml").read_text()
    failure = cases["unit::Csv.Large"].result[0]
    assert failure.text.startswith(failure.message)
    assert "+180,000  csv::split_row  src/csv.cpp:42" in failure.text
    assert "grindgate run --filter unit::Csv.Large" in failure.text
    assert "reading row 17" in cases["unit::Csv.Hangs"].result[0].text


def test_a_problem_of_the_whole_run_is_in_every_report(gate: Gate) -> None:
    problems = ["Valgrind is not installed", "shard two is missing"]
    run = gate("compare", store(gate, [], [], problems=problems)).expect(3, *problems)
    errors = [case.result[0] for case in junit_cases(run).values()]
    assert [(type(e).__name__, e.message) for e in errors] == [("Error", p) for p in problems]
    for name in ("report.md", "report.html"):
        assert all(problem in (run.out / name).read_text() for problem in problems)


def test_markdown_tables_hold_the_figures(gate: Gate) -> None:
    page = rendered(gate("compare", mixed_run(gate)))
    assert page[0].tag == "h2" and "3 of 10 tests are over budget" in page[0].text
    rows = table_rows(page)
    assert ["unit::Csv.Large", "peak heap", "64.0 KiB", "100.0 KiB", "+56.2%", "+2%",
            "csv::split_row"] in rows
    first = rows.index(["csv::split_row", "src/csv.cpp:42", "100 → 4,000", "600,000", "780,000",
                        "+180,000"])
    assert [row[-1] for row in rows[first + 1:first + 4]] == ["+10,000", "+10,000", "+200,000"]
    text = "".join(page.itertext())
    assert "1 unchanged" in text and "Csv.Small" not in text
    assert "grindgate accept" in text


def test_hostile_text_stays_text(gate: Gate) -> None:
    results = hostile_run(gate)
    run = gate("compare", results).expect(3)
    assert_log_safe(run.output)
    for pattern in ("*colour*", "*CTest*", "*", "\n::error::##[x]"):
        assert_log_safe(gate("show", pattern, "--from", results).output)

    cases = junit_cases(run)
    assert all(f"unit::{name}" in cases for name in HOSTILE)
    printed = cases["unit::colour\ufffd ::error::x"].result[0].text
    assert all(line in printed for line in [*HOSTILE, "red \ufffd \ufffd end"])

    page = rendered(run)
    assert {node.tag for node in page.iter()} <= {
        "body", "h2", "h3", "h4", "p", "blockquote", "strong", "code", "pre", "details", "summary",
        "table", "thead", "tbody", "tr", "th", "td", "hr"}
    rows = table_rows(page)
    for name in HOSTILE:
        assert [f"unit::{name}", "instructions"] in [row[:2] for row in rows]
    assert any("\n".join(HOSTILE) in "".join(block.itertext()) for block in page.iter("pre"))
    # GitHub makes mentions, references, emoji and formulas of any text that is outside code.
    outside = " ".join((node.text or "") * (node.tag != "code") + (node.tail or "")
                       for node in page.iter())
    assert not re.search(r"[@#$<`]|GH-|example|:tada:|bold|gone", outside), outside


def test_markdown_says_what_it_left_out(gate: Gate) -> None:
    names = [f"Suite.Case{i}" for i in range(600)]
    run = gate("compare", store(gate, [measured(name) for name in names],
                                [measured(name, ir=50_000) for name in names])).expect(1)
    assert (run.out / "report.md").stat().st_size < 60_000
    page = rendered(run)
    shown = sum(row[1] == "instructions" for row in table_rows(page))
    assert shown > 50 and f"{600 - shown} more regressed tests" in "".join(page.itertext())
    assert page[-1].tag == "pre" and "grindgate accept" in page[-1][0].text
    assert len(junit_cases(run)) == 600


def test_show_prints_a_test_in_full(gate: Gate) -> None:
    results = mixed_run(gate)
    run = gate("show", "Csv.Large", "--from", results).expect(
        0, "instructions 1,200,000", "300,000 fork 1, exec sort",
        "780,000 4,000 csv::split_row src/csv.cpp:42", "610,000 4,000 < csv::Table::load",
        "70,000 8,000 > malloc", "450,000 1,500 225 47 cells.push_back(cell);",
        "peak: 96.0 KiB useful, 4,096 B extra and 2,048 B of stacks", "80.0 KiB └ main",
        "stored/profiles/a/callgrind.out")
    assert "…" not in run.output
    for arguments in (["unit::Csv.Large", "--from", "stored"], ["*.Lar*", "--out", "stored"]):
        assert gate("show", *arguments).output.split("\n", 1)[1] == run.output.split("\n", 1)[1]


def test_show_and_accept_say_which_results_they_use(gate: Gate) -> None:
    mixed_run(gate)
    for arguments in (["show", "Csv.Large"], ["accept"]):
        then = time.time() - 2 * 3600 - 1
        os.utime(gate.folder / "stored/results.json", (then, then))
        gate(*arguments, "--out", "stored").expect(
            0, "Using stored/results.json, written 2 h 00 min ago")


def test_show_without_profiles_says_so(gate: Gate) -> None:
    results = mixed_run(gate)
    gate("show", "Csv.Quoted", "--from", results).expect(0, "645,000", "Run the test again")
    gate("show", "Csv.Hangs", "--from", results).expect(0, "timed_out", "reading row 17")


def test_show_helps_to_name_one_test(gate: Gate) -> None:
    gate("show", "x").expect(2, "no results", "grindgate run")
    results = mixed_run(gate)
    gate("show", "Csv.*", "--from", results).expect(2, "matches 6 tests", "unit::Csv.Fresh")
    gate("show", "large", "--from", results).expect(2, "no test", "unit::Csv.Large")
    gate("show", "zzz", "--from", results).expect(2, "no test", "unit::Csv.Columns")
    gate.write("stored/profiles/a/detail.json", "{")
    gate("show", "Csv.Large", "--from", results).expect(2, "detail.json", "cut off")
