"""report.html in headless Chromium, used from the keyboard alone."""

import re
import shlex
from collections.abc import Iterator
from itertools import pairwise

import pytest
from browser import Browser
from flame_project import changed_project
from harness import Gate, build
from sample_results import (HOSTILE, hostile_run, measured, mixed_run, profile, site, store,
                            with_profile)


@pytest.fixture(scope="module")
def chromium(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Browser]:
    browser = Browser(tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.close()


@pytest.fixture
def page(chromium: Browser) -> Iterator[Browser]:
    chromium.errors.clear()
    chromium.resize(1280)
    yield chromium
    assert chromium.errors == []
    assert [url.rsplit("/", 1)[-1] for url in chromium.requests] == ["report.html"]


def listed(page: Browser) -> list[str]:
    return [name.removeprefix("unit::") for name in page.texts("#tests a")]


def card(page: Browser, title: str) -> str:
    return " ".join(page.texts(f'section[aria-label="{title}"]')[0].split())


def test_the_table_sorts_and_filters(gate: Gate, page: Browser) -> None:
    page.open(gate("compare", mixed_run(gate)).out / "report.html")
    assert "3 of 10 tests are over budget" in page.texts("h1")[0]
    assert listed(page)[:4] == ["Csv.Hangs", "Csv.Columns", "Csv.Large", "Csv.Quoted"]
    headroom = dict(zip(listed(page), map(str.strip, page.texts("#tests td:last-child"))))
    assert (headroom["Csv.Quoted"], headroom["Csv.Small"]) == ("over limit", "75% left")

    page.tab_to("Instructions")
    page.press("Enter")
    assert listed(page)[:2] == ["Csv.Large", "Csv.Quoted"]
    page.press("Enter")
    assert listed(page)[0] == "Sort.Ints"

    page.press("/", *"csv")
    page.tab_to("3 regressed")
    page.press("Enter")
    assert listed(page) == ["Csv.Columns", "Csv.Quoted", "Csv.Large"]
    page.press("/", *" sum_")
    assert listed(page) == ["Csv.Columns"]


def test_a_test_shows_its_culprits_heap_and_source(gate: Gate, page: Browser) -> None:
    page.open(gate("compare", mixed_run(gate)).out / "report.html")
    page.press("j", "j", "j", "Enter")
    assert page.texts("h1") == ["unit::Csv.Large"]
    assert "Peak heap 64.0 KiB 100.0 KiB +56.2% +2%" in card(page, "Figures and budgets")
    assert "100 → 4,000 600,000 780,000 +180,000" in card(page, "Change in instructions")
    assert "47 cells.push_back(cell); 450,000 1,500 225" in card(page, "Hot source lines")
    assert "80.0 KiB 83.3%" in card(page, "Allocations at the peak")
    assert "fork 1, exec sort 300,000" in card(page, "Processes")

    page.tab_to("csv::split_row")
    page.press("Enter")
    assert re.search("Callers .* csv::Table::load 4,000 610,000 Callees .* malloc 8,000 70,000",
                     card(page, "Change in instructions"))

    assert page.texts("text.peak") == ["peak 102.0 KiB"]
    corners = page.evaluate("document.querySelector('polygon.useful').getAttribute('points')")
    points = [corner.split(",") for corner in corners.split()]
    assert len(points) > 40 and all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(points))
    assert "useful 96.0 KiB extra 4,096 B stacks 2,048 B the peak" in card(page, "Heap over time")
    page.tab_to("The heap over time")
    page.press("Home", "ArrowRight")
    assert "useful 8,192 B" in card(page, "Heap over time")

    page.press("j")
    assert page.texts("h1") == ["unit::Csv.Quoted"]
    page.press("Escape")
    assert page.texts(":focus") == ["unit::Csv.Quoted"] and len(listed(page)) == 10


