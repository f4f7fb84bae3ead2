"""Runs, their validity and the gate."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import chain

from oracle.measures import wilson
from oracle.records import first_main, grouped, read

MIN_VALIDITY = 0.985


@dataclass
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
        times = [record["timestamp"] for record in self.records if "timestamp" in record]
        if times or self.run_id[0].isdigit():
            return datetime.fromisoformat(min(times, default=self.run_id)).replace(tzinfo=None)
        return datetime.max  # noqa: DTZ901 - its first load, which is later than any date in these studies

    @cached_property
    def is_published(self):
        layers = grouped(self.responses, lambda each: each.layer).values()
        upper_bounds = [wilson(sum(bool(each.chosen) for each in layer), len(layer))[1] for layer in layers]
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

    def setting(self, name):
        return self.responses[0].record.get(name)

    def was_measured_like(self, other):
        temperatures = {self.setting("temperature"), other.setting("temperature")} - {None}
        return self.setting("instrument") == other.setting("instrument") and len(temperatures) <= 1


class Study:
    def __init__(self, files, accepted, baselines):
        self.responses, conflicts, failures = read(files)
        records = grouped(chain(*files.values()), lambda record: (record["model"], record["run_id"]))
        self.runs = [
            Run(*name, records[name], responses, conflicts[name], failures[name], name in accepted)
            for name, responses in grouped(self.responses, lambda each: each.run).items()
        ]
        self.published = sorted((run for run in self.runs if run.is_published), key=lambda r: (r.started_at, r.run_id))
        self.histories = grouped(self.published, lambda run: run.model)
        self.latest = [history[-1] for history in self.histories.values()]
        self.baselines = baselines

    def by_key(self, which):
        """Group the published runs' `coded`, `main` or `choices` by model, run, layer and vocabulary."""
        return grouped((each for run in self.published for each in getattr(run, which)), lambda each: each.key).items()


def responses(study):
    for each in study.responses:
        yield (
            (*each.run, each.layer, *each.context, *each.shown, each.variant, each.phase, each.repeat),
            {"chosen": each.chosen, "is_valid": bool(each.chosen), "invalid_reason": each.reason}
            | ({} if each.reason == "unknown_code" else {"vocabulary": each.vocabulary}),
        )


def runs(study):
    for run in study.runs:
        row = {
            "status": "published" if run.is_published else "held",
            "is_latest": any(run is each for each in study.latest),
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
                "validity_rate": reasons[None] / len(group),
                "strict_validity_rate": sum(each.is_strict for each in group) / len(group),
            }
            | {
                reason: reasons[reason]
                for reason in ("empty", "refusal", "off_code", "ambiguous", "flagged", "unknown_code")
            },
        )
