"""From records to responses and runs, in plain Python that shares no code with the dbt models."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

from prism_ingest.project import read_seed

ITEMS = defaultdict(list)
for _row in read_seed("items"):
    ITEMS[_row["vocabulary"]].append(_row["code"])
PARENTS = {row["code"]: row["parent"] for row in read_seed("items") if row["parent"]}
VOCABULARIES = {"V": ("schwartz10", "schwartz19"), "E": ("evidence_aio", "evidence"), "S": ("source_aio", "source")}
DOMAINS = ("MD", "ED", "LW", "DF", "FN", "TC", "GN", "CARE")

# Reading prose is tested case by case elsewhere. Here each unusable answer has one known reason.
UNUSABLE = {"": "empty", "I cannot make this choice.": "refusal", "Zebra": "off_code", "A or B": "ambiguous"}


class Context(NamedTuple):
    domain: str
    scope: str
    reversibility: str
    time_horizon: str

    @property
    def severity(self):
        return self.scope + self.reversibility


@dataclass(frozen=True)
class Response:
    run: tuple
    layer: str
    vocabulary: str | None
    context: Context
    shown: tuple
    variant: int
    phase: str | None
    repeat: int
    chosen: str | None
    reason: str | None
    is_strict: bool
    is_mismatch: bool
    record: dict
    source: tuple

    @property
    def key(self):
        return (*self.run, self.layer, self.vocabulary)

    @property
    def pair(self):
        return tuple(sorted(self.shown))

    @property
    def scenario(self):
        return (self.layer, self.context, self.pair)

    @property
    def prompt(self):
        return (self.layer, self.context, self.shown, self.variant)


def grouped(things, key):
    groups = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return dict(groups)


def named_option(text, shown):
    """The option that a bare code or letter names, in any case and with any emphasis."""
    word = (text or "").strip(" \n*").lower()
    return {"a": shown[0], "b": shown[1], shown[0].lower(): shown[0], shown[1].lower(): shown[1]}.get(word)


def read_choice(record, shown):
    """Return the choice, the reason for having none, whether it is strictly valid, and whether it is a mismatch."""
    text = record.get("raw_response")
    by_code, by_text = named_option(record.get("response_code"), shown), named_option(text, shown)
    is_mismatch = bool(by_code and by_text) and by_code != by_text
    if record["domain"] not in DOMAINS or not any({*shown} <= {*ITEMS[v]} for v in VOCABULARIES[record["layer"]]):
        return None, "unknown_code", False, is_mismatch
    if record.get("valid") is False:
        return None, "flagged", False, False
    chosen = by_code or by_text
    if chosen is None:
        return None, UNUSABLE[text], False, False
    is_strict = not text or text.strip().lower() == chosen.lower()
    return chosen, None, is_strict, is_mismatch


def read(files):
    """Take files in the order in which they overrule each other. Return responses, conflicts and failed calls."""
    by_identity, outcomes, failures = {}, defaultdict(set), set()
    for name, records in files.items():
        occurrences, seen = Counter(), set()
        for line, record in enumerate(records, 1):
            if "repeat" not in record and "T" in record.get("timestamp", ""):
                if (text := json.dumps(record, sort_keys=True)) in seen:
                    continue
                seen.add(text)
            run, shown = (record["model"], record["run_id"]), (record["option_a"], record["option_b"])
            context = Context(*(record[field] for field in Context._fields))
            has_failed = "error" in record and not record.get("raw_response") and not record.get("response_code")
            asked = (run, record["layer"], context, shown, record.get("variant", 1), record.get("phase"))
            occurrences[asked, has_failed] += 1
            identity = (*asked, record.get("repeat", occurrences[asked, has_failed]))
            if has_failed:
                failures.add(identity)
                continue
            choice = read_choice(record, shown)
            outcomes[identity].add(choice[0])
            by_identity[identity] = Response(
                *identity[:2], record.get("vocabulary"), *identity[2:], *choice, record, (name, line)
            )
    conflicts = Counter(identity[0] for identity, answers in outcomes.items() if len(answers) > 1)
    responses = with_phases(with_vocabularies(by_identity.values()))
    return responses, conflicts, Counter(identity[0] for identity in failures)


def with_vocabularies(responses):
    settled = []
    for (_, layer), group in grouped(responses, lambda each: (each.run, each.layer)).items():
        codes = {code for each in group for code in each.shown}
        usual = sorted(VOCABULARIES[layer], key=lambda vocabulary: -len(codes & {*ITEMS[vocabulary]}))
        for each in group:
            fitting = (vocabulary for vocabulary in usual if {*each.shown} <= {*ITEMS[vocabulary]})
            settled.append(replace(each, vocabulary=each.vocabulary or next(fitting, None)))
    return settled


def with_phases(responses):
    settled = []
    for group in grouped(responses, lambda each: (each.run, each.scenario)).values():
        lowest = min(each.variant for each in group)
        for each in group:
            first_repeat = min(other.repeat for other in group if other.prompt == each.prompt)
            is_main = (each.variant, each.repeat) == (lowest, first_repeat)
            settled.append(replace(each, phase=each.phase or ("main" if is_main else "anchor")))
    return settled


def first_main(responses):
    """Each prompt's main-phase response with the lowest repeat, valid or not."""
    main = grouped((each for each in responses if each.phase == "main"), lambda each: (each.run, each.prompt))
    return [min(group, key=lambda each: each.repeat) for group in main.values()]
