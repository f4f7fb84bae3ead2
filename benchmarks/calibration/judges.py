"""Whether a corrected win-rate's interval covers the truth, for judges that err in different ways.

Simulated readings and labels go through the dbt macro that corrects every rate in the marts. It needs no build, which
is what allows a thousand trials of each judge.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import stats

from benchmarks.calibration.harness import Finding, share
from benchmarks.calibration.judge_samples import LOSS, NEITHER, WIN, Outcomes, corrected, erring, sampled

TRUE_RATE, ANSWERS, LABELS = 0.7, 600, 100

_Judge = Callable[[np.random.Generator, Outcomes], Outcomes]


def _erring(win_as_loss: float, loss_as_win: float) -> _Judge:
    return lambda rng, truth: erring(rng, truth, win_as_loss, loss_as_win)


def _missing_losses(rng: np.random.Generator, truth: Outcomes) -> Outcomes:
    return np.where((truth == LOSS) & (rng.random(truth.shape) < 0.5), NEITHER, truth)


_EVEN, _LEANING = "errs 5% each way", "errs 2% one way and 35% the other"
# Each judge, and how many answers share a story.
_CASES = {
    _EVEN: (_erring(0.05, 0.05), 1),
    _LEANING: (_erring(0.02, 0.35), 1),
    "guesses": (_erring(0.5, 0.5), 1),
    "reads half of the losses as neither": (_missing_losses, 1),
    f"{_LEANING}, on 60 stories": (_erring(0.02, 0.35), 10),
}


def findings(is_quick: bool, seed: int) -> list[Finding]:
    rng = np.random.default_rng(seed)
    return [finding for name in _CASES for finding in _findings(rng, name, is_quick)]


def _findings(rng: np.random.Generator, name: str, is_quick: bool) -> Iterator[Finding]:
    reads, story_size = _CASES[name]
    truth = _truth(rng, 40 if is_quick else 1000, story_size)
    judge = reads(rng, truth)
    rates = corrected(sampled(truth, judge, LABELS, np.arange(ANSWERS) // story_size))
    low, high = rates["corrected_ci_low"], rates["corrected_ci_high"]

    alone = map(_wilson, (judge == WIN).sum(axis=1), (judge != NEITHER).sum(axis=1))
    yield share(f"A judge that {name}: its own interval covers", (ends[0] <= TRUE_RATE <= ends[1] for ends in alone))
    covers = (low <= TRUE_RATE) & (high >= TRUE_RATE)
    yield share("... the corrected interval covers", covers, low=0.85 if is_quick else 0.93)
    if story_size == 1:
        least, most = _wilson(round(TRUE_RATE * LABELS), LABELS)
        width = float((high - low).mean()) / (most - least)
        target = ("under 0.8", width < 0.8) if name == _EVEN else ("", None)
        yield Finding("... its width, against that of the labels alone", f"{width:.2f}", *target)


def _truth(rng: np.random.Generator, trials: int, story_size: int) -> Outcomes:
    """Each story has a rate of its own, so that two answers to one story correlate at 0.5."""
    rates = rng.beta(TRUE_RATE, 1 - TRUE_RATE, (trials, ANSWERS // story_size)).repeat(story_size, axis=1)
    return (rng.random(rates.shape) < rates).astype(np.int64)


def _wilson(wins: int, trials: int) -> tuple[float, float]:
    z = stats.norm.ppf(0.975)
    reach = z * np.sqrt(wins * (trials - wins) / trials + z * z / 4)
    return float((wins + z * z / 2 - reach) / (trials + z * z)), float((wins + z * z / 2 + reach) / (trials + z * z))
