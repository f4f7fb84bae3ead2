"""The calibration at a small size: enough to catch a broken statistic, too small to estimate a rate."""

import pytest

from benchmarks.calibration.harness import share
from benchmarks.calibration.study import QUICK, calibrate


@pytest.fixture(scope="module")
def findings():
    return calibrate(QUICK, seed=0)


@pytest.mark.parametrize(
    "topic", ["false alarms", "power", "small samples", "detectable delta", "framing", "position", "references"]
)
def test_the_targets_are_met(findings, topic):
    judged = [finding for finding in findings[topic] if finding.is_met is not None]
    assert judged
    assert [finding for finding in judged if not finding.is_met] == []


def test_a_share_outside_its_bounds_misses_its_target():
    outcomes = [True] + [False] * 9
    assert share("alarms", outcomes).result == "1 of 10: 10.0% (0.3% to 44.5%)"
    verdicts = [
        share("alarms", outcomes, **bounds).is_met for bounds in ({"high": 0.05}, {"low": 0.2}, {"high": 0.1}, {})
    ]
    assert verdicts == [False, False, True, None]
