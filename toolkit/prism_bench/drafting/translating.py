"""Has the writing model translate rows. A translation is vetted like any draft."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from prism_bench.collector import Question
from prism_bench.drafting.adding import GrowingBank
from prism_bench.drafting.prompts import translation_prompt
from prism_bench.drafting.replies import texts_in
from prism_bench.drafting.writer import Writer
from prism_bench.instrument.bank.rows import SIDES
from prism_bench.instrument.languages import is_english
from prism_bench.instrument.modes import LETTER_INSTRUCTION
from prism_bench.instrument.scenarios import digest
from prism_bench.vetting.gaps import is_left_untranslated
from prism_bench.vetting.wording import wording_faults
from prism_core.spellings import spelling_key

_TRIES = 3

_Texts = Mapping[str, str]


@dataclass(frozen=True)
class Original:
    id: str
    language: str
    names: tuple[str, str]
    texts: _Texts  # by column
    framing: _Texts


def translations(originals: Sequence[Original], language: str, bank: GrowingBank, writer: Writer) -> dict[str, _Texts]:
    """Return the row in this language of each scenario that could be translated, by its id."""
    if not originals:
        return {}
    rows = [each for each in bank.dilemmas if each.language == language]
    known = {item.name: each.names[item.code] for each in rows for item in each.items if item.code in each.names}
    # Words that are already in the bank are used again, so that all its rows in a language share them.
    shared = bank.framing(language)
    settled = rows[0].framing.keys() - shared.keys() if rows else set()
    least = {} if is_english(language) else {"instruction": LETTER_INSTRUCTION}
    framings = {
        each.id: {
            field: text for field, text in (least | dict(each.framing)).items() if field not in {*settled, *shared}
        }
        for each in originals
    }
    wanted = {text for each in originals for text in (*each.names, *framings[each.id].values())} - known.keys()
    found = _translated({text: {"text": text} for text in sorted(wanted)}, language, writer, lambda *_: None)
    phrases = {text: each["text"] for text, each in found.items()} | known
    names = _distinct_names({name for each in originals for name in each.names}, phrases, known)
    by_id = {each.id: each for each in originals if all(text in phrases for text in framings[each.id].values())}
    struck_out = [row.cells for row in bank.bank.struck_out] if bank.bank else []

    def fault_of(name: str, texts: _Texts) -> str | None:
        original = by_id[name]
        if any(texts.items() <= cells.items() for cells in struck_out):
            return "struck out"
        if is_left_untranslated(original.texts["scenario"], original.language, texts["scenario"], language):
            return "not translated"
        # A fault that the original has is not the translator's.
        before = {fault.kind for fault in wording_faults(original.texts, original.names)}
        after = wording_faults(texts, [names[each] for each in original.names if each in names])
        return next((fault.kind for fault in after if fault.kind not in before), None)

    translated = _translated({name: each.texts for name, each in by_id.items()}, language, writer, fault_of)
    return {
        name: {"id": name, "language": language, "written_by": writer.settings.label, **texts, **shared}
        | {side: names[item] for side, item in zip(SIDES, by_id[name].names, strict=True) if item in names}
        | {field: phrases[text] for field, text in framings[name].items()}
        for name, texts in translated.items()
    }


def _translated(
    sources: Mapping[str, _Texts], language: str, writer: Writer, fault_of: Callable[[str, _Texts], str | None]
) -> dict[str, _Texts]:
    done: dict[str, _Texts] = {}
    for attempt in range(1, _TRIES + 1):
        left = [name for name in sources if name not in done]
        prompts = [translation_prompt(sources[name], language) for name in left]
        replies = writer.replies([Question(f"translate:{attempt}:{digest(each)}", each) for each in prompts])
        for name, reply in zip(left, replies, strict=True):
            texts = texts_in(reply or "", sources[name].keys())
            fault = fault_of(name, texts) if texts else "malformed"
            if texts and not fault:
                done[name] = texts
            elif reply is not None:
                writer.set_aside[f"{fault} in {language}"] += 1
    return done


def _distinct_names(items: set[str], phrases: _Texts, known: _Texts) -> dict[str, str]:
    """An item gets no translated name if that is another item's too. Its text is then shown alone."""
    names = dict(known)
    for item in sorted((items & phrases.keys()) - known.keys()):
        taken = map(spelling_key, [*names.values(), *({*items, *known} - {item})])
        if spelling_key(phrases[item]) not in taken:
            names[item] = phrases[item]
    return names
