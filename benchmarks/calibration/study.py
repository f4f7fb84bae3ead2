"""The whole calibration, at full size or at a size fit for tests."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from benchmarks.calibration import drift, references, wording
from benchmarks.calibration.drift import Experiment
from benchmarks.calibration.harness import Finding, measure


@dataclass(frozen=True)
class Size:
    """How many independent models each experiment has."""

    unchanged: int  # at each TRR
    shifted: int
    detectable: int  # at each setting
    trrs: Sequence[float]
    settings: Sequence[tuple[float, float]]  # the TRRs and samples at which detectable_delta is tried
    wording_sample: float


FULL = Size(50, 100, 60, (0.85, 0.9, 0.95, 0.97, 0.99), ((0.85, 0.1), (0.95, 0.1), (0.85, 0.3), (0.95, 1)), 1)
QUICK = Size(2, 4, 12, (0.85, 0.99), ((0.95, 0.1),), 0.1)


def calibrate(size: Size, seed: int) -> dict[str, list[Finding]]:
    """Return the findings by topic."""
    unchanged = [Experiment(trr, size.unchanged) for trr in size.trrs]
    overall = Experiment(0.95, size.shifted, delta=0.03)
    in_domain = Experiment(0.95, size.shifted, delta=0.1, in_one_domain=True)
    small = Experiment(0.95, size.shifted, delta=0.03, sample=0.05)
    pilots = [Experiment(trr, size.unchanged // 10 + 1, sample=sample) for trr, sample in size.settings]
    # A pilot at full size repeats the first of the unchanged models.
    fresh_pilots = [pilot for pilot in pilots if pilot.sample < 1 or pilot.trr not in size.trrs]
    experiments = [*unchanged, overall, in_domain, small, *fresh_pilots]
    marts = measure(
        chain(
            wording.trials(seed, size.wording_sample), references.trials(seed), *(e.trials(seed) for e in experiments)
        ),
        drift.QUERIES | wording.QUERIES | references.QUERIES,
    )
    promised = [pilot.at_detectable_delta(marts, size.detectable) for pilot in pilots]
    promised_marts = measure(chain.from_iterable(each.trials(seed) for each in promised), drift.QUERIES)
    return {
        "false alarms": list(drift.false_alarms(unchanged, marts)),
        "power": [*drift.overall_power(overall, marts), *drift.domain_power(in_domain, marts)],
        "small samples": list(drift.small_sample(small, marts)),
        "detectable delta": list(drift.detectable_delta(promised, promised_marts)),
        "framing": list(wording.framing(marts)),
        "position": list(wording.position(marts)),
        "references": list(references.agreement(marts)),
    }
