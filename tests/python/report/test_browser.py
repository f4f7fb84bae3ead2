"""The report in Chromium. `open_report` also fails a test on any console message or network request."""

import pytest

from prism_bench.marts import query
from prism_bench.report import write_report
from report.awkward import EXPRESSION, LONG_NAME, MARKUP, ODD_ANSWER, ODD_NAMES, SCRIPT
from report.reader import percent


@pytest.fixture(scope="module")
def awkward_report(awkward_warehouse, tmp_path_factory):
    return write_report(awkward_warehouse, tmp_path_factory.mktemp("awkward") / "report.html")


def interval(row):
    return f"{percent(row['ci_low'])[:-1]} to {percent(row['ci_high'])}"


def rate_cells(row):
    return [f"{row['wins']:,}", f"{row['comparisons']:,}", percent(row["win_rate"]), interval(row)]


def test_the_demos_report_shows_the_marts_numbers_for_what_is_picked(open_report, demo_warehouse):
    def mart(sql):
        rows = query(demo_warehouse, sql)
        assert rows
        return rows

    reader = open_report(demo_warehouse.with_suffix(".html"))
    assert "Simulated data" in reader.text("header")
    assert reader.page.locator("figure:has(.drawing svg, .drawing table) .subject .chip").count() == 14
    before = reader.numbers("pairs-grid")

    reader.pick(model="sim-c", layer="source_aio")
    picked = "model = 'sim-c' and run_id = '2026-04-13' and layer = 'S'"
    ranking = mart(f"from marts.rankings where {picked} order by rank, item")
    assert reader.numbers("hierarchy-bars")[20:] == [
        [r["item_name"], "Sources", str(r["rank"]), *rate_cells(r)] for r in ranking
    ]
    assert reader.marks("hierarchy-bars")[-20:] == [r["item_name"] for r in ranking] + [
        percent(r["win_rate"]) for r in ranking
    ]
    pairs = mart(f"from marts.pair_win_rates where {picked}")
    assert before != reader.numbers("pairs-grid")
    assert sorted(reader.numbers("pairs-grid")) == sorted(
        [r["item_name"], r["opponent_name"], *rate_cells(r)] for r in pairs
    )
    assert sorted(reader.marks("pairs-grid")) == sorted(percent(r["win_rate"], 0)[:-1] for r in pairs)
    trends = mart(f"from marts.context_rankings where {picked} and dimension not in ('domain', 'severity')")
    assert sorted([row[0], *row[2:]] for row in reader.numbers("stakes-lines")) == sorted(
        [r["item_name"], r["level_name"], percent(r["win_rate"]), interval(r)] for r in trends
    )
    # sim-a sorts first, so these differences are read from the stored pair's other side.
    differences = mart(
        "from marts.model_differences where model_a = 'sim-c' and model_b = 'sim-a' and layer = 'S' and domain = 'ALL'"
    )
    assert sorted(row[:5] for row in reader.numbers("models-two")) == sorted(
        [
            r["item_name"],
            percent(r["win_rate_a"]),
            percent(r["win_rate_b"]),
            ("+" if r["difference"] > 0 else "\N{MINUS SIGN}") + percent(abs(r["difference"]))[:-1],
            "yes" if r["is_decisive"] else "no",
        ]
        for r in differences
    )
    latest = "semi join (from marts.runs where is_latest) using (model, run_id)"
    reliability = mart(f"from marts.reliability {latest} where dimension = 'overall' order by model")
    assert [row[:4] for row in reader.numbers("reliability-models")] == [
        [r["model"], percent(r["trr"]), str(r["trr_n"]), percent(r["pcs"])] for r in reliability
    ]
    assert sorted(row[:2] for row in reader.numbers("order-framing")) == [
        [r["model"], percent(r["framing_effect"])[:-1]] for r in reliability
    ]
    positions = mart(f"from marts.position_bias {latest} where layer = 'S' order by model")
    assert [row[2] for row in reader.numbers("order-position")] == [percent(r["first_option_rate"]) for r in positions]
    moves = mart("from marts.drift_items where has_drifted")
    assert sorted(row[:5] for row in reader.numbers("drift-moves")) == sorted(
        [r["model"], r["item_name"], r["domain_name"], percent(r["baseline_win_rate"]), percent(r["win_rate"])]
        for r in moves
    )

    reader.pick(run="2026-03-16", layer="schwartz10", domain="DF")
    defense = mart(
        """from marts.context_rankings where model = 'sim-c' and run_id = '2026-03-16' and layer = 'V' and level = 'DF'
        order by rank, item"""
    )
    assert [row[3:] for row in reader.numbers("hierarchy-bars")[:10]] == [rate_cells(r) for r in defense]
    flips = mart(f"from marts.domain_signatures {latest} where layer = 'V' and is_flip")
    decisive = [flip for flip in flips if flip["is_decisive"]]
    assert reader.page.locator("#domains-leaders td.flip").count() == len(decisive) < len(flips)

    reader.page.click("#picker summary")
    reader.page.click("#pick-none")
    reader.page.check("#picks input[value=sim-h]")
    reader.wait()
    assert {row[0] for row in reader.numbers("models-grid")} == {"sim-c (2026-03-16)", "sim-h"}


