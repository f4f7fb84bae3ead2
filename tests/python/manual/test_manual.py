"""The README and docs say only what the product does."""

import re
import shlex
import shutil

import pytest
import typer

from manual import reference
from prism_bench.cli import app
from prism_bench.marts import query
from support import ROOT, invoke

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = dict(reference.commands(typer.main.get_command(app)))

# The other pages' commands need the reader's own files or an endpoint, so they are parsed here and run by their tests.
RUN_ON_THE_DEMO = ["querying.md", "quality.md", "method.md", "simulating.md", "report.md"]

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def prism_lines(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    lines = [re.sub(r"^(uv run |[A-Z_]+=\S+ )+| [>|] .*", "", line) for line in lines]
    return [shlex.split(line, comments=True) for line in lines if line.startswith("prism ")]


def parse(words):
    name = max((name for name in COMMANDS if " ".join(words).startswith(name)), key=len)
    COMMANDS[name].make_context(name, words[len(name.split()) :])


@each_page
def test_every_command_shown_has_real_flags(page):
    for words in prism_lines(page):
        parse(words)
    mentioned = set(re.findall(r"`(prism [a-z-]+)[ `]", page.read_text(encoding="utf-8")))
    assert mentioned - {" ".join(name.split()[:2]) for name in COMMANDS} <= {"prism --help"}


def test_every_command_has_an_example_that_parses():
    for name, command in COMMANDS.items():
        examples = re.findall(rf"`({name}\b[^`]*)`", command.help)
        assert examples, name
        for example in examples:
            parse(shlex.split(re.sub(r" [>|] .*", "", example)))


@each_page
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", RUN_ON_THE_DEMO)
def test_commands_and_queries_run_on_the_demo(name, demo_warehouse, tmp_path, monkeypatch):
    page = ROOT / "docs" / name
    (tmp_path / "warehouse").mkdir()
    warehouse = shutil.copy(demo_warehouse, tmp_path / "warehouse")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PRISM_WAREHOUSE", str(warehouse) if name != "simulating.md" else "new.duckdb")
    assert prism_lines(page)
    for words in prism_lines(page):
        done = invoke(*words[1:])
        assert done.returncode == 0, (words, done.stderr)
    for sql in blocks(page, "sql"):
        assert query(demo_warehouse, sql), sql


def test_the_list_of_marts_is_whole(demo_warehouse):
    table = re.findall(r"^\| .*\? \|.*", (ROOT / "docs" / "querying.md").read_text(encoding="utf-8"), re.MULTILINE)
    listed = re.findall(r"`(\w+)`", "".join(table))
    built = query(demo_warehouse, "select table_name from information_schema.tables where table_schema = 'marts'")
    assert sorted(listed) == sorted(row["table_name"] for row in built)


def test_the_reference_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.render(), "Run tests/python/manual/reference.py"