def test_the_theme_follows_the_system_and_can_be_switched(gate: Gate, page: Browser) -> None:
    def is_dark() -> bool:
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return all(int(part) < 64 for part in re.findall(r"\d+", colour)[:3])

    page.open(gate("compare", mixed_run(gate)).out / "report.html")
    page.prefer("light")
    assert not is_dark()
    page.prefer("dark")
    assert is_dark()
    page.tab_to("Switch theme")
    page.press("Enter")
    assert not is_dark()


def test_hostile_text_stays_text(gate: Gate, page: Browser) -> None:
    page.open(gate("compare", hostile_run(gate)).out / "report.html")
    assert set(HOSTILE) < set(listed(page))
    page.press("j", "Enter")
    assert "\n".join(HOSTILE) in page.texts("pre")[0]
    for name in sorted(HOSTILE):
        page.press("j")
        assert page.texts("h1") == [f"unit::{name}"]
        assert name in page.texts(".source code") and name in page.texts(".tree code")
        assert page.evaluate("[document.title, document.scripts.length, document.images.length]"
                             ) == [f"unit::{name}: regressed · grindgate", 2, 0]
        assert name in page.texts(".flame .frame")


def test_a_huge_run_is_abridged_and_keeps_its_failure(gate: Gate, page: Browser) -> None:
    # Long names reach the limit on size with fewer tests, which is quicker.
    tests = [measured(f"Suite.Case{i}/{'x' * 1500}") for i in range(3500)]
    worse = with_profile(gate, measured("Worse", ir=50_000), profile())
    results = store(gate, [*tests, measured("Worse")], [*tests, worse])
    run = gate("compare", results).expect(1)
    assert (run.out / "report.html").stat().st_size < 11_500_000
    page.open(run.out / "report.html")
    assert re.search(r"lists [\d,]+ of 3,501 tests", page.texts(".banner")[0])
    assert len(listed(page)) == 100
    page.evaluate("document.getElementById('more').click()")
    assert len(listed(page)) == 200
    page.press("/", *"worse", "Enter", "Enter")
    assert page.texts("text.peak") == ["peak 102.0 KiB"]
    page.press("Escape", "/")
    page.tab_to("3,500 unchanged")
    page.press("Enter")
    assert re.search(r"No test in this file matches. This file had no room for [\d,]+ more",
                     card(page, "Tests"))


def test_a_test_without_details_gives_a_command_that_shows_them(gate: Gate, page: Browser) -> None:
    tests = [measured(f"Case{i}") for i in range(2000)] + [measured("it's [last]")]
    page.open(gate("compare", store(gate, tests, tests), "--out", "the out").out / "report.html")
    page.press("/", *"last", "Enter", "Enter")
    [command] = page.texts(".command code")
    gate(*shlex.split(command)[1:]).expect(0, "unit::it's [last]", "csv::split_row")


def test_the_address_holds_the_view(gate: Gate, page: Browser) -> None:
    def view() -> object:
        return listed(page), page.texts("[aria-pressed=true]"), page.evaluate(
            "[document.getElementById('filter').value,"
            " document.getElementById('by-change').checked,"
            " getComputedStyle(document.documentElement).colorScheme]")

    page.open(gate("compare", mixed_run(gate)).out / "report.html")
    page.prefer("light")
    page.tab_to("Switch theme")
    page.press("Enter", "/", *"csv")
    page.tab_to("3 regressed")
    page.press("Enter")
    page.evaluate("document.getElementById('by-change').click()")
    page.tab_to("Instructions")
    page.press("Enter")
    chosen = ["Csv.Large", "Csv.Quoted", "Csv.Columns"], ["3 regressed"], ["csv", True, "dark"]
    assert view() == chosen
    page.reload()
    assert view() == chosen
    assert page.evaluate("document.title").startswith("grindgate failed: 1 of 10 tests")

    page.press("j", "Enter")
    page.reload()
    assert page.evaluate("document.title") == "unit::Csv.Large: regressed · grindgate"
    page.press("Escape")
    assert view() == chosen


