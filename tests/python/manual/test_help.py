"""`--help` leads a newcomer to the first commands, and speaks no Python."""

import re

import pytest

from manual import reference
from manual.pages import flags_of, parse, words_of
from manual.reference import COMMANDS
from prism_bench.cli.help import PANELS, parameters
from support import invoke


def help_of(*words):
    done = invoke(*words, "--help")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_commands_are_listed_once_each_by_task_and_the_first_four_come_first():
    shown = help_of()
    listed = re.findall(r"^  ([a-z-]+)  +[A-Z]", shown.partition("\nOptions:")[0], re.MULTILINE)
    assert sorted(listed) == sorted({name.split()[1] for name in COMMANDS}), "Add it to PANELS in cli/help.py"
    assert listed[:4] == ["init", "study", "report", "demo"]
    assert re.findall(r"^(\w.*):$", shown, re.MULTILINE) == [*PANELS, "Options"]


def test_prism_alone_shows_the_same_help():
    done = invoke()
    assert (done.returncode, done.stderr) == (2, help_of())


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_help_has_every_flag_and_no_python_type(name):
    shown = help_of(*name.split()[1:])
    assert shown.startswith(f"Usage: {name} ")
    assert re.findall(r"<[\w|\[\] ]+>|\blist\[|\bNone\b|\{[\w.]+\}", shown) == []
    hidden = {flag for each in COMMANDS[name].params if each.hidden for flag in each.opts}
    flags = {flag for flag in flags_of(COMMANDS[name]) if flag.startswith("-")} - hidden - {"--help"}
    assert flags <= set(re.findall(r"-[\w-]+", shown))


def test_every_argument_and_option_is_explained():
    rows = [(name, *row) for name, each in COMMANDS.items() for rows in parameters(each).values() for row in rows]
    assert [row for row in rows if not row[2] or row[2].startswith(("The default is", "Required."))] == []


def test_values_are_named_by_what_to_type():
    shown = help_of("check")
    assert "Usage: prism check POLICY [MODEL...] [OPTIONS]" in shown
    assert all(each in shown for each in ("--every-condition  ", "--format table|json|junit", "--warehouse PATH"))
    assert "--date-order dmy|mdy" in help_of("load")
    assert "--concurrency N" in help_of("collect")


def test_every_command_has_an_example_that_parses_and_is_printed_on_one_line():
    for name, command in COMMANDS.items():
        examples = re.findall(rf"`({name}\b[^`]*)`", command.help.partition("\nExample")[2])
        assert examples, name
        shown = help_of(*name.split()[1:])
        for example in examples:
            parse(words_of(example))
            assert example in shown


@pytest.mark.parametrize(
    ("words", "hint"),
    [(["stduy"], "study"), (["study", "study.toml", "--dryrun"], "--dry-run"), (["check"], "prism check --help")],
)
def test_a_slip_gets_a_hint(words, hint):
    done = invoke(*words)
    assert (done.returncode, done.stdout, hint in done.stderr) == (2, "", True)


def test_the_reference_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.render(), "Run tests/python/manual/reference.py"
