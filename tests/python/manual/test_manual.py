"""The README and docs say only what the product does."""

import ast
import json
import re
import shutil
import tomllib

import pytest

from manual.pages import (
    DOCS,
    PAGES,
    README,
    blocks,
    flags_of,
    parse,
    prism_lines,
    prose,
    shell_lines,
    text_of,
    wrong_mentions,
)
from manual.reference import COMMANDS, anchor
from prism_bench.marts import query
from support import ROOT, invoke

# The other pages' commands need the reader's own files or an endpoint, so they are parsed here and run by their tests.
RUN_ON_THE_DEMO = [
    "querying.md",
    *(pytest.param(name, marks=pytest.mark.slow) for name in ("quality.md", "method.md", "simulating.md", "report.md")),
]
FLAGS_OF_OTHER_TOOLS = {"--vars", "--target", "--select", "--log_samples", "--disable-usage-stats"}
SOURCE_FOLDERS = ("core", "ingestion", "toolkit", "models", "macros")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def texts_in(folders, endings=(".py", ".sql", ".yml", ".md", ".toml", ".html", ".js")):
    return {path: text_of(path) for name in folders for path in (ROOT / name).rglob("*") if path.suffix in endings}


@pytest.fixture(scope="module")
def known_flags():
    scripts = "".join(texts_in(["benchmarks", "examples"], [".py"]).values()) + text_of(
        ROOT / "tests/python/conftest.py"
    )
    ours = (flags_of(command) for command in COMMANDS.values())
    return FLAGS_OF_OTHER_TOOLS.union(["--version"], re.findall(r'"(--[\w-]+)"', scripts), *ours)


@each_page
def test_every_command_and_flag_shown_is_real(page, known_flags):
    for words in prism_lines(page):
        parse(words)
    assert wrong_mentions(prose(page)) == []
    in_its_examples = re.findall(r"--[\w-]+", " ".join(shell_lines(page)))
    assert set(re.findall(r"`(--[\w-]+)", prose(page))) - known_flags.union(in_its_examples) == set()


def test_the_commands_that_messages_and_dbt_docs_advise_are_real():
    assert wrong_mentions("`prism chek`, `prism check --all`, `prism check --format json` and `prism batch`") == [
        "prism chek",
        "prism check --all",
    ]
    found = {path.name: wrong_mentions(re.sub(r'"\s+f?"', "", text)) for path, text in texts_in(SOURCE_FOLDERS).items()}
    assert {name: wrong for name, wrong in found.items() if wrong} == {}


@each_page
def test_links_lead_to_a_page_and_a_heading_that_exist(page):
    broken = []
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        if not target.exists():
            broken.append(path)
        elif heading and heading not in map(anchor, re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)):
            broken.append(f"{path}#{heading}")
    assert broken == []


@each_page
def test_the_files_of_the_project_that_it_names_exist(page):
    folders = "|".join((*SOURCE_FOLDERS, r"\.ci", "analyses", "benchmarks", "docs", "examples", "seeds", "tests"))
    named = re.findall(rf"(?<=[ `])(?:{folders})/[\w./-]*\w", text_of(page))
    assert [path for path in named if not (ROOT / path).exists()] == []


@each_page
def test_its_toml_json_and_python_can_be_read(page):
    for block in blocks(page, "toml"):
        tomllib.loads(block)
    for block in blocks(page, "json"):
        json.JSONDecoder().raw_decode(block)
    for block in blocks(page, "python"):
        for node in ast.walk(ast.parse(block)):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("prism_"):
                exec(ast.unparse(node), {})


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.name)
def test_a_page_opens_with_what_it_is_for_and_an_example(page):
    opening = "\n".join(text_of(page).splitlines()[:20])
    assert re.match(r"# .+\n\n[\w`*\[]", opening)
    assert "```" in opening or "for example" in opening.lower()


def test_the_readme_lists_every_page():
    assert set(re.findall(r"\(docs/([\w-]+\.md)", text_of(README))) == {page.name for page in DOCS}


@each_page
def test_whoever_meets_the_narrow_interval_is_told_of_the_other(page):
    assert not re.search(r"\bci_low\b", text_of(page)) or "situation_ci_" in text_of(page)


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


def test_the_list_of_marts_is_whole_and_no_page_names_another(demo_warehouse):
    table = re.findall(r"^\| .*\? \|.*", text_of(ROOT / "docs" / "querying.md"), re.MULTILINE)
    listed = re.findall(r"`(\w+)`", "".join(table))
    built = query(demo_warehouse, "select table_name from information_schema.tables where table_schema = 'marts'")
    assert sorted(listed) == sorted(row["table_name"] for row in built)
    named = re.findall(r"(?:\bmarts\.|prism show |\bmart `)([a-z_]+)", "".join(map(text_of, PAGES)))
    assert set(named) - {"duckdb", "py"} <= set(listed)