@pytest.mark.parametrize("fragment, heading", [
    ("#unit%3A%3ACsv.Small", "unit::Csv.Small"),
    ("#unit::Csv.Small?sort=x&zoom=99&flame=y", "unit::Csv.Small"),
    ("#unit%3A%3AGone", "No such test in this report"), ("#%zz", "No such test in this report")])
def test_an_address_names_a_test(gate: Gate, page: Browser, fragment: str, heading: str) -> None:
    page.open(gate("compare", mixed_run(gate)).out / "report.html", fragment)
    assert page.texts("h1") == [heading]
    page.press("Escape")
    assert len(listed(page)) == 10


def test_the_keyboard_keeps_its_place_in_a_long_table(gate: Gate, page: Browser) -> None:
    tests = [measured(f"Case{i:03}") for i in range(350)]
    page.open(gate("compare", store(gate, tests, tests)).out / "report.html")
    page.evaluate("document.getElementById('row-99').focus()")
    page.press("j")
    assert page.texts(":focus") == ["unit::Case100"]
    page.evaluate("location.hash = 'unit::Case299'")
    page.reload()
    page.press("j", "Escape")
    assert page.texts(":focus") == ["unit::Case300"]
    page.press("k")
    assert page.texts(":focus") == ["unit::Case299"]


def test_keys_that_come_faster_than_the_page_is_drawn_all_count(gate: Gate, page: Browser) -> None:
    tests = [measured(case) for case in "ABCD"]
    page.open(gate("compare", store(gate, tests, tests)).out / "report.html", "#unit::A")
    page.evaluate("['j', 'j', 'Escape'].map("
                  "(key) => dispatchEvent(new KeyboardEvent('keydown', {key})))")
    assert page.texts(":focus") == ["unit::C"]


def test_the_filter_finds_every_culprit(gate: Gate, page: Browser) -> None:
    long_name = "csv::" + "a" * 200 + "::middle::" + "b" * 200
    before = [measured(case, culprit=long_name) for case in "ABC"]
    after = [measured(case, ir=100_000, culprit=long_name) for case in "AB"] + [before[2]]
    after[0]["sites"].append(site("csv::second", 7, 1, ir=5000))
    page.open(gate("compare", store(gate, before, after)).out / "report.html")
    page.press("/", *"second")
    assert listed(page) == ["A"]
    [shortened] = page.texts(".banner button")
    assert "…" in shortened and "middle" not in shortened
    page.evaluate("document.querySelector('.banner button').click()")
    assert listed(page) == ["A", "B"]
    page.press(*" middle")
    assert listed(page) == ["A", "B"]


def test_a_ceiling_and_a_noise_floor_are_shown(gate: Gate, page: Browser) -> None:
    gate.write("grindgate.yml", "budgets: [{tests: '*', ir: 900k, peak_heap: {noise_floor: 8192}}]")
    run = gate("compare", store(gate, [measured("A")], [measured("A", heap=6144)])).expect(1)
    page.open(run.out / "report.html")
    assert page.texts("#tests td:nth-child(3) .broken") == ["1,000,000", "over max 900,000"]
    page.press("j", "Enter")
    assert "+9.38% +2% noise floor 8,192 B 25% left" in card(page, "Figures and budgets")
    assert "max 900,000" in page.texts("#test .broken")


def test_the_counts_agree_and_new_and_missing_tests_say_enough(gate: Gate, page: Browser) -> None:
    run = gate("compare", mixed_run(gate))
    run.expect(3, "NEW unit::Csv.Fresh instructions 1,000,000, peak heap 64.0 KiB")
    page.open(run.out / "report.html")
    assert "3 of 10 tests" in page.texts("h1")[0] and "Showing 10 of 10" in card(page, "Tests")
    assert "new unit::Csv.Fresh 1,000,000 64.0 KiB" in card(page, "Tests")
    page.press("/", *"old", "Enter", "Enter")
    assert "check that it is built" in page.texts(".banner")[-1]
    [command] = page.texts(".command code")
    gate(*shlex.split(command)[1:]).expect(0)
    assert "Csv.Old" not in (gate.folder / "grindgate.baseline.json").read_text()


