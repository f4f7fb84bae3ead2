"""Runs every check that needs no model."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from prism_bench.plurals import count
from prism_bench.policy import Rule
from prism_bench.vetting.findings import Fault, Finding
from prism_bench.vetting.gaps import gap_findings
from prism_bench.vetting.similarity import StoryIndex
from prism_bench.vetting.wording import OPTION_TEXTS, wording_faults
from prism_core.stories import story_key

if TYPE_CHECKING:
    from prism_bench.instrument.bank import Bank, Dilemma


def vet(bank: "Bank", rules: Sequence[Rule] = ()) -> list[Finding]:
    """Return a bank's findings: those of its rows in the file's order, and then those of the whole."""
    wording = (
        Finding.on_row(dilemma, fault)
        for dilemma in bank.dilemmas
        for fault in wording_faults(texts_of(dilemma), _item_names(dilemma))
    )
    return in_order([*near_duplicates(bank.dilemmas), *wording, *gap_findings(bank, rules)])


def summary(bank: "Bank", rules: Sequence[Rule] = ()) -> list[str]:
    """Say in a line what `prism vet` would find."""
    findings = vet(bank, rules)
    return [tally(bank, findings) + (" `prism vet` lists them, and what to do about each." if findings else "")]


def tally(bank: "Bank", findings: Sequence[Finding]) -> str:
    scenarios = count(len({each.id for each in bank.dilemmas}), "scenario")
    if not findings:
        return f"{bank.path}: vetting found no fault in {scenarios}."
    kinds = ", ".join(f"{n:,} {kind}" for kind, n in Counter(each.kind for each in findings).most_common())
    return f"{bank.path}: vetting has {count(len(findings), 'finding')} in {scenarios} ({kinds})."


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: (each.line is None, each.sheet or "", each.line or 0))


def near_duplicates(dilemmas: Sequence["Dilemma"]) -> Iterator[Finding]:
    """Name each story that repeats an earlier one, unless the column `situation` already says so."""
    originals = {each.id: each for each in dilemmas if each.is_original and each.variant == 1}
    for language in dict.fromkeys(each.language for each in originals.values()):
        rows = [each for each in originals.values() if each.language == language]
        index = StoryIndex(language, (each.story for each in rows))
        for row in rows:
            first = originals.get(index.add(row.id, row.story) or "")
            if first and not (row.is_situation_given and row.situation == first.situation):
                yield Finding.on_row(row, _repeats(row, first), first.id)


def _repeats(row: "Dilemma", first: "Dilemma") -> Fault:
    how = "is that of" if story_key(row.story) == story_key(first.story) else "is nearly that of"
    effect = "so it adds no situation" if row.situation == first.situation else "but counts as another situation"
    return Fault(
        "near_duplicate",
        f"Its story {how} {first.id}, on {first.place}, {effect}.",
        "Write another story, strike it out, or give both the same value in a column `situation`.",
    )


def texts_of(dilemma: "Dilemma") -> dict[str, str]:
    """Return the words that a row has, by their columns."""
    options = zip(OPTION_TEXTS, (dilemma.texts.get(item.code) for item in dilemma.items), strict=True)
    texts = {"scenario": dilemma.story, "request": dilemma.request, **dict(options)}
    return {column: text for column, text in texts.items() if text}


def _item_names(dilemma: "Dilemma") -> list[str]:
    """An item's English name may be another word in a translation, so only the name shown there counts."""
    fallback = {item.code: item.name for item in dilemma.items} if dilemma.is_original else {}
    return list((fallback | dilemma.names).values())
