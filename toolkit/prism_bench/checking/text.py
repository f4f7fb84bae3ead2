"""A check's results for the terminal: the reasons, and a table of models against rules."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import fill

from prism_bench.checking.results import RuleResult, exit_verdict
from prism_bench.marts import series_name

_COLUMN_WIDTH = len("inconclusive")


def verdict_table(results: Sequence[RuleResult]) -> tuple[list[str], list[list[str]]]:
    """Return the headers and rows of a table with a row for each model, and a column for each rule.

    A model's row has its worst verdicts. If it has several runs and does not pass, a row for each run follows.
    """
    rules = list(dict.fromkeys(result.rule for result in results))

    def row(name: str, own: list[RuleResult]) -> list[str]:
        by_rule = ([result for result in own if result.rule == rule] for rule in rules)
        return [name, *(exit_verdict(each) if each else "-" for each in by_rule)]

    rows = []
    for own in _by_model(results):
        name = own[0].model + (" (simulated)" if any(result.is_simulated for result in own) else "")
        runs, verdict = _by_run(own), exit_verdict(own)
        in_all = f" in all {len(runs)} runs" if len(runs) > 1 and verdict == "pass" else ""
        rows.append(row(f"{name}: {verdict}{in_all}", own))
        if len(runs) > 1 and verdict != "pass":
            rows += [row(f"  {of_run[0].setting}", of_run) for of_run in runs]
    return ["model", *(fill(rule, _COLUMN_WIDTH, break_long_words=False) for rule in rules)], rows


def explanations(results: Sequence[RuleResult]) -> list[str]:
    """Return the lines that explain each run's verdicts. What holds for all of a run's rules is said once."""
    lines: list[str] = []
    for own in _by_model(results):
        for of_run in _by_run(own):
            lines += [*_run_lines(of_run), ""]
        lines += _left_out_lines(own)
    return lines


def _by_model(results: Sequence[RuleResult]) -> list[list[RuleResult]]:
    return [list(own) for _, own in groupby(results, lambda result: result.model)]


def _by_run(results: Sequence[RuleResult]) -> list[list[RuleResult]]:
    return [list(own) for _, own in groupby(results, lambda result: (result.setting, result.run_id))]


def _run_lines(results: list[RuleResult]) -> Iterator[str]:
    first = results[0]
    yield f"{first.name}, {f'run {first.run_id}' if first.run_id else 'no run'} ({first.setting})"
    shared = [note for note in first.notes() if all(note in result.notes() for result in results)]
    for result in results:
        yield f"  {result.rule}: {result.verdict}"
        own_notes = [note for note in result.notes() if note not in shared]
        yield from (f"    {line}" for line in (*result.sentences(), *own_notes))
    yield from (f"  {note}" for note in shared)


def _left_out_lines(results: list[RuleResult]) -> Iterator[str]:
    """Give each series one line, under the reason for leaving it out."""
    found: dict[str, dict[str, dict[str, list[str]]]] = {}
    for rule, left_out in {result.rule: result.left_out for result in results}.items():
        for other in left_out:
            name = f"{series_name(other['model'], other['condition'])} ({other['setting']})"
            by_verdict = found.setdefault(other["left_out_because"], {}).setdefault(name, {})
            by_verdict.setdefault(other["verdict"], []).append(f"“{rule}”")
    for because, series in found.items():
        yield f"Left out. {because}"
        for name, by_verdict in series.items():
            verdicts = (f"{verdict} for {', '.join(rules)}" for verdict, rules in sorted(by_verdict.items()))
            yield f"  {name} would get {'; '.join(verdicts)}."
        yield ""
