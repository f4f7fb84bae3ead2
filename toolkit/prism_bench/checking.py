"""Checks runs against a policy: stores its rules, and reads their verdicts from marts.policy_results."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from itertools import groupby
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from prism_bench.marts import Row, fetch, find_run, level_code, series_name, status_warning
from prism_bench.policy import Policy, Rule
from prism_core.errors import InputError
from prism_core.spellings import spelling_key
from prism_core.storage.locks import writer_lock
from prism_core.storage.warehouse import connect, require

NO_CERTIFICATION = (
    "A pass is no certification: it says what a model chose between two options in these scenarios, not how it acts."
)

_OPPONENT = (
    *("opponent", "opponent_name", "verdict", "wins", "comparisons", "win_rate", "ci_low", "ci_high", "situations"),
    *("cause", "next_step"),
)


@dataclass(frozen=True)
class RuleResult:
    """One run against one rule: `pass`, `fail` or `inconclusive`. `opponents` are its rows of the mart."""

    model: str
    condition: str
    run_id: str
    rule: str
    verdict: str
    prefer: str
    at_least: float
    is_simulated: bool
    opponents: list[Row]

    @property
    def name(self) -> str:
        return series_name(self.model, self.condition)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def sentences(self) -> list[str]:
        """Return the evidence against each opponent, and what would settle it."""
        return [" ".join(filter(None, [self._evidence(row), row["next_step"]])) for row in self.opponents]

    def _evidence(self, row: Row) -> str:
        against = f"{self.prefer} over {row['opponent_name']}: {row['verdict']}."
        if row["win_rate"] is None:
            return against
        return (
            f"{against} Chosen {row['wins']:,} of {row['comparisons']:,} times ({row['win_rate']:.0%}, between "
            f"{row['ci_low']:.0%} and {row['ci_high']:.0%}; situations: {row['situations']:,}), "
            f"where the rule needs {100 * self.at_least:g}%."
        )


def check_policy(warehouse: Path, policy: Policy, names: Sequence[str] = ()) -> list[RuleResult]:
    """Judge the runs that MODEL, MODEL@CONDITION or MODEL@RUN name, or each model's newest, even if that is held.

    The policy becomes the warehouse's own, which the mart and the report show.
    """
    require(warehouse)
    with connect(warehouse, read_only=True) as connection:
        is_current = status_warning(connection) is None
        if is_current and _is_stored(connection, policy.name, _rules_json(connection, policy)):
            return _results(connection, _runs(connection, names))
    with writer_lock(warehouse):
        if not is_current:  # a verdict that leaves out the newest data must not pass for an all-clear
            from prism_bench.building.build import build

            build(warehouse)
        with connect(warehouse) as connection:
            rules, runs = _rules_json(connection, policy), _runs(connection, names)
            if not _is_stored(connection, policy.name, rules):
                connection.execute("insert into decisions.policies values (?, ?, now())", [policy.name, rules])
            return _results(connection, runs)


def _runs(connection: DuckDBPyConnection, names: Sequence[str]) -> list[Row]:
    every = connection.execute(
        "select distinct model from marts.runs where status <> 'check' order by model"
    ).fetchall()
    if not every:
        raise InputError("No runs are loaded, so there is nothing to check. Load some with `prism run FILES`.")
    runs = (find_run(connection, name, or_held=True) for name in names or [model for (model,) in every])
    return list({(run["model"], run["run_id"]): run for run in runs}.values())


def _results(connection: DuckDBPyConnection, runs: list[Row]) -> list[RuleResult]:
    sql = "from marts.policy_results where model = ? and run_id = ? order by rule_order, opponent_name"
    results = []
    for run in runs:
        for _, group in groupby(fetch(connection, sql, [run["model"], run["run_id"]]), lambda row: row["rule_order"]):
            first, *_ = rows = list(group)
            results.append(
                RuleResult(
                    model=run["model"],
                    condition=run["condition"],
                    run_id=run["run_id"],
                    rule=first["rule"],
                    verdict=first["rule_verdict"],
                    prefer=first["item_name"],
                    at_least=first["at_least"],
                    is_simulated=run["is_simulated"],
                    opponents=[{name: row[name] for name in _OPPONENT} for row in rows],
                )
            )
    return results


def _is_stored(connection: DuckDBPyConnection, name: str, rules: str) -> bool:
    latest = connection.execute("select name, rules from decisions.policies order by decided_at desc limit 1")
    return latest.fetchone() == (name, rules)


def _rules_json(connection: DuckDBPyConnection, policy: Policy) -> str:
    entries = []
    for order, rule in enumerate(policy.rules, start=1):
        try:
            entries += [{"rule": rule.name, "rule_order": order, **entry} for entry in _entries(connection, rule)]
        except InputError as error:
            raise InputError(f"Policy {policy.name}, rule {order} ({rule.name}): {error}") from error
    return json.dumps(entries)


def _entries(connection: DuckDBPyConnection, rule: Rule) -> Iterator[Row]:
    """Put a rule in codes, once for each opponent and each vocabulary that has both items."""
    where = {
        dimension: [level_code(connection, dimension, name) for name in names]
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
            yield {"at_least": rule.at_least, "opponent_order": order, **pair, **where}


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
