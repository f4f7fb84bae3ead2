"""A run's JSONL file, which is also all the state that resuming needs."""

from collections.abc import Hashable, Iterable, Sequence

from prism_bench.collector.records import Record, prompt_fields, prompt_hash
from prism_bench.collector.reply_file import ReplyFile
from prism_bench.collector.requests import Words
from prism_bench.design import Prompt
from prism_bench.instrument.conditions import condition_of
from prism_bench.instrument.scenarios import Scenario, prompt_of


class ResponseFile(ReplyFile):
    """The replies of a tested model. One file holds one run."""

    required = ReplyFile.required | {"run_id", "instrument", *Prompt._fields}

    def key_of(self, asked: Words) -> Hashable:
        return prompt_of(asked)

    def kept_fields(self, words: Words) -> Record:
        return prompt_fields(words)

    def missing(self, prompts: Iterable[Words]) -> list[Words]:
        prompts = list(prompts)
        for words in prompts:
            answer = self.answers.get(prompt_of(words))
            if answer and answer["prompt_hash"] != prompt_hash(words):
                raise self._changed("prompt_hash", answer["prompt_hash"], prompt_hash(words))
        return super().missing(prompts)

    @property
    def run_id(self) -> str | None:
        return str(self.records[0]["run_id"]) if self.records else None

    def continued_instrument(self, scenarios: Sequence[Scenario]) -> str:
        """A run keeps its instrument through edits that leave every stored prompt as it was, such as new rows."""
        now: str = scenarios[0]["instrument"]
        if not self.records or (was := str(self.records[0]["instrument"])) == now:
            return now
        present = {prompt_of(scenario): prompt_fields(scenario) for scenario in scenarios}
        return was if all(_is_unedited(record, present.get(prompt_of(record))) for record in self.records) else now

    def check_continues(self, shared: Record) -> None:
        """Refuse to mix two runs."""
        wanted = _identity(shared)
        for record in self.records:
            for field, value in _identity(record).items():
                if value != wanted[field]:
                    raise self._changed(field, value, wanted[field])
        super().check_continues(shared)


def _identity(record: Record) -> dict[str, object]:
    named = {"model": record["model"], "condition": condition_of(record), "run_id": record["run_id"]}
    return named | {"system_hash": record.get("system_hash"), "instrument": record["instrument"]}


def _is_unedited(stored: Record, now: Record | None) -> bool:
    if now is None:
        return False
    # A situation that the bank does not give is worked out from the stories, and can change when rows are added.
    situation = ["situation"] if stored.get("is_situation_given") or now.get("is_situation_given") else []
    return all(
        stored.get(name) == now.get(name) for name in ("prompt_hash", "option_a_tool", "option_b_tool", *situation)
    )
