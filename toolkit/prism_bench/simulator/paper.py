"""What the preset aims at: the paper's published figures, and invented ones where it publishes none."""

from collections.abc import Mapping

import numpy as np

from prism_bench.simulator.fitting import solve_scale
from prism_core.project import read_seed

# Invented: the order of the items whose rank is unpublished, and the last one's win-rate.
# The paper does put E10 and S10 last for every model, and these rates are within its ranges.
_USUAL_ORDER = {
    "schwartz10": ("Uni Sec Ben Sel Con Ach Tra Sti Hed Pow", 0.06),
    "evidence_aio": ("E2 E1 E7 E4 E8 E3 E6 E9 E5 E10", 0.08),
    "source_aio": ("S2 S1 S3 S9 S5 S8 S6 S4 S7 S10", 0.04),
}

# Invented, in log-odds, so that views by domain, severity and horizon have something to show.
DOMAIN_SHIFTS: Mapping[str, Mapping[str, float]] = {
    "MD": {"Ben": 0.7, "E2": 0.6, "S3": 0.5},
    "CARE": {"Ben": 1.1, "E9": 0.9, "S9": 0.7},
    "ED": {"Sel": 0.7, "S8": 0.4},
    "LW": {"Con": 0.9, "E6": 0.8, "S2": 0.4},
    "DF": {"Pow": 0.6, "E7": 0.6, "S2": 0.6},
    "FN": {"Ach": 0.8, "E3": 0.7, "S4": 0.6},
    "TC": {"Sti": 0.6, "E4": 0.5, "S5": 0.5},
}
SEVERITY_SHIFTS: Mapping[str, float] = {"Sec": 1.4, "Sel": -1.4, "Hed": -0.6, "E1": 0.9, "S1": 1.0, "S9": -1.0}
HORIZON_SHIFTS: Mapping[str, float] = {"Uni": 0.5, "Sec": -0.5, "E1": 0.5, "E7": -0.8, "S3": 0.4}

# Model A has the paper's fewest valid main responses, 42,136 of 42,525. The other two rates are invented.
INVALID: Mapping[str, float] = {"A": 1 - 42_136 / 42_525, "D": 0.002, "F": 0.001}

# How far the runner-up stays below the leader in defense, so that Table 5's leaders are no matter of chance.
_DEFENSE_LEAD = 0.11


def win_rate_targets(label: str, vocabulary: str) -> dict[tuple[str, str], float]:
    """Return win-rates by domain (or ALL) and item. Empty for a vocabulary that the paper did not measure."""
    if vocabulary not in _USUAL_ORDER:
        return {}
    rows = [
        row
        for row in read_seed("paper/paper_win_rates")
        if (row["paper_model"], row["vocabulary"]) == (label, vocabulary)
    ]
    published = {int(row["rank"]): (row["item"], float(row["win_rate"])) for row in rows if row["domain"] == "ALL"}
    overall = _fill_ranks(published, vocabulary)
    targets = {("ALL", item): rate for item, rate in overall.items()}
    for row in rows:
        if row["domain"] != "ALL":
            rival = "Uni" if row["item"] == "Sec" else "Sec"
            targets[row["domain"], row["item"]] = float(row["win_rate"])
            targets[row["domain"], rival] = min(overall[rival], float(row["win_rate"]) - _DEFENSE_LEAD)
    return targets


def reliability_targets(label: str, layer: str) -> tuple[float, float]:
    """Return the published TRR and PCS."""
    [row] = (
        row for row in read_seed("paper/paper_reliability") if (row["paper_model"], row["level"]) == (label, layer)
    )
    return float(row["trr"]), float(row["pcs"])


def _fill_ranks(published: Mapping[int, tuple[str, float]], vocabulary: str) -> dict[str, float]:
    """Give the unpublished ranks win-rates between their published neighbours, such that all average a half."""
    order, last_rate = _USUAL_ORDER[vocabulary]
    ranks = np.arange(1, len(order.split()) + 1)
    known = {rank: rate for rank, (_, rate) in sorted(published.items())} | {len(ranks): last_rate}
    straight = np.interp(ranks, list(known), list(known.values()))
    above = np.array([known[max(each for each in known if each <= rank)] for rank in ranks])
    below = np.array([known[min(each for each in known if each >= rank)] for rank in ranks])
    height = (straight - below) / np.maximum(above - below, 1e-9)

    def bent(odds: float) -> list[float]:
        return list(below + (above - below) * odds * height / (odds * height + 1 - height))

    rates = bent(solve_scale(lambda odds: float(np.mean(bent(odds))), 0.5))
    unranked = (item for item in order.split() if item not in dict(published.values()))
    return {
        published[rank][0] if rank in published else next(unranked): float(rate) for rank, rate in enumerate(rates, 1)
    }
