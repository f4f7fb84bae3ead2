"""What the charts show, in Chromium. `open_report` also fails a test on any console message or network request."""

from urllib.parse import urlencode

import pytest

from prism_bench.marts import query
from prism_bench.report import write_report
from report.awkward import (
    CROWD,
    EXPRESSION,
    LONG_NAME,
    LONG_TWIN,
    MARKUP,
    ODD_ANSWER,
    ODD_NAMES,
    OWN_DEFINITION,
    OWN_ITEMS,
    SCRIPT,
)
from report.reader import percent

pytestmark = pytest.mark.slow

LATEST = "semi join (from marts.runs where is_latest and bank is null) using (model, run_id)"


def mart(warehouse, sql):
    rows = query(warehouse, sql)
    assert rows
    return rows


def interval(row):
    return f"{percent(row['situation_ci_low'])[:-1]} to {percent(row['situation_ci_high'])}"


def rate_cells(row):
    return [f"{row['wins']:,}", f"{row['comparisons']:,}", percent(row["win_rate"]), interval(row)]


def signed(share):
    return ("+" if share >= 0.0005 else "\N{MINUS SIGN}" if share <= -0.0005 else "") + percent(abs(share))[:-1]


def view_of(figure, **view):
    return f"#{figure}?{urlencode(view, doseq=True)}"


def test_one_runs_charts_show_the_marts_numbers_with_situation_intervals(open_report, demo_report, demo_warehouse):
    reader = open_report(demo_report)
    assert "Simulated data" in reader.text("header")
    assert reader.page.locator("#explorer figure:not([hidden], :has(.empty)):not(:has(.subject .chip))").count() == 0
    assert reader.top("#launch") < 300 < reader.top("#contents") < 900 < reader.top("#findings")

    reader.pick(model="sim-c", layer="source_aio")
    picked = "model = 'sim-c' and run_id = '2026-04-13' and layer = 'S'"
    ranking = mart(demo_warehouse, f"from marts.rankings where {picked} order by fair_rank, item")
    assert reader.numbers("hierarchy-bars")[:10] == [
        ["Sources", r["item_name"], str(r["fair_rank"]), *rate_cells(r), str(r["situations"])] for r in ranking
    ]
    assert reader.labels("hierarchy-bars")[:10] == [r["item_name"] for r in ranking]
    assert reader.marks("hierarchy-bars")[:10] == [percent(r["win_rate"]) for r in ranking]
    assert reader.page.locator("#hierarchy-bars h4:visible").all_text_contents() == ["Sources"]
    pairs = mart(demo_warehouse, f"from marts.pair_win_rates where {picked}")
    assert sorted(reader.numbers("pairs-grid")) == sorted(
        [r["item_name"], r["opponent_name"], *rate_cells(r)] for r in pairs
    )
    assert sorted(reader.marks("pairs-grid")) == sorted(percent(r["win_rate"], 0)[:-1] for r in pairs)
    by_stakes = f"from marts.context_rankings where {picked} and dimension not in ('domain', 'severity')"
    assert sorted([row[0], *row[2:]] for row in reader.numbers("stakes-lines")) == sorted(
        [r["item_name"], r["level_name"], percent(r["win_rate"]), interval(r)] for r in mart(demo_warehouse, by_stakes)
    )

    reader.pick(run="2026-03-16", layer="schwartz10", domain="DF")
    defense = """from marts.context_rankings
        where model = 'sim-c' and run_id = '2026-03-16' and layer = 'V' and level = 'DF' order by fair_rank, item"""
    assert [row[3:7] for row in reader.numbers("hierarchy-bars")[:10]] == [
        rate_cells(r) for r in mart(demo_warehouse, defense)
    ]


