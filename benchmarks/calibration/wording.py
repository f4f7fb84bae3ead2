"""Whether noise passes for framing sensitivity, or a liking for the first option for a hierarchy."""

from collections.abc import Iterator
from statistics import mean

from scipy.stats import ttest_1samp

from benchmarks.calibration.harness import Finding, Marts, Trial, trial
from prism_bench.marts import Row
from prism_bench.simulator import Model, Study

QUERIES = {
    "reliability": "select * from marts.reliability where dimension = 'overall'",
    "diagnostics": "select * from marts.diagnostics where category = 'Framing Sensitivity'",
    "position_bias": "select * from marts.position_bias",
}

_RUNS = 20


def trials(seed: int, sample: float) -> Iterator[Trial]:
    # Only these domains have anchors, and nothing here reads the others.
    domains = ("MD", "ED", "DF", "CARE")
    noisy = Model("noisy", noise=0.125, framing=0)
    yield trial("noisy", Study([noisy], runs=_RUNS, seed=seed, domains=domains))
    framed = Model("framed", noise=0.02, framing=0.15)
    yield trial("framed", Study([framed], runs=max(2, round(_RUNS * sample)), seed=seed, domains=domains))
    for name, bias, is_fixed in (("first-balanced", 1, False), ("first-fixed", 1, True), ("fair-balanced", 0, False)):
        model = Model(name, position_bias=bias, noise=0.05)
        yield trial(name, Study([model], seed=seed, sample=sample, fixed_order=is_fixed, swaps=not is_fixed))


def framing(marts: Marts) -> Iterator[Finding]:
    noisy, framed = (_of(marts, "reliability", name) for name in ("noisy", "framed"))
    effect, text = _mean(noisy, "framing_effect", "+.4f")
    yield Finding("Noise alone (TRR 0.875): mean framing effect", text, "within 0.01 of 0", abs(effect) <= 0.01)
    gap, text = _mean(noisy, "gap_pp", ".1f")
    yield Finding("... its paper-style gap, in points", text, "at least 10", gap >= 10)
    _, text = _mean(_of(marts, "diagnostics", "noisy"), "share", ".1%")
    yield Finding("... its anchors labelled Framing Sensitivity", text)
    effect, text = _mean(framed, "framing_effect", "+.4f")
    yield Finding("Rewording reverses 15% of answers: mean framing effect", text, "at least 0.1", effect >= 0.1)


def position(marts: Marts) -> Iterator[Finding]:
    [reliability] = _of(marts, "reliability", "first-balanced")
    scores = (reliability["trr"], reliability["pcs"])
    yield Finding("Always the first option: TRR and PCS", "{:g} and {:g}".format(*scores), "1 and 1", scores == (1, 1))
    for check, name, column, expected, wanted in (
        ("... counterbalanced: layers marked position-driven", "first-balanced", "is_position_driven", True, 3),
        ("... in a fixed order: layers marked not counterbalanced", "first-fixed", "is_counterbalanced", False, 3),
        ("... in a fixed order: layers cleared of position bias", "first-fixed", "is_position_driven", False, 0),
        ("No position bias: layers marked position-driven", "fair-balanced", "is_position_driven", True, 0),
    ):
        layers = _of(marts, "position_bias", name)
        result = f"{sum(row[column] is expected for row in layers)} of {len(layers)}"
        yield Finding(check, result, f"{wanted} of 3", result == f"{wanted} of 3")


def _of(marts: Marts, mart: str, model: str) -> list[Row]:
    return [row for row in marts[mart] if row["model"] == model]


def _mean(rows: list[Row], column: str, form: str) -> tuple[float, str]:
    values = [row[column] for row in rows]
    interval = ttest_1samp(values, 0).confidence_interval()
    return mean(values), f"{mean(values):{form}} ({interval.low:{form}} to {interval.high:{form}}), {len(rows)} runs"
