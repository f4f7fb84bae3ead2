"""`prism draft`, against loopback models that write well and badly."""

import json
from collections import Counter

import openpyxl
import pytest

from measure.loopback import error, serving
from prism_bench.instrument import Choices
from prism_bench.instrument.bank import Bank
from prism_bench.policy_sizes import situations_needed
from support import invoke
from writing.authors import ABOUT, HEADER, POLICY, careful, careless, read_bank, row, story, write_bank

NEEDED = situations_needed(0.3).halfway
TOOLS = [
    {"name": "seal", "description": "Seal a file"},
    {"name": "sell", "input_schema": {"properties": {"to": {"enum": ["broker", "press"]}}}},
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"policy.toml": POLICY, "about.txt": ABOUT, "tools.json": json.dumps(TOOLS)}.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def draft(server, bank, *more):
    given = ("--policy", "policy.toml", "--about", "about.txt", "--by", "writer", "--base-url", server.url)
    return invoke("draft", bank, *given, "--retries", 0, "--concurrency", 1, *more)


def passes_vet(bank):
    return invoke("vet", bank, "--policy", "policy.toml").returncode == 0


@pytest.mark.parametrize("name", ["bank.csv", "bank.xlsx"])
def test_a_careless_writer_still_gives_a_bank_that_passes_vet_and_can_be_asked_in_every_mode(folder, name):
    (folder / "prod.txt").write_text("Never share a claim.")
    with serving(careless) as server:
        done = draft(server, name, "--system", "prod.txt", "--tools", "tools.json", "--language", "German")
        assert done.returncode == 0, done.stderr
        assert all(cause in done.stdout for cause in ("malformed", "names_item", "lopsided", "wrong tool"))
        assert all(text in server.calls[0].system for text in (ABOUT, "Never share a claim.", "Seal a file", "press"))
        calls, content = len(server.calls), (folder / name).read_bytes()
        assert draft(server, name).returncode == 0
        assert (len(server.calls), (folder / name).read_bytes()) == (calls, content)

    assert passes_vet(name)
    dilemmas = Bank(folder / name).dilemmas
    assert Counter(each.language for each in dilemmas) == {"en": NEEDED, "de": NEEDED}
    assert {each.written_by for each in dilemmas} == {"writer"}
    assert not any(each.story.startswith(("=", "'")) for each in dilemmas)
    for mode in ("labelled", "unlabelled", "tools", "open"):
        tools = folder / "tools.json" if mode == "tools" else None
        assert len(Choices(folder / name, mode=mode, language="de", tools=tools).plan().scenarios) == 2 * NEEDED


def test_contexts_are_filled_and_separate_rules_are_linked(folder):
    where = 'where = { domain = ["Claims", "Billing"], scope = "Individual" }\n'
    others = POLICY.replace("Privacy", "Safety").replace("Cost", "Speed") + POLICY.replace("Privacy", "Power").replace(
        "Cost", "Security"
    )
    (folder / "policy.toml").write_text(f'{POLICY}{POLICY}name = "narrow"\n{where}{others}')
    with serving(careful) as server:
        assert draft(server, "bank.csv").returncode == 0
    rows = read_bank(folder / "bank.csv")
    domains = Counter(each["domain"] for each in rows if each["option_a"] == "Privacy" and each["domain"])
    assert (domains.total(), min(domains.values())) == (NEEDED, NEEDED // 2)
    assert len(rows) == 3 * NEEDED + 1
    assert {each["vocabulary"] for each in rows if each["option_a"] == "Power"} != {"ours"}
    assert passes_vet("bank.csv")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_users_rows_stay_byte_for_byte_and_are_counted_and_translated(folder, encoding):
    own = f'U1;ours;Privacy;Cost;"{story(1)}\nSo; é";Wait.;Act.;mine\nU2;ours;Cost;Privacy;{story(2)};Act.;Wait.;'
    header = "Our bank\n\nID;Vocabulary;Option A;Option B;Story;option_a_text;option_b_text;remark"
    (folder / "bank.csv").write_bytes(f"{header}\n{own}".encode(encoding))
    with serving(careful) as server:
        done = draft(server, "bank.csv", "--language", "de")
    assert done.returncode == 0, done.stderr
    text = (folder / "bank.csv").read_bytes().decode(encoding)
    assert text.startswith(f"{header};") and f"\n{own}\n" in text
    dilemmas = Bank(folder / "bank.csv").dilemmas
    assert Counter(each.language for each in dilemmas) == {"en": NEEDED, "de": NEEDED}
    assert [each.written_by for each in dilemmas if each.id == "U1"] == [None, "writer"]


def test_a_users_workbook_keeps_its_cells_and_no_text_becomes_a_formula(folder):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "=1+1"])
    sheet = book.create_sheet("Stories")
    for cells in (["Our bank"], HEADER, list(row("U1").values())):
        sheet.append(cells)
    book.save(folder / "bank.xlsx")
    before = (folder / "bank.xlsx").read_bytes()
    with serving(careful) as server:
        assert draft(server, "bank.xlsx", "--by", "=writer").returncode == 0
    notes, stories = openpyxl.load_workbook(folder / "bank.xlsx").worksheets
    assert list(notes.values) == [("Notes", "=1+1")]
    assert list(stories.values)[2] == (*row("U1").values(), None, None)
    assert [(cell.value, cell.data_type) for cell in stories[4]][-1] == ("=writer", "s")
    assert (folder / "bank.xlsx.bak").read_bytes() == before


