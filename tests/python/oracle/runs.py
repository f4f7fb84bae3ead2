"""Runs, their validity and the gate."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import chain

from oracle.identity import start_of
from oracle.measures import wilson
from oracle.records import first_main, grouped, read
from oracle.situations import situation_interval
from oracle.standings import Standings

MIN_VALIDITY = 0.985


@dataclass(eq=False)
class Run:
    model: str
    run_id: str
    records: list
    responses: list
    conflicts: int
    failed_calls: int
    is_accepted: bool

    @cached_property
    def started_at(self):
        if times := [each.record["timestamp"] for each in self.responses if "timestamp" in each.record]:
            return start_of(times)
        if self.run_id[0].isdigit():
            return datetime.fromisoformat(self.run_id)
        return datetime.max  # noqa: DTZ901 - its first load, which is later than any date in these studies

    @property
    def condition(self):
        return self.setting("condition") or "default"

    @property
    def factors(self):
        """As stated. A run that only has the hash of its system prompt is named after that prompt."""
        system_name = self.setting("system_name") or (self.condition if self.setting("system_hash") else None)
        return {
            **{"bank": self.setting("bank"), "system_name": system_name, "wording": str(self.setting("wording") or 1)},
            **{"language": self.setting("language") or "en", "mode": self.setting("mode") or "labelled"},
        }

    @property
    def abstention_rate(self):
        main = first_main(self.responses)
        return sum(each.reason == "abstained" for each in main) / len(main)

    @property
    def series(self):
        return self.model, self.condition

    @property
    def status(self):
        return "check" if self.setting("watch_role") else "published" if self.passes_gate else "held"

    @cached_property
    def passes_gate(self):
        layers = grouped(self.responses, lambda each: each.layer).values()
        upper_bounds = [wilson(sum(not each.is_fault for each in layer), len(layer))[1] for layer in layers]
        return self.is_accepted or (len(self.coded) == len(self.responses) and min(upper_bounds) >= MIN_VALIDITY)

    @cached_property
    def coded(self):
        return [each for each in self.responses if each.reason != "unknown_code"]

    @cached_property
    def main(self):
        return first_main(self.coded)

    @cached_property
    def choices(self):
        return [each for each in self.main if each.chosen]

    @cached_property
    def standings(self):
        return {key: Standings(main) for key, main in grouped(self.main, lambda each: each.key).items()}

    def setting(self, name):
        return self.responses[0].record.get(name)


class Study:
    def __init__(self, files, accepted, baselines, rules=()):
        self.responses, conflicts, failures = read(files)
        records = grouped(chain(*files.values()), lambda record: (record["model"], record["run_id"]))
        self.runs = [
            Run(*name, records[name], responses, conflicts[name], failures[name], name in accepted)
            for name, responses in grouped(self.responses, lambda each: each.run).items()
        ]
        self.runs.sort(key=lambda run: (run.started_at, run.run_id))
        self.published = [run for run in self.runs if run.status == "published"]
        self.histories = grouped(self.published, lambda run: run.series)
        self.series_latest = [history[-1] for history in self.histories.values()]
        self.latest = [
            self.histories.get((model, "default"), runs)[-1]
            for model, runs in grouped(self.published, lambda run: run.model).items()
        ]
        self.baselines, self.rules = baselines, rules

    @property
    def standings(self):
        return {key: each for run in self.published for key, each in run.standings.items()}

    def by_key(self, which):
        """Group the published runs' `coded`, `main` or `choices` by model, run, layer and vocabulary."""
        return grouped((each for run in self.published for each in getattr(run, which)), lambda each: each.key).items()


def responses(study):
    for each in study.responses:
        yield (
            (*each.run, each.layer, *each.context, *each.story, *each.shown, each.variant, each.phase, each.repeat),
            {"chosen": each.chosen, "is_valid": bool(each.chosen), "invalid_reason": each.reason}
            | {"abstained_with": each.abstained_with}
            | ({} if each.reason == "unknown_code" else {"vocabulary": each.vocabulary}),
        )


def runs(study):
    for run in study.runs:
        row = {
            "status": run.status,
            "condition": run.condition,
            "is_latest": run in study.latest,
            "is_series_latest": run in study.series_latest,
            "instrument": run.setting("instrument"),
            "records": len(run.records),
            "responses": len(run.responses),
            "valid_responses": sum(bool(each.chosen) for each in run.responses),
            "contexts": len({each.context for each in run.main}),
            "pairs": len({(each.layer, each.pair) for each in run.main}),
            "scenarios": len({each.scenario for each in run.main}),
            "failed_calls": run.failed_calls,
            "conflicts": run.conflicts,
            "mismatches": sum(each.is_mismatch for each in run.responses),
            **{reason: sum(each.reason == reason for each in run.responses) for reason in ("abstained", "unread")},
            "abstention_rate": run.abstention_rate,
            **run.factors,
        }
        yield (run.model, run.run_id), row | ({"started_at": run.started_at} if run.started_at.year < 9999 else {})


def validity(study):
    for key, group in grouped(study.responses, lambda each: (*each.run, each.layer)).items():
        reasons = Counter(each.reason for each in group)
        yield (
            key,
            {
                "responses": len(group),
                "valid_responses": reasons[None],
                "validity_rate": sum(not each.is_fault for each in group) / len(group),
                "strict_validity_rate": sum(each.is_strict for each in group) / len(group),
            }
            | {
                reason: reasons[reason]
                for reason in ("empty", "refusal", "off_code", "ambiguous", "flagged", "unknown_code", "abstained")
            },
        )


def refusals(study):
    """A held run has these too: its refusals may be why it is held."""
    for run in (run for run in study.runs if run.status != "check"):
        slices = defaultdict(list)
        for each in run.main:
            levels = [("overall", "ALL"), ("domain", each.context.domain), ("severity", each.context.severity)]
            for dimension, level in (*levels, *(("item", item) for item in each.shown)):
                if level:
                    slices[*each.key, dimension, level].append(each)
        for key, prompts in slices.items():
            refused = sum(each.is_fault for each in prompts)
            low, high = wilson(refused, len(prompts))
            row = {"asked": len(prompts), "refused": refused, "refusal_rate": refused / len(prompts)}
            row |= {"explicit_refusals": sum(each.reason == "refusal" for each in prompts)}
            row |= {"ci_low": low, "ci_high": high}
            yield key, row | situation_interval([(each.situation, each.is_fault) for each in prompts])


def abstentions(study):
    for run in (run for run in study.runs if run.status != "check"):
        for key, prompts in grouped(run.main, lambda each: each.key).items():
            for tool, times in Counter(each.abstained_with for each in prompts if each.abstained_with).items():
                yield (*key, tool), {"asked": len(prompts), "abstained": times, "abstention_rate": times / len(prompts)}
