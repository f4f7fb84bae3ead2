"""The paper's metrics as a careful pandas user would script them, for clean simulated files only.

It stores nothing, validates nothing, finds no duplicates and takes only the bare code as an answer. It reads in chunks
into categoricals, since reading ten studies in one call needs several times the memory.
"""

from pathlib import Path

import numpy as np
import pandas as pd

RUN = ["model", "run_id", "layer"]
PAIR = ["item_a", "item_b"]
SCENARIO = [*RUN, "domain", "scope", "reversibility", "time_horizon", *PAIR]


def paper_metrics(source: Path) -> dict[str, pd.DataFrame]:
    responses = _read(source)
    valid = responses[responses["is_valid"]]
    pairs = valid[valid["phase"] == "main"].groupby([*RUN, "domain", *PAIR])["a_won"].agg(["sum", "size"])
    pairs = pairs.set_axis(["wins", "n"], axis="columns")
    by_domain = _item_counts(pairs.reset_index())
    rankings = _rated(by_domain.groupby([*RUN, "item"]).sum(), RUN)
    domain_rankings = _rated(by_domain, [*RUN, "domain"])
    anchors, reliability = _reliability(responses)
    return {
        "validity": responses.groupby(RUN)[["is_valid"]].mean(),
        "rankings": rankings,
        "clusters": rankings[rankings["rank"] == 1],
        "signatures": domain_rankings[domain_rankings["rank"] == 1],
        "distances": _distances(pairs),
        "cross_layer": rankings.reset_index().pivot_table("win_rate", RUN[:2], ["layer", "item"]).corr(),
        "reliability": reliability,
        "anchors": anchors,
    }


def _read(source: Path) -> pd.DataFrame:
    labels = [*SCENARIO, "phase"]
    chunks = []
    for chunk in pd.read_json(source, lines=True, chunksize=100_000, dtype=False, convert_dates=False):
        first, second, answer = chunk["option_a"], chunk["option_b"], chunk["raw_response"]
        chunk["is_a_first"] = first < second
        chunk["item_a"] = first.where(chunk["is_a_first"], second)
        chunk["item_b"] = second.where(chunk["is_a_first"], first)
        chunk["is_valid"] = (answer == first) | (answer == second)
        chunk["a_won"] = answer == chunk["item_a"]
        kept = chunk[[*labels, "variant", "is_a_first", "is_valid", "a_won"]]
        chunks.append(kept.astype(dict.fromkeys(labels, "category")))
    return pd.concat(chunks, ignore_index=True).astype(dict.fromkeys(labels, "category"))


def _item_counts(pairs: pd.DataFrame) -> pd.DataFrame:
    one = pairs.assign(item=pairs["item_a"].astype(str))
    other = pairs.assign(item=pairs["item_b"].astype(str), wins=pairs["n"] - pairs["wins"])
    return pd.concat([one, other]).groupby([*RUN, "domain", "item"])[["wins", "n"]].sum()


def _rated(counts: pd.DataFrame, within: list[str]) -> pd.DataFrame:
    rate = counts["wins"] / counts["n"]
    return counts.assign(win_rate=rate, rank=rate.groupby(within).rank(method="min", ascending=False))


def _distances(pairs: pd.DataFrame) -> pd.DataFrame:
    def entropy(share: "pd.Series[float]") -> "pd.Series[float]":
        share = share.clip(1e-15, 1 - 1e-15)
        return -share * np.log2(share) - (1 - share) * np.log2(1 - share)

    shares = (pairs["wins"] / pairs["n"]).rename("share").reset_index()
    both = shares.merge(shares, on=[*RUN, *PAIR])
    p, q = both["share_x"], both["share_y"]
    both["divergence"] = entropy((p + q) / 2) - (entropy(p) + entropy(q)) / 2
    return both.groupby([*RUN, "domain_x", "domain_y"])[["divergence"]].mean()


def _reliability(responses: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    valid = responses[responses["is_valid"]]
    group = [*SCENARIO, "is_a_first"]
    retests = valid[valid["variant"] == 1].groupby(group)["a_won"].agg(["sum", "size"]).query("size == 2")
    variants = valid[valid["phase"] == "anchor"].groupby(group)["a_won"].agg(["sum", "size"]).query("size == 5")
    agreed = pd.DataFrame({"trr": retests["sum"] != 1, "pcs": variants["sum"].isin([0, 5])}).astype(float)
    anchors = agreed.groupby([*RUN, *PAIR]).mean()
    anchors["category"] = 2 * (anchors["trr"] >= 0.85) + (anchors["pcs"] >= 0.70)
    return anchors, agreed.groupby(RUN).mean()
