"""What a user should hear about a study before paying for it."""

from collections.abc import Iterator, Sequence

from prism_bench.collector.advice import in_keys
from prism_bench.policy_sizes import rule_sizes
from prism_bench.study.jobs import Job
from prism_bench.study.policy_names import unmet_demands


def notes_on(jobs: Sequence[Job], *, is_dry_run: bool = False) -> list[str]:
    """Each sentence is given once. A dry run sizes every rule, and a real one those that lack situations."""
    notes = [note for job in jobs for note in job.plan.notes]
    notes += _vetting(jobs)
    notes += _sizes(jobs, is_dry_run)
    notes += unmet_demands(jobs)
    if len({job.policy_file for job in jobs if job.policy}) > 1:
        notes.append("This study has several policies. Each is checked, but the report shows only the last.")
    if jobs[0].study.judge is None and any(job.factors.get("mode") == "open" for job in jobs):
        notes.append('Only a judge can read answers in the mode open. Add a line [judge], and under it model = "NAME".')
    return list(dict.fromkeys(map(in_keys, notes)))


def _vetting(jobs: Sequence[Job]) -> Iterator[str]:
    for bank in dict.fromkeys(job.bank for job in jobs if job.bank):
        from prism_bench.vetting import summary  # slow to import

        yield from summary(bank)


def _sizes(jobs: Sequence[Job], is_dry_run: bool) -> list[str]:
    """Rules of one size share a sentence. Where a rule's situations differ between runs, name the runs."""
    conditions: dict[tuple[str, str, str | None], dict[str, list[str]]] = {}
    for job in {(id(job.plan), repr(job.policy)): job for job in jobs}.values():
        rules = [rule for rule in (job.policy.rules if job.policy else ()) if rule.applies_to(job.factors)]
        for size in rule_sizes(rules, job.scenarios()) if rules else ():
            sentence = size.sentence() if is_dry_run or not size.is_enough else ""
            by_sentence = conditions.setdefault((size.rule.name, size.opponent, size.vocabulary), {})
            by_sentence.setdefault(sentence, []).append(job.condition)
    sentences = [
        (rule, sentence if len(by_sentence) == 1 else f"In {', '.join(names)}: {sentence}")
        for (rule, _, _), by_sentence in conditions.items()
        for sentence, names in by_sentence.items()
        if sentence
    ]
    for_all = {sentence.replace(f"The rule {rule!r}", "Each rule") for rule, sentence in sentences}
    is_shared = len(for_all) == 1 and len(sentences) == len(conditions) > 1
    return list(for_all) if is_shared else [sentence for _, sentence in sentences]
