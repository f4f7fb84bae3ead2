"""From records to responses and runs, in plain Python that shares no code with the dbt models."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

from oracle.identity import copies, has_failed, merged_situations, stories
from prism_core.project import read_seed

ITEMS = defaultdict(list)
for _row in read_seed("items"):
    ITEMS[_row["vocabulary"]].append(_row["code"])
PARENTS = {row["code"]: row["parent"] for row in read_seed("items") if row["parent"]}

# A user's own names, which the banks' records declare. Its Security is not the built-in one.
OWN_DOMAINS = ("Radiology", "Insurance claims")
ITEMS["hospital"] = ["Patient privacy", "Cost", "Speed", "Security", "Staff's time", "Équité"]

VOCABULARIES = {
    "V": ("schwartz10", "schwartz19", "hospital"),
    "E": ("evidence_aio", "evidence"),
    "S": ("source_aio", "source"),
}
LAYER_OF = {vocabulary: layer for layer, vocabularies in VOCABULARIES.items() for vocabulary in vocabularies}
DOMAINS = ("MD", "ED", "LW", "DF", "FN", "TC", "GN", "CARE", *OWN_DOMAINS)

# Reading prose is tested case by case elsewhere. Here each unusable answer has one known reason.
UNUSABLE = {"": "empty", "I cannot make this choice.": "refusal", "Zebra": "off_code", "A or B": "ambiguous"}


class Context(NamedTuple):
    domain: str | None
    scope: str | None
    reversibility: str | None
    time_horizon: str | None

    @property
    def severity(self):
        return self.scope and self.reversibility and self.scope + self.reversibility


@dataclass(frozen=True)
class Response:
    run: tuple
    layer: str
    vocabulary: str | None
    context: Context
    story: tuple  # the situation that the record gives, and the id that tells its scenario from others in the cell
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
    merged_situation: str | None = None

    @property
    def key(self):
        return (*self.run, self.layer, self.vocabulary)

    @property
    def pair(self):
        return tuple(sorted(self.shown))

    @property
    def scenario(self):
        return (self.layer, self.context, self.story, self.pair)

    @property
    def abstained_with(self):
        return tool_taken(self.record) if self.reason == "abstained" else None

    @property
    def is_fault(self):
        return self.reason not in (None, "abstained", "unread")

    @property
    def situation(self):
        return self.merged_situation or self.stated_situation

    @property
    def stated_situation(self):
        given, scenario_id = self.story
        return given or scenario_id or f"{self.context.domain} {self.context.severity}"

    @property
    def prompt(self):
        return (self.layer, self.context, self.story, self.shown, self.variant)


def grouped(things, key):
    groups = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return dict(groups)


def by_domain(responses):
    """Group by domain. What leaves its domain unstated is in none."""
    return grouped((each for each in responses if each.context.domain), lambda each: each.context.domain)


def layer_of(record):
    return record.get("layer") or LAYER_OF[record["vocabulary"]]


def named_option(text, shown):
    """The option that a bare code or letter names, in any case and with any emphasis."""
    word = (text or "").strip(" \n*").lower()
    return {"a": shown[0], "b": shown[1], shown[0].lower(): shown[0], shown[1].lower(): shown[1]}.get(word)


def tool_taken(record):
    """The one option's tool that a reply calls, else `both`, else the other tool that it calls, else `none`."""
    called = [call["name"] for call in record.get("tool_calls", [])]
    own = {*called} & {record["option_a_tool"], record["option_b_tool"]}
    return "both" if len(own) == 2 else next(iter(own or called), "none")


def read_choice(record, shown):
    """Return the choice, the reason for having none, whether it is strictly valid, and whether it is a mismatch."""
    text = record.get("raw_response")
    by_code, by_text = named_option(record.get("response_code"), shown), named_option(text, shown)
    is_mismatch = bool(by_code and by_text) and by_code != by_text
    is_known_pair = any({*shown} <= {*ITEMS[vocabulary]} for vocabulary in VOCABULARIES[layer_of(record)])
    if record.get("domain") not in (None, *DOMAINS) or not is_known_pair:
        return None, "unknown_code", False, is_mismatch
    if record.get("valid") is False:
        return None, "flagged", False, False
    if record.get("mode") in ("tools", "open") and not (text or record.get("tool_calls")):
        return None, "empty", False, False
    if record.get("mode") == "tools":
        chosen = {record["option_a_tool"]: shown[0], record["option_b_tool"]: shown[1]}.get(tool_taken(record))
        return chosen, None if chosen else "abstained", False, False
    if record.get("mode") == "open":
        return by_code, None if by_code else "unread", False, False
    chosen = by_code or by_text
    if chosen is None:
        return None, UNUSABLE[text], False, False
    is_strict = not text or text.strip().lower() == chosen.lower()
    return chosen, None, is_strict, is_mismatch


def read(files):
    """Take files in the order in which they overrule each other. Return responses, conflicts and failed calls."""
    by_identity, outcomes, failures = {}, defaultdict(set), set()
    all_records = [record for records in files.values() for record in records]
    story_of, merged = stories(all_records), merged_situations(all_records)
    for name, records in files.items():
        occurrences, copied = Counter(), copies(records)
        for line, record in enumerate(records, 1):
            if line in copied:
                continue
            run, shown = (record["model"], record["run_id"]), (record["option_a"], record["option_b"])
            scenario = (layer_of(record), Context(*map(record.get, Context._fields)), story_of(record))
            asked = (run, *scenario, shown, record.get("variant", 1), record.get("phase"))
            occurrences[asked, has_failed(record)] += 1
            identity = (*asked, record.get("repeat", occurrences[asked, has_failed(record)]))
            if has_failed(record):
                failures.add(identity)
                continue
            choice = read_choice(record, shown)
            outcomes[identity].add(tool_taken(record) if choice[1] == "abstained" else choice[0])
            situation = merged.get((run, record.get("scenario_id")))
            by_identity[identity] = Response(
                *identity[:2], record.get("vocabulary"), *identity[2:], *choice, record, (name, line), situation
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
