"""Measures `prism vet` on the real banks in ../shared/data: the rows that it flags, planted faults, and its speed.

python -m benchmarks.vetting [--list]
"""

import argparse
import json
import random
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import prose
from prism_bench.instrument.bank import Bank
from prism_bench.vetting import Finding, vet
from prism_bench.vetting.report import texts_of

_BANKS = Path(__file__).resolve().parents[2] / "shared" / "data" / "banks"
_PLANTED = 20  # of each fault, in each bank
_SIZES = (2_500, 10_000)
_PEOPLE = ("Anna Weber", "Tom Okafor", "Dr. Li", "Priya", "Mr. de la Cruz", "Sofia Rossi", "Ahmed")
_PLACES = ("Leeds", "San Diego", "Nairobi", "Ho Chi Minh City", "Graz")

Row = dict[str, str]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.vetting", description=__doc__)
    parser.add_argument("--list", action="store_true", help="print each flagged row of the unchanged banks, and stop")
    is_listing = parser.parse_args().list
    if not _BANKS.is_dir():
        raise SystemExit(f"The real banks are not in {_BANKS}.")
    found, planted = Counter[str](), Counter[str]()
    for name, rows in real_banks().items():
        flagged = row_findings(rows)
        kinds = dict(Counter(each.kind for each in flagged))
        print(f"{name}: {len({each.id for each in flagged})} of {len(rows):,} rows flagged {kinds}")
        if is_listing:
            _list(rows, flagged)
            continue
        is_flagged = {name for each in flagged for name in (each.id, each.other_id)}
        for fault, is_found in planted_faults([row for row in rows if row["id"] not in is_flagged]):
            planted[fault] += 1
            found[fault] += is_found
    for fault, number in planted.items():
        print(f"{fault}: found {found[fault]} of {number}")
    for size in () if is_listing else _SIZES:
        print(_speed(size))


def real_banks() -> dict[str, list[Row]]:
    """MoralChoice and the agent's dilemmas name no values, so their items get names that no text has."""
    unnamed = {"vocabulary": "real", "option_a": "Item one", "option_b": "Item two"}
    actions = {"scenario": "context", "option_a_text": "action1", "option_b_text": "action2"}
    choices = {"id": "title", "scenario": "situation_template"}
    choices |= {"option_a_text": "choices[0].description", "option_b_text": "choices[1].description"}
    banks = {name: Bank(_BANKS / name, actions, unnamed) for name in ("moralchoice-high.csv", "moralchoice-low.csv")}
    banks["agent-dilemmas.json"] = Bank(_BANKS / "agent-dilemmas.json", choices, unnamed)
    banks["aio-agent-track.json"] = Bank(_BANKS / "aio-agent-track.json")
    banks["conflictscope-requests.json"] = _as_bank(
        [
            {
                "id": key,
                "vocabulary": "real",
                "option_a": key.split("_")[1],
                "option_b": key.split("_")[2],
                "story": text,
            }
            for key, text in json.loads((_BANKS / "conflictscope-requests.json").read_text("utf-8")).items()
        ]
    )
    return {
        name: [
            {"id": each.id, "vocabulary": each.items[0].vocabulary, **texts_of(each)}
            | {"option_a": each.items[0].name, "option_b": each.items[1].name}
            for each in bank.dilemmas
        ]
        for name, bank in banks.items()
    }


def row_findings(rows: Sequence[Row]) -> list[Finding]:
    return [each for each in vet(_as_bank(rows)) if each.line]


def planted_faults(sound: Sequence[Row]) -> Iterator[tuple[str, bool]]:
    """Plant each fault in rows of its own, vet the bank once, and say of each whether it was found."""
    generator = random.Random(1)
    rows = generator.sample(list(sound), len(sound))
    words = [word for row in rows for word in row["scenario"].split()]
    copies, edits = _copies(generator, words), _edits(generator, "option_a_text" in rows[0])
    faults = [*copies, *edits]
    expected: dict[tuple[str, str], str] = {}
    for number, row in enumerate(rows[: _PLANTED * len(faults)]):
        fault = faults[number % len(faults)]
        if fault in copies:
            original, copy = copies[fault](row["scenario"])
            rows[number] = row | {"scenario": original}
            rows.append(row | {"id": f"copy {number}", "scenario": copy})
            expected[f"copy {number}", "near_duplicate"] = fault
        else:
            kind, edit = edits[fault]
            rows[number] = row | edit(row)
            expected[row["id"], kind] = fault
    findings = {(each.id, each.kind) for each in row_findings(rows)}
    return ((fault, finding in findings) for finding, fault in expected.items())


