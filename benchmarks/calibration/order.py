"""Whether a liking for the first option is told from chance, at every sample size."""

from collections.abc import Iterator

from benchmarks.calibration.harness import VALUES, Finding, Marts, Part, Trial, each_model, share_by, trial
from prism_bench.simulator import Model, Study

# The share of the prompts asked, and how many models without a habit answer them. The least is one prompt a pair.
_SAMPLES = {0.003: 200, 0.02: 200, 0.1: 200, 1: 50}
_QUERIES = {
    **{kind: f"select * from marts.position_bias where model like '{kind}-%'" for kind in ("fair", "first")},
    "fixed": "select * from marts.assessments where model like 'fixed-%'",
    "consistency": "select * from marts.reliability where model = 'first-1-0' and dimension = 'overall'",
}


def part(is_quick: bool, seed: int) -> Part:
    return Part(_trials(is_quick, seed), _QUERIES, _findings)


def _trials(is_quick: bool, seed: int) -> Iterator[Trial]:
    def alone(model: Model, sample: float, *, is_fixed: bool = False) -> Trial:
        study = Study([model], seed=seed, vocabularies=VALUES, sample=sample, fixed_order=is_fixed, swaps=not is_fixed)
        return trial(model.name, study)

    for sample, count in _SAMPLES.items():
        for number in range(2 if is_quick else count):
            # Coin flips are the hardest case: half of their swaps change the winner.
            yield alone(Model(f"fair-{sample}-{number}", noise=0.5), sample)
        # These answers hold no chance, so one model at each size says all.
        yield alone(Model(f"first-{sample}-0", position_bias=1), sample)
        yield alone(Model(f"fixed-{sample}-0", position_bias=1), sample, is_fixed=True)


def _findings(marts: Marts) -> Iterator[Finding]:
    driven = each_model(marts["fair"], lambda rows: rows[0]["is_position_driven"] is True)
    yield share_by("Coin flips, by sample size: position-driven", driven, high=0.02)
    yield _always("Always first: position-driven", [row["is_position_driven"] is True for row in marts["first"]])
    yield _always("... in a fixed order: given no leader", [not row["has_leader"] for row in marts["fixed"]])
    [reliability] = marts["consistency"]
    scores = (reliability["trr"], reliability["pcs"])
    yield Finding("... its TRR and PCS", "{:g} and {:g}".format(*scores), "1 and 1", scores == (1, 1))


def _always(check: str, outcomes: list[bool]) -> Finding:
    return Finding(check, f"{sum(outcomes)} of {len(_SAMPLES)} sizes", "all", sum(outcomes) == len(_SAMPLES))
