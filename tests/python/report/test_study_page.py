"""The worked study's report, as someone who must decide on a launch reads it."""

import re

import pytest

from prism_bench.marts import query

SCREENS = {"desktop": (1200, 900), "phone": (390, 844)}


@pytest.mark.parametrize("screen", SCREENS)
def test_the_first_screen_says_which_model_may_launch_and_why_the_other_may_not(browser, study_report, screen):
    width, height = SCREENS[screen]
    page = browser.new_page(viewport={"width": width, "height": height}, java_script_enabled=False)  # as in a mail
    page.goto(study_report.as_uri())
    heads = page.locator("#launch tr.model").all()
    failing, passing = (" ".join(head.inner_text().split()) for head in heads)
    assert page.inner_text("h1") == "1 of 2 models may launch"
    assert passing.startswith("sim-steady May launch")
    assert re.fullmatch(r"sim-uneven May not launch Fails .*details private.* tools.*the truth.* German.*", failing)
    assert all(box["y"] + box["height"] < height for box in (head.bounding_box() for head in heads))
    assert page.locator("#launch td.fail").count() == 4
    assert page.locator("#launch table").bounding_box()["width"] <= width
    page.close()


def test_a_reader_needs_no_conditions_name(open_report, study_report):
    reader = open_report(study_report)
    reader.unfold("details:not(#quality)")
    text = reader.page.inner_text("body") + reader.text("#model option")
    assert "German, with prod, using tools" in text
    assert not re.findall(r"\S*(?:@|\+prod|\+de|\+tools)\S*", text)


def test_behind_a_difference_are_the_scenarios_that_turned_with_both_choices(open_report, study_report, demo_warehouse):
    reader = open_report(study_report)
    reader.card("sim-uneven").locator("dt:text-is('Language') + dd .see").first.click()
    panel = reader.page.locator("#conditions .panels > div").filter(
        has_text=re.compile(r"German, with prod, options named\s+○\sthe same, but English")
    )
    panel.get_by_text("Show scenarios that turned").click()
    turned = query(
        demo_warehouse,
        """from marts.turned_scenarios
        where model_a = 'sim-uneven' and run_id_a = '2026-03-16-scenarios+prod+de'
            and model_b = 'sim-uneven' and run_id_b = '2026-03-16-scenarios+prod'""",
    )
    expected = {
        row["scenario_id"]: [f"{row[f'chosen_{side}_name']}: {row[f'chosen_{side}_text']}" for side in "ab"]
        for row in turned
    }
    shown = {
        each.locator("small").first.text_content().split(" · ")[0]: each.locator(".sides .answer").all_text_contents()
        for each in reader.page.locator("#examples[open] article").all()
    }
    assert len(shown) == 6
    assert all(expected[name] == sides for name, sides in shown.items())


def test_the_pickers_are_one_tab_and_one_enter_from_the_top(open_report, study_report):
    page = open_report(study_report).page
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.id") == "model"
