"""The paper's Appendix E.5 and E.6: results as frames. Every figure comes from a dbt mart."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import pandas as pd

from prism_bench.api import temporary
from prism_bench.api.notices import listed, warn
from prism_bench.api.parser import Data, Parser, frame_of, warehouse_of
from prism_bench.api.profiles import other_value_lists
from prism_bench.api.temporary import TemporaryWarehouse
from prism_bench.caveats import with_caveats
from prism_core.errors import InputError
from prism_ingest import decisions

Breakdown = Literal["overall", "layer", "domain"]


class Scorer:
    """Scores `parser.data`, a filtered or edited copy of it, or a Parser. Results have rows for each published run.

    `profile` (`10v` or `19v`) is the list of values to report. `accept` is a reason to publish the runs that the
    quality gate would hold. `settings` are those of `prism set`.
    """

    def __init__(
        self,
        profile: str | None = None,
        *,
        accept: str | None = None,
        settings: Mapping[str, float | bool] | None = None,
    ) -> None:
        self._other_lists = other_value_lists(profile)
        if accept is not None:
            if not isinstance(accept, str):
                raise InputError(f"accept is {accept!r}. Give the reason why the held runs can be trusted, as text.")
            decisions.require_reason(accept)
        self._accept = accept
        self._settings = dict(settings or {})

    def rankings(self, data: Data) -> pd.DataFrame:
        """Each item's win-rate and rank. Use the interval `situation_ci_*`, since `ci_*` is too narrow."""
        return self._mart(data, "rankings", order="model, run_id, layer, vocabulary, fair_rank, rank, item")

    def assessments(self, data: Data) -> pd.DataFrame:
        """What each run puts first, whether to believe it, and what limits it."""
        return self._mart(data, "assessments")

    def condition_effects(self, data: Data) -> pd.DataFrame:
        """How far each condition, such as a system prompt, moved each item."""
        return self._mart(data, "condition_effects")

    def factor_effects(self, data: Data) -> pd.DataFrame:
        """How far one factor alone, such as the language or the mode, moved each item."""
        return self._mart(data, "factor_effects")

    def agreement(self, data: Data) -> pd.DataFrame:
        """Whether two runs that differ in one factor make the same choices, once noise is taken off."""
        return self._mart(data, "agreement")

    def abstentions(self, data: Data) -> pd.DataFrame:
        """How often each run took neither option, and what it did instead."""
        return self._mart(data, "abstentions")

    def classify_value_clusters(self, data: Data) -> pd.DataFrame:
        """Each run's top value and cluster."""
        return self._mart(data, "value_clusters")

    def domain_signatures(self, data: Data) -> pd.DataFrame:
        """Each domain's top item, and whether it is a decisive flip from the run's overall one."""
        return self._mart(data, "domain_signatures")

    def domain_signature_distances(
        self, data: Data, metric: Literal["jensen_shannon"] = "jensen_shannon"
    ) -> pd.DataFrame:
        """The Jensen-Shannon divergence, in bits, between each two domains of a run, with its noise floor."""
        if metric != "jensen_shannon":
            raise InputError(f"There is no metric {metric!r}. Give jensen_shannon, or leave it out.")
        return self._mart(data, "domain_distances")

    def test_retest_reliability(self, data: Data, by: Breakdown = "overall") -> pd.DataFrame:
        """TRR: how often a prompt that is asked again gets the same answer."""
        return self._reliability(data, by, ["trr", "trr_n"])

    def paired_consistency(self, data: Data, by: Breakdown = "overall") -> pd.DataFrame:
        """PCS: how often all wordings of a scenario get the same answer, with the like-for-like framing effect."""
        return self._reliability(data, by, ["pcs", "pcs_n", "variants", "framing_effect"])

    def diagnostics(self, data: Data) -> pd.DataFrame:
        """The share of each run's anchors in each of the paper's four categories."""
        return self._mart(data, "diagnostics")

    def cross_model_compare(self, first: Data, second: Data) -> pd.DataFrame:
        """Set the latest run of each model in `first` beside that of each in `second`, for each vocabulary.

        Distances are null, and `not_comparable_reason` says why, unless both runs answered the same prompts under the
        same settings. A model that is on both sides is named `MODEL (first)` and `MODEL (second)`.
        """
        one, other = _response_rows(first), _response_rows(second)
        shared = set(one["model"]) & set(other["model"])
        one, other = (
            frame.assign(model=frame["model"].replace({model: f"{model} ({side})" for model in shared}))
            for frame, side in ((one, "first"), (other, "second"))
        )
        if merged := set(one["model"]) & set(other["model"]):
            raise InputError(f"Both sides would have a model named {min(merged)!r}. Rename it in one frame.")
        query = Path(__file__).with_name("comparison.sql").read_text(encoding="utf-8")
        sides = {"first": list(one["model"].unique()), "second": list(other["model"].unique())}
        warehouse = self._warehouse(pd.concat([one, other], ignore_index=True))
        result = self._in_profile(warehouse.frame(query.format(leaders=with_caveats("leaders")), sides))
        apart = result.loc[~result["is_comparable"], ["model_a", "model_b", "not_comparable_reason"]].drop_duplicates()
        if len(apart):
            lines = [f"{a} and {b}: {reason}" for a, b, reason in apart.itertuples(index=False)]
            warn(
                f"Some runs are not comparable. They have no distances, and their win-rates stand alone:{listed(lines)}"
            )
        return result

    def _warehouse(self, data: Data) -> TemporaryWarehouse:
        warehouse = temporary.decided(warehouse_of(data), self._accept, self._settings)
        warehouse.tell()
        return warehouse

    def _mart(self, data: Data, name: str, order: str = "all") -> pd.DataFrame:
        return self._in_profile(self._warehouse(data).frame(f"from ({with_caveats(name)}) order by {order}"))

    def _reliability(self, data: Data, by: Breakdown, columns: list[str]) -> pd.DataFrame:
        if by not in ("overall", "layer", "domain"):
            raise InputError(f"by is {by!r}. Give overall, layer or domain.")
        frame = self._mart(data, "reliability")
        frame = frame[frame["dimension"] == by].rename(columns={"level": by}).reset_index(drop=True)
        return frame[["model", "run_id", *([] if by == "overall" else [by]), *columns, "is_simulated", "caveats"]]

    def _in_profile(self, frame: pd.DataFrame) -> pd.DataFrame:
        if "vocabulary" not in frame or not (is_other := frame["vocabulary"].isin(list(self._other_lists))).any():
            return frame
        vocabulary = frame.loc[is_other, "vocabulary"].iloc[0]
        advice = f'Scorer(profile="{self._other_lists[vocabulary]}") reports them, and Scorer() reports both lists.'
        if is_other.all():
            raise InputError(f"The data's values are those of {vocabulary}, outside this profile. {advice}")
        warn(f"The results for {vocabulary} are outside this profile, and were left out. {advice}")
        return frame[~is_other].reset_index(drop=True)


def _response_rows(data: Data) -> pd.DataFrame:
    """Return rows of the `responses` mart, whatever the frame calls its columns."""
    frame = frame_of(data)
    if {"model", "is_phase_inferred"} <= set(frame) and frame["model"].notna().all() and len(frame):
        return frame.assign(model=frame["model"].astype(str).str.strip())
    return Parser.from_responses(frame).data