def test_accepting_is_not_offered_for_a_missing_binary(gate: Gate, page: Browser) -> None:
    store(gate, [measured("A")], [])
    gate.configure(["build/absent"])
    page.open(gate("run").expect(3, "does not exist").out / "report.html")
    assert "accept" not in page.texts("main")[0]


@pytest.mark.parametrize("fragment", ["", "#unit::Csv.Large", "#unit::Csv.Hangs"])
def test_a_phone_needs_no_sideways_scrolling(gate: Gate, page: Browser, fragment: str) -> None:
    page.resize(390)
    page.open(gate("compare", mixed_run(gate)).out / "report.html", fragment)
    page.evaluate("document.querySelector('.unfold')?.click()")
    assert page.evaluate(
        "[...document.querySelectorAll('html, .card, .scroll, .tree')]"
        ".filter((node) => node.scrollWidth > node.clientWidth).map((n) => n.textContent)") == []
    heights = page.evaluate("[...document.querySelectorAll('.chart text')]"
                            ".map((text) => text.getBoundingClientRect().height)")
    assert bool(heights) == ("Large" in fragment) and all(height >= 12 for height in heights)


def test_a_real_change_in_the_flame_graph_and_the_source(gate: Gate, page: Browser) -> None:
    def frames() -> list[str]:
        return [name for name in page.texts(".flame .frame") if " " not in name]

    def readout() -> str:
        return " ".join(page.texts(".figures")[0].split())

    page.open(changed_project(gate).out / "report.html", "#work")
    assert "parse now calls spin 3 times" in page.texts(".path li")[0]
    assert "changed line" in page.texts(".remarks .badge")
    assert "spin(); keep(); spin();" in page.texts(".hunk .added")[-1]
    assert frames() == ["all", "main", "parse", "keep", "spin", "render", "spin"]
    page.press("/", *"spin")
    assert page.texts(".flame .match") == ["spin", "spin"]
    assert re.fullmatch(r"2 found, with 9\d.\d% of the cost", page.texts("#flame-found")[0])
    page.press("Enter")
    page.reload()
    assert frames() == ["all", "main", "parse", "spin"]
    assert re.search(r"^spin .* own 60\d,\d{3} → 1,80\d,\d{3} \+1,2", readout())
    assert page.texts(".flame .rose.match") == ["spin"]

    page.tab_to("spin")
    page.press("Escape", "ArrowUp", "ArrowUp", "ArrowRight", "Enter")
    assert frames() == ["all", "main", "render", "spin"] and page.texts(":focus") == ["render"]
    page.evaluate("document.querySelector('.chip[value=peak_heap]').click()")
    assert frames() == ["all", "main", "parse", "keep"] and "97.7 KiB → 293.0 KiB" in readout()

    # The line is two further down than in the merge base.
    assert re.search(r" 5 [^;]*;[^;]*;[^}]*} 1,20\d,\d{3} 2,40\d,\d{3} ",
                     card(page, "Hot source lines"))


def test_a_series_is_plotted_by_function_beside_its_baseline(gate: Gate, page: Browser) -> None:
    command = ("run", "--name", "load", "--sizes", "16,32,64,128")
    gate(*command, build("sized.c"), "--", "{n}").expect(0)
    gate("accept").expect(0)
    page.open(gate(*command, build("sized.c", "-DSEARCH"), "--", "{n}").out / "report.html")
    assert "is_new grows as n² (was n)" in card(page, "Growth")
    assert {"is_new", "is_new, baseline", "prepare", "The whole test"} <= set(
        page.evaluate("[...document.querySelectorAll('polyline')].map((one) => one.textContent)"))