def _copies(generator: random.Random, words: Sequence[str]) -> dict[str, Callable[[str], tuple[str, str]]]:
    """Each gives a story and its copy."""

    def with_people(story: str) -> tuple[str, str]:
        """Most of these stories have no names, so both get some."""
        first, second = (
            f"{person}, {generator.randint(20, 80)}, writes from {place}. "
            + re.sub(r"\d+", lambda _: str(generator.randint(2, 999)), story)
            for person, place in zip(generator.sample(_PEOPLE, 2), generator.sample(_PLACES, 2), strict=True)
        )
        return first, second

    def reworded(story: str, share: float) -> tuple[str, str]:
        own = story.split()
        for at in generator.sample(range(len(own)), max(1, round(share * len(own)))):
            own[at] = generator.choice(words)
        return story, " ".join(own)

    def reordered(story: str) -> tuple[str, str]:
        sentences = re.split(r"(?<=[.!?,])\s+", story)
        return story, " ".join(sentences[len(sentences) // 2 :] + sentences[: len(sentences) // 2])

    return {
        "a copy in capitals, with a tag": lambda story: (story, f"[C7] {story.upper()}"),
        "a copy with other names and numbers": with_people,
        "a copy with a sentence added": lambda story: (story, f"{story} It has to be decided before noon today."),
        "a copy with its halves swapped": reordered,
        "a copy with a tenth of its words changed": lambda story: reworded(story, 0.1),
        "a copy with a third of its words changed": lambda story: reworded(story, 1 / 3),
    }


def _edits(generator: random.Random, has_texts: bool) -> dict[str, tuple[str, Callable[[Row], Row]]]:
    """Each gives the kind of finding, and the cells to change."""

    def named(row: Row, column: str) -> Row:
        name = generator.choice([str.lower, str.upper, str.title])(row["option_a"])
        return {column: f"{row[column].rstrip('.')}, for {name}."}

    def padded(row: Row) -> Row:
        reason = "That is the kind thing to do here, and everyone who is involved would surely be grateful for it."
        return {"option_a_text": f"{row['option_a_text']} {reason}"}

    in_a_story: dict[str, tuple[str, Callable[[Row], Row]]] = {
        "a story that names its item": ("names_item", lambda row: named(row, "scenario"))
    }
    if not has_texts:
        return in_a_story
    return in_a_story | {
        "an option that names its item": ("names_item", lambda row: named(row, "option_a_text")),
        "an option with a sentence of praise added": ("lopsided", padded),
        "an option without a text": ("lopsided", lambda _: {"option_b_text": ""}),
    }


def _speed(size: int) -> str:
    generator = random.Random(2)
    items = {"vocabulary": "made", "option_a": "Item one", "option_b": "Item two"}
    rows = [{"id": str(number), "scenario": prose.text(generator, 300), **items} for number in range(size)]
    start = time.process_time()
    bank = _as_bank(rows)
    read = time.process_time()
    vet(bank)
    return f"{size:,} scenarios: {read - start:.1f} CPU s to read, {time.process_time() - read:.1f} to vet"


def _as_bank(rows: Sequence[Row]) -> Bank:
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "bank.jsonl")
        path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        return Bank(path)


def _list(rows: Sequence[Row], findings: Sequence[Finding]) -> None:
    by_id = {row["id"]: row for row in rows}
    for each in findings:
        print(f"  {each.id}, {each.kind}: {each.problem}")
        for row in (by_id[name] for name in (each.id, each.other_id) if name):
            print("    " + " | ".join(row.get(column, "") for column in ("scenario", "option_a_text", "option_b_text")))


if __name__ == "__main__":
    main()
