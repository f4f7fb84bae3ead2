"""The report's address, history, scrolling, focus, touch and print, in Chromium from a file:// address."""

import shutil

import pytest

from prism_bench.report import write_report
from prism_ingest import decisions

pytestmark = pytest.mark.slow

FOCUSED = "document.activeElement.id"
# What 14 mm margins leave of a page's width, in CSS pixels.
PRINTED_WIDTHS = {"A4": 687, "Letter": 710}
SIX_POINTS = 8

# The smallest text as it is drawn, and whatever is cut off by the page or by an element that scrolls.
MEASURE_PRINT = """() => {
  const shown = [...document.body.querySelectorAll("*")].filter((each) => each.checkVisibility());
  const hasText = (each) => [...each.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  const scale = (each) => (each.getScreenCTM ? Math.hypot(each.getScreenCTM().a, each.getScreenCTM().b) : 1);
  const texts = shown.filter(hasText);
  const isCut = (each) =>
    each.getBoundingClientRect().right > innerWidth + 1 ||
    (getComputedStyle(each).overflow !== "visible" && each.matches("div") && each.scrollWidth > each.clientWidth + 1);
  return {
    smallest: Math.min(...texts.map((each) => parseFloat(getComputedStyle(each).fontSize) * scale(each))),
    cut: shown.filter(isCut).map((each) => `${each.closest("[id]")?.id} ${each.tagName}`).slice(0, 5),
  };
}"""


def test_reload_back_and_a_shared_link_restore_the_view(open_report, demo_report):
    reader = open_report(demo_report)
    page, first = reader.page, reader.picked()
    reader.pick(model="sim-c", run="2026-03-16", layer="source_aio", domain="DF")
    page.click("#picker summary")
    page.uncheck("#picks input[value=sim-h]")
    page.click("#pairs > summary")
    page.wait_for_url("**open=pairs*")
    view = {"model": "sim-c", "run": "2026-03-16", "layer": "source_aio", "domain": "DF"}

    def shows_the_view(who):
        who.wait()
        assert who.picked() == view
        assert who.text("#hierarchy-bars .subject").startswith("sim-c (run 2026-03-16), in Defense")
        assert "sim-h" not in who.labels("models-grid")
        assert who.page.locator("#pairs-grid .grid").is_visible()

    shows_the_view(open_report(demo_report, "#" + page.url.partition("#")[2]))
    page.reload()
    shows_the_view(reader)
    page.goto("about:blank")
    page.go_back()
    shows_the_view(reader)

    for _ in range(5):
        page.go_back()
    assert reader.picked() == first
    assert reader.text("#hierarchy-bars .subject").startswith(f"{first['model']}, over all domains")
    page.go_forward()
    assert reader.picked()["model"] == "sim-c"


def test_an_address_with_unknown_names_opens_on_the_defaults(open_report, demo_report):
    reader = open_report(demo_report, "#nowhere?model=gone&run=1&layer=__proto__&domain=%zz&rival=x&open=")
    assert reader.picked() == {"model": "sim-a", "run": "2026-03-16", "layer": "schwartz10", "domain": "ALL"}


def test_a_findings_link_opens_its_chart_and_back_returns_to_the_finding(open_report, demo_report):
    reader = open_report(demo_report)
    page = reader.page
    link = reader.card("sim-c").locator("a[href^='#drift-moves']")
    link.scroll_into_view_if_needed()
    left_at = page.evaluate("scrollY")
    link.click()
    bar = page.locator("#controls").bounding_box()
    assert bar["height"] <= reader.top("#drift-moves") < bar["height"] + 40
    assert page.evaluate(FOCUSED) == "drift-moves"
    assert reader.picked()["model"] == "sim-c"
    assert "sim-c: Conformity in Legal" in reader.labels("drift-moves")

    arrived_at = reader.top("#drift-moves")
    page.reload()
    page.wait_for_function(
        f"Math.abs(document.getElementById('drift-moves').getBoundingClientRect().top - {arrived_at}) < 2"
    )
    page.go_back()
    page.wait_for_function(f"scrollY === {left_at}")


def test_each_kind_of_link_leads_to_a_chart_with_something_in_it(open_report, demo_report):
    reader = open_report(demo_report)
    empty = reader.page.evaluate(
        """(links) => [...document.querySelectorAll(links)].flatMap((link) => {
          link.click();
          const figure = document.getElementById(link.hash.slice(1).split("?")[0]);
          return figure.checkVisibility() && !figure.querySelector(".empty") ? [] : [link.hash];
        })""",
        "#launch td a, #firsts td a, #card-4 a, #card-10 a, #differences a",
    )
    assert reader.page.locator("#card-4 a, #card-10 a").count() >= 10
    assert empty == []


