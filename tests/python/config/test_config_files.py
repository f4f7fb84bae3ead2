from typing import ClassVar, Literal

import pytest
from pydantic import Field, field_validator

from prism_core.config_files import Table, Text, located, read_config
from prism_core.errors import InputError


class Rule(Table):
    advice: ClassVar = {"prefer": "Name an item.", "api_key": "Keep it in the environment."}

    prefer: Text
    over: Text | list[Text] = "x"
    at_least: float = Field(0.5, gt=0, lt=1)
    mode: Literal["tools", "open"] = "tools"

    @field_validator("prefer")
    @classmethod
    def _known(cls, name):
        if name == "Nothing":
            raise ValueError("Nothing is no item. Name one.")
        return name


class Policy(Table):
    rules: list[Rule]


START = '# A comment\n[[rules]]\nprefer = "A"\nover = [\n  "B",\n]\n\n[[rules]]\n'


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ('prefer = "A"\nAt_lest = 0.8', "line 10: At_lest is not a known key. Did you mean at_least?"),
        ('prefer = "A"\n"{x}" = 1', "line 10: {x} is not a known key. Use prefer, over, at_least, mode."),
        ('api_key = "secret"', "line 9: api_key is not a known key. Keep it in the environment."),
        ("at_least = 0.8", "line 8: It has no prefer. Name an item."),
        ('prefer = " "', "line 9: prefer must be some text in quotes."),
        ('prefer = "Nothing"', "line 9: Nothing is no item. Name one."),
        ('prefer = "A"\n\nat_least = "0.8"', "line 11: at_least must be a number without quotes."),
        ('prefer = "A"\nat_least = 1', "line 10: at_least must be below 1."),
        ('prefer = "A"\nover = 3', 'line 10: over must be text in quotes, or a list such as ["a", "b"].'),
        ('prefer = "A"\nover = [\n"B",\n3,\n]', "line 10: Each entry of over must be text in quotes."),
        ('prefer = "A"\nmode = "tool"', "line 10: mode must be 'tools' or 'open'. Did you mean tools?"),
    ],
)
def test_a_fault_names_the_line_the_key_and_the_next_step(tmp_path, rest, message):
    path = tmp_path / "policy.toml"
    path.write_text(START + rest)
    with pytest.raises(InputError) as fault:
        read_config(path, Policy)
    assert str(fault.value) == f"{path}, {message}"


def test_a_later_fault_gets_the_place_of_its_key(tmp_path):
    path = tmp_path / "policy.toml"
    path.write_text(START + 'prefer = "C"')
    assert read_config(path, Policy).rules[1].prefer == "C"
    with pytest.raises(InputError, match=r"policy\.toml, line 4: No such item\."), located(path, "rules", 0, "over"):
        raise InputError("No such item.")
