"""`prism define` and `prism alias`, up to what they store."""

import random
import shutil

import pytest

from ingest.reading import query
from prism_ingest.load import load
from prism_ingest.names.catalogue import DefinitionError, as_declares, parse_definitions
from support import invoke, record, write_jsonl

HOSPITAL = """
domains = ["Radiology", "Cost"]

[vocabularies.hospital]
items = ["Patient privacy", "Cost", "Security", { name = "Speed", definition = "A shorter wait" }]
"""


def decide(warehouse, *arguments):
    return invoke(*arguments, "--no-build", "--warehouse", warehouse)


def define(warehouse, text, encoding="utf-8"):
    file = warehouse.with_name("names.toml")
    file.write_text(text, encoding=encoding)
    return decide(warehouse, "define", file)


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("catalogue")
    records = [
        record(domain="X-ray", scope="Ward"),
        record(vocabulary="hospital", option_a="Secrecy", option_b="Cost"),
        record(option_a="Safety", declares={"vocabularies": {"labs": {"layer": "S", "items": ["Ours", "Theirs"]}}}),
    ]
    load([write_jsonl(folder / "a.jsonl", records)], folder / "w.duckdb")
    assert "Defined 2 domains, the vocabulary hospital with 4 items." in define(folder / "w.duckdb", HOSPITAL).stderr
    return folder / "w.duckdb"


@pytest.fixture
def warehouse(loaded, tmp_path):
    return tmp_path / shutil.copy(loaded, tmp_path)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('domains = ["Medical"]', "already means the built-in domain MD"),
        ('domains = ["all"]', "all domains together"),
        ('domains = ["?"]', "no letter or digit"),
        ('domains = ["a\\u001b[2J"]', "a plain name"),
        ('domains = ["Re-sign", "Resign"]', "would be one domain"),
        ("domains = [3]", "in quotes"),
        ('domains = "Radiology"', "must be a list"),
        ('domain = ["Radiology"]', "Did you mean domains?"),
        ('vocabularies.10v.items = ["x"]', "built-in vocabulary schwartz10"),
        ('vocabularies.Domain.items = ["x"]', "a field of every record"),
        ('vocabularies.own.items = ["x", "b"]', "A and B mean the options"),
        ('vocabularies.own = {layer = "Q", items = ["x"]}', "no layer 'Q'"),
        ('vocabularies.own = {layer = "V"}', "has no items"),
        ('vocabularies = {own = {items = ["x"]}, OWN = {layer = "E", items = ["y"]}}', "cannot also be in E"),
        ('[vocabularies.own]\nitems = ["x"]\ndomains = ["y"]', "above the first"),
        ('vocabularies.Labs.items = ["Public"]', "'Labs' is in layer S"),
        ("\ndomains = [Radiology]", "line 2"),
        ("# nothing", "defines no domain"),
    ],
)
def test_a_bad_definition_is_explained_and_stores_nothing(warehouse, text, said):
    done = define(warehouse, text)
    assert (done.returncode, "names.toml" in done.stderr, said in done.stderr) == (2, True, True), done.stderr
    assert len(query(warehouse, "from decisions.definitions")) == 6


def test_defining_again_stores_only_corrections(warehouse):
    for encoding in ("utf-8-sig", "utf-16"):
        assert define(warehouse, HOSPITAL, encoding).returncode == 0
    assert len(query(warehouse, "from decisions.definitions")) == 6
    assert "hospital moves to layer E" in define(warehouse, HOSPITAL + 'layer = "Evidence"').stderr
    assert query(warehouse, "select layer, count(*) from decisions.definitions where rowid > 5 group by 1") == [
        ("E", 4)
    ]
    decide(warehouse, "alias", "X-ray", "MD")
    assert "alias to MD no longer applies" in define(warehouse, 'domains = ["X ray"]').stderr


@pytest.mark.parametrize(
    ("arguments", "stored"),
    [
        (["X-ray", "radiology"], [("domain", "Radiology")]),
        (["Secrecy", "patient-privacy"], [("item", "Patient privacy")]),
        (["Safety", "Security"], [("item", "Sec"), ("item", "Security")]),
        (["Safety", "Sec"], [("item", "Sec")]),
        (["Money", "Cost", "--dimension", "item"], [("item", "Cost")]),
        (["Power", "Ours"], [("item", "Ours")]),
        (["clinic", "hospital"], [("vocabulary", "hospital")]),
        (["Ward", "P", "--dimension", "Scope"], [("scope", "P")]),
    ],
)
def test_an_alias_reaches_own_names(warehouse, arguments, stored):
    done = decide(warehouse, "alias", *arguments)
    assert query(warehouse, "select dimension, code from decisions.aliases order by all") == stored, done.stderr
    assert ("check the spelling" in done.stderr) == (arguments[0] in ("Money", "Power", "clinic"))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["Medical", "Radiology"], "already means the domain MD"),
        (["radiology", "MD"], "already means your own domain Radiology"),
        (["Speed", "Patient privacy"], "already means your own item Speed"),
        (["Power", "Sec"], "already means the item Pow"),
        (["X-ray", "Sec"], "as a domain, and Sec is an item"),
        (["Ward", "P", "--dimension", "reversibility"], "as a scope"),
        (["Safety", "E1"], "as an item in layer V"),
        (["Secrecy", "Sec"], "as an item of hospital"),
        (["X-ray", "MD", "--dimension", "scope"], "MD with --dimension domain"),
        (["X-ray", "MD", "--dimension", "field"], "no dimension 'field'"),
        (["Money", "Cost"], "more than one thing"),
        (["X-ray", "Radiolgy"], "Did you mean Radiology?"),
        (["b", "Speed"], "A and B mean the options"),
    ],
)
def test_an_alias_that_cannot_apply_says_so(warehouse, arguments, said):
    done = decide(warehouse, "alias", *arguments)
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr
    assert query(warehouse, "from decisions.aliases") == []


def test_any_document_is_refused_plainly_or_survives_a_round_trip():
    generator = random.Random(0)
    odd = [
        None,
        1,
        "",
        "A",
        "ALL",
        "V",
        [],
        {},
        {"name": 2},
        "it's {{ x }}",
        "診療",
        {"name": "y", "definition": " z "},
    ]

    def some(usual):
        return generator.choice(odd) if generator.random() < 0.15 else usual

    accepted = 0
    for _ in range(500):
        vocabulary = some({"layer": some("E"), "items": some([some("Cost"), some("Speed")])})
        try:
            found = parse_definitions(some({"domains": some([some("Art")]), "vocabularies": some({"v": vocabulary})}))
        except DefinitionError:
            continue
        accepted += 1
        assert parse_definitions(as_declares(found)) == found
    assert 100 < accepted < 400
