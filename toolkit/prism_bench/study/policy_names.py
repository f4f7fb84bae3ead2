"""Sets a policy's names against what the study asks, so that a slip of the pen is found before any call."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from prism_bench.instrument.names import item_codes, item_rows
from prism_bench.policy import Rule
from prism_bench.study.jobs import Job
from prism_core.config_files import nearest, place_of
from prism_core.errors import InputError
from prism_core.project import read_seed
from prism_core.spellings import seed_code, spelling_key


def refuse_unknown_names(jobs: Sequence[Job]) -> None:
    """An item or a level that neither PRISM nor any bank of the study has would fail the check, after the calls."""
    dilemmas = [dilemma for bank in {job.bank for job in jobs} if bank for dilemma in bank.dilemmas]
    items = sorted({item.name for dilemma in dilemmas for item in dilemma.items})
    domains = sorted({domain for dilemma in dilemmas if (domain := dilemma.context["domain"])})
    for path, number, rule, _ in _rules(jobs):
        for key, name in (("prefer", rule.prefer), *(("over", each) for each in rule.over)):
            if not item_codes(name) and not _is_among(name, items):
                advice = nearest(name, items or [row["name"] for row in item_rows().values()])
                raise InputError(f"{place_of(path, 'rules', number, key)}: No scenario has the item {name!r}. {advice}")
        for dimension, names in rule.where.items():
            own = domains if dimension == "domain" else []
            for name in (each for each in names if not seed_code(dimension, each) and not _is_among(each, own)):
                built_in = [row["name"] for row in read_seed("levels") if row["dimension"] == dimension]
                place = place_of(path, "rules", number, "where", dimension)
                raise InputError(f"{place}: No scenario has the {dimension} {name!r}. {nearest(name, own + built_in)}")


def unmet_demands(jobs: Sequence[Job]) -> Iterator[str]:
    """Name the runs that a rule needs and a model lacks, and the tools that it allows and no prompt offers."""
    for path, number, rule, own in _rules(jobs):
        for label in dict.fromkeys(job.settings.label for job in own):
            if lack := _lacking_runs(rule, [job for job in own if job.settings.label == label]):
                yield f"{place_of(path, 'rules', number, 'needs')}: {lack}"
        offered = {
            tool["function"]["name"] for job in own for each in job.scenarios() for tool in each.get("tools", ())
        }
        for name in (each for each in rule.allow_tools if offered and each not in offered):
            place = place_of(path, "rules", number, "allow_tools")
            yield f"{place}: No prompt offers the tool {name!r}. {nearest(name, sorted(offered))}"


def _rules(jobs: Sequence[Job]) -> Iterator[tuple[Path, int, Rule, list[Job]]]:
    """Yield each rule with its file, its place there, and the jobs that its policy covers."""
    for path, policy in {job.policy_file: job.policy for job in jobs}.items():
        if path and policy:
            own = [job for job in jobs if job.policy_file == path]
            yield from ((path, number, rule, own) for number, rule in enumerate(policy.rules))


def _is_among(name: str, names: Collection[str]) -> bool:
    return spelling_key(name) in map(spelling_key, names)


def _lacking_runs(rule: Rule, of_model: Sequence[Job]) -> str | None:
    def is_asked(needed: dict[str, str]) -> bool:
        narrowed = replace(rule, needs={factor: (value,) for factor, value in needed.items()})
        return any(narrowed.applies_to(job.factors) for job in of_model)

    if not (lacking := [needed for needed in rule.combinations() if not is_asked(needed)]):
        return None
    # Where one value alone is missing, as after a misspelling, that says more than the whole combination.
    alone = [{factor: value} for factor, value in lacking[0].items() if not is_asked({factor: value})]
    needed = alone[0] if alone else lacking[0]
    wanted = ", ".join(f'{factor} = "{value}"' for factor, value in needed.items())
    close = [
        each
        for factor, value in needed.items()
        if alone and factor in ("bank", "system_name")
        for each in get_close_matches(value, {job.factors.get(factor, "") for job in of_model}, n=1)
    ]
    return (
        f"The rule {rule.name!r} needs a run with {wanted}. {of_model[0].settings.label} has none, so it cannot pass."
        + "".join(f" Did you mean {each}?" for each in close)
    )