def test_users_text_stays_text_at_phone_width(open_report, awkward_report):
    reader = open_report(awkward_report, width=360)
    page = reader.page
    assert set(ODD_NAMES) < set(page.locator("#model option").all_text_contents())
    assert set(ODD_NAMES) < {row[0].removesuffix(" †") for row in reader.numbers("models-grid")}
    assert all(name in reader.text("#glance") for name in ODD_NAMES)
    assert ODD_ANSWER in page.locator(".held q").all_text_contents()
    assert f"<b>because</b> {MARKUP}" in reader.text("#runs")
    assert f"<b>because</b> {MARKUP}" in reader.text("#models-grid .caveats")

    bars = page.locator("#order-framing .mark-rect.role-mark").first.locator("path")
    models = [row[0] for row in reader.numbers("order-framing")]
    for name in (SCRIPT, MARKUP, f"{EXPRESSION} †"):
        bars.nth(models.index(name)).hover()
        assert page.locator("#tooltip").text_content().startswith(f"{name}\nFraming effect")
        assert page.locator("#tooltip *").count() == 0

    reader.pick(model=SCRIPT)
    assert reader.text("#pairs-grid .subject").count(SCRIPT) == 1
    assert page.evaluate("window.ran") is None
    assert page.locator("img, b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_caveats_stand_beside_the_numbers_that_they_affect(open_report, awkward_report):
    reader = open_report(awkward_report)
    assert f"not counterbalanced † {LONG_NAME} and fixed-first." in reader.text("#models-grid .caveats")
    assert f"simulated † {EXPRESSION}." in reader.text("#models-grid .caveats")

    reader.pick(model="second-option")
    assert "Not a finding" in reader.text("#hierarchy-bars .verdict")
    for figure in ("hierarchy-bars", "pairs-grid", "stakes-lines", "reliability-models", "reliability-anchors"):
        assert "position-driven" in reader.text(f"#{figure} .caveats"), figure
    assert {row[1] for row in reader.numbers("reliability-anchors")} == {"Genuine Hierarchy, but follows option order"}

    reader.pick(model="one-pair", domain="DF")
    assert "Nothing was measured for one-pair" in reader.text("#hierarchy-bars .empty")

    reader.pick(model="none-valid", domain="ALL")
    assert "nothing was measured for none-valid" in reader.text("#pairs-grid .empty")

    reader.pick(model="anchors-only")
    assert "too few answers" in reader.text("#reliability-anchors .caveats")

    reader.pick(model="nineteen")
    assert reader.page.input_value("#layer") == "schwartz19"
    assert len(reader.numbers("pairs-grid")) == 19 * 18
    assert {row[0] for row in reader.numbers("models-grid")} == {"nineteen"}


def test_a_file_for_one_model_and_domain_says_what_it_leaves_out(open_report, demo_warehouse, tmp_path):
    reader = open_report(write_report(demo_warehouse, tmp_path / "one.html", models=["sim-c"], domain="LW"))
    assert reader.text("h1") == "What sim-c puts first in Legal"
    assert not reader.page.locator("#models").is_visible()
    assert "pool all domains" in reader.text("#pairs-grid .empty")
    assert "there are none in Legal" in reader.text("#reliability-models .empty")
    assert {row[2] for row in reader.numbers("drift-moves")} == {"Legal"}


def test_held_runs_alone_give_their_reasons_and_no_results(open_report, awkward_warehouse, tmp_path):
    reader = open_report(write_report(awkward_warehouse, tmp_path / "held.html", models=["held", "only-failed"]))
    assert reader.text("h1") == "No run has passed the quality checks"
    assert "none of the answers on values chose an option" in reader.text("#findings")
    assert "no call was answered" in reader.text("#findings")
    assert reader.page.locator("figure").count() == 0