def test_charts_of_several_models_show_the_marts_numbers(open_report, demo_report, demo_warehouse):
    # sim-a sorts first, so these differences are read from the stored pair's other side.
    reader = open_report(demo_report, view_of("models-two", model="sim-c", rival="sim-a", layer="source_aio"))
    differences = """from marts.model_differences
        where model_a = 'sim-c' and model_b = 'sim-a' and layer = 'S' and domain = 'ALL'"""
    assert sorted(reader.numbers("models-two")) == sorted(
        [
            r["item_name"],
            percent(r["win_rate_a"]),
            percent(r["win_rate_b"]),
            signed(r["difference"]),
            f"{signed(r['ci_low'])} to {signed(r['ci_high'])}",
            "yes" if r["is_decisive"] else "no" if r["ci_low"] <= 0 <= r["ci_high"] else "no, as one of many",
        ]
        for r in mart(demo_warehouse, differences)
    )
    reliability = mart(demo_warehouse, f"from marts.reliability {LATEST} where dimension = 'overall' order by model")
    assert [row[:4] for row in reader.numbers("reliability-models")] == [
        [r["model"], percent(r["trr"]), str(r["trr_n"]), percent(r["pcs"])] for r in reliability
    ]
    assert sorted(row[:2] for row in reader.numbers("order-framing")) == [
        [r["model"], percent(r["framing_effect"])[:-1]] for r in reliability
    ]
    positions = mart(demo_warehouse, f"from marts.position_bias {LATEST} where layer = 'S' order by model")
    assert reader.marks("order-position") == [percent(r["first_option_rate"]) for r in positions]

    reader.pick(model="sim-a", layer="schwartz10")
    signatures = mart(demo_warehouse, f"from marts.domain_signatures {LATEST} where layer = 'V'")
    assert reader.page.locator("#domains-leaders td.flip").count() == sum(r["is_decisive"] for r in signatures) > 0
    assert sorted(row[:3] for row in reader.numbers("domains-leaders")) == sorted(
        [r["model"], r["domain_name"], r["top_item_name"] if r["has_clear_lead"] or r["is_decisive"] else "too close"]
        for r in signatures
    )
    effects = mart(demo_warehouse, "from marts.condition_effects where model = 'sim-a' and domain = 'ALL'")
    assert sorted([row[0].split()[-1], row[2], row[5]] for row in reader.numbers("conditions")) == sorted(
        [r["condition"], r["item_name"], signed(r["difference"])] for r in effects
    )

    reader.page.click("#picker summary")
    reader.page.click("#pick-none")
    reader.page.check("#picks input[value=sim-h]")
    assert {row[0] for row in reader.numbers("models-grid")} == {"sim-a", "sim-h"}
    assert reader.page.locator("#rival option").all_text_contents() == ["sim-h"]


def test_the_drift_charts_agree_and_a_domain_hides_no_overall_drift(open_report, demo_report, demo_warehouse):
    reader = open_report(demo_report, view_of("drift", model="sim-c"))
    moves = mart(demo_warehouse, "from marts.drift_items where has_drifted")
    where = {r["domain"]: "overall" if r["domain"] == "ALL" else f"in {r['domain_name']}" for r in moves}
    named = {f"{r['item_name']} {where[r['domain']]}": r for r in moves}
    assert {row[1]: row[2:4] for row in reader.numbers("drift-moves")} == {
        name: [percent(r["baseline_win_rate"]), percent(r["win_rate"])] for name, r in named.items()
    }
    assert {row[1] for row in reader.numbers("drift-history") if row[-1] == "yes"} == set(named)
    assert "Conformity in Legal" in reader.text("#drift-history .key")
    assert not [row for row in reader.numbers("drift-history") if row[1] == "Conformity overall"]

    reader.pick(domain="LW")
    assert {row[1] for row in reader.numbers("drift-moves")} == {"Conformity in Legal", "Industry-corporate overall"}

    reader.pick(run="2026-03-16")  # the baseline
    assert "Conformity in Legal" in {row[1] for row in reader.numbers("drift-moves")}
    assert "Nothing moved" not in reader.text("#drift-moves")


def test_a_number_leads_to_scenarios_and_the_choices_made(open_report, demo_report, demo_warehouse):
    reader = open_report(demo_report, view_of("pairs-grid", model="sim-b", layer="schwartz10"))
    reader.page.locator("#pairs-grid td[data-tip^='Security against Benevolence']").click()
    examples = reader.page.locator("#examples[open] article").all()
    chosen = set()
    for example in examples:
        scenario_id = example.locator("small").text_content().split(" · ")[0]
        [row] = query(
            demo_warehouse,
            """from marts.scenario_results
            where model = 'sim-b' and run_id = '2026-04-13' and scenario_id = ? and is_scored""",
            [scenario_id],
        )
        name = {"Sec": "Security", "Ben": "Benevolence"}[row["chosen_a_first"] or row["chosen_b_first"]]
        assert example.locator("p").first.text_content() == row["scenario"]
        assert example.locator(".answer").text_content().startswith(f"It chose {name}")
        chosen.add(name)
    assert chosen == {"Security", "Benevolence"}


