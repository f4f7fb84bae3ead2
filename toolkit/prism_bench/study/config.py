"""Reads a study file into jobs. Every fault is found before anything is asked, and is given its line."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from difflib import get_close_matches
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from prism_bench.collector import Limits, Settings
from prism_bench.collector.advice import in_keys
from prism_bench.collector.records import condition_suffix, file_stem
from prism_bench.collector.settings import parse_temperature
from prism_bench.instrument import Choices, Plan
from prism_bench.policy import read_policy
from prism_bench.study.jobs import Job, Judge, Study
from prism_bench.study.keys import StudyKeys
from prism_core import config_files
from prism_core.config_files import Key, nearest, place_of
from prism_core.errors import InputError
from prism_core.factors import NO_SYSTEM, condition_name, language_code, mode_named

if TYPE_CHECKING:
    from prism_bench.instrument.bank import Bank

Given = dict[str, Any]

_PATHS = ("system", "tools", "texts", "scenarios", "policy")
_CROSSED = {"system": "systems", "language": "languages", "mode": "modes"}
_ADDRESS_KEYS = ("provider", "base_url", "api_key_env", "token_parameter")
_PACE_KEYS = ("concurrency", "requests_per_minute", "retries", "timeout")
_NEEDS_PRICES = "total_budget needs the prices of every model, and of the judge. Give input_price and output_price."


def read_config(path: Path, only: Sequence[str] = ()) -> list[Job]:
    """Return the jobs of every [[models]] table, or those named. Keys above the tables are their defaults."""
    jobs = _StudyFile(path).jobs()
    # MODEL stands for all of its conditions, and MODEL@CONDITION for one.
    names = [(job.settings.label, f"{job.settings.label}@{job.condition}") for job in jobs]
    known = [name for both in names for name in both]
    if unknown := [name for name in only if name not in known]:
        raise InputError(f"{path} has no model {unknown[0]!r}. {nearest(unknown[0], known)}")
    return [job for job, both in zip(jobs, names, strict=True) if not only or set(both).intersection(only)]


class _BankError(InputError):
    """A fault in the bank itself, whose message may mention any of the study's keys in passing."""


class _StudyFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._keys = config_files.read_config(path, StudyKeys)
        self._defaults = self._keys.given()
        self._banks: dict[str, Bank | None] = {}  # combinations share these, and models share the plans
        self._plans: dict[str, Plan] = {}

    def jobs(self) -> list[Job]:
        if not self._keys.models:
            raise InputError(f'{self._path} lists no model. Add a line [[models]], and under it model = "NAME".')
        study = self._study()
        jobs: dict[str, Job] = {}
        for entry, table in enumerate(self._keys.models):
            own = table.given()
            with self._locating(("models", entry), own, self._defaults):
                for given in _combinations(self._defaults, own):
                    job = self._job(study, entry, given)
                    _refuse_twin(job, jobs.setdefault(job.folder.name.lower(), job))
        return list(jobs.values())

    def _study(self) -> Study:
        keys, judge = self._keys, self._judge()
        with self._locating((), self._defaults, {}):
            _refuse_both_forms(self._defaults)
            report = self._beside(keys.report or "report.html")
            junit = self._beside(keys.junit) if keys.junit else report.with_name(f"{report.stem}.xml")
            for key, path, suffixes in (("report", report, (".html", ".htm")), ("junit", junit, (".xml",))):
                if path.suffix.lower() not in suffixes or path.is_dir():
                    raise InputError(f"{key} must name a file that ends in {suffixes[0]}.")
            labels = tuple(map(self._beside, _listed(keys.labels or [])))
            if absent := [sheet for sheet in labels if not sheet.is_file()]:
                raise InputError(f"labels names {absent[0]}, which is not a file. Give a sheet from `prism review`.")
            publish = keys.publish and self._place(keys.publish)
        return Study(
            report, junit, self._beside(keys.responses or "responses"), judge, labels, keys.total_budget, publish
        )

    def _judge(self) -> Judge | None:
        """A judge with no address of its own is at the models' one. Their temperature, cap and prices are not its."""
        if self._keys.judge is None:
            return None
        own = self._keys.judge.given()
        inherited = () if own.keys() & {"provider", "base_url"} else (*_ADDRESS_KEYS, *_PACE_KEYS)
        with self._locating(("judge",), own, {}):
            return Judge(
                *self._endpoint({key: self._defaults[key] for key in inherited if key in self._defaults} | own)
            )

    def _endpoint(self, given: Given) -> tuple[Settings, Limits]:
        if "model" not in given:
            raise InputError('It has no model. Add model = "NAME", as the endpoint knows it.')
        temperature = {"temperature": parse_temperature(given["temperature"])} if "temperature" in given else {}
        settings, limits = Settings(**_arguments(Settings, given) | temperature), Limits(**_arguments(Limits, given))
        if self._keys.total_budget is not None and not limits.is_priced:
            raise InputError(_NEEDS_PRICES)
        return settings, limits

    def _job(self, study: Study, entry: int, given: Given) -> Job:
        settings, limits = self._endpoint(given)
        given = given | {key: self._existing(key, given[key]) for key in _PATHS if key in given}
        given |= {
            key: {name: str(value) for name, value in given[key].items()} for key in ("map", "set") if key in given
        }
        policy_file = given.get("policy")
        policy = read_policy(policy_file) if policy_file else None
        if given.get("policy_only") and not policy:
            raise InputError('policy_only needs a policy. Add policy = "FILE".')
        if not given.get("policy_only"):
            given.pop("policy", None)  # narrowing unasked would hide drift in all that the policy leaves out
        choices = Choices(**_arguments(Choices, given))
        plan = self._plan(choices)
        if choices.condition and given["crossed"]:
            # The crossed factors still have to tell the runs apart.
            factors = {factor: plan.scenarios[0].get(factor) for factor in given["crossed"]}
            plan = self._plan(choices := replace(choices, condition=condition_name(choices.condition, **factors)))
        series = file_stem(settings.label) + condition_suffix(plan.condition)
        return Job(
            study,
            entry,
            settings.for_mode(plan.scenarios[0].get("mode")),
            limits,
            choices,
            plan,
            folder=self._beside(given.get("responses", "responses")) / series,
            accept=given.get("accept"),
            baseline=given.get("baseline"),
            watch=given.get("watch", False),
            is_screened=given.get("screen", True),
            policy=policy,
            policy_file=policy_file,
            bank=self._bank(choices),
        )

    def _plan(self, choices: Choices) -> Plan:
        if repr(choices) not in self._plans:
            self._plans[repr(choices)] = choices.plan(self._bank(choices))
        return self._plans[repr(choices)]

    def _bank(self, choices: Choices) -> "Bank | None":
        how = repr((choices.scenarios, choices.map, choices.set, choices.encoding, choices.texts, choices.wording))
        if how not in self._banks:
            try:
                self._banks[how] = choices.read_bank()
            except InputError as error:
                raise _BankError(str(error)) from error
        return self._banks[how]

    def _beside(self, written: str) -> Path:
        return self._path.parent / Path(written).expanduser()

    def _existing(self, key: str, written: str) -> Path:
        path = self._beside(written)
        if key == "texts" or path.exists():  # a folder of texts has a message of its own
            return path
        close = get_close_matches(path.name, [each.name for each in path.parent.glob("*")], n=1)
        hint = f"Did you mean {Path(written).with_name(close[0])}?" if close else "Paths start at this file's folder."
        raise InputError(f"{key} names {written}, but there is no file {path}. {hint}")

    def _place(self, written: str) -> str:
        from prism_bench.publish.target import Kind, Target  # slow to import

        target = Target(written)
        return written if target.kind is Kind.POSTGRESQL else str(self._path.parent / target.path)

    @contextmanager
    def _locating(self, table: tuple[Key, ...], own: Given, defaults: Given) -> Iterator[None]:
        """Give a fault the line of the key that it speaks of, or else of its table."""
        try:
            yield
        except InputError as error:
            message = in_keys(str(error))
            key = "scenarios" if isinstance(error, _BankError) else _key_at_fault(message, defaults | own)
            keys = table if key is None else (*table, key) if key in own else (key,)
            raise InputError(f"{place_of(self._path, *keys)}: {message}") from error


