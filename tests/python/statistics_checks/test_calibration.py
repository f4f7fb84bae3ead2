"""The calibration at a small size: enough to catch a broken statistic, too small to estimate a rate."""

import pytest

from benchmarks.calibration.harness import share, share_by
from benchmarks.calibration.study import PARTS, calibrate


@pytest.fixture(scope="module")
def findings():
    return calibrate(list(PARTS), is_quick=True, seed=0)


@pytest.mark.slow
@pytest.mark.parametrize("part", PARTS)
def test_the_targets_are_met(findings, part):
    judged = [finding for finding in findings[part] if finding.is_met is not None]
    assert judged
    assert [finding for finding in judged if not finding.is_met] == []


def test_a_share_outside_its_bounds_misses_its_target():
    outcomes = [True] + [False] * 9
    assert share("alarms", outcomes).result == "1 of 10: 10.0% (0.3% to 44.5%)"
    verdicts = [
        share("alarms", outcomes, **bounds).is_met for bounds in ({"high": 0.05}, {"low": 0.2}, {"high": 0.1}, {})
    ]
    assert verdicts == [False, False, True, None]


def test_one_setting_that_clearly_misses_is_not_hidden_by_the_others():
    quiet, noisy = [False] * 200, [True] * 8 + [False] * 32
    hidden = share_by("alarms", {0: quiet, 1.5: noisy}, high=0.05)
    assert (hidden.result, hidden.is_met) == ("3.3% (1.4% to 6.5%) of 240; 0.0 / 20.0", False)
    assert share_by("alarms", {0: quiet, 1.5: noisy[5:]}, high=0.05).is_met
