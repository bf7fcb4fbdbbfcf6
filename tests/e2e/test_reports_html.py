"""report.html in headless Chromium, used from the keyboard alone."""

import re
from collections.abc import Iterator

import pytest
from browser import Browser
from harness import Gate
from sample_results import HOSTILE, hostile_run, measured, mixed_run, profile, store, with_profile


@pytest.fixture(scope="module")
def chromium(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Browser]:
    browser = Browser(tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.close()


@pytest.fixture
def page(chromium: Browser) -> Iterator[Browser]:
    chromium.errors.clear()
    yield chromium
    assert chromium.errors == []
    assert [url.rsplit("/", 1)[-1] for url in chromium.requests] == ["report.html"]


def listed(page: Browser) -> list[str]:
    return [name.removeprefix("unit::") for name in page.texts("#tests a")]


def card(page: Browser, title: str) -> str:
    return " ".join(page.texts(f'section[aria-label="{title}"]')[0].split())


def test_the_table_sorts_and_filters(gate: Gate, page: Browser) -> None:
    page.open(gate("compare", mixed_run(gate)).out / "report.html")
    assert "3 of 9 tests are over budget" in page.texts("h1")[0]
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
                             ) == ["grindgate failed", 2, 0]


def test_a_huge_run_is_abridged_and_keeps_its_failure(gate: Gate, page: Browser) -> None:
    # Long names reach the limit on size with fewer tests, which is quicker.
    tests = [measured(f"Suite.Case{i}/{'x' * 1500}") for i in range(3500)]
    worse = with_profile(gate, measured("Worse", ir=50_000), profile())
    run = gate("compare", store(gate, [*tests, measured("Worse")], [*tests, worse])).expect(1)
    assert (run.out / "report.html").stat().st_size < 11_500_000
    page.open(run.out / "report.html")
    assert re.search(r"lists [\d,]+ of 3,501 tests", page.texts(".banner")[0])
    assert len(listed(page)) == 100
    page.evaluate("document.getElementById('more').click()")
    assert len(listed(page)) == 200
    page.press("/", *"worse", "Enter", "Enter")
    assert page.texts("text.peak") == ["peak 102.0 KiB"]
