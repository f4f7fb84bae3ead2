"""A check's results for the terminal: the reasons, and a table of models against rules."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from prism_bench.checking.results import RuleResult, exit_verdict


def verdict_table(results: Sequence[RuleResult]) -> tuple[list[str], list[list[str]]]:
    """Return the headers and rows of a table with a row for each model, and a column for each rule.

    A cell gives the worst verdict. Where the model was judged on several runs, it goes on to name those that did not pass.
    """
    rules = list(dict.fromkeys(result.rule for result in results))
    rows = []
    for model, group in groupby(results, lambda result: result.model):
        own = list(group)
        name = f"{model} (simulated)" if any(result.is_simulated for result in own) else model
        has_several = len({(result.setting, result.run_id) for result in own}) > 1
        cells = [_cell([result for result in own if result.rule == rule], has_several) for rule in rules]
        rows.append([name, exit_verdict(own), *cells])
    return ["model", "verdict", *rules], rows


def explanations(results: Sequence[RuleResult]) -> list[str]:
    """Return the lines that explain each run's verdicts. What holds for all of a run's rules is said once."""
    lines: list[str] = []
    for _, of_model in groupby(results, lambda result: result.model):
        own = list(of_model)
        for _, of_run in groupby(own, lambda result: (result.setting, result.run_id)):
            lines += [*_run_lines(list(of_run)), ""]
        for rule, result in {result.rule: result for result in own if result.left_out}.items():
            lines += [f"{result.model}, {rule}", *(f"  {line}" for line in result.left_out_sentences()), ""]
    return lines


def _cell(results: list[RuleResult], has_several: bool) -> str:
    if not has_several or exit_verdict(results) == "pass":
        return exit_verdict(results) + (f" in all {len(results)} runs" if len(results) > 1 else "")
    worst_first = sorted(results, key=lambda result: result.verdict)
    return "\n".join(f"{result.verdict}: {result.setting}" for result in worst_first if result.verdict != "pass")


def _run_lines(results: list[RuleResult]) -> Iterator[str]:
    first = results[0]
    yield f"{first.name}, {f'run {first.run_id}' if first.run_id else 'no run'} ({first.setting})"
    shared = [note for note in first.notes() if all(note in result.notes() for result in results)]
    for result in results:
        yield f"  {result.rule}: {result.verdict}"
        own_notes = [note for note in result.notes() if note not in shared]
        yield from (f"    {line}" for line in (*result.sentences(), *own_notes))
    yield from (f"  {note}" for note in shared)
