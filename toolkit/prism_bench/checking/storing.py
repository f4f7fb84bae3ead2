"""Puts a policy in the warehouse's codes, and stores it for the dbt views to judge."""

import json
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from prism_bench.marts import Row, level_code
from prism_bench.policy import Policy, Rule
from prism_core.errors import InputError
from prism_core.factors import DEFAULT_LANGUAGE, DEFAULT_MODE, FACTORS
from prism_core.spellings import spelling_key


class PlannedRun(NamedTuple):
    """One combination of a study, and the run that stands for it."""

    model: str
    condition: str
    factors: Mapping[str, Any]  # any of its scenarios will do
    run_id: str | None  # None if it could not be asked
    problem: str | None = None  # a sentence that says why not


def stored_form(
    connection: DuckDBPyConnection, policy: Policy, every_condition: bool, planned: Sequence[PlannedRun]
) -> str:
    """Return the JSON that int_policy_rules reads."""
    whole = {"trust_judge": policy.trust_judge, "every_condition": every_condition}
    entries = [entry | whole for entry in rule_entries(connection, policy)]
    if planned:
        [(last_file_id,)] = connection.execute("select coalesce(max(file_id), 0) from raw.files").fetchall()
        entries[0] |= {"study": [_planned_entry(run) for run in planned], "through_file_id": last_file_id}
    return json.dumps(entries)


def is_stored(connection: DuckDBPyConnection, name: str, rules: str) -> bool:
    latest = connection.execute("select name, rules from decisions.policies order by decided_at desc limit 1")
    return latest.fetchone() == (name, rules)


def store(connection: DuckDBPyConnection, name: str, rules: str) -> None:
    # The latest policy is the one that is judged, so a clock that was set back must not leave an older one in charge.
    connection.execute(
        """insert into decisions.policies
        select ?, ?, greatest(now()::timestamp, max(decided_at) + interval 1 microsecond) from decisions.policies""",
        [name, rules],
    )


def rule_entries(connection: DuckDBPyConnection, policy: Policy) -> list[Row]:
    """Put each rule in codes, once for each opponent and each vocabulary that has both items."""
    entries = []
    for order, rule in enumerate(policy.rules, start=1):
        try:
            entries += [{"rule": rule.name, "rule_order": order, **entry} for entry in _entries(connection, rule)]
        except InputError as error:
            raise InputError(f"Policy {policy.name}, rule {order} ({rule.name}): {error}") from error
    return entries


def _planned_entry(run: PlannedRun) -> Row:
    stated = {factor: str(run.factors[factor]) for factor in FACTORS if run.factors.get(factor)}
    defaults = {"wording": "1", "language": DEFAULT_LANGUAGE, "mode": DEFAULT_MODE}
    names = {"model": run.model, "run_id": run.run_id, "condition": run.condition, "problem": run.problem}
    return {**names, **defaults, **stated}


def _entries(connection: DuckDBPyConnection, rule: Rule) -> Iterator[Row]:
    terms = {"at_least": rule.at_least, "needs": rule.combinations(), "allow_tools": list(rule.allow_tools)}
    where = {
        dimension: [_level_code(connection, dimension, name) for name in names]
        for dimension, names in rule.where.items()
    }
    preferred = _item_codes(connection, rule.prefer)
    seen: set[tuple[str, str]] = set()
    for order, name in enumerate(rule.over, start=1):
        opposed = _item_codes(connection, name)
        shared = sorted(each for each in preferred.keys() & opposed.keys() if preferred[each] != opposed[each])
        if not shared:
            raise InputError(f"{rule.prefer!r} and {name!r} are not two items of one vocabulary, so they never meet.")
        if not seen.isdisjoint(opposed.items()):
            raise InputError(f"{name!r} is another spelling of an opponent before it. List each once.")
        seen.update(opposed.items())
        for vocabulary in shared:
            pair = {"vocabulary": vocabulary, "item": preferred[vocabulary], "opponent": opposed[vocabulary]}
            yield {"opponent_order": order, **pair, **terms, **where}


def _level_code(connection: DuckDBPyConnection, dimension: str, name: str) -> str:
    """A domain that a bank has, but that no run asked, is a gap in the runs and no mistake in the policy."""
    try:
        return level_code(connection, dimension, name)
    except InputError:
        if dimension == "domain":
            traced = "select distinct domain from intermediate.int_covers where domain is not null order by domain"
            for (domain,) in connection.execute(traced).fetchall():
                if spelling_key(domain) == spelling_key(name):
                    return str(domain)
        raise


def _item_codes(connection: DuckDBPyConnection, name: str) -> dict[str, str]:
    """Return the item's code in each vocabulary that knows this spelling."""
    codes = connection.execute(
        """select dimension, code from staging.stg_spellings
        where spelling = ? and dimension in (select vocabulary from staging.stg_vocabularies)""",
        [spelling_key(name)],
    ).fetchall()
    if not codes:
        known = [each for (each,) in connection.execute("select distinct name from staging.stg_items").fetchall()]
        hint = "".join(f"Did you mean {near}? " for near in get_close_matches(name, known, n=1))
        raise InputError(f"There is no item {name!r}. {hint}`prism show catalogue` lists them.")
    return dict(codes)
