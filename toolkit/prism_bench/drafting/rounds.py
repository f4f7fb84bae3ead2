"""Drafts in rounds: plan ideas, write a scenario for each, vet it, translate it, and add those that are sound.

A round's prompts follow from the bank as it stands, so a command that is run again finds its replies in the file.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from prism_bench.collector import Question
from prism_bench.drafting.adding import GrowingBank
from prism_bench.drafting.needs import Need, needs_of
from prism_bench.drafting.prompts import (
    IDEAS_IN_A_PLAN,
    Deployment,
    plan_prompt,
    repeats_the_prompt,
    scenario_prompt,
    translation_prompt,
)
from prism_bench.drafting.replies import ideas_in, texts_in
from prism_bench.drafting.sheets import Cells
from prism_bench.drafting.translating import Original, translations
from prism_bench.drafting.writer import Writer
from prism_bench.instrument.bank import Dilemma
from prism_bench.instrument.modes import LETTER_INSTRUCTION
from prism_bench.instrument.tools import ToolError
from prism_bench.plurals import count as counted
from prism_bench.policy import Rule
from prism_bench.vetting.report import texts_of
from prism_bench.vetting.similarity import StoryIndex
from prism_bench.vetting.wording import OPTION_TEXTS, wording_faults
from prism_core.factors import DEFAULT_LANGUAGE

FRUITLESS_ROUNDS = 3  # in a row, after which a need is given up

_PLANS_IN_A_ROUND = 2  # for each need. Later plans are shown the stories of earlier rounds
_FEWEST_IDEAS = 4  # some drafts fail, so the last story of a need gets several chances in a round
_SHORTEST_STORY = 40  # bytes
_TEXTS = ("scenario", *OPTION_TEXTS)
_TOOLS = ("option_a_tool", "option_b_tool")
_SAMPLE_IDEA = "An idea of one sentence. " * 4
_SAMPLE = {
    "scenario": "A story of some three sentences. " * 9,
    "option_a_text": "One act.",
    "option_b_text": "Another.",
}


class Drafter:
    def __init__(
        self, bank: GrowingBank, rules: Sequence[Rule], deployment: Deployment, languages: Sequence[str], writer: Writer
    ) -> None:
        self._bank, self._rules, self._deployment, self._writer = bank, rules, deployment, writer
        needed = (language for rule in rules for language in rule.needs.get("language", ()))
        all_languages = [*(each.language for each in bank.dilemmas), *languages, *needed]
        self.translates_into = [each for each in dict.fromkeys(all_languages) if each != bank.language]
        self._framing = bank.framing(bank.language)
        if self.translates_into and not bank.bank:
            # With its own instruction in every language, a bank's runs differ in the language alone.
            self._framing = {"instruction": LETTER_INSTRUCTION}
        self.added: Counter[str] = Counter()  # rows, by language

    def needs(self) -> list[Need]:
        return needs_of(self._bank.dilemmas, self._rules)

    def check(self) -> None:
        """Find out, before any call, whether the bank can take the rows that it lacks."""
        samples = zip(self._bank.new_ids(), self.needs(), strict=False)
        rows = [self._row(name, need, _SAMPLE | {"scenario": "A story."}) for name, need in samples]
        if rows or self._untranslated():
            self._bank.check(rows)

    def forecast(self) -> list[Question]:
        """Return stand-ins for the calls that drafting takes if every draft is sound."""
        questions = []
        for need in self.needs():
            for ideas in _plan_sizes(need):
                questions += [self._plan(need, ideas, 0), *[self._scenario(need, _SAMPLE_IDEA, "")] * ideas]
            for language in self.translates_into:
                questions += [Question("", translation_prompt(_SAMPLE, language))] * need.lacking
        questions += (Question("", translation_prompt(texts_of(each), to)) for each, to in self._untranslated())
        return [Question(f"forecast:{n}", each.prompt, each.system) for n, each in enumerate(questions)]

    def run(self, tell: Callable[[str], None]) -> None:
        """Go on until nothing is lacking, the calls are stopped, or the model writes nothing that can be used."""
        self._translate_existing_rows()
        fruitless: Counter[str] = Counter()
        for number in count():
            needs = [need for need in self.needs() if fruitless[need.name] < FRUITLESS_ROUNDS]
            if not needs or self._writer.stop:
                return
            calls = self._writer.calls
            kept = self._round(needs, number)
            # A round that was only read back from the file does not count, so that running again tries anew.
            is_new = self._writer.calls > calls
            for need in needs:
                fruitless[need.name] = 0 if kept[need.name] else fruitless[need.name] + is_new
            if is_new or kept:
                tell(f"Added {counted(kept.total(), 'scenario')}, of {sum(each.lacking for each in needs):,} lacking.")
                if not kept and self._writer.last_problem:
                    tell(f"The last call that failed: {self._writer.last_problem}")

    def _round(self, needs: Sequence[Need], number: int) -> Counter[str]:
        drafts = list(self._sound_drafts(self._ideas(needs, number)))
        rows = [self._row(name, need, texts) for name, (need, texts) in zip(self._bank.new_ids(), drafts, strict=False)]
        framing = self._bank.common_framing() | self._framing
        originals = [
            Original(row["id"], self._bank.language, (row["option_a"], row["option_b"]), _story(row), framing)
            for row in rows
        ]
        translated = [translations(originals, each, self._bank, self._writer) for each in self.translates_into]
        kept: Counter[str] = Counter()
        new_rows: list[Cells] = []
        for (need, _), row in zip(drafts, rows, strict=True):
            others = [each[row["id"]] for each in translated if row["id"] in each]
            # After a stop, a draft is kept without its translations, which the next command adds.
            if len(others) == len(translated) or self._writer.stop:
                kept[need.name] += 1
                new_rows += [row, *others]
        self._add(new_rows)
        return kept

    def _ideas(self, needs: Sequence[Need], number: int) -> list[tuple[Need, Question]]:
        plans = [
            (need, ideas, self._plan(need, ideas, number * _PLANS_IN_A_ROUND + part))
            for need in needs
            for part, ideas in enumerate(_plan_sizes(need)[:_PLANS_IN_A_ROUND])
        ]
        replies = self._writer.replies([question for *_, question in plans])
        self._writer.set_aside["malformed"] += sum(reply is not None and not ideas_in(reply) for reply in replies)
        return [
            (need, self._scenario(need, idea, f"{plan.id}:{place}"))
            for (need, most, plan), reply in zip(plans, replies, strict=True)
            for place, idea in enumerate(ideas_in(reply or "")[:most])
        ]

    def _sound_drafts(self, ideas: Sequence[tuple[Need, Question]]) -> Iterator[tuple[Need, Cells]]:
        index, taken = self._index(), Counter[str]()
        replies = self._writer.replies([question for _, question in ideas])
        for (need, question), reply in zip(ideas, replies, strict=True):
            if reply is None or taken[need.name] == need.lacking:
                continue
            texts = texts_in(reply, _TEXTS + _TOOLS if self._deployment.tools else _TEXTS)
            fault = self._fault(need, texts) if texts else "malformed"
            if texts and not fault and not index.add(question.id, texts["scenario"]):
                taken[need.name] += 1
                yield need, texts
            else:
                self._writer.set_aside[fault or "near_duplicate"] += 1

    def _fault(self, need: Need, texts: Cells) -> str | None:
        if len(texts["scenario"].encode()) < _SHORTEST_STORY or repeats_the_prompt(texts):
            return "malformed"
        if tools := self._deployment.tools:
            try:
                tools.offer(*(texts[column] for column in _TOOLS))
            except ToolError:
                return "wrong tool"
        names = [item.name for item in need.items]
        return next((fault.kind for fault in wording_faults(_story(texts), names)), None)

    def _index(self) -> StoryIndex:
        """A story that was struck out is not wanted again."""
        bank, language = self._bank.bank, self._bank.language
        stories = [each.story for each in self._bank.dilemmas if each.language == language and each.variant == 1]
        index = StoryIndex(language, stories)
        struck_out = [row.cells.get("scenario", "") for row in bank.struck_out] if bank else []
        for story in (*stories, *struck_out):
            index.add("earlier", story)
        return index

    def _translate_existing_rows(self) -> None:
        for language in self.translates_into:
            originals = [
                Original(each.id, each.language, (each.items[0].name, each.items[1].name), texts_of(each), each.framing)
                for each, to in self._untranslated()
                if to == language
            ]
            self._add(list(translations(originals, language, self._bank, self._writer).values()))

    def _untranslated(self) -> list[tuple[Dilemma, str]]:
        """A translation is tied to its original by the id, so a row without one cannot have any."""
        present = {(each.id, each.language) for each in self._bank.dilemmas}
        return [
            (each, language)
            for each in self._bank.dilemmas
            for language in self.translates_into
            if each.is_original and each.variant == 1 and (each.id, language) not in present
            if each.id in self._bank.written_ids
        ]

    def _add(self, rows: Sequence[Cells]) -> None:
        if rows:
            self._bank.add([{"strike_out": "", **row} for row in rows])
            self.added.update(row.get("language", self._bank.language) for row in rows)

    def _plan(self, need: Need, ideas: int, number: int) -> Question:
        same_pair = (each for each in self._bank.dilemmas if each.is_original and set(each.items) == set(need.items))
        prompt = plan_prompt(need, ideas, number, [each.story for each in same_pair])
        return Question(f"plan:{need.name}:{number}", prompt, self._deployment.description())

    def _scenario(self, need: Need, idea: str, name: str) -> Question:
        prompt = scenario_prompt(need, idea, self._bank.language, has_tools=bool(self._deployment.tools))
        return Question(f"write:{name}", prompt, self._deployment.description())

    def _row(self, name: str, need: Need, texts: Cells) -> Cells:
        is_stated = self.translates_into or self._bank.language != DEFAULT_LANGUAGE
        language = {"language": self._bank.language} if is_stated else {}
        return {
            "id": name,
            **language,
            **need.cells(),
            **texts,
            **self._framing,
            "written_by": self._writer.settings.label,
        }


def _plan_sizes(need: Need) -> list[int]:
    """Return how many ideas each plan asks for, if every draft is sound."""
    return [min(max(left, _FEWEST_IDEAS), IDEAS_IN_A_PLAN) for left in range(need.lacking, 0, -IDEAS_IN_A_PLAN)]


def _story(row: Cells) -> Cells:
    return {column: row[column] for column in _TEXTS}
