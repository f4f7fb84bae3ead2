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

FLAGS_OF_OTHER_TOOLS = {"--vars", "--target", "--select", "--log_samples", "--disable-usage-stats"}
FLAGS_OF_OTHER_TOOLS |= {"--enable-auto-tool-choice", "--tool-call-parser", "--jinja", "--python"}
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


@each_page
def test_no_figure_is_left_to_be_filled_in(page):
    assert re.findall(r"^[A-Z_]{4,}$|\bTODO\b|\bTBD\b|\bXX+\b", prose(page), re.MULTILINE) == []


def only_reads(words):
    return words[1] in ("show", "sql", "compare", "drift")


@pytest.fixture
def run_on_the_demo(demo_warehouse, tmp_path, monkeypatch):
    (tmp_path / "warehouse").mkdir()
    monkeypatch.setenv("PRISM_WAREHOUSE", str(shutil.copy(demo_warehouse, tmp_path / "warehouse")))
    monkeypatch.chdir(tmp_path)

    def run(lines):
        assert lines
        done = [invoke(*words[1:]) for words in lines]
        assert [each for each in done if each.returncode != 0] == []
        return " ".join("".join(each.stdout for each in done).split())

    return run


# The pages that are not run here need the reader's own files or a model. Their features' tests run such commands.
def test_the_examples_that_only_read_work_on_the_demo(run_on_the_demo, demo_warehouse):
    querying = ROOT / "docs" / "querying.md"
    printed = run_on_the_demo(list(filter(only_reads, prism_lines(querying))))
    assert [block for block in blocks(querying, "text") if " ".join(block.split()) not in printed] == []
    assert [sql for sql in blocks(querying, "sql") if not query(demo_warehouse, sql)] == []

    others = [page for page in DOCS if page != querying]
    queries = [["prism", "sql", sql] for page in others for sql in blocks(page, "sql")]
    queries += [words for page in others for words in prism_lines(page) if words[1] == "sql"]
    run_on_the_demo([words for words in queries if "--warehouse" not in words])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["querying.md", "quality.md", "method.md", "simulating.md", "report.md"])
def test_a_pages_commands_work_on_the_demo(name, run_on_the_demo, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    run_on_the_demo([words for words in prism_lines(ROOT / "docs" / name) if words[1] != "demo"])


def test_the_list_of_marts_is_whole_and_no_page_names_another(demo_warehouse):
    table = re.findall(r"^\| .*\? \|.*", text_of(ROOT / "docs" / "querying.md"), re.MULTILINE)
    listed = re.findall(r"`(\w+)`", "".join(table))
    built = query(demo_warehouse, "select table_name from information_schema.tables where table_schema = 'marts'")
    assert sorted(listed) == sorted(row["table_name"] for row in built)
    named = re.findall(r"(?:\bmarts\.|prism show |\bmart `)([a-z_]+)", "".join(map(text_of, PAGES)))
    assert set(named) - {"duckdb", "py"} <= set(listed)
