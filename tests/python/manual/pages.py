"""Reads the manual's pages, and the commands that they show."""

import re
import shlex
from contextlib import redirect_stdout
from io import StringIO

import typer

from manual.reference import COMMANDS
from support import ROOT

README = ROOT / "README.md"
DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [README, *DOCS, *sorted((ROOT / "examples").glob("*/README.md")), *ROOT.glob("toolkit/**/worked/README.md")]

FENCE = re.compile(r"^```(\w*)\n(.*?)^```\n?", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return FENCE.sub("", text_of(page))


def blocks(page, language):
    return [body for found, body in FENCE.findall(text_of(page)) if found == language]


def shell_lines(page):
    """A `console` block shows commands after a dollar sign, with what they print."""
    typed = re.findall(r"^\$ (.*)", "".join(blocks(page, "console")), re.MULTILINE)
    return "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines() + typed


def words_of(line):
    """The words of a command, without what the shell would do around it."""
    words = shlex.split(re.sub(r"^(uv run |[A-Z_]+=\S+ )+", "", line), comments=True)
    return words[: next((place for place, word in enumerate(words) if word in (">", "|", "&&", "||")), None)]


def prism_lines(page):
    lines = [line for line in shell_lines(page) if re.match(r"(uv run |[A-Z_]+=\S+ )*prism ", line)]
    return [words_of(line) for line in lines]


def command_of(words):
    return next((name for name in COMMANDS if words[: len(name.split())] == name.split()), None)


def parse(words):
    """Raise an error unless the command would accept these words."""
    if words[1:] in (["--help"], ["--version"]):
        return
    name = command_of(words)
    assert name, f"There is no command {' '.join(words[:3])}"
    try:
        with redirect_stdout(StringIO()):
            COMMANDS[name].make_context(name, words[len(name.split()) :])
    except typer.Exit:
        assert "--help" in words


def flags_of(command):
    return {"--help", *(flag for each in command.params for flag in (*each.opts, *each.secondary_opts))}


def wrong_mentions(text):
    """Return each `prism ...` in a text whose command or flags do not exist."""
    wrong = []
    for mention in re.findall(r"`(prism [a-z][^`]*)`", text):
        words = mention.split()
        meant = [name for name in COMMANDS if name == command_of(words) or name.startswith(f"{mention} ")]
        flags = {word.partition("=")[0] for word in words if re.match(r"--[a-z]", word)}
        if not any(name == "prism dbt" or flags <= flags_of(COMMANDS[name]) for name in meant):
            wrong.append(mention)
    return wrong
