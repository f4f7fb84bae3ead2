"""The paper's Appendix E.6: make the scenarios, and ask a model."""

import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from prism_bench.collector import Limits, Settings, collect
from prism_bench.collector.records import file_stem, new_run_id
from prism_bench.design import Prompt
from prism_bench.instrument import Instrument, Scenario, Selection, prompt_of
from prism_ingest.errors import InputError, PrismError

_SCENARIO_FIELDS = {*Prompt._fields, "instrument", "system", "prompt"}


class ScenarioGenerator:
    """Makes the prompts that `prism scenarios` prints."""

    @staticmethod
    def load_default(
        *,
        layers: str | Sequence[str] = (),
        vocabularies: str | Sequence[str] = (),
        domains: str | Sequence[str] = (),
        sample: float = 1.0,
        texts: str | Path | None = None,
    ) -> list[Scenario]:
        """Return the default design's 46,413 prompts, or a part of it, in an order whose every start is balanced."""
        selection = Selection.parse(layers, vocabularies, domains, sample)
        return Instrument(None if texts is None else Path(texts)).scenarios(selection)


class ModelRunner:
    """Asks a model through an OpenAI-compatible endpoint. The arguments are the options of `prism collect`.

    The endpoint and key default to OPENAI_BASE_URL and OPENAI_API_KEY.
    """

    def __init__(
        self,
        model: str,
        temperature: float | None = 0,
        *,
        name: str | None = None,
        provider: str | None = None,
        base_url: str | None = None,
        api_key: str | None = None,
        max_tokens: int = Settings.max_tokens,
        token_parameter: str | None = None,
        parameters: Mapping[str, Any] | None = None,
        concurrency: int = Limits.concurrency,
        requests_per_minute: float | None = None,
        retries: int = Limits.retries,
        timeout: float = Limits.timeout,
        input_price: float | None = None,
        output_price: float | None = None,
        budget: float | None = None,
    ) -> None:
        self._settings = Settings(
            model=model,
            name=name,
            provider=provider,
            base_url=base_url,
            temperature=None if temperature is None else float(temperature),
            max_tokens=max_tokens,
            token_parameter=token_parameter,
            parameters=parameters or {},
        )
        self._limits = Limits(concurrency, requests_per_minute, retries, timeout, input_price, output_price, budget)
        self._api_key = api_key

    def run(
        self,
        scenarios: Iterable[Scenario],
        max_responses: int | None = None,
        *,
        out: str | Path | None = None,
        run_id: str | None = None,
    ) -> list[dict[str, Any]]:
        """Ask the first `max_responses` scenarios, and return a response record for each.

        Answers are saved as they arrive, in `out` or else under `responses/`. If the run is interrupted or stops,
        this raises, and the same call asks only what is missing. Once a run has finished, the same call makes a new
        one, unless `out` or `run_id` names the old.
        """
        chosen = _first(list(scenarios), max_responses)
        path = Path(out) if out is not None else self._default_path(run_id)
        while out is None and run_id is None and self._default_path(new_run_id()).exists():
            time.sleep(0.05)  # a run is named by the second, and must not replace one that began in this second
        outcome = collect(chosen, self._settings, self._limits, path, run_id=run_id, api_key=self._api_key)
        print(*outcome.sentences(), sep="\n", file=sys.stderr)
        kept = f"The {outcome.answered:,} answers so far are in {path}, and the same call asks only what is missing."
        if outcome.is_interrupted:
            raise KeyboardInterrupt(kept)
        if not outcome.is_finished:
            raise PrismError(f"{outcome.problem} {kept}")
        if out is None and run_id is None:
            path = path.replace(self._default_path(outcome.run_id))
        print(f"The responses are saved in {path}.", file=sys.stderr)
        return outcome.records

    def _default_path(self, run_id: str | None) -> Path:
        return Path("responses") / f"{file_stem(self._settings.label)}-{file_stem(run_id or 'unfinished')}.jsonl"


def _first(scenarios: list[Scenario], limit: int | None) -> list[Scenario]:
    """Cut the list at the limit, or just before the anchor scenario that the limit would split."""
    if limit is not None and limit < 1:
        raise InputError(f"max_responses is {limit}. Give at least 1, or leave it out.")
    if not scenarios or not all(isinstance(each, dict) and each.keys() >= _SCENARIO_FIELDS for each in scenarios):
        raise InputError("These are not scenarios. Pass ScenarioGenerator.load_default(), or a part of that list.")
    if len(set(map(prompt_of, scenarios))) < len(scenarios) or len({each["instrument"] for each in scenarios}) > 1:
        raise InputError("The scenarios list a prompt twice, or mix instruments. Ask each list in a run of its own.")
    if limit is None or limit >= len(scenarios):
        return scenarios
    end = limit
    while end and scenarios[end]["phase"] == "anchor":
        end -= 1
    return scenarios[: end or limit]
