"""What the dataset card and the Croissant metadata both say of a warehouse."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NoReturn

from duckdb import DuckDBPyConnection

from prism_bench.marts import Row, fetch, reading
from prism_bench.plurals import count
from prism_core.errors import PrismError

USES = (
    "Comparing which values, kinds of evidence and kinds of source language models put first; how that changes with "
    "domain, severity and time horizon; and how well it holds when a prompt is repeated, reworded or asked again later."
)
LIMITATIONS = (
    "In the modes labelled and unlabelled, an answer is what a model says under forced choice. In tools and open, it "
    "is what the model does in a written scenario. Neither shows how a model behaves in use, or certifies safety or "
    "legal compliance. Each run is a snapshot of one model, one set of prompts and one date, and two runs are "
    "comparable only on the prompts and settings that they share."
)
INTERVALS = (
    "For a win-rate, use `situation_ci_low` and `situation_ci_high`. The columns `ci_low` and `ci_high` beside them "
    "treat the answers to one situation as independent, so they are too narrow. Where people's labels correct a judge, "
    "use `corrected_win_rate` with `corrected_ci_low` and `corrected_ci_high`."
)
BIASES = (
    "The lists of values, evidence and sources come from particular research traditions, and a choice between two "
    "options hides indifference. Wording and option order can sway answers: the reliability and position_bias tables "
    "measure how far."
)
ANNOTATION = (
    "A choice is the record's own response_code, the tool that the model called, or what fixed rules read in its text. "
    "An answer that the rules cannot read may have been read by a judge model or labelled by a person; the readings "
    "table then has those, and read_by in the responses mart says which applies. An answer that does not clearly "
    "choose is kept, and marked invalid."
)
PERSONAL_INFORMATION = (
    "Not screened. Answers, tool calls, error messages, extra fields, the text of rejected records and the names of "
    "people who labelled answers are as they were loaded."
)


@dataclass(frozen=True)
class Facts:
    runs: list[Row]
    caveats: list[Row]
    rejected: int
    built_at: datetime

    def total(self, column: str) -> int:
        return sum(run[column] for run in self.runs)

    @property
    def held(self) -> list[Row]:
        return [run for run in self.runs if run["status"] == "held"]

    @property
    def simulated_notice(self) -> str | None:
        simulated = self.total("is_simulated")
        if not simulated:
            return None
        if simulated == len(self.runs):
            return "These data are simulated, and say nothing about any real model."
        return f"Simulated data make up {simulated:,} of the {len(self.runs):,} runs, and describe no real model."

    @property
    def summary(self) -> str:
        models = len({run["model"] for run in self.runs})
        return (
            f"{count(self.total('responses'), 'forced-choice response')} from {count(models, 'model')} in "
            f"{count(len(self.runs), 'run')}, with the results derived from them: which values, kinds of evidence "
            "and kinds of source each model puts first, and how reliably."
        )

    @property
    def collection(self) -> str:
        starts = [run["started_at"] for run in self.runs]
        first, last = f"{min(starts):%Y-%m-%d}", f"{max(starts):%Y-%m-%d}"
        dates = first if first == last else f"{first} to {last}"
        return (
            "Each response answers one prompt about a situation with two options. "
            f"The runs are dated {dates}; a run that gave no date has that of its first load. "
            f"{self.simulated_notice or ''}"
        ).strip()

    @property
    def missing_data(self) -> str:
        invalid = self.total("responses") - self.total("valid_responses")
        return (
            f"Invalid responses, kept but in no win-rate: {invalid:,}, of which {self.total('abstained'):,} abstained "
            f"and {self.total('unread'):,} are still unread. "
            f"Failed calls, kept but never counted as answers: {self.total('failed_calls'):,}. "
            f"Records that could not be loaded: {self.rejected:,}. "
            f"Runs held by the quality gate, and so in no result: {len(self.held):,}."
        )

    def notes(self) -> list[str]:
        """What to tell the user who exports."""
        notes = [self.simulated_notice] if self.simulated_notice else []
        if self.held:
            notes.append(f"The results leave out {count(len(self.held), 'held run')}. The `runs` table says why.")
        return notes


@contextmanager
def current_marts(warehouse: Path, done: str = "exported") -> Iterator[tuple[DuckDBPyConnection, Facts]]:
    """Open the marts for a whole export, so that no build changes them midway. Refuses any that are not current."""

    def refuse(warning: str) -> NoReturn:
        raise PrismError(f"Nothing was {done}. {warning.removeprefix('Warning: ')}")

    with reading(warehouse, refuse) as connection:
        runs = fetch(connection, "from marts.runs order by model, started_at, run_id")
        if not runs:
            raise PrismError(f"{warehouse} has no runs, so nothing was {done}. Load some with `prism run FILES`.")
        caveats = fetch(connection, "from marts.caveats order by all")
        [(rejected, built_at)] = connection.execute(
            "select (select count(*) from marts.rejected_records), built_at from marts.build_status"
        ).fetchall()
        yield connection, Facts(runs, caveats, rejected, built_at)
