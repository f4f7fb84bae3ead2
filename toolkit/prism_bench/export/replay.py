"""The commands that load an export and repeat the decisions that its marts depend on."""

import json
import shlex

from duckdb import DuckDBPyConnection

from prism_bench.marts import fetch

DEFINITIONS = "definitions.toml"

_ALIASES = """
select dimension, spelling, code from decisions.aliases group by all order by max(decided_at), dimension, spelling
"""
_SETTINGS = """
select name, value from decisions.settings
qualify row_number() over (partition by name order by decided_at desc) = 1 and value is not null
order by name
"""
_ACCEPTANCES = "select model, run_id, accept_reason from marts.runs where accept_reason is not null order by all"
_BASELINES = """
select model, arg_max(run_id, decided_at) as run_id
from decisions.baselines inner join marts.runs using (model, run_id)
where status = 'published' group by model, condition order by model, condition
"""
_OWN_NAMES = """
select vocabulary, layer, list({'name': name, 'definition': definition} order by position) as entries
from marts.catalogue where not is_built_in and kind in ('domain', 'item') group by all order by vocabulary nulls first
"""


def definitions_toml(connection: DuckDBPyConnection) -> str:
    """Return the user's own names for `prism define`. Records declare those that they use, but not their order."""
    lines = []
    for row in fetch(connection, _OWN_NAMES):
        if row["vocabulary"] is None:
            lines.append("domains = [")
        else:
            lines += [f"[vocabularies.{_toml(row['vocabulary'])}]", f"layer = {_toml(row['layer'])}", "items = ["]
        for entry in row["entries"]:
            lines.append("    { " + ", ".join(f"{key} = {_toml(text)}" for key, text in entry.items() if text) + " },")
        lines.append("]\n")
    return "\n".join(lines)


def _toml(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")


def replay_commands(connection: DuckDBPyConnection) -> list[str]:
    """Drops need no command, since a dropped run is not exported."""
    names = [_command("define", [DEFINITIONS], "--no-build")] if definitions_toml(connection) else []
    decisions = [
        *(
            _command("alias", [row["spelling"], row["code"]], f"--dimension={row['dimension']}", "--no-build")
            for row in fetch(connection, _ALIASES)
        ),
        *(_command("set", [row["name"], row["value"]], "--no-build") for row in fetch(connection, _SETTINGS)),
        *(
            _command("accept", [row["model"], row["run_id"]], f"--reason={row['accept_reason']}", "--no-build")
            for row in fetch(connection, _ACCEPTANCES)
        ),
    ]
    baselines = [_command("baseline", [row["model"], row["run_id"]]) for row in fetch(connection, _BASELINES)]
    if not decisions and not baselines:
        return [*names, "prism run ."]
    return [*names, "prism load .", *decisions, "prism build", *baselines]


def _command(name: str, arguments: list[str], *options: str) -> str:
    if any(argument.startswith("-") for argument in arguments):
        return shlex.join(["prism", name, *options, "--", *arguments])
    return shlex.join(["prism", name, *arguments, *options])