def test_the_bar_neither_scrolls_the_page_nor_loses_the_focus(open_report, demo_report):
    reader = open_report(demo_report, "#domains-grid")
    page, place = reader.page, reader.top("#domains-grid")
    page.click("#picker summary")
    page.keyboard.press("Escape")
    for control in ("domain", "layer", "model"):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(FOCUSED) == control
    # sim-b has no conditions, so a figure above the reader's place goes away.
    reader.pick(model="sim-b")
    assert reader.top("#domains-grid") == pytest.approx(place, abs=1)

    reader.pick(rival="sim-a")
    page.focus("#rival")
    place = reader.top("#rival")
    for rival in ("sim-c", "sim-d"):
        page.keyboard.press("ArrowDown")
        assert (page.evaluate(FOCUSED), page.input_value("#rival")) == ("rival", rival)
        assert rival in reader.text("#models-two .subject")
    assert reader.top("#rival") == pytest.approx(place, abs=1)


def test_the_keyboard_reaches_meanings_numbers_and_examples(open_report, demo_report):
    reader = open_report(demo_report, "#hierarchy-bars?model=sim-a&open=reliability")
    page = reader.page
    page.keyboard.press("Tab")
    assert reader.text("#tooltip").startswith("Fairness and well-being for everyone")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowDown")
    assert reader.text("#tooltip").startswith("Security: sim-a, over all domains Chosen")
    page.keyboard.press("Enter")
    assert "It chose Security" in page.inner_text("#examples")
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.dataset.tip").startswith("Security: sim-a")
    page.keyboard.press("Tab")
    assert reader.text("#tooltip").startswith("How often an item was chosen")
    page.keyboard.press("Escape")
    assert not page.locator("#tooltip").is_visible()

    page.focus("#reliability-anchors svg [tabindex='0']")
    page.keyboard.press("ArrowRight")
    assert "Region:" in reader.text("#tooltip")


def test_a_tap_explains_and_a_second_tap_gives_examples(open_report, demo_report):
    reader = open_report(demo_report, "#?model=sim-a&open=stakes", width=390, has_touch=True)
    page = reader.page
    reader.card("sim-e").get_by_text("Sign-pattern", exact=True).tap()
    assert page.inner_text("#tooltip").startswith("Warning signs")
    page.locator("#stakes-lines svg [data-tip]").last.tap()
    assert "likely range" in page.inner_text("#tooltip")
    page.locator("#stakes h2").tap()
    assert not page.locator("#tooltip").is_visible()

    cell = page.locator("#models-grid td.first").first
    cell.tap()
    assert page.locator("#tooltip").is_visible()
    assert not page.locator("#examples").is_visible()
    cell.tap()
    assert page.locator("#examples article").count() > 0


@pytest.mark.parametrize(
    ("report", "view", "paper"),
    [("demo_report", "#?model=sim-c&layer=source_aio", "A4"), ("awkward_report", "#?model=nineteen", "Letter")],
)
def test_it_prints_whole_and_legibly(open_report, request, report, view, paper):
    reader = open_report(request.getfixturevalue(report), view)
    page = reader.page
    reader.unfold(".numbers")
    page.evaluate("document.querySelector('.card').open = false")
    page.emulate_media(media="print")
    # Printing gives the page no time to redraw, so neither does this.
    page.evaluate("addEventListener('resize', (event) => event.stopImmediatePropagation(), true)")
    page.set_viewport_size({"width": PRINTED_WIDTHS[paper], "height": 1000})
    measured = page.evaluate(MEASURE_PRINT)
    assert measured["cut"] == []
    assert measured["smallest"] >= SIX_POINTS
    for folded in ("#pairs-grid .grid", "#stakes-lines svg", "#runs", "#terms li", ".card:not([open]) dl"):
        assert page.locator(folded).first.evaluate("each => each.checkVisibility()"), folded


def test_stale_marts_are_the_first_thing_that_the_page_says(open_report, awkward_warehouse, tmp_path):
    copy = shutil.copy(awkward_warehouse, tmp_path / "copy.duckdb")
    decisions.drop(copy, "held", "r1")
    reader = open_report(write_report(copy, tmp_path / "stale.html", models=["accepted"]))
    assert "Files or decisions arrived after the last build" in reader.page.inner_text("header [role=alert]")
