"""The calibration's parts, at full size or at a size fit for tests."""

from collections.abc import Callable, Mapping, Sequence

from benchmarks.calibration import (
    agreement,
    banks,
    conditions,
    demo,
    drift,
    framing,
    order,
    references,
    stories,
    watch,
)
from benchmarks.calibration.harness import Finding, Part, measure

PARTS: Mapping[str, Callable[[bool, int], Part]] = {
    "stories": stories.part,
    "demo": demo.part,
    "banks": banks.part,
    "conditions": conditions.part,
    "agreement": agreement.part,
    "order": order.part,
    "false-alarms": drift.false_alarms,
    "power": drift.power,
    "detectable-delta": drift.detectable_delta,
    "framing": framing.part,
    "references": references.part,
}
# A watch chooses each week's prompts from the marts so far, so it builds a warehouse of its own, several times.
WATCH = "watch"


def calibrate(names: Sequence[str], is_quick: bool, seed: int) -> dict[str, list[Finding]]:
    """Return the named parts' findings. Their trials share warehouses, so the quick ones need one build."""
    parts = {name: PARTS[name](is_quick, seed) for name in names if name != WATCH}
    marts = measure(list(parts.values()))
    return {
        name: watch.findings(is_quick, seed) if name == WATCH else list(parts[name].findings(marts)) for name in names
    }
