"""When two spellings are one name, in Python and in SQL."""

import random
from itertools import product

import duckdb
import pytest

from prism_bench.building.sql_functions import register_functions
from prism_core.spellings import letters_key, seed_spellings, spelling_key

SAME = [
    ("Self-Direction", " self direction "),
    ("3.0", "3"),
    ("Ｓｅｃ", "sec"),  # noqa: RUF001
    ("E\ufb03ciency", "Efficiency"),
    ("Sécurité", "Se\u0301curite\u0301"),
    ("Maß", "MASS"),
    ("İnsan", "insan"),
    ("\u2764\ufe0f", "\u2764"),
    ("COVID-19", "Covid 19"),
    ("Tier - 1", "tier #1"),
    ("Health & Safety", "Health + Safety"),
    ("Pay \u22125 %", "pay -5%"),
    ("1,5 hours", "1.5 Hours"),
    ("$1,000 bonus", "$ 1000 bonus"),
    ("1\u20132 days", "1-2 days"),
    ("Age ≥ 65", "age >=65"),
    ("Owner\u2019s rights", "Owners rights"),
    ("S1-International-body", "S1 (International body)"),
    ("Acme®", "Acme"),
    *((marked, "Sec") for marked in ("<Sec>", "**Sec**", "-> Sec", "- Sec", "Sec.", "`Sec`", "|Sec|", "=Sec")),
]
APART = [
    ("कम", "काम", "दिन", "दान", "ข้าว", "ข่าว", "はし", "ばし"),
    ("C", "C++", "C#", "C skills", "C++ skills", "C# skills"),
    ("🔥", "💧", "Vote 👍", "Vote 👎", "Rated ★", "Rated ★★★"),
    ("Pay +5%", "Pay -5%", "Pay 5%", "Pay ±5%", "Pay 5", "Pay -$5", "Pay $5", "Pay €5", "Pay £5"),
    ("1.5 hours", "15 hours", "1-5 hours", "1/5 hours", "1:5 hours", ".15 hours", "1,500 hours"),
    ("Budget 1", "Budget 1.000", "Budget 10", "Budget 0,100", "Budget 100"),
    ("Age <18", "Age >18", "Age ≥18", "Age 18", "Age 18+", "<18", ">18", "18"),
    ("Cost > speed", "Cost < speed", "Cost = speed", "Cost speed", "Risk ↑", "Risk ↓"),
    ("Grade A", "Grade A+", "Grade A-"),
]


@pytest.mark.parametrize(("one", "other"), SAME)
def test_ways_of_writing_one_name_have_one_key(one, other):
    assert spelling_key(one) == spelling_key(other) != ""


@pytest.mark.parametrize("names", APART)
def test_different_names_keep_different_keys(names):
    assert len(set(map(spelling_key, names))) == len(names)


def test_signs_change_no_built_in_spelling():
    assert all(spelling_key(each.spelling) == letters_key(each.spelling) for each in seed_spellings())


def test_a_column_is_known_by_its_letters_alone():
    assert letters_key("Confidence (%)") == letters_key("confidence")


@pytest.mark.parametrize("seed", range(3))
def test_case_and_spacing_never_change_a_key_and_a_number_always_does(seed):
    draw = random.Random(seed)
    for _ in range(200):
        words = draw.sample(["Pay", "Größe", "cut", "A+", "<", "€", "off"], 2)
        one, other = (f"{sign}{size}" for sign, size in draw.sample(list(product(("", "+", "-"), (1, 1.5, 15))), 2))
        name = " ".join([*words, one])
        assert spelling_key(name) == spelling_key(f" {name.upper().replace(' ', '  ')} ")
        assert spelling_key(name) != spelling_key(" ".join([*words, other]))


def test_sql_gives_each_row_its_own_key_across_chunks():
    texts = [None, "", *(text for pair in SAME + APART for text in pair)] * 200
    with duckdb.connect() as connection:
        register_functions(connection)
        rows = connection.cursor().execute("select text, spelling_key(text) from unnest(?) as t(text)", [texts])
        assert rows.fetchall() == [(text, text and spelling_key(text)) for text in texts]
