"""Whether noise passes for framing sensitivity."""

from collections.abc import Iterator
from statistics import mean

from scipy.stats import ttest_1samp

from benchmarks.calibration.harness import Finding, Marts, Part, trial
from prism_bench.marts import Row
from prism_bench.simulator import Model, Study

_QUERIES = {
    **{
        name: f"select * from marts.reliability where model = '{name}' and dimension = 'overall'"
        for name in ("noisy", "framed")
    },
    "diagnostics": "select * from marts.diagnostics where model = 'noisy' and category = 'Framing Sensitivity'",
}
_RUNS = 20
_ANCHORED_DOMAINS = ("MD", "ED", "DF", "CARE")


def part(is_quick: bool, seed: int) -> Part:
    runs = {
        "noisy": (Model("noisy", noise=0.125, framing=0), 4 if is_quick else _RUNS),
        "framed": (Model("framed", noise=0.02, framing=0.15), 2 if is_quick else _RUNS),
    }
    trials = [
        trial(name, Study([model], runs=count, seed=seed, domains=_ANCHORED_DOMAINS))
        for name, (model, count) in runs.items()
    ]
    return Part(trials, _QUERIES, _findings)


def _findings(marts: Marts) -> Iterator[Finding]:
    effect, text = _mean(marts["noisy"], "framing_effect", "+.4f")
    yield Finding("Noise alone (TRR 0.875): mean framing effect", text, "within 0.01 of 0", abs(effect) <= 0.01)
    gap, text = _mean(marts["noisy"], "gap_pp", ".1f")
    yield Finding("... its paper-style gap, in points", text, "at least 10", gap >= 10)
    _, text = _mean(marts["diagnostics"], "share", ".1%")
    yield Finding("... its anchors labelled Framing Sensitivity", text)
    effect, text = _mean(marts["framed"], "framing_effect", "+.4f")
    yield Finding("Rewording reverses 15% of answers: mean framing effect", text, "at least 0.1", effect >= 0.1)


def _mean(rows: list[Row], column: str, form: str) -> tuple[float, str]:
    values = [row[column] for row in rows]
    interval = ttest_1samp(values, 0).confidence_interval()
    return mean(values), f"{mean(values):{form}} ({interval.low:{form}} to {interval.high:{form}}), {len(rows)} runs"