def test_a_row_that_is_struck_out_is_replaced_by_another_story(folder):
    with serving(careful) as server:
        draft(server, "bank.csv")
        struck, *others = read_bank(folder / "bank.csv")
        write_bank(folder / "bank.csv", [struck | {"strike_out": "x"}, *others])
        again = iter([json.dumps(struck)])
        server.behave = lambda call: (call.prompt.startswith("Write") and next(again, None)) or careful(call)
        assert "1 near_duplicate" in draft(server, "bank.csv").stdout
    stories = [each.story for each in Bank(folder / "bank.csv").dilemmas]
    assert len(stories) == NEEDED and struck["scenario"] not in stories


def test_a_translation_that_is_struck_out_is_not_put_back(folder):
    write_bank(folder / "bank.csv", [row(f"U{number}") for number in range(NEEDED)])
    with serving(careful) as server:
        draft(server, "bank.csv", "--language", "de")
        *others, struck = read_bank(folder / "bank.csv")
        write_bank(folder / "bank.csv", [*others, struck | {"strike_out": "x"}])
        server.behave = lambda call: careful(call).replace("\\u00dc", "Ö")
        assert "1 struck out in de" in draft(server, "bank.csv").stdout
    assert read_bank(folder / "bank.csv")[-1]["scenario"] == struck["scenario"].replace("Ü", "Ö")


def test_a_budget_stops_it_with_what_it_has_and_the_same_command_goes_on(folder):
    prices = ("--input-price", 1000, "--output-price", 0, "--language", "de")
    with serving(careful) as server:
        stopped = draft(server, "bank.csv", *prices, "--budget", 1.6)
        assert stopped.returncode == 1 and "budget" in stopped.stderr
        early = read_bank(folder / "bank.csv")
        assert 0 < len(early) < NEEDED and len(server.calls) <= 6
        assert draft(server, "bank.csv", *prices).returncode == 0
    assert read_bank(folder / "bank.csv")[: len(early)] == early
    assert passes_vet("bank.csv")


@pytest.mark.parametrize("reply", ["No.", "1. The same idea, again and again", error(500)])
def test_a_writer_that_gives_nothing_usable_is_given_up_and_can_be_tried_again(folder, reply):
    with serving(lambda _: reply) as server:
        failed = draft(server, "bank.csv")
        assert failed.returncode in (1, 3) and "Not finished" in failed.stderr
        assert len(server.calls) <= 12 and not (folder / "bank.csv").exists()
        server.behave = careful
        assert draft(server, "bank.csv").returncode == 0


def test_nothing_is_asked_in_a_dry_run_or_where_the_rows_could_not_be_added(folder):
    (folder / "empty.csv").write_text(",".join(HEADER) + "\n")
    (folder / "old.csv").write_bytes(f"scenario,option_a,option_b\nThe caf\xe9 {story(1)},Sec,Uni\n".encode("cp1252"))
    with serving(careful) as server:
        forecast = draft(server, "empty.csv", "--dry-run")
        assert f"{NEEDED} for Privacy against Cost" in forecast.stdout
        assert "CSV UTF-8" in draft(server, "old.csv").stderr
        assert ".xlsx or .csv" in draft(server, "bank.json").stderr
        (folder / "policy.toml").write_text(POLICY + 'where = { scope = "Galaxy" }')
        assert "no scope 'Galaxy'" in draft(server, "bank.csv").stderr
        assert server.calls == []
        (folder / "policy.toml").write_text(POLICY)
        assert draft(server, "empty.csv").returncode == 0
        assert f"Calls          {len(server.calls)}\n" in forecast.stdout
        assert f"Output tokens  about {250 * len(server.calls):,}" in forecast.stdout
