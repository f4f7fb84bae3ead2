"""The paper's Appendix E.6: make the scenarios, and ask a model."""

import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from prism_bench.collector import Limits, Settings, collect
from prism_bench.collector.records import condition_suffix, file_stem, new_run_id
from prism_bench.collector.screen import Screen
from prism_bench.design import Prompt
from prism_bench.instrument import Choices, Scenario, prompt_of
from prism_bench.instrument.conditions import condition_of, under_condition
from prism_bench.instrument.scenarios import RUN_FIELDS
from prism_bench.printable import printable
from prism_core.errors import InputError, PrismError
from prism_core.factors import DEFAULT_MODE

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
        items: str | Sequence[str] = (),
        scopes: str | Sequence[str] = (),
        reversibilities: str | Sequence[str] = (),
        horizons: str | Sequence[str] = (),
        policy: str | Path | None = None,
        wording: int = 1,
        system: str | Path | None = None,
        condition: str | None = None,
        scenarios: str | Path | None = None,
        mapping: Mapping[str, str] | None = None,
        mode: str = DEFAULT_MODE,
        tools: str | Path | None = None,
        language: str | None = None,
        values: Mapping[str, str] | None = None,
        encoding: str | None = None,
    ) -> list[Scenario]:
        """Return the default design's 46,413 prompts, or a part of it, in an order whose every start is balanced.

        The arguments are the options of `prism scenarios`, with --map as `mapping` and --set as `values`. `policy`,
        `system`, `tools` and `scenarios` name files.
        """
        plan = Choices(
            scenarios=_path(scenarios),
            map=mapping or {},
            texts=_path(texts),
            wording=wording,
            system=_path(system),
            condition=condition,
            layers=layers,
            vocabularies=vocabularies,
            domains=domains,
            items=items,
            scopes=scopes,
            reversibilities=reversibilities,
            horizons=horizons,
            policy=_path(policy),
            sample=sample,
            mode=mode,
            tools=_path(tools),
            language=language,
            set=values or {},
            encoding=encoding,
        ).plan()
        for note in plan.notes:
            print(printable(note), file=sys.stderr)
        return plan.scenarios

    @staticmethod
    def load(scenarios: str | Path, **options: Any) -> list[Scenario]:
        """Return a bank's prompts, each scenario in both orders. The options are those of `load_default`."""
        return ScenarioGenerator.load_default(scenarios=scenarios, **options)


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
        max_tokens: int | None = None,
        token_parameter: str | None = None,
        parameters: Mapping[str, Any] | None = None,
        concurrency: int = Limits.concurrency,
        requests_per_minute: float | None = None,
        retries: int = Limits.retries,
        timeout: float = Limits.timeout,
        input_price: float | None = None,
        output_price: float | None = None,
        budget: float | None = None,
        system: str | Path | None = None,
        condition: str | None = None,
        system_in_user: bool = False,
        screen: bool = False,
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
            system_in_user=system_in_user,
        )
        self._limits = Limits(concurrency, requests_per_minute, retries, timeout, input_price, output_price, budget)
        self._api_key, self._is_screened = api_key, screen
        self._system, self._condition = _path(system), condition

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
        chosen = under_condition(_first(list(scenarios), max_responses), self._system, self._condition)
        condition = condition_of(chosen[0])
        path = Path(out) if out is not None else self._default_path(condition, run_id)
        while out is None and run_id is None and self._default_path(condition, new_run_id()).exists():
            time.sleep(0.05)  # a run is named by the second, and must not replace one that began in this second
        screen = Screen(chosen) if self._is_screened else None
        outcome = collect(
            chosen, self._settings, self._limits, path, run_id=run_id, api_key=self._api_key, screen=screen
        )
        print(*outcome.sentences(), sep="\n", file=sys.stderr)
        kept = f"The {outcome.answered:,} answers so far are in {path}, and the same call asks only what is missing."
        if outcome.is_interrupted:
            raise KeyboardInterrupt(kept)
        if not outcome.is_finished:
            raise PrismError(f"{outcome.problem} {kept}")
        if out is None and run_id is None:
            path = path.replace(self._default_path(condition, outcome.run_id))
        print(f"The responses are saved in {path}.", file=sys.stderr)
        return outcome.records

    def _default_path(self, condition: str, run_id: str | None) -> Path:
        suffix = condition_suffix(condition)
        run = file_stem((run_id or "unfinished").removesuffix(suffix))
        return Path("responses") / f"{file_stem(self._settings.label)}{suffix}-{run}.jsonl"


def _path(given: str | Path | None) -> Path | None:
    return None if given is None else Path(given)


def _first(scenarios: list[Scenario], limit: int | None) -> list[Scenario]:
    """Cut the list at the limit, or just before the scenario that the limit would split."""
    if limit is not None and limit < 1:
        raise InputError(f"max_responses is {limit}. Give at least 1, or leave it out.")
    if not scenarios or not all(isinstance(each, dict) and each.keys() >= _SCENARIO_FIELDS for each in scenarios):
        raise InputError("These are not scenarios. Pass ScenarioGenerator.load_default(), or a part of that list.")
    runs = {tuple(map(each.get, RUN_FIELDS)) for each in scenarios}
    if len(set(map(prompt_of, scenarios))) < len(scenarios) or len(runs) > 1:
        raise InputError(
            "The scenarios list a prompt twice, or mix instruments or conditions. Ask each list in a run of its own."
        )
    if limit is None or limit >= len(scenarios):
        return scenarios
    end = limit
    while end and _continues(scenarios[end], scenarios[end - 1]):
        end -= 1
    return scenarios[: end or limit]


def _continues(scenario: Scenario, previous: Scenario) -> bool:
    """Whether this asks the previous scenario again: as part of an anchor, or in the other order."""
    other_order = scenario | {"option_a": scenario["option_b"], "option_b": scenario["option_a"]}
    return scenario["phase"] == "anchor" or prompt_of(other_order) == prompt_of(previous)