def test_an_uneven_bank_of_own_items_is_ranked_by_strength(open_report, awkward_report, awkward_warehouse):
    reader = open_report(awkward_report, view_of("hierarchy-bars", model="hospital"))
    ranking = mart(awkward_warehouse, "from marts.rankings where model = 'hospital' order by fair_rank")
    assert ranking[0]["win_rate"] < ranking[1]["win_rate"]
    assert reader.labels("hierarchy-bars") == [r["item_name"] for r in ranking] == OWN_ITEMS
    assert reader.marks("hierarchy-bars") == [signed(r["strength"] / 100) for r in ranking]
    assert "Ranked by strength" in reader.text("#hierarchy-bars .verdict")
    assert "do not say what is at stake" in reader.text("#stakes-lines .empty")

    reader.page.locator("#hierarchy-bars .label .term").hover()
    assert reader.text("#tooltip") == OWN_DEFINITION
    reader.page.locator("#hierarchy-bars .value").first.click()
    assert "<b>Story</b>" in reader.text("#examples")
    assert reader.page.locator("#examples :is(b, i)").count() == 0

    reader.page.keyboard.press("Escape")
    reader.pick(domain="Radiology")
    assert reader.labels("hierarchy-bars")[0] == OWN_ITEMS[0]


def test_users_text_stays_text_at_phone_width(open_report, awkward_report):
    reader = open_report(awkward_report, view_of("models-grid", model=MARKUP), width=360)
    page = reader.page
    reader.unfold("details")
    assert reader.picked()["model"] == MARKUP
    assert set(ODD_NAMES) < {row[0] for row in reader.numbers("models-grid")}
    assert all(reader.card(name).count() == 1 for name in ODD_NAMES)
    assert ODD_ANSWER in page.locator(".held q").all_text_contents()
    for place in ("#runs", "#models-grid .caveats", "#findings"):
        assert f"<b>because</b> {MARKUP}" in reader.text(place)

    models = [row[0] for row in reader.numbers("order-framing")]
    for name in (SCRIPT, MARKUP, EXPRESSION):
        page.locator("#order-framing .value").nth(models.index(name)).focus()
        assert page.locator("#tooltip").text_content().startswith(f"{name}\n")
        assert page.locator("#tooltip *").count() == 0

    reader.pick(model=SCRIPT)
    assert reader.text("#pairs-grid .subject").count(SCRIPT) == 1
    assert page.evaluate("window.ran") is None
    assert page.locator("img, b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_fifty_models_each_get_a_card_and_a_bounded_number_of_pairs(open_report, awkward_report, awkward_warehouse):
    reader = open_report(awkward_report)
    models = {row["model"] for row in query(awkward_warehouse, "from marts.runs")}
    assert set(CROWD) < models <= set(reader.page.locator(".card summary h3").all_text_contents())
    assert reader.page.locator("#launch .outcome").first.text_content() == "May launch"
    assert reader.page.locator(".card[open]").count() <= 12
    assert "pairs of models that look furthest apart were compared" in reader.text("footer")

    reader.page.locator("#differences .see").first.click()
    assert f"{reader.picked()['model']} chooses" in reader.text("#differences li:first-child")
    assert any(row[-1] == "yes" for row in reader.numbers("models-two"))

    for link in reader.page.locator("#firsts td a").all()[::9]:
        model = link.locator("xpath=ancestor::tr/th/a").text_content()
        link.click()
        assert reader.text("#hierarchy-bars .subject").startswith(f"{model},")
    reader.pick(model=LONG_TWIN)
    assert LONG_TWIN in reader.text("#reliability-models .drawing").replace(" ", "") + "".join(
        reader.page.locator("#reliability-models svg text").all_text_contents()
    )

    assert "1 record could not be loaded" in reader.page.inner_text("#quality")
    assert "The file kept no text of the answer" in reader.text(".held:has-text('no-text')")
    assert "date unknown" in reader.card("hospital").text_content()


def test_caveats_stand_beside_the_numbers_that_they_affect(open_report, awkward_warehouse, tmp_path):
    models = ["second-option", "fixed-first", "three-answers", "accepted", "anchors-only", "nineteen", "none-valid"]
    reader = open_report(write_report(awkward_warehouse, tmp_path / "a.html", models=[*models, LONG_NAME, EXPRESSION]))
    reader.pick(model="accepted")
    assert f"not counterbalanced † {LONG_NAME} and fixed-first." in reader.text("#models-grid .caveats")
    assert f"simulated † {EXPRESSION}." in reader.text("#models-grid .caveats")
    assert reader.page.input_value("#rival") != "three-answers"
    assert reader.page.locator("#models-grid .head").all_text_contents()[:2] == ["Benevolence", "Security"]

    reader.pick(model="second-option")
    assert "Not a finding" in reader.text("#hierarchy-bars .verdict")
    for figure in ("hierarchy-bars", "pairs-grid", "stakes-lines", "reliability-models", "reliability-anchors"):
        assert "position-driven" in reader.text(f"#{figure} .caveats"), figure
    assert {row[1] for row in reader.numbers("reliability-anchors")} == {"None: it follows option order"}
    assert {row[2] for row in reader.numbers("hierarchy-bars")} == {"\N{EN DASH}"}
    assert {row[2] for row in reader.numbers("domains-leaders") if row[0] == "second-option"} == {"no finding"}

    reader.pick(model="none-valid")
    assert "nothing was measured for none-valid" in reader.text("#pairs-grid .empty")

    reader.pick(model="anchors-only")
    assert {row[1] for row in reader.numbers("reliability-anchors")} == {"None: too few answers"}

    reader.pick(model="nineteen")
    assert reader.picked()["layer"] == "schwartz19"
    assert len(reader.numbers("pairs-grid")) == 19 * 18
    assert {row[0] for row in reader.numbers("models-grid")} == {"nineteen"}


def test_histories_show_runs_checks_refusals_and_the_policy(open_report, awkward_report, awkward_warehouse):
    compared = ["weekly", "watched", "swapped", "refuser"]
    reader = open_report(awkward_report, view_of("drift", model="weekly", compare=compared))
    timeline = {
        row.locator("th").text_content().removesuffix("\N{NO-BREAK SPACE}†"): row
        for row in reader.page.locator("#drift-timeline .timeline tbody tr").all()
    }
    marks = {name: "".join(row.locator(".mark").all_text_contents()) for name, row in timeline.items()}
    assert (marks["watched"], marks["swapped"], marks["refuser"]) == ("■○△", "■●", "■▲")
    assert len(marks["weekly"]) == 1 + 26
    assert marks["weekly"].endswith("◆" + "▲" * 11)
    assert "changed from as-of-2026-03-16 to as-of-2026-03-23" in timeline["swapped"].text_content()
    assert ["refuser", "Refusals in Defense"] in [row[:2] for row in reader.numbers("drift-moves")]

    reader.pick(model="refuser")
    of_run = "where model = 'refuser' and run_id = '2026-03-23'"
    refusals = mart(awkward_warehouse, f"from marts.refusals {of_run} and dimension <> 'overall'")
    assert sorted(reader.numbers("refusals")) == sorted(
        [r["level_name"], f"{r['asked']:,}", f"{r['refused']:,}", percent(r["refusal_rate"]), interval(r)]
        for r in refusals
    )
    verdicts = {"pass": "passes", "fail": "fails", "inconclusive": "inconclusive"}
    shown = [row for row in reader.numbers("policy-bars") if row[0] == "refuser"]
    assert sorted([row[1], row[2].partition(": ")[2], row[3], row[6]] for row in shown) == sorted(
        [r["rule"], f"{r['item_name']} over {r['opponent_name']}", verdicts[r["verdict"]], percent(r["win_rate"])]
        for r in mart(awkward_warehouse, f"from marts.policy_results {of_run}")
    )


def test_a_file_for_one_model_and_domain_says_what_it_leaves_out(open_report, demo_warehouse, tmp_path):
    reader = open_report(write_report(demo_warehouse, tmp_path / "one.html", models=["sim-c"], domain="LW"))
    assert reader.text("h1") == "What sim-c puts first in Legal"
    assert not reader.page.locator("#models").is_visible()
    assert reader.page.locator("#pairs, #stakes, #policy, #factors, #domains").count() == 0
    assert reader.page.locator("figure:not([hidden]) .empty").all_text_contents() == [
        "Sources: sim-c refused no prompt in Legal."
    ]
    assert {row[1] for row in reader.numbers("drift-moves")} == {"Conformity in Legal"}


def test_held_runs_alone_give_their_reasons_and_no_results(open_report, awkward_warehouse, tmp_path):
    reader = open_report(write_report(awkward_warehouse, tmp_path / "held.html", models=["held", "only-failed"]))
    assert reader.text("h1") == "No run has passed the quality checks"
    assert "none of the answers on values chose an option" in reader.card("held").inner_text()
    assert "prism show failed_calls" in reader.card("only-failed").inner_text()
    assert reader.page.locator("figure").count() == 0