def _combinations(defaults: Given, own: Given) -> Iterator[Given]:
    """Cross the lists. Either form of a model's own key, `mode` or `modes`, replaces both forms of the default."""
    _refuse_both_forms(own)
    given = defaults | own
    values: dict[str, list[str | None]] = {}
    crossed = []
    for one, several in _CROSSED.items():
        table = own if one in own or several in own else defaults
        values[one] = _listed(table.get(several) or table.get(one) or [None])
        _refuse_repeats(several, values[one])
        crossed += ["system_name" if one == "system" else one] if several in table else []
    for system, language, mode in product(*values.values()):
        chosen = {
            "system": None if system is None or system.strip().lower() == NO_SYSTEM else system,
            "language": language,
            "mode": mode,
            "tools": given.get("tools") if mode and mode_named(mode) == "tools" else None,
        }
        yield {key: value for key, value in (given | chosen).items() if value is not None} | {"crossed": crossed}


def _refuse_both_forms(table: Given) -> None:
    for one, several in _CROSSED.items():
        if one in table and several in table:
            raise InputError(f"{one} and {several} are both given. Keep one of them.")


def _refuse_repeats(key: str, values: Sequence[str | None]) -> None:
    meaning = {"systems": lambda text: Path(text).stem, "languages": language_code, "modes": mode_named}[key]
    names = [(meaning(value) or value).lower() for value in values if value]
    if repeated := [name for name in names if names.count(name) > 1]:
        advice = "Give each system prompt's file a name of its own." if key == "systems" else "Keep one."
        raise InputError(f"{key} has {repeated[0]} twice. {advice}")


def _refuse_twin(job: Job, first_of_its_name: Job) -> None:
    if first_of_its_name is job:
        return
    if first_of_its_name.entry == job.entry:
        raise InputError(f"Two combinations are both called {job.folder.name}. Rename one of the files in systems.")
    raise InputError(
        f'An earlier model is also called {job.folder.name}. Give this one name = "..." or, if it is the same model '
        'asked differently, condition = "...".'
    )


def _key_at_fault(message: str, given: Given) -> str | None:
    """Return the key whose name or value the message mentions first. Most name the bank, so that comes last."""
    places = []
    for key, value in given.items():
        texts = [each for each in _listed(value) if isinstance(each, str) and key != "model"]
        for word in (key, key.removesuffix("s"), *(Path(text).name for text in texts)):
            found = re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", message)
            places += (
                [(key == "scenarios", found.start(), key)] if found and word and key not in ("model", "models") else []
            )
    return min(places)[-1] if places else None


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _arguments(kind: type[Settings | Limits | Choices], given: Mapping[str, Any]) -> Given:
    return {each.name: given[each.name] for each in fields(kind) if each.name in given}
