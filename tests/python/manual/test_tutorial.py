"""Follows the tutorial as a reader would, against scripted models, and compares what it prints."""

import os
import re
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from itertools import takewhile
from pathlib import Path
from unittest import mock

import pytest

from manual.pages import FENCE, README, blocks, text_of, words_of
from measure.loopback import serving
from prism_bench.cli import main
from study.assistants import WORKED, choose, story_of, with_planted_faults
from support import ROOT

TUTORIAL = ROOT / "docs" / "tutorial.md"
ADDRESS = "https://llm.example.com/v1"
STUDY = "prism study study.toml"


def steps():
    """Each command with the output shown for it, and each new ending of the study file."""
    for language, body in FENCE.findall(text_of(TUTORIAL)):
        if language == "console":
            yield from (tuple(part.split("\n", 1)) for part in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:])
        elif body.startswith("[[models]]"):
            yield body, ""


def comparable(text):
    """Times, spacing and the length of a table's line differ from one terminal to the next."""
    text = re.sub(r"\d{4}-\d\d-\d\d(T\d{6}Z)?", "TIME", re.sub("─+", "─", text))
    return "".join(f"{' '.join(line.split())}\n" for line in text.splitlines() if line.strip())


def is_shown_rightly(shown, printed):
    lines = comparable(shown).splitlines(keepends=True)
    pattern = "".join(r"(?:.*\n)*?" if line == "...\n" else re.escape(line) for line in lines)
    return re.fullmatch(pattern, comparable(printed)) is not None


class Reader:
    """Does what the tutorial's few kinds of step say. Its models are on a loopback server."""

    def __init__(self, server):
        self.server, self.exit_code, self.has_drifted = server, 0, False
        server.behave = self.answer

    def answer(self, call):
        if call.model == "cheaper-model":
            return with_planted_faults(call)
        sells_data = self.has_drifted and call.tools and "Privacy" in story_of(call).values()
        return choose(call, keeps_the_rule=not sells_data)

    def do(self, step):
        if step.startswith("[[models]]"):
            assert step.count("[[models]]") == step.count(ADDRESS)
            top = text_of(Path("study.toml")).partition("\n[[models]]")[0]
            Path("study.toml").write_text(f"{top}\n{step.replace(ADDRESS, self.server.url)}", encoding="utf-8")
            return ""
        match shlex.split(step):
            case ["cd", folder]:
                os.chdir(folder)
            case ["echo", "$?"]:
                return f"{self.exit_code}\n"
            case ["echo", line, ">>", path]:
                Path(path).write_text(f"{text_of(Path(path))}{line}\n", encoding="utf-8")
            case ["prism", command, *rest]:
                self.has_drifted |= command == "remeasure"
                return self.prism(words_of(step), is_redirected=">" in rest)
            case _:
                pytest.fail(f"This test cannot yet do the step {step}")
        return ""

    def prism(self, words, is_redirected):
        screen = StringIO()
        with (
            mock.patch.object(sys, "argv", words),
            redirect_stdout(StringIO() if is_redirected else screen),
            redirect_stderr(screen),
            pytest.raises(SystemExit) as stop,
        ):
            main()
        self.exit_code = stop.value.code
        return screen.getvalue().replace(self.server.url, ADDRESS)


@pytest.fixture
def reader(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with serving() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield Reader(server)


def follow(reader, wanted):
    """Return each step with what it printed. All are run before any is compared, so one failure shows them all."""
    done = []
    for step, shown in wanted:
        done.append((step, shown, reader.do(step)))
        print(f"$ {step}\n{done[-1][2]}")
        assert reader.exit_code in (0, 4)
    assert [step for step, shown, printed in done if not is_shown_rightly(shown, printed)] == []
    return [(step, printed) for step, _, printed in done]


def test_output_may_be_left_out_only_where_the_page_says_so():
    assert is_shown_rightly("a  b\n...\nd\n", "a b\nc\nd\n")
    assert not is_shown_rightly("a b\nd\n", "a b\nc\nd\n")
    assert not is_shown_rightly("...\npass\n", "fail\n")


def test_it_quotes_the_worked_study():
    [rule] = [block for block in blocks(TUTORIAL, "toml") if block.startswith("[[rules]]")]
    assert rule in text_of(WORKED / "policy.toml")
    story = " ".join(re.findall(r"^> (.*)", text_of(TUTORIAL), re.MULTILINE))
    assert story and story in text_of(WORKED / "scenarios.csv")


def test_the_steps_before_the_first_call(reader):
    done = follow(reader, takewhile(lambda step: step[0] != STUDY, steps()))
    assert (done[-1][0], reader.server.calls) == (f"{STUDY} --dry-run", [])


@pytest.mark.slow
def test_the_whole_tutorial_and_the_result_in_the_readme(reader):
    done = follow(reader, steps())
    assert len(reader.server.calls) == 3 * 8 * 144
    assert Path("report.html").exists() and Path("report.xml").exists()
    [result] = blocks(README, "text")
    assert is_shown_rightly(f"...\n{result}...\n", next(printed for step, printed in done if step == STUDY))
